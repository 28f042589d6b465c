//! The four metrics of a quotation, in both profiles.

use serde::Serialize;

use crate::law::verify::passage::Passage;
use crate::tables::marks::Marks;
use crate::tables::results::Profile;
use crate::tables::scores::{EXACT_MATCH, ROUGE_N, ROUGE_N_TFIDF, ROUGE_W};
use crate::text::idf::Idf;
use crate::text::rouge::{Overlap, RougeComparison};
use crate::text::words::{Words, is_python_space};

/// How close a quotation is to the right text. Each figure is from 0 to 1.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct QuotationMetrics {
    pub exact_match: f64,
    pub rouge_n: f64,
    /// `None` without a corpus, and where the reference's own code fails.
    pub rouge_n_tfidf: Option<f64>,
    pub rouge_w: f64,
}

impl QuotationMetrics {
    pub fn of(prediction: &str, gold: &str, idf: Option<&Idf>, profile: Profile) -> Self {
        Self::of_words(&words(prediction, profile), &words(gold, profile), idf, profile)
    }

    /// The words are those that `words` gives in the same profile.
    pub fn of_words(prediction: &Words, gold: &Words, idf: Option<&Idf>, profile: Profile) -> Self {
        if profile == Profile::Default && prediction.same_letters(gold) && !gold.is_empty() {
            return Self { exact_match: 1.0, rouge_n: 1.0, rouge_n_tfidf: idf.map(|_| 1.0), rouge_w: 1.0 };
        }
        let comparison = RougeComparison::new(prediction, gold);
        let rouge_n_tfidf = if prediction.is_empty() || gold.is_empty() {
            Some(0.0)
        } else {
            match profile {
                Profile::Default => idf.map(|idf| weighted_f1(&comparison, idf)),
                Profile::Reference => idf.and_then(|idf| weighted_recall(&comparison, idf)),
            }
        };
        // The reference counts two texts without a word as a match.
        let exact_match = f64::from(profile == Profile::Reference && prediction == gold);
        Self { exact_match, rouge_n: comparison.rouge_n(), rouge_n_tfidf, rouge_w: comparison.rouge_w() }
    }

    pub(super) fn is_exact(&self) -> bool {
        self.exact_match == 1.0
    }

    /// The sum of the four, which tells the better of two matches.
    pub(super) fn total(&self) -> f64 {
        self.exact_match + self.rouge_n + self.rouge_n_tfidf.unwrap_or(0.0) + self.rouge_w
    }

    pub(super) fn add_to(self, marks: &mut Marks) {
        marks.set(EXACT_MATCH, self.exact_match);
        marks.set(ROUGE_N, self.rouge_n);
        marks.set(ROUGE_N_TFIDF, self.rouge_n_tfidf);
        marks.set(ROUGE_W, self.rouge_w);
    }
}

/// The words of a text as the profile counts them.
pub fn words(text: &str, profile: Profile) -> Words {
    match profile {
        Profile::Default => Passage::words_of(text),
        Profile::Reference => Words::as_reference(text),
    }
}

/// A word that is not in the provision weighs as if it stood there once, so that padding costs.
fn weighted_f1(comparison: &RougeComparison, idf: &Idf) -> f64 {
    let highest = idf.highest();
    let weight = |(word, count): (&str, u32)| f64::from(count.max(1)) * idf.of(word).unwrap_or(highest);
    let weights: Vec<f64> = comparison.gold_counts().map(weight).collect();
    comparison.weighted(&weights, Overlap::f1)
}

/// `None` if no word of the provision is in the corpus, where the reference divides by zero.
fn weighted_recall(comparison: &RougeComparison, idf: &Idf) -> Option<f64> {
    let weights: Vec<f64> =
        comparison.gold_counts().map(|(word, count)| f64::from(count) * idf.of(word).unwrap_or(0.0)).collect();
    let has_weight = weights.iter().any(|&weight| weight > 0.0);
    if has_weight { Some(comparison.weighted(&weights, Overlap::recall)) } else { None }
}

/// The IDF of words over an act's articles.
pub fn idf<'a>(articles: impl Iterator<Item = &'a str>, profile: Profile) -> Idf {
    Idf::over(articles.map(|article| words(&unwrapped(article), profile)))
}

/// Joins an article's lines, as the reference's corpora keep the line breaks and hyphens of the print.
fn unwrapped(article: &str) -> String {
    let mut joined = String::with_capacity(article.len() + 1);
    for line in article.split('\n') {
        let line = line.trim_matches(is_python_space);
        match line.strip_suffix('-') {
            Some(with_broken_word) => joined += with_broken_word,
            None => joined.extend([line, " "]),
        }
    }
    joined
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_broken_at_the_end_of_a_line_is_joined() {
        assert_eq!(unwrapped("Umowa wy- \n maga\nformy."), "Umowa wymaga formy. ");
    }

    #[test]
    fn only_the_default_profile_ignores_a_label() {
        let is_exact = |profile| QuotationMetrics::of("Umowa wiąże.", "§ 2. Umowa wiąże.", None, profile).is_exact();
        assert!(is_exact(Profile::Default));
        assert!(!is_exact(Profile::Reference));
    }
}
