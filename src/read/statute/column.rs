//! Measures the column that an act's text is set in. Lengths are in points, or in ems: multiples of the type size.

use std::collections::BTreeMap;

use crate::read::document::{DocumentLine, DocumentPage};

/// Type sizes closer than this are the same.
const SIZE_TOLERANCE: f32 = 0.5;
/// The commonest line end is the right margin only if it lies past this share of the longest line.
const LEAST_JUSTIFIED_SHARE: f32 = 0.75;
/// The spaces on the two sides of a centred line differ by less than this.
const CENTRING_TOLERANCE_EMS: f32 = 0.7;
/// A line that starts further in than this is no paragraph, so it may be centred more loosely.
const DEEP_INDENT_EMS: f32 = 7.0;
const LOOSE_CENTRING_TOLERANCE_EMS: f32 = 3.0;
/// A line that ends further than this from the right margin is short.
const SHORT_LINE_GAP_EMS: f32 = 0.5;

/// The edges of the text, and its type size.
#[derive(Debug, Clone, Copy, Default)]
pub struct TextColumn {
    pub left: f32,
    pub right: f32,
    pub size: f32,
}

impl TextColumn {
    pub fn of(pages: &[DocumentPage]) -> Self {
        let all_lines = || pages.iter().flat_map(|page| &page.lines);
        let article_lines = || all_lines().filter(|line| starts_like_article(line));
        let article_size = commonest(article_lines().map(|line| line.size));
        let size = article_size.or_else(|| commonest(all_lines().map(|line| line.size))).unwrap_or(0.0);
        let text_lines = || all_lines().filter(|line| (line.size - size).abs() < SIZE_TOLERANCE);

        // An article's first line is indented, so the margin lies to the left of it.
        let article_indent = commonest(article_lines().map(|line| line.left)).unwrap_or(f32::MAX);
        let outdented_starts = text_lines().map(|line| line.left).filter(|&left| left < article_indent - size);
        let left = commonest(outdented_starts).unwrap_or(article_indent);

        // Justified lines end together. In a text too short to show that, the longest line must do.
        let furthest_end = text_lines().map(|line| line.right).fold(0.0, f32::max);
        let right = match commonest(text_lines().map(|line| line.right)) {
            Some(end) if end - left > LEAST_JUSTIFIED_SHARE * (furthest_end - left) => end,
            _ => furthest_end,
        };
        Self { left, right, size }
    }

    /// Whether a line with these edges stands in the middle of the column.
    pub fn is_centred(&self, left: f32, right: f32) -> bool {
        let space_before = left - self.left;
        let space_after = self.right - right;
        let imbalance = (space_before - space_after).abs();
        let is_deeply_indented = space_before > DEEP_INDENT_EMS * self.size;
        imbalance < CENTRING_TOLERANCE_EMS * self.size
            || (is_deeply_indented && imbalance < LOOSE_CENTRING_TOLERANCE_EMS * self.size)
    }

    /// Whether a line that ends at `right` falls short of the margin. In justified text only a paragraph's last does.
    pub fn is_short(&self, right: f32) -> bool {
        right < self.right - SHORT_LINE_GAP_EMS * self.size
    }

    /// Whether a line is in smaller type than the act's text, as notes are.
    pub fn is_small_type(&self, line: &DocumentLine) -> bool {
        line.size < self.size - SIZE_TOLERANCE
    }
}

pub fn starts_like_article(line: &DocumentLine) -> bool {
    line.spans[0].text.starts_with("Art.")
}

/// The commonest of the lengths, to the nearest point. A tie goes to the greater.
fn commonest(lengths: impl Iterator<Item = f32>) -> Option<f32> {
    let mut counts = BTreeMap::<i32, usize>::new();
    for length in lengths {
        *counts.entry(length.round() as i32).or_default() += 1;
    }
    let (length, _) = counts.into_iter().max_by_key(|&(_, count)| count)?;
    Some(length as f32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_far_from_both_margins_may_be_centred_loosely() {
        let column = TextColumn { left: 50.0, right: 450.0, size: 10.0 };
        assert!(column.is_centred(100.0, 402.0));
        assert!(!column.is_centred(100.0, 420.0));
        assert!(column.is_centred(200.0, 320.0));
    }

    #[test]
    fn lengths_are_counted_to_the_nearest_point() {
        assert_eq!(commonest([56.8, 57.2, 82.0].into_iter()), Some(57.0));
        assert_eq!(commonest(std::iter::empty()), None);
    }
}
