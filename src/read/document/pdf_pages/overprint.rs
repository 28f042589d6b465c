//! Glyphs that are printed over one another: a copy that makes a letter bold, and an accent that is set on its letter.

use rustc_hash::FxHashMap;
use unicode_normalization::char::compose;

use crate::read::document::glyphs::Glyph;

/// A copy is shifted by less than this share of the type's size.
const MOST_SHIFT_EMS: f32 = 0.12;
/// Glyphs are filed by squares of this many points, which is more than any such shift.
const SQUARE_POINTS: f32 = 4.0;

/// Where each character has been printed.
#[derive(Default)]
pub struct PrintedPlaces {
    latest_in_square: FxHashMap<(char, i32, i32), Glyph>,
}

impl PrintedPlaces {
    /// Files a glyph, unless it is a copy of one that is filed.
    pub fn is_new(&mut self, glyph: &Glyph) -> bool {
        let column = i32::from((glyph.left / SQUARE_POINTS) as i16);
        let row = i32::from((glyph.baseline / SQUARE_POINTS) as i16);
        let squares = (-1..=1).flat_map(|x| (-1..=1).map(move |y| (glyph.character, column + x, row + y)));
        if squares.filter_map(|square| self.latest_in_square.get(&square)).any(|other| is_copy(glyph, other)) {
            return false;
        }
        self.latest_in_square.insert((glyph.character, column, row), *glyph);
        true
    }
}

/// In a font without widths all letters stand in one place, and none is a copy.
fn is_copy(glyph: &Glyph, other: &Glyph) -> bool {
    let most_shift = MOST_SHIFT_EMS * glyph.size;
    (glyph.left - other.left).abs() < most_shift.min((glyph.right - glyph.left) / 2.0)
        && (glyph.baseline - other.baseline).abs() < most_shift
}

/// Makes one letter of each that is drawn just before or after its accent, as TeX draws `ś`.
pub fn with_accents_joined(glyphs: Vec<Glyph>) -> Vec<Glyph> {
    let mut joined = Vec::<Glyph>::with_capacity(glyphs.len());
    for glyph in glyphs {
        if let Some(last) = joined.last_mut()
            && let Some(letter) = accented(last, &glyph).or_else(|| accented(&glyph, last))
        {
            *last = letter;
        } else {
            joined.push(glyph);
        }
    }
    joined
}

fn accented(letter: &Glyph, accent: &Glyph) -> Option<Glyph> {
    let combining = match accent.character {
        '´' => '\u{301}',
        '˙' => '\u{307}',
        '˛' => '\u{328}',
        _ => return None,
    };
    let is_on_letter = (letter.left..=letter.right).contains(&accent.left.midpoint(accent.right));
    Some(Glyph { character: compose(letter.character, combining).filter(|_| is_on_letter)?, ..*letter })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn glyph(character: char, left: f32, width: f32) -> Glyph {
        Glyph { character, left, right: left + width, baseline: 100.0, size: 12.0 }
    }

    #[test]
    fn a_shifted_copy_is_not_new_and_a_doubled_letter_is() {
        let mut printed = PrintedPlaces::default();
        let glyphs = [(7.9, 2.6), (8.2, 2.6), (10.5, 2.6), (50.0, 0.0), (50.0, 0.0)];
        let are_new = glyphs.map(|(left, width)| printed.is_new(&glyph('l', left, width)));
        assert_eq!(are_new, [true, false, true, true, true]);
    }

    #[test]
    fn an_accent_joins_the_letter_that_it_stands_on() {
        let drawn = [('o', 0.0), ('´', 6.0), ('s', 6.0), ('a', 12.0), ('˛', 14.0)];
        let joined = with_accents_joined(drawn.map(|(character, left)| glyph(character, left, 5.0)).to_vec());
        assert_eq!(joined.iter().map(|glyph| glyph.character).collect::<String>(), "ośą");
    }
}
