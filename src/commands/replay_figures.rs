//! How well each act's replays did, as the later prints show.

use std::collections::BTreeMap;

use anyhow::Result;
use chrono::NaiveDate;

use crate::law::act::ActId;
use crate::tables::dataset::ActVersionRow;
use crate::tables::history::{MissRecord, ReplayRow};
use crate::tables::publish::Tables;

/// The replays of one act that a later print checks.
pub struct ActReplayFigures {
    pub act: ActId,
    pub title: String,
    /// The articles that changed from one print to the next, summed over the replays.
    pub changed: usize,
    /// Those that a replay did not reach, each with the day of the print that shows it.
    pub missed: Vec<(NaiveDate, MissRecord)>,
}

/// The figures of each act that has changed between two of its prints.
pub fn read(tables: &Tables) -> Result<Vec<ActReplayFigures>> {
    let prints: BTreeMap<String, ActVersionRow> =
        tables.read::<ActVersionRow>()?.into_iter().map(|print| (print.id.clone(), print)).collect();
    let mut by_act = BTreeMap::new();
    for row in tables.read_if_listed::<ReplayRow>()? {
        let Some(later) = row.checked_by.and_then(|id| prints.get(&id)) else { continue };
        let no_figures =
            ActReplayFigures { act: row.act.clone(), title: String::new(), changed: 0, missed: Vec::new() };
        let figures = by_act.entry(row.act).or_insert(no_figures);
        figures.title.clone_from(&later.title);
        figures.changed += row.changed_articles.unwrap_or_default() as usize;
        figures.missed.extend(row.missed.into_iter().map(|miss| (later.as_of, miss)));
    }
    Ok(by_act.into_values().filter(|figures| figures.changed > 0).collect())
}
