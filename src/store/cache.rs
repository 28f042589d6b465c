//! Files under `processed/.cache/`. Each starts with the SHA-256 of the rest, so that a damaged one is made again.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::de::DeserializeOwned;

use crate::text::sha256;
use crate::workspace::{Workspace, write_whole_with};

const HASH_BYTES: usize = 64;

pub fn folder(workspace: &Workspace) -> PathBuf {
    workspace.processed().join(".cache")
}

pub fn search_index(workspace: &Workspace) -> PathBuf {
    search_folder(workspace).join("index")
}

/// Removes the index, and any part of one that a killed search left.
pub fn forget_search_index(workspace: &Workspace) {
    // Usually there is none, and one that stays is never used with other tables.
    let _ = std::fs::remove_dir_all(search_folder(workspace));
}

fn search_folder(workspace: &Workspace) -> PathBuf {
    folder(workspace).join("search")
}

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
