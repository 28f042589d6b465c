//! How rare each word is among a set of documents.

use rustc_hash::FxHashMap;

use super::words::Words;

/// The inverse document frequency of each word: the fewer documents have it, the more it weighs.
#[derive(Debug, Default)]
pub struct Idf {
    documents: usize,
    /// How many of the documents have each word.
    frequencies: FxHashMap<String, u32>,
}

impl Idf {
    pub fn over(documents: impl IntoIterator<Item = Words>) -> Self {
        let mut idf = Self::default();
        for document in documents {
            let mut words: Vec<&str> = document.iter().collect();
            words.sort_unstable();
            words.dedup();
            for word in words {
                *idf.frequencies.entry(word.to_owned()).or_default() += 1;
            }
            idf.documents += 1;
        }
        idf
    }

    /// `ln(D / (df + 1)) + 1`, or `None` for a word that no document has.
    pub fn of(&self, word: &str) -> Option<f64> {
        self.frequencies.get(word).map(|&frequency| self.at_frequency(frequency))
    }

    /// What the formula gives a word that no document has.
    pub fn highest(&self) -> f64 {
        self.at_frequency(0)
    }

    fn at_frequency(&self, frequency: u32) -> f64 {
        (self.documents.max(1) as f64 / f64::from(frequency + 1)).ln() + 1.0
    }
}
