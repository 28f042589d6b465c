//! Whether a claim gives a period, sum or penalty other than the provision's.

use super::facts::{clause_at, is_condition};
use super::worded::{Worded, key, terms};
use super::{CitedRule, ClaimComparison, DoubtKind};
use crate::law::verify::claims::CITED;
use crate::text::quantities::Quantity;
use crate::text::regex;

/// A doubt names no more of the provision's figures than this.
const MOST_FIGURES_NAMED: usize = 6;
/// A word that makes a figure a limit stands within this many words before it.
const LIMIT_WORDS: usize = 3;
/// With no word for a time limit or a penalty, a claim must share this many terms with the provision.
const FEWEST_SHARED_TERMS: usize = 2;
/// If it is not given as the provision's content either, it must share this many.
const RESTATING_TERMS: usize = 5;
/// Another part of the article accounts for a figure if it has this many more of the claim's terms.
const SISTER_MARGIN: usize = 2;

/// The numbers are positions among the claim's own citations.
pub enum FigureCheck {
    /// These have a figure of the claim. There may be none.
    TrueOf(Vec<usize>),
    Differs(usize, DoubtKind),
}

impl ClaimComparison<'_> {
    pub(super) fn check_figures(&self) -> FigureCheck {
        let mut foreign = self.claim.quantities().iter().filter(|stated| !self.is_accounted_for(stated));
        let doubt = foreign.find_map(|stated| {
            self.cited.iter().enumerate().find_map(|(position, rule)| Some((position, self.doubt_of(stated, rule)?)))
        });
        if let Some((position, kind)) = doubt {
            return FigureCheck::Differs(position, kind);
        }
        let has_all = |rule: &CitedRule| {
            !self.claim.quantities().is_empty() && self.claim.quantities().iter().all(|stated| has(&rule.own, stated))
        };
        FigureCheck::TrueOf((0..self.cited.len()).filter(|&position| has_all(&self.cited[position])).collect())
    }

    /// Whether a provision of the sentence has the figure, or another part of its article that the claim is nearer to.
    fn is_accounted_for(&self, stated: &Quantity) -> bool {
        self.cited_and_rivals().any(|rule| {
            has(&rule.own, stated) || has_as_bare_number(&rule.own, stated) || self.is_of_sister_unit(stated, rule)
        })
    }

    fn is_of_sister_unit(&self, stated: &Quantity, rule: &CitedRule) -> bool {
        let article = &rule.article;
        let own_terms = self.claim.shared_terms(&rule.own.terms);
        let refers_to_sister = regex!(r"\bw (?:§|ust\.) [0-9]").is_match(&rule.own.text);
        article.quantities().iter().filter(|figure| figure.is_same(stated)).any(|figure| {
            let start = article.text[..figure.span.start].rfind('\n').unwrap_or(0);
            let end = article.text[figure.span.end..].find('\n').map_or(article.text.len(), |at| figure.span.end + at);
            let line = terms(&article.text, &article.tokens[article.within(&(start..end))]);
            let gives_none = !rule.own.quantities().iter().any(|own| own.measure.is_like(stated.measure));
            self.claim.shared_terms(&line) >= own_terms + SISTER_MARGIN || (refers_to_sister && gives_none)
        })
    }

    fn doubt_of(&self, stated: &Quantity, rule: &CitedRule) -> Option<DoubtKind> {
        let alike: Vec<&Quantity> =
            rule.own.quantities().iter().filter(|figure| figure.measure.is_like(stated.measure)).collect();
        // A claim that gives all the provision's figures is comparing something with them.
        if alike.iter().all(|figure| has(&self.claim, figure)) || !self.is_given_as_law(stated, rule, &alike) {
            return None;
        }
        let mut true_ones = Vec::new();
        for written in alike.iter().map(|figure| rule.own.excerpt(figure.span.clone())) {
            if true_ones.len() < MOST_FIGURES_NAMED && !true_ones.contains(&written) {
                true_ones.push(written);
            }
        }
        Some(DoubtKind::Figure { stated: self.claim.excerpt(stated.span.clone()), true_ones })
    }

    /// Whether the claim puts `stated` where the provision has one of the figures `alike`.
    fn is_given_as_law(&self, stated: &Quantity, rule: &CitedRule, alike: &[&Quantity]) -> bool {
        let text = &self.claim.text;
        let (before, after) = (&text[..stated.span.start], &text[stated.span.end..]);
        if regex!(r"\bnie\s+(?:zaś\s+|wynosi\s+)?$").is_match(before) {
            return false;
        }
        if is_named_as_provisions(before, after) {
            return true;
        }
        let sets_against = regex!(format!(
            r"(?:(?:wyjątk|odstępstw)\p{{L}}+ od|wyłącza|\ba nie\b|zamiast|inaczej niż)[^,;.(]{{0,40}}{CITED}"
        ));
        if sets_against.is_match(text) || self.is_fact_at(stated.span.start) {
            return false;
        }
        let clause = &text[clause_at(text, stated.span.start)];
        // In `jeżeli wada wyjdzie po 3 latach` the figure is an example, unless it stands as the provision's does.
        if is_condition(clause) && !alike.iter().any(|figure| self.follows_same_word(stated, &rule.own, figure)) {
            return false;
        }
        let is_period = stated.measure.is_period();
        let names_term = regex!(r"(?i)termin|przedawni|w\s+ciągu").is_match(clause);
        let is_penal = regex!(r"podlega\s+(?:karze|grzywnie)").is_match(&rule.own.text);
        let party = regex!(r"(?i)\b(?:pow[oó]d(?:a|owi|k\p{L}+)?|pozwan\p{L}+|klient\p{L}*|wnioskodaw\p{L}+)\b");
        let is_partys_sum = !is_period && party.is_match(clause) && !party.is_match(&rule.own.text);
        if is_partys_sum || (is_penal && regex!(r"(?i)przedawni").is_match(clause)) {
            return false;
        }
        let names_limit = names_term
            || regex!(r"(?i)zagroż|grozi|podlega\s+karze|maksymaln|minimaln|limit|\bgranic").is_match(clause);
        // Any figure may stand beside a threshold: `spór o 9 zł należy do sądu rejonowego`.
        let are_thresholds = alike.iter().all(|figure| is_threshold(&rule.own, figure));
        let is_set_alike = alike.iter().any(|figure| self.follows_same_word(stated, &rule.own, figure));
        if are_thresholds && !names_limit && !is_threshold(&self.claim, stated) && !is_set_alike {
            return false;
        }
        let shared_terms = self.claim.shared_terms(&rule.own.terms);
        let is_on_subject = is_period || shared_terms >= FEWEST_SHARED_TERMS;
        ((names_limit || self.is_stated) && is_on_subject) || shared_terms >= RESTATING_TERMS
    }

    /// Whether a form of the same word stands before the claim's figure and before the provision's.
    fn follows_same_word(&self, stated: &Quantity, provision: &Worded, figure: &Quantity) -> bool {
        let word_before = |text: &Worded, figure: &Quantity| {
            text.within(&figure.span).start.checked_sub(1).map(|before| key(&text.tokens[before]))
        };
        word_before(&self.claim, stated).is_some_and(|word| word_before(provision, figure) == Some(word))
    }
}

/// As `najniższa liczba stawek wynosi 10, zaś najwyższa 540` has both its numbers.
fn has_as_bare_number(provision: &Worded, figure: &Quantity) -> bool {
    let mut bare = regex!(r"(?:wynosi|naj\p{L}+sza)\s+([0-9]+)[,.;](?:\s|$)").captures_iter(&provision.text);
    bare.any(|found| found[1].parse() == Ok(figure.amount))
}

fn has(text: &Worded, figure: &Quantity) -> bool {
    text.quantities().iter().any(|own| own.is_same(figure))
}

/// As in `dwuletni termin z art. 5` and `przewidziany w art. 5 termin dwóch lat`, whatever else the sentence tells.
fn is_named_as_provisions(before: &str, after: &str) -> bool {
    const SOURCE: &str = r"(?:z|(?:określon|przewidzian|wskazan|zakreślon|ustanowion)\p{L}+\s+w|wynikając\p{L}+\s+z|o\s+którym\s+mowa\s+w)(?:\s+przepis\p{L}+)?";
    const TERM: &str = r"(?i:termin\p{L}*)(?:\s+(?:przedawnienia|zawit\p{L}+))?";
    regex!(format!(r"^\s+{TERM},?\s+{SOURCE}\s+{CITED}")).is_match(after)
        || (regex!(format!(r"{TERM}\s+$")).is_match(before)
            && regex!(format!(r"^,?\s+{SOURCE}\s+{CITED}")).is_match(after))
        || regex!(format!(r"\b{SOURCE}\s+{CITED}\s+{TERM}\s+$")).is_match(before)
}

/// Whether the words before a figure make it a least or a greatest one.
fn is_threshold(text: &Worded, figure: &Quantity) -> bool {
    let first = text.within(&figure.span).start;
    let limiting = regex!(
        r"^(?:do|od|niż|najmniej|najwyżej|powyżej|poniżej|ponad|wieku)$|^(?:nie)?(?:przekr|przewyż|przenos|ukończ)"
    );
    (first.saturating_sub(LIMIT_WORDS)..first).any(|at| {
        let word = text.word(at);
        limiting.is_match(&word) && (at + 1 == first || word.len() > 2)
    })
}
