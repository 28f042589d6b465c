//! Headings in running text, where only their words tell them from a sentence.

use crate::law::division::Division;

/// A run of headings has no more words than this.
const MOST_WORDS: usize = 120;
/// A heading's title may have these words with a full stop.
const ABBREVIATIONS: [&str; 6] = ["r.", "art.", "ust.", "m.st.", "św.", "im."];

/// The headings with which `words` start, and how many words they are. They run to an article or to the end.
pub fn starting(words: &[&str]) -> Option<(Vec<String>, usize)> {
    if !starts_heading(words) {
        return None;
    }
    let length = words.iter().take(MOST_WORDS + 1).take_while(|word| **word != "Art.").count();
    if length > MOST_WORDS {
        return None;
    }
    let starts: Vec<usize> = (0..length).filter(|&start| starts_heading(&words[start..length])).collect();
    let ends = starts.iter().skip(1).copied().chain([length]);
    let headings: Vec<&[&str]> = starts.iter().zip(ends).map(|(&start, end)| &words[start..end]).collect();
    let is_before_article = length < words.len();
    if !is_before_article && headings.iter().any(|heading| ends_like_a_sentence(heading)) {
        return None;
    }
    Some((headings.iter().map(|heading| heading.join(" ")).collect(), length))
}

/// Whether the words are a capitalised kind of division, a number, and then a title or nothing.
fn starts_heading(words: &[&str]) -> bool {
    let [kind, number, rest @ ..] = words else { return false };
    kind.starts_with(char::is_uppercase)
        && rest.first().is_none_or(|title| title.starts_with(|it: char| it.is_uppercase() || "(„".contains(it)))
        && Division::rank_of(kind).is_some()
        && Division::number_of(number).is_some()
}

fn ends_like_a_sentence(heading: &[&str]) -> bool {
    let [_, _, .., last] = heading else { return false };
    last.ends_with('.') && !ABBREVIATIONS.contains(last)
}
