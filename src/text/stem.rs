//! Polish words without their inflection.

use super::words::{Words, without_diacritics};

/// No case ending has more bytes.
const LONGEST_ENDING_BYTES: usize = 4;
/// An ending is not cut off if fewer letters than this would be left.
const SHORTEST_STEM: usize = 3;
/// Verbs and derived words meet once their stems are cut to this many letters.
const SEARCH_TERM_LETTERS: usize = 6;
/// With six, `zachowek` would be `zachowanie`.
const SEARCH_KEY_LETTERS: usize = 7;
/// Word endings whose consonant changes with the case, without diacritics, and the form that the other cases have.
const CHANGED_ENDINGS: &[(&str, &str)] =
    &[("dzie", "da"), ("rdze", "rga"), ("lce", "lka"), ("tce", "tka"), ("zce", "zka"), ("najem", "najmu"), ("ow", "y")];
/// The ends of stems that differ between the cases, and one spelling for both: `wniosek` and `wniosku`.
const CHANGED_STEM_ENDS: &[(&str, &str)] =
    &[("iec", "t"), ("c", "t"), ("rz", "r"), ("ek", "k"), ("ew", "w"), ("en", "n"), ("el", "l")];

/// A lower-case word without its case ending: `karny`, `karnego` and `karnym` all give `karn`.
pub fn stem(word: &str) -> &str {
    for cut in word.len().saturating_sub(LONGEST_ENDING_BYTES)..word.len() {
        if let Some((stem, ending)) = word.split_at_checked(cut)
            && is_case_ending(ending)
            && stem.chars().nth(SHORTEST_STEM - 1).is_some()
        {
            return stem;
        }
    }
    word
}

/// Whether the letters end some case of a noun or an adjective.
#[rustfmt::skip]
fn is_case_ending(letters: &str) -> bool {
    matches!(
        letters,
        "iego" | "iemu" | "iami" | "iach"
            | "ego" | "emu" | "ymi" | "imi" | "ych" | "ich" | "ami" | "ach" | "iej" | "iem" | "iom" | "owi"
            | "ej" | "em" | "ia" | "ie" | "ii" | "iu" | "ią" | "ym" | "im" | "om" | "ów"
            | "a" | "e" | "i" | "o" | "u" | "y" | "ą" | "ę"
    )
}

/// The stems of a text, cut short so that `zobowiązanie` finds `zobowiązuje`.
pub fn search_terms(text: &str) -> Vec<String> {
    Words::of(text).iter().map(|word| stem(word).chars().take(SEARCH_TERM_LETTERS).collect()).collect()
}

/// What the forms of a lower-case word have in common, whether or not it is typed with Polish letters.
///
/// Unlike `search_terms`, it also undoes the commonest changes within a stem, as in `szkoda` and `szkodzie`.
pub fn search_key(word: &str) -> String {
    let regular = with_end_replaced(&without_diacritics(word), CHANGED_ENDINGS);
    with_end_replaced(stem(&regular), CHANGED_STEM_ENDS).chars().take(SEARCH_KEY_LETTERS).collect()
}

/// Makes the first replacement that fits and leaves a word of some length.
fn with_end_replaced(word: &str, replacements: &[(&str, &str)]) -> String {
    let mut replaced = replacements.iter().filter_map(|(end, new)| Some(format!("{}{new}", word.strip_suffix(end)?)));
    replaced.find(|new| new.len() > SHORTEST_STEM || new.len() == word.len()).unwrap_or_else(|| word.to_owned())
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn the_forms_of_a_word_share_a_stem() {
        assert_eq!(["karny", "karnego", "karnymi"].map(stem), ["karn"; 3]);
        assert_eq!(stem("ego"), "ego");
        assert_eq!(search_terms("Zobowiązanie zobowiązuje"), ["zobowi"; 2]);
    }

    #[test]
    fn a_search_key_survives_changes_in_the_stem_and_the_loss_of_diacritics() {
        let words = [
            "wniosek wniosku wniosków",
            "pozew pozwu pozwem",
            "szkoda szkodzie szkód szkode",
            "sąd sądzie sądów sadu",
            "spółka spółce spółek spolki",
            "skarga skardze skarg",
            "najem najmu najmie",
            "akt akcie aktu",
            "umowa umów umowie",
            "weksel weksla",
            "zachowek zachowku",
            "zachowanie zachowaniu",
            "roszczeń roszczenia roszczeniami",
        ];
        let keys = words.map(|forms| forms.split(' ').map(search_key).collect::<BTreeSet<_>>());
        assert!(keys.iter().all(|of_word| of_word.len() == 1), "{keys:?}");
        assert_eq!(keys.iter().collect::<BTreeSet<_>>().len(), words.len());
    }
}
