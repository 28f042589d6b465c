//! Finds where a sentence says what a provision says.
//!
//! The provision is cut into rules: its sentences, and each point with the words that lead into it.
//! A passage gains for each root and each pair of neighbouring roots that it shares with one rule,
//! and loses for each word that the rule lacks. Order counts no further, as Polish reorders freely.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::reasoning::Sentence;
use crate::law::labels::without_labels;
use crate::text::regex;
use crate::text::spans::{self, Token};

/// The share of a rule's roots from which a passage beside a citation stands for the rule. It is one
/// value so that a passage that makes an item is also compared with its gold text.
pub const LEAST_COVERAGE: f64 = 0.45;
const PAIR_GAIN: f64 = 0.6;
const FOREIGN_LOSS: f64 = 0.45;
/// A root that comes a second time, and is only once in the rule.
const REPEAT_LOSS: f64 = 0.2;
/// No passage has more roots.
const LONGEST_PASSAGE: usize = 200;
/// This many of the provision's words in a row are a quotation wherever they stand.
const QUOTED_WORDS: usize = 7;

struct Rule {
    sequence: Vec<u64>,
    /// How often each root comes.
    roots: FxHashMap<u64, u32>,
    pairs: FxHashSet<(u64, u64)>,
}

/// The words of one or more wordings of an article.
pub struct Rules {
    rules: Vec<Rule>,
    roots: FxHashSet<u64>,
    runs: FxHashSet<[u64; QUOTED_WORDS]>,
}

#[derive(Debug, Clone)]
pub struct Passage {
    /// Among the sentence's tokens.
    pub tokens: Range<usize>,
    pub score: f64,
    /// The share of its rule's roots that it has.
    pub coverage: f64,
    /// Which of the rules it restates.
    pub rule: usize,
}

impl Rules {
    pub fn of<'a>(wordings: impl IntoIterator<Item = &'a str>) -> Self {
        let mut texts = Vec::new();
        let mut runs = FxHashSet::default();
        for wording in wordings {
            let plain = without_labels(wording);
            for text in [wording, &plain] {
                runs.extend(spans::tokens(text).windows(QUOTED_WORDS).map(run));
            }
            let mut lead = "";
            for part in regex!(r"[^\n]+").find_iter(&plain).flat_map(|line| {
                spans::sentences(line.as_str()).into_iter().map(move |sentence| line.as_str()[sentence].trim())
            }) {
                let is_point = !part.starts_with(char::is_uppercase);
                lead = if is_point { lead } else { part };
                texts.push(if is_point { format!("{lead} {part}") } else { part.to_owned() });
            }
        }
        texts.sort();
        texts.dedup();
        let rule = |text: &String| {
            let roots: Vec<u64> = spans::tokens(text).iter().filter_map(|token| token.root).collect();
            let mut counts = FxHashMap::default();
            roots.iter().for_each(|root| *counts.entry(*root).or_default() += 1);
            let pairs = roots.windows(2).flat_map(|it| [(it[0], it[1]), (it[1], it[0])]).collect();
            Rule { sequence: roots, roots: counts, pairs }
        };
        let rules: Vec<Rule> = texts.iter().map(rule).collect();
        Self { roots: rules.iter().flat_map(|rule| rule.roots.keys().copied()).collect(), rules, runs }
    }

    /// What to ask on top of a passage, as the more rules there are, the likelier one fits by chance.
    pub fn chance_margin(&self) -> f64 {
        (self.rules.len() as f64 / 6.0).ln().max(0.0) * 0.8
    }

    pub fn has(&self, token: &Token) -> bool {
        token.root.is_some_and(|root| self.roots.contains(&root))
    }

    /// The share of the roots in `tokens` that are the provision's.
    pub fn similarity(&self, tokens: &[Token]) -> f64 {
        let count = tokens.iter().filter(|token| token.root.is_some()).count();
        tokens.iter().filter(|token| self.has(token)).count() as f64 / count.max(1) as f64
    }

    pub fn is_in_rule(&self, passage: &Passage, token: &Token) -> bool {
        token.root.is_some_and(|root| self.rules[passage.rule].roots.contains_key(&root))
    }

    /// How many roots of its rule a passage skips between the first and the last that it has.
    pub fn skipped(&self, passage: &Passage, sentence: &Sentence) -> usize {
        let roots: FxHashSet<u64> = sentence.tokens[passage.tokens.clone()].iter().filter_map(|it| it.root).collect();
        let sequence = &self.rules[passage.rule].sequence;
        let is_kept = |pair: &[u64]| pair.iter().all(|root| roots.contains(root));
        let ends = sequence.windows(2).position(is_kept).zip(sequence.windows(2).rposition(is_kept));
        ends.map_or(0, |(first, last)| sequence[first..=last].iter().filter(|root| !roots.contains(root)).count())
    }

    /// Whether a passage goes on to the end of its rule.
    pub fn is_finished(&self, passage: &Passage, sentence: &Sentence) -> bool {
        self.rules[passage.rule].sequence.last().copied() == sentence.tokens[passage.tokens.end - 1].root
    }

    /// Each run of the provision's own words. Runs may overlap.
    pub fn quotations(&self, tokens: &[Token]) -> Vec<Range<usize>> {
        let quoted = tokens.windows(QUOTED_WORDS).enumerate().filter(|(_, words)| self.runs.contains(&run(words)));
        quoted.map(|(start, _)| start..start + QUOTED_WORDS).collect()
    }

    /// The passages that score at least `least`, or nearly that and have most of a short rule.
    pub fn passages(&self, sentence: &Sentence, least: f64) -> Vec<Passage> {
        let rooted: Vec<(usize, u64)> =
            sentence.tokens.iter().enumerate().filter_map(|(at, token)| Some((at, token.root?))).collect();
        let mut passages = Vec::new();
        if rooted.iter().filter(|(_, root)| self.roots.contains(root)).count() < 2 {
            return passages;
        }
        for (index, rule) in self.rules.iter().enumerate() {
            let mut parts = vec![&rooted[..]];
            while let Some(part) = parts.pop() {
                let Some((best, score, shared)) = rule.best_in(part) else { continue };
                let coverage = shared as f64 / rule.roots.len() as f64;
                if score >= least || (shared >= 3 && coverage >= 0.75 && score >= least * 0.75) {
                    passages.push(Passage {
                        tokens: part[best.start].0..part[best.end - 1].0 + 1,
                        score,
                        coverage,
                        rule: index,
                    });
                    parts.extend([&part[..best.start], &part[best.end..]]);
                }
            }
        }
        passages
    }
}

fn run(tokens: &[Token]) -> [u64; QUOTED_WORDS] {
    std::array::from_fn(|index| tokens[index].word)
}

impl Rule {
    /// The best stretch of `roots`, its score, and how many different roots it shares.
    fn best_in(&self, roots: &[(usize, u64)]) -> Option<(Range<usize>, f64, usize)> {
        let allowed: Vec<u32> = roots.iter().map(|(_, root)| self.roots.get(root).copied().unwrap_or(0)).collect();
        let (mut best, mut seen) = (None::<(Range<usize>, f64, usize)>, Vec::new());
        for start in (0..roots.len()).filter(|&start| allowed[start] > 0) {
            let (mut score, mut shared) = (0.0, 0);
            seen.clear();
            for end in start..roots.len().min(start + LONGEST_PASSAGE) {
                let root = roots[end].1;
                if allowed[end] == 0 {
                    score -= FOREIGN_LOSS;
                } else {
                    let earlier = seen.iter().filter(|&&it| it == root).count() as u32;
                    let is_paired = end > start && self.pairs.contains(&(roots[end - 1].1, root));
                    let gain = 1.0 + if is_paired { PAIR_GAIN } else { 0.0 };
                    score += if earlier < allowed[end] { gain } else { -REPEAT_LOSS };
                    shared += usize::from(earlier == 0);
                    seen.push(root);
                }
                if score <= 0.0 {
                    break;
                }
                if best.as_ref().is_none_or(|(_, highest, _)| score > *highest) {
                    best = Some((start..end + 1, score, shared));
                }
            }
        }
        best
    }
}
