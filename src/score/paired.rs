//! Two runs on the items of one task that both answered.

use std::collections::HashSet;

use serde::Serialize;

use super::run_name::RunName;
use crate::stats::{ClusteredSums, PairedDifference, TestMethod};
use crate::tables::results::{ReplyOutcome, ScoreRow};
use crate::task::Task;
use crate::task::metric::{Metric, MetricGroup, Scored};

const NO_DIFFERENCE: &str = "no clear difference";

/// Two runs compared on one task.
#[derive(Debug, Serialize)]
pub struct TaskComparison {
    pub task: String,
    /// The two runs, as boards show them.
    #[serde(skip)]
    pub names: [String; 2],
    pub shared_items: usize,
    /// The items that only the first, and only the second, answered.
    pub unshared_items: [usize; 2],
    /// The task's first metric comes first.
    pub metrics: Vec<MetricComparison>,
}

/// The paired test of one metric. Its figures are out of `out_of`.
#[derive(Debug, Serialize)]
pub struct MetricComparison {
    pub metric: &'static str,
    #[serde(skip)]
    pub label: &'static str,
    pub out_of: u32,
    pub n: usize,
    pub first: f64,
    pub second: f64,
    /// The first less the second.
    pub difference: f64,
    pub interval: Option<[f64; 2]>,
    pub p_value: f64,
    pub method: TestMethod,
    /// The name of the better run; `None` where there is no clear difference.
    pub better: Option<String>,
    pub verdict: String,
}

/// One run's scores on one task, without those that failed.
pub struct RunScores<'a> {
    run_name: &'a RunName,
    pub scores: Vec<&'a ScoreRow>,
}

impl<'a> RunScores<'a> {
    /// Picks them out of `scores`, which may be of any runs and tasks.
    pub fn on(task: &dyn Task, run_name: &'a RunName, scores: impl IntoIterator<Item = &'a ScoreRow>) -> Self {
        let is_own = |score: &&ScoreRow| run_name.is(&score.model, &score.run) && score.task == task.name();
        let scores = scores.into_iter().filter(is_own).filter(|score| score.outcome != ReplyOutcome::Failed).collect();
        Self { run_name, scores }
    }

    fn item_ids(&self) -> HashSet<&'a String> {
        self.scores.iter().map(|score| &score.item_id).collect()
    }

    pub(super) fn item_ids_with(&self, metric: &Metric) -> HashSet<&'a String> {
        self.scores.iter().filter(|score| metric.applies_to(score)).map(|score| &score.item_id).collect()
    }

    fn clustered_sums(&self, task: &dyn Task, metric: &Metric, item_ids: &HashSet<&String>) -> ClusteredSums {
        let on_items = self.scores.iter().copied().filter(|score| item_ids.contains(&score.item_id));
        let scored: Vec<Scored> = task.scored(on_items).into_iter().map(|(score, _)| score).collect();
        metric.clustered_sums_by_item(&scored)
    }
}

/// Tests each of the task's metrics; `None` if the runs share no item.
pub fn paired(task: &dyn Task, first: &RunScores, second: &RunScores) -> Option<TaskComparison> {
    let first_items = first.item_ids();
    let second_items = second.item_ids();
    let shared_items = first_items.intersection(&second_items).count();
    if shared_items == 0 {
        return None;
    }
    Some(TaskComparison {
        task: task.name().to_owned(),
        names: [first.run_name.to_string(), second.run_name.to_string()],
        shared_items,
        unshared_items: [first_items.len() - shared_items, second_items.len() - shared_items],
        metrics: task.metrics().iter().filter_map(|metric| test(task, metric, first, second)).collect(),
    })
}

/// Tests one metric. It is `None` if there is no item on which both runs have the metric.
pub fn test(task: &dyn Task, metric: &Metric, first: &RunScores, second: &RunScores) -> Option<MetricComparison> {
    let shared_items = &first.item_ids_with(metric) & &second.item_ids_with(metric);
    let first_evidence = first.clustered_sums(task, metric, &shared_items);
    let second_evidence = second.clustered_sums(task, metric, &shared_items);
    let difference = PairedDifference::between(&first_evidence, &second_evidence)?;

    let is_first_higher = difference.value > 0.0;
    let is_first_better = if metric.group == MetricGroup::Faults { !is_first_higher } else { is_first_higher };
    let leader = if is_first_better { first.run_name } else { second.run_name };
    let better = if difference.is_clear() { Some(leader.to_string()) } else { None };
    let verdict = match &better {
        Some(name) => format!("{name} is better"),
        None => NO_DIFFERENCE.to_owned(),
    };
    let scale = metric.scale;
    let top = f64::from(scale.shown_top());
    let interval =
        difference.interval.map(|interval| [scale.shown(interval.low).max(-top), scale.shown(interval.high).min(top)]);
    Some(MetricComparison {
        metric: metric.name,
        label: metric.label,
        out_of: scale.shown_top(),
        n: first_evidence.n,
        first: scale.shown(first_evidence.value()?),
        second: scale.shown(second_evidence.value()?),
        difference: scale.shown(difference.value),
        interval,
        p_value: difference.p_value,
        method: difference.method,
        better,
        verdict,
    })
}
