//! Finds the articles in force on a day that a query is about.
//!
//! One index holds every wording that any article ever had. A query scores them all, and the best are then checked
//! against the law of the day, so a new day costs nothing.

mod article;
mod query;
mod taking_effect;
#[cfg(test)]
mod tests;
mod texts;

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hash::BuildHasher;
use std::ops::Range;

use chrono::NaiveDate;
use rustc_hash::{FxBuildHasher, FxHashSet};
use serde::{Deserialize, Serialize};

use self::article::amends_another_act;
pub use self::article::{Article, HeldAct};
pub use self::query::without_opening_act;
use self::query::{NamedAct, asked_citations};
use self::texts::IndexedTexts;
use super::print::Provision;
use super::registry::Registry;
use super::statutes::Statutes;
use super::unit::{Number, UnitLevel};
use crate::text::bm25::QueryTerms;
use crate::text::words::Words;

/// What an act's scores are multiplied by when the query starts or ends with its name.
const FACTOR_OF_ASKED_ACT: f32 = 10.0;
/// A name in the middle of a query may be only what the provision refers to, so it counts for less.
const FACTOR_OF_MENTIONED_ACT: f32 = 1.25;

/// The statutes, ready to be searched on any day.
pub struct SearchIndex {
    /// Only the provisions of whole articles are needed.
    statutes: Statutes,
    articles: IndexedArticles,
}

/// What takes long to make of the statutes, and so may be kept in a file.
#[derive(Serialize, Deserialize)]
pub struct IndexedArticles {
    acts: Vec<HeldAct>,
    wordings: Vec<IndexedWording>,
    texts: IndexedTexts,
}

/// One of the wordings of an article.
#[derive(Serialize, Deserialize)]
struct IndexedWording {
    /// Its act's position in `acts`.
    act: usize,
    article: Number,
    text_hash: u64,
    passages: Range<usize>,
}

/// An article that was found, with the position of the paragraph that fits best.
pub struct Hit<'a> {
    pub article: Article<'a>,
    pub paragraph: Option<usize>,
    pub score: f32,
}

impl SearchIndex {
    pub fn new(statutes: Statutes) -> Self {
        let acts = HeldAct::all(&statutes);
        let mut wordings = Vec::new();
        let mut texts = IndexedTexts::default();
        let mut seen = FxHashSet::default();
        for print in statutes.all_prints() {
            let Some(act) = acts.iter().position(|held| held.act.is_same(&print.act)) else { continue };
            let replayed = print.replay.changes.iter().filter_map(|change| change.provision.as_ref());
            for Provision { unit, full_text, place, .. } in print.provisions.iter().chain(replayed) {
                let (UnitLevel::Article, Some(text)) = (unit.level(), full_text) else { continue };
                let text_hash = hash_of(text);
                if seen.insert((act, unit.article(), text_hash)) && !amends_another_act(text) {
                    let passages = texts.add(text, place.as_deref().unwrap_or_default());
                    wordings.push(IndexedWording { act, article: unit.article().clone(), text_hash, passages });
                }
            }
        }
        Self { statutes, articles: IndexedArticles { acts, wordings, texts } }
    }

    /// `articles` must be those of an index that was made from the same statutes.
    pub fn of_parts(statutes: Statutes, articles: IndexedArticles) -> Self {
        Self { statutes, articles }
    }

    pub fn articles(&self) -> &IndexedArticles {
        &self.articles
    }

    /// The whole articles that it was made from.
    pub fn statutes(&self) -> &Statutes {
        &self.statutes
    }

    /// The best `limit` articles in force on `day`, best first. Of equal scores, that of the earlier print wins.
    pub fn search(&self, query: &str, day: NaiveDate, limit: usize, registry: &Registry) -> Vec<Hit<'_>> {
        let IndexedArticles { acts, wordings, texts } = &self.articles;
        let (terms, act_factors) = self.read_query(query, registry);
        let (mut scores, passage_scores) = texts.scores(&terms);
        for (score, wording) in scores.iter_mut().zip(wordings) {
            let best_passage = passage_scores[wording.passages.clone()].iter().copied().fold(0.0, f32::max);
            *score = (*score + best_passage) * act_factors[wording.act];
        }
        let cited = self.put_cited_first(query, registry, &mut scores);

        // The bits of a positive float are ordered as the float is.
        let scored = scores.iter().enumerate().filter(|(_, score)| **score > 0.0);
        let mut queue: BinaryHeap<_> = scored.map(|(position, score)| (score.to_bits(), Reverse(position))).collect();
        let best_first = std::iter::from_fn(|| queue.pop()).map(|(_, Reverse(position))| position);
        let in_force = best_first.filter_map(|position| {
            let wording = &wordings[position];
            let article = acts[wording.act].article_on(&self.statutes, &wording.article, day)?;
            let is_of_the_day = hash_of(article.text) == wording.text_hash;
            let paragraph = texts.best_paragraph(wording.passages.clone(), &passage_scores);
            let paragraph = paragraph.filter(|_| !cited.contains(&position));
            is_of_the_day.then_some(Hit { article, paragraph, score: scores[position] })
        });
        in_force.take(limit).collect()
    }

    /// The query's terms without any act's name, and what that name multiplies the scores of each act by.
    fn read_query(&self, query: &str, registry: &Registry) -> (QueryTerms, Vec<f32>) {
        let IndexedArticles { acts, texts, .. } = &self.articles;
        let mut factors = vec![1.0; acts.len()];
        let Some(named) = NamedAct::first_in(query, acts, &self.statutes, registry) else {
            return (texts.vocabulary.query(&[query]), factors);
        };
        let around = named.words_around(query);
        let is_blank = around.map(|words| Words::of(words).is_empty());
        factors[named.position] = if is_blank.contains(&true) { FACTOR_OF_ASKED_ACT } else { FACTOR_OF_MENTIONED_ACT };
        // A name alone, such as `prawo autorskie`, is the topic too.
        let pieces = if is_blank == [true; 2] { &[query][..] } else { &around };
        (texts.vocabulary.query(pieces), factors)
    }

    /// Lifts the articles that the query asks for by citation above all others, and gives their positions.
    fn put_cited_first(&self, query: &str, registry: &Registry, scores: &mut [f32]) -> Vec<usize> {
        let IndexedArticles { acts, wordings, .. } = &self.articles;
        let mut lifted = Vec::new();
        for cited in asked_citations(query, acts, &self.statutes, registry).iter().rev() {
            let above_all = scores.iter().copied().fold(0.0, f32::max) + 1.0;
            for (position, wording) in wordings.iter().enumerate() {
                if wording.article == *cited.unit.article() && acts[wording.act].act.is_same(&cited.act) {
                    scores[position] = above_all;
                    lifted.push(position);
                }
            }
        }
        lifted
    }
}

fn hash_of(text: &str) -> u64 {
    FxBuildHasher.hash_one(text)
}
