//! Why the replies to a task missed their legal basis or their quotation.

use anyhow::Result;

use super::board::{Board, BoardColumn, BoardRow, Cell};
use super::item_filter::ItemFilter;
use super::sets::with_sets;
use crate::present::frame::Frame;
use crate::present::score_tables::AnsweredTask;
use crate::tables::results::{Cause, ScoreRow};

/// A part of a reply whose misses are diagnosed.
struct DiagnosedPart {
    name: &'static str,
    /// The metric that marks this part. A cause's share is of the replies that have the mark.
    metric: &'static str,
    causes: &'static [Cause],
}

const DIAGNOSED_PARTS: [DiagnosedPart; 2] = [
    DiagnosedPart { name: "basis", metric: "basis_correct", causes: &Cause::OF_BASIS },
    DiagnosedPart { name: "quotation", metric: "exact_match", causes: &Cause::OF_QUOTATION },
];

/// One cause that was found in one reply.
struct FoundCause<'a> {
    score: &'a ScoreRow,
    cause: Cause,
}

/// Runs against causes: one board for the basis, and one for the quotation.
pub fn cause_boards(answered: &AnsweredTask, scores: &[ScoreRow]) -> Result<Vec<Board>> {
    let task_name = answered.task.name();
    let mut found_causes = Vec::new();
    for score in scores.iter().filter(|score| score.task == task_name) {
        for cause in [score.basis_diagnosis, score.quotation_diagnosis].into_iter().flatten() {
            found_causes.push(FoundCause { score, cause });
        }
    }
    let found_causes = Frame::new(&found_causes)
        .key("model", |found| &found.score.model)
        .key("run", |found| &found.score.run)
        .key("cause", |found| found.cause);
    DIAGNOSED_PARTS.iter().map(|part| cause_board(answered, part, &found_causes)).collect()
}

fn cause_board(answered: &AnsweredTask, part: &DiagnosedPart, found_causes: &Frame<FoundCause>) -> Result<Board> {
    let causes = Frame::new(part.causes).key("cause", |cause| cause);
    let runs_by_cause = found_causes.pivot(&answered.run_frame(), &causes)?;
    let marks = answered.runs_by_metric(&[part.metric])?;
    let mut rows = Vec::new();
    for (line, mark) in runs_by_cause.iter().zip(marks) {
        let mut cells = Vec::new();
        for (found, cause) in line.cells.iter().zip(part.causes) {
            let items = ItemFilter::default().with("diagnosis", cause);
            cells.push(Cell::share(found.len(), mark.reply_count() as usize).resting_on(items));
        }
        rows.push(BoardRow::of_run(line.heading, cells));
    }
    let id = format!("{}/{}", answered.task.name(), part.name);
    let title = format!("{}: what was wrong with the {}", answered.task.about().title, part.name);
    let columns = part.causes.iter().map(|cause| BoardColumn::explained(cause.label(), cause.meaning())).collect();
    with_sets(Board::new(id, title, columns, rows), &answered.item_sets())
}
