//! A pattern by which a harness, in Python, tells whether a reply names the right act.

use crate::law::act::ActId;
use crate::law::registry::Registry;
use crate::text::stem::stem;
use crate::text::words::Words;

/// A Python regular expression that finds any of the act's names in a legal basis that is in lower case.
pub fn act_pattern(id: &ActId, registry: &Registry) -> String {
    let mut patterns = vec![format!(r"\b{}\b", id.to_string().to_lowercase())];
    if let Some(act) = registry.get(id) {
        patterns.extend(act.abbreviations.iter().map(|abbreviation| abbreviation_pattern(abbreviation)));
        patterns.extend(act.aliases.iter().map(|alias| title_pattern(alias)));
        patterns.push(title_pattern(&act.name.title));
    }
    patterns.join("|")
}

/// Matches an abbreviation with or without its dots, but not within a longer one: `k.p.` is in neither `k.p.c.` nor
/// `u.k.p.`. The `w` of `k.k. w zw.` is a word, and no part of `k.k.w.`.
fn abbreviation_pattern(abbreviation: &str) -> String {
    const NOT_AFTER_A_LETTER: &str = r"(?<![^\W\d])(?<![^\W\d]\.)(?<!\b[ku]\. )";
    const BETWEEN_LETTERS: &str = r"\.?(?: (?!w ))?";
    const NOT_BEFORE_A_LETTER: &str = r"(?!\w|\.\w\b|\. [achksw]\.)";
    let letters: Vec<String> = Words::of(abbreviation).iter().flat_map(str::chars).map(String::from).collect();
    format!("{NOT_AFTER_A_LETTER}{}{NOT_BEFORE_A_LETTER}", letters.join(BETWEEN_LETTERS))
}

/// Matches a title in any grammatical case. `Kodeks karny` is neither the fiscal nor the executive one.
fn title_pattern(title: &str) -> String {
    let stems: Vec<String> = Words::of(title).iter().map(|word| format!(r"{}\w*", stem(word))).collect();
    format!(r"\b{}\b(?! skarbow| wykonawcz)", stems.join(r"\W+"))
}
