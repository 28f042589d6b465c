//! Documents: immutable files under their SHA-256, and a manifest of how each arrived.

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::Result;
use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use super::segments::{self, Writer};
use crate::text::sha256;
use crate::workspace::{Workspace, write_whole};

/// A line of the manifest.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Entry {
    pub sha256: String,
    pub name: String,
    pub bytes: u64,
    pub url: Option<String>,
    /// One more than the highest that the writer saw, so that the order of adding needs no true clock.
    pub sequence: u64,
    pub added_at: DateTime<Utc>,
}

impl Entry {
    /// Whether a maintainer's `reference` is this document's name or the start of its hash.
    pub fn is_called(&self, reference: &str) -> bool {
        is_called(&self.sha256, &self.name, reference)
    }

    /// The name, with enough of the hash to tell it from a namesake.
    pub fn label(&self) -> String {
        format!("{} ({})", self.name, &self.sha256[..8])
    }
}

pub fn is_called(sha256: &str, name: &str, reference: &str) -> bool {
    let reference = reference.trim().to_lowercase();
    name.to_lowercase() == reference || (reference.len() >= 8 && sha256.starts_with(&reference))
}

pub fn object_path(workspace: &Workspace, sha256: &str) -> PathBuf {
    workspace.raw().join("objects").join(&sha256[..2]).join(sha256)
}

/// Each stored document once, in the order of adding.
pub fn manifest(workspace: &Workspace) -> Result<Vec<Entry>> {
    let mut entries: Vec<Entry> = segments::read(&workspace.raw().join("manifest"))?;
    for Entry { sha256, name, .. } in &entries {
        let is_hash = sha256.len() == 64 && sha256.bytes().all(|byte| byte.is_ascii_hexdigit());
        anyhow::ensure!(is_hash, "raw/manifest: `{sha256}`, given for {name}, is no SHA-256");
    }
    entries.sort_by_key(|entry| (entry.sequence, entry.added_at));
    let mut seen = HashSet::new();
    entries.retain(|entry| seen.insert(entry.sha256.clone()));
    Ok(entries)
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stored {
    New,
    Already,
    /// It was listed, but its file was missing or damaged.
    Restored,
}

pub struct DocumentWriter<'a> {
    workspace: &'a Workspace,
    listed: HashSet<String>,
    sequence: u64,
    manifest: Writer<Entry>,
}

impl<'a> DocumentWriter<'a> {
    pub fn open(workspace: &'a Workspace) -> Result<Self> {
        let entries = manifest(workspace)?;
        let sequence = entries.iter().map(|entry| entry.sequence).max().unwrap_or(0);
        let listed = entries.into_iter().map(|entry| entry.sha256).collect();
        Ok(Self { workspace, listed, sequence, manifest: Writer::new(workspace.raw().join("manifest")) })
    }

    /// The file is written before its manifest line, so that a listed document is always whole.
    pub fn store(&mut self, name: &str, bytes: &[u8]) -> Result<Stored> {
        let sha256 = sha256(bytes);
        let path = object_path(self.workspace, &sha256);
        let is_intact = std::fs::read(&path).is_ok_and(|stored| stored == bytes);
        if !is_intact {
            write_whole(&path, bytes)?;
        }
        if !self.listed.insert(sha256.clone()) {
            return Ok(if is_intact { Stored::Already } else { Stored::Restored });
        }
        self.sequence += 1;
        let (name, bytes) = (name.to_owned(), bytes.len() as u64);
        self.manifest.append(&[Entry {
            sha256,
            name,
            bytes,
            url: None,
            sequence: self.sequence,
            added_at: Utc::now(),
        }])?;
        Ok(Stored::New)
    }
}
