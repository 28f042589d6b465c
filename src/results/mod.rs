//! The tables of results as people read them, for `score` and `report` alike.

pub mod board;
mod exams;
mod judges;
mod leaderboards;
pub mod paired;
mod routing;
mod suites;
pub mod verifier;

use std::collections::{BTreeSet, HashMap};
use std::fmt;

use anyhow::{Context, Result, bail, ensure};

use self::board::Board;
use crate::config::models::is_router;
use crate::config::pass_rates::PassRates;
use crate::config::suites::Suite;
use crate::store::replies::{self, DEFAULT_RUN};
use crate::tables::publish::{Scoring, Set, Tables};
use crate::tables::results::{PaperRow, Profile, RoutingRow, RunRow, SummaryRow, VerdictRow};
use crate::task::{Loader, Role, Task};
use crate::workspace::Workspace;

/// The `metric` of a suite's rows in `summary`.
pub const SUITE_METRIC: &str = "score";

/// One run of one model: a row of every board.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Entry {
    pub model: String,
    pub run: String,
}

impl Entry {
    pub fn new(model: &str, run: &str) -> Self {
        Self { model: model.to_owned(), run: run.to_owned() }
    }

    pub fn is(&self, model: &str, run: &str) -> bool {
        self.model == model && self.run == run
    }

    /// The run that a user means by a name that a board shows, by `MODEL@RUN`, or by `MODEL` for its default or only run.
    pub fn named(name: &str, known: &BTreeSet<Self>) -> Result<Self> {
        let name = name.trim();
        let shown = |entry: &Self| entry.to_string();
        let in_full = |entry: &Self| format!("{}@{}", entry.model, entry.run);
        // From the surest reading to the loosest. The first that fits any run decides.
        let readings: [&dyn Fn(&Self) -> bool; 5] = [
            &|entry| shown(entry) == name,
            &|entry| in_full(entry) == name,
            &|entry| shown(entry).eq_ignore_ascii_case(name) || in_full(entry).eq_ignore_ascii_case(name),
            &|entry| entry.model.eq_ignore_ascii_case(name) && entry.run == DEFAULT_RUN,
            &|entry| entry.model.eq_ignore_ascii_case(name),
        ];
        let found = readings
            .iter()
            .map(|fits| known.iter().filter(|entry| fits(entry)).collect::<Vec<_>>())
            .find(|fitting| !fitting.is_empty());
        let list = |entries: Vec<&Self>| entries.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ");
        match found {
            Some(found) if found.len() == 1 => Ok(found[0].clone()),
            Some(several) => bail!("`{name}` has several runs; name one: {}", list(several)),
            None => bail!("there are no replies of `{name}`; there are of: {}", list(known.iter().collect())),
        }
    }
}

/// No two runs are shown alike. The run `2025` of `claude` is `claude@2025`, so a model that is itself called that
/// always shows its run, as in `claude@2025@default`. A run whose name has an `@` is put in quotes.
impl fmt::Display for Entry {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self { model, run } = self;
        if run.contains(['@', '"']) {
            write!(formatter, "{model}@{run:?}")
        } else if run != DEFAULT_RUN || model.contains('@') {
            write!(formatter, "{model}@{run}")
        } else {
            formatter.write_str(model)
        }
    }
}

/// What scores made now would be made from, beside the data set.
pub fn scoring(workspace: &Workspace, profile: Profile, is_common: bool) -> Result<Scoring> {
    let (replies, pipelines) = (replies::fingerprint(workspace)?, crate::config::fingerprint(workspace)?);
    Ok(Scoring { program: env!("SOURCE_HASH").into(), replies, pipelines, profile, is_common })
}

/// What the published scores were made from. Refuses those that do not belong with the data set and `pipelines/` as they are.
pub fn current_scoring(workspace: &Workspace, tables: &Tables) -> Result<Scoring> {
    let listing = tables.listing(Set::Results).context("there are no scores; run `aplikant score` first")?;
    let again = "run `aplikant score` again";
    let is_of_dataset = tables.listing(Set::Dataset).is_some_and(|dataset| dataset.id() == listing.made_from);
    ensure!(is_of_dataset, "the scores are stale, as the data set has changed; {again}");
    ensure!(tables.altered(&listing).is_empty(), "the scores' files are not those that were published; {again}");
    let made = listing.scoring.filter(|made| made.program == env!("SOURCE_HASH"));
    let made =
        made.with_context(|| format!("the scores are stale, as another version of aplikant made them; {again}"))?;
    let now = scoring(workspace, made.profile, made.is_common)?;
    ensure!(now.pipelines == made.pipelines, "the scores are stale, as pipelines/ has changed; {again}");
    if now.replies != made.replies {
        tracing::warn!("some replies came after the scores; to take them in, {again}");
    }
    Ok(made)
}

/// The small tables of results.
#[derive(Default)]
pub struct Rows {
    pub runs: Vec<RunRow>,
    pub papers: Vec<PaperRow>,
    pub verdicts: Vec<VerdictRow>,
    pub routing: Vec<RoutingRow>,
}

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
    pub fn new(
        tasks: Vec<Box<dyn Task>>,
        suites: Vec<Suite>,
        figures: Vec<SummaryRow>,
        mut rows: Rows,
        scoring: Scoring,
    ) -> Self {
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
        Ok(Self::new(loader.all()?, Suite::load_all(workspace)?, tables.read()?, rows, made))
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

impl RunRow {
    pub fn entry(&self) -> Entry {
        Entry::new(&self.model, &self.run)
    }
}
