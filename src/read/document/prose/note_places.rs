//! Where in its sentence a note is put, so that it cuts neither a quotation nor a phrase. Places are in bytes.

use std::ops::Range;

use crate::text::regex;
use crate::text::spans::sentences;

/// A quotation mark that is not closed within this many bytes opens nothing.
const LONGEST_QUOTATION: usize = 5_000;
/// A note moves no further than this to the end of its sentence.
const LONGEST_MOVE: usize = 1_000;
/// The end of an abbreviation is sought within this many bytes.
const ABBREVIATION_BYTES: usize = 8;

#[derive(Debug, Clone, Copy)]
pub struct NotePlace {
    pub byte: usize,
    /// Whether the sentence ends in an abbreviation's dot, and so needs another after the note.
    pub needs_full_stop: bool,
    /// Whether the note is on the quotation that ends here. It may be its source, so it comes before any other.
    pub is_on_quotation: bool,
}

impl NotePlace {
    fn at(byte: usize) -> Self {
        Self { byte, needs_full_stop: false, is_on_quotation: false }
    }
}

pub struct NotePlaces<'a> {
    body: &'a str,
    /// With their marks, and without those within another.
    quotations: Vec<Range<usize>>,
    /// Those within a quotation are left out.
    sentence_ends: Vec<usize>,
}

impl<'a> NotePlaces<'a> {
    pub fn of(body: &'a str) -> Self {
        let mut places = Self { body, quotations: quotations_in(body), sentence_ends: Vec::new() };
        // A line that is only wrapped ends no sentence.
        let unwrapped = regex!(r"\n+").replace_all(body, |breaks: &regex::Captures| match &breaks[0] {
            "\n" => " ".to_owned(),
            paragraph_end => paragraph_end.to_owned(),
        });
        let ends = sentences(&unwrapped).into_iter().map(|sentence| body[..sentence.end].trim_end().len());
        places.sentence_ends = ends.filter(|&end| places.quotation_around(end).is_none()).collect();
        places
    }

    /// A note on a quotation follows it, and one at the end of a clause stays there unless that leads up to a
    /// quotation. Any other goes to the end of its sentence.
    pub fn for_mark(&self, mark: usize) -> NotePlace {
        let before_punctuation = self.body[..mark].trim_end_matches(['.', ',', ';']).len();
        if let Some(quotation) = self.quotation_around(before_punctuation.saturating_sub(1)) {
            return NotePlace { is_on_quotation: true, ..NotePlace::at(quotation.end) };
        }
        let next_end = self.sentence_ends.get(self.sentence_ends.partition_point(|&end| end < mark));
        let Some(&sentence_end) = next_end.filter(|&&end| end - mark <= LONGEST_MOVE) else {
            return NotePlace::at(mark);
        };
        let next_quotation = self.quotations.get(self.quotations.partition_point(|it| it.start < mark));
        let leads_to_quotation = next_quotation.is_some_and(|quotation| quotation.start < sentence_end);
        let clause_end = self.body[..mark].strip_suffix([',', ';']).map_or(mark, str::len);
        if self.body[clause_end..].starts_with([',', ';']) && !leads_to_quotation {
            return NotePlace::at(clause_end);
        }
        self.before_stop(sentence_end)
    }

    fn quotation_around(&self, byte: usize) -> Option<&Range<usize>> {
        let next = self.quotations.get(self.quotations.partition_point(|quotation| quotation.end <= byte))?;
        (next.start < byte).then_some(next)
    }

    fn before_stop(&self, sentence_end: usize) -> NotePlace {
        let sentence = &self.body[..sentence_end];
        let tail = &sentence[sentence.ceil_char_boundary(sentence_end.saturating_sub(ABBREVIATION_BYTES))..];
        if regex!(r"(?:\.\p{L}{1,3}|\s\p{L})\.$").is_match(tail) {
            return NotePlace { needs_full_stop: true, ..NotePlace::at(sentence_end) };
        }
        NotePlace::at(sentence.strip_suffix(['.', '?', '!']).unwrap_or(sentence).len())
    }
}

fn quotations_in(text: &str) -> Vec<Range<usize>> {
    let mut found = Vec::<Range<usize>>::new();
    let mut open_marks = Vec::new();
    for mark in regex!(r#"[„“”"«»]|,,"#).find_iter(text) {
        let follows_space = text[..mark.start()].chars().next_back().is_none_or(|it| it.is_whitespace() || it == '(');
        if matches!(mark.as_str(), "„" | ",,") || (follows_space && mark.as_str() != "”") {
            open_marks.push(mark.start());
        } else if let Some(start) = open_marks.pop().filter(|start| mark.end() - start <= LONGEST_QUOTATION) {
            found.truncate(found.partition_point(|inner| inner.start < start));
            found.push(start..mark.end());
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    /// The text with its `*` moved to where the note goes.
    fn placed(marked: &str) -> String {
        let mut body = marked.replace('*', "");
        let place = NotePlaces::of(&body).for_mark(marked.find('*').unwrap());
        body.insert_str(place.byte, if place.needs_full_stop { "*." } else { "*" });
        body
    }

    #[test]
    fn a_note_stays_in_its_sentence_and_out_of_quotations() {
        for (marked, expected) in [
            ("„Smok* lata. Bywa «zły»”, a kot nie.", "„Smok lata. Bywa «zły»”*, a kot nie."),
            ("Mówi: „smok lata”.* Kot nie.", "Mówi: „smok lata”*. Kot nie."),
            ("Smok lata.* Kot nie.", "Smok lata*. Kot nie."),
            ("Smok lata,* a kot nie.", "Smok lata*, a kot nie."),
            ("Smok* lata\nnisko. Kot nie.", "Smok lata\nnisko*. Kot nie."),
            (
                "Ustawa*, jak wiemy, mówi: „Lata. Zionie”. Kot nie.",
                "Ustawa, jak wiemy, mówi: „Lata. Zionie”*. Kot nie.",
            ),
            ("Zob. art. 5 k.c.* Kot nie.", "Zob. art. 5 k.c.*. Kot nie."),
            ("Smoki*\n\nKot nie.", "Smoki*\n\nKot nie."),
            ("„Otwarty smok* lata. Kot „mruczy”.", "„Otwarty smok lata*. Kot „mruczy”."),
            ("*", "*"),
        ] {
            assert_eq!(placed(marked), expected);
        }
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::with_cases(300) })]

        #[test]
        fn a_note_anywhere_in_any_text_has_a_place(before in "[„”\"«ż.,; \nAk]{0,20}", after in "[„”\"»ż.,; \nAk]{0,20}") {
            let body = format!("{before}{after}");
            prop_assert!(body.is_char_boundary(NotePlaces::of(&body).for_mark(before.len()).byte));
        }
    }
}
