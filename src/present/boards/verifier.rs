//! How far a verifier's confidence can be trusted.

use anyhow::Result;

use super::board::{Board, BoardColumn, BoardRow, Cell, explained_columns};
use super::item_filter::ItemFilter;
use crate::law::verify::calibration::{Calibration, EvidenceClass};
use crate::present::frame::Frame;
use crate::present::score_tables::AnsweredTask;
use crate::stats::mean;
use crate::tables::results::ScoreRow;

/// The lower ends of the bands of stated confidence.
const BANDS: [f64; 5] = [0.0, 0.5, 0.8, 0.9, 0.99];

/// The built-in verifier's reliability, with a row for each class of verdict.
pub fn calibration_board(calibration: &Calibration) -> Board {
    let columns = explained_columns(&[
        ("confidence, from the fitted cases", "How often such verdicts were right in one part of the generated cases."),
        ("right, in the other cases", "How often they were right in the other part, which tests that confidence."),
        ("verdicts", "The number of such verdicts in the other part."),
    ]);
    let rows = calibration.classes.iter().map(class_row).collect();
    let mut board = Board::new("calibration", "Reliability of the built-in verifier", columns, rows);
    if let Some(score) = calibration.brier_score() {
        board.add_note(format!("Brier score on the other cases: {score:.4}, where 0 is best."));
    }
    board.add_note(format!(
        "With all {} prints at hand it is right on {} of {} boundary cases.",
        calibration.prints, calibration.boundary_cases.right, calibration.boundary_cases.all
    ));
    board.add_note("The table also holds cases that it judged without each act's latest print.");
    board.add_note(
        "An invented article is chosen by the verifier's own look-up, so a settled not_found proves nothing.",
    );
    board.with_corner("verdict")
}

fn class_row(class: &EvidenceClass) -> BoardRow {
    let EvidenceClass { evidence, fitted, tested } = class;
    let mut name = evidence.verdict.to_string();
    if evidence.is_quoted {
        name += ", with a quotation";
    }
    if !evidence.is_sure {
        name += ", day not settled";
    }
    let confidence = Cell::text(format!("{:.1}%", 100.0 * class.confidence()))
        .worked_out(format!("({} + 1) / ({} + 2)", fitted.right, fitted.all));
    let share_right = Cell::share(tested.right as usize, tested.all as usize);
    BoardRow::named(name, vec![confidence, share_right, Cell::text(tested.all)])
}

/// A marked reply that says how sure it is.
struct StatedConfidence<'a> {
    score: &'a ScoreRow,
    confidence: f64,
    is_right: bool,
}

/// Runs against bands of stated confidence: how often each was right.
pub(in crate::present) fn reliability_board(answered: &AnsweredTask, scores: &[ScoreRow]) -> Result<Board> {
    let task_name = answered.task.name();
    let mut replies = Vec::new();
    for score in scores.iter().filter(|score| score.task == task_name) {
        if let (Some(confidence), Some(is_right)) = (score.confidence, score.answer_correct) {
            replies.push(StatedConfidence { score, confidence, is_right });
        }
    }
    let replies = Frame::new(&replies)
        .key("model", |reply| &reply.score.model)
        .key("run", |reply| &reply.score.run)
        .key("band", |reply| band_number(reply.confidence));
    let runs = answered.run_frame();
    let runs_by_band = replies.pivot(&runs, &Frame::new(&BANDS).key("band", |low| band_number(*low)))?;

    let mut rows = Vec::new();
    for (line, replies_of_run) in runs_by_band.iter().zip(runs.join(&replies)?) {
        let mut cells = Vec::new();
        for (replies, low) in line.cells.iter().zip(BANDS) {
            cells.push(band_cell(replies).resting_on(ItemFilter::default().with("confidence", band_label(low))));
        }
        cells.push(brier_cell(&replies_of_run.matches));
        rows.push(BoardRow::of_run(line.heading, cells));
    }
    let meaning = "The share that was right, of the replies that said they were this sure, up to the next column.";
    let mut columns = Vec::from(BANDS.map(|low| BoardColumn::explained(band_label(low), meaning)));
    columns.push(BoardColumn::explained(
        "Brier score",
        "The mean of (confidence − 1 if right, or 0 if wrong)². It is 0 at best.",
    ));
    Ok(Board::new("reliability", "Share right, by the confidence stated", columns, rows))
}

/// The name of the band that holds a confidence, such as `from 90%`.
pub fn band_label(confidence: f64) -> String {
    format!("from {:.0}%", 100.0 * BANDS[band_number(confidence).saturating_sub(1)])
}

/// The band that holds a confidence, counted from 1.
fn band_number(confidence: f64) -> usize {
    BANDS.partition_point(|low| *low <= confidence)
}

fn band_cell(replies: &[&StatedConfidence]) -> Cell {
    let Some(mean_percent) = mean(replies.iter().map(|reply| 100.0 * reply.confidence)) else { return Cell::blank() };
    let right_count = replies.iter().filter(|reply| reply.is_right).count();
    let calculation = format!("{right_count} / {}, stated {mean_percent:.1}%", replies.len());
    Cell::share(right_count, replies.len()).worked_out(calculation)
}

fn brier_cell(replies: &[&StatedConfidence]) -> Cell {
    let squared_errors = replies.iter().map(|reply| (reply.confidence - f64::from(reply.is_right)).powi(2));
    match mean(squared_errors) {
        Some(score) => Cell::number(format!("{score:.4}")).worked_out(format!("n = {}", replies.len())),
        None => Cell::blank(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_band_holds_its_lower_end() {
        assert_eq!([0.0, 0.49, 0.5, 0.989, 0.99, 1.0].map(band_number), [1, 1, 2, 4, 5, 5]);
    }
}
