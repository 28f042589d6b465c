//! Every place of one text in another, in linear time however much both repeat themselves.

/// A text to be sought by the method of Knuth, Morris and Pratt. Unlike `str::match_indices`, it
/// also finds places that overlap.
pub struct Needle {
    bytes: Vec<u8>,
    /// For each of its beginnings, the length of the longest shorter one that ends it too.
    borders: Vec<u32>,
}

impl Needle {
    /// `None` for an empty text.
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

    /// In bytes and in order: `aa` stands in `aaa` at 0..2 and 1..3.
    pub fn places_in(&self, text: &str, from: usize) -> impl Iterator<Item = std::ops::Range<usize>> {
        let mut matched = 0;
        (from..text.len()).filter_map(move |at| {
            matched = self.matched_after(matched, text.as_bytes()[at]);
            (matched == self.bytes.len()).then(|| at + 1 - matched..at + 1)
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
