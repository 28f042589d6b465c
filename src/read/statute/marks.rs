//! Tells the two kinds of raised text apart: an index, as in `art. 75^1`, and a footnote's mark, as in `ustawy12)`.

use super::body::{BodyLine, FootnoteMark, Footnotes};
use crate::read::document::DocumentLine;
use crate::text::regex;

pub const SOFT_HYPHEN: char = '\u{ad}';
/// A mark that has wrapped onto a line of its own is in type below this share of the text's size.
const WRAPPED_MARK_SIZE_SHARE: f32 = 0.72;
const LONGEST_WRAPPED_MARK_BYTES: usize = 5;

/// A line's words with its indexes written after `^`, and the footnote marks that were among them.
pub fn text_and_marks(line: &DocumentLine, text_size: f32, footnotes: &Footnotes) -> (String, Vec<FootnoteMark>) {
    let mut text = String::new();
    let mut marks = Vec::new();
    for span in &line.spans {
        // A mark can wrap onto a line of its own, where nothing shows that it is raised.
        let is_wrapped_mark = line.size < WRAPPED_MARK_SIZE_SHARE * text_size
            && line.spans.len() == 1
            && span.text.len() <= LONGEST_WRAPPED_MARK_BYTES;
        if !span.raised && !is_wrapped_mark {
            let needs_no_space = text.is_empty() || text.ends_with(' ');
            let words = if needs_no_space { span.text.trim_start_matches(' ') } else { &span.text };
            text.extend(words.chars().map(plain_dash));
            continue;
        }
        let raised = RaisedText::read(&span.text, &text, footnotes);
        if raised.index.starts_with(char::is_alphanumeric) {
            text.truncate(text.trim_end().len());
            text.push('^');
        }
        text += &raised.index;
        let offset = text.trim_end().len();
        marks.extend(raised.marks.into_iter().map(|number| FootnoteMark { offset, number }));
    }
    text.truncate(text.trim_end().len());
    (text, marks)
}

/// The figure dash, the minus and the Symbol font's dash stand where an en dash is meant.
/// A soft hyphen that is drawn is a hyphen.
pub fn plain_dash(character: char) -> char {
    match character {
        '\u{2012}' | '\u{2212}' | '\u{f02d}' => '–',
        SOFT_HYPHEN => '-',
        _ => character,
    }
}

/// A raised span as an index followed by footnote marks. Either may be empty.
struct RaisedText {
    index: String,
    marks: Vec<String>,
}

impl RaisedText {
    /// The known footnotes decide where the index ends: `112)` is index 1 and mark 12 if there is no footnote 112.
    fn read(raised: &str, text_before: &str, footnotes: &Footnotes) -> Self {
        let index_and_marks = regex!(r"^(?:\[(\w+)\]|(\w*?))((?:(?:\d{1,4}|[IVX]{1,4})\),? ?)*),?$");
        let Some(found) = index_and_marks.captures(raised) else {
            return Self { index: raised.to_owned(), marks: Vec::new() };
        };
        let bracketed_or_bare_index = found.get(1).or(found.get(2));
        let mut index = bracketed_or_bare_index.map_or("", |index| index.as_str()).to_owned();
        let mut marks: Vec<String> =
            found[3].split([')', ',', ' ']).filter(|mark| !mark.is_empty()).map(String::from).collect();
        if text_before.ends_with(['.', ':', ';']) {
            // No index follows punctuation, so this is a mark that has lost its bracket.
            if footnotes.contains_key(&index) {
                marks.insert(0, std::mem::take(&mut index));
            }
        } else if let Some(first_mark) = marks.first_mut()
            && let Some(cut) = (0..first_mark.len()).find(|&cut| footnotes.contains_key(&first_mark[cut..]))
        {
            index.extend(first_mark.drain(..cut));
        }
        Self { index, marks }
    }
}

/// A footnote whose mark is nowhere raised on its page has it on the baseline, as in `ogłoszenia3).`
/// This moves such a mark out of the text.
pub fn take_unraised_mark(page_lines: &mut [BodyLine], number: &str) {
    let is_raised_somewhere = page_lines.iter().flat_map(|line| &line.marks).any(|mark| mark.number == number);
    if is_raised_somewhere {
        return;
    }
    let printed = format!("{number})");
    for line in page_lines.iter_mut().filter(|line| line.marks.is_empty()) {
        let is_glued_to_word =
            |&offset: &usize| line.text[..offset].ends_with(|it: char| it.is_lowercase() || it == '.');
        let found = line.text.match_indices(&printed).map(|(offset, _)| offset).find(is_glued_to_word);
        if let Some(offset) = found {
            line.text.replace_range(offset..offset + printed.len(), "");
            line.marks.push(FootnoteMark { offset, number: number.to_owned() });
            return;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_known_footnotes_decide_where_an_index_ends() {
        let footnotes = Footnotes::from([("12".to_owned(), "Dodany przez art. 1.".to_owned())]);
        let mut line = DocumentLine { size: 12.0, ..DocumentLine::default() };
        line.push("Art. 75", false);
        line.push("112)", true);
        line.push(". Kto", false);

        let (text, marks) = text_and_marks(&line, 12.0, &footnotes);

        assert_eq!(text, "Art. 75^1. Kto");
        assert_eq!(marks, [FootnoteMark { offset: "Art. 75^1".len(), number: "12".to_owned() }]);
    }
}
