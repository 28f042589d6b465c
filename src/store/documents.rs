//! Documents: immutable files under their SHA-256, and a manifest of how each arrived.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use super::line;
use super::lock::WriteLock;
use super::segments::{self, BadLine, LineFault, Writer};
use super::withdrawals::Withdrawals;
use crate::law::ruling::PortalId;
use crate::text::{sha256, sha256_of_stream};
use crate::workspace::{Workspace, write_whole};

/// What is said of a listed document that has no whole file.
pub const LOST: &str = "its file in raw/objects is missing or damaged; add the document again";

/// Where a document came from.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Provenance {
    pub name: String,
    pub url: Option<String>,
    pub etag: Option<String>,
    pub last_modified: Option<String>,
    /// What the site's listing said of this version. While that stays the same, it is not asked for again.
    pub revision: Option<String>,
}

impl Provenance {
    pub fn file(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    /// A ruling's text does not hold its id, so that comes from its address or file name.
    pub fn ruling_id(&self) -> Option<PortalId> {
        self.url.iter().chain([&self.name]).find_map(|text| PortalId::find_in(text))
    }
}

/// A line of the manifest.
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
pub struct Entry {
    pub sha256: String,
    /// As it first arrived.
    pub name: String,
    pub bytes: u64,
    /// Each way in which it arrived, oldest first.
    pub provenances: Vec<Provenance>,
    pub is_withdrawn: bool,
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

    /// The rulings' ids in the names and addresses that it arrived under.
    pub fn ruling_ids(&self) -> impl Iterator<Item = PortalId> {
        self.provenances.iter().filter_map(Provenance::ruling_id)
    }

    /// When its site says that it was put there.
    pub fn uploaded(&self) -> Option<DateTime<Utc>> {
        let mut dates =
            self.provenances.iter().filter_map(|from| DateTime::parse_from_rfc2822(from.last_modified.as_ref()?).ok());
        dates.next_back().map(|date| date.to_utc())
    }
}

pub fn is_called(sha256: &str, name: &str, reference: &str) -> bool {
    let reference = reference.trim().to_lowercase();
    name.to_lowercase() == reference || (reference.len() >= 8 && sha256.starts_with(&reference))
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
    std::fs::read(object_path(workspace, hash)).ok().filter(|bytes| sha256(bytes) == hash)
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

/// Each document once, in the order of adding.
pub fn manifest(workspace: &Workspace) -> Result<Vec<Entry>> {
    Ok(manifest_with_damage(workspace)?.0)
}

/// As `manifest`, and also its lines that cannot be read.
pub fn manifest_with_damage(workspace: &Workspace) -> Result<(Vec<Entry>, Vec<String>)> {
    let (withdrawals, folder) = (Withdrawals::read(workspace)?, manifest_folder(workspace));
    let mut arrivals = Vec::new();
    let bad_lines = segments::for_each(&folder, "", |arrival, _| arrivals.push(arrival))?;
    segments::warn_of(&bad_lines);
    let mut damaged = Vec::new();
    for BadLine { segment, fault } in bad_lines {
        if let LineFault::Damaged { .. } = fault {
            damaged.push(format!("{}: {fault}", segment.file_name().unwrap_or_default().display()));
        }
    }
    let (mut entries, mut positions) = (Vec::<Entry>::new(), HashMap::new());
    for Arrival { sha256, bytes, from, .. } in checked_in_order(arrivals, &folder)? {
        let position = *positions.entry(sha256.clone()).or_insert_with(|| {
            let is_withdrawn = withdrawals.has_document(&sha256);
            entries.push(Entry { sha256, name: from.name.clone(), bytes, provenances: Vec::new(), is_withdrawn });
            entries.len() - 1
        });
        entries[position].provenances.push(from);
    }
    Ok((entries, damaged))
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stored {
    New,
    Already,
    /// It was listed, but its file was missing or damaged.
    Restored,
    Withdrawn,
}

pub struct DocumentWriter<'a> {
    workspace: &'a Workspace,
    pub withdrawals: Withdrawals,
    /// Each hash, and each with every ruling id that it arrived under.
    listed: HashSet<(String, Option<PortalId>)>,
    latest_by_url: HashMap<String, Arrival>,
    sequence: u64,
    manifest: Writer<Arrival>,
}

impl<'a> DocumentWriter<'a> {
    pub fn open(workspace: &'a Workspace) -> Result<Self> {
        let (withdrawals, manifest) = (Withdrawals::read(workspace)?, Writer::new(manifest_folder(workspace)));
        let mut writer = Self {
            workspace,
            withdrawals,
            listed: HashSet::new(),
            latest_by_url: HashMap::new(),
            sequence: 0,
            manifest,
        };
        arrivals(&manifest_folder(workspace))?.into_iter().for_each(|arrival| writer.remember(arrival));
        Ok(writer)
    }

    fn remember(&mut self, arrival: Arrival) {
        self.sequence = self.sequence.max(arrival.sequence);
        self.listed.extend([None, arrival.from.ruling_id()].map(|id| (arrival.sha256.clone(), id)));
        self.latest_by_url.extend(arrival.from.url.clone().map(|url| (url, arrival)));
    }

    /// What last came from `url`, if it is still here or was withdrawn.
    pub fn latest_from(&self, url: &str) -> Option<&Arrival> {
        let is_whole = |arrival: &Arrival| {
            object_path(self.workspace, &arrival.sha256).metadata().is_ok_and(|file| file.len() == arrival.bytes)
        };
        self.latest_by_url
            .get(url)
            .filter(|arrival| is_whole(arrival) || self.withdrawals.has_document(&arrival.sha256))
    }

    pub fn store(&mut self, from: Provenance, bytes: &[u8]) -> Result<Stored> {
        self.store_under(&WriteLock::shared(self.workspace)?, from, bytes)
    }

    /// The file is written before its manifest line, so that a listed document is always whole.
    pub fn store_under(&mut self, lock: &WriteLock, from: Provenance, bytes: &[u8]) -> Result<Stored> {
        self.withdrawals.refresh(self.workspace, lock)?;
        let is_barred = from.ruling_id().is_some_and(|id| self.withdrawals.has_ruling(id.as_str()));
        let Some(bytes) = self.withdrawals.purge(bytes).filter(|_| !is_barred) else { return Ok(Stored::Withdrawn) };
        let sha256 = sha256(&bytes);
        if self.withdrawals.has_document(&sha256) {
            return Ok(Stored::Withdrawn);
        }
        let is_intact = is_intact(self.workspace, &sha256);
        if !is_intact {
            write_whole(&object_path(self.workspace, &sha256), &bytes)?;
        }
        let stored = match (self.listed.contains(&(sha256.clone(), None)), is_intact) {
            (false, _) => Stored::New,
            (true, true) => Stored::Already,
            (true, false) => Stored::Restored,
        };
        let is_recorded = match &from.url {
            Some(url) => {
                self.latest_by_url.get(url).is_some_and(|latest| latest.sha256 == sha256 && latest.from == from)
            }
            None => self.listed.contains(&(sha256.clone(), from.ruling_id())),
        };
        if !is_recorded {
            let arrival =
                Arrival { sha256, bytes: bytes.len() as u64, from, sequence: self.sequence + 1, added_at: Utc::now() };
            self.manifest.append(lock, std::slice::from_ref(&arrival))?;
            self.remember(arrival);
        }
        Ok(stored)
    }
}
