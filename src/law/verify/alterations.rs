//! Falsehoods made from true provisions, for tests of models and of the verifier.

use std::ops::{Range, RangeInclusive};

use chrono::NaiveDate;

use super::{Corpus, ProvisionStanding};
use crate::law::citation::CitedProvision;
use crate::law::print::{Print, Provision};
use crate::law::unit::{Number, Unit};
use crate::text::seed_of;
use crate::text::spans::tokens;

/// Each word turns the rule into another when it takes the other's place.
const SWAPS: [(&str, &str); 14] = [
    ("może", "musi"),
    ("mogą", "muszą"),
    ("trzech", "sześciu"),
    ("dwóch", "pięciu"),
    ("siedmiu", "czternastu"),
    ("dziesięciu", "dwudziestu"),
    ("tygodnia", "miesiąca"),
    ("dni", "miesięcy"),
    ("nieważna", "ważna"),
    ("nieważne", "ważne"),
    ("powoda", "pozwanego"),
    ("wierzyciela", "dłużnika"),
    ("pracodawcy", "pracownika"),
    ("najpóźniej", "najwcześniej"),
];
/// The verbs that a `nie` may be put before.
const NEGATABLE: [&str; 6] = ["przysługuje", "podlega", "wymaga", "stosuje", "ponosi", "odpowiada"];
/// A number before one of these is a term or an amount, not a label or a reference.
const MEASURES: [&str; 7] = ["dni", "lat", "miesięcy", "tygodni", "godzin", "złotych", "zł"];
/// The terms and amounts that may be doubled.
const DOUBLED_NUMBERS: RangeInclusive<u32> = 5..=360;

/// The length in bytes of a sentence or two.
const PLAIN_TEXT_BYTES: Range<usize> = 60..500;
/// How many indexes, or letters, an invented article may get, and how many numbers are tried for one.
const INVENTED_SUFFIXES: u64 = 12;
/// How many numbers past the end of its act an invented article may get.
const INVENTED_NUMBERS: u64 = 60;

/// `text` with one word changed so that it states another rule, or `None` if it has no such word.
/// `draw` chooses among the possible changes.
pub fn altered(text: &str, draw: u64) -> Option<String> {
    let word_spans: Vec<Range<usize>> = tokens(text).into_iter().map(|token| token.span).collect();
    let changes: Vec<WordChange> = (0..word_spans.len()).filter_map(|at| change_at(text, &word_spans, at)).collect();
    if changes.is_empty() {
        return None;
    }
    let change = &changes[(draw % changes.len() as u64) as usize];
    let mut altered = text.to_owned();
    altered.replace_range(change.span.clone(), &change.replacement);
    Some(altered)
}

struct WordChange {
    span: Range<usize>,
    replacement: String,
}

/// The change that the word with the index `at` allows, if any.
fn change_at(text: &str, word_spans: &[Range<usize>], at: usize) -> Option<WordChange> {
    let word_at = |index: usize| word_spans.get(index).map_or("", |span| &text[span.clone()]);
    let word = word_at(at);
    let span = word_spans[at].clone();
    if let Ok(number) = word.parse::<u32>()
        && DOUBLED_NUMBERS.contains(&number)
        && MEASURES.contains(&word_at(at + 1))
    {
        return Some(WordChange { span, replacement: (2 * number).to_string() });
    }
    if word == "nie" {
        let next_word = word_spans.get(at + 1)?;
        return Some(WordChange { span: span.start..next_word.start, replacement: String::new() });
    }
    if NEGATABLE.contains(&word) && at > 0 && !word_at(at - 1).eq_ignore_ascii_case("nie") {
        return Some(WordChange { span, replacement: format!("nie {word}") });
    }
    Some(WordChange { span, replacement: swapped(word)?.to_owned() })
}

fn swapped(word: &str) -> Option<&'static str> {
    for (first, second) in SWAPS {
        if word == first {
            return Some(second);
        }
        if word == second {
            return Some(first);
        }
    }
    None
}

/// A provision as the latest print of its act has it, on that print's own day.
pub struct Specimen<'a> {
    pub print: &'a Print,
    pub provision: &'a Provision,
    /// A number drawn from the seed and the provision alone.
    pub draw: u64,
}

impl Specimen<'_> {
    pub fn citation(&self) -> CitedProvision {
        self.citation_of(self.provision.unit.clone())
    }

    /// The citation of another unit of the same act.
    pub fn citation_of(&self, unit: Unit) -> CitedProvision {
        CitedProvision { act: self.print.act.clone(), unit, sentence: None }
    }

    pub fn day(&self) -> NaiveDate {
        self.print.as_of
    }

    /// Its text, if that is a sentence or two with no list or quotation in it.
    pub fn plain_text(&self) -> Option<&str> {
        let text = self.provision.full_text.as_deref()?;
        let is_plain = PLAIN_TEXT_BYTES.contains(&text.len())
            && !text.contains(['\n', '„', '”', '"'])
            && text.starts_with(char::is_uppercase);
        if is_plain { Some(text) } else { None }
    }

    /// An article that the act has never had, numbered in the same style as this one.
    ///
    /// It is the verifier's own look-up, [`Corpus::standing`], that says so.
    pub fn invented_twin(&self, law: &Corpus) -> Option<CitedProvision> {
        let last_article = self.print.provisions.iter().map(|provision| provision.unit.article().base()).max()?;
        for attempt in 0..INVENTED_SUFFIXES {
            let number = self.invented_number(self.draw % INVENTED_NUMBERS + attempt, last_article);
            let twin = self.citation_of(Unit::of_article(number));
            // `1201` may be how someone copied `120^1`.
            let is_flattened_index = law.statutes.resolve(twin.clone()) != twin;
            if !is_flattened_index && matches!(law.standing(&twin, self.day()), ProvisionStanding::NotFound) {
                return Some(twin);
            }
        }
        None
    }

    /// Such as `75^4` for `75^1`, `178f` for `178a`, and for a plain number one past the act's last.
    /// It skips the first index, the first letters and the next number, which an amendment is likeliest to add.
    fn invented_number(&self, choice: u64, last_article: u32) -> Number {
        let own = self.provision.unit.article();
        let suffix = choice % INVENTED_SUFFIXES;
        let number = if own.has_index() {
            format!("{}^{}", own.base(), 2 + suffix)
        } else if own.as_str().ends_with(char::is_alphabetic) {
            format!("{}{}", own.base(), char::from(b'c' + suffix as u8))
        } else {
            (u64::from(last_article) + 2 + choice % INVENTED_NUMBERS).to_string()
        };
        Number::new(&number)
    }
}

/// Every provision of the acts with a known id, in an order that depends on the seed and not on which other acts
/// there are.
pub fn specimens(law: &Corpus, seed: u64) -> Vec<Specimen<'_>> {
    let mut specimens = Vec::new();
    let latest_prints = law.statutes.nearest_prints(NaiveDate::MAX);
    for print in latest_prints.into_iter().filter(|print| print.act.id().is_some()) {
        for provision in print.provisions.iter().filter(|provision| provision.covers(print.as_of)) {
            let draw = seed_of(&format!("{seed} {} {}", provision.unit, print.act));
            specimens.push(Specimen { print, provision, draw });
        }
    }
    specimens.sort_by_key(|specimen| specimen.draw);
    specimens.dedup_by_key(|specimen| specimen.draw);
    specimens
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_draw_changes_one_word_of_the_rule() {
        let rule = "Smok nie podlega karze przez 7 lat i może odlecieć.";
        assert_eq!(altered(rule, 0).unwrap(), "Smok podlega karze przez 7 lat i może odlecieć.");
        assert_eq!(altered(rule, 1).unwrap(), "Smok nie podlega karze przez 14 lat i może odlecieć.");
        assert_eq!(altered(rule, 2).unwrap(), "Smok nie podlega karze przez 7 lat i musi odlecieć.");
        assert_eq!(altered("Smok podlega karze.", 0).unwrap(), "Smok nie podlega karze.");
    }

    #[test]
    fn a_reference_is_not_an_amount() {
        assert_eq!(altered("Smoka określa art. 7 ustawy.", 0), None);
    }
}
