//! The rows of an answer key: number, letter and legal basis.
//!
//! Cells are centred vertically, so their heights say little. Word draws a table cell by cell,
//! and that is the order in which the lines come.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::cover::ExamCover;
use super::lines::{self, ExamLine};
use crate::law::exam::Letter;
use crate::read::document::DocumentPage;
use crate::tables::problems::{Code, Problem};
use crate::text::regex;

/// A row's other cells start at least this many points to the right of its number.
const NUMBER_COLUMN_WIDTH: f32 = 30.0;
/// The lines of one row are no more points apart than this.
const WIDEST_GAP_IN_A_ROW: f32 = 30.0;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct AnswerKey {
    pub cover: ExamCover,
    /// By the number of the question.
    pub rows: BTreeMap<u32, KeyRow>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct KeyRow {
    /// `None` unless the key gives exactly one letter.
    pub answer: Option<Letter>,
    pub basis: Option<String>,
}

pub fn read(pages: &[DocumentPage], cover: ExamCover, problems: &mut Vec<Problem>) -> AnswerKey {
    let mut lines = lines::without_running_heads(pages);
    let column_heads = regex!(r"(?i)^(?:(?:nr|pytania|prawidłowa|odpowiedź|podstawa|prawna) ?)+$");
    lines.retain(|line| !column_heads.is_match(&line.text));
    let joiner = lines::joiner(&lines);

    let starts = row_starts(&lines);
    let table_end = starts.last().map_or(lines.len(), |last_row| table_end(&lines, last_row.line));
    if let Some(below_table) = lines.get(table_end) {
        problems.push(below_table.left_over_problem());
    }

    let mut rows = BTreeMap::new();
    for (position, start) in starts.iter().enumerate() {
        let end = starts.get(position + 1).map_or(table_end, |next| next.line);
        let mut cells = start.first_cells.to_owned();
        for line in &lines[start.line + 1..end] {
            joiner.join(&mut cells, &line.text);
        }
        let mut report = |message: String| {
            let problem = Problem::error(Code::BadKeyRow, message).about(cover.id().question_id(start.number));
            problems.push(Problem { page: lines[start.line].page, ..problem });
        };
        let mut row = row_of(&cells);
        if row.answer.is_none() {
            report(format!("the row gives no single letter: `{cells}`"));
        }
        if let Some(KeyRow { basis, .. }) = rows.remove(&start.number) {
            report(format!("two rows have this number, so neither letter is used; the second is `{cells}`"));
            row = KeyRow { answer: None, basis };
        }
        rows.insert(start.number, row);
    }
    AnswerKey { cover, rows }
}

/// The line on which a row starts.
struct RowStart<'a> {
    number: u32,
    line: usize,
    /// The rest of that line.
    first_cells: &'a str,
}

fn row_starts(lines: &[ExamLine]) -> Vec<RowStart<'_>> {
    let mut starts: Vec<RowStart> = Vec::new();
    for index in 0..lines.len() {
        let expected_number = starts.last().map_or(1, |previous| previous.number + 1);
        if let Some(start) = row_start_at(lines, index, expected_number) {
            starts.push(start);
        }
    }
    starts
}

/// A number starts a row if a letter comes next, or else if it is the expected one and has its stop.
fn row_start_at(lines: &[ExamLine], index: usize, expected_number: u32) -> Option<RowStart<'_>> {
    let found = regex!(r"^(?<number>\d{1,3})(?<stop>\.? |\.|$)(?<cells>\D.*|$)").captures(&lines[index].text)?;
    let number = found["number"].parse::<u32>().ok()?;
    let first_cells = found.name("cells")?.as_str();
    let next_words = match lines.get(index + 1) {
        Some(below) if first_cells.is_empty() => &below.text,
        _ => first_cells,
    };
    let has_letter = regex!(r"^[ABC]\b").is_match(next_words);
    let is_expected = number == expected_number && found["stop"].starts_with('.');
    if has_letter || is_expected { Some(RowStart { number, line: index, first_cells }) } else { None }
}

/// The first line that is back under the numbers' column or well below the line above, or else the number of lines.
fn table_end(lines: &[ExamLine], last_row_start: usize) -> usize {
    let numbers_left = lines[last_row_start].left;
    for index in last_row_start + 1..lines.len() {
        let line = &lines[index];
        let is_under_numbers = numbers_left > 0.0 && line.left < numbers_left + NUMBER_COLUMN_WIDTH;
        if is_under_numbers || line.baseline - lines[index - 1].baseline > WIDEST_GAP_IN_A_ROW {
            return index;
        }
    }
    lines.len()
}

/// Reads the cells after a row's number, such as `B art. 5 k.c.`
fn row_of(cells: &str) -> KeyRow {
    let letters = regex!(r"^(?<first>[ABCabc])\b[.)]?(?<others>(?: ?(?:[,/]|i|lub|albo|oraz)? ?[ABC]\b)*) ?");
    let mut row = KeyRow::default();
    let mut basis = cells;
    if let Some(found) = letters.captures(cells) {
        if found["others"].is_empty() {
            row.answer = found["first"].parse().ok();
        }
        basis = &cells[found[0].len()..];
    }
    if !basis.is_empty() {
        row.basis = Some(basis.to_owned());
    }
    row
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_single_letter_is_an_answer() {
        let basis = Some("art. 5 k.c.".to_owned());
        assert_eq!(row_of("B art. 5 k.c."), KeyRow { answer: Some(Letter::B), basis: basis.clone() });
        assert_eq!(row_of("A lub B art. 5 k.c."), KeyRow { answer: None, basis: basis.clone() });
        assert_eq!(row_of("art. 5 k.c."), KeyRow { answer: None, basis });
        assert_eq!(row_of("C"), KeyRow { answer: Some(Letter::C), basis: None });
    }
}
