//! Stored replies to the tables of results. No model is asked.

pub mod compare;
pub mod entry;
pub mod freshness;
mod grading;
pub mod metrics;
pub mod paired;
mod routing;
mod runs;
mod selection;
mod suite;
mod summary;
mod verdicts;

use anyhow::{Context, Result, ensure};

use self::selection::{Common, Selected};
use self::suite::Grid;
use self::verdicts::Verdicts;
use crate::config::models::{Models, is_router};
use crate::config::release::Release;
use crate::config::suites::Suite;
use crate::progress::Progress;
use crate::store::replies;
use crate::tables::publish::{Publication, Scoring, Set};
use crate::tables::results::{PaperRow, Profile, RoutingRow, RunRow, SummaryRow, VerdictRow};
use crate::task::{Loader, Marker, Task};
use crate::workspace::Workspace;

#[derive(Debug, Clone)]
pub struct Settings {
    pub profile: Profile,
    /// Scores only the items that all these runs answered; with none named, that every run did.
    pub common: Option<Vec<String>>,
}

/// The `metric` of a suite's rows in `summary`.
pub const SUITE_METRIC: &str = "score";

/// The small tables of results.
#[derive(Default)]
pub struct Rows {
    pub runs: Vec<RunRow>,
    pub papers: Vec<PaperRow>,
    pub verdicts: Vec<VerdictRow>,
    pub routing: Vec<RoutingRow>,
}

/// What the boards are made from.
pub struct Scores {
    pub tasks: Vec<Box<dyn Task>>,
    pub suites: Vec<Suite>,
    /// Rows of `summary`.
    pub figures: Vec<SummaryRow>,
    pub rows: Rows,
    pub scoring: Scoring,
}

/// One model is in memory at a time.
pub fn score(workspace: &Workspace, settings: &Settings) -> Result<Scores> {
    let mut publication = Publication::begin(workspace)?;
    let scoring = freshness::scoring(workspace, settings.profile, settings.common.is_some())?;
    let index = replies::Index::read(workspace)?;
    ensure!(index.count() > 0, "there are no replies to score; run `aplikant eval` or `aplikant import` first");
    let dataset =
        publication.current().listing(Set::Dataset).context("there is no data set; run `aplikant build` first")?;
    let release = Release::load(workspace)?.version_of(&dataset.id());
    let loader = Loader::new(workspace, publication.current());
    let (tasks, marker) = (loader.all()?, Marker::new(loader.law()?, settings.profile));
    let (suites, models) = (Suite::load_all(workspace)?, Models::load(workspace)?);
    let grids = suites.iter().map(|suite| Grid::of(suite, &tasks)).collect::<Result<Vec<_>>>()?;
    let verdicts = Verdicts::read(workspace, &index)?;
    let by_model = || index.by_model().map(|replies| Ok(selection::select(replies?, &tasks)));
    let common = settings
        .common
        .as_ref()
        .map(|names| Common::of(by_model(), names, &index.long_texts, |it| verdicts.are_in(&tasks, it)));
    let common = common.transpose()?;

    let (mut responses, mut scores, mut summary) =
        (publication.writer()?, publication.writer()?, publication.writer()?);
    let (mut rows, mut shown, mut routed) = (Rows::default(), Vec::new(), Vec::new());
    let (has_router, progress) = (index.models().any(is_router), Progress::new("scoring", index.count()));
    for selected in by_model() {
        let mut selected: Vec<Selected> = selected?;
        common.iter().for_each(|common| common.leave_out_others(&mut selected));
        let mut graded =
            grading::grade_all(selected, &index.long_texts, &tasks, &marker, &verdicts, &progress, |rows| {
                responses.write(rows)
            })?;
        let figures = summary::summarise(&graded.scores, &tasks, &grids, &models)?;
        rows.runs.extend(runs::runs(&graded.responses, &graded.scores));
        rows.papers.extend(runs::papers(&graded.scores, &tasks));
        rows.verdicts.append(&mut graded.verdicts);
        routed.extend(has_router.then(|| routing::requests(&graded)).into_iter().flatten());
        // The boards need only the whole tasks and the suites.
        shown.extend(figures.iter().filter(|row| !row.slice.contains('=')).cloned());
        graded.scores.iter_mut().for_each(|row| row.release = Some(release.clone()));
        scores.write(graded.scores)?;
        summary.write(figures)?;
    }
    rows.routing = routing::routing(&routed, &tasks);
    publication.stage_written(responses)?;
    publication.stage_written(scores)?;
    publication.stage_written(summary)?;
    publication.stage(rows.runs.clone())?;
    publication.stage(rows.papers.clone())?;
    publication.stage(rows.verdicts.clone())?;
    publication.stage(rows.routing.clone())?;
    publication.publish_results(dataset.id(), scoring.clone())?;
    Ok(Scores { tasks, suites, figures: shown, rows, scoring })
}
