//! Groups a page's glyphs into lines and finds the raised ones. An em is the size of the type.

use super::DocumentLine;

/// A gap wider than this parts two words.
const WORD_GAP_EMS: f32 = 0.18;
/// Letters that are all spaced out, by less than this, are emphasised. Single letters between spaces stand further apart.
const WIDEST_LETTER_SPACING_EMS: f32 = 0.23;
/// A shorter line cannot show that it is spaced out.
const FEWEST_SPACED_LETTERS: usize = 5;
/// Raised type is smaller than this share of the line's size.
const RAISED_SIZE_SHARE: f32 = 0.9;
/// Raised type stands more than this above the baseline.
const RAISED_LIFT_EMS: f32 = 0.15;
/// The baselines of neighbours in a line, raised or not, are closer than this.
const LEVEL_TOLERANCE_EMS: f32 = 0.6;
/// A glyph that starts this far back from the end of the one before starts another line.
const CARRIAGE_RETURN_EMS: f32 = 1.5;
/// Type sizes that are no more points apart than this are the same.
const SIZE_TOLERANCE: f32 = 0.5;
/// A side note's type is larger than this share of the text's, which tells it from an index.
const SIDE_NOTE_SIZE_SHARE: f32 = 0.75;

#[derive(Debug, Clone, Copy)]
pub struct Glyph {
    pub character: char,
    pub left: f32,
    pub right: f32,
    pub baseline: f32,
    pub size: f32,
}

impl Glyph {
    fn is_visible(&self) -> bool {
        !self.character.is_whitespace()
    }

    /// Whether `next` goes on with the line that this glyph is the latest of.
    fn is_followed_by(&self, next: &Glyph) -> bool {
        let em = self.size.max(next.size);
        let is_level = (next.baseline - self.baseline).abs() < LEVEL_TOLERANCE_EMS * em;
        let gap = next.left - self.right;
        // Other type on the same level, well apart, is a side note.
        let is_side_note = gap > em
            && (next.size - self.size).abs() > SIZE_TOLERANCE
            && self.size.min(next.size) > SIDE_NOTE_SIZE_SHARE * em;
        is_level && gap > -CARRIAGE_RETURN_EMS * em && !is_side_note
    }

    fn is_raised_in(&self, line: &DocumentLine) -> bool {
        self.size < RAISED_SIZE_SHARE * line.size && line.baseline - self.baseline > RAISED_LIFT_EMS * line.size
    }
}

/// Cuts glyphs into lines, in the order in which they are drawn.
pub fn into_lines(glyphs: &[Glyph]) -> Vec<DocumentLine> {
    let mut lines = Vec::new();
    let mut line_start = 0;
    let mut last_visible: Option<&Glyph> = None;
    for (index, glyph) in glyphs.iter().enumerate().filter(|(_, glyph)| glyph.is_visible()) {
        if last_visible.is_some_and(|last| !last.is_followed_by(glyph)) {
            add_line(&glyphs[line_start..index], &mut lines);
            line_start = index;
        }
        last_visible = Some(glyph);
    }
    add_line(&glyphs[line_start..], &mut lines);
    lines
}

/// Adds the line that the glyphs make, unless none of them is visible.
fn add_line(glyphs: &[Glyph], lines: &mut Vec<DocumentLine>) {
    let Some(first_visible) = glyphs.iter().position(Glyph::is_visible) else { return };
    let glyphs = &glyphs[first_visible..];
    let visible = glyphs.iter().filter(|glyph| glyph.is_visible());
    let Some(largest) = visible.max_by(|a, b| a.size.total_cmp(&b.size)) else { return };
    let left = glyphs[0].left;
    let mut line =
        DocumentLine { left, right: left, baseline: largest.baseline, size: largest.size, ..DocumentLine::default() };
    let letter_spacing = letter_spacing(glyphs, line.size);
    let mut is_after_space = false;
    let mut second_word = None;
    for glyph in glyphs {
        if !glyph.is_visible() {
            is_after_space = true;
            continue;
        }
        let gap = glyph.left - line.right;
        let starts_word = match letter_spacing {
            Some(spacing) => gap - spacing > WORD_GAP_EMS * line.size,
            None => is_after_space || gap > WORD_GAP_EMS * line.size,
        };
        if starts_word {
            line.push(" ", false);
            second_word.get_or_insert(glyph.left);
        }
        let is_raised = glyph.is_raised_in(&line);
        line.push(glyph.character.encode_utf8(&mut [0; 4]), is_raised);
        line.right = glyph.right;
        is_after_space = false;
    }
    line.second_word = second_word.unwrap_or(line.right);
    line.words_size = words_size(glyphs, &line);
    lines.push(line);
}

/// The size of the largest type on the baseline, after any number or star that starts the line.
fn words_size(glyphs: &[Glyph], line: &DocumentLine) -> f32 {
    let on_baseline = glyphs.iter().filter(|glyph| glyph.is_visible() && !glyph.is_raised_in(line));
    let words = on_baseline.skip_while(|glyph| matches!(glyph.character, '0'..='9' | '*' | '.' | ')' | '[' | ']'));
    words.map(|glyph| glyph.size).reduce(f32::max).unwrap_or(line.size)
}

/// The gap between the letters of a line that is spaced out, as `S e k c j a` is.
fn letter_spacing(glyphs: &[Glyph], size: f32) -> Option<f32> {
    let visible = || glyphs.iter().filter(|glyph| glyph.is_visible());
    let gaps = visible().zip(visible().skip(1)).map(|(glyph, next)| next.left - glyph.right);
    let narrowest = gaps.fold(f32::MAX, f32::min);
    let is_spaced_out = (WORD_GAP_EMS * size..WIDEST_LETTER_SPACING_EMS * size).contains(&narrowest);
    (is_spaced_out && visible().count() >= FEWEST_SPACED_LETTERS).then_some(narrowest)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn glyph(character: char, left: f32, baseline: f32, size: f32) -> Glyph {
        Glyph { character, left, right: left + size / 2.0, baseline, size }
    }

    #[test]
    fn an_index_stays_in_its_line_and_a_side_note_does_not() {
        let glyphs = [
            glyph('§', 50.0, 100.0, 12.0),
            glyph('2', 60.0, 100.0, 12.0),
            glyph('1', 66.0, 96.0, 8.0),
            glyph('N', 480.0, 100.0, 10.0),
            glyph('a', 50.0, 118.0, 12.0),
        ];
        let lines = into_lines(&glyphs);
        assert_eq!(lines.iter().map(DocumentLine::text).collect::<Vec<_>>(), ["§ 2^1", "N", "a"]);
        assert_eq!(lines[0].second_word, 60.0);
    }

    #[test]
    fn letters_that_are_spaced_out_by_less_than_a_space_are_one_word() {
        let text_at = |advance: f32| {
            let placed = |(index, character)| glyph(character, advance * index as f32, 100.0, 10.0);
            let glyphs: Vec<Glyph> = "Sekcja 1".char_indices().map(placed).collect();
            into_lines(&glyphs)[0].text()
        };
        assert_eq!(text_at(7.0), "Sekcja 1");
        assert_eq!(text_at(7.5), "S e k c j a 1");
    }
}
