//! Scores the words of each wording against a query. The weights were chosen on the `dev` split of the exams.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::article::{paragraphs, without_list_label};
use crate::text::bm25::{Bm25Index, QueryTerms, Term, Vocabulary};

const WEIGHT_OF_ARTICLE_TERMS: f32 = 1.0;
const WEIGHT_OF_HEADING_TERMS: f32 = 0.3;
/// It is divided among the query's terms, as a short query names a topic, and headings do too.
const WEIGHT_OF_HEADING_PAIRS: f32 = 8.0;
const WEIGHT_OF_PASSAGE_TERMS: f32 = 0.25;
const WEIGHT_OF_PASSAGE_PAIRS: f32 = 1.25;

/// The words of the wordings. A passage is a paragraph, or one item of a list together with the words that lead to it.
#[derive(Default, Serialize, Deserialize)]
pub struct IndexedTexts {
    pub vocabulary: Vocabulary,
    /// These two have a document for each wording.
    articles: Bm25Index,
    headings: Bm25Index,
    passages: Bm25Index,
    /// For each passage, the position of its paragraph in its article.
    paragraph_positions: Vec<usize>,
    /// Most articles stand under the same headings as the one before.
    last_headings: String,
    terms_of_last_headings: Vec<Term>,
}

impl IndexedTexts {
    /// Adds one wording, and gives the numbers of its passages.
    pub fn add(&mut self, text: &str, headings: &str) -> Range<usize> {
        let first_passage = self.paragraph_positions.len();
        let mut article_terms: Vec<Term> = Vec::new();
        for (position, paragraph) in paragraphs(text).enumerate() {
            let mut lines = paragraph.text.lines().map(without_list_label);
            let lead = self.vocabulary.learn(lines.next().unwrap_or_default());
            let mut items: Vec<Vec<Term>> = lines.map(|line| self.vocabulary.learn(line)).collect();
            if items.is_empty() {
                items.push(Vec::new());
            }
            article_terms.extend(&lead);
            for item in &items {
                article_terms.extend(item);
                self.passages.add(&[lead.as_slice(), item].concat());
                self.paragraph_positions.push(position);
            }
        }
        self.articles.add(&article_terms);
        if self.last_headings != headings {
            self.last_headings = headings.to_owned();
            self.terms_of_last_headings = self.vocabulary.learn(headings);
        }
        self.headings.add(&self.terms_of_last_headings);
        first_passage..self.paragraph_positions.len()
    }

    /// The score of each wording as a whole, and that of each passage.
    pub fn scores(&self, query: &QueryTerms) -> (Vec<f32>, Vec<f32>) {
        let mut of_wordings = self.articles.blank_scores();
        self.articles.score_terms(query, WEIGHT_OF_ARTICLE_TERMS, &mut of_wordings);
        self.headings.score_terms(query, WEIGHT_OF_HEADING_TERMS, &mut of_wordings);
        self.headings.score_pairs(query, WEIGHT_OF_HEADING_PAIRS / query.count().max(1) as f32, &mut of_wordings);
        let mut of_passages = self.passages.blank_scores();
        self.passages.score_terms(query, WEIGHT_OF_PASSAGE_TERMS, &mut of_passages);
        self.passages.score_pairs(query, WEIGHT_OF_PASSAGE_PAIRS, &mut of_passages);
        (of_wordings, of_passages)
    }

    /// The paragraph of the best of these passages. It is `None` if only the headings fit the query.
    pub fn best_paragraph(&self, passages: Range<usize>, scores: &[f32]) -> Option<usize> {
        let best = passages.rev().max_by(|&one, &other| scores[one].total_cmp(&scores[other]))?;
        (scores[best] > 0.0).then_some(self.paragraph_positions[best])
    }
}
