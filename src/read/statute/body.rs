//! The text of an act as lines, with the notes that stood around it.

use std::collections::BTreeMap;

use chrono::NaiveDate;

use super::column::TextColumn;

/// The characters with which a unified text marks a change: `[old]` and `<new>`.
pub const CHANGE_BRACKETS: [char; 4] = ['[', ']', '<', '>'];
/// What may stand around a label or a heading's keyword without being a part of it.
pub const CHANGE_BRACKETS_AND_SPACE: [char; 5] = ['[', ']', '<', '>', ' '];

/// The text of each footnote by its mark, which is without its bracket: `12` for `12)`.
pub type Footnotes = BTreeMap<String, String>;

#[derive(Debug)]
pub struct StatuteBody {
    pub lines: Vec<BodyLine>,
    pub column: TextColumn,
    pub footnotes: Footnotes,
    pub margin_notes: Vec<MarginNote>,
    /// The date at the foot of a unified text's pages.
    pub foot_date: Option<NaiveDate>,
}

/// A line of the act's text. Its lengths are those of `document::Line`.
#[derive(Debug, Clone, Default)]
pub struct BodyLine {
    /// The words, with indexes after `^` and without footnote marks.
    pub text: String,
    pub marks: Vec<FootnoteMark>,
    pub page: u32,
    pub left: f32,
    pub right: f32,
    pub second_word: f32,
    pub baseline: f32,
}

/// A reference to a footnote, which was taken out of a line's text.
#[derive(Debug, Clone, PartialEq)]
pub struct FootnoteMark {
    /// The byte offset at which it stood.
    pub offset: usize,
    /// The footnote's key in `Footnotes`.
    pub number: String,
}

/// A note in the margin of a unified text, which says when a change takes effect.
#[derive(Debug)]
pub struct MarginNote {
    pub text: String,
    pub page: u32,
    /// The baseline of its first line.
    pub top: f32,
}

impl StatuteBody {
    pub fn is_centred(&self, index: usize) -> bool {
        let line = &self.lines[index];
        self.column.is_centred(line.left, line.right)
    }

    pub fn is_short(&self, index: usize) -> bool {
        self.column.is_short(self.lines[index].right)
    }

    pub fn is_after_short_line(&self, index: usize) -> bool {
        index == 0 || self.is_short(index - 1)
    }

    /// The text of the line above, without the closing brackets of a change. It is empty above the first line.
    pub fn text_above(&self, index: usize) -> &str {
        match index.checked_sub(1) {
            Some(above) => self.lines[above].text.trim_end_matches([']', '>', ' ']),
            None => "",
        }
    }
}

/// The texts of the lines, with a space between them.
pub fn joined_text(lines: &[BodyLine]) -> String {
    let texts: Vec<&str> = lines.iter().map(|line| line.text.as_str()).collect();
    texts.join(" ")
}
