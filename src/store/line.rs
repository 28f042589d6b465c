//! One record as a line of a segment: JSON that starts with its format and ends with a checksum.
//!
//! ```text
//! {"format":1,"model":"m","text":"B","crc32":"5b1e0f3a"}
//! ```
//!
//! The checksum covers the bytes before its own field. It is optional, as the first release wrote none.

use anyhow::Result;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// The version of the lines in `raw/`.
const FORMAT: u32 = 1;
const CHECKSUM_FIELD: &str = r#","crc32":""#;
/// The field's name, eight hex digits, a quote and the line's closing brace.
const ENDING_BYTES: usize = CHECKSUM_FIELD.len() + 10;

#[derive(Serialize)]
struct Versioned<'a, T> {
    format: u32,
    #[serde(flatten)]
    record: &'a T,
}

#[derive(Deserialize)]
struct Version {
    format: u32,
}

/// Why a line gives no record.
#[derive(Debug, thiserror::Error)]
pub enum LineError {
    #[error("it has format {0}, which needs a newer aplikant")]
    NewerFormat(u32),
    #[error("it does not match its `crc32`")]
    Altered,
    #[error(transparent)]
    Malformed(#[from] serde_json::Error),
}

/// The records as lines, each with its line break.
pub fn encode<T: Serialize>(records: &[T]) -> Result<Vec<u8>> {
    let mut lines = Vec::new();
    for record in records {
        let start = lines.len();
        serde_json::to_writer(&mut lines, &Versioned { format: FORMAT, record })?;
        // The closing brace comes back after the checksum.
        lines.pop();
        let ending = ending_for(&lines[start..]);
        lines.extend_from_slice(ending.as_bytes());
        lines.push(b'\n');
    }
    Ok(lines)
}

pub fn decode<T: DeserializeOwned>(line: &[u8]) -> Result<T, LineError> {
    verify_checksum(line)?;
    if let Ok(version) = serde_json::from_slice(line) {
        check_format(version)?;
    }
    Ok(serde_json::from_slice(line)?)
}

/// As `decode`, for a line that is already parsed.
pub fn decode_value<T: DeserializeOwned>(line: serde_json::Value) -> Result<T, LineError> {
    check_format(Version::deserialize(&line)?)?;
    Ok(serde_json::from_value(line)?)
}

fn check_format(Version { format }: Version) -> Result<(), LineError> {
    if format > FORMAT { Err(LineError::NewerFormat(format)) } else { Ok(()) }
}

/// A line without a checksum passes.
pub fn verify_checksum(line: &[u8]) -> Result<(), LineError> {
    match split_off_checksum(line) {
        Some((fields, ending)) if ending != ending_for(fields).as_bytes() => Err(LineError::Altered),
        _ => Ok(()),
    }
}

fn ending_for(fields: &[u8]) -> String {
    format!("{CHECKSUM_FIELD}{:08x}\"}}", crc32fast::hash(fields))
}

fn split_off_checksum(line: &[u8]) -> Option<(&[u8], &[u8])> {
    let line = line.trim_ascii();
    let (fields, ending) = line.split_at(line.len().checked_sub(ENDING_BYTES)?);
    if ending.starts_with(CHECKSUM_FIELD.as_bytes()) { Some((fields, ending)) } else { None }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Note {
        text: String,
    }

    #[test]
    fn no_flipped_bit_gives_another_record() {
        let note = Note { text: "Smok ma trzy głowy.".into() };
        let line = encode(std::slice::from_ref(&note)).unwrap();
        assert_eq!(decode::<Note>(&line).unwrap(), note);
        for bit in 0..line.len() * 8 {
            let mut damaged = line.clone();
            damaged[bit / 8] ^= 1 << (bit % 8);
            if let Ok(read) = decode::<Note>(&damaged) {
                assert_eq!(read, note, "bit {bit}");
            }
        }
    }

    #[test]
    fn a_line_without_a_checksum_is_read() {
        assert_eq!(decode::<Note>(b"{\"format\":1,\"text\":\"a\"}\r\n").unwrap().text, "a");
    }
}
