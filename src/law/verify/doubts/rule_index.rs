//! Finds the sentences of an act that have the most of a claim's words.

use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::worded::{Terms, terms};
use crate::law::print::Print;
use crate::law::unit::Unit;
use crate::text::spans::{sentences, tokens};

/// A term that more sentences have than this points to none of them.
const MOST_SENTENCES_OF_TERM: usize = 300;

/// An index for each print, which is made when it is first needed.
#[derive(Default)]
pub struct RuleIndexes {
    by_print: Mutex<FxHashMap<String, Arc<RuleIndex>>>,
}

impl RuleIndexes {
    pub(super) fn of(&self, print: &Print) -> Arc<RuleIndex> {
        let mut by_print = self.by_print.lock().unwrap_or_else(PoisonError::into_inner);
        Arc::clone(by_print.entry(print.id.clone()).or_insert_with(|| Arc::new(RuleIndex::of(print))))
    }
}

/// Which sentences of one print have each term.
#[derive(Default)]
pub(super) struct RuleIndex {
    /// The unit that each sentence lies in.
    units: Vec<Unit>,
    sentences_by_term: FxHashMap<u64, Vec<u32>>,
}

impl RuleIndex {
    fn of(print: &Print) -> Self {
        let mut index = Self::default();
        for provision in &print.provisions {
            let text = provision.text.as_deref().unwrap_or_default();
            for sentence in sentences(text).into_iter().map(|span| &text[span]) {
                for term in terms(sentence, &tokens(sentence)) {
                    index.sentences_by_term.entry(term).or_default().push(index.units.len() as u32);
                }
                index.units.push(provision.unit.clone());
            }
        }
        index
    }

    /// How much a term tells, from 1 for one that no other sentence has down to 0 for one that all have.
    fn weight(&self, term: u64) -> f64 {
        let having = self.sentences_by_term.get(&term).map_or(1, Vec::len) as f64;
        let all = self.units.len() as f64 + 2.0;
        (all / having).ln() / all.ln()
    }

    pub fn weight_of<'a>(&self, terms: impl IntoIterator<Item = &'a u64>) -> f64 {
        terms.into_iter().map(|&term| self.weight(term)).sum()
    }

    /// The units of the `count` sentences that have the greatest weight of `terms`, if it is `least` or more.
    pub fn closest_units(&self, terms: &Terms, least: f64, count: usize) -> Vec<&Unit> {
        let mut weights = FxHashMap::<u32, f64>::default();
        for &term in terms {
            let having = self.sentences_by_term.get(&term).filter(|having| having.len() <= MOST_SENTENCES_OF_TERM);
            let weight = self.weight(term);
            for &sentence in having.into_iter().flatten() {
                *weights.entry(sentence).or_default() += weight;
            }
        }
        let mut ranked: Vec<(u32, f64)> = weights.into_iter().filter(|(_, weight)| *weight >= least).collect();
        ranked.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        ranked.into_iter().take(count).map(|(sentence, _)| &self.units[sentence as usize]).collect()
    }
}
