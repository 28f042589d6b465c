//! Where a finding stands in the text that was given: its line, and the words around it.

use std::ops::Range;

/// A finding's context reaches this many bytes on either side of it, less any part of a word.
const CONTEXT_BYTES: usize = 100;
/// One offset in this many has its place noted, so that any other is quick to find.
const STRIDE: usize = 64;

/// Finds places in a text by their offsets in code points.
pub struct Places<'a> {
    text: &'a str,
    /// The byte at which each stride starts.
    strides: Vec<usize>,
    line_breaks: Vec<usize>,
}

impl<'a> Places<'a> {
    pub fn of(text: &'a str) -> Self {
        let strides = text.char_indices().step_by(STRIDE).map(|(byte, _)| byte).collect();
        Self { text, strides, line_breaks: text.match_indices('\n').map(|(byte, _)| byte).collect() }
    }

    pub fn byte(&self, offset: usize) -> usize {
        let Some(&start) = self.strides.get(offset / STRIDE) else { return self.text.len() };
        self.text[start..].char_indices().nth(offset % STRIDE).map_or(self.text.len(), |(byte, _)| start + byte)
    }

    /// Counted from 1.
    pub fn line(&self, offset: usize) -> usize {
        let byte = self.byte(offset);
        self.line_breaks.partition_point(|line_break| *line_break < byte) + 1
    }

    /// The words of a place, on one line.
    pub fn words(&self, place: &Range<usize>) -> String {
        let start = self.byte(place.start);
        let end = self.byte(place.end).min(self.text.floor_char_boundary(start + 4 * CONTEXT_BYTES));
        self.text[start..end].split_whitespace().collect::<Vec<_>>().join(" ")
    }

    /// The words of a place and those around it, on one line, with an ellipsis where the text goes on.
    pub fn context(&self, place: &Range<usize>) -> String {
        let start = self.byte(place.start);
        let end = self.byte(place.end).min(start + 2 * CONTEXT_BYTES);
        let from = self.text.ceil_char_boundary(start.saturating_sub(CONTEXT_BYTES));
        let to = self.text.floor_char_boundary(end + CONTEXT_BYTES);
        let mut words: Vec<&str> = self.text[from..to].split_whitespace().collect();
        if from > 0 && words.len() > 2 {
            words[0] = "…";
        }
        if to < self.text.trim_end().len()
            && let [_, _, .., last] = words.as_mut_slice()
        {
            *last = "…";
        }
        words.join(" ")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_place_has_its_line_and_whole_words_around_it() {
        let text = format!("{}\nsmok\n{}", "żółw ".repeat(30), "gryf ".repeat(30));
        let places = Places::of(&text);
        assert_eq!((places.line(151), places.words(&(151..155)).as_str()), (2, "smok"));
        let context = places.context(&(151..155));
        assert!(context.starts_with("… żółw") && context.contains("żółw smok gryf") && context.ends_with("gryf …"));
    }
}
