//! The little that is kept of each ruling to choose the items from.

use std::collections::BTreeMap;

use super::Masker;
use super::cues::{announcement_end, speaks_of_case};
use super::reasoning::{Reasoning, Sentence};
use super::restatement::{LEAST_COVERAGE, Rules};
use crate::law::article::Article;
use crate::law::ruling::CourtLevel;
use crate::tables::rulings::RulingRow;

/// What a passage beside a citation must score for the article to count as restated.
const LEAST_SCORE: f64 = 8.0;
/// The share of one of the article's rules that the passage must have when no `Zgodnie z` announces it.
const UNANNOUNCED_COVERAGE: f64 = 0.6;
const MOST_CANDIDATES: usize = 4;
const SKETCH_SIZE: usize = 64;
const SHINGLE_WORDS: usize = 4;
/// Reasonings that share about this much of their word runs are one text with other names and sums.
const TWIN_SHARE: f64 = 0.5;

pub struct Survey {
    pub level: Option<CourtLevel>,
    /// The articles that it could hide, the one that it most rests on first.
    pub candidates: Vec<Article>,
    pub sketch: Sketch,
}

impl Survey {
    /// `None` if the ruling can give no item.
    pub fn of(ruling: &RulingRow, reasoning: &Reasoning, masker: &Masker) -> Option<Self> {
        let (day, length) = (ruling.date?, (ruling.reasoning_end? - ruling.reasoning_start?) as usize);
        let mut citing = BTreeMap::<Article, Vec<usize>>::new();
        for mention in reasoning.mentions.iter().filter(|mention| !mention.is_inferred) {
            if let Some(article) = Article::of(&mention.citation) {
                citing.entry(article).or_default().push(reasoning.sentence_at(mention.span.start));
            }
        }
        let (settings, edits) = (masker.settings, &masker.edits);
        citing.retain(|article, _| {
            (settings.min_length..=settings.max_length).contains(&length)
                && (edits.acts.is_empty() || edits.acts.contains(&article.act))
                && !edits.boilerplate.contains(article)
                && edits.allows(&ruling.id, article)
        });
        let weigh = |(article, mut citing): (Article, Vec<usize>)| {
            citing.dedup();
            let citation = article.citation();
            let wording = masker.statutes.wording(&citation.act, &citation.unit, day);
            let rules = Rules::of([wording.text()?].into_iter().chain(wording.other_text()));
            let coverages =
                citing.iter().filter_map(|&at| restated(reasoning, &reasoning.sentences[at], &article, &rules));
            let coverage = coverages.max_by(f64::total_cmp)?;
            Some((citing.len() as f64 + coverage, article))
        };
        let mut weighed: Vec<(f64, Article)> = citing.into_iter().filter_map(weigh).collect();
        weighed.sort_by(|a, b| b.0.total_cmp(&a.0));
        let candidates: Vec<Article> = weighed.into_iter().take(MOST_CANDIDATES).map(|(_, article)| article).collect();
        let is_pinned = edits.pins.iter().any(|(id, _)| *id == ruling.id);
        (is_pinned || !candidates.is_empty()).then(|| Self {
            level: ruling.court_level,
            candidates,
            sketch: Sketch::of(reasoning),
        })
    }
}

/// How much of one of the article's rules a sentence that cites it gives as the law, and not as a fact.
fn restated(reasoning: &Reasoning, sentence: &Sentence, article: &Article, rules: &Rules) -> Option<f64> {
    let coverage = rules.passages(sentence, LEAST_SCORE).iter().map(|it| it.coverage).max_by(f64::total_cmp)?;
    let mut cited = reasoning.mentions_in(sentence).iter().filter(|mention| article.holds(&mention.citation));
    let is_announced = cited.any(|mention| announcement_end(reasoning.text, sentence, &mention.span).is_some());
    let is_general = || !speaks_of_case(&reasoning.text[sentence.span.clone()]);
    let is_restated =
        if is_announced { coverage >= LEAST_COVERAGE } else { coverage >= UNANNOUNCED_COVERAGE && is_general() };
    is_restated.then_some(coverage)
}

/// A MinHash of a reasoning's runs of words, with one permutation.
pub struct Sketch([u16; SKETCH_SIZE]);

impl Sketch {
    fn of(reasoning: &Reasoning) -> Self {
        let mut least = [u64::MAX; SKETCH_SIZE];
        for shingle in reasoning.sentences.iter().flat_map(|sentence| sentence.tokens.windows(SHINGLE_WORDS)) {
            let mix = |hash: u64, word: u64| (hash ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29);
            let hash = shingle.iter().map(|token| token.word).fold(0, mix);
            let bucket = &mut least[hash as usize % SKETCH_SIZE];
            *bucket = hash.min(*bucket);
        }
        Self(least.map(|hash| (hash >> 16) as u16))
    }

    pub fn is_twin_of(&self, other: &Self) -> bool {
        let filled = || self.0.iter().zip(other.0).filter(|(own, theirs)| (**own, *theirs) != (u16::MAX, u16::MAX));
        filled().filter(|(own, theirs)| **own == *theirs).count() as f64 >= TWIN_SHARE * filled().count() as f64
    }
}
