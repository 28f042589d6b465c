//! A map from words to values, which is quicker than one keyed by strings.

use rustc_hash::{FxBuildHasher, FxHashMap};

/// Nearly every word is short enough to stand in the table itself, where comparing it follows no pointer.
#[derive(Debug)]
pub struct WordMap<Value> {
    short: FxHashMap<ShortWord, Value>,
    long: FxHashMap<Box<str>, Value>,
}

/// A word of up to 16 bytes: its length, and bytes from its two ends that together cover it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
struct ShortWord {
    head: u64,
    tail: u64,
    length: u8,
}

impl ShortWord {
    #[inline]
    fn of(word: &str) -> Option<Self> {
        let bytes = word.as_bytes();
        let (head, tail) = match bytes.len() {
            17.. => return None,
            8.. => (u64::from_le_bytes(*bytes.first_chunk()?), u64::from_le_bytes(*bytes.last_chunk()?)),
            4.. => (u32::from_le_bytes(*bytes.first_chunk()?).into(), u32::from_le_bytes(*bytes.last_chunk()?).into()),
            length @ 1.. => (u16::from_le_bytes([bytes[0], bytes[length / 2]]).into(), bytes[length - 1].into()),
            0 => (0, 0),
        };
        Some(Self { head, tail, length: bytes.len() as u8 })
    }
}

impl<Value> WordMap<Value> {
    pub fn with_capacity(words: usize) -> Self {
        Self { short: FxHashMap::with_capacity_and_hasher(words, FxBuildHasher), long: FxHashMap::default() }
    }

    #[inline]
    pub fn get(&self, word: &str) -> Option<&Value> {
        match ShortWord::of(word) {
            Some(short) => self.short.get(&short),
            None => self.long.get(word),
        }
    }

    #[inline]
    pub fn get_or_insert_with(&mut self, word: &str, value: impl FnOnce() -> Value) -> &mut Value {
        match ShortWord::of(word) {
            Some(short) => self.short.entry(short).or_insert_with(value),
            None => self.long.entry(word.into()).or_insert_with(value),
        }
    }

    /// The same words, each with another value.
    pub fn map<Other>(self, change: impl Fn(Value) -> Other) -> WordMap<Other> {
        WordMap {
            short: self.short.into_iter().map(|(word, value)| (word, change(value))).collect(),
            long: self.long.into_iter().map(|(word, value)| (word, change(value))).collect(),
        }
    }
}

impl<Value> Default for WordMap<Value> {
    fn default() -> Self {
        Self::with_capacity(0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_that_differ_in_length_or_in_any_one_byte_stay_apart() {
        let mut words = Vec::new();
        for length in 0..20 {
            words.push("a".repeat(length));
            words.extend((0..length).map(|at| format!("{}b{}", "a".repeat(at), "a".repeat(length - at - 1))));
        }
        let mut numbers = WordMap::default();
        for (number, word) in words.iter().enumerate() {
            assert_eq!(*numbers.get_or_insert_with(word, || number), number, "{word}");
        }
        assert!(words.iter().enumerate().all(|(number, word)| numbers.get(word) == Some(&number)));
    }
}
