//! Parsed PDF and DOCX files under `processed/.cache/`, keyed by their content and by the parser's sources.

use std::path::PathBuf;

use anyhow::Result;

use super::parse::ParsedDocument;
use crate::store::cache;
use crate::workspace::{Workspace, remove_if_there};

pub struct ParseCache {
    folder: PathBuf,
}

impl ParseCache {
    /// Opens this parser's folder, and removes those of other versions.
    pub fn open(workspace: &Workspace) -> Self {
        let parsers = cache::folder(workspace).join("documents");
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
        cache::read(&self.folder.join(document_hash))
    }

    pub fn put(&self, document_hash: &str, encoded: &[u8]) -> Result<()> {
        cache::write(&self.folder.join(document_hash), encoded)
    }

    pub fn forget(&self, document_hash: &str) -> Result<()> {
        remove_if_there(&self.folder.join(document_hash)).map(drop)
    }
}
