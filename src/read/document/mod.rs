//! PDF and DOCX files as pages of positioned lines. This module knows no law.

mod docx;
mod glyphs;
mod pdf;
mod pdf_operators;
mod pdf_pages;
mod pdf_repair;
mod pdf_runs;
pub mod prose;
pub mod unread;

use serde::{Deserialize, Serialize};

use self::unread::UnreadReason;
use crate::text::file_format::FileFormat;

/// Why a file gave no text.
#[derive(Debug, thiserror::Error)]
pub enum DocumentError {
    #[error(
        "an old Word file (.doc) or an encrypted one; save it as DOCX, in Word or with `soffice --convert-to docx FILE`, and add that"
    )]
    LegacyOffice,
    #[error("neither a PDF nor a DOCX file")]
    OtherFormat,
    #[error("a spreadsheet, and no document; give a PDF, a DOCX or text")]
    Spreadsheet,
    #[error("a damaged or incomplete PDF: {0}")]
    Pdf(String),
    #[error("the PDF needs a password")]
    Encrypted,
    #[error("a scan: none of its {0} pages has a text layer; a sheet or key can be typed as XLSX or CSV instead")]
    NoTextLayer(usize),
    #[error("it has no text")]
    Blank,
    #[error("none of it could be read: {0}")]
    NothingRead(UnreadReason),
    #[error("not a readable DOCX: {0}")]
    Docx(String),
    #[error("too large: {0}")]
    TooLarge(String),
}

pub fn read(bytes: &[u8]) -> Result<Vec<DocumentPage>, DocumentError> {
    match FileFormat::of(bytes) {
        FileFormat::Pdf => pdf::read(bytes),
        FileFormat::Zip => docx::read(bytes),
        FileFormat::LegacyOffice => Err(DocumentError::LegacyOffice),
        FileFormat::Parquet | FileFormat::Markup | FileFormat::Other => Err(DocumentError::OtherFormat),
    }
}

/// One page. Lengths are in points from the top left corner.
/// A DOCX is a single page with a line for each paragraph, and no geometry but a nominal `left` in table cells.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct DocumentPage {
    /// Counted from 1.
    pub number: u32,
    pub height: f32,
    /// In the order in which the file draws them, which for Word's output is reading order.
    pub lines: Vec<DocumentLine>,
}

impl DocumentPage {
    /// Whether it is a page of a PDF, and not the stand-in for a whole DOCX.
    pub fn has_geometry(&self) -> bool {
        self.height > 0.0
    }
}

/// One line of text. It has at least one span once it is on a page.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct DocumentLine {
    pub spans: Vec<LineSpan>,
    pub left: f32,
    pub right: f32,
    /// Where the second word starts: the text of a list item with a hanging label.
    pub second_word: f32,
    pub baseline: f32,
    /// The size of the largest type in the line.
    pub size: f32,
    /// The same without a number that starts the line, which in a footnote may be larger than the words. It is not stored.
    #[serde(skip)]
    pub words_size: f32,
}

/// A stretch of text that is all on the baseline or all raised.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct LineSpan {
    pub text: String,
    pub raised: bool,
}

impl DocumentLine {
    /// Appends text. White space becomes single spaces on the baseline, and `¹` a raised `1`.
    pub fn push(&mut self, text: &str, raised: bool) {
        for character in text.chars() {
            let is_blank = character.is_whitespace();
            if is_blank && self.spans.last().is_none_or(|span| span.text.ends_with(' ')) {
                continue;
            }
            match superscript_digit(character) {
                Some(digit) => self.push_character(digit, true),
                None if is_blank => self.push_character(' ', false),
                None => self.push_character(character, raised),
            }
        }
    }

    fn push_character(&mut self, character: char, raised: bool) {
        match self.spans.last_mut() {
            Some(span) if span.raised == raised => span.text.push(character),
            _ => self.spans.push(LineSpan { text: character.into(), raised }),
        }
    }

    /// The line with each raised number or letter written after `^`, as in `75^1`.
    pub fn text(&self) -> String {
        let mut text = String::new();
        for span in &self.spans {
            if span.raised && span.text.starts_with(char::is_alphanumeric) {
                text.truncate(text.trim_end().len());
                text.push('^');
            }
            text.push_str(&span.text);
        }
        text.truncate(text.trim_end().len());
        text
    }
}

/// Gives typed words the form of a printed text: single spaces, and `^1` for `¹`.
pub fn as_printed(typed: &str) -> String {
    let mut line = DocumentLine::default();
    line.push(typed, false);
    line.text()
}

/// The ordinary digit for a superscript one: `2` for `²`.
fn superscript_digit(character: char) -> Option<char> {
    if character.is_ascii() {
        return None;
    }
    let value = "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().position(|digit| digit == character)?;
    char::from_digit(value as u32, 10)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn raised_and_superscript_digits_are_both_written_as_indexes() {
        let mut line = DocumentLine::default();
        line.push(" art.\t 75 ", false);
        line.push("1", true);
        line.push(" i 385² ", false);
        assert_eq!(line.text(), "art. 75^1 i 385^2");
    }
}
