//! Polish words without their inflection.

use super::words::Words;

/// Case endings of nouns and adjectives, longest first.
const ENDINGS: &[&str] = &[
    "iego", "iemu", "iami", "iach", "ego", "emu", "ymi", "imi", "ych", "ich", "ami", "ach", "iej", "iem", "iom", "owi",
    "ej", "em", "ia", "ie", "ii", "iu", "ią", "ym", "im", "om", "ów", "a", "e", "i", "o", "u", "y", "ą", "ę",
];
/// An ending is not cut off if fewer letters than this would be left.
const SHORTEST_STEM: usize = 3;
/// Verbs and derived words meet once their stems are cut to this many letters.
const SEARCH_TERM_LETTERS: usize = 6;

/// A lower-case word without its case ending: `karny`, `karnego` and `karnym` all give `karn`.
pub fn stem(word: &str) -> &str {
    let mut stems = ENDINGS.iter().filter_map(|ending| word.strip_suffix(ending));
    stems.find(|stem| stem.chars().count() >= SHORTEST_STEM).unwrap_or(word)
}

/// The stems of a text, cut short so that `zobowiązanie` finds `zobowiązuje`.
pub fn search_terms(text: &str) -> Vec<String> {
    Words::of(text).iter().map(|word| stem(word).chars().take(SEARCH_TERM_LETTERS).collect()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_forms_of_a_word_share_a_stem() {
        assert_eq!(["karny", "karnego", "karnymi"].map(stem), ["karn"; 3]);
        assert_eq!(stem("ego"), "ego");
        assert_eq!(search_terms("Zobowiązanie zobowiązuje"), ["zobowi"; 2]);
    }
}
