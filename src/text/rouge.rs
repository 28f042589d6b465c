//! ROUGE-N, its weighted form and ROUGE-W, as `docs/scoring.md` defines them.

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::words::Words;

/// ROUGE-N is the mean over n-grams of up to this many words.
const MAX_ORDER: usize = 3;
/// ROUGE-W gives a run of k matching words the worth k^ALPHA.
const ALPHA: f64 = 1.2;
/// Room for most provisions, which saves growing the buffers.
const USUAL_WORDS: usize = 100;

/// The numbers of an n-gram's words. Those beyond its order are 0.
type Gram = [u32; MAX_ORDER];

/// A prediction and a gold text, with their words numbered and their n-grams counted.
pub struct RougeComparison<'a> {
    /// Each distinct word of either text. A word's number is its position here.
    vocabulary: Vec<&'a str>,
    prediction: Vec<u32>,
    gold: Vec<u32>,
    /// The counts for n = 1, 2, 3, as far as both texts are long enough.
    orders: Vec<Vec<GramCount>>,
}

/// How often each text has one n-gram.
struct GramCount {
    gram: Gram,
    in_prediction: u32,
    in_gold: u32,
}

/// The weight of the n-grams of one order: in both texts, and in each.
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

/// A cell of ROUGE-W's table, for a beginning of each text.
#[derive(Clone, Copy, Default)]
struct Subsequence {
    /// The worth of their best common subsequence.
    worth: f64,
    /// How many words in a row match at their ends.
    run: usize,
}

impl<'a> RougeComparison<'a> {
    pub fn new(prediction: &'a Words, gold: &'a Words) -> Self {
        let mut vocabulary = Vec::with_capacity(USUAL_WORDS);
        let mut numbers = FxHashMap::with_capacity_and_hasher(USUAL_WORDS, FxBuildHasher);
        let gold = numbered(gold, &mut vocabulary, &mut numbers);
        let prediction = numbered(prediction, &mut vocabulary, &mut numbers);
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
        for &word in &self.gold {
            counts[word as usize] += 1;
        }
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
        let run_worths: Vec<f64> = (0..=longest_run).map(|run| (run as f64).powf(ALPHA)).collect();
        // The table has a row for each gold word, and each row is written over the one above.
        let mut row = vec![Subsequence::default(); self.prediction.len()];
        for gold_word in &self.gold {
            let mut diagonal = Subsequence::default();
            let mut left_worth = 0.0;
            for (cell, word) in row.iter_mut().zip(&self.prediction) {
                let above = *cell;
                *cell = if word == gold_word {
                    let run = diagonal.run + 1;
                    Subsequence { worth: diagonal.worth + run_worths[run] - run_worths[diagonal.run], run }
                } else {
                    // Unlike `f64::max`, a comparison does not spend time on NaN.
                    let worth = if above.worth > left_worth { above.worth } else { left_worth };
                    Subsequence { worth, run: 0 }
                };
                diagonal = above;
                left_worth = cell.worth;
            }
        }
        let length = row.last().map_or(0.0, |cell| cell.worth).powf(1.0 / ALPHA);
        let word_count = (self.prediction.len() + self.gold.len()) as f64;
        if length > 0.0 { (2.0 * length / word_count).min(1.0) } else { 0.0 }
    }
}

/// The number of each of `words`. A word that has none yet joins the vocabulary.
fn numbered<'a>(words: &'a Words, vocabulary: &mut Vec<&'a str>, numbers: &mut FxHashMap<&'a str, u32>) -> Vec<u32> {
    let mut numbered = Vec::with_capacity(USUAL_WORDS);
    for word in words.iter() {
        let number = numbers.entry(word).or_insert_with(|| {
            vocabulary.push(word);
            vocabulary.len() as u32 - 1
        });
        numbered.push(*number);
    }
    numbered
}

/// Counts the n-grams of one order. They are sorted, so that sums over them do not depend on a hash map's order.
fn count_grams(prediction: &[u32], gold: &[u32], order: usize) -> Vec<GramCount> {
    let mut occurrences = Vec::with_capacity(prediction.len() + gold.len());
    occurrences.extend(prediction.windows(order).map(GramOccurrence::in_prediction));
    occurrences.extend(gold.windows(order).map(GramOccurrence::in_gold));
    occurrences.sort_unstable();
    let mut counts = Vec::with_capacity(occurrences.len());
    for same_gram in occurrences.chunk_by(|a, b| a.packed_words() == b.packed_words()) {
        let in_gold = same_gram.iter().filter(|occurrence| occurrence.is_in_gold()).count() as u32;
        let in_prediction = same_gram.len() as u32 - in_gold;
        counts.push(GramCount { gram: same_gram[0].gram(order), in_prediction, in_gold });
    }
    counts
}

/// An n-gram's words and then a bit for the gold text, as one number, which sorts far faster than an array.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct GramOccurrence(u128);

impl GramOccurrence {
    fn in_prediction(words: &[u32]) -> Self {
        let packed_words = words.iter().fold(0, |packed, &word| packed << u32::BITS | u128::from(word));
        Self(packed_words << 1)
    }

    fn in_gold(words: &[u32]) -> Self {
        Self(Self::in_prediction(words).0 | 1)
    }

    fn is_in_gold(self) -> bool {
        self.0 & 1 == 1
    }

    fn packed_words(self) -> u128 {
        self.0 >> 1
    }

    fn gram(self, order: usize) -> Gram {
        let mut gram = Gram::default();
        let mut packed_words = self.packed_words();
        for word in gram[..order].iter_mut().rev() {
            *word = packed_words as u32;
            packed_words >>= u32::BITS;
        }
        gram
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Checks ROUGE-N and ROUGE-W.
    #[track_caller]
    fn assert_scores(prediction: &str, gold: &str, rouge_n: f64, rouge_w: f64) {
        let prediction = Words::of(prediction);
        let gold = Words::of(gold);
        let comparison = RougeComparison::new(&prediction, &gold);
        assert!((comparison.rouge_n() - rouge_n).abs() < 1e-12, "{}", comparison.rouge_n());
        assert!((comparison.rouge_w() - rouge_w).abs() < 1e-12, "{}", comparison.rouge_w());
    }

    #[test]
    fn the_same_words_score_one_and_no_shared_word_nothing() {
        assert_scores("a b c d", "A b, c d.", 1.0, 1.0);
        assert_scores("a", "a", 1.0, 1.0);
        assert_scores("a b", "c d", 0.0, 0.0);
        assert_scores("", "a", 0.0, 0.0);
    }

    #[test]
    fn a_run_is_worth_more_than_scattered_words() {
        assert_scores("a b c x", "a b c d", (3.0 / 4.0 + 2.0 / 3.0 + 1.0 / 2.0) / 3.0, 3.0 / 4.0);
        let length = (2.0_f64.powf(1.2) + 1.0).powf(1.0 / 1.2);
        assert_scores("a b x d", "a b c d", (3.0 / 4.0 + 1.0 / 3.0) / 3.0, length / 4.0);
    }

    #[test]
    fn a_repeated_word_counts_only_as_often_as_the_gold_has_it() {
        assert_scores("a a a", "a", 0.5, 0.5);
    }

    #[test]
    fn a_gram_weighs_as_much_as_its_words() {
        let prediction = Words::of("b x");
        let gold = Words::of("a b");
        let comparison = RougeComparison::new(&prediction, &gold);
        assert_eq!(comparison.gold_counts().collect::<Vec<_>>(), [("a", 1), ("b", 1), ("x", 0)]);
        assert_eq!(comparison.weighted(&[1.0, 3.0, 9.0], Overlap::recall), (3.0 / 4.0) / 2.0);
    }
}
