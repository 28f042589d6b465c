//! BM25 over single terms and over pairs of neighbouring terms, from one inverted index.

use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::stem::search_key;
use super::word_map::WordMap;
use super::words::{BYTES_A_WORD, Words};

/// How soon the repeats of a term stop counting: BM25's `k1`.
const SATURATION: f32 = 1.2;
/// How much a document's length counts against it: BM25's `b`.
const LENGTH_PENALTY: f32 = 0.75;

/// The number that a [`Vocabulary`] gives to all the forms of one word.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Term(u32);

impl Term {
    /// It stands for a word that no document has, and for the end of a document.
    const NONE: Self = Self(u32::MAX);
}

/// The terms of all the texts that it was shown.
#[derive(Default, Serialize, Deserialize)]
pub struct Vocabulary {
    by_key: FxHashMap<String, Term>,
    /// The terms of what stands between two spaces. Most such tokens recur, and are then not cut or stemmed again.
    #[serde(skip)]
    by_token: WordMap<Range<u32>>,
    /// What the ranges in `by_token` are of.
    #[serde(skip)]
    terms_of_tokens: Vec<Term>,
}

impl Vocabulary {
    /// The terms of a document's text, in order.
    pub fn learn(&mut self, text: &str) -> Vec<Term> {
        let mut terms = Vec::with_capacity(text.len() / BYTES_A_WORD);
        for token in text.split_ascii_whitespace() {
            let Self { by_key, by_token, terms_of_tokens } = self;
            let places = by_token.get_or_insert_with(token, || {
                let start = terms_of_tokens.len() as u32;
                for word in Words::of(token).iter() {
                    let unused = Term(by_key.len() as u32);
                    terms_of_tokens.push(*by_key.entry(search_key(word)).or_insert(unused));
                }
                start..terms_of_tokens.len() as u32
            });
            for place in places.clone() {
                terms.push(terms_of_tokens[place as usize]);
            }
        }
        terms
    }

    /// The terms of a query. No pair spans two of its `pieces`.
    pub fn query(&self, pieces: &[&str]) -> QueryTerms {
        let mut followers = BTreeMap::<Term, Vec<Term>>::new();
        for piece in pieces {
            let term_of = |word| self.by_key.get(&search_key(word)).copied().unwrap_or(Term::NONE);
            let words = Words::of(piece);
            let terms: Vec<Term> = words.iter().map(term_of).collect();
            for (position, &term) in terms.iter().enumerate() {
                let next = terms.get(position + 1).filter(|&&next| next != Term::NONE);
                followers.entry(term).or_default().extend(next);
            }
        }
        for terms in followers.values_mut() {
            terms.sort_unstable();
            terms.dedup();
        }
        QueryTerms { followers }
    }
}

/// Each term of a query once, with the terms that follow it there, sorted.
pub struct QueryTerms {
    followers: BTreeMap<Term, Vec<Term>>,
}

impl QueryTerms {
    /// How many different terms it has. All the words that no document has count as one.
    pub fn count(&self) -> usize {
        self.followers.len()
    }
}

/// One place where a term stands.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Occurrence {
    document: u32,
    next: Term,
}

/// The places where one term or pair stands, in the order of the documents.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Postings {
    occurrences: Vec<Occurrence>,
    /// How many documents they are in.
    documents: u32,
}

impl Postings {
    fn push(&mut self, occurrence: Occurrence) {
        if self.occurrences.last().is_none_or(|last| last.document != occurrence.document) {
            self.documents += 1;
        }
        self.occurrences.push(occurrence);
    }
}

/// Documents, numbered from 0 as they are added. A query reads each occurrence at most once, however long it is.
#[derive(Default, Serialize, Deserialize)]
pub struct Bm25Index {
    by_term: Vec<Postings>,
    lengths: Vec<u32>,
    total_length: u64,
}

impl Bm25Index {
    pub fn add(&mut self, terms: &[Term]) {
        let document = self.lengths.len() as u32;
        for (position, term) in terms.iter().enumerate() {
            let slot = term.0 as usize;
            if slot >= self.by_term.len() {
                self.by_term.resize_with(slot + 1, Postings::default);
            }
            let next = terms.get(position + 1).copied().unwrap_or(Term::NONE);
            self.by_term[slot].push(Occurrence { document, next });
        }
        self.lengths.push(terms.len() as u32);
        self.total_length += terms.len() as u64;
    }

    /// A score of 0 for each document.
    pub fn blank_scores(&self) -> Vec<f32> {
        vec![0.0; self.lengths.len()]
    }

    /// Adds to each document's score `weight` times its BM25 for the query's terms.
    pub fn score_terms(&self, query: &QueryTerms, weight: f32, scores: &mut [f32]) {
        for postings in query.followers.keys().filter_map(|term| self.by_term.get(term.0 as usize)) {
            self.add_scores(postings, weight, scores);
        }
    }

    /// The same, with each pair of neighbours in the query taken for a term.
    pub fn score_pairs(&self, query: &QueryTerms, weight: f32, scores: &mut [f32]) {
        for (term, followers) in query.followers.iter().filter(|(_, followers)| !followers.is_empty()) {
            let Some(of_term) = self.by_term.get(term.0 as usize) else { continue };
            let mut by_follower = vec![Postings::default(); followers.len()];
            for occurrence in &of_term.occurrences {
                if let Ok(position) = followers.binary_search(&occurrence.next) {
                    by_follower[position].push(*occurrence);
                }
            }
            for of_pair in &by_follower {
                self.add_scores(of_pair, weight, scores);
            }
        }
    }

    fn add_scores(&self, postings: &Postings, weight: f32, scores: &mut [f32]) {
        let documents = self.lengths.len() as f32;
        let having = postings.documents as f32;
        let rarity = (1.0 + (documents - having + 0.5) / (having + 0.5)).ln();
        let highest = weight * rarity * (SATURATION + 1.0);
        let penalty_of_term = LENGTH_PENALTY * documents / self.total_length as f32;
        let mut occurrences = postings.occurrences.iter().peekable();
        while let Some(&Occurrence { document, .. }) = occurrences.next() {
            let mut count = 1.0;
            while occurrences.next_if(|repeat| repeat.document == document).is_some() {
                count += 1.0;
            }
            let length_factor = 1.0 - LENGTH_PENALTY + penalty_of_term * self.lengths[document as usize] as f32;
            scores[document as usize] += highest * count / (count + SATURATION * length_factor);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The scores of three documents for terms, and for pairs.
    fn scores(pieces: &[&str]) -> [Vec<f32>; 2] {
        let (mut vocabulary, mut index) = (Vocabulary::default(), Bm25Index::default());
        for text in ["jajo smoka", "smok je jajo", "pusta pieczara bez okien"] {
            index.add(&vocabulary.learn(text));
        }
        let [mut of_terms, mut of_pairs] = [index.blank_scores(), index.blank_scores()];
        index.score_terms(&vocabulary.query(pieces), 1.0, &mut of_terms);
        index.score_pairs(&vocabulary.query(pieces), 1.0, &mut of_pairs);
        [of_terms, of_pairs]
    }

    #[test]
    fn a_term_scores_as_the_formula_says() {
        let [of_terms, _] = scores(&["smokiem"]);
        // Two of three documents have it, and the second is of the mean length.
        assert!((of_terms[1] - 1.6_f32.ln()).abs() < 1e-6, "{of_terms:?}");
        assert!(of_terms[0] > of_terms[1] && of_terms[2] == 0.0);
    }

    #[test]
    fn a_pair_needs_its_words_side_by_side_and_in_order() {
        let has_pair = |pieces| scores(pieces)[1].iter().map(|&score| score > 0.0).collect::<Vec<_>>();
        assert_eq!(has_pair(&["jaja smoków"]), [true, false, false]);
        for pieces in [&["smoków jaja"][..], &["jaja", "smoków"], &["jaja wielkich smoków"], &["smoka nieznanego"]] {
            assert_eq!(has_pair(pieces), [false; 3], "{pieces:?}");
        }
    }
}
