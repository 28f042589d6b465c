//! The little that is kept of each ruling to choose the items from.

use std::collections::BTreeMap;

use chrono::NaiveDate;

use super::cues::{announcement_end, speaks_of_case};
use super::masker::Masker;
use super::reasoning::{Reasoning, Sentence};
use super::restatement::{ArticleRules, LEAST_COVERAGE};
use super::sketch::Sketch;
use super::suspicion::MOST_CITATIONS;
use crate::dataset::rulings::MergedRuling;
use crate::law::article::Article;
use crate::law::citation::Mention;
use crate::law::ruling::{CourtLevel, RulingOrigin};
use crate::law::statutes::Statutes;
use crate::tables::rulings::RulingRow;

/// What a passage beside a citation must score for the article to count as restated.
const LEAST_SCORE: f64 = 8.0;
/// The share of one of the article's rules that the passage must have when no `Zgodnie z` announces it.
const UNANNOUNCED_COVERAGE: f64 = 0.6;
/// What a passage must score for the article to be tried as a strict item.
const LEAST_STRICT_SCORE: f64 = 6.0;
/// A ruling offers no more articles.
const MOST_CANDIDATES: usize = 4;

/// A ruling that may become an item.
pub struct Offer<'a> {
    pub(super) ruling: &'a MergedRuling,
    pub(super) court_level: Option<CourtLevel>,
    /// The articles that it could hide, the one that it most rests on first.
    pub(super) candidates: Vec<Article>,
    /// The articles that it might hide in a strict item.
    pub(super) strict_candidates: Vec<Article>,
    /// Whether it takes its turn after the rulings of the common courts, so that adding it displaces none of their items.
    pub(super) waits_for_common_courts: bool,
    pub(super) sketch: Sketch,
}

impl<'a> Offer<'a> {
    /// `None` if the ruling can give no item. `row` is the ruling with its text, and `mentions` are its citations.
    pub fn of(ruling: &'a MergedRuling, row: &RulingRow, mentions: &[Mention], masker: &Masker) -> Option<Self> {
        let day = row.date?;
        let length = (row.reasoning_end? - row.reasoning_start?) as usize;
        let has_wanted_length = (masker.settings.min_length..=masker.settings.max_length).contains(&length);
        let is_pinned = masker.edits.has_pin_in(&row.id);
        if !has_wanted_length && !is_pinned {
            return None;
        }
        let reasoning = Reasoning::of(row, mentions)?;
        let Candidates { restated, strict } =
            if has_wanted_length { Candidates::of(&row.id, &reasoning, day, masker) } else { Candidates::default() };
        if restated.is_empty() && strict.is_empty() && !is_pinned {
            return None;
        }
        let is_of_another_court = row.court_level.is_some_and(|level| !level.is_common());
        // Plain text has always been taken in its turn, whatever its court, and its items must keep their ids.
        let has_sites_id = !matches!(row.id.origin(), RulingOrigin::Local);
        Some(Self {
            ruling,
            court_level: row.court_level,
            candidates: restated,
            strict_candidates: strict,
            waits_for_common_courts: is_of_another_court && has_sites_id,
            sketch: Sketch::of(&reasoning.sentences),
        })
    }
}

/// The articles that a reasoning could hide.
#[derive(Default)]
struct Candidates {
    /// Those that it restates as law. The one that more sentences cite comes first, and of equals the one that is
    /// restated more fully.
    restated: Vec<Article>,
    /// Those that it cites seldom, and with some of their words.
    strict: Vec<Article>,
}

impl Candidates {
    fn of(ruling_id: &str, reasoning: &Reasoning, day: NaiveDate, masker: &Masker) -> Self {
        let mut weighed = Vec::new();
        let mut strict = Vec::new();
        for (article, citing_sentences) in citing_sentences_by_article(reasoning) {
            if !masker.edits.may_offer(ruling_id, &article) {
                continue;
            }
            let Some(rules) = rules_on(day, &article, masker.statutes) else { continue };
            if may_be_strict(reasoning, &citing_sentences, &rules) {
                strict.push(article.clone());
            }
            if let Some(coverage) = best_coverage(reasoning, &citing_sentences, &article, &rules) {
                weighed.push((article, citing_sentences.len() as f64 + coverage));
            }
        }
        weighed.sort_by(|(_, first_weight), (_, second_weight)| second_weight.total_cmp(first_weight));
        let restated = weighed.into_iter().take(MOST_CANDIDATES).map(|(article, _)| article).collect();
        Self { restated, strict }
    }
}

/// A quick look that spares most articles the masking: few sentences cite it, and one of them or the next has its words.
fn may_be_strict(reasoning: &Reasoning, citing_sentences: &[usize], rules: &ArticleRules) -> bool {
    let mut nearby = citing_sentences.iter().flat_map(|&index| reasoning.sentences.iter().skip(index).take(2));
    citing_sentences.len() <= MOST_CITATIONS
        && nearby.any(|sentence| !rules.passages(sentence, LEAST_STRICT_SCORE).is_empty())
}

/// For each article that is cited with its act, the indices of the sentences that do so.
fn citing_sentences_by_article(reasoning: &Reasoning) -> BTreeMap<Article, Vec<usize>> {
    let mut by_article = BTreeMap::<Article, Vec<usize>>::new();
    for mention in reasoning.mentions.iter().filter(|mention| !mention.is_inferred) {
        if let Some(article) = Article::of(&mention.citation) {
            by_article.entry(article).or_default().push(reasoning.sentence_index_at(mention.span.start));
        }
    }
    for sentence_indices in by_article.values_mut() {
        sentence_indices.dedup();
    }
    by_article
}

/// The rules of the one or two wordings that an article may have on `day`. `None` if no print has it.
fn rules_on<'a>(day: NaiveDate, article: &Article, statutes: &'a Statutes) -> Option<ArticleRules<'a>> {
    let citation = article.citation();
    let wording = statutes.likeliest_wording(&citation.act, &citation.unit, day);
    let likelier_text = wording.text()?;
    Some(ArticleRules::of([likelier_text].into_iter().chain(wording.other_text())))
}

/// The most of a rule that any of the citing sentences restates. `None` if none restates the article.
fn best_coverage(
    reasoning: &Reasoning,
    citing_sentences: &[usize],
    article: &Article,
    rules: &ArticleRules,
) -> Option<f64> {
    let sentences = citing_sentences.iter().map(|&index| &reasoning.sentences[index]);
    sentences.filter_map(|sentence| restated_coverage(reasoning, sentence, article, rules)).max_by(f64::total_cmp)
}

/// How much of one of the article's rules a sentence that cites it gives as the law, and not as a fact.
fn restated_coverage(
    reasoning: &Reasoning,
    sentence: &Sentence,
    article: &Article,
    rules: &ArticleRules,
) -> Option<f64> {
    let passages = rules.passages(sentence, LEAST_SCORE);
    let coverage = passages.iter().map(|passage| passage.coverage).max_by(f64::total_cmp)?;
    let mut citations = reasoning.mentions_in(sentence).iter().filter(|mention| article.holds(&mention.citation));
    let is_announced = citations.any(|mention| announcement_end(reasoning.text, sentence, &mention.span).is_some());
    let is_restated = if is_announced {
        coverage >= LEAST_COVERAGE
    } else {
        coverage >= UNANNOUNCED_COVERAGE && !speaks_of_case(reasoning.text_of(sentence))
    };
    if is_restated { Some(coverage) } else { None }
}
