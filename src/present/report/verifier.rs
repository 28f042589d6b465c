//! The page of the citation verifier, which enters no benchmark's score.

use anyhow::Result;
use serde_json::{Value, json};

use super::ReportInputs;
use super::item_page::item_file_name;
use crate::config::calibration::load_calibration;
use crate::present::boards::board::Board;
use crate::present::boards::leaderboards::leaderboards;
use crate::present::boards::runs::run_board;
use crate::present::boards::slices::SliceTable;
use crate::present::boards::verifier::reliability_board;
use crate::present::frame::frame;
use crate::present::score_tables::AnsweredTask;
use crate::present::verification::record::record_boards;
use crate::tables::results::ScoreRow;
use crate::task::{Dimension, Item, Task, TaskRole};

/// The page shows this many of a run's wrong cases, and as many right ones. The item browser has them all.
const MOST_CASES_SHOWN: usize = 25;

/// One reply to one case of the verifier's task.
struct AnsweredCase<'a> {
    item: &'a Item,
    score: &'a ScoreRow,
}

pub fn verifier_page(inputs: &ReportInputs) -> Result<Value> {
    let mut task_sections = Vec::new();
    for answered in inputs.tasks_in(&[TaskRole::Verifier]) {
        task_sections.push(json!({"boards": boards(inputs, answered)?, "runs": cases_by_run(inputs, answered)?}));
    }
    let calibration = load_calibration(inputs.workspace)?;
    Ok(json!({"tasks": task_sections, "calibration": record_boards(&calibration)}))
}

fn boards(inputs: &ReportInputs, answered: &AnsweredTask) -> Result<Vec<Board>> {
    let leaderboards = leaderboards(answered, &inputs.score_tables.scoring)?;
    let mut boards: Vec<Board> = leaderboards.into_iter().map(|leaderboard| leaderboard.board).collect();
    if let Some(by_kind) = SliceTable::of(answered, Dimension::KIND)? {
        boards.push(by_kind.board(|kind| kind.replace('_', " "))?);
    }
    boards.push(reliability_board(answered, inputs.scores)?);
    boards.push(run_board(answered));
    Ok(boards)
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
