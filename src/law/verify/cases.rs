//! Texts made to fool a verifier, and honest ones, each with its right verdicts.
//! The truth is read straight from a print, never from the verifier's own look-ups.

use chrono::NaiveDate;
use rustc_hash::FxHashMap;

use super::Law;
use super::alterations::{Specimen, altered, specimens};
use crate::law::act::ActId;
use crate::law::citation::CitedProvision;
use crate::law::labels::without_labels;
use crate::law::print::{Print, Provision, Status};
use crate::law::unit::{Level, Number, Unit};
use crate::law::verdict::Verdict;
use crate::text::keywords::keywords;
use crate::text::seed_of;
use crate::text::words::Words;

keywords! {
    pub enum Kind {
        Bare = "bare_citation",
        Exact = "exact_quotation",
        Ellipsis = "ellipsis",
        Altered = "altered_word",
        Neighbour = "neighbours_words",
        Index = "flattened_index",
        Invented = "invented_beside_honest",
        Repealed = "repealed",
        Outdated = "outdated_wording",
        Future = "future_wording",
        NotHeld = "act_not_held",
    }
}

impl Kind {
    pub const ALL: [Self; 11] = [
        Self::Bare,
        Self::Exact,
        Self::Ellipsis,
        Self::Altered,
        Self::Neighbour,
        Self::Index,
        Self::Invented,
        Self::Repealed,
        Self::Outdated,
        Self::Future,
        Self::NotHeld,
    ];
}

/// Confidences are fitted on one part of the cases, and measured on the other. No article is in both.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Fitted,
    Tested,
}

#[derive(Debug, Clone)]
pub struct Case {
    pub kind: Kind,
    /// The provision that it was made from.
    pub source: CitedProvision,
    pub text: String,
    pub day: NaiveDate,
    pub verdicts: Vec<Verdict>,
}

pub struct Generator<'a> {
    law: &'a Law,
    specimens: Vec<Specimen<'a>>,
    /// By print and unit, as on the print's own day.
    provisions: FxHashMap<(&'a str, &'a Unit), &'a Provision>,
}

impl<'a> Generator<'a> {
    pub fn new(law: &'a Law, seed: u64) -> Self {
        let current = |print: &'a Print| {
            print.provisions.iter().filter(|it| it.covers(print.as_of)).map(|it| ((print.id.as_str(), &it.unit), it))
        };
        Self { law, specimens: specimens(law, seed), provisions: law.statutes.prints().flat_map(current).collect() }
    }

    pub fn cases(&self, kind: Kind, part: Part) -> impl Iterator<Item = Case> {
        let is_in_part = move |it: &&Specimen| {
            seed_of(it.provision.unit.article().as_str()).is_multiple_of(2) == (part == Part::Fitted)
        };
        self.specimens.iter().filter(is_in_part).filter_map(move |specimen| {
            let (text, day, verdicts) = self.case(kind, specimen)?;
            Some(Case { kind, source: specimen.citation(), text, day, verdicts })
        })
    }

    fn case(&self, kind: Kind, specimen: &Specimen) -> Option<(String, NaiveDate, Vec<Verdict>)> {
        let Specimen { print, provision, draw } = specimen;
        let name = |unit: &Unit| self.law.short_name(&specimen.citation_of(unit.clone()));
        let (unit, day) = (&provision.unit, specimen.day());
        let text_in = |print: &'a Print, unit: &Unit| {
            self.provisions.get(&(print.id.as_str(), unit)).and_then(|it| it.full_text.as_deref())
        };
        let latest = self.law.statutes.prints().find(|it| it.id == print.id)?;
        let earlier = || self.law.statutes.prints().find(|it| it.act.is_same(&print.act) && it.as_of < day);
        let quoting =
            |unit: &Unit, words: &str, day, verdict| Some((quoting(&name(unit), words, *draw), day, vec![verdict]));
        let misquoting = |unit: &Unit, true_text: &str, words: &str, day| {
            quoting(unit, words, day, Verdict::Misquoted).filter(|_| !has_words(true_text, words))
        };
        // Lawyers do not cite a dash.
        let is_in_force = provision.status == Status::InForce && unit.level() <= Level::Letter;
        let own = specimen.plain_text().filter(|_| is_in_force);
        match kind {
            Kind::Bare if is_in_force => {
                Some((format!("Podstawą rozstrzygnięcia jest {}", name(unit)), day, vec![Verdict::Ok]))
            }
            Kind::Exact => quoting(unit, own?, day, Verdict::Ok),
            Kind::Ellipsis => {
                let words: Vec<&str> = own?.split(' ').collect();
                let (head, rest) = words.split_at_checked(4)?;
                let (left_out, tail) = rest.split_at_checked(3).filter(|(_, tail)| tail.len() > 2)?;
                let gap = ["(…)", "[…]", "…", "(...)"][*draw as usize % 4];
                quoting(unit, &[head, &[gap], tail].concat().join(" "), day, Verdict::Ok)
                    .filter(|_| !left_out.contains(&"nie"))
            }
            Kind::Altered => quoting(unit, &altered(own?, *draw)?, day, Verdict::Misquoted),
            Kind::Neighbour if unit.level() == Level::Article => {
                let next = Unit::of_article(Number::new(&(unit.article().base() + 1).to_string()));
                misquoting(&next, text_in(latest, &next)?, own?, day)
            }
            Kind::Index if unit.article().has_index() => {
                let flat = Unit::of_article(Number::new(&unit.article().flattened()));
                let flat_text = text_in(latest, &flat)?;
                match flat_text.lines().next().filter(|line| draw % 2 == 0 && line.split(' ').count() > 6) {
                    Some(line) => misquoting(unit, own?, line, day),
                    None => misquoting(&flat, flat_text, own?, day),
                }
            }
            Kind::Invented if is_in_force => {
                let mut cited =
                    [(name(unit), Verdict::Ok), (name(&specimen.invented_twin(self.law)?.unit), Verdict::NotFound)];
                cited.rotate_left(*draw as usize % 2);
                let [(first, a), (second, b)] = cited;
                Some((format!("Roszczenie wynika z {first}, a ponadto z {second}"), day, vec![a, b]))
            }
            Kind::Repealed if provision.status == Status::Repealed && unit.level() <= Level::Letter => {
                Some((format!("W sprawie stosuje się {}", name(unit)), day, vec![Verdict::NotInForce]))
            }
            Kind::Outdated => {
                misquoting(unit, own?, text_in(earlier()?, unit).filter(|text| !text.contains(['„', '”']))?, day)
            }
            Kind::Future => match text_in(earlier()?, unit) {
                Some(then) => misquoting(unit, then, own?, earlier()?.as_of),
                None if self.provisions.contains_key(&(earlier()?.id.as_str(), unit)) => None,
                None => quoting(unit, own?, earlier()?.as_of, Verdict::NotInForce),
            },
            Kind::NotHeld if unit.level() == Level::Article => {
                let is_held = |id: &ActId| self.law.statutes.prints().any(|print| print.act.id() == Some(id));
                let absent: Vec<&ActId> =
                    self.law.registry.ids().filter(|id| !is_held(id) && !id.is_european()).collect();
                let act = self.law.registry.get(absent.get(*draw as usize % absent.len().max(1))?)?;
                Some((format!("Zob. {unit} {}", act.name.in_citation()), day, vec![Verdict::Unchecked]))
            }
            _ => None,
        }
    }
}

/// Whether `words` stand in `text` as they are, but for spaces, labels, punctuation and whether an index is raised.
fn has_words(text: &str, words: &str) -> bool {
    let letters = |text: &str| Words::of(&without_labels(text)).iter().collect::<String>().replace('^', "");
    letters(text).contains(&letters(words))
}

fn quoting(cited: &str, words: &str, draw: u64) -> String {
    let [open, close] =
        [["„", "”"], ["\"", "\""], ["“", "”"], ["«", "»"], ["„", "\""], [",,", "''"]][(draw / 7 % 6) as usize];
    let quotation = format!("{open}{}{close}", words.trim_end_matches('.'));
    match draw / 11 % 5 {
        0 => format!("Zgodnie z {cited} {quotation}."),
        1 => format!("Jak stanowi {cited}: {quotation}."),
        2 => format!("Reguła jest jasna: {quotation} ({cited})."),
        3 => format!("Zastosowanie ma {cited}, zgodnie z którym {quotation}. Dlatego żądanie jest zasadne."),
        _ => format!("Należy wskazać {cited}, który brzmi:\n{quotation}"),
    }
}
