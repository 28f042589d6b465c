//! The tables that boards are made from, whole and task by task.

use std::collections::HashMap;

use anyhow::Result;

use super::frame::{Frame, PivotLine, frame};
use crate::config::models::is_router;
use crate::config::suites::{ALL, Suite};
use crate::score::freshness::current_scoring;
use crate::score::run_name::RunName;
use crate::score::shown::{Shown, ShownNames, narrowed};
use crate::score::{Scores, SmallResultTables};
use crate::store::replies::DEFAULT_RUN;
use crate::tables::publish::{Scoring, Tables};
use crate::tables::results::{
    CutoffGapRow, ExamResultRow, RoutingRow, RunRow, ScoreRow, SetupRow, SummaryRow, VerdictRow,
};
use crate::tables::scores::Quotations;
use crate::task::{Loader, Task};

/// The small tables that `score` writes, with the tasks and suites that they are about.
pub struct ScoreTables {
    pub tasks: Vec<Box<dyn Task>>,
    pub suites: Vec<Suite>,
    pub scoring: Scoring,
    /// In the order of every board's rows: by model, whatever the letter case, with its default run first.
    pub runs: Vec<RunRow>,
    /// Only the rows that boards show. Most slices are there in the first metric alone, unless others are asked for.
    pub summary: Vec<SummaryRow>,
    pub papers: Vec<ExamResultRow>,
    pub verdicts: Vec<VerdictRow>,
    pub routing: Vec<RoutingRow>,
    pub setups: Vec<SetupRow>,
    pub cutoff_gaps: Vec<CutoffGapRow>,
    /// The part of the stored tables that these are.
    pub shown: Shown,
}

impl ScoreTables {
    /// The tables as `score` has just made them.
    pub fn new(scores: Scores) -> Self {
        let SmallResultTables { mut runs, papers, verdicts, routing, setups, cutoff_gaps } = scores.rows;
        runs.sort_by_cached_key(|run| {
            (run.model.to_lowercase(), run.model.clone(), run.run != DEFAULT_RUN, run.run.clone())
        });
        Self {
            tasks: scores.tasks,
            suites: scores.suites,
            scoring: scores.scoring,
            runs,
            summary: scores.figures,
            papers,
            verdicts,
            routing,
            setups,
            cutoff_gaps,
            shown: scores.shown,
        }
    }

    /// Reads the part of the published tables that `names` ask for, and refuses them if they are stale.
    pub fn read(loader: &Loader, names: &ShownNames) -> Result<Self> {
        let tables = loader.tables;
        let scoring = current_scoring(loader.workspace, tables)?;
        let rows = SmallResultTables {
            runs: tables.read()?,
            papers: tables.read()?,
            verdicts: tables.read()?,
            routing: tables.read()?,
            setups: tables.read()?,
            cutoff_gaps: tables.read()?,
        };
        let tasks = loader.all()?;
        let all = Scores {
            figures: figures_on_boards(tables, &tasks)?,
            tasks,
            suites: Suite::load_all(loader.workspace)?,
            rows,
            scoring,
            shown: Shown::default(),
        };
        Ok(Self::new(narrowed(all, names, loader)?))
    }

    /// The scores behind these figures, without their quotations.
    pub fn scores(&self, tables: &Tables) -> Result<Vec<ScoreRow>> {
        let mut scores = tables.scores_of(None, Quotations::Without)?;
        scores.retain(|score| self.shown.has_score(score, &self.tasks));
        Ok(scores)
    }

    /// Sentences that tell a reader what is left out of these tables, or was never scored.
    pub fn omissions(&self) -> Vec<String> {
        self.shown.notes().into_iter().chain(self.scoring.set_aside_notice.clone()).collect()
    }

    /// Each run of each model once, whatever its tasks.
    pub fn run_names(&self) -> Vec<RunName> {
        let mut run_names: Vec<RunName> = self.runs.iter().map(RunRow::run_name).collect();
        run_names.dedup();
        run_names
    }

    /// The tasks that some model has answered. Routers do not count, as they have boards of their own.
    pub fn answered_tasks(&self) -> Result<Vec<AnsweredTask<'_>>> {
        let tasks = Frame::new(&self.tasks).key("task", |task| task.name());
        let runs_by_task = tasks.join(&frame!(self.runs.iter().filter(|run| !is_router(&run.model)); task))?;
        let summary_by_task = tasks.join(&frame!(self.summary.iter().filter(|row| !is_router(&row.model)); task))?;
        let mut answered_tasks = Vec::new();
        for (runs, summary) in runs_by_task.into_iter().zip(summary_by_task) {
            if !runs.matches.is_empty() {
                let task = runs.row.as_ref();
                let cutoff_gaps = self.cutoff_gaps.iter().filter(|gap| gap.task == task.name()).collect();
                let (runs, summary) = (runs.matches, summary.matches);
                answered_tasks.push(AnsweredTask { task, runs, summary, cutoff_gaps, shown: &self.shown });
            }
        }
        Ok(answered_tasks)
    }
}

/// Of a task's slices, boards show the leading one whole, and the others in the task's first metric alone.
/// The rows that this leaves out are most of `summary`.
fn figures_on_boards(tables: &Tables, tasks: &[Box<dyn Task>]) -> Result<Vec<SummaryRow>> {
    let mut shown_by_task = HashMap::new();
    for task in tasks {
        let first_metric = task.metrics().first().map(|metric| metric.name);
        let leading_slice = task.leading_slice().map(|slice| slice.to_string());
        shown_by_task.insert(task.name(), (first_metric, leading_slice));
    }
    let is_shown = |row: &SummaryRow| {
        // A row that is of no task is of a suite.
        let Some((first_metric, leading_slice)) = shown_by_task.get(row.task.as_str()) else { return true };
        row.slice == ALL || leading_slice.as_ref() == Some(&row.slice) || *first_metric == Some(&row.metric)
    };
    let mut figures = Vec::new();
    tables.for_each_batch(|rows: Vec<SummaryRow>| figures.extend(rows.into_iter().filter(is_shown)))?;
    Ok(figures)
}

/// A task with the runs that answered it, and their figures.
pub struct AnsweredTask<'a> {
    pub task: &'a (dyn Task + 'static),
    /// In the order of a board's rows.
    pub runs: Vec<&'a RunRow>,
    pub summary: Vec<&'a SummaryRow>,
    pub cutoff_gaps: Vec<&'a CutoffGapRow>,
    pub shown: &'a Shown,
}

/// What runs must share to be ranked together.
#[derive(Debug, Clone, Default)]
pub struct RunSet {
    /// `None` if the set-up is unknown.
    pub setup: Option<String>,
    /// Any text that is the same for runs that answered the same items, were judged alike, and had the set-up as
    /// it was declared at one time.
    pub likeness: String,
}

impl RunSet {
    /// The set of one run on these tasks, which share a set-up.
    pub fn of<'a>(runs: impl IntoIterator<Item = &'a RunRow>) -> Self {
        let mut set = Self::default();
        for run in runs {
            set.setup.clone_from(&run.setup);
            set.likeness += &run.item_set;
            set.likeness += run.setup_settings.as_deref().unwrap_or_default();
        }
        set
    }
}

/// One run's figures, each for one column of a board.
pub struct RunFigures<'a> {
    pub run: &'a RunRow,
    pub figures: Vec<Option<&'a SummaryRow>>,
}

impl<'a> AnsweredTask<'a> {
    /// The runs, keyed by model and run.
    pub(super) fn run_frame(&self) -> Frame<'a, RunRow> {
        frame!(self.runs.iter().copied(); model, run)
    }

    /// What each run answered, and how it was asked. Only runs of one set are comparable.
    pub fn item_sets(&self) -> Vec<RunSet> {
        self.runs.iter().map(|run| RunSet::of([*run])).collect()
    }

    /// Runs against metrics, over the whole task.
    pub fn runs_by_metric(&self, metrics: &[&str]) -> Result<Vec<RunFigures<'a>>> {
        self.runs_by_metric_in(ALL, metrics)
    }

    /// As `item_sets`, of the task's leading slice alone.
    pub fn leading_item_sets(&self) -> Vec<RunSet> {
        let narrowed =
            |run: &&RunRow| RunRow { item_set: run.leading_item_set.clone().unwrap_or_default(), ..(*run).clone() };
        self.runs.iter().map(|run| RunSet::of([&narrowed(run)])).collect()
    }

    /// Runs against metrics, over one slice such as `tier=strict`.
    pub fn runs_by_metric_in(&self, slice: &str, metrics: &[&str]) -> Result<Vec<RunFigures<'a>>> {
        let of_slice = self.summary.iter().copied().filter(|row| row.slice == slice);
        let metrics = Frame::new(metrics).key("metric", |metric| metric);
        let table = frame!(of_slice; model, run, metric).pivot(&self.run_frame(), &metrics)?;
        Ok(table.iter().map(run_figures).collect())
    }

    /// Runs against slices such as `year=2024`, for one metric.
    pub fn runs_by_slice(&self, metric: &str, slices: &[String]) -> Result<Vec<RunFigures<'a>>> {
        let of_metric = self.summary.iter().copied().filter(|row| row.metric == metric);
        let slices = Frame::new(slices).key("slice", |slice| slice);
        let table = frame!(of_metric; model, run, slice).pivot(&self.run_frame(), &slices)?;
        Ok(table.iter().map(run_figures).collect())
    }
}

fn run_figures<'a>(line: &PivotLine<'a, 'a, RunRow, SummaryRow>) -> RunFigures<'a> {
    RunFigures { run: line.heading, figures: line.first_of_each_cell() }
}

impl RunFigures<'_> {
    /// The largest number of replies behind any of the figures.
    pub fn reply_count(&self) -> u32 {
        self.figures.iter().flatten().map(|figure| figure.n).max().unwrap_or(0)
    }
}
