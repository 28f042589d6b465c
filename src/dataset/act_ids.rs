//! Says which act a statute is of.

use chrono::Datelike;

use super::act_records::ActRecords;
use crate::law::act::{ActId, ActName};
use crate::law::amendment::addressees::Addressees;
use crate::law::print::PrintLayout;
use crate::law::registry::Registry;
use crate::read::statute::TitlePage;
use crate::store::documents::StoredDocument;
use crate::text::regex;

pub struct ActIdentifier<'a> {
    registry: &'a Registry,
    /// The acts whose ids a title page or a record states, to be found by their whole titles.
    stated: Addressees,
    /// Those of later texts, whose titles may be cut short.
    of_later_texts: Vec<(ActName, ActId)>,
}

impl<'a> ActIdentifier<'a> {
    pub fn new<'page>(
        title_pages: impl Iterator<Item = &'page TitlePage>,
        registry: &'a Registry,
        records: &ActRecords,
    ) -> Self {
        let mut identifier = Self { registry, stated: Addressees::default(), of_later_texts: Vec::new() };
        for title_page in title_pages {
            let Some(id) = &title_page.id else { continue };
            identifier.stated.insert(id, &title_page.name);
            if title_page.layout != PrintLayout::Original {
                identifier.of_later_texts.push((title_page.name.clone(), id.clone()));
            }
        }
        for record in records.all().filter(|record| record.is_statute()) {
            identifier.stated.insert(&record.id, &record.name());
        }
        identifier
    }

    /// An act as first published goes by its own place first, as many acts of one day have like titles.
    /// A later text goes by the registry first, as it may state the place of a consolidated text.
    pub fn id_of(&self, title_page: &TitlePage, entry: &StoredDocument) -> Option<ActId> {
        let name = &title_page.name;
        let in_registry = || self.registry.by_name(name).map(|listed| listed.id.clone());
        let of_namesake = || self.stated.find(name, title_page.as_of).cloned();
        if title_page.layout == PrintLayout::Original {
            let urls = entry.provenances.iter().filter_map(|from| from.url.as_deref());
            let names = entry.provenances.iter().map(|from| from.name.as_str());
            let stated = title_page.id.clone().or_else(|| place_in(urls, name));
            return stated.or_else(of_namesake).or_else(|| place_in(names, name)).or_else(in_registry);
        }
        let of_later_text =
            || self.of_later_texts.iter().find(|(other, _)| other.is_same(name)).map(|(_, id)| id.clone());
        in_registry().or_else(|| title_page.id.clone()).or_else(of_namesake).or_else(of_later_text)
    }
}

/// The place in an address such as `…/DU/2018/1000/text.html`, or in a file's name, if its year fits the act's date.
fn place_in<'a>(mut texts: impl Iterator<Item = &'a str>, name: &ActName) -> Option<ActId> {
    let year = name.date?.year();
    texts.find_map(|text| {
        let place = regex!(r"(?i)(?:^|[^a-z])DU[/_-]([0-9]{4})[/_-]([0-9]{1,5})(?:[^0-9]|$)").captures(text)?;
        let id = ActId::in_journal(&place[1], &place[2]);
        (year..=year + 1).contains(&id.year()?).then_some(id)
    })
}
