//! Stored replies to the tables of results. No model is asked.

pub mod compare;
pub mod formats;
mod grading;
pub mod metrics;
mod runs;
mod selection;
mod suite;
mod summary;

use anyhow::{Context, Result, ensure};

use self::suite::Grid;
use crate::config::models::Models;
use crate::config::suites::Suite;
use crate::results::{self, Results};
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

    let mut selected = selection::select(replies, &tasks);
    if let Some(names) = &settings.common {
        selection::keep_common(&mut selected, names)?;
    }
    let (responses, scores) = grading::grade_all(selected, &tasks, &marker);
    let summary = summary::summarise(&scores, &tasks, &grids, &Models::load(workspace)?)?;
    let (runs, papers) = (runs::runs(&responses), runs::papers(&scores, &tasks));
    publication.stage(responses)?;
    publication.stage(scores)?;
    publication.stage(summary.clone())?;
    publication.stage(runs.clone())?;
    publication.stage(papers.clone())?;
    publication.publish_results(dataset.id(), scoring.clone())?;
    Ok(Results::new(tasks, suites, summary, runs, papers, scoring))
}
