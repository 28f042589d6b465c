//! A map from words to values, which is quicker than one keyed by strings.

use std::hash::Hasher;

use hashbrown::HashTable;
use rustc_hash::{FxHashMap, FxHasher};

/// Nearly every word is short enough to stand in the table itself, where comparing it follows no pointer.
#[derive(Debug)]
pub struct WordMap<Value> {
    /// A `HashMap` would compare the keys in a function that is not inlined.
    short: HashTable<(ShortWord, Value)>,
    long: FxHashMap<Box<str>, Value>,
}

/// A word of up to 16 bytes: its length, and bytes from its two ends that together cover it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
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

    #[inline]
    fn hashed(self) -> u64 {
        let mut hasher = FxHasher::default();
        hasher.write_u64(self.head);
        hasher.write_u64(self.tail);
        hasher.write_u8(self.length);
        hasher.finish()
    }
}

impl<Value> WordMap<Value> {
    pub fn with_capacity(words: usize) -> Self {
        Self { short: HashTable::with_capacity(words), long: FxHashMap::default() }
    }

    #[inline]
    pub fn get(&self, word: &str) -> Option<&Value> {
        match ShortWord::of(word) {
            Some(short) => self.short.find(short.hashed(), |(held, _)| *held == short).map(|(_, value)| value),
            None => self.long.get(word),
        }
    }

    #[inline]
    pub fn get_or_insert_with(&mut self, word: &str, value: impl FnOnce() -> Value) -> &mut Value {
        let Some(short) = ShortWord::of(word) else { return self.long.entry(word.into()).or_insert_with(value) };
        let entry = self.short.entry(short.hashed(), |(held, _)| *held == short, |(held, _)| held.hashed());
        let (_, value) = entry.or_insert_with(|| (short, value())).into_mut();
        value
    }

    /// The same words, each with another value.
    pub fn map<Other>(self, change: impl Fn(Value) -> Other) -> WordMap<Other> {
        let mut short = HashTable::with_capacity(self.short.len());
        for (word, value) in self.short {
            short.insert_unique(word.hashed(), (word, change(value)), |(held, _)| held.hashed());
        }
        WordMap { short, long: self.long.into_iter().map(|(word, value)| (word, change(value))).collect() }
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
