//! The rows of an answer key: number, letter and legal basis.
//!
//! Cells are centred vertically, so their heights say little. Word draws a table cell by cell,
//! and that is the order in which the lines come.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::cover::Cover;
use super::lines;
use crate::document::Page;
use crate::law::exam::Letter;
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

    let mut read: Vec<(u32, Option<u32>, String)> = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        let expected = read.last().map_or(1, |(number, ..)| number + 1);
        let start = regex!(r"^(\d{1,3})(\.? |\.|$)(\D.*|$)").captures(&line.text).and_then(|found| {
            let (number, cells) = (found[1].parse::<u32>().ok()?, found.get(3)?.as_str());
            let next_words = if cells.is_empty() { lines.get(index + 1).map_or("", |next| &next.text) } else { cells };
            let has_letter = regex!(r"^[ABC]\b").is_match(next_words);
            (has_letter || (number == expected && found[2].starts_with('.'))).then_some((number, cells))
        });
        match (start, read.last_mut()) {
            (Some((number, cells)), _) => read.push((number, line.page, cells.to_owned())),
            (None, Some((.., cells))) => joiner.join(cells, &line.text),
            (None, None) => {}
        }
    }

    let mut rows = BTreeMap::new();
    for (number, page, cells) in read {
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

fn row_of(cells: &str) -> KeyRow {
    let letters = regex!(r"^([ABCabc])\b[.)]?((?: ?(?:[,/]|i|lub|albo|oraz)? ?[ABC]\b)*) ?").captures(cells);
    let answer = letters.as_ref().filter(|found| found[2].is_empty()).and_then(|found| found[1].parse().ok());
    let basis = &cells[letters.map_or(0, |found| found[0].len())..];
    KeyRow { answer, basis: (!basis.is_empty()).then(|| basis.to_owned()) }
}
