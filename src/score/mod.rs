//! Stored replies to the tables of results. No model is asked.

pub mod compare;
pub mod formats;
mod grading;
pub mod metrics;
mod routing;
mod runs;
mod selection;
mod suite;
mod summary;
mod verdicts;

use anyhow::{Context, Result, ensure};

use self::grading::Graded;
use self::suite::Grid;
use self::verdicts::Verdicts;
use crate::config::models::Models;
use crate::config::release::Release;
use crate::config::suites::Suite;
use crate::results::{self, Results, Rows};
use crate::store::replies;
use crate::tables::publish::{Publication, Set};
use crate::tables::results::Profile;
use crate::task::{Loader, Marker};
use crate::workspace::Workspace;

#[derive(Debug, Clone)]
pub struct Settings {
    pub profile: Profile,
    /// Scores only the items that all these runs answered; with none named, that every run did.
    pub common: Option<Vec<String>>,
}

pub fn score(workspace: &Workspace, settings: &Settings) -> Result<Results> {
    let scoring = results::scoring(workspace, settings.profile, settings.common.is_some())?;
    let replies = replies::read(workspace)?;
    ensure!(!replies.is_empty(), "there are no replies to score; run `aplikant eval` or `aplikant import` first");
    let mut publication = Publication::begin(workspace)?;
    let dataset =
        publication.current().listing(Set::Dataset).context("there is no data set; run `aplikant build` first")?;
    let loader = Loader::new(workspace, publication.current());
    let (tasks, marker) = (loader.all()?, Marker::new(loader.law()?, settings.profile));
    let suites = Suite::load_all(workspace)?;
    let grids = suites.iter().map(|suite| Grid::of(suite, &tasks)).collect::<Result<Vec<_>>>()?;

    let verdicts = Verdicts::read(workspace, &replies)?;
    let mut selected = selection::select(replies, &tasks);
    if let Some(names) = &settings.common {
        selection::keep_common(&mut selected, names, |reply| verdicts.are_in(&tasks, reply))?;
    }
    let Graded { responses, mut scores, verdicts } = grading::grade_all(selected, &tasks, &marker, &verdicts)?;
    let (runs, routing) = (runs::runs(&responses, &scores), routing::routing(&responses, &scores, &tasks));
    publication.stage(responses)?;
    let summary = summary::summarise(&scores, &tasks, &grids, &Models::load(workspace)?)?;
    let rows = Rows { runs, papers: runs::papers(&scores, &tasks), verdicts, routing };
    let release = Release::load(workspace)?.version_of(&dataset.id());
    scores.iter_mut().for_each(|row| row.release = Some(release.clone()));
    publication.stage(scores)?;
    // The boards need only the whole tasks and the suites.
    let shown = summary.iter().filter(|row| !row.slice.contains('=')).cloned().collect();
    publication.stage(summary)?;
    publication.stage(rows.runs.clone())?;
    publication.stage(rows.papers.clone())?;
    publication.stage(rows.verdicts.clone())?;
    publication.stage(rows.routing.clone())?;
    publication.publish_results(dataset.id(), scoring.clone())?;
    Ok(Results::new(tasks, suites, shown, rows, scoring))
}
