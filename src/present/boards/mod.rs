//! The tables of results as people read them, for `score` and `report` alike.

pub mod board;
mod exams;
mod judges;
mod leaderboards;
mod paired;
mod routing;
mod suites;
pub mod verifier;

use std::collections::HashMap;

use anyhow::{Result, bail};

use self::board::Board;
use crate::config::models::is_router;
use crate::config::pass_rates::PassRates;
use crate::config::suites::Suite;
use crate::score::entry::Entry;
use crate::score::freshness::current_scoring;
use crate::score::{Rows, Scores};
use crate::store::replies::DEFAULT_RUN;
use crate::tables::publish::Scoring;
use crate::tables::results::{RunRow, SummaryRow};
use crate::task::{Loader, Role, Task};

pub struct Results {
    pub tasks: Vec<Box<dyn Task>>,
    pub suites: Vec<Suite>,
    pub scoring: Scoring,
    /// The runs are in the one order of all boards: by model and run, whatever the letter case.
    pub rows: Rows,
    /// By run and task.
    summary: HashMap<(Entry, String), Vec<SummaryRow>>,
}

impl Results {
    pub fn new(Scores { tasks, suites, figures, mut rows, scoring }: Scores) -> Self {
        let mut summary = HashMap::<_, Vec<SummaryRow>>::new();
        for row in figures {
            summary.entry((Entry::new(&row.model, &row.run), row.task.clone())).or_default().push(row);
        }
        rows.runs.sort_by_cached_key(|run| {
            (run.model.to_lowercase(), run.model.clone(), run.run != DEFAULT_RUN, run.run.clone())
        });
        Self { tasks, suites, scoring, rows, summary }
    }

    pub fn read(loader: &Loader) -> Result<Self> {
        let (workspace, tables) = (loader.workspace, loader.tables);
        let made = current_scoring(workspace, tables)?;
        let rows =
            Rows { runs: tables.read()?, papers: tables.read()?, verdicts: tables.read()?, routing: tables.read()? };
        Ok(Self::new(Scores {
            tasks: loader.all()?,
            suites: Suite::load_all(workspace)?,
            figures: tables.read()?,
            rows,
            scoring: made,
        }))
    }

    pub fn entries(&self) -> Vec<Entry> {
        let mut entries: Vec<Entry> = self.rows.runs.iter().map(RunRow::entry).collect();
        entries.dedup();
        entries
    }

    /// Routers have boards of their own.
    pub fn runs_of<'a>(&'a self, task: &'a str) -> impl Iterator<Item = &'a RunRow> {
        self.rows.runs.iter().filter(move |run| run.task == task && !is_router(&run.model))
    }

    /// Those that some run has replies to.
    pub fn answered_tasks(&self) -> impl Iterator<Item = &(dyn Task + 'static)> {
        self.tasks.iter().map(AsRef::as_ref).filter(|task| self.runs_of(task.name()).next().is_some())
    }

    pub fn tasks_in(&self, role: Role) -> impl Iterator<Item = &(dyn Task + 'static)> {
        self.answered_tasks().filter(move |task| task.about().role == role)
    }

    fn figures(&self, entry: &Entry, task: &str) -> &[SummaryRow] {
        self.summary.get(&(entry.clone(), task.to_owned())).map_or(&[], Vec::as_slice)
    }

    pub fn figure(&self, entry: &Entry, task: &str, slice: &str, metric: &str) -> Option<&SummaryRow> {
        self.figures(entry, task).iter().find(|row| row.slice == slice && row.metric == metric)
    }

    /// The boards of one task or suite, or without a name of all.
    pub fn boards(&self, only: Option<&str>, pass_rates: &PassRates) -> Result<Vec<Board>> {
        let is_shown = |name: &str| {
            only.is_none_or(|only| {
                [name, crate::task::kind_of(name)].iter().any(|own| own.eq_ignore_ascii_case(only.trim()))
            })
        };
        let mut boards = Vec::new();
        for task in self.answered_tasks().filter(|task| is_shown(task.name())) {
            boards.extend(
                self.leaderboards(task).into_iter().chain([self.run_board(task)]).chain(self.judge_board(task)),
            );
            boards.extend(self.paper_boards(task, pass_rates).into_iter().flatten());
        }
        for suite in self.suites.iter().filter(|suite| is_shown(&suite.name)) {
            boards.extend(self.suite_board(suite).into_iter().chain(self.group_boards(suite)));
        }
        boards.extend(self.routing_boards(is_shown).into_iter().flatten());
        if let Some(name) = only.filter(|_| boards.is_empty()) {
            if !self.suites.iter().any(|suite| is_shown(&suite.name)) {
                crate::task::named(&self.tasks, name)?;
            }
            bail!("there are no replies to the task `{name}` to score");
        }
        Ok(boards)
    }
}
