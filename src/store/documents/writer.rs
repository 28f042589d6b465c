//! Stores documents: each once, and none that was withdrawn.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use anyhow::{Context, Result};
use chrono::Utc;

use super::replacements::Replacements;
use super::{Arrival, Provenance, arrivals, is_intact, manifest_folder, object_path, objects_folder};
use crate::law::ruling::PortalId;
use crate::store::juddges::JuddgesFile;
use crate::store::lock::WriteLock;
use crate::store::segments::SegmentWriter;
use crate::store::withdrawals::Withdrawals;
use crate::text::{sha256, sha256_of_stream};
use crate::workspace::{Workspace, create_folder, temporary_file_in, write_whole};

/// What became of a document that was handed to the store.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum StoringOutcome {
    New,
    Already,
    /// It was listed, but its file was missing or damaged.
    Restored,
    Withdrawn,
}

pub struct DocumentWriter<'a> {
    workspace: &'a Workspace,
    pub withdrawals: Withdrawals,
    /// For each hash in the manifest, the rulings' ids that it arrived under.
    ruling_ids_by_hash: HashMap<String, HashSet<PortalId>>,
    latest_by_url: HashMap<String, Arrival>,
    replacements: Replacements,
    highest_sequence: u64,
    manifest: SegmentWriter<Arrival>,
}

impl<'a> DocumentWriter<'a> {
    pub fn open(workspace: &'a Workspace) -> Result<Self> {
        let mut writer = Self {
            workspace,
            withdrawals: Withdrawals::read(workspace)?,
            ruling_ids_by_hash: HashMap::new(),
            latest_by_url: HashMap::new(),
            replacements: Replacements::default(),
            highest_sequence: 0,
            manifest: SegmentWriter::new(manifest_folder(workspace)),
        };
        for arrival in arrivals(&manifest_folder(workspace))? {
            writer.remember(arrival);
        }
        Ok(writer)
    }

    fn remember(&mut self, arrival: Arrival) {
        self.highest_sequence = self.highest_sequence.max(arrival.sequence);
        self.replacements.apply(&arrival.sha256, &arrival.from);
        let ruling_ids = self.ruling_ids_by_hash.entry(arrival.sha256.clone()).or_default();
        if let Some(id) = arrival.from.ruling_id() {
            ruling_ids.insert(id);
        }
        if let Some(url) = &arrival.from.url {
            self.latest_by_url.insert(url.clone(), arrival);
        }
    }

    /// What last came from `url`, if it is still here or was withdrawn.
    pub fn latest_from(&self, url: &str) -> Option<&Arrival> {
        let arrival = self.latest_by_url.get(url)?;
        let file = object_path(self.workspace, &arrival.sha256);
        let is_here = file.metadata().is_ok_and(|file| file.len() == arrival.bytes);
        if is_here || self.withdrawals.has_document(&arrival.sha256) { Some(arrival) } else { None }
    }

    pub fn store(&mut self, from: Provenance, bytes: &[u8]) -> Result<StoringOutcome> {
        self.store_under(&WriteLock::shared(self.workspace)?, from, bytes)
    }

    /// As `store`, for a command that holds the lock already.
    pub fn store_under(&mut self, lock: &WriteLock, from: Provenance, bytes: &[u8]) -> Result<StoringOutcome> {
        self.withdrawals.refresh(self.workspace, lock)?;
        if from.ruling_id().is_some_and(|id| self.withdrawals.has_ruling(id.as_str())) {
            return Ok(StoringOutcome::Withdrawn);
        }
        let Some(bytes) = self.withdrawals.purge(bytes) else { return Ok(StoringOutcome::Withdrawn) };
        self.put(lock, from, sha256(&bytes), bytes.len() as u64, |path| write_whole(path, &bytes))
    }

    /// Stores a JuDDGES file without its withdrawn rulings, and never holds it in memory.
    pub fn store_rows(&mut self, from: Provenance, file: &JuddgesFile) -> Result<StoringOutcome> {
        let lock = WriteLock::shared(self.workspace)?;
        self.withdrawals.refresh(self.workspace, &lock)?;
        let unwanted = self.withdrawals.rows_in(file)?;
        self.store_rows_except(&lock, from, file, &unwanted)
    }

    /// As `store_rows`, for a command that holds the lock and knows which rows are withdrawn.
    pub fn store_rows_except(
        &mut self,
        lock: &WriteLock,
        from: Provenance,
        file: &JuddgesFile,
        unwanted: &[usize],
    ) -> Result<StoringOutcome> {
        if !unwanted.is_empty() && unwanted.len() == file.row_count() {
            return Ok(StoringOutcome::Withdrawn);
        }
        let folder = objects_folder(self.workspace);
        let cannot_write = || format!("cannot write in {}", folder.display());
        create_folder(&folder)?;
        let mut copy = temporary_file_in(&folder).with_context(cannot_write)?;
        file.write_without(unwanted, copy.as_file_mut())?;
        copy.as_file().sync_all().with_context(cannot_write)?;
        // The copy is hashed, as the source may change meanwhile.
        let (sha256, bytes) = (sha256_of_stream(copy.reopen()?)?, copy.as_file().metadata()?.len());
        self.put(lock, from, sha256, bytes, |path| {
            create_folder(path.parent().unwrap_or(&folder))?;
            copy.persist(path).map(drop).with_context(cannot_write)
        })
    }

    /// Lists a document, and has `write` put its file at a path unless it is there.
    fn put(
        &mut self,
        lock: &WriteLock,
        from: Provenance,
        sha256: String,
        bytes: u64,
        write: impl FnOnce(&Path) -> Result<()>,
    ) -> Result<StoringOutcome> {
        if self.withdrawals.has_document(&sha256) {
            return Ok(StoringOutcome::Withdrawn);
        }

        // The file is written before its manifest line, so that a listed document is always whole.
        let was_intact = is_intact(self.workspace, &sha256);
        if !was_intact {
            write(&object_path(self.workspace, &sha256))?;
        }
        let stored = if !self.ruling_ids_by_hash.contains_key(&sha256) {
            StoringOutcome::New
        } else if was_intact {
            StoringOutcome::Already
        } else {
            StoringOutcome::Restored
        };
        if !self.is_recorded(&sha256, &from) {
            let sequence = self.highest_sequence + 1;
            let arrival = Arrival { sha256, bytes, from, sequence, added_at: Utc::now() };
            self.manifest.append(lock, std::slice::from_ref(&arrival))?;
            self.remember(arrival);
        }
        Ok(stored)
    }

    /// Whether the manifest already says all that this arrival would. Another name for a file adds nothing, unless it gives a ruling's id.
    fn is_recorded(&self, sha256: &str, from: &Provenance) -> bool {
        if !self.replacements.has(sha256, from) {
            return false;
        }
        if let Some(url) = &from.url {
            return self.latest_by_url.get(url).is_some_and(|latest| latest.sha256 == sha256 && latest.from == *from);
        }
        let Some(known_ids) = self.ruling_ids_by_hash.get(sha256) else { return false };
        from.ruling_id().is_none_or(|id| known_ids.contains(&id))
    }
}
