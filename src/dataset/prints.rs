//! Turns the statutes that were read into prints, and keeps one copy of each act as first published.

use std::collections::BTreeMap;

use chrono::NaiveDate;

use super::act_ids::ActIdentifier;
use super::act_records::ActRecords;
use super::ledger::Ledger;
use crate::law::act::ActId;
use crate::law::print::{Print, PrintLayout, ProvisionStatus};
use crate::law::registry::{RegisteredAct, Registry};
use crate::read::statute::{Statute, TitlePage};
use crate::sites::eli::ActRecord;
use crate::store::documents::StoredDocument;
use crate::tables::dataset::{ActVersionRow, DocumentStatus};
use crate::tables::problems::{Code, Problem};

/// A print's id ends in this many digits of its document's hash.
const HASH_DIGITS_IN_ID: usize = 8;

/// A print with its row of `act_versions` and its document.
pub struct StoredPrint<'a> {
    pub entry: &'a StoredDocument,
    pub version: ActVersionRow,
    pub print: Print,
    /// The day on which the Journal of Laws published it, if that is known.
    pub published: Option<NaiveDate>,
}

impl StoredPrint<'_> {
    pub fn set_wholly_in_force(&mut self, day: Option<NaiveDate>) {
        self.version.wholly_in_force = day;
        self.print.wholly_in_force = day;
    }
}

/// A statute, with the id of its act where that is known.
struct StatuteCopy<'a> {
    entry: &'a StoredDocument,
    act: Option<ActId>,
    statute: Statute,
}

/// The registry, with the statutes that only ISAP's records name. Amending acts are left out: their titles recur.
/// So is an act that is only listed as amending another, if a listed act has its title.
pub fn with_recorded_acts(registry: &Registry, records: &ActRecords) -> Registry {
    let mut with_recorded = registry.clone();
    for record in records.all().filter(|record| record.title.starts_with("Ustawa")) {
        let name = record.name();
        let has_same_title = |listed: &RegisteredAct| listed.name.in_words().has_title_of(&name.in_words());
        let is_namesake = registry.ids().filter_map(|id| registry.get(id)).any(has_same_title);
        if name.is_of_amending_act() || (is_namesake && records.is_listed_as_amending(&record.id)) {
            continue;
        }
        let act =
            RegisteredAct { id: record.id.clone(), name, area: None, abbreviations: Vec::new(), aliases: Vec::new() };
        // An act that is listed already stays as it is.
        let _ = with_recorded.insert(act);
    }
    with_recorded
}

/// The prints, in the order of their ids.
pub fn identify<'a>(
    statutes: Vec<(&'a StoredDocument, Statute)>,
    registry: &Registry,
    records: &ActRecords,
    ledger: &mut Ledger,
) -> Vec<StoredPrint<'a>> {
    let identifier = ActIdentifier::new(statutes.iter().map(|(_, statute)| &statute.title_page), registry, records);
    let mut copies = Vec::new();
    let mut originals_by_act = BTreeMap::<ActId, Vec<StatuteCopy>>::new();
    for (entry, statute) in statutes {
        let act = identifier.id_of(&statute.title_page, entry);
        let original_of = act.clone().filter(|_| statute.title_page.layout == PrintLayout::Original);
        if act.is_none() {
            let name = &statute.title_page.name;
            let message = format!("neither acts.toml nor the title page gives the id of `{name}`");
            ledger.report_in(entry, Problem::warning(Code::ActUnlisted, message));
        }
        match original_of {
            Some(id) => originals_by_act.entry(id).or_default().push(StatuteCopy { entry, act, statute }),
            None => copies.push(StatuteCopy { entry, act, statute }),
        }
    }
    for (act, originals) in originals_by_act {
        copies.extend(best_copy(originals, records.record_of(&act), ledger));
    }
    let mut prints: Vec<StoredPrint> = copies.into_iter().map(|copy| stored_print(copy, records)).collect();
    prints.sort_by(|a, b| a.version.id.cmp(&b.version.id));
    prints
}

/// Of the copies of an act as first published: a whole one before a cut one, and then the most faithful form.
/// If it does not give the day of publication, it takes that from another copy or from ELI's record.
fn best_copy<'a>(
    mut copies: Vec<StatuteCopy<'a>>,
    record: Option<&ActRecord>,
    ledger: &mut Ledger,
) -> Option<StatuteCopy<'a>> {
    copies.sort_by_cached_key(|copy| {
        let is_cut = copy.statute.provisions.iter().any(|provision| provision.status == ProvisionStatus::Cut);
        (is_cut, copy.statute.form, &copy.entry.sha256)
    });
    let stated = copies.iter().find_map(|copy| copy.statute.title_page.published);
    let mut copies = copies.into_iter();
    let mut best = copies.next()?;
    for other in copies {
        ledger.set_status(other.entry, DocumentStatus::Superseded);
    }
    let title_page = &mut best.statute.title_page;
    if title_page.published.is_none()
        && let Some(day) = stated.or_else(|| record?.promulgated())
    {
        (title_page.published, title_page.printed, title_page.as_of) = (Some(day), day, day);
    }
    Some(best)
}

fn stored_print<'a>(StatuteCopy { entry, act, statute }: StatuteCopy<'a>, records: &ActRecords) -> StoredPrint<'a> {
    let Statute { title_page, pages, provisions, .. } = statute;
    let unamended = act.as_ref().and_then(|act| records.unamended_around(act, title_page.as_of));
    let version = ActVersionRow {
        id: version_id(act.as_ref(), &title_page, entry),
        act,
        title: title_page.name.title,
        enacted: title_page.name.date,
        document: entry.sha256.clone(),
        layout: title_page.layout,
        printed: title_page.printed,
        as_of: title_page.as_of,
        pages,
        unamended_from: unamended.as_ref().map(|days| *days.start()),
        unamended_through: unamended.as_ref().map(|days| *days.end()),
        wholly_in_force: None,
    };
    StoredPrint { entry, print: version.print(provisions), version, published: title_page.published }
}

/// The id of a print, such as `DU/1964/93@2024-07-17-0a1b2c3d`.
fn version_id(act: Option<&ActId>, title_page: &TitlePage, entry: &StoredDocument) -> String {
    let act = act.map_or("unlisted".to_owned(), ActId::to_string);
    format!("{act}@{}-{}", title_page.printed, &entry.sha256[..HASH_DIGITS_IN_ID])
}
