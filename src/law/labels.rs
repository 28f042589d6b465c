//! Tells a provision's words from the labels that number them.

use std::borrow::Cow;

use regex::Captures;

use super::citation::{INDEX, plain_index};
use crate::text::regex;
use crate::text::words::is_plain_lower_case;

/// `text` without `Art. 5.`, `§ 2.`, `3.`, `4)` and `a)` where they are labels and not references,
/// without `(uchylony)` in place of a part, and with every index spelled with `^`.
pub fn without_labels(text: &str) -> Cow<'_, str> {
    let has_label_or_index =
        |character: char| character == ')' || (!is_plain_lower_case(character) && character.is_numeric());
    if !text.contains(has_label_or_index) {
        return text.into();
    }
    let indexed = regex!(format!("([0-9][a-z]{{0,3}})({INDEX})"));
    let text = indexed.replace_all(text, |found: &Captures| format!("{}{}", &found[1], plain_index(&found[2])));
    let text = regex!(r"\((?:uchylon|pominięt|skreślon|utracił)[a-z ]{0,8}\)").replace_all(&text, ".");
    let text = without_leading_citation(&text);

    const NUMBER: &str = r"[0-9]{1,4}[a-zł]{0,4}(?:\^[0-9]{1,3}[a-z]{0,3})?";
    let label = regex!(format!(r"(?:Art\. ?|§ ?|Ust\. ?)?{NUMBER}\.|(?:{NUMBER}|[a-zł]{{1,2}})\)"));
    let (mut kept, mut copied_to, mut seen_to, mut open_brackets) = (String::new(), 0, 0, 0_usize);
    for found in label.find_iter(text) {
        for byte in text[seen_to..found.start()].bytes() {
            open_brackets = (open_brackets + usize::from(byte == b'(')).saturating_sub(usize::from(byte == b')'));
        }
        seen_to = found.end();
        let (before, after) = (&text[copied_to..found.start()], &text[found.end()..]);
        let stands_alone =
            !before.ends_with(char::is_alphanumeric) && !after.starts_with(|it: char| it.is_ascii_digit());
        let is_label = if found.as_str().ends_with(')') {
            let closes_bracket = open_brackets > 0;
            open_brackets -= usize::from(closes_bracket);
            !closes_bracket
        } else {
            starts_sentence(before) && !after.trim_start().is_empty()
        };
        if stands_alone && is_label {
            kept.push_str(before);
            copied_to = found.end();
        }
    }
    (kept + &text[copied_to..]).into()
}

/// Drops `Art. 6 § 2 k.k.:` or `§ 2` from before a quotation.
fn without_leading_citation(text: &str) -> &str {
    let citation = regex!(
        r#"(?x) ^[\s„"“*]* (?: (?i:art\.?|§|ust\.?|pkt\.?) \s* [0-9][0-9a-zł^]* [.)]? \s* )+
          (?: (?:[kK]\.\s?(?:[a-z]\.\s?|i\s)+ | K[A-Z]{1,3}\b) \s* )? [-–—:]? \s* (?<quotation>[„"“]?\p{Lu})"#
    );
    let found = text.get(..text.floor_char_boundary(120)).filter(|head| head.contains(|it: char| it.is_ascii_digit()));
    found.and_then(|head| citation.captures(head)?.name("quotation")).map_or(text, |start| &text[start.start()..])
}

fn starts_sentence(before: &str) -> bool {
    let ends_line = before.trim_end_matches(' ').ends_with('\n');
    let before = before.trim_end_matches(|it: char| it.is_whitespace() || "„\"“*".contains(it));
    before.is_empty() || ((ends_line || before.ends_with(['.', ':', ')', '”'])) && !ends_in_marker(before))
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
    let stops = regex!(r"\.\s+\p{Lu}")
        .find_iter(text)
        .map(|stop| stop.start() + 1)
        .filter(|&end| !ends_in_marker(&text[..end]));
    let bounds: Vec<usize> = std::iter::once(0).chain(stops).chain([text.len()]).collect();
    bounds.windows(2).nth((number as usize).checked_sub(1)?).map(|ends| text[ends[0]..ends[1]].trim())
}
