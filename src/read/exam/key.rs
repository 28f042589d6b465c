//! The rows of an answer key: number, letter and legal basis.
//!
//! Cells are centred vertically, so their heights say little. Word draws a table cell by cell,
//! and that is the order in which the lines come.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::cover::Cover;
use super::lines::{self, TextLine};
use crate::law::exam::Letter;
use crate::read::document::Page;
use crate::tables::problems::{Code, Problem};
use crate::text::regex;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Key {
    pub cover: Cover,
    pub rows: BTreeMap<u32, KeyRow>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct KeyRow {
    pub answer: Option<Letter>,
    pub basis: Option<String>,
}

pub fn read(pages: &[Page], cover: Cover, problems: &mut Vec<Problem>) -> Key {
    let mut lines = lines::body(pages);
    let column_heads = regex!(r"(?i)^(?:(?:nr|pytania|prawidłowa|odpowiedź|podstawa|prawna) ?)+$");
    lines.retain(|line| !column_heads.is_match(&line.text));
    let joiner = lines::joiner(&lines);

    let mut read: Vec<(u32, usize, &str)> = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        let expected = read.last().map_or(1, |(number, ..)| number + 1);
        read.extend(regex!(r"^(\d{1,3})(\.? |\.|$)(\D.*|$)").captures(&line.text).and_then(|found| {
            let (number, cells) = (found[1].parse::<u32>().ok()?, found.get(3)?.as_str());
            let next_words = if cells.is_empty() { lines.get(index + 1).map_or("", |next| &next.text) } else { cells };
            let has_letter = regex!(r"^[ABC]\b").is_match(next_words);
            (has_letter || (number == expected && found[2].starts_with('.'))).then_some((number, index, cells))
        }));
    }
    let table_end = read.last().and_then(|&(_, last_row, _)| {
        (last_row + 1..lines.len()).find(|&index| is_below_table(&lines, last_row, index))
    });
    problems.extend(table_end.map(|end| lines[end].left_over()));

    let mut rows = BTreeMap::new();
    for (position, &(number, start, first_cells)) in read.iter().enumerate() {
        let end = read.get(position + 1).map(|&(_, next, _)| next).or(table_end).unwrap_or(lines.len());
        let (page, mut cells) = (lines[start].page, first_cells.to_owned());
        lines[start + 1..end].iter().for_each(|line| joiner.join(&mut cells, &line.text));
        let mut report = |message: String| {
            problems.push(Problem {
                page,
                ..Problem::error(Code::BadKeyRow, message).about(cover.id().question_id(number))
            });
        };
        let mut row = row_of(&cells);
        if row.answer.is_none() {
            report(format!("the row gives no single letter: `{cells}`"));
        }
        if let Some(KeyRow { basis, .. }) = rows.remove(&number) {
            report(format!("two rows have this number, so neither letter is used; the second is `{cells}`"));
            row = KeyRow { answer: None, basis };
        }
        rows.insert(number, row);
    }
    Key { cover, rows }
}

/// Whether a line is back under the numbers' column, or well below the line above.
fn is_below_table(lines: &[TextLine], last_row: usize, index: usize) -> bool {
    const GAP: f32 = 30.0;
    let (row, line) = (&lines[last_row], &lines[index]);
    (row.left > 0.0 && line.left < row.left + GAP) || line.baseline - lines[index - 1].baseline > GAP
}

fn row_of(cells: &str) -> KeyRow {
    let letters = regex!(r"^([ABCabc])\b[.)]?((?: ?(?:[,/]|i|lub|albo|oraz)? ?[ABC]\b)*) ?").captures(cells);
    let answer = letters.as_ref().filter(|found| found[2].is_empty()).and_then(|found| found[1].parse().ok());
    let basis = &cells[letters.map_or(0, |found| found[0].len())..];
    KeyRow { answer, basis: (!basis.is_empty()).then(|| basis.to_owned()) }
}
