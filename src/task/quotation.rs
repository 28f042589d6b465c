//! The four metrics of a quotation, in both profiles.

use serde::Serialize;

use crate::law::labels::without_labels;
use crate::tables::results::Profile;
use crate::text::idf::Idf;
use crate::text::rouge::{Comparison, Overlap};
use crate::text::words::{Words, is_python_space};

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Metrics {
    pub exact_match: f64,
    pub rouge_n: f64,
    /// `None` without a corpus, and where the reference's own code fails.
    pub rouge_n_tfidf: Option<f64>,
    pub rouge_w: f64,
}

impl Metrics {
    pub fn of(prediction: &str, gold: &str, idf: Option<&Idf>, profile: Profile) -> Self {
        Self::of_words(&words(prediction, profile), &words(gold, profile), idf, profile)
    }

    /// The words are those that `words` gives in the same profile.
    pub fn of_words(prediction: &Words, gold: &Words, idf: Option<&Idf>, profile: Profile) -> Self {
        if profile == Profile::Default && prediction.same_letters(gold) && !gold.is_empty() {
            return Self { exact_match: 1.0, rouge_n: 1.0, rouge_n_tfidf: idf.map(|_| 1.0), rouge_w: 1.0 };
        }
        let comparison = Comparison::new(prediction, gold);
        let rouge_n_tfidf = match profile {
            _ if prediction.is_empty() || gold.is_empty() => Some(0.0),
            Profile::Default => idf.map(|idf| weighted_f1(&comparison, idf)),
            Profile::Reference => idf.and_then(|idf| weighted_recall(&comparison, idf)),
        };
        // The reference counts two texts without a word as a match.
        let exact_match = f64::from(profile == Profile::Reference && prediction == gold);
        Self { exact_match, rouge_n: comparison.rouge_n(), rouge_n_tfidf, rouge_w: comparison.rouge_w() }
    }

    /// Tells the better of two matches.
    pub fn total(&self) -> f64 {
        self.exact_match + self.rouge_n + self.rouge_n_tfidf.unwrap_or(0.0) + self.rouge_w
    }
}

pub fn words(text: &str, profile: Profile) -> Words {
    match profile {
        Profile::Default => Words::of(&without_labels(text)),
        Profile::Reference => Words::as_reference(text),
    }
}

/// A word that is not in the provision weighs as if it stood there once, so that padding costs.
fn weighted_f1(comparison: &Comparison, idf: &Idf) -> f64 {
    let weight = |(word, count): (&str, u32)| f64::from(count.max(1)) * idf.of(word).unwrap_or_else(|| idf.highest());
    comparison.weighted(&comparison.gold_counts().map(weight).collect::<Vec<_>>(), Overlap::f1)
}

fn weighted_recall(comparison: &Comparison, idf: &Idf) -> Option<f64> {
    let weights: Vec<f64> =
        comparison.gold_counts().map(|(word, count)| f64::from(count) * idf.of(word).unwrap_or(0.0)).collect();
    weights.iter().any(|&weight| weight > 0.0).then(|| comparison.weighted(&weights, Overlap::recall))
}

/// The IDF of words over an act's articles.
pub fn idf<'a>(articles: impl Iterator<Item = &'a str>, profile: Profile) -> Idf {
    Idf::over(articles.map(|article| words(&unwrapped(article), profile)))
}

/// The reference's corpora keep the line breaks and hyphens of the print.
fn unwrapped(article: &str) -> String {
    let lines = article.split('\n').map(|line| line.trim_matches(is_python_space));
    lines.flat_map(|line| line.strip_suffix('-').map_or([line, " "], |broken| [broken, ""])).collect()
}
