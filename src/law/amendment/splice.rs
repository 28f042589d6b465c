//! Puts words into a text, with the spaces and marks that belong around them.

use std::ops::Range;

pub const END_MARKS: [char; 4] = ['.', ',', ';', ':'];

/// A stretch of a text, and the words that take its place.
pub struct Splice {
    pub place: Range<usize>,
    pub words: String,
}

/// The text with the splice made, and with single spaces where they belong around it.
pub fn spliced(text: &str, splice: &Splice) -> String {
    let mut result = text[..splice.place.start].trim_end().to_owned();
    append_words(&mut result, &splice.words);
    let rest = text[splice.place.end..].trim_start();
    // Struck words may leave two marks together.
    if rest.starts_with(END_MARKS) && result.ends_with([',', ';']) {
        result.pop();
    }
    append_words(&mut result, rest);
    result
}

/// Adds words after a space, or a mark with none.
pub fn append_words(text: &mut String, words: &str) {
    if !text.is_empty()
        && !words.is_empty()
        && !words.starts_with([',', '.', ';', ':', ')'])
        && !text.ends_with(['(', '„'])
    {
        text.push(' ');
    }
    text.push_str(words);
}
