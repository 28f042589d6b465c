//! Words, stems, spans, ROUGE and diffs. This module knows no law.

pub mod diff;
pub mod display;
pub mod file_format;
pub mod hyphens;
pub mod idf;
pub mod json;
pub mod keywords;
pub mod lines;
pub mod occurrences;
pub mod option_letter;
pub mod rouge;
pub mod sheet;
pub mod spans;
pub mod stem;
pub mod words;

use sha2::{Digest, Sha256};

/// The SHA-256 of `bytes` in lower-case hex.
pub fn sha256(bytes: impl AsRef<[u8]>) -> String {
    hex(&Sha256::digest(bytes))
}

/// A number drawn from `text`, the same in every version.
pub fn seed_of(text: &str) -> u64 {
    Sha256::digest(text).iter().take(8).fold(0, |seed, &byte| seed << 8 | u64::from(byte))
}

pub fn sha256_of_stream(mut stream: impl std::io::Read) -> std::io::Result<String> {
    let (mut hasher, mut buffer) = (Sha256::new(), vec![0; 1 << 16]);
    loop {
        match stream.read(&mut buffer)? {
            0 => return Ok(hex(&hasher.finalize())),
            length => hasher.update(&buffer[..length]),
        }
    }
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// A file that someone typed or saved, as text. A byte-order mark selects UTF-16 and is dropped.
pub fn decode(bytes: &[u8]) -> anyhow::Result<std::borrow::Cow<'_, str>> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    anyhow::ensure!(!malformed, "not UTF-8 text; save it as UTF-8");
    Ok(text)
}

/// The first `characters` of a text, and an ellipsis if there are more.
pub fn shortened(text: &str, characters: usize) -> String {
    match text.char_indices().nth(characters) {
        Some((end, _)) => format!("{} …", &text[..end]),
        None => text.to_owned(),
    }
}

/// A regular expression that is compiled on first use.
macro_rules! regex {
    ($pattern:expr) => {{
        static REGEX: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| regex::Regex::new(&$pattern).expect("the pattern is a constant"));
        &*REGEX
    }};
}
pub(crate) use regex;
