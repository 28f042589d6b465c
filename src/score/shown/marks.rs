//! The marks that `--mark` names.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, bail};

use super::spelling::is_alike;
use crate::task::Task;
use crate::task::metric::{Metric, MetricGroup};

/// The named metrics of each task that has any. Those of one board come in the order in which they were typed.
pub fn named_metrics(typed_names: &[String], tasks: &[&dyn Task]) -> Result<BTreeMap<String, Vec<Metric>>> {
    let all: Vec<Metric> = tasks.iter().flat_map(|task| task.metrics()).collect();
    if let Some(unknown) = typed_names.iter().find(|typed| !all.iter().any(|metric| is_meant(metric, typed))) {
        let known: BTreeSet<&str> = all.iter().map(|metric| metric.name).collect();
        bail!("there is no mark `{unknown}`; the marks are: {}", Vec::from_iter(known).join(", "));
    }
    let mut by_task = BTreeMap::new();
    for task in tasks {
        let metrics = chosen_among(task.metrics(), typed_names);
        if !metrics.is_empty() {
            by_task.insert(task.name().to_owned(), metrics);
        }
    }
    Ok(by_task)
}

/// The first metric ranks the models, which a fault or a diagnostic cannot. If only those are named, the task's own
/// first one stays before them.
fn chosen_among(metrics: Vec<Metric>, typed_names: &[String]) -> Vec<Metric> {
    let place_of = |metric: &Metric| typed_names.iter().position(|typed| is_meant(metric, typed));
    let mut chosen: Vec<Metric> = metrics.iter().copied().filter(|metric| place_of(metric).is_some()).collect();
    chosen.sort_by_key(|metric| (metric.group, place_of(metric)));
    if chosen.first().is_some_and(|first| matches!(first.group, MetricGroup::Faults | MetricGroup::Diagnostic)) {
        chosen.insert(0, metrics[0]);
    }
    chosen
}

/// A mark goes by its name in the tables, and by the heading of its column.
fn is_meant(metric: &Metric, typed: &str) -> bool {
    is_alike(metric.name, typed) || is_alike(metric.label, typed)
}
