//! A suite's cells and their averages.

use anyhow::{Context, Result, bail, ensure};

use crate::config::suites::{ALL, Benchmark, OVERALL, Suite};
use crate::stats::{self, Evidence, Interval};
use crate::tables::results::ScoreRow;
use crate::task::metric::{Group, Measure, Metric, Percent, Scale, Scored};
use crate::task::{self, Role, Task};

/// A suite, with the task and metric behind each of its benchmarks.
pub struct Grid<'a> {
    pub suite: &'a Suite,
    /// `None` where the workspace lacks the task.
    cells: Vec<Option<Cell<'a>>>,
}

struct Cell<'a> {
    task: &'a (dyn Task + 'static),
    metric: Metric,
    percent: Percent,
}

impl<'a> Grid<'a> {
    pub fn of(suite: &'a Suite, tasks: &'a [Box<dyn Task>]) -> Result<Self> {
        let cell = |Benchmark { task: name, metric, .. }: &Benchmark| {
            let task = match task::named(tasks, name) {
                Err(_) if task::may_be_added(name) => return Ok(None),
                task => task.with_context(|| suite.source.place_of(name))?,
            };
            ensure!(
                task.about().role == Role::Benchmark,
                "{}: the task `{name}` enters no average",
                suite.source.place_of(name)
            );
            let (metrics, place) = (task.metrics(), suite.source.place_of(metric));
            let Some(&metric) = metrics.iter().find(|own| own.name == metric) else {
                bail!(
                    "{place}: `{metric}` is not one of: {}",
                    metrics.iter().map(|own| own.name).collect::<Vec<_>>().join(", ")
                );
            };
            ensure!(metric.group < Group::Faults, "{place}: `{}` is no score, so it enters no average", metric.name);
            let Scale::Percent(percent) = metric.scale else {
                bail!(
                    "{place}: `{}` is out of {}, and a suite holds only scores out of 100",
                    metric.name,
                    metric.scale.top()
                )
            };
            Ok(Some(Cell { task, metric, percent }))
        };
        ensure!(
            task::named(tasks, &suite.name).is_err(),
            "{}: a suite cannot have a task's name",
            suite.source.place_of(&suite.name)
        );
        Ok(Self { suite, cells: suite.benchmarks.iter().map(cell).collect::<Result<_>>()? })
    }

    /// Every slice of the suite for one run's scores; nothing if all its cells are blank.
    pub fn measure(&self, scores: &[ScoreRow]) -> Vec<(String, Measure)> {
        let blank = Measure { scale: Scale::HUNDRED, value: None, interval: None, n: 0 };
        let (mut measures, mut filled) = (Vec::new(), Vec::new());
        for (benchmark, cell) in self.suite.benchmarks.iter().zip(&self.cells) {
            let measured = cell.as_ref().and_then(|Cell { task, metric, percent }| {
                let scored = task.scored(scores.iter().filter(|row| row.task == task.name())).into_iter();
                let in_slice =
                    scored.filter(|(_, item)| benchmark.slice == ALL || item.slices.contains(&benchmark.slice));
                let in_slice: Vec<Scored> = in_slice.map(|(score, _)| score).collect();
                let Measure { value, interval, n, .. } = metric.measure(&in_slice);
                let value = Some(percent.of(value?));
                let interval = interval.map(|it| Interval { low: percent.of(it.low), high: percent.of(it.high) });
                filled.push((benchmark.group.as_str(), *percent, metric.evidence(&in_slice)));
                Some(Measure { value, interval, n, ..blank })
            });
            measures.push((benchmark.id(), measured.unwrap_or(blank)));
        }
        let average = |group: &str| {
            let members = filled.iter().filter(|(own, ..)| group == OVERALL || *own == group);
            let (percents, parts): (Vec<Percent>, Vec<&Evidence>) =
                members.map(|(_, percent, evidence)| (*percent, evidence)).unzip();
            let mean = |values: &[Option<f64>]| {
                stats::mean(values.iter().zip(&percents).filter_map(|(value, percent)| Some(percent.of((*value)?))))
            };
            let value = mean(&parts.iter().map(|part| part.value()).collect::<Vec<_>>());
            let interval = stats::bootstrap(&parts, 100.0, mean);
            (group.to_owned(), Measure { value, interval, n: parts.len(), ..blank })
        };
        measures.extend(self.suite.groups().map(|(group, _)| group).chain([OVERALL]).map(average));
        if filled.is_empty() { Vec::new() } else { measures }
    }
}
