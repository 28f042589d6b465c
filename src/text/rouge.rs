//! ROUGE-N, its weighted form and ROUGE-W, as `docs/scoring.md` defines them.

use std::borrow::Cow;
use std::sync::LazyLock;

use super::word_map::WordMap;
use super::words::Words;

/// ROUGE-N is the mean over n-grams of up to this many words.
const MAX_ORDER: usize = 3;
/// ROUGE-W gives a run of k matching words the worth k^ALPHA.
const ALPHA: f64 = 1.2;
/// Room for most provisions, which saves growing the buffers.
const USUAL_WORDS: usize = 100;
/// ROUGE-W's worths are kept for the runs that are shorter than this.
const USUAL_RUNS: usize = 256;
/// It stands for the words beyond the end of a text.
const NO_WORD: u32 = u32::MAX;

/// A prediction and a gold text, with their words numbered and their n-grams counted.
pub struct RougeComparison<'a> {
    /// Each distinct word of either text. A word's number is its position here.
    vocabulary: Vec<&'a str>,
    prediction: Vec<u32>,
    gold: Vec<u32>,
    /// The counts for n = 1, 2, 3. They are sorted, so that sums over them do not depend on a hash map's order.
    counts: [Vec<GramCount>; MAX_ORDER],
}

/// How often each text has one n-gram.
#[derive(Clone, Copy, Default)]
struct GramCount {
    /// Those beyond its order mean nothing.
    words: [u32; MAX_ORDER],
    in_prediction: u32,
    in_gold: u32,
}

/// The longest n-gram that starts at some word. The shorter ones are its beginnings.
#[derive(Clone, Copy, Default)]
struct GramPlace {
    words: [u32; MAX_ORDER],
    is_in_gold: bool,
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
        let mut numbers = WordMap::with_capacity(USUAL_WORDS);
        let gold = numbered(gold, &mut vocabulary, &mut numbers);
        let prediction = numbered(prediction, &mut vocabulary, &mut numbers);
        let places = sorted_places(&prediction, &gold, vocabulary.len());
        let counts = [count_grams::<1>(&places), count_grams::<2>(&places), count_grams::<3>(&places)];
        Self { vocabulary, prediction, gold, counts }
    }

    /// The counts of each order that both texts are long enough for.
    fn orders(&self) -> &[Vec<GramCount>] {
        &self.counts[..MAX_ORDER.min(self.prediction.len()).min(self.gold.len())]
    }

    /// The mean F1 over the orders.
    pub fn rouge_n(&self) -> f64 {
        let mut total = 0.0;
        for (index, grams) in self.orders().iter().enumerate() {
            let shared: u32 = grams.iter().map(|gram| gram.in_prediction.min(gram.in_gold)).sum();
            let [prediction, gold] = [&self.prediction, &self.gold].map(|words| (words.len() - index) as f64);
            total += Overlap { shared: shared.into(), prediction, gold }.f1();
        }
        total / self.orders().len().max(1) as f64
    }

    /// Each distinct word with its count in the gold text, in the order that `weighted` expects.
    pub fn gold_counts(&self) -> impl Iterator<Item = (&'a str, u32)> {
        self.vocabulary.iter().copied().zip(self.counts[0].iter().map(|word| word.in_gold))
    }

    /// The mean of `score` over the orders, where an n-gram weighs as much as its words together.
    pub fn weighted(&self, word_weights: &[f64], score: fn(&Overlap) -> f64) -> f64 {
        let mut total = 0.0;
        for (index, grams) in self.orders().iter().enumerate() {
            let mut overlap = Overlap::default();
            for GramCount { words, in_prediction, in_gold } in grams {
                let weight: f64 = words[..=index].iter().map(|&word| word_weights[word as usize]).sum();
                overlap.shared += weight * f64::from(*in_prediction.min(in_gold));
                overlap.prediction += weight * f64::from(*in_prediction);
                overlap.gold += weight * f64::from(*in_gold);
            }
            total += score(&overlap);
        }
        total / self.orders().len().max(1) as f64
    }

    /// The F1 of the weighted longest common subsequence, by Lin's recurrence: a match always extends the diagonal.
    pub fn rouge_w(&self) -> f64 {
        let longest_run = self.prediction.len().min(self.gold.len());
        let run_worths = run_worths(longest_run);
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
fn numbered<'a>(words: &'a Words, vocabulary: &mut Vec<&'a str>, numbers: &mut WordMap<u32>) -> Vec<u32> {
    let mut numbered = Vec::with_capacity(USUAL_WORDS);
    for word in words.iter() {
        let number = numbers.get_or_insert_with(word, || {
            vocabulary.push(word);
            vocabulary.len() as u32 - 1
        });
        numbered.push(*number);
    }
    numbered
}

/// The worth of each run of up to `longest` words.
fn run_worths(longest: usize) -> Cow<'static, [f64]> {
    static USUAL: LazyLock<Vec<f64>> = LazyLock::new(|| (0..USUAL_RUNS).map(run_worth).collect());
    if longest < USUAL_RUNS { USUAL.as_slice().into() } else { (0..=longest).map(run_worth).collect() }
}

fn run_worth(run: usize) -> f64 {
    (run as f64).powf(ALPHA)
}

/// A place for each word of either text, sorted, so that the equal n-grams of every order stand together.
fn sorted_places(prediction: &[u32], gold: &[u32], distinct_words: usize) -> Vec<GramPlace> {
    // Counting the first words leaves only a few places to be compared with each other.
    let mut next_free = vec![0; distinct_words];
    for &word in prediction.iter().chain(gold) {
        next_free[word as usize] += 1;
    }
    let mut start = 0;
    for slot in &mut next_free {
        let count = *slot;
        *slot = start;
        start += count;
    }
    let mut places = vec![GramPlace::default(); start];
    for (text, is_in_gold) in [(prediction, false), (gold, true)] {
        for (at, &word) in text.iter().enumerate() {
            let words = std::array::from_fn(|ahead| text.get(at + ahead).copied().unwrap_or(NO_WORD));
            let slot = &mut next_free[word as usize];
            places[*slot] = GramPlace { words, is_in_gold };
            *slot += 1;
        }
    }
    // Each word's places are now full, so its next free one is where they end.
    let mut start = 0;
    for end in next_free {
        places[start..end]
            .sort_unstable_by_key(|place| u64::from(place.words[1]) << u32::BITS | u64::from(place.words[2]));
        start = end;
    }
    places
}

/// Counts the n-grams of one order at the sorted places.
fn count_grams<const ORDER: usize>(places: &[GramPlace]) -> Vec<GramCount> {
    let mut counts = vec![GramCount::default(); places.len()];
    let mut distinct = 0;
    let mut last_words = [NO_WORD; MAX_ORDER];
    for &GramPlace { words, is_in_gold } in places.iter().filter(|place| place.words[ORDER - 1] != NO_WORD) {
        distinct += usize::from(words[..ORDER] != last_words[..ORDER]);
        last_words = words;
        let count = &mut counts[distinct - 1];
        count.words = words;
        count.in_gold += u32::from(is_in_gold);
        count.in_prediction += u32::from(!is_in_gold);
    }
    counts.truncate(distinct);
    counts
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
