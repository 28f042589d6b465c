//! A text made ready for checking, and the way back to its own offsets.

use std::borrow::Cow;
use std::ops::Range;

use super::Corpus;
use super::limits::{PastLimit, VerifierLimits};
use super::quotations::{Quotation, quotations, without_markdown};
use crate::law::citation::{Mention, in_prose};
use crate::text::regex;
use crate::text::spans::ComposedText;

/// A text with its citations and quotations. All its forms have the same length, so a place in bytes fits each.
pub struct PreparedText {
    composed: ComposedText,
    /// It has spaces for Markdown's marks.
    pub plain: String,
    /// As `plain`, with wrapped lines joined.
    pub joined: String,
    pub mentions: Vec<Mention>,
    pub quotations: Vec<Quotation>,
}

impl PreparedText {
    pub fn of(text: &str, law: &Corpus, limits: VerifierLimits) -> Result<Self, PastLimit> {
        let composed = ComposedText::of(text);
        let plain = without_markdown(&composed.text);
        let joined = with_lines_joined(&plain).into_owned();
        let mentions = in_prose(&joined, &law.registry, &law.statutes, limits.citations)?;
        let quotations = quotations(&composed.text, &plain, &mentions);
        Ok(Self { composed, plain, joined, mentions, quotations })
    }

    /// The text as it was written, but with each accent joined to its letter.
    pub fn written(&self) -> &str {
        &self.composed.text
    }

    /// Where a span of bytes stood in the text as it was given, in code points.
    pub fn place(&self, span: &Range<usize>) -> Range<u32> {
        self.composed.original_offset(span.start)..self.composed.original_offset(span.end)
    }

    /// The indexes of the mentions that start within `span`.
    pub fn mentions_within(&self, span: &Range<usize>) -> Range<usize> {
        let first_from = |place: usize| self.mentions.partition_point(|mention| mention.span.start < place);
        first_from(span.start)..first_from(span.end)
    }
}

/// Lines may be wrapped anywhere, so a single line break becomes spaces of its length, which keeps every offset.
fn with_lines_joined(text: &str) -> Cow<'_, str> {
    regex!(r"\r?\n(?:[ \t]*\r?\n)*").replace_all(text, |found: &regex::Captures| {
        let line_breaks = &found[0];
        let parts_paragraphs = line_breaks.matches('\n').count() > 1;
        if parts_paragraphs { line_breaks.to_owned() } else { " ".repeat(line_breaks.len()) }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wrapped_lines_are_joined_and_paragraphs_are_not() {
        assert_eq!(with_lines_joined("art.\r\n5\nk.c.\n \nDalej"), "art.  5 k.c.\n \nDalej");
    }
}
