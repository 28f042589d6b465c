//! Polish words without their inflection.

use super::words::Words;

/// Case endings of nouns and adjectives, longest first.
const ENDINGS: &[&str] = &[
    "iego", "iemu", "iami", "iach", "ego", "emu", "ymi", "imi", "ych", "ich", "ami", "ach", "iej", "iem", "iom", "owi",
    "ej", "em", "ia", "ie", "ii", "iu", "ią", "ym", "im", "om", "ów", "a", "e", "i", "o", "u", "y", "ą", "ę",
];
const SHORTEST_STEM: usize = 3;

/// A lower-case word without its case ending: `karny`, `karnego` and `karnym` all give `karn`.
pub fn stem(word: &str) -> &str {
    let mut stems = ENDINGS.iter().filter_map(|ending| word.strip_suffix(ending));
    stems.find(|stem| stem.chars().count() >= SHORTEST_STEM).unwrap_or(word)
}

/// The stems of a text, cut to six letters so that verbs and derived words meet too.
pub fn search_terms(text: &str) -> Vec<String> {
    Words::of(text).iter().map(|word| stem(word).chars().take(6).collect()).collect()
}
