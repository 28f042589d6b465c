//! Every place of one text in another, in linear time however much both repeat themselves.

use std::ops::Range;

/// A text to be sought by the method of Knuth, Morris and Pratt. Unlike `str::match_indices`, it
/// also finds places that overlap.
pub struct Needle {
    bytes: Vec<u8>,
    /// For each of its beginnings, the length of the longest shorter one that ends it too.
    borders: Vec<u32>,
}

impl Needle {
    /// Prepares `text` to be sought, or gives `None` if it is empty.
    pub fn new(text: String) -> Option<Self> {
        if text.is_empty() {
            return None;
        }
        let mut needle = Self { borders: vec![0; text.len()], bytes: text.into_bytes() };
        for at in 1..needle.bytes.len() {
            let border = needle.matched_after(needle.borders[at - 1] as usize, needle.bytes[at]);
            needle.borders[at] = border as u32;
        }
        Some(needle)
    }

    /// Its places in `text` from the byte `from` on, in order: `aa` stands in `aaa` at 0..2 and 1..3.
    pub fn places_in(&self, text: &str, from: usize) -> impl Iterator<Item = Range<usize>> {
        let mut matched = 0;
        (from..text.len()).filter_map(move |at| {
            matched = self.matched_after(matched, text.as_bytes()[at]);
            let end = at + 1;
            if matched == self.bytes.len() { Some(end - matched..end) } else { None }
        })
    }

    /// How much of it is matched once `byte` follows a match of its first `matched` bytes.
    fn matched_after(&self, mut matched: usize, byte: u8) -> usize {
        while self.bytes.get(matched) != Some(&byte) {
            if matched == 0 {
                return 0;
            }
            matched = self.borders[matched - 1] as usize;
        }
        matched + 1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn overlapping_places_are_all_found() {
        let needle = Needle::new("aba".to_owned()).unwrap();
        assert_eq!(needle.places_in("ababaaba", 0).collect::<Vec<_>>(), [0..3, 2..5, 5..8]);
        assert_eq!(needle.places_in("ababaaba", 1).collect::<Vec<_>>(), [2..5, 5..8]);
    }
}
