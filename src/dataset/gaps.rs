//! Which exams the data set should have, and why it lacks one.

use std::collections::BTreeSet;

use chrono::NaiveDate;

use crate::law::exam::{ExamId, ExamType, exam_years};
use crate::tables::dataset::ExamRow;
use crate::tables::problems::{Code, Problem};

/// Why an exam has no questions.
#[derive(Debug, Clone, Copy)]
pub enum ExamGap {
    DatesDiffer,
    NoKey,
    NoSheet,
    NoPapers,
}

impl ExamGap {
    /// The gap of an exam that has no row in `exams`.
    pub fn of(id: ExamId, problems: &[Problem]) -> Self {
        let record = Some(id.to_string());
        let has = |code: Code| problems.iter().any(|problem| problem.code == code && problem.record == record);
        match (has(Code::SheetWithoutKey), has(Code::KeyWithoutSheet)) {
            (true, true) => Self::DatesDiffer,
            (true, false) => Self::NoKey,
            (false, true) => Self::NoSheet,
            (false, false) => Self::NoPapers,
        }
    }
}

/// The years from `first_year` whose exams are over, and any other of which there is a paper.
pub fn expected_years(first_year: i32, today: NaiveDate, exams: &[ExamRow], problems: &[Problem]) -> BTreeSet<i32> {
    let mut years: BTreeSet<i32> = exam_years(first_year, today).collect();
    years.extend(exams.iter().map(|exam| exam.id.year));
    let unpaired = problems.iter().filter_map(|problem| problem.record.as_ref()?.parse::<ExamId>().ok());
    years.extend(unpaired.map(|id| id.year));
    years
}

/// Only its name can hint at what an unread file is.
pub fn suggests_exam(file_name: &str, id: ExamId) -> bool {
    file_name.contains(&id.year.to_string()) && ExamType::named_in(file_name).any(|named| named == id.exam_type)
}
