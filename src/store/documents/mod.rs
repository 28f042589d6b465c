//! Documents: immutable files under their SHA-256, and a manifest of how each arrived.

mod replacements;
mod writer;

use std::collections::HashMap;
use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use chrono::{DateTime, NaiveDate, Utc};
use serde::{Deserialize, Serialize};

use self::replacements::Replacements;
pub use self::writer::{DocumentWriter, StoringOutcome};
use super::line;
use super::segments::{self, BadLine, LineFault};
use super::withdrawals::Withdrawals;
use crate::law::ruling::PortalId;
use crate::text::{sha256, sha256_of_stream};
use crate::workspace::Workspace;

/// What is said of a listed document that has no whole file.
pub const LOST: &str = "its file in raw/objects is missing or damaged; add the document again";

/// This many digits of a hash tell a document from the others.
const SHORT_HASH_DIGITS: usize = 8;

/// Where a document came from.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Provenance {
    pub name: String,
    pub url: Option<String>,
    pub etag: Option<String>,
    pub last_modified: Option<String>,
    /// What the site's listing said of this version. While that stays the same, it is not asked for again.
    pub revision: Option<String>,
    /// The hashes of the documents that it was added in place of.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub replaces: Vec<String>,
}

impl Provenance {
    /// That of a file added from disk.
    pub fn file(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    /// A ruling's text does not hold its id, so that comes from its address or file name.
    pub fn ruling_id(&self) -> Option<PortalId> {
        self.url.iter().chain([&self.name]).find_map(|text| PortalId::find_in(text))
    }
}

/// A line of the manifest: one arrival of a document, by `add` or by `fetch`.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Arrival {
    pub sha256: String,
    pub bytes: u64,
    #[serde(flatten)]
    pub from: Provenance,
    /// One more than the highest that the writer saw, so that the order of adding needs no true clock.
    pub sequence: u64,
    pub added_at: DateTime<Utc>,
}

/// A stored document.
#[derive(Debug, Clone)]
pub struct StoredDocument {
    pub sha256: String,
    /// The name under which it first arrived.
    pub name: String,
    pub bytes: u64,
    /// Each way in which it arrived, oldest first.
    pub provenances: Vec<Provenance>,
    pub is_withdrawn: bool,
    /// The hash of the corrected copy that now has its place. Its own file stays in `raw/`.
    pub replaced_by: Option<String>,
    /// The day on which it first arrived, by the clock of the machine that stored it.
    pub added_on: NaiveDate,
}

impl StoredDocument {
    /// Whether a build reads it.
    pub fn is_in_use(&self) -> bool {
        !self.is_withdrawn && !self.is_replaced()
    }

    pub fn is_replaced(&self) -> bool {
        self.replaced_by.is_some()
    }

    pub fn replaces_any(&self) -> bool {
        self.provenances.iter().any(|from| !from.replaces.is_empty())
    }

    /// Whether a maintainer's `reference` is this document's name or the start of its hash.
    pub fn is_called(&self, reference: &str) -> bool {
        is_called(&self.sha256, &self.name, reference)
    }

    /// The name, with enough of the hash to tell it from a namesake.
    pub fn label(&self) -> String {
        format!("{} ({})", self.name, self.short_hash())
    }

    pub fn short_hash(&self) -> &str {
        &self.sha256[..SHORT_HASH_DIGITS]
    }

    /// The rulings' ids in the names and addresses that it arrived under.
    pub fn ruling_ids(&self) -> impl Iterator<Item = PortalId> {
        self.provenances.iter().filter_map(Provenance::ruling_id)
    }

    /// When its site says that it was put there.
    pub fn uploaded(&self) -> Option<DateTime<Utc>> {
        let mut latest_first = self.provenances.iter().rev().filter_map(|from| from.last_modified.as_deref());
        latest_first.find_map(|date| DateTime::parse_from_rfc2822(date).ok()).map(|date| date.to_utc())
    }
}

/// Whether `reference` is this name in any letter case, or the start of this hash.
pub fn is_called(sha256: &str, name: &str, reference: &str) -> bool {
    let reference = reference.trim().to_lowercase();
    name.to_lowercase() == reference || (reference.len() >= SHORT_HASH_DIGITS && sha256.starts_with(&reference))
}

pub fn is_hash(text: &str) -> bool {
    text.len() == 64 && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

pub fn objects_folder(workspace: &Workspace) -> PathBuf {
    workspace.raw().join("objects")
}

pub fn object_path(workspace: &Workspace, sha256: &str) -> PathBuf {
    objects_folder(workspace).join(&sha256[..2]).join(sha256)
}

/// Whether a document's file is there, with the bytes that were stored.
pub fn is_intact(workspace: &Workspace, hash: &str) -> bool {
    File::open(object_path(workspace, hash)).and_then(sha256_of_stream).is_ok_and(|found| found == hash)
}

/// A document's bytes, unless its file is missing or damaged.
pub fn read_object(workspace: &Workspace, hash: &str) -> Option<Vec<u8>> {
    let bytes = std::fs::read(object_path(workspace, hash)).ok()?;
    if sha256(&bytes) == hash { Some(bytes) } else { None }
}

/// The lines of a manifest, which is a folder of segments or one file, in the order of adding.
pub fn arrivals(manifest: &Path) -> Result<Vec<Arrival>> {
    checked_in_order(segments::read(manifest)?, manifest)
}

fn checked_in_order(mut arrivals: Vec<Arrival>, manifest: &Path) -> Result<Vec<Arrival>> {
    for Arrival { sha256, from, .. } in &arrivals {
        ensure!(is_hash(sha256), "{}: `{sha256}`, given for {}, is no SHA-256", manifest.display(), from.name);
    }
    arrivals.sort_by_key(|arrival| (arrival.sequence, arrival.added_at));
    Ok(arrivals)
}

fn manifest_folder(workspace: &Workspace) -> PathBuf {
    workspace.raw().join("manifest")
}

/// The manifest as one segment, with only the wanted hashes.
pub fn manifest_lines(workspace: &Workspace, is_wanted: impl Fn(&str) -> bool) -> Result<Vec<u8>> {
    let mut arrivals = arrivals(&manifest_folder(workspace))?;
    arrivals.retain(|arrival| is_wanted(&arrival.sha256));
    line::encode(&arrivals)
}

/// Each document once, in the order of adding. A corrected copy stands where the document that it replaces did.
pub fn manifest(workspace: &Workspace) -> Result<Vec<StoredDocument>> {
    Ok(manifest_with_damage(workspace)?.0)
}

/// As `manifest`, and also its lines that cannot be read.
pub fn manifest_with_damage(workspace: &Workspace) -> Result<(Vec<StoredDocument>, Vec<String>)> {
    let withdrawals = Withdrawals::read(workspace)?;
    let folder = manifest_folder(workspace);
    let mut arrivals = Vec::new();
    let bad_lines = segments::for_each(&folder, "", |arrival, _| arrivals.push(arrival))?;
    segments::warn_of(&bad_lines);
    let mut damaged = Vec::new();
    for BadLine { segment, fault } in bad_lines {
        if let LineFault::Damaged { .. } = fault {
            damaged.push(format!("{}: {fault}", segment.file_name().unwrap_or_default().display()));
        }
    }
    let mut entries = Vec::<StoredDocument>::new();
    let mut positions = HashMap::new();
    let mut replacements = Replacements::default();
    // The earlier places that corrected copies take. The order of adding decides splits, which a correction must not move.
    let mut taken_places = HashMap::<String, usize>::new();
    for Arrival { sha256, bytes, from, added_at, .. } in checked_in_order(arrivals, &folder)? {
        let position = *positions.entry(sha256.clone()).or_insert_with(|| {
            let is_withdrawn = withdrawals.has_document(&sha256);
            entries.push(StoredDocument {
                sha256,
                name: from.name.clone(),
                bytes,
                provenances: Vec::new(),
                is_withdrawn,
                replaced_by: None,
                added_on: added_at.date_naive(),
            });
            entries.len() - 1
        });
        let entry = &mut entries[position];
        if !entry.is_withdrawn && !from.replaces.is_empty() {
            replacements.apply(&entry.sha256, &from);
            let hashes = from.replaces.iter().chain([&entry.sha256]);
            let earliest = hashes.filter_map(|hash| taken_places.get(hash).or(positions.get(hash))).min();
            taken_places.insert(entry.sha256.clone(), earliest.copied().unwrap_or(position));
        }
        entry.provenances.push(from);
    }
    if !taken_places.is_empty() {
        for entry in &mut entries {
            entry.replaced_by = replacements.latest_copy_of(&entry.sha256).map(str::to_owned);
        }
        entries.sort_by_cached_key(|entry| *taken_places.get(&entry.sha256).unwrap_or(&positions[&entry.sha256]));
    }
    Ok((entries, damaged))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_document_is_called_by_its_name_or_by_enough_of_its_hash() {
        let hash = sha256("klucz");
        assert!(is_called(&hash, "Klucz.PDF", " klucz.pdf "));
        assert!(is_called(&hash, "Klucz.PDF", &hash[..8].to_uppercase()));
        assert!(!is_called(&hash, "Klucz.PDF", &hash[..7]));
    }
}
