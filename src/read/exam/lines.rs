//! The lines of a sheet or key, without running heads and page numbers.

use std::collections::HashMap;

use crate::read::document::{DocumentLine, DocumentPage};
use crate::tables::problems::{Code, Problem};
use crate::text::hyphens::{Hyphens, LineJoiner};
use crate::text::regex;

/// The share of a page's height, at the top and at the bottom, that running heads stand in.
const RUNNING_BAND: f32 = 0.1;
/// Letters that take no more bytes than this may recur on many pages by chance.
const LONGEST_CHANCE_REPEAT_BYTES: usize = 10;
/// A running head is on half of the pages, and on at least this many.
const LEAST_RUNNING_HEAD_PAGES: usize = 2;
/// A page's printed number may be this far from its place in the file, as a cover may not be counted.
const PAGE_NUMBER_TOLERANCE: u32 = 1;
/// With more line-end hyphens than this, a document was set with automatic hyphenation.
const MOST_REAL_HYPHENS: usize = 15;

pub struct ExamLine {
    pub text: String,
    /// `None` in a DOCX.
    pub page: Option<u32>,
    pub left: f32,
    pub baseline: f32,
}

impl ExamLine {
    /// Reports the words from this line on, which follow the last question or row.
    /// They may be a correction, so someone must read them.
    pub fn left_over_problem(&self) -> Problem {
        let message = format!("the words from `{}` on belong to no question", self.text);
        Problem { page: self.page, ..Problem::error(Code::StrayText, message) }
    }
}

pub fn without_running_heads(pages: &[DocumentPage]) -> Vec<ExamLine> {
    let mut repeats = HashMap::<String, usize>::new();
    for page in pages {
        for line in page.lines.iter().filter(|line| is_in_running_band(page, line)) {
            *repeats.entry(letters_of(&line.text())).or_default() += 1;
        }
    }
    let least_repeats = (pages.len() / 2).max(LEAST_RUNNING_HEAD_PAGES);
    let is_repeated = |text: &str| {
        let letters = letters_of(text);
        letters.len() > LONGEST_CHANCE_REPEAT_BYTES && repeats[&letters] >= least_repeats
    };

    let mut lines = Vec::new();
    for page in pages {
        let page_number = if page.has_geometry() { Some(page.number) } else { None };
        for line in &page.lines {
            let text = line.text();
            let is_running_head = is_in_running_band(page, line)
                && (is_page_number(&text, page) || (!starts_like_content(&text) && is_repeated(&text)));
            if !is_running_head {
                lines.push(ExamLine { text, page: page_number, left: line.left, baseline: line.baseline });
            }
        }
    }
    lines
}

fn is_in_running_band(page: &DocumentPage, line: &DocumentLine) -> bool {
    let distance_from_middle = (line.baseline / page.height - 0.5).abs();
    distance_from_middle > 0.5 - RUNNING_BAND
}

/// Running heads are compared by their letters, as they may hold the page's number.
fn letters_of(text: &str) -> String {
    text.replace(|it: char| !it.is_alphabetic(), "")
}

/// Whether the text is the number of this page, as in `– 3 –` or `Strona 3 z 40`.
fn is_page_number(text: &str, page: &DocumentPage) -> bool {
    let page_number = regex!(r"(?i)^[-– ]*(?:str(?:ona|\.)? )?(\d{1,3})(?: ?(?:z|/) ?\d+)?[-– ]*$");
    let Some(found) = page_number.captures(text) else { return false };
    found[1].parse::<u32>().is_ok_and(|number| number.abs_diff(page.number) <= PAGE_NUMBER_TOLERANCE)
}

/// Whether the text starts as a question, an option or a legal basis does.
fn starts_like_content(text: &str) -> bool {
    regex!(r"^(?:\d+\.|[ABC]\b|art\.)").is_match(text)
}

pub fn joiner(lines: &[ExamLine]) -> LineJoiner {
    let line_end_hyphens = lines.iter().filter(|line| line.text.ends_with('-')).count();
    let hyphens = if line_end_hyphens > MOST_REAL_HYPHENS { Hyphens::Either } else { Hyphens::Real };
    LineJoiner::new(lines.iter().map(|line| line.text.as_str()), hyphens)
}
