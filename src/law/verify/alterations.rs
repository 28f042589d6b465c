//! Falsehoods made from true provisions, for tests of models and of the verifier.

use chrono::NaiveDate;

use super::{Law, Standing};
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
const NEGATABLE: [&str; 6] = ["przysługuje", "podlega", "wymaga", "stosuje", "ponosi", "odpowiada"];
/// A number before one of these is a term or an amount, not a label or a reference.
const MEASURES: [&str; 7] = ["dni", "lat", "miesięcy", "tygodni", "godzin", "złotych", "zł"];

/// `text` with one word changed so that it states another rule; `None` if it has no such word.
pub fn altered(text: &str, draw: u64) -> Option<String> {
    let words: Vec<_> = tokens(text).into_iter().map(|token| token.span).collect();
    let word = |at: usize| words.get(at).map_or("", |span| &text[span.clone()]);
    let change = |at: usize| {
        let (span, own) = (words[at].clone(), word(at));
        let swapped = SWAPS.iter().find_map(|&(a, b)| (own == a).then_some(b).or((own == b).then_some(a)));
        match own.parse::<u32>() {
            Ok(number @ 5..=360) if MEASURES.contains(&word(at + 1)) => Some((span, (2 * number).to_string())),
            _ if own == "nie" => Some((span.start..words.get(at + 1)?.start, String::new())),
            _ if NEGATABLE.contains(&own) && at > 0 && !word(at - 1).eq_ignore_ascii_case("nie") => {
                Some((span, format!("nie {own}")))
            }
            _ => swapped.map(|other| (span, other.to_owned())),
        }
    };
    let changes: Vec<_> = (0..words.len()).filter_map(change).collect();
    let (span, words) = changes.get((draw % changes.len().max(1) as u64) as usize)?;
    Some([&text[..span.start], words, &text[span.end..]].concat())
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

    pub fn citation_of(&self, unit: Unit) -> CitedProvision {
        CitedProvision { act: self.print.act.clone(), unit, sentence: None }
    }

    pub fn day(&self) -> NaiveDate {
        self.print.as_of
    }

    /// Its text, if that is a sentence or two with no list in it.
    pub fn plain_text(&self) -> Option<&str> {
        let is_plain = |text: &&str| {
            (60..500).contains(&text.len())
                && !text.contains(['\n', '„', '”', '"'])
                && text.starts_with(char::is_uppercase)
        };
        self.provision.full_text.as_deref().filter(is_plain)
    }

    /// An article that the act has never had, numbered in the same style as this one.
    pub fn invented_twin(&self, law: &Law) -> Option<CitedProvision> {
        let own = self.provision.unit.article();
        let (base, last) = (own.base(), self.print.provisions.iter().map(|it| it.unit.article().base()).max()?);
        let number = |step: u64| match own.as_str() {
            text if text.contains('^') => format!("{base}^{}", 2 + step % 12),
            text if text.ends_with(char::is_alphabetic) => format!("{base}{}", char::from(b'c' + (step % 12) as u8)),
            _ => (u64::from(last) + 2 + step % 60).to_string(),
        };
        let candidates =
            (0..12).map(|step| self.citation_of(Unit::of_article(Number::new(&number(self.draw % 60 + step)))));
        // `1201` may be how someone copied `120^1`.
        candidates
            .map(|it| (law.statutes.resolve(it.clone()), it))
            .find(|(resolved, own)| resolved == own && matches!(law.standing(own, self.day()), Standing::NotFound))
            .map(|(_, own)| own)
    }
}

/// Every provision of the acts with a known id, in an order that depends on the seed and not on which other acts there are.
pub fn specimens(law: &Law, seed: u64) -> Vec<Specimen<'_>> {
    let mut specimens = Vec::new();
    for print in law.statutes.nearest_prints(NaiveDate::MAX).into_iter().filter(|print| print.act.id().is_some()) {
        for provision in print.provisions.iter().filter(|provision| provision.covers(print.as_of)) {
            specimens.push(Specimen {
                print,
                provision,
                draw: seed_of(&format!("{seed} {} {}", provision.unit, print.act)),
            });
        }
    }
    specimens.sort_by_key(|specimen| specimen.draw);
    specimens.dedup_by_key(|specimen| specimen.draw);
    specimens
}
