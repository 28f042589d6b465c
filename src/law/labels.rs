//! Tells a provision's words from the labels that number them.

use std::borrow::Cow;

use regex::Captures;

use super::citation::{INDEX, plain_index};
use crate::text::regex;
use crate::text::words::is_plain_lower_case;

/// A regular expression for the number in a label: `5`, `178a`, `385^1`.
const LABEL_NUMBER: &str = r"[0-9]{1,4}[a-zł]{0,4}(?:\^[0-9]{1,3}[a-z]{0,3})?";
/// A citation that introduces a quotation ends within this many bytes.
const LEADING_CITATION_BYTES: usize = 120;

/// `text` without `Art. 5.`, `§ 2.`, `3.`, `4)` and `a)` where they are labels and not references,
/// without `(uchylony)` in place of a part, and with every index spelled with `^`.
pub fn without_labels(text: &str) -> Cow<'_, str> {
    if !may_have_label_or_index(text) {
        return text.into();
    }
    let indexed = regex!(format!("([0-9][a-z]{{0,3}})({INDEX})"));
    let text = indexed.replace_all(text, |found: &Captures| format!("{}{}", &found[1], plain_index(&found[2])));
    let text = regex!(r"\((?:uchylon|pominięt|skreślon|utracił)[a-z ]{0,8}\)").replace_all(&text, ".");
    without_numbering(without_leading_citation(&text)).into()
}

fn may_have_label_or_index(text: &str) -> bool {
    // No numeral starts with the bytes that Polish letters do. A loop that never ends early tests many bytes at once.
    let may_be_telling = |byte: u8| byte.is_ascii_digit() | (byte == b')') | (byte == 0xc2) | (byte > 0xc5);
    let is_telling = |character: char| character == ')' || (!is_plain_lower_case(character) && character.is_numeric());
    text.bytes().fold(false, |found, byte| found | may_be_telling(byte)) && text.contains(is_telling)
}

/// Drops each label that ends in a dot and starts a sentence, or ends in a bracket that nothing opened.
fn without_numbering(text: &str) -> String {
    let label = regex!(format!(r"(?:Art\. ?|§ ?|Ust\. ?)?{LABEL_NUMBER}\.|(?:{LABEL_NUMBER}|[a-zł]{{1,2}})\)"));
    let mut kept = String::new();
    let mut copied_to = 0;
    let mut seen_to = 0;
    let mut open_brackets = 0;
    for found in label.find_iter(text) {
        open_brackets = open_brackets_after(&text[seen_to..found.start()], open_brackets);
        seen_to = found.end();
        let before = &text[copied_to..found.start()];
        let after = &text[found.end()..];
        let stands_alone =
            !before.ends_with(char::is_alphanumeric) && !after.starts_with(|it: char| it.is_ascii_digit());
        let is_label = if found.as_str().ends_with(')') {
            let closes_bracket = open_brackets > 0;
            open_brackets = open_brackets.saturating_sub(1);
            !closes_bracket
        } else {
            starts_sentence(before) && !after.trim_start().is_empty()
        };
        if stands_alone && is_label {
            kept.push_str(before);
            copied_to = found.end();
        }
    }
    kept + &text[copied_to..]
}

/// How many round brackets are open after `text`, if `open` were before it.
fn open_brackets_after(text: &str, mut open: usize) -> usize {
    for byte in text.bytes() {
        match byte {
            b'(' => open += 1,
            b')' => open = open.saturating_sub(1),
            _ => {}
        }
    }
    open
}

/// Drops `Art. 6 § 2 k.k.:` or `§ 2` from before a quotation.
fn without_leading_citation(text: &str) -> &str {
    let citation = regex!(
        r#"(?x) ^[\s„"“*]* (?: (?i:art\.?|§|ust\.?|pkt\.?) \s* [0-9][0-9a-zł^]* [.)]? \s* )+
          (?: (?:[kK]\.\s?(?:[a-z]\.\s?|i\s)+ | K[A-Z]{1,3}\b) \s* )? [-–—:]? \s* (?<quotation>[„"“]?\p{Lu})"#
    );
    let head = &text[..text.floor_char_boundary(LEADING_CITATION_BYTES)];
    if !head.contains(|it: char| it.is_ascii_digit()) {
        return text;
    }
    match citation.captures(head).and_then(|found| found.name("quotation")) {
        Some(quotation) => &text[quotation.start()..],
        None => text,
    }
}

/// Whether a sentence can start after `before`.
fn starts_sentence(before: &str) -> bool {
    let ends_line = before.trim_end_matches(' ').ends_with('\n');
    let before = before.trim_end_matches(|it: char| it.is_whitespace() || "„\"“*".contains(it));
    if before.is_empty() {
        return true;
    }
    let ends_sentence = ends_line || before.ends_with(['.', ':', ')', '”']);
    ends_sentence && !ends_in_marker(before)
}

/// Whether `text` ends in an abbreviation that a number must follow.
pub fn ends_in_marker(text: &str) -> bool {
    const MARKERS: [&str; 12] =
        ["art.", "Art.", "ust.", "poz.", "pkt", "pkt.", "lit.", "zd.", "str.", "§", "Dz.", "U."];
    let ends_word = |before: &str| before.chars().next_back().is_none_or(|it| it.is_whitespace() || it == '(');
    MARKERS.iter().filter_map(|marker| text.strip_suffix(marker)).any(ends_word)
}

/// The sentence of a provision that `zd. N` means, counted from 1.
pub fn sentence(text: &str, number: u32) -> Option<&str> {
    let index = (number as usize).checked_sub(1)?;
    let after_dots = regex!(r"\.\s+\p{Lu}").find_iter(text).map(|stop| stop.start() + 1);
    let mut bounds = vec![0];
    bounds.extend(after_dots.filter(|&end| !ends_in_marker(&text[..end])));
    bounds.push(text.len());
    let ends = bounds.windows(2).nth(index)?;
    Some(text[ends[0]..ends[1]].trim())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words_without_labels(text: &str) -> String {
        without_labels(text).split_whitespace().collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn labels_go_and_references_stay() {
        assert_eq!(words_without_labels("§ 1. Smok ma: 1) ogon; 2) łeb."), "Smok ma: ogon; łeb.");
        assert_eq!(words_without_labels("Art. 6 § 2 k.k.: Smok lata."), "Smok lata.");
        assert_eq!(words_without_labels("Stosuje się art. 5¹ (zob. pkt 2)."), "Stosuje się art. 5^1 (zob. pkt 2).");
    }

    #[test]
    fn sentences_are_counted_from_one_and_do_not_end_at_a_marker() {
        let text = "Ogłasza się w Dz. U. Nr 5. Smok lata.";
        assert_eq!(sentence(text, 1), Some("Ogłasza się w Dz. U. Nr 5."));
        assert_eq!(sentence(text, 2), Some("Smok lata."));
        assert_eq!(sentence(text, 0), None);
        assert_eq!(sentence(text, 3), None);
    }
}
