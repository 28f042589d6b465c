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
mod result_writer;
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

use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use self::common::CommonItems;
use self::grading::Grader;
pub use self::grading::score_alone;
pub use self::result_writer::SmallResultTables;
use self::result_writer::{GradedRuns, ResultWriter, SummarySettings};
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
use crate::tables::results::{Profile, SummaryRow};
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

/// So many replies will hardly all quote exactly, so the index for tracing quotations is made while the tasks load.
const MANY_REPLIES: usize = 1000;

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

/// Scores every stored reply and publishes the tables of results. Only a few runs' replies are in memory at a time.
///
/// The tables come back still locked, so that no other command can replace them before they are shown.
pub fn score(workspace: &Workspace, settings: &ScoreSettings) -> Result<(Scores, Tables)> {
    let mut publication = Publication::begin(workspace)?;
    let set_aside = SetAsideParts::read(workspace)?;
    let mut scoring = freshness::scoring(workspace, settings.profile, settings.common.is_some(), &set_aside)?;
    set_aside::warn(scoring.set_aside_notice.as_deref());
    let read_log = ReadLog::default();
    let logged_workspace = workspace.with_read_log(Some(read_log.clone()));
    let loader = Loader::new(&logged_workspace, publication.current());
    let (index, law) = rayon::join(|| replies::ReplyIndex::read(workspace), || loader.law());
    let index = index?;
    ensure!(index.count() > 0, "there are no replies to score; run `aplikant eval` or `aplikant import` first");
    let dataset =
        publication.current().listing(TableSet::Dataset).context("there is no data set; run `aplikant build` first")?;
    let release = ReleaseSettings::load(workspace)?.version_of(&publication.current().release_id(&dataset)?);
    let law = law?;
    if index.count() >= MANY_REPLIES {
        let law = Arc::clone(&law);
        rayon::spawn(move || law.prepare_to_trace_quotations());
    }
    let tasks = loader.all()?;
    scoring.read_by_tasks = freshness::read_by_tasks(&read_log);
    let context = GradingContext::new(law, settings.profile);
    let suites = Suite::load_all(workspace)?;
    let models = Models::load(workspace)?;
    let grids = suites.iter().map(|suite| SuiteGrid::of(suite, &tasks)).collect::<Result<Vec<_>>>()?;
    let verdicts = Verdicts::read(workspace, &index)?;
    let common_items = match &settings.common {
        Some(names) => Some(CommonItems::of(names, &index, &tasks, &verdicts, &set_aside)?),
        None => None,
    };

    let mut response_writer = publication.writer()?;
    let has_router = index.models().any(is_router);
    let summary_settings =
        SummarySettings { tasks: &tasks, grids: &grids, models: &models, release, has_router, index: &index };
    let mut result_writer = ResultWriter::new(&publication, summary_settings)?;
    let progress = Progress::new("scoring", index.count());
    let grader = Grader { tasks: &tasks, context: &context, verdicts: &verdicts, long_texts: &index.long_texts };
    let mut graded_parts = index.in_parts().map(|replies| -> Result<GradedRuns> {
        let mut selected = selection::select(replies?, &tasks, &set_aside);
        if let Some(common_items) = &common_items {
            common_items.leave_out_others(&mut selected);
        }
        let setups = RunSetups::of(&selected);
        let replies = grader.grade_all(selected, &progress, |responses| response_writer.append(responses))?;
        Ok(GradedRuns { replies, setups })
    });
    // Reading and writing each take one core, so a part is written while the next is read and graded.
    let mut waiting = graded_parts.next().transpose()?;
    while let Some(part) = waiting {
        let (written, next) = rayon::join(|| result_writer.add(part), || graded_parts.next());
        written?;
        waiting = next.transpose()?;
    }

    publication.stage_written(response_writer)?;
    let (figures, rows) = result_writer.finish(&mut publication)?;
    let tables = publication.publish_results(dataset.id(), scoring.clone())?;
    Ok((Scores { tasks, suites, figures, rows, scoring, shown: Shown::default() }, tables))
}

#[cfg(test)]
mod tests;
