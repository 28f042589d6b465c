//! Models' points in whole exams, and beside them how many people passed.

use std::collections::BTreeSet;

use anyhow::Result;

use super::board::{Board, BoardColumn, BoardRow, Cell, Figure};
use super::item_filter::ItemFilter;
use super::sets::insert_setup_column;
use crate::config::pass_rates::{PassRates, Training};
use crate::law::exam::{ExamId, ExamType};
use crate::present::frame::{Frame, frame};
use crate::present::score_tables::AnsweredTask;
use crate::present::wording::exam_name;
use crate::stats::mean;
use crate::tables::results::ExamResultRow;
use crate::task::Dimension;

/// The models' board and the people's, or none if no run answered a whole exam of this task.
pub fn exam_boards(
    answered: &AnsweredTask,
    all_sittings: &[ExamResultRow],
    pass_rates: &PassRates,
) -> Result<Vec<Board>> {
    let papers = answered.task.papers();
    let sittings: Vec<&ExamResultRow> =
        all_sittings.iter().filter(|sitting| papers.iter().any(|paper| paper.id == sitting.exam_id)).collect();
    if sittings.is_empty() {
        return Ok(Vec::new());
    }
    let exams: BTreeSet<ExamId> = sittings.iter().map(|sitting| sitting.exam_id).collect();
    Ok(vec![points_board(answered, &sittings, &exams)?, people_board(answered.task.name(), &exams, pass_rates)])
}

/// Runs against exams.
fn points_board(answered: &AnsweredTask, sittings: &[&ExamResultRow], exams: &BTreeSet<ExamId>) -> Result<Board> {
    let exam_frame = Frame::new(exams).key("exam_id", |exam| exam);
    let mut rows = Vec::new();
    for line in frame!(sittings.iter().copied(); model, run, exam_id).pivot(&answered.run_frame(), &exam_frame)? {
        rows.push(BoardRow::of_run(line.heading, line.cells.iter().map(|sittings| points_cell(sittings)).collect()));
    }
    let id = format!("{}/points", answered.task.name());
    let mut board = Board::new(id, "Points in whole exams", exam_columns(exams), rows);
    insert_setup_column(&mut board, &answered.item_sets());
    board.out_of = sittings.iter().map(|sitting| sitting.out_of).max();

    let pass_marks: BTreeSet<u32> = sittings.iter().map(|sitting| sitting.pass_mark).collect();
    let pass_marks = pass_marks.iter().map(u32::to_string).collect::<Vec<_>>().join(" or ");
    board.add_note(format!(
        "A right letter is a point, and {pass_marks} pass. A blank is an exam that the model did not answer in full."
    ));
    Ok(board)
}

/// Each time that one run sat one exam, such as `104 pass, 98 fail`.
fn points_cell(sittings: &[&ExamResultRow]) -> Cell {
    let Some(first) = sittings.first() else { return Cell::blank() };
    let mut results = Vec::new();
    for sitting in sittings {
        let verdict = if sitting.passed { "pass" } else { "fail" };
        results.push(format!("{} {verdict}", sitting.points));
    }
    let mut calculation = format!("{} of {} needed", first.pass_mark, first.out_of);
    if first.annulled > 0 {
        calculation += &format!(", {} annulled", first.annulled);
    }
    let mean_points = mean(sittings.iter().map(|sitting| f64::from(sitting.points)));
    Cell {
        denominator: None,
        text: results.join(", "),
        figure: mean_points.map(|value| Figure { value, interval: None, n: sittings.len() as u32 }),
        calculation: Some(calculation),
        items: Some(items_of_exam(first.exam_id)),
    }
}

pub fn items_of_exam(exam: ExamId) -> ItemFilter {
    ItemFilter::default().with(Dimension::YEAR.name, exam.year).with(Dimension::EXAM_TYPE.name, exam.exam_type)
}

fn people_board(task_name: &str, exams: &BTreeSet<ExamId>, pass_rates: &PassRates) -> Board {
    let cells = exams.iter().map(|&exam| pass_rate_cell(exam, pass_rates)).collect();
    let rows = vec![BoardRow::named("passed", cells)];
    let mut board =
        Board::new(format!("{task_name}/people"), "People who passed the same exams", exam_columns(exams), rows);
    board.add_note(
        "The share of candidates who passed, as the press reported it. \
         It is not a mean score, and cannot be compared with a model's points.",
    );
    board.with_corner("candidates")
}

/// The pass rate of each training whose candidates sat the exam, or a blank if any is unknown.
fn pass_rate_cell(exam: ExamId, pass_rates: &PassRates) -> Cell {
    let trainings: &[Training] = match exam.exam_type {
        ExamType::AdvocatesAndAdvisers => &[Training::Advocates, Training::Advisers],
        ExamType::Notaries => &[Training::Notaries],
        ExamType::Bailiffs => &[Training::Bailiffs],
    };
    let Some(year) = pass_rates.years.iter().find(|year| year.year == exam.year) else { return Cell::blank() };
    let mut rates = Vec::new();
    for training in trainings {
        let Some(percent) = year.passed.get(training) else { return Cell::blank() };
        if year.about.contains(training) {
            rates.push(format!("about {:.0}%", percent.0));
        } else {
            rates.push(format!("{:.1}%", percent.0));
        }
    }
    Cell::text(rates.join(" / "))
}

fn exam_columns(exams: &BTreeSet<ExamId>) -> Vec<BoardColumn> {
    let column = |exam: &ExamId| {
        let meaning = format!("{} of {}.", exam_name(exam.exam_type), exam.year);
        BoardColumn::explained(format!("{} {}", exam.year, abbreviation(exam.exam_type)), &meaning)
    };
    exams.iter().map(column).collect()
}

fn abbreviation(exam_type: ExamType) -> &'static str {
    match exam_type {
        ExamType::AdvocatesAndAdvisers => "adw./radc.",
        ExamType::Notaries => "not.",
        ExamType::Bailiffs => "kom.",
    }
}
