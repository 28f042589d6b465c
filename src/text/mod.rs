//! Words, stems, spans, ROUGE and diffs. This module knows no law.

pub mod bm25;
pub mod causes;
pub mod cell_fault;
pub mod diff;
pub mod display;
pub mod file_format;
mod hashes;
pub mod hyphens;
pub mod idf;
pub mod json;
pub mod keywords;
pub mod lines;
pub mod number_format;
pub mod numerals;
pub mod occurrences;
#[cfg(feature = "cli")]
pub mod office;
pub mod option_letter;
pub mod patterns;
pub mod plain;
pub mod quantities;
pub mod rouge;
pub mod sheet;
pub mod spans;
pub mod stem;
mod word_map;
pub mod words;
#[cfg(feature = "cli")]
pub mod workbook;
#[cfg(feature = "cli")]
pub mod xlsx;

use std::borrow::Cow;

pub use self::hashes::{seed_of, sha256, sha256_of_stream};
pub(crate) use self::patterns::regex;

/// A file that someone typed or saved, as text. A byte-order mark selects UTF-16 and is dropped.
pub fn decode(bytes: &[u8]) -> anyhow::Result<Cow<'_, str>> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    anyhow::ensure!(!is_malformed, "not UTF-8 text; save it as UTF-8");
    Ok(text)
}

/// The first `characters` of a text, and an ellipsis if there are more.
pub fn shortened(text: &str, characters: usize) -> String {
    match text.char_indices().nth(characters) {
        Some((end, _)) => format!("{} …", &text[..end]),
        None => text.to_owned(),
    }
}
