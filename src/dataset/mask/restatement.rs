//! Finds where a sentence says what a provision says.
//!
//! The provision is cut into rules: its sentences, and each point with the words that lead into it.
//! A passage gains for each root and each pair of neighbouring roots that it shares with one rule,
//! and loses for each word that the rule lacks. Order counts no further, as Polish reorders freely.

use std::cell::OnceCell;
use std::ops::Range;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::reasoning::Sentence;
use crate::law::labels::without_labels;
use crate::text::spans::{self, Token};

/// The share of a rule's roots from which a passage beside a citation stands for the rule. It is one
/// value so that a passage that makes an item is also compared with its gold text.
pub const LEAST_COVERAGE: f64 = 0.45;

/// What a passage gains for a root of the rule.
const ROOT_GAIN: f64 = 1.0;
/// What it gains on top if the root and the one before it are neighbours in the rule too.
const PAIR_GAIN: f64 = 0.6;
/// What it loses for a root that the rule lacks.
const FOREIGN_LOSS: f64 = 0.45;
/// What it loses for a root that it has more often than the rule does.
const REPEAT_LOSS: f64 = 0.2;

/// A sentence with fewer of the provision's roots is not searched.
const FEWEST_ROOTS_IN_A_SENTENCE: usize = 2;
/// No passage has more roots.
const LONGEST_PASSAGE: usize = 200;

/// A short rule cannot give a high score. So a passage that has this many of a rule's roots, which are
/// `SHORT_RULE_COVERAGE` of them all, needs only `SHORT_RULE_SCORE_SHARE` of the score.
const SHORT_RULE_SHARED_ROOTS: usize = 3;
const SHORT_RULE_COVERAGE: f64 = 0.75;
const SHORT_RULE_SCORE_SHARE: f64 = 0.75;

/// An article with up to this many rules asks no margin for chance.
const RULES_WITHOUT_MARGIN: f64 = 6.0;
/// With more, the margin is this times the logarithm of how many times more.
const CHANCE_MARGIN_FACTOR: f64 = 0.8;

/// This many of the provision's words in a row are a quotation wherever they stand.
const QUOTED_WORDS: usize = 7;

/// The hash of a word's root, as a `Token` has it.
type Root = u64;
/// The hashes of `QUOTED_WORDS` words in a row.
type WordRun = [u64; QUOTED_WORDS];

/// The rules of one or more wordings of an article.
pub struct ArticleRules<'a> {
    wordings: Vec<&'a str>,
    rules: Vec<Rule>,
    /// The roots of all the rules.
    roots: FxHashSet<Root>,
    /// Made on first use, as most articles are only searched for passages.
    word_runs: OnceCell<FxHashSet<WordRun>>,
}

/// A part of a sentence that restates one rule.
#[derive(Debug, Clone)]
pub struct RestatingPassage {
    /// Where it is among the sentence's tokens.
    pub tokens: Range<usize>,
    pub score: f64,
    /// The share of its rule's roots that it has.
    pub coverage: f64,
    /// Which of the rules it restates.
    pub rule_index: usize,
}

impl<'a> ArticleRules<'a> {
    pub fn of(wordings: impl IntoIterator<Item = &'a str>) -> Self {
        let wordings: Vec<&str> = wordings.into_iter().collect();
        let mut rule_texts = Vec::new();
        for wording in &wordings {
            rule_texts.extend(cut_into_rules(&without_labels(wording)));
        }
        rule_texts.sort();
        rule_texts.dedup();
        let rules: Vec<Rule> = rule_texts.iter().map(|text| Rule::of(text)).collect();
        let roots = rules.iter().flat_map(|rule| rule.root_counts.keys().copied()).collect();
        Self { wordings, rules, roots, word_runs: OnceCell::new() }
    }

    /// What to ask of a passage on top, as the more rules there are, the likelier one fits by chance.
    pub fn chance_margin(&self) -> f64 {
        let times_more = self.rules.len() as f64 / RULES_WITHOUT_MARGIN;
        times_more.ln().max(0.0) * CHANCE_MARGIN_FACTOR
    }

    /// How many of the tokens have a root of the provision.
    pub fn count_shared(&self, tokens: &[Token]) -> usize {
        tokens.iter().filter_map(|token| token.root).filter(|root| self.roots.contains(root)).count()
    }

    /// The share of the roots in `tokens` that are the provision's.
    pub fn similarity(&self, tokens: &[Token]) -> f64 {
        self.count_shared(tokens) as f64 / count_roots(tokens).max(1) as f64
    }

    /// Whether a token has a root that the passage's rule lacks.
    pub fn is_foreign(&self, passage: &RestatingPassage, token: &Token) -> bool {
        let rule = &self.rules[passage.rule_index];
        token.root.is_some_and(|root| !rule.root_counts.contains_key(&root))
    }

    /// How many roots of its rule a passage skips between the first and the last pair of neighbours that it has.
    pub fn skipped_roots(&self, passage: &RestatingPassage, sentence: &Sentence) -> usize {
        let tokens = &sentence.tokens[passage.tokens.clone()];
        let kept_roots: FxHashSet<Root> = tokens.iter().filter_map(|token| token.root).collect();
        let sequence = &self.rules[passage.rule_index].sequence;
        let is_kept = |pair: &[Root]| pair.iter().all(|root| kept_roots.contains(root));
        let Some(first) = sequence.windows(2).position(is_kept) else { return 0 };
        let last = sequence.windows(2).rposition(is_kept).unwrap_or(first);
        sequence[first..=last].iter().filter(|root| !kept_roots.contains(root)).count()
    }

    /// Whether a passage goes on to the end of its rule.
    pub fn is_finished(&self, passage: &RestatingPassage, sentence: &Sentence) -> bool {
        let last_of_rule = self.rules[passage.rule_index].sequence.last().copied();
        last_of_rule == sentence.tokens[passage.tokens.end - 1].root
    }

    /// Where each run of the provision's own words is among the tokens. Runs may overlap.
    pub fn quotations(&self, tokens: &[Token]) -> Vec<Range<usize>> {
        let word_runs = self.word_runs.get_or_init(|| word_runs_in(&self.wordings));
        let mut quotations = Vec::new();
        for (start, words) in tokens.windows(QUOTED_WORDS).enumerate() {
            if word_runs.contains(&word_run(words)) {
                quotations.push(start..start + QUOTED_WORDS);
            }
        }
        quotations
    }

    /// The passages that score at least `least_score`, or nearly that and have most of a short rule.
    /// Those of different rules may overlap.
    pub fn passages(&self, sentence: &Sentence, least_score: f64) -> Vec<RestatingPassage> {
        let mut passages = Vec::new();
        if self.count_shared(&sentence.tokens) < FEWEST_ROOTS_IN_A_SENTENCE {
            return passages;
        }
        let sentence_roots = placed_roots(sentence);
        for (rule_index, rule) in self.rules.iter().enumerate() {
            // After the best stretch is taken, what is left on each side of it is searched again.
            let mut unsearched = vec![sentence_roots.as_slice()];
            while let Some(roots) = unsearched.pop() {
                let Some(best) = rule.best_stretch(roots) else { continue };
                let coverage = best.shared_roots as f64 / rule.root_counts.len() as f64;
                let has_most_of_short_rule = best.shared_roots >= SHORT_RULE_SHARED_ROOTS
                    && coverage >= SHORT_RULE_COVERAGE
                    && best.score >= least_score * SHORT_RULE_SCORE_SHARE;
                if best.score >= least_score || has_most_of_short_rule {
                    let tokens = roots[best.span.start].token_index..roots[best.span.end - 1].token_index + 1;
                    passages.push(RestatingPassage { tokens, score: best.score, coverage, rule_index });
                    unsearched.push(&roots[..best.span.start]);
                    unsearched.push(&roots[best.span.end..]);
                }
            }
        }
        passages
    }
}

/// How many of the tokens have a root, and so are more than joining words.
pub fn count_roots(tokens: &[Token]) -> usize {
    tokens.iter().filter(|token| token.root.is_some()).count()
}

/// The text of each rule of a wording that has no labels. What does not start with a capital is a point,
/// and gets the last sentence before it as its opening.
fn cut_into_rules(wording: &str) -> Vec<String> {
    let mut rules = Vec::new();
    let mut lead_in = "";
    for line in wording.split('\n').filter(|line| !line.is_empty()) {
        for span in spans::sentences(line) {
            let sentence = line[span].trim();
            if sentence.starts_with(char::is_uppercase) {
                lead_in = sentence;
                rules.push(sentence.to_owned());
            } else {
                rules.push(format!("{lead_in} {sentence}"));
            }
        }
    }
    rules
}

fn word_runs_in(wordings: &[&str]) -> FxHashSet<WordRun> {
    let mut word_runs = FxHashSet::default();
    for &wording in wordings {
        // A court may quote with the labels, such as `§ 2.`, or without them.
        for text in [wording, &without_labels(wording)] {
            word_runs.extend(spans::tokens(text).windows(QUOTED_WORDS).map(word_run));
        }
    }
    word_runs
}

fn word_run(tokens: &[Token]) -> WordRun {
    std::array::from_fn(|index| tokens[index].word)
}

/// A root in a sentence.
struct PlacedRoot {
    root: Root,
    token_index: usize,
}

fn placed_roots(sentence: &Sentence) -> Vec<PlacedRoot> {
    let tokens = sentence.tokens.iter().enumerate();
    tokens.filter_map(|(token_index, token)| Some(PlacedRoot { root: token.root?, token_index })).collect()
}

/// One sentence of a provision, or one point with the words that lead into it.
struct Rule {
    /// Its roots in their order.
    sequence: Vec<Root>,
    root_counts: FxHashMap<Root, usize>,
    /// Each two roots that are neighbours, in both orders.
    pairs: FxHashSet<(Root, Root)>,
}

/// Some roots in a row, scored against one rule.
struct ScoredStretch {
    /// Where it is among the roots that were searched.
    span: Range<usize>,
    score: f64,
    /// How many different roots of the rule it has.
    shared_roots: usize,
}

impl Rule {
    fn of(text: &str) -> Self {
        let sequence: Vec<Root> = spans::tokens(text).iter().filter_map(|token| token.root).collect();
        let mut root_counts = FxHashMap::with_capacity_and_hasher(sequence.len(), FxBuildHasher);
        for &root in &sequence {
            *root_counts.entry(root).or_default() += 1;
        }
        let pairs = sequence.windows(2).flat_map(|pair| [(pair[0], pair[1]), (pair[1], pair[0])]).collect();
        Self { sequence, root_counts, pairs }
    }

    /// The stretch of `roots` with the highest score, and of equals the first. `None` if none is the rule's.
    fn best_stretch(&self, roots: &[PlacedRoot]) -> Option<ScoredStretch> {
        let times_in_rule: Vec<usize> =
            roots.iter().map(|placed| self.root_counts.get(&placed.root).copied().unwrap_or(0)).collect();
        let mut best: Option<ScoredStretch> = None;
        let mut shared_so_far = Vec::new();
        for start in (0..roots.len()).filter(|&start| times_in_rule[start] > 0) {
            let mut score = 0.0;
            let mut shared_roots = 0;
            shared_so_far.clear();
            for last in start..roots.len().min(start + LONGEST_PASSAGE) {
                let root = roots[last].root;
                if times_in_rule[last] == 0 {
                    score -= FOREIGN_LOSS;
                } else {
                    let times_before = shared_so_far.iter().filter(|&&earlier| earlier == root).count();
                    if times_before >= times_in_rule[last] {
                        score -= REPEAT_LOSS;
                    } else if last > start && self.pairs.contains(&(roots[last - 1].root, root)) {
                        score += ROOT_GAIN + PAIR_GAIN;
                    } else {
                        score += ROOT_GAIN;
                    }
                    if times_before == 0 {
                        shared_roots += 1;
                    }
                    shared_so_far.push(root);
                }
                if score <= 0.0 {
                    break;
                }
                if best.as_ref().is_none_or(|best| score > best.score) {
                    best = Some(ScoredStretch { span: start..last + 1, score, shared_roots });
                }
            }
        }
        best
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const WORDING: &str = "Hodowca naprawia szkodę wyrządzoną przez gołębia pocztowego sąsiadowi.";

    #[test]
    fn a_point_is_read_with_the_words_that_lead_into_it() {
        let rules = cut_into_rules("Hodowca karmi:\ngołębie;\nkury.\nWoda jest świeża.");
        assert_eq!(rules, ["Hodowca karmi:", "Hodowca karmi: gołębie;", "Hodowca karmi: kury.", "Woda jest świeża."]);
    }

    #[test]
    fn a_passage_is_found_in_another_order_and_without_the_words_around_it() {
        let sentence = Sentence::whole("Wiadomo powszechnie, szkodę wyrządzoną sąsiadowi naprawia hodowca, zawsze.");
        let passages = ArticleRules::of([WORDING]).passages(&sentence, 5.0);
        assert_eq!(passages.len(), 1);
        assert_eq!(passages[0].tokens, 2..7);
        assert_eq!(passages[0].coverage, 5.0 / 7.0);
    }

    #[test]
    fn most_of_a_short_rule_needs_a_lower_score() {
        let sentence = Sentence::whole("Hodowca naprawia szkodę.");
        assert_eq!(ArticleRules::of(["Hodowca naprawia szkodę."]).passages(&sentence, 5.0).len(), 1);
        assert_eq!(ArticleRules::of([WORDING]).passages(&sentence, 5.0).len(), 0);
    }

    #[test]
    fn seven_words_in_a_row_are_a_quotation() {
        let rules = ArticleRules::of([WORDING]);
        let count_in = |text: &str| rules.quotations(&spans::tokens(text)).len();
        assert_eq!(count_in("Otóż hodowca naprawia szkodę wyrządzoną przez gołębia pocztowego."), 1);
        assert_eq!(count_in("Otóż hodowca naprawia szkodę wyrządzoną przez gołębia."), 0);
    }
}
