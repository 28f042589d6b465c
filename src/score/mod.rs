//! Turns stored replies into the tables of results. No model is asked.
//!
//! `selection` decides which replies count, `grading` has each marked by its task, and `summary` turns the marks into
//! figures. `compare` takes the first two steps for two runs, and tests their difference.

mod common;
pub mod compare;
mod cutoff;
pub mod freshness;
pub mod gate;
mod gold;
mod grading;
pub mod metrics;
pub mod paired;
pub mod regrading;
mod responses;
mod routing;
pub mod run_name;
mod runs;
pub mod selection;
pub mod set_aside;
mod setups;
pub mod shown;
mod side_by_side;
mod suite;
mod summary;
mod unasked;
pub mod verdicts;

use anyhow::{Context, Result, ensure};

use self::common::CommonItems;
use self::grading::Grader;
pub use self::grading::score_alone;
use self::setups::RunSetups;
use self::shown::Shown;
use self::suite::SuiteGrid;
use self::verdicts::Verdicts;
use crate::config::models::{Models, is_router};
use crate::config::release::ReleaseSettings;
use crate::config::suites::Suite;
use crate::progress::Progress;
use crate::store::replies;
use crate::store::set_aside::SetAsideParts;
use crate::tables::publish::{Publication, Scoring, TableSet, Tables};
use crate::tables::results::{
    CutoffGapRow, ExamResultRow, Profile, RoutingRow, RunRow, ScoreRow, SetupRow, SummaryRow, VerdictRow,
};
use crate::task::{GradingContext, Loader, Task};
use crate::workspace::Workspace;
use crate::workspace::read_log::ReadLog;

/// What the command `score` is told.
#[derive(Debug, Clone)]
pub struct ScoreSettings {
    pub profile: Profile,
    /// Scores only the items that all these runs answered; with none named, that every run did.
    pub common: Option<Vec<String>>,
}

/// The `metric` of a suite's rows in `summary`.
pub const SUITE_METRIC: &str = "score";

/// Each row of `marks` repeats the key of its score, so only those of this many scores are held at once.
const SCORES_PER_BATCH_OF_MARKS: usize = 16_384;
/// So many replies will hardly all quote exactly, so the index for tracing quotations is made while the tasks load.
const MANY_REPLIES: usize = 1000;

/// The small tables of results.
#[derive(Default)]
pub struct SmallResultTables {
    pub runs: Vec<RunRow>,
    pub papers: Vec<ExamResultRow>,
    pub verdicts: Vec<VerdictRow>,
    pub routing: Vec<RoutingRow>,
    pub setups: Vec<SetupRow>,
    pub cutoff_gaps: Vec<CutoffGapRow>,
}

/// What the boards are made from.
pub struct Scores {
    pub tasks: Vec<Box<dyn Task>>,
    pub suites: Vec<Suite>,
    /// Rows of `summary`. Those that `score` returns are of the whole tasks, their leading slices and the suites.
    pub figures: Vec<SummaryRow>,
    pub rows: SmallResultTables,
    pub scoring: Scoring,
    /// The part of the stored tables that these rows are.
    pub shown: Shown,
}

/// Scores every stored reply and publishes the tables of results. One model's replies are in memory at a time.
///
/// The tables come back still locked, so that no other command can replace them before they are shown.
pub fn score(workspace: &Workspace, settings: &ScoreSettings) -> Result<(Scores, Tables)> {
    let mut publication = Publication::begin(workspace)?;
    let set_aside = SetAsideParts::read(workspace)?;
    let mut scoring = freshness::scoring(workspace, settings.profile, settings.common.is_some(), &set_aside)?;
    set_aside::warn(scoring.set_aside_notice.as_deref());
    let index = replies::ReplyIndex::read(workspace)?;
    ensure!(index.count() > 0, "there are no replies to score; run `aplikant eval` or `aplikant import` first");
    let dataset =
        publication.current().listing(TableSet::Dataset).context("there is no data set; run `aplikant build` first")?;
    let release = ReleaseSettings::load(workspace)?.version_of(&publication.current().release_id(&dataset)?);
    let read_log = ReadLog::default();
    let logged_workspace = workspace.with_read_log(Some(read_log.clone()));
    let loader = Loader::new(&logged_workspace, publication.current());
    if index.count() >= MANY_REPLIES {
        let law = loader.law()?;
        rayon::spawn(move || law.prepare_to_trace_quotations());
    }
    let tasks = loader.all()?;
    scoring.read_by_tasks = freshness::read_by_tasks(&read_log);
    let context = GradingContext::new(loader.law()?, settings.profile);
    let suites = Suite::load_all(workspace)?;
    let models = Models::load(workspace)?;
    let grids = suites.iter().map(|suite| SuiteGrid::of(suite, &tasks)).collect::<Result<Vec<_>>>()?;
    let verdicts = Verdicts::read(workspace, &index)?;
    let common_items = match &settings.common {
        Some(names) => Some(CommonItems::of(names, &index, &tasks, &verdicts, &set_aside)?),
        None => None,
    };

    let mut response_writer = publication.writer()?;
    let mut score_writer = publication.writer()?;
    let mut mark_writer = publication.writer()?;
    let mut summary_writer = publication.writer()?;
    let mut rows = SmallResultTables::default();
    let mut main_figures = Vec::new();
    let mut priced_scores = Vec::new();
    let has_router = index.models().any(is_router);
    let progress = Progress::new("scoring", index.count());
    let grader = Grader { tasks: &tasks, context: &context, verdicts: &verdicts, long_texts: &index.long_texts };
    for replies_of_model in index.by_model() {
        let mut selected = selection::select(replies_of_model?, &tasks, &set_aside);
        if let Some(common_items) = &common_items {
            common_items.leave_out_others(&mut selected);
        }
        let run_setups = RunSetups::of(&selected);
        let mut graded = grader.grade_all(selected, &progress, |responses| response_writer.append(responses))?;
        let mut figures = summary::summarise(&graded.scores, &tasks, &grids, &models)?;
        if let Some(scores) = graded.scores_with_failed_as_misses() {
            figures.add_values_with_failed(summary::summarise(&scores, &tasks, &grids, &models)?);
        }
        let mut runs = runs::runs(&graded.responses, &graded.scores, &tasks)?;
        for run in &mut runs {
            run_setups.describe(run, &tasks);
        }
        suite::warn_of_mixed_setups(&runs, &grids);
        rows.setups.extend(side_by_side::setup_rows(&runs, &graded.scores, &graded.responses, &tasks));
        rows.runs.extend(runs);
        rows.papers.extend(runs::papers(&graded.scores, &tasks)?);
        rows.cutoff_gaps.extend(cutoff::gaps(&graded.scores, &tasks, &models)?);
        rows.verdicts.append(&mut graded.verdicts);
        if has_router {
            priced_scores.extend(routing::priced_scores(&graded.scores, &graded.responses));
        }
        for score in &mut graded.scores {
            score.release = Some(release.clone());
        }
        for scores in graded.scores.chunks(SCORES_PER_BATCH_OF_MARKS) {
            mark_writer.append(scores.iter().flat_map(ScoreRow::mark_rows).collect())?;
        }
        score_writer.append(graded.scores)?;
        main_figures.extend_from_slice(&figures.main);
        figures.by_slice.append(&mut figures.main);
        summary_writer.append(figures.by_slice)?;
    }
    rows.routing = routing::routing(&priced_scores, &tasks)?;

    publication.stage_written(response_writer)?;
    publication.stage_written(score_writer)?;
    publication.stage_written(mark_writer)?;
    publication.stage_written(summary_writer)?;
    publication.stage(rows.runs.clone())?;
    publication.stage(rows.papers.clone())?;
    publication.stage(rows.verdicts.clone())?;
    publication.stage(rows.routing.clone())?;
    publication.stage(rows.setups.clone())?;
    publication.stage(rows.cutoff_gaps.clone())?;
    publication.stage(gold::gold_rows(&tasks, &rows.runs))?;
    let tables = publication.publish_results(dataset.id(), scoring.clone())?;
    Ok((Scores { tasks, suites, figures: main_figures, rows, scoring, shown: Shown::default() }, tables))
}

#[cfg(test)]
mod tests;
