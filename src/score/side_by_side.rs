//! One model's set-ups on a task, each tested against its closed run.

use super::paired::{RunScores, paired};
use super::verdicts::panel;
use crate::config::setups::CLOSED;
use crate::stats::mean;
use crate::store::replies::DEFAULT_RUN;
use crate::tables::results::{MissKind, ResponseRow, RunRow, ScoreRow, SetupRow};
use crate::task::Task;

/// The rows of `setups` for one model. Of its `responses`, only those with provisions or tools are needed.
pub fn setup_rows(
    runs: &[RunRow],
    scores: &[ScoreRow],
    responses: &[ResponseRow],
    tasks: &[Box<dyn Task>],
) -> Vec<SetupRow> {
    let mut rows = Vec::new();
    for task in tasks.iter().map(AsRef::as_ref) {
        let runs: Vec<&RunRow> = runs.iter().filter(|run| run.task == task.name()).collect();
        let Some(reference) = reference_among(&runs) else { continue };
        let has_several_setups = runs.iter().any(|run| run.setup != reference.setup);
        let has_retrieved =
            responses.iter().any(|response| response.task == task.name() && response.retrieved.is_some());
        if has_several_setups || has_retrieved {
            rows.extend(runs.iter().filter_map(|run| setup_row(task, run, reference, scores, responses)));
        }
    }
    rows
}

/// A closed run before any other, and of those the default one, or else the first.
fn reference_among<'a>(runs: &[&'a RunRow]) -> Option<&'a RunRow> {
    let rank = |run: &&RunRow| (run.setup.as_deref() != Some(CLOSED), run.run != DEFAULT_RUN, run.started_at);
    runs.iter().copied().min_by_key(rank)
}

/// `None` for a task that has no metric.
fn setup_row(
    task: &dyn Task,
    run: &RunRow,
    reference: &RunRow,
    scores: &[ScoreRow],
    responses: &[ResponseRow],
) -> Option<SetupRow> {
    let metric = *task.metrics().first()?;
    let run_names = [run, reference].map(RunRow::run_name);
    let [own, of_reference] = run_names.each_ref().map(|run_name| RunScores::on(task, run_name, scores));
    let is_comparable =
        run.run != reference.run && panel(own.scores.iter().copied()) == panel(of_reference.scores.iter().copied());
    let tests = is_comparable.then(|| paired(task, &own, &of_reference)).flatten();
    let test = tests.iter().flat_map(|tests| &tests.metrics).find(|test| test.metric == metric.name);

    let count =
        |is_counted: &dyn Fn(&ScoreRow) -> bool| own.scores.iter().filter(|score| is_counted(score)).count() as u32;
    let is_own =
        |response: &&ResponseRow| response.run == run.run && response.task == run.task && response.left_out.is_none();
    Some(SetupRow {
        model: run.model.clone(),
        task: run.task.clone(),
        run: run.run.clone(),
        setup: run.setup.clone(),
        metric: metric.name.to_owned(),
        reference_run: reference.run.clone(),
        shared_items: tests.as_ref().map(|tests| tests.shared_items as u32),
        difference: test.map(|test| test.difference),
        ci_low: test.and_then(|test| test.interval).map(|[low, _]| low),
        ci_high: test.and_then(|test| test.interval).map(|[_, high]| high),
        p_value: test.map(|test| test.p_value),
        checked: count(&|score| score.gold_found.is_some()),
        found: count(&|score| score.gold_found == Some(true)),
        not_held: count(&|score| score.gold_found == Some(false) && lacks_gold_text(task, score)),
        not_found: count(&|score| score.miss_kind == Some(MissKind::NotFound)),
        misread: count(&|score| score.miss_kind == Some(MissKind::Misread)),
        tool_calls: mean(responses.iter().filter(is_own).filter_map(|response| response.tool_calls).map(f64::from)),
    })
}

fn lacks_gold_text(task: &dyn Task, score: &ScoreRow) -> bool {
    task.item(&score.item_id).and_then(|item| task.key_view(item)).is_some_and(|key| key.provision_text.is_none())
}
