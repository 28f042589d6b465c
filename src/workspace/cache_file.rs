//! Files under `processed/.cache/`. Each starts with the SHA-256 of the rest, so that a damaged one is made again.

use std::io::Write;
use std::path::Path;

use anyhow::Result;
use serde::de::DeserializeOwned;

use super::write_whole_with;
use crate::text::sha256;

const HASH_BYTES: usize = 64;

/// `None` if the file is missing, damaged, or of another type.
pub fn read<T: DeserializeOwned>(path: &Path) -> Option<T> {
    let file = std::fs::read(path).ok()?;
    let (hash, encoded) = file.split_at_checked(HASH_BYTES)?;
    if hash != sha256(encoded).as_bytes() {
        return None;
    }
    postcard::from_bytes(encoded).ok()
}

/// `encoded` is a value in postcard's format.
pub fn write(path: &Path, encoded: &[u8]) -> Result<()> {
    write_whole_with(path, |mut file| {
        file.write_all(sha256(encoded).as_bytes())?;
        file.write_all(encoded)
    })
}
