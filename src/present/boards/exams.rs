//! Models' points in whole exams, and beside them how many people passed.

use std::collections::BTreeSet;

use super::Results;
use super::board::{Board, Cell, Column, Figure, Row};
use crate::config::pass_rates::{PassRates, Training};
use crate::law::exam::{ExamId, ExamType};
use crate::tables::results::{PaperRow, RunRow};
use crate::task::Task;

impl Results {
    /// `None` if no run answered a whole exam of this task.
    pub fn paper_boards(&self, task: &dyn Task, pass_rates: &PassRates) -> Option<[Board; 2]> {
        let sat: Vec<&PaperRow> =
            self.rows.papers.iter().filter(|row| task.papers().iter().any(|paper| paper.id == row.exam_id)).collect();
        let exams: BTreeSet<ExamId> = sat.iter().map(|row| row.exam_id).collect();
        let most = sat.iter().map(|row| row.out_of).max()?;
        let cell = |run: &RunRow, exam: ExamId| {
            let sittings: Vec<&&PaperRow> =
                sat.iter().filter(|row| row.exam_id == exam && row.model == run.model && row.run == run.run).collect();
            let Some(first) = sittings.first() else { return Cell::blank() };
            let verdict = |row: &&&PaperRow| format!("{} {}", row.points, if row.passed { "pass" } else { "fail" });
            let annulled = if first.annulled > 0 { format!(", {} annulled", first.annulled) } else { String::new() };
            let value = crate::stats::mean(sittings.iter().map(|row| f64::from(row.points)));
            Cell {
                text: sittings.iter().map(verdict).collect::<Vec<_>>().join(", "),
                figure: value.map(|value| Figure { value, interval: None, n: sittings.len() as u32 }),
                calculation: Some(format!("{} of {} needed{annulled}", first.pass_mark, first.out_of)),
            }
        };
        let columns = || {
            exams.iter().map(|exam| Column::plain(format!("{} {}", exam.year, short_name(exam.exam_type)))).collect()
        };
        let rows = self.runs_of(task.name()).map(|run| Row::of(run, exams.iter().map(|&exam| cell(run, exam))));
        let points =
            Board::new(format!("{}/points", task.name()), "Points in whole exams", None, columns(), rows.collect());
        let marks = BTreeSet::from_iter(sat.iter().map(|row| row.pass_mark))
            .iter()
            .map(u32::to_string)
            .collect::<Vec<_>>()
            .join(" or ");
        let note = format!(
            "A right letter is a point, and {marks} pass. A blank is an exam that the model did not answer in full."
        );

        let people = Row {
            name: "passed".into(),
            is_imported: false,
            cells: exams.iter().map(|&exam| people_cell(exam, pass_rates)).collect(),
        };
        let people = Board::new(
            format!("{}/people", task.name()),
            "People who passed the same exams",
            None,
            columns(),
            vec![people],
        );
        let caveat = "The share of candidates who passed, as the press reported it. It is not a mean score, and cannot be compared with a model's points.";
        Some([
            Board { out_of: Some(most), ..points }.noting([note]),
            Board { corner: "candidates", ..people }.noting([caveat]),
        ])
    }
}

fn short_name(exam_type: ExamType) -> &'static str {
    match exam_type {
        ExamType::AdvocatesAndAdvisers => "adw./radc.",
        ExamType::Notaries => "not.",
        ExamType::Bailiffs => "kom.",
    }
}

fn people_cell(exam: ExamId, pass_rates: &PassRates) -> Cell {
    let trainings: &[Training] = match exam.exam_type {
        ExamType::AdvocatesAndAdvisers => &[Training::Advocates, Training::Advisers],
        ExamType::Notaries => &[Training::Notaries],
        ExamType::Bailiffs => &[Training::Bailiffs],
    };
    let year = pass_rates.years.iter().find(|year| year.year == exam.year);
    let rate = |training: &Training| {
        let (year, rate) = year.and_then(|year| Some((year, year.passed.get(training)?.0)))?;
        Some(if year.about.contains(training) { format!("about {rate:.0}%") } else { format!("{rate:.1}%") })
    };
    trainings
        .iter()
        .map(rate)
        .collect::<Option<Vec<_>>>()
        .map_or_else(Cell::blank, |rates| Cell::text(rates.join(" / ")))
}
