//! The models, tasks, slices and marks that `score` and `report` are asked to show.
//!
//! The stored tables always hold everything. This module only reads them: it finds what the typed names stand for,
//! and `figures` works the figures out again from the scores that are shown.

mod figures;
mod marks;
mod slices;
mod spelling;

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, bail, ensure};

pub use self::figures::narrowed;
use self::slices::ShownSlices;
use super::run_name::RunName;
use super::set_aside::counted_run_named;
use crate::config::suites::Suite;
use crate::store::set_aside::SetAsideParts;
use crate::tables::results::{RunRow, ScoreRow};
use crate::task::metric::Metric;
use crate::task::{self, Dimension, Task, is_meant_by};
use crate::workspace::Workspace;

/// What a user asked to see, as it was typed. An empty list stands for everything.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct ShownNames {
    pub models: Vec<String>,
    /// Tasks, kinds of them, and suites.
    pub tasks: Vec<String>,
    pub slices: Vec<String>,
    pub marks: Vec<String>,
}

/// What those names stand for. The default shows everything.
#[derive(Default)]
pub struct Shown {
    /// `None` for all.
    runs: Option<BTreeSet<RunName>>,
    /// The tasks and suites that get boards; `None` for all.
    subjects: Option<BTreeSet<String>>,
    /// The tasks whose scores those need; `None` for all.
    tasks: Option<BTreeSet<String>>,
    slices: ShownSlices,
    /// By task. It is empty if no mark was named.
    metrics: BTreeMap<String, Vec<Metric>>,
}

impl Shown {
    /// A name that stands for nothing is an error, which lists those that do.
    fn of(
        names: &ShownNames,
        workspace: &Workspace,
        tasks: &[Box<dyn Task>],
        suites: &[Suite],
        runs: &[RunRow],
    ) -> Result<Self> {
        let mut shown = Self::default();
        if !names.models.is_empty() {
            shown.runs = Some(named_runs(&names.models, runs, &SetAsideParts::read(workspace)?)?);
        }
        if !names.tasks.is_empty() {
            shown.choose_subjects(&names.tasks, tasks, suites, runs)?;
        }
        let is_answered = |task: &&dyn Task| runs.iter().any(|run| run.task == task.name() && shown.has_run_row(run));
        let answered: Vec<&dyn Task> =
            tasks.iter().map(|task| task.as_ref() as &dyn Task).filter(is_answered).collect();
        ensure!(!answered.is_empty() || runs.is_empty(), "none of these models answered any of these tasks");

        let shown_models = runs.iter().filter(|run| shown.has_run_row(run)).map(|run| &run.model);
        shown.slices = ShownSlices::of(&names.slices, &answered, shown_models, workspace)?;
        if !names.marks.is_empty() {
            if let Some(suite) = suites.iter().find(|suite| shown.is_named(&suite.name)) {
                bail!("the suite `{}` has marks of its own, so --mark does not go with it", suite.name);
            }
            shown.metrics = marks::named_metrics(&names.marks, &answered)?;
            shown.tasks = Some(shown.metrics.keys().cloned().collect());
            shown.subjects.clone_from(&shown.tasks);
        }
        Ok(shown)
    }

    fn choose_subjects(
        &mut self,
        typed_names: &[String],
        tasks: &[Box<dyn Task>],
        suites: &[Suite],
        runs: &[RunRow],
    ) -> Result<()> {
        let mut subjects = BTreeSet::new();
        let mut needed_tasks = BTreeSet::new();
        for typed in typed_names {
            let mut behind = BTreeSet::new();
            for task in tasks.iter().filter(|task| is_meant_by(task.name(), typed)) {
                subjects.insert(task.name().to_owned());
                behind.insert(task.name().to_owned());
            }
            for suite in suites.iter().filter(|suite| is_meant_by(&suite.name, typed)) {
                subjects.insert(suite.name.clone());
                behind.extend(suite.benchmarks.iter().map(|benchmark| benchmark.task.clone()));
            }
            if behind.is_empty()
                && let Err(unknown) = task::named(tasks, typed.trim())
            {
                let suites: Vec<&str> = suites.iter().map(|suite| suite.name.as_str()).collect();
                ensure!(!suites.is_empty(), unknown);
                bail!("{unknown}; the suites are: {}", suites.join(", "));
            }
            let is_answered = runs.iter().any(|run| behind.contains(&run.task));
            ensure!(is_answered, "there are no replies to the task `{typed}` to score");
            needed_tasks.extend(behind);
        }
        self.subjects = Some(subjects);
        self.tasks = Some(needed_tasks);
        Ok(())
    }

    /// Whether the task or suite gets boards.
    pub fn has_boards_of(&self, name: &str) -> bool {
        self.subjects.as_ref().is_none_or(|subjects| subjects.contains(name))
    }

    fn is_named(&self, subject: &str) -> bool {
        self.subjects.as_ref().is_some_and(|subjects| subjects.contains(subject))
    }

    /// Whether any of the run's scores on the task may be shown.
    pub fn has_run(&self, model: &str, run: &str, task: &str) -> bool {
        self.tasks.as_ref().is_none_or(|tasks| tasks.contains(task))
            && self.runs.as_ref().is_none_or(|runs| runs.iter().any(|run_name| run_name.is(model, run)))
    }

    fn has_run_row(&self, run: &RunRow) -> bool {
        self.has_run(&run.model, &run.run, &run.task)
    }

    pub fn has_score(&self, score: &ScoreRow, tasks: &[Box<dyn Task>]) -> bool {
        self.has_run(&score.model, &score.run, &score.task) && self.slices.has_item(score.score_key(), tasks)
    }

    /// The dimensions that were asked for as tables of their own.
    pub fn dimensions(&self) -> Vec<Dimension> {
        self.slices.laid_out()
    }

    /// The metrics of a task that a table by a dimension is made for: those that were named, or else its first.
    pub fn leading_metrics(&self, task: &dyn Task) -> Vec<Metric> {
        let count = if self.metrics.is_empty() { 1 } else { usize::MAX };
        task.metrics().into_iter().take(count).collect()
    }

    /// Says which items the figures rest on, unless that is all of them.
    pub fn note_on_items(&self) -> Option<String> {
        self.slices.description().map(|slices| format!("Only the items of {slices} count here."))
    }

    /// Sentences that tell a reader all that is left out.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        let mut list = |what: &str, names: BTreeSet<String>| {
            if !names.is_empty() {
                notes.push(format!("Only these {what} are shown: {}.", Vec::from_iter(names).join(", ")));
            }
        };
        list("runs", self.runs.iter().flatten().map(RunName::to_string).collect());
        list("tasks", self.tasks.clone().unwrap_or_default());
        list("marks", self.metrics.values().flatten().map(|metric| metric.label.to_owned()).collect());
        notes.extend(self.note_on_items());
        notes
    }
}

/// A model's name stands for all its runs, and `MODEL@RUN` for one.
fn named_runs(typed_names: &[String], runs: &[RunRow], set_aside: &SetAsideParts) -> Result<BTreeSet<RunName>> {
    let known: BTreeSet<RunName> = runs.iter().map(RunRow::run_name).collect();
    let mut named = BTreeSet::new();
    for typed in typed_names.iter().map(|typed| typed.trim()) {
        let is_exact = known.iter().any(|run_name| run_name.model == typed);
        let is_meant = |model: &str| model == typed || (!is_exact && model.eq_ignore_ascii_case(typed));
        let of_model: Vec<&RunName> = known.iter().filter(|run_name| is_meant(&run_name.model)).collect();
        if of_model.is_empty() {
            named.insert(counted_run_named(typed, &known, set_aside)?);
        }
        named.extend(of_model.into_iter().cloned());
    }
    Ok(named)
}
