//! Any PDF or DOCX as running text.

use std::collections::HashMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::unread::{UnreadPart, UnreadReason};
use super::{DocumentError, DocumentLine, DocumentPage, docx};
use crate::text::file_format::FileFormat;

/// The part of a page's height in which no running head stands.
const BETWEEN_MARGINS: Range<f32> = 0.1..0.9;
/// A running head is on more than one page in this many.
const PAGES_PER_RUNNING_HEAD: usize = 3;

/// A document's running text. Each footnote stands in brackets within its sentence.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Prose {
    pub text: String,
    /// In the order of the text. Only a PDF has any.
    pub page_starts: Vec<PageStart>,
    pub unread: Vec<UnreadPart>,
}

/// Where the text passes to a page. A footnote that is moved to its sentence's end may lead back to an earlier one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct PageStart {
    /// In code points, as a finding's `start` is.
    pub offset: usize,
    /// Counted from 1.
    pub page: u32,
}

impl From<String> for Prose {
    fn from(text: String) -> Self {
        Self { text, ..Self::default() }
    }
}

pub fn read(bytes: &[u8]) -> Result<Prose, DocumentError> {
    if FileFormat::of(bytes) == FileFormat::Zip {
        let pages = docx::read_with_parts(bytes, &["word/footnotes.xml", "word/endnotes.xml"])?;
        let paragraphs: Vec<String> = pages.iter().flat_map(|page| &page.lines).map(DocumentLine::text).collect();
        return Ok(paragraphs.join("\n\n").into());
    }
    Ok(without_running_heads(&super::read(bytes)?))
}

/// A page number or a running head must not fall into a quotation that runs over two pages.
fn without_running_heads(pages: &[DocumentPage]) -> Prose {
    let mut repeats = HashMap::<MarginLineShape, usize>::new();
    for page in pages {
        for line in page.lines.iter().filter(|line| is_in_margin(page, line)) {
            *repeats.entry(MarginLineShape::of(line)).or_default() += 1;
        }
    }
    let most_chance_repeats = (pages.len() / PAGES_PER_RUNNING_HEAD).max(1);

    let mut prose = Prose::default();
    for page in pages {
        prose.page_starts.push(PageStart { offset: prose.text.chars().count(), page: page.number });
        if page.lines.is_empty() {
            prose.unread.push(UnreadPart { page: Some(page.number), reason: UnreadReason::Picture });
        }
        for line in &page.lines {
            if is_in_margin(page, line) {
                let shape = MarginLineShape::of(line);
                let is_page_number = shape.without_digits.is_empty();
                if is_page_number || repeats[&shape] > most_chance_repeats {
                    continue;
                }
            }
            append_line(&mut prose.text, &line.text());
        }
    }
    prose
}

fn is_in_margin(page: &DocumentPage, line: &DocumentLine) -> bool {
    !BETWEEN_MARGINS.contains(&(line.baseline / page.height))
}

/// What a running head has in common from page to page.
#[derive(PartialEq, Eq, Hash)]
struct MarginLineShape {
    baseline: i32,
    without_digits: String,
}

impl MarginLineShape {
    fn of(line: &DocumentLine) -> Self {
        Self { baseline: line.baseline as i32, without_digits: line.text().replace(|it: char| it.is_ascii_digit(), "") }
    }
}

/// Appends a line, and mends a word that a hyphen broke at the end of the line above.
fn append_line(text: &mut String, line: &str) {
    if let Some(before_hyphen) = text.strip_suffix("-\n")
        && before_hyphen.ends_with(char::is_lowercase)
        && line.starts_with(char::is_lowercase)
    {
        text.truncate(before_hyphen.len());
    }
    text.push_str(line);
    text.push('\n');
}

#[cfg(test)]
mod tests {
    use super::*;

    fn page(number: u32, lines: &[(f32, &str)]) -> DocumentPage {
        let mut page = DocumentPage { number, height: 800.0, lines: Vec::new() };
        for &(baseline, text) in lines {
            let mut line = DocumentLine { baseline, ..DocumentLine::default() };
            line.push(text, false);
            page.lines.push(line);
        }
        page
    }

    #[test]
    fn a_word_is_mended_across_a_page_number_and_a_running_head() {
        let first = page(1, &[(40.0, "Opinia, s. 1"), (700.0, "roszczenie prze-"), (780.0, "1")]);
        let second = page(2, &[(40.0, "Opinia, s. 2"), (100.0, "dawnia się")]);
        assert_eq!(without_running_heads(&[first, second]).text, "roszczenie przedawnia się\n");
    }
}
