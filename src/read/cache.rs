//! Parsed PDF and DOCX files under `processed/.cache/`, keyed by their content and by the parser's sources.

use std::path::PathBuf;

use anyhow::Result;

use super::parse::ParsedDocument;
use crate::text::sha256;
use crate::workspace::{Workspace, remove_if_there, write_whole};

/// A cached file starts with the SHA-256 of the rest, so that a damaged one is parsed again.
const HASH_BYTES: usize = 64;

pub struct ParseCache {
    folder: PathBuf,
}

impl ParseCache {
    /// Opens this parser's folder, and removes those of other versions.
    pub fn open(workspace: &Workspace) -> Self {
        let parsers = workspace.processed().join(".cache").join("documents");
        let folder = parsers.join(env!("PARSER_HASH"));
        for entry in std::fs::read_dir(&parsers).into_iter().flatten().flatten() {
            if entry.path() != folder {
                // A folder that cannot be removed only takes up room.
                let _ = std::fs::remove_dir_all(entry.path());
            }
        }
        Self { folder }
    }

    pub fn get(&self, document_hash: &str) -> Option<ParsedDocument> {
        let file = std::fs::read(self.folder.join(document_hash)).ok()?;
        let (hash, encoded) = file.split_at_checked(HASH_BYTES)?;
        if hash != sha256(encoded).as_bytes() {
            return None;
        }
        postcard::from_bytes(encoded).ok()
    }

    pub fn put(&self, document_hash: &str, encoded: &[u8]) -> Result<()> {
        write_whole(&self.folder.join(document_hash), &[sha256(encoded).as_bytes(), encoded].concat())
    }

    pub fn forget(&self, document_hash: &str) -> Result<()> {
        remove_if_there(&self.folder.join(document_hash)).map(drop)
    }
}
