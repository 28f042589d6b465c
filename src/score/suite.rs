//! A suite's cells and their averages.

use std::collections::{BTreeSet, HashMap};

use anyhow::{Context, Result, bail, ensure};

use crate::config::suites::{Benchmark, BenchmarkItems, OVERALL, Suite};
use crate::stats::{self, ClusteredSums, Interval};
use crate::tables::results::{RunRow, ScoreRow};
use crate::task::metric::{Measure, Metric, MetricGroup, Percent, Scale, Scored};
use crate::task::{self, Item, Task, TaskRole};

/// Every figure of a suite is out of 100.
const BLANK: Measure = Measure { scale: Scale::HUNDRED, value: None, interval: None, n: 0 };

/// A suite, with the task and metric behind each of its benchmarks.
pub struct SuiteGrid<'a> {
    pub suite: &'a Suite,
    /// One for each benchmark; `None` where the workspace lacks the task.
    cells: Vec<Option<SuiteCell<'a>>>,
}

struct SuiteCell<'a> {
    benchmark: &'a Benchmark,
    task: &'a dyn Task,
    metric: Metric,
    percent: Percent,
}

/// A cell in which one run has a figure.
struct FilledCell<'a> {
    group: &'a str,
    measure: Measure,
    percent: Percent,
    evidence: ClusteredSums,
}

impl<'a> SuiteGrid<'a> {
    /// Fails if the suite names a task or a metric that cannot be averaged.
    pub fn of(suite: &'a Suite, tasks: &'a [Box<dyn Task>]) -> Result<Self> {
        ensure!(
            task::named(tasks, &suite.name).is_err(),
            "{}: a suite cannot have a task's name",
            suite.source.place_of(&suite.name)
        );
        let cells = suite.benchmarks.iter().map(|benchmark| SuiteCell::of(benchmark, suite, tasks));
        Ok(Self { suite, cells: cells.collect::<Result<_>>()? })
    }

    /// The set-ups in which one run answered the suite's tasks. `tasks` gives each task that it answered, with its set-up.
    pub fn setups_among<'s>(
        &self,
        tasks: impl Iterator<Item = (&'s str, Option<&'s str>)>,
    ) -> BTreeSet<Option<&'s str>> {
        let is_in_suite = |name: &str| self.cells.iter().flatten().any(|cell| cell.task.name() == name);
        tasks.filter(|(name, _)| is_in_suite(name)).map(|(_, setup)| setup).collect()
    }

    /// One run's figures, each with its `slice` in `summary`: the cells, the groups, and the mean of everything.
    /// There are none if every cell is blank.
    pub fn measure(&self, scores: &[ScoreRow]) -> Vec<(String, Measure)> {
        let mut measures = Vec::new();
        let mut filled_cells = Vec::new();
        let mut by_task = HashMap::new();
        let mut fill = |cell: &SuiteCell<'a>| {
            let name = cell.task.name();
            let of_task = scores.iter().filter(|score| score.task == name);
            cell.fill(by_task.entry(name).or_insert_with(|| cell.task.scored(of_task)))
        };
        for (benchmark, cell) in self.suite.benchmarks.iter().zip(&self.cells) {
            match cell.as_ref().and_then(&mut fill) {
                Some(filled) => {
                    measures.push((benchmark.id(), filled.measure));
                    filled_cells.push(filled);
                }
                None => measures.push((benchmark.id(), BLANK)),
            }
        }
        if filled_cells.is_empty() {
            return Vec::new();
        }
        for (group, _) in self.suite.groups() {
            let members: Vec<&FilledCell> = filled_cells.iter().filter(|cell| cell.group == group).collect();
            measures.push((group.to_owned(), average(&members)));
        }
        measures.push((OVERALL.to_owned(), average(&Vec::from_iter(&filled_cells))));
        measures
    }
}

impl<'a> SuiteCell<'a> {
    /// `None` if the task's files have not been added.
    fn of(benchmark: &'a Benchmark, suite: &Suite, tasks: &'a [Box<dyn Task>]) -> Result<Option<Self>> {
        let Benchmark { task: task_name, metric: metric_name, .. } = benchmark;
        let task_place = suite.source.place_of(task_name);
        let task = match task::named(tasks, task_name) {
            Err(_) if task::may_be_added(task_name) => return Ok(None),
            found => found.with_context(|| task_place.clone())?,
        };
        ensure!(task.about().role == TaskRole::Benchmark, "{task_place}: the task `{task_name}` enters no average");

        let metrics = task.metrics();
        let place = suite.source.place_of(metric_name);
        let Some(&metric) = metrics.iter().find(|metric| metric.name == metric_name) else {
            let names: Vec<&str> = metrics.iter().map(|metric| metric.name).collect();
            bail!("{place}: `{metric_name}` is not one of: {}", names.join(", "));
        };
        let is_score = matches!(metric.group, MetricGroup::Marks | MetricGroup::Quotation);
        ensure!(is_score, "{place}: `{metric_name}` is no score, so it enters no average");
        let Scale::Percent(percent) = metric.scale else {
            let top = metric.scale.top();
            bail!("{place}: `{metric_name}` is out of {top}, and a suite holds only scores out of 100");
        };
        Ok(Some(Self { benchmark, task, metric, percent }))
    }

    /// `None` if the run has no figure here.
    fn fill(&self, of_task: &[(Scored, &Item)]) -> Option<FilledCell<'a>> {
        let Self { benchmark, metric, percent, .. } = *self;
        let members: Vec<Scored> =
            of_task.iter().filter(|(_, item)| takes(&benchmark.items, item)).map(|(score, _)| *score).collect();
        let Measure { value, interval, n, .. } = metric.measure(&members);
        let measure = Measure {
            value: Some(percent.of(value?)),
            interval: interval.map(|Interval { low, high }| Interval { low: percent.of(low), high: percent.of(high) }),
            n,
            ..BLANK
        };
        Some(FilledCell { group: &benchmark.group, measure, percent, evidence: metric.clustered_sums(&members) })
    }
}

/// Says which of one model's runs get no average, as it would mix set-ups. `runs` are in the order of their keys.
pub fn warn_of_mixed_setups(runs: &[RunRow], grids: &[SuiteGrid]) {
    for of_run in runs.chunk_by(|first, second| first.run == second.run) {
        for grid in grids {
            let setups = grid.setups_among(of_run.iter().map(|run| (run.task.as_str(), run.setup.as_deref())));
            if setups.len() > 1 {
                let names: Vec<&str> = setups.iter().map(|setup| setup.unwrap_or("unknown")).collect();
                tracing::warn!(
                    "{} has no figures in the suite `{}`, as its tasks were asked in different set-ups: {}",
                    of_run[0].run_name(),
                    grid.suite.name,
                    names.join(", ")
                );
            }
        }
    }
}

fn takes(items: &BenchmarkItems, item: &Item) -> bool {
    match items {
        BenchmarkItems::InSlices(written) => written.iter().all(|written| {
            item.slices.iter().any(|slice| slice.dimension.value_in(written) == Some(slice.value.as_str()))
        }),
        BenchmarkItems::None => false,
    }
}

/// The mean of some cells. Its `n` is their number.
fn average(cells: &[&FilledCell]) -> Measure {
    // The bootstrap gives a value for each cell, as the cell's own metric stores it.
    let mean_out_of_100 = |values: &[Option<f64>]| {
        stats::mean(cells.iter().zip(values).filter_map(|(cell, value)| Some(cell.percent.of((*value)?))))
    };
    let evidence: Vec<&ClusteredSums> = cells.iter().map(|cell| &cell.evidence).collect();
    let values: Vec<Option<f64>> = cells.iter().map(|cell| cell.evidence.value()).collect();
    let interval = stats::bootstrap(&evidence, BLANK.scale.top().into(), mean_out_of_100);
    Measure { value: mean_out_of_100(&values), interval, n: cells.len(), ..BLANK }
}
