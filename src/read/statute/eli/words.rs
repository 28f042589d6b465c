//! The running text of ELI's HTML, spelled as the Journal's PDF spells it.

use scraper::ElementRef;

use crate::read::statute::body::Footnotes;
use crate::read::statute::markup::{self, Child, RunningText, has_class};
use crate::read::statute::paragraphs::MarkedWords;
use crate::sites::html;
use crate::text::regex;

/// All the words within an element on one line, with the labels of any units among them.
pub fn of(element: ElementRef) -> MarkedWords {
    of_children([Child::Element(element)])
}

pub fn of_children<'a>(children: impl IntoIterator<Item = Child<'a>>) -> MarkedWords {
    let mut text = RunningText::default();
    for child in children {
        collect(child, &mut text);
    }
    with_dashes(text.finish())
}

fn collect(child: Child, text: &mut RunningText) {
    let element = match child {
        Child::Text(words) => return text.push(words),
        Child::Element(element) => element,
    };
    if has_class(element, "gloss-link") {
        if let Some(number) = html::first(element, "sup").and_then(footnote_number) {
            text.push_mark(&number);
        }
    } else if element.value().name() == "sup" {
        collect_raised(element, text);
    } else if has_class(element, "qmark-cls") || has_class(element, "trailer") {
        text.drop_last_space();
        text.push(&html::words(element));
    } else if !has_class(element, "gloss-section") {
        let gap = markup::is_block(element).then_some(Child::Text(" "));
        for child in gap.into_iter().chain(markup::children(element)).chain(gap) {
            collect(child, text);
        }
    }
}

/// Raised text is an index, a footnote's mark that lacks its link, or an index with a linked mark in it.
fn collect_raised(raised: ElementRef, text: &mut RunningText) {
    for child in markup::children(raised) {
        match child {
            Child::Text(words) => match words.trim().strip_suffix(')') {
                Some(number) if number.chars().all(char::is_alphanumeric) => text.push_mark(number),
                _ => text.push_index(words),
            },
            Child::Element(link) if has_class(link, "gloss-link") => collect(child, text),
            Child::Element(emphasis) => collect_raised(emphasis, text),
        }
    }
}

/// `12` for an element that reads `12)`.
fn footnote_number(mark: ElementRef) -> Option<String> {
    Some(regex!(r"\w+").find(&html::words(mark))?.as_str().to_owned())
}

/// The footnotes of one part of the page. Each stands in its marks, and again in a list at the end.
pub fn footnotes_in(part: ElementRef) -> Footnotes {
    let mut footnotes = Footnotes::new();
    for footnote in html::select(part, ".gloss-link, .gloss") {
        let mut halves = footnote.child_elements();
        if let (Some(number), Some(words)) = (halves.next().and_then(footnote_number), halves.next()) {
            footnotes.entry(number).or_insert_with(|| of(words).text);
        }
    }
    footnotes
}

/// ELI has a hyphen for every dash. This puts the dashes back.
fn with_dashes(mut words: MarkedWords) -> MarkedWords {
    let hyphens = words.text.match_indices('-').map(|(offset, _)| offset);
    let dashes: Vec<usize> = hyphens.filter(|&at| is_dash(&words.text[..at], &words.text[at + 1..])).collect();
    let growth = '–'.len_utf8() - '-'.len_utf8();
    for mark in &mut words.marks {
        mark.offset += growth * dashes.partition_point(|&dash| dash < mark.offset);
    }
    let restored = |(offset, character)| if dashes.binary_search(&offset).is_ok() { '–' } else { character };
    words.text = words.text.char_indices().map(restored).collect();
    words
}

/// Whether a hyphen between these texts stands alone, or joins the ends of a range such as `3a-5` or `lit. a-c`.
fn is_dash(before: &str, after: &str) -> bool {
    let is_boundary = |character: char| !character.is_alphanumeric();
    let left = before.rsplit(is_boundary).next().unwrap_or_default();
    let right = after.split(is_boundary).next().unwrap_or_default();
    let stands_alone = left.is_empty() && right.is_empty();
    let both_are = |pattern: &regex::Regex| pattern.is_match(left) && pattern.is_match(right);
    stands_alone || both_are(regex!("^[0-9]")) || both_are(regex!("^[a-zł]$")) || both_are(regex!("^[IVXL]+[a-z]?$"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hyphen_is_a_dash_between_spaces_and_in_a_range() {
        let text = "- w art. 3a-5^1 lit. a-c działów I-III - 14-dniowy, biało-czerwony COVID-19";
        let expected = "– w art. 3a–5^1 lit. a–c działów I–III – 14-dniowy, biało-czerwony COVID-19";
        assert_eq!(of_children([Child::Text(text)]).text, expected);
    }
}
