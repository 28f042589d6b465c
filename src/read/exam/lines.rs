//! The lines of a sheet or key, without running heads and page numbers.

use std::collections::HashMap;

use crate::read::document::{Line, Page};
use crate::tables::problems::{Code, Problem};
use crate::text::hyphens::{Hyphens, LineJoiner};
use crate::text::regex;

/// The share of a page's height, at the top and at the bottom, that running heads stand in.
const RUNNING_BAND: f32 = 0.1;
/// With more line-end hyphens than this, a document was set with automatic hyphenation.
const MOST_REAL_HYPHENS: usize = 15;

pub struct TextLine {
    pub text: String,
    /// `None` in a DOCX.
    pub page: Option<u32>,
    pub left: f32,
    pub baseline: f32,
}

impl TextLine {
    /// Words after the last question or row may be a correction, so someone must read them.
    pub fn left_over(&self) -> Problem {
        Problem {
            page: self.page,
            ..Problem::error(Code::StrayText, format!("the words from `{}` on belong to no question", self.text))
        }
    }
}

pub fn body(pages: &[Page]) -> Vec<TextLine> {
    let is_in_band = |page: &Page, line: &Line| (line.baseline / page.height - 0.5).abs() > 0.5 - RUNNING_BAND;
    let wording = |line: &Line| line.text().replace(|it: char| !it.is_alphabetic(), "");
    let mut repeats = HashMap::<String, usize>::new();
    for page in pages {
        let in_band = page.lines.iter().filter(|line| is_in_band(page, line));
        in_band.for_each(|line| *repeats.entry(wording(line)).or_default() += 1);
    }
    let is_running_head = |page: &Page, line: &Line| {
        let text = line.text();
        let number = regex!(r"(?i)^[-– ]*(?:str(?:ona|\.)? )?(\d{1,3})(?: ?(?:z|/) ?\d+)?[-– ]*$").captures(&text);
        let is_page_number =
            number.and_then(|it| it[1].parse::<u32>().ok()).is_some_and(|it| it.abs_diff(page.number) <= 1);
        let is_content = regex!(r"^(?:\d+\.|[ABC]\b|art\.)").is_match(&text);
        let is_repeated = wording(line).len() > 10 && repeats[&wording(line)] >= (pages.len() / 2).max(2);
        is_page_number || (!is_content && is_repeated)
    };
    let mut lines = Vec::new();
    for page in pages {
        let kept = page.lines.iter().filter(|line| !(is_in_band(page, line) && is_running_head(page, line)));
        lines.extend(kept.map(|line| TextLine {
            text: line.text(),
            left: line.left,
            baseline: line.baseline,
            page: (page.height > 0.0).then_some(page.number),
        }));
    }
    lines
}

pub fn joiner(lines: &[TextLine]) -> LineJoiner {
    let is_hyphenated = lines.iter().filter(|line| line.text.ends_with('-')).count() > MOST_REAL_HYPHENS;
    LineJoiner::new(
        lines.iter().map(|line| line.text.as_str()),
        if is_hyphenated { Hyphens::Either } else { Hyphens::Real },
    )
}
