//! Says which act each statute print is of.

use super::amendments::Records;
use super::ledger::Ledger;
use crate::law::act::ActId;
use crate::law::registry::{Act, Registry};
use crate::law::statutes::Statutes;
use crate::read::statute::{Statute, TitlePage};
use crate::store::documents::Entry;
use crate::tables::dataset::ActVersionRow;
use crate::tables::problems::{Code, Problem};

/// The registry, with the statutes that only ISAP's records name. Amending acts are left out: their titles recur.
pub fn with_recorded_acts(registry: &Registry, records: &Records) -> Registry {
    let mut registry = registry.clone();
    for record in records
        .all()
        .filter(|record| record.title.starts_with("Ustawa") && !record.name().title.starts_with("o zmianie"))
    {
        // An act that is listed already stays as it is.
        let _ = registry.insert(Act {
            id: record.id.clone(),
            name: record.name(),
            area: None,
            abbreviations: Vec::new(),
            aliases: Vec::new(),
        });
    }
    registry
}

pub fn identify(
    statutes: Vec<(&Entry, Statute)>,
    registry: &Registry,
    records: &Records,
    ledger: &mut Ledger,
) -> (Vec<ActVersionRow>, Statutes) {
    let title_pages: Vec<TitlePage> = statutes.iter().map(|(_, statute)| statute.title_page.clone()).collect();
    let (mut versions, mut prints) = (Vec::new(), Vec::new());
    for (entry, Statute { title_page, pages, provisions }) in statutes {
        let act = act_id(&title_page, &title_pages, registry);
        if act.is_none() {
            let message = format!("neither acts.toml nor the title page gives the id of `{}`", title_page.name);
            ledger.report_in(entry, Problem::warning(Code::ActUnlisted, message));
        }
        let TitlePage { layout, name, printed, as_of, .. } = title_page;
        let id =
            format!("{}@{printed}-{}", act.as_ref().map_or("unlisted".into(), ActId::to_string), &entry.sha256[..8]);
        let document = entry.sha256.clone();
        let unamended = act.as_ref().and_then(|act| records.unamended_around(act, as_of));
        let (unamended_from, unamended_through) = unamended.map(|days| days.into_inner()).unzip();
        let version = ActVersionRow {
            id,
            act,
            title: name.title,
            enacted: name.date,
            document,
            layout,
            printed,
            as_of,
            pages,
            unamended_from,
            unamended_through,
        };
        prints.push(version.print(provisions));
        versions.push(version);
    }
    (versions, Statutes::new(prints))
}

/// The registry's id for the title, or else the one on this title page or on another with the same title.
fn act_id(page: &TitlePage, all: &[TitlePage], registry: &Registry) -> Option<ActId> {
    let listed = registry.by_name(&page.name).map(|act| act.id.clone());
    listed
        .or_else(|| page.id.clone())
        .or_else(|| all.iter().filter(|other| other.name.is_same(&page.name)).find_map(|other| other.id.clone()))
}
