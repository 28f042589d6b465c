//! `compare --fail-if-worse`: whether a second run may take the place of a first.

use std::collections::{BTreeMap, HashMap, HashSet};

use chrono::{DateTime, Utc};
use serde::Serialize;

use super::paired::{RunScores, TaskComparison};
use super::run_name::RunName;
use crate::tables::results::{ReplyOutcome, ResponseRow, ScoreRow};
use crate::task::Task;
use crate::task::metric::{ANSWER, Formula, Metric, MetricGroup, Scored};
use crate::text::display::counted;

/// Two figures of one item that are closer than this are the same.
const LEAST_FLIP: f64 = 1e-6;
/// A smaller one would be rounded to zero, or up to this.
const SMALLEST_P_VALUE_SHOWN: f64 = 0.001;

/// The verdict. Only each task's first metric counts, as among many one would fall by chance.
#[derive(Debug, Serialize)]
pub struct Gate {
    pub passed: bool,
    /// Each reason why it did not pass, as a sentence.
    pub reasons: Vec<String>,
    pub tasks: Vec<GatedTask>,
}

/// The two runs on one task, item by item.
#[derive(Debug, Serialize)]
pub struct GatedTask {
    pub task: String,
    pub runs: [GatedRun; 2],
    /// The items that got worse come first.
    pub flipped: Vec<Flip>,
}

#[derive(Debug, Serialize)]
pub struct GatedRun {
    /// The requests that failed, and count as misses.
    pub failed: usize,
    /// `None` for imported replies.
    pub last_asked_at: Option<DateTime<Utc>>,
}

/// An item on which the two runs differ.
#[derive(Debug, Serialize)]
pub struct Flip {
    pub item_id: String,
    pub is_worse: bool,
    pub first: ItemResult,
    pub second: ItemResult,
}

/// How one run did on one item.
#[derive(Debug, Serialize)]
pub struct ItemResult {
    /// The mean over its repeats, on the scale that boards show.
    pub value: f64,
    /// For each repeat, what it answers, or else its outcome.
    pub answers: Vec<String>,
}

/// Why a run's name stands for earlier replies on a task.
pub(super) enum Staleness {
    /// This run has since been asked under the name, and got no answer.
    Failed(RunName),
    /// The program's latest build was asked only other tasks.
    NotAsked,
}

/// All that the verdict rests on.
pub(super) struct GatedRuns<'a> {
    pub names: [&'a RunName; 2],
    /// Those of the second run, by their names.
    pub stale_tasks: HashMap<String, Staleness>,
    pub responses: &'a [ResponseRow],
    /// Each failed request is marked here as an empty reply.
    pub scores: &'a [ScoreRow],
}

impl GatedRuns<'_> {
    /// `compared` has the paired tests of the tasks that the runs could be compared on.
    pub fn judge(&self, tasks: &[Box<dyn Task>], compared: &[TaskComparison]) -> Gate {
        let mut reasons = Vec::new();
        let mut gated_tasks = Vec::new();
        for task in tasks.iter().map(AsRef::as_ref) {
            let Some(metric) = task.metrics().into_iter().next() else { continue };
            let runs = self.names.map(|name| RunScores::on(task, name, self.scores));
            if runs[0].scores.is_empty() {
                continue;
            }
            let comparison = compared.iter().find(|comparison| comparison.task == task.name());
            reasons.extend(self.reasons_to_fail(task, &metric, &runs, comparison));
            if comparison.is_some() {
                gated_tasks.push(self.gated_task(task, &metric, &runs));
            }
        }
        Gate { passed: reasons.is_empty(), reasons, tasks: gated_tasks }
    }

    /// A run that stopped early has too few items to show a fall, so it must have all that the first has.
    fn reasons_to_fail(
        &self,
        task: &dyn Task,
        metric: &Metric,
        runs: &[RunScores; 2],
        comparison: Option<&TaskComparison>,
    ) -> Vec<String> {
        let [first, second] = self.names;
        let task_name = task.name();
        let mut reasons = Vec::new();
        if let Some(staleness) = self.stale_tasks.get(task_name) {
            let cause = match staleness {
                Staleness::Failed(later_run) => format!("every request of the latest run, {later_run}, failed"),
                Staleness::NotAsked => "its latest build was not asked that task".to_owned(),
            };
            reasons.push(format!("{second} holds earlier replies on `{task_name}`: {cause}"));
        }
        let missing = runs[0].item_ids_with(metric).difference(&runs[1].item_ids_with(metric)).count();
        if missing > 0 {
            let items = counted(missing, "item");
            reasons.push(format!(
                "{second} has no score for {items} of `{task_name}` that {first} has; ask for them, or leave the task out with --task"
            ));
        }
        match comparison.and_then(|comparison| comparison.metrics.iter().find(|test| test.metric == metric.name)) {
            Some(test) if test.better == Some(first.to_string()) => reasons.push(format!(
                "{second} is clearly worse than {first} on `{task_name}`: {} {:.1} against {:.1}, {}",
                test.label,
                test.second,
                test.first,
                p_value_in_words(test.p_value)
            )),
            None if missing == 0 => reasons.push(format!("{first} and {second} cannot be compared on `{task_name}`")),
            _ => {}
        }
        reasons
    }

    fn gated_task(&self, task: &dyn Task, metric: &Metric, runs: &[RunScores; 2]) -> GatedTask {
        let responses = self.names.map(|name| self.responses_of(name, task));
        let [first_results, mut second_results] =
            [0, 1].map(|side| item_results(task, metric, &runs[side], &responses[side]));
        let mut flipped = Vec::new();
        for (item_id, first) in first_results {
            let Some(second) = second_results.remove(&item_id) else { continue };
            if (first.value - second.value).abs() > LEAST_FLIP {
                let is_worse = (second.value < first.value) != (metric.group == MetricGroup::Faults);
                flipped.push(Flip { item_id, is_worse, first, second });
            }
        }
        flipped.sort_by_key(|flip| !flip.is_worse);
        let runs = responses.map(|responses| GatedRun {
            failed: responses.iter().filter(|response| has_failed(response)).count(),
            last_asked_at: responses.iter().filter_map(|response| response.run_at).max(),
        });
        GatedTask { task: task.name().to_owned(), runs, flipped }
    }

    /// The run's replies to the task that are not left out.
    fn responses_of(&self, name: &RunName, task: &dyn Task) -> Vec<&ResponseRow> {
        let is_own = |response: &&ResponseRow| name.is(&response.model, &response.run) && response.task == task.name();
        self.responses.iter().filter(is_own).filter(|response| response.left_out.is_none()).collect()
    }
}

/// Such as `p = 0.031` or `p < 0.001`.
fn p_value_in_words(p_value: f64) -> String {
    if p_value < SMALLEST_P_VALUE_SHOWN { format!("p < {SMALLEST_P_VALUE_SHOWN}") } else { format!("p = {p_value:.3}") }
}

fn has_failed(response: &ResponseRow) -> bool {
    response.outcome == Some(ReplyOutcome::Failed)
}

/// How a run did on each item that has a figure, by the item's id.
fn item_results(
    task: &dyn Task,
    metric: &Metric,
    run: &RunScores,
    responses: &[&ResponseRow],
) -> BTreeMap<String, ItemResult> {
    let failed = responses.iter().filter(|response| has_failed(response));
    let failed: HashSet<(&str, u32)> = failed.map(|response| (response.item_id.as_str(), response.repeat)).collect();
    let answer_of = |score: &ScoreRow| match &score.answer {
        _ if failed.contains(&(score.item_id.as_str(), score.repeat)) => ReplyOutcome::Failed.to_string(),
        Some(answer) => answer.clone(),
        None => score.outcome.to_string(),
    };
    let scored: Vec<Scored> = task.scored(run.scores.iter().copied()).into_iter().map(|(score, _)| score).collect();
    let mut results = BTreeMap::new();
    for repeats in scored.chunk_by(|first, second| first.row.item_id == second.row.item_id) {
        if let Some(value) = value_on_item(metric, repeats) {
            let answers = repeats.iter().map(|score| answer_of(score.row)).collect();
            results.insert(repeats[0].row.item_id.clone(), ItemResult { value, answers });
        }
    }
    results
}

/// A figure such as balanced accuracy says little of one item, so there the answer decides if it is marked.
fn value_on_item(metric: &Metric, repeats: &[Scored]) -> Option<f64> {
    let value_of = |metric: &Metric| Some(metric.scale.shown(metric.clustered_sums(repeats).value()?));
    match metric.formula {
        Formula::Rate(_) | Formula::Mean(_) => value_of(metric),
        Formula::RateOf(_) | Formula::Pooled(_) => value_of(&ANSWER).or_else(|| value_of(metric)),
    }
}
