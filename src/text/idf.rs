//! How rare each word is among a set of documents.

use super::word_map::WordMap;
use super::words::Words;

/// The inverse document frequency of each word: the fewer documents have it, the more it weighs.
#[derive(Debug, Default)]
pub struct Idf {
    documents: usize,
    weights: WordMap<f64>,
}

/// How many documents have a word, and the number of the last of them.
struct Frequency {
    documents: u32,
    last_document: usize,
}

impl Idf {
    pub fn over(documents: impl IntoIterator<Item = Words>) -> Self {
        let mut frequencies = WordMap::default();
        let mut count = 0;
        for document in documents {
            for word in document.iter() {
                let frequency =
                    frequencies.get_or_insert_with(word, || Frequency { documents: 1, last_document: count });
                frequency.documents += u32::from(frequency.last_document != count);
                frequency.last_document = count;
            }
            count += 1;
        }
        Self { documents: count, weights: frequencies.map(|frequency| weight(count, frequency.documents)) }
    }

    /// `ln(D / (df + 1)) + 1`, or `None` for a word that no document has.
    pub fn of(&self, word: &str) -> Option<f64> {
        self.weights.get(word).copied()
    }

    /// What the formula gives a word that no document has.
    pub fn highest(&self) -> f64 {
        weight(self.documents, 0)
    }
}

fn weight(documents: usize, frequency: u32) -> f64 {
    (documents.max(1) as f64 / f64::from(frequency + 1)).ln() + 1.0
}
