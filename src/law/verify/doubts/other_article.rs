//! Whether a claim states the rule of another article than the one that it cites.

use super::rule_index::RuleIndex;
use super::worded::{Terms, Worded};
use super::{ClaimComparison, DoubtKind};
use crate::law::act::ActRef;
use crate::law::citation::CitedProvision;
use crate::law::unit::Unit;

/// So many of the act's sentences are compared with a claim.
const CANDIDATES: usize = 4;
/// The other rule must have this much weight of the claim's terms that no cited article has. A rare term weighs 1.
const LEAST_FOREIGN_WEIGHT: f64 = 3.0;
/// The cited article may have at most this share of the weight that the other rule has.
const MOST_OWN_SHARE: f64 = 0.6;
/// A claim is a rule in other words if the rule has this share of it.
const PARAPHRASE_SHARE: f64 = 0.45;
/// A claim recites a rule if it has this share of the rule, and this much weight of it.
const RECITAL_SHARE: f64 = 0.55;
const RECITAL_WEIGHT: f64 = 4.0;
/// With so much weight in common, and this many times what the cited article has, the words are the other rule's.
const OVERWHELMING_WEIGHT: f64 = 8.0;
const OVERWHELMING_RATIO: f64 = 6.0;
/// Other codes are tried only for a claim of which the cited article has less than this share.
const STRANGER_SHARE: f64 = 0.2;

/// How much of a claim one sentence of a provision has. Terms count by their weight.
#[derive(Clone, Copy, Default)]
struct Likeness {
    shared: f64,
    /// The share of the sentence that the claim has.
    of_rule: f64,
}

/// Weighs a claim against the provisions of one act.
struct RuleSearch<'a> {
    comparison: &'a ClaimComparison<'a>,
    index: &'a RuleIndex,
    cited: &'a CitedProvision,
    claim_weight: f64,
    /// The most weight that one sentence of a cited article has of the claim.
    own_weight: f64,
}

impl ClaimComparison<'_> {
    pub(super) fn other_article(&self) -> Option<DoubtKind> {
        if (self.claim.terms.len() as f64) < LEAST_FOREIGN_WEIGHT {
            return None;
        }
        let cited = &self.cited.first()?.citation;
        let (law, day) = (self.provisions.law, self.provisions.day);
        let prints = law.statutes.prints_of_act(&cited.act);
        let index = &law.rule_indexes.of(prints.min_by_key(|print| (print.as_of - day).abs())?);
        let own = self.cited_and_rivals().map(|rule| likeness(&self.claim.terms, &rule.article, index).shared);
        let (claim_weight, own_weight) = (index.weight_of(&self.claim.terms), own.fold(0.0, f64::max));
        RuleSearch { comparison: self, index, cited, claim_weight, own_weight }
            .stated_rule()
            .map(DoubtKind::OtherArticle)
    }
}

impl RuleSearch<'_> {
    fn stated_rule(&self) -> Option<CitedProvision> {
        let comparison = self.comparison;
        let (other, words, likeness) = self
            .candidates()
            .into_iter()
            .filter(|other| !comparison.cited_and_rivals().any(|rule| rule.citation.is_same_article(other)))
            .filter_map(|other| {
                let words = comparison.provisions.words_of(&other)?;
                let likeness = likeness(&comparison.claim.terms, &words, self.index);
                Some((other, words, likeness))
            })
            .reduce(|best, next| if next.2.shared > best.2.shared { next } else { best })?;
        // A provision that applies another one is rightly cited for that one's rule.
        let is_applied = comparison.cited_and_rivals().any(|rule| refers_to(&rule.own, &other.unit));
        (!is_applied && self.states(&words, likeness)).then_some(other)
    }

    /// The closest units of the cited act, and the article of the same number in each other code.
    fn candidates(&self) -> Vec<CitedProvision> {
        let of = |act, unit| CitedProvision { act, unit, sentence: None };
        let least_weight = LEAST_FOREIGN_WEIGHT.max(self.own_weight);
        let closest = self.index.closest_units(&self.comparison.claim.terms, least_weight, CANDIDATES);
        let mut found: Vec<_> = closest.into_iter().map(|unit| of(self.cited.act.clone(), unit.clone())).collect();
        if self.own_weight < STRANGER_SHARE * self.claim_weight {
            let registry = &self.comparison.provisions.law.registry;
            let codes =
                registry.ids().filter(|id| registry.get(id).is_some_and(|it| it.name.title.starts_with("Kodeks")));
            let article = Unit::of_article(self.cited.unit.article().clone());
            found.extend(codes.map(|id| of(ActRef::Known(id.clone()), article.clone())));
        }
        found
    }

    fn states(&self, rule: &Worded, Likeness { shared, of_rule }: Likeness) -> bool {
        let ClaimComparison { claim, is_stated, .. } = self.comparison;
        let is_cited = |term: &u64| self.comparison.cited_and_rivals().any(|it| it.article.terms.contains(term));
        let foreign = claim.terms.intersection(&rule.terms).filter(|term| !is_cited(term));
        if self.index.weight_of(foreign) < LEAST_FOREIGN_WEIGHT || self.own_weight > MOST_OWN_SHARE * shared {
            return false;
        }
        let mut in_common = claim.tokens.iter().filter(|word| word.root.is_some_and(|it| rule.terms.contains(&it)));
        let ends = [in_common.next(), in_common.next_back()];
        let is_fact = ends.into_iter().flatten().all(|word| self.comparison.is_fact_at(word.span.start));

        let is_paraphrase = *is_stated && !is_fact && shared >= PARAPHRASE_SHARE * self.claim_weight;
        let is_recital = shared >= RECITAL_WEIGHT && of_rule >= RECITAL_SHARE && (*is_stated || !is_fact);
        let is_overwhelming = shared >= OVERWHELMING_WEIGHT.max(OVERWHELMING_RATIO * self.own_weight);
        is_paraphrase || is_recital || (is_overwhelming && (*is_stated || of_rule >= RECITAL_SHARE))
    }
}

/// The likeness of the provision's sentence that has the most of the claim.
fn likeness(claim: &Terms, provision: &Worded, index: &RuleIndex) -> Likeness {
    let mut best = Likeness::default();
    for rule in provision.terms_by_sentence() {
        let shared = index.weight_of(rule.intersection(claim));
        if shared > best.shared {
            best = Likeness { shared, of_rule: shared / index.weight_of(rule) };
        }
    }
    best
}

fn refers_to(provision: &Worded, other: &Unit) -> bool {
    let reference = format!("art. {}", other.article());
    let mut places = provision.text.match_indices(&reference);
    places.any(|(at, _)| !provision.text[at + reference.len()..].starts_with(|it: char| it.is_ascii_digit()))
}
