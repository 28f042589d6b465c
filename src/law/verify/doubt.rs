//! What the verifier says of a sentence that may misstate its provision.

use std::ops::Range;

use super::Corpus;
use crate::law::citation::CitedProvision;

/// Why a sentence may not say what the provision does.
#[derive(Debug, Clone)]
pub struct Doubt {
    pub kind: DoubtKind,
    /// Where the doubted words stand, in code points.
    pub place: Range<u32>,
}

#[derive(Debug, Clone)]
pub enum DoubtKind {
    /// It gives a period, sum or penalty that the provision has not. Both are as they are written.
    Figure { stated: String, true_ones: Vec<String> },
    /// It denies what the provision affirms, or the other way round.
    Negation { stated: String, true_words: String },
    /// It follows this provision far more closely than the one that it cites.
    OtherArticle(CitedProvision),
}

impl Doubt {
    pub fn describe(&self, law: &Corpus) -> String {
        match &self.kind {
            DoubtKind::Figure { stated, true_ones } => {
                format!("the text has „{stated}”, where the provision has „{}”", true_ones.join("”, „"))
            }
            DoubtKind::Negation { stated, true_words } => {
                format!("the negation is turned: the text has „{stated}”, where the provision has „{true_words}”")
            }
            DoubtKind::OtherArticle(other) => format!("the sentence states the rule of {}", law.short_name(other)),
        }
    }
}
