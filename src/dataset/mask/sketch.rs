//! Tells reasonings that are one text with other names and sums, without keeping the texts.

use super::reasoning::Sentence;
use crate::text::spans::Token;

const BUCKETS: usize = 64;
/// Reasonings are compared by their runs of this many words.
const SHINGLE_WORDS: usize = 4;
/// Reasonings that share about this much of their runs are twins.
const TWIN_SHARE: f64 = 0.5;
/// A bucket keeps the 16 bits of its hash above these, as the lowest chose the bucket.
const DROPPED_LOW_BITS: u32 = 16;
/// What a bucket holds if no run fell into it.
const EMPTY_BUCKET: u16 = u16::MAX;
/// The constants that mix the hashes of a run's words. The multiplier is 2^64 over the golden ratio.
const MIX_MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;
const MIX_ROTATION: u32 = 29;

/// A MinHash of a reasoning's runs of words, with one permutation: each bucket has the least hash that fell into it.
pub struct Sketch([u16; BUCKETS]);

impl Sketch {
    pub fn of(sentences: &[Sentence]) -> Self {
        let mut least_hashes = [u64::MAX; BUCKETS];
        for shingle in sentences.iter().flat_map(|sentence| sentence.tokens.windows(SHINGLE_WORDS)) {
            let hash = hash_of(shingle);
            let least = &mut least_hashes[hash as usize % BUCKETS];
            *least = hash.min(*least);
        }
        Self(least_hashes.map(|hash| (hash >> DROPPED_LOW_BITS) as u16))
    }

    pub fn is_twin_of(&self, other: &Self) -> bool {
        let mut filled = 0_u32;
        let mut equal = 0_u32;
        for (own, theirs) in self.0.iter().zip(&other.0) {
            if *own == EMPTY_BUCKET && *theirs == EMPTY_BUCKET {
                continue;
            }
            filled += 1;
            if own == theirs {
                equal += 1;
            }
        }
        f64::from(equal) >= TWIN_SHARE * f64::from(filled)
    }
}

fn hash_of(shingle: &[Token]) -> u64 {
    let mut hash = 0;
    for token in shingle {
        hash = (hash ^ token.word).wrapping_mul(MIX_MULTIPLIER).rotate_left(MIX_ROTATION);
    }
    hash
}

#[cfg(test)]
mod tests {
    use std::ops::Range;

    use super::*;

    fn sketch_of_words(numbers: Range<u32>) -> Sketch {
        let text: String = numbers.map(|number| format!("słowo{number} ")).collect();
        Sketch::of(&[Sentence::whole(&text)])
    }

    #[test]
    fn texts_are_twins_only_if_they_share_most_of_their_runs() {
        assert!(sketch_of_words(0..500).is_twin_of(&sketch_of_words(20..520)));
        assert!(!sketch_of_words(0..500).is_twin_of(&sketch_of_words(400..900)));
    }
}
