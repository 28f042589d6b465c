//! Finds the provision that a quotation comes from, in any print of any act.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Law;
use super::passage::Passage;
use crate::law::citation::CitedProvision;
use crate::law::print::{Print, Provision};
use crate::law::statutes::Statutes;
use crate::law::unit::Level;

/// Words in a row that make a match worth counting.
const RUN: usize = 3;
/// Fewer words are in too many provisions to belong to one.
const FEWEST_WORDS: usize = 5;
/// A longer quotation is sought by its beginning.
const MOST_RUNS: usize = 2000;

pub struct Index {
    /// The place of each distinct wording of an article: its print, and its position there.
    articles: Vec<(usize, usize)>,
    /// A run's hash and an article that has it, sorted.
    runs: Vec<(u32, u32)>,
}

impl Index {
    fn of(statutes: &Statutes) -> Self {
        let (mut index, mut seen) = (Self { articles: Vec::new(), runs: Vec::new() }, FxHashSet::default());
        for (print_number, print) in statutes.prints().enumerate() {
            for (position, provision) in print.provisions.iter().enumerate() {
                let Some(text) = provision.full_text.as_deref().filter(|_| provision.unit.level() == Level::Article)
                else {
                    continue;
                };
                if seen.insert((print.act.id(), &provision.unit, text)) {
                    let number = index.articles.len() as u32;
                    index.runs.extend(Passage::of(text).runs(RUN).map(|run| (short(run), number)));
                    index.articles.push((print_number, position));
                }
            }
        }
        index.runs.sort_unstable();
        index.runs.dedup();
        index
    }

    fn articles_with(&self, run: u32) -> impl Iterator<Item = u32> {
        let first = self.runs.partition_point(|(own, _)| *own < run);
        self.runs[first..].iter().take_while(move |(own, _)| *own == run).map(|(_, article)| *article)
    }
}

fn short(hash: u64) -> u32 {
    (hash >> 32) as u32 ^ hash as u32
}

pub struct Source {
    pub citation: CitedProvision,
    /// Of the quotation's runs of three words, the share that it has.
    pub share: f64,
}

impl Law {
    /// The smallest unit that has the most of `quotation`. Of equals, one that `is_likely`.
    pub fn source_of(&self, quotation: &Passage, is_likely: impl Fn(&CitedProvision) -> bool) -> Option<Source> {
        if quotation.word_count() < FEWEST_WORDS {
            return None;
        }
        let index = self.index.get_or_init(|| Index::of(&self.statutes));
        let mut votes = FxHashMap::<u32, u32>::default();
        for article in quotation.runs(RUN).take(MOST_RUNS).flat_map(|run| index.articles_with(short(run))) {
            *votes.entry(article).or_default() += 1;
        }
        let prints: Vec<&Print> = self.statutes.prints().collect();
        let cite = |print: &Print, provision: &Provision| CitedProvision {
            act: print.act.clone(),
            unit: provision.unit.clone(),
            sentence: None,
        };
        let most = *votes.values().max()?;
        let leaders =
            votes.iter().filter(|(_, count)| **count == most).map(|(&article, _)| index.articles[article as usize]);
        let (print, position) = leaders.max_by_key(|&(print, at)| {
            (is_likely(&cite(prints[print], &prints[print].provisions[at])), Reverse((print, at)))
        })?;

        let (print, article) = (prints[print], &prints[print].provisions[position]);
        let runs = quotation.counted_runs(RUN);
        let share = |provision: &Provision| Some(runs.share_in(&Passage::of(provision.full_text.as_deref()?)));
        let whole = share(article)?;
        let parts = print.provisions[position..].iter().take_while(|part| article.unit.contains(&part.unit));
        let smallest =
            parts.filter(|part| share(part) >= Some(whole)).min_by_key(|part| Reverse(part.unit.levels().count()))?;
        Some(Source { citation: cite(print, smallest), share: whole })
    }
}
