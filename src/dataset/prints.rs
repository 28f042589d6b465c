//! Says which act each statute print is of.

use super::ledger::Ledger;
use super::unamended_spans::ActRecords;
use crate::law::act::ActId;
use crate::law::registry::{RegisteredAct, Registry};
use crate::law::statutes::Statutes;
use crate::read::statute::{Statute, TitlePage};
use crate::store::documents::StoredDocument;
use crate::tables::dataset::ActVersionRow;
use crate::tables::problems::{Code, Problem};

/// A print's id ends in this many digits of its document's hash.
const HASH_DIGITS_IN_ID: usize = 8;

/// The registry, with the statutes that only ISAP's records name. Amending acts are left out: their titles recur.
pub fn with_recorded_acts(registry: &Registry, records: &ActRecords) -> Registry {
    let mut registry = registry.clone();
    for record in records.all().filter(|record| record.title.starts_with("Ustawa")) {
        let name = record.name();
        if name.title.starts_with("o zmianie") {
            continue;
        }
        let act =
            RegisteredAct { id: record.id.clone(), name, area: None, abbreviations: Vec::new(), aliases: Vec::new() };
        // An act that is listed already stays as it is.
        let _ = registry.insert(act);
    }
    registry
}

/// The rows of `act_versions`, and the same prints with their provisions, ready for look-ups.
pub fn identify(
    statutes: Vec<(&StoredDocument, Statute)>,
    registry: &Registry,
    records: &ActRecords,
    ledger: &mut Ledger,
) -> (Vec<ActVersionRow>, Statutes) {
    let title_pages: Vec<TitlePage> = statutes.iter().map(|(_, statute)| statute.title_page.clone()).collect();
    let mut versions = Vec::new();
    let mut prints = Vec::new();
    for (entry, Statute { title_page, pages, provisions }) in statutes {
        let act = act_id(&title_page, &title_pages, registry);
        if act.is_none() {
            let message = format!("neither acts.toml nor the title page gives the id of `{}`", title_page.name);
            ledger.report_in(entry, Problem::warning(Code::ActUnlisted, message));
        }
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
        };
        prints.push(version.print(provisions));
        versions.push(version);
    }
    (versions, Statutes::new(prints))
}

/// The registry's id for the title, or else the one on this title page or on another with the same title.
fn act_id(title_page: &TitlePage, all_title_pages: &[TitlePage], registry: &Registry) -> Option<ActId> {
    if let Some(listed) = registry.by_name(&title_page.name) {
        return Some(listed.id.clone());
    }
    if let Some(stated) = &title_page.id {
        return Some(stated.clone());
    }
    all_title_pages.iter().filter(|other| other.name.is_same(&title_page.name)).find_map(|other| other.id.clone())
}

/// The id of a print, such as `DU/1964/93@2024-07-17-0a1b2c3d`.
fn version_id(act: Option<&ActId>, title_page: &TitlePage, entry: &StoredDocument) -> String {
    let act = act.map_or("unlisted".to_owned(), ActId::to_string);
    format!("{act}@{}-{}", title_page.printed, &entry.sha256[..HASH_DIGITS_IN_ID])
}
