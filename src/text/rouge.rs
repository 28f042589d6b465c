//! ROUGE-N, its weighted form and ROUGE-W, as `docs/scoring.md` defines them.

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::words::Words;

const MAX_ORDER: usize = 3;
/// ROUGE-W gives a run of k matching words the worth k^ALPHA.
const ALPHA: f64 = 1.2;
/// Room for most provisions, which saves growing the buffers.
const USUAL_WORDS: usize = 100;

type Gram = [u32; MAX_ORDER];

/// A prediction and a gold text, with their words numbered and their n-grams counted.
pub struct Comparison<'a> {
    vocabulary: Vec<&'a str>,
    prediction: Vec<u32>,
    gold: Vec<u32>,
    /// For n = 1, 2, 3, as far as both texts are long enough.
    orders: Vec<Vec<GramCount>>,
}

struct GramCount {
    gram: Gram,
    in_prediction: u32,
    in_gold: u32,
}

/// The weight of the n-grams of one order.
#[derive(Default)]
pub struct Overlap {
    shared: f64,
    prediction: f64,
    gold: f64,
}

impl Overlap {
    pub fn recall(&self) -> f64 {
        if self.shared > 0.0 { self.shared / self.gold } else { 0.0 }
    }

    pub fn f1(&self) -> f64 {
        if self.shared > 0.0 { 2.0 * self.shared / (self.prediction + self.gold) } else { 0.0 }
    }
}

impl<'a> Comparison<'a> {
    pub fn new(prediction: &'a Words, gold: &'a Words) -> Self {
        let mut vocabulary = Vec::with_capacity(USUAL_WORDS);
        let mut numbers = FxHashMap::with_capacity_and_hasher(USUAL_WORDS, FxBuildHasher);
        let mut number = |word: &'a str| {
            *numbers.entry(word).or_insert_with(|| {
                vocabulary.push(word);
                vocabulary.len() as u32 - 1
            })
        };
        let [gold, prediction] = [gold, prediction].map(|words| {
            let mut numbered = Vec::with_capacity(USUAL_WORDS);
            numbered.extend(words.iter().map(&mut number));
            numbered
        });
        let highest_order = MAX_ORDER.min(prediction.len()).min(gold.len());
        let orders = (1..=highest_order).map(|order| count_grams(&prediction, &gold, order)).collect();
        Self { vocabulary, prediction, gold, orders }
    }

    /// The mean F1 over the orders.
    pub fn rouge_n(&self) -> f64 {
        self.weighted(&vec![1.0; self.vocabulary.len()], Overlap::f1)
    }

    /// Each distinct word with its count in the gold text, in the order that `weighted` expects.
    pub fn gold_counts(&self) -> impl Iterator<Item = (&'a str, u32)> {
        let mut counts = vec![0; self.vocabulary.len()];
        self.gold.iter().for_each(|&word| counts[word as usize] += 1);
        self.vocabulary.iter().copied().zip(counts)
    }

    /// The mean of `score` over the orders, where an n-gram weighs as much as its words together.
    pub fn weighted(&self, word_weights: &[f64], score: fn(&Overlap) -> f64) -> f64 {
        let mut total = 0.0;
        for (index, grams) in self.orders.iter().enumerate() {
            let mut overlap = Overlap::default();
            for GramCount { gram, in_prediction, in_gold } in grams {
                let weight: f64 = gram[..=index].iter().map(|&word| word_weights[word as usize]).sum();
                overlap.shared += weight * f64::from(*in_prediction.min(in_gold));
                overlap.prediction += weight * f64::from(*in_prediction);
                overlap.gold += weight * f64::from(*in_gold);
            }
            total += score(&overlap);
        }
        total / self.orders.len().max(1) as f64
    }

    /// The F1 of the weighted longest common subsequence, by Lin's recurrence: a match always extends the diagonal.
    pub fn rouge_w(&self) -> f64 {
        let longest_run = self.prediction.len().min(self.gold.len());
        let worth: Vec<f64> = (0..=longest_run).map(|run| (run as f64).powf(ALPHA)).collect();
        // One row of the table: the worth so far, and the length of the run that ends there.
        let mut row = vec![(0.0_f64, 0_usize); self.prediction.len()];
        for gold_word in &self.gold {
            let (mut diagonal, mut left) = ((0.0, 0), 0.0_f64);
            for (cell, word) in row.iter_mut().zip(&self.prediction) {
                let above = *cell;
                let (before, run) = diagonal;
                *cell = if word == gold_word {
                    (before + worth[run + 1] - worth[run], run + 1)
                } else {
                    (if above.0 > left { above.0 } else { left }, 0)
                };
                (diagonal, left) = (above, cell.0);
            }
        }
        let length = row.last().map_or(0.0, |cell| cell.0).powf(1.0 / ALPHA);
        if length > 0.0 { (2.0 * length / (self.prediction.len() + self.gold.len()) as f64).min(1.0) } else { 0.0 }
    }
}

/// Sorted by gram, so that sums over them do not depend on a hash map's order.
fn count_grams(prediction: &[u32], gold: &[u32], order: usize) -> Vec<GramCount> {
    // A gram's words and then a bit for the gold text, as one number, which sorts far faster than an array.
    let mut keys: Vec<u128> = Vec::with_capacity(prediction.len() + gold.len());
    for (words, is_gold) in [(prediction, false), (gold, true)] {
        let packed = |window: &[u32]| window.iter().fold(0, |key, &word| key << u32::BITS | u128::from(word));
        keys.extend(words.windows(order).map(|window| packed(window) << 1 | u128::from(is_gold)));
    }
    keys.sort_unstable();
    let count = |same: &[u128]| {
        let in_gold = same.iter().filter(|&key| key & 1 == 1).count() as u32;
        let mut gram = Gram::default();
        for (word, place) in gram[..order].iter_mut().rev().zip(0..) {
            *word = (same[0] >> (1 + place * u32::BITS)) as u32;
        }
        GramCount { gram, in_prediction: same.len() as u32 - in_gold, in_gold }
    };
    let mut counts = Vec::with_capacity(keys.len());
    counts.extend(keys.chunk_by(|a, b| a >> 1 == b >> 1).map(count));
    counts
}
