//! Groups a page's glyphs into lines and finds the raised ones.

use super::Line;

/// A gap wider than this share of the type size parts two words.
const WORD_GAP: f32 = 0.18;
/// Raised type is at most this share of the line's size…
const RAISED_SIZE: f32 = 0.9;
/// …and stands at least this share of it above the baseline.
const RAISED_LIFT: f32 = 0.15;

#[derive(Debug, Clone, Copy)]
pub struct Glyph {
    pub character: char,
    pub left: f32,
    pub right: f32,
    pub baseline: f32,
    pub size: f32,
}

impl Glyph {
    fn is_ink(&self) -> bool {
        !self.character.is_whitespace()
    }

    /// Whether `next` goes on with the line that this glyph is the latest of.
    fn is_followed_by(&self, next: &Glyph) -> bool {
        let size = self.size.max(next.size);
        let level = (next.baseline - self.baseline).abs() < 0.6 * size;
        let gap = next.left - self.right;
        // Other type on the same level, well apart, is a side note.
        let apart = gap > size && (next.size - self.size).abs() > 0.5 && self.size.min(next.size) > 0.75 * size;
        level && gap > -1.5 * size && !apart
    }
}

pub fn into_lines(glyphs: &[Glyph]) -> Vec<Line> {
    let mut lines = Vec::new();
    let (mut start, mut last_ink) = (0, None::<&Glyph>);
    for (index, glyph) in glyphs.iter().enumerate().filter(|(_, glyph)| glyph.is_ink()) {
        if last_ink.is_some_and(|last| !last.is_followed_by(glyph)) {
            lines.extend(line_of(&glyphs[start..index]));
            start = index;
        }
        last_ink = Some(glyph);
    }
    lines.extend(line_of(&glyphs[start..]));
    lines
}

fn line_of(glyphs: &[Glyph]) -> Option<Line> {
    let first = glyphs.iter().position(Glyph::is_ink)?;
    let glyphs = &glyphs[first..=glyphs.iter().rposition(Glyph::is_ink)?];
    let largest = glyphs.iter().filter(|glyph| glyph.is_ink()).max_by(|a, b| a.size.total_cmp(&b.size))?;
    let mut line = Line { left: glyphs[0].left, baseline: largest.baseline, size: largest.size, ..Line::default() };
    let (mut spaced, mut second_word) = (false, None);
    line.right = line.left;
    for glyph in glyphs {
        if !glyph.is_ink() {
            spaced = true;
            continue;
        }
        if spaced || glyph.left - line.right > WORD_GAP * line.size {
            line.push(" ", false);
            second_word.get_or_insert(glyph.left);
        }
        let raised = glyph.size < RAISED_SIZE * line.size && line.baseline - glyph.baseline > RAISED_LIFT * line.size;
        line.push(glyph.character.encode_utf8(&mut [0; 4]), raised);
        (line.right, spaced) = (glyph.right, false);
    }
    line.second_word = second_word.unwrap_or(line.right);
    Some(line)
}
