//! The page of the citation verifier, which enters no benchmark's score.

use anyhow::Result;
use serde_json::{Value, json};

use super::ReportInputs;
use super::examples::example;
use super::figures::{kind_board, metric_boards};
use super::item_page::item_file_name;
use crate::config::calibration::load_calibration;
use crate::law::verdict::Verdict;
use crate::law::verify::calibration::{Calibration, PlantedKind};
use crate::present::boards::runs::run_board;
use crate::present::boards::verifier::reliability_board;
use crate::present::frame::frame;
use crate::present::score_tables::AnsweredTask;
use crate::present::verification::record::record_boards;
use crate::tables::results::ScoreRow;
use crate::task::{Dimension, Item, KeyView, Task, TaskRole};

/// The page shows this many of a run's wrong cases, and as many right ones. The item browser has them all.
const MOST_CASES_SHOWN: usize = 25;

/// One reply to one case of the verifier's task.
struct AnsweredCase<'a> {
    item: &'a Item,
    score: &'a ScoreRow,
}

pub fn verifier_page(inputs: &ReportInputs, findings: &Value) -> Result<Value> {
    let site = inputs.site;
    let mut task_sections = Vec::new();
    for answered in inputs.tasks_in(&[TaskRole::Verifier]) {
        task_sections.push(json!({
            "finding": findings[answered.task.name()],
            "example": example(inputs, answered.task),
            "boards": site.boards(&metric_boards(inputs, answered)?)?,
            "kinds": kind_board(inputs, answered)?,
            "details": site.boards(&[reliability_board(answered, inputs.scores)?, run_board(answered)])?,
            "runs": cases_by_run(inputs, answered)?,
        }));
    }
    let calibration = load_calibration(inputs.workspace)?;
    Ok(json!({
        "tasks": task_sections,
        "unanswered_example": unanswered_example(inputs),
        "record": record_in_brief(&calibration),
        "calibration": site.boards(&record_boards(&calibration))?,
    }))
}

/// A case for a page on which none was answered: a short one with a fault, if there is such.
fn unanswered_example(inputs: &ReportInputs) -> Option<Value> {
    let task = inputs.score_tables.tasks.iter().find(|task| task.about().role == TaskRole::Verifier)?;
    let cases = task.items().iter().filter_map(|item| Some((item, task.key_view(item)?)));
    let is_misquoted = |key: &KeyView| key.words == [Verdict::Misquoted.to_string()];
    let (item, key) = cases.min_by_key(|(item, key)| (!is_misquoted(key), item.input.text.len()))?;
    Some(json!({
        "name": inputs.names.item(task.as_ref(), item, &key),
        "law_date": item.input.law_date,
        "text": item.input.text,
        "words": key.words.join(", "),
    }))
}

/// The errors caught and the false alarms, on the real rulings that no confidence was taken from.
fn record_in_brief(calibration: &Calibration) -> Option<Value> {
    let tested = &calibration.real.as_ref()?.tested;
    let caught = |is_counted: fn(PlantedKind) -> bool| {
        let counts = tested.caught.iter().filter(|(kind, _)| is_counted(**kind)).map(|(_, count)| count);
        counts.fold([0, 0], |[right, all], count| [right + count.right, all + count.all])
    };
    let alarms = tested.printed_day;
    Some(json!({
        "rulings": tested.rulings,
        "caught": caught(|_| true),
        "hard_caught": caught(|kind| !kind.is_plantable_anywhere()),
        "faults": [alarms.faults, alarms.checked],
        "doubts": [alarms.doubts, alarms.checked],
        "checked": [alarms.checked, alarms.cited],
    }))
}

/// Each run's wrong cases and its right ones.
fn cases_by_run(inputs: &ReportInputs, answered: &AnsweredTask) -> Result<Vec<Value>> {
    let task = answered.task;
    let scores = frame!(inputs.scores.iter().filter(|score| score.task == task.name()); model, run);
    let mut runs = Vec::new();
    for scores_of_run in answered.run_frame().join(&scores)? {
        let mut right_cases = Vec::new();
        let mut wrong_cases = Vec::new();
        for (scored, item) in task.scored(scores_of_run.matches) {
            let case = AnsweredCase { item, score: scored.row };
            match case.score.answer_correct {
                Some(true) => right_cases.push(case),
                Some(false) => wrong_cases.push(case),
                None => {}
            }
        }
        runs.push(json!({
            "name": scores_of_run.row.run_name().to_string(),
            "wrong": sample_of_cases(task, &wrong_cases),
            "right": sample_of_cases(task, &right_cases),
        }));
    }
    Ok(runs)
}

/// Counts the cases, and shows some: the first of each kind, then the second of each, and so on.
fn sample_of_cases(task: &dyn Task, cases: &[AnsweredCase]) -> Value {
    let kinds = cases.chunk_by(|first, second| first.item.slices == second.item.slices);
    let mut cases_with_turns: Vec<(usize, &AnsweredCase)> = kinds.flat_map(|kind| kind.iter().enumerate()).collect();
    cases_with_turns.sort_by_key(|(turn, _)| *turn);

    let mut shown = Vec::new();
    for (_, AnsweredCase { item, score }) in cases_with_turns.into_iter().take(MOST_CASES_SHOWN) {
        shown.push(json!({
            "file": item_file_name(&item.id),
            "text": item.input.text,
            "day": item.input.law_date,
            "kind": item.slice(Dimension::KIND),
            "said": score.answer,
            "right": task.key_view(item).map(|key| key.words.join(", ")),
        }));
    }
    json!({"count": cases.len(), "shown": shown})
}
