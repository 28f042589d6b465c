//! Notes of what was withdrawn, which keep it from coming back.

use std::borrow::Cow;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use chrono::{DateTime, NaiveDate, Utc};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::juddges::JuddgesFile;
use super::lock::WriteLock;
use super::saos;
use super::segments::{self, BadLine, LineFault, SegmentWriter};
use crate::law::ruling::{PortalId, RulingId};
use crate::tables::items::MaskedItemId;
use crate::text::file_format::FileFormat;
use crate::text::{decode, json};
use crate::workspace::Workspace;

/// A line of `raw/withdrawn`: one run of `withdraw`, which writes one for each id that a ruling has.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Withdrawal {
    pub ruling: Option<WithdrawnRuling>,
    /// The hashes of the files that were removed.
    pub documents: Vec<String>,
    pub reason: Option<String>,
    pub withdrawn_at: DateTime<Utc>,
}

/// A withdrawn ruling. Its signature and date identify a copy that comes without its id.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct WithdrawnRuling {
    pub id: RulingId,
    pub signature: Option<String>,
    pub date: Option<NaiveDate>,
}

/// All that has been withdrawn from a workspace.
#[derive(Debug, Default)]
pub struct Withdrawals {
    pub rulings: Vec<WithdrawnRuling>,
    documents: HashSet<String>,
    /// The segments that `refresh` last read. Each run of `withdraw` adds one.
    segments: Vec<PathBuf>,
}

pub fn folder(workspace: &Workspace) -> PathBuf {
    workspace.raw().join("withdrawn")
}

impl Withdrawals {
    /// A damaged note is an error, since passing over it would let what it withdrew come back.
    pub fn read(workspace: &Workspace) -> Result<Self> {
        let mut all = Self::default();
        let bad_lines = segments::for_each(&folder(workspace), "", |withdrawal, _| all.insert(withdrawal))?;
        for BadLine { segment, fault } in bad_lines {
            if let LineFault::Damaged { .. } = fault {
                bail!(
                    "{}: {fault}; restore the file from a copy, or delete it and withdraw the same again",
                    segment.display()
                );
            }
        }
        Ok(all)
    }

    /// Takes in the notes that other commands have written, and returns whether there were any.
    pub fn refresh(&mut self, workspace: &Workspace, _lock: &WriteLock) -> Result<bool> {
        let segments = segments::list(&folder(workspace))?;
        if segments == self.segments {
            return Ok(false);
        }
        *self = Self { segments, ..Self::read(workspace)? };
        Ok(true)
    }

    pub fn insert(&mut self, withdrawal: Withdrawal) {
        if let Some(ruling) = withdrawal.ruling {
            self.rulings.push(ruling);
        }
        self.documents.extend(withdrawal.documents);
    }

    pub fn has_document(&self, sha256: &str) -> bool {
        self.documents.contains(sha256)
    }

    pub fn ruling(&self, id: &str) -> Option<&WithdrawnRuling> {
        self.rulings.iter().find(|ruling| ruling.id.as_str() == id)
    }

    pub fn has_ruling(&self, id: &str) -> bool {
        self.ruling(id).is_some()
    }

    /// Whether the item was made of a withdrawn ruling.
    pub fn has_item(&self, item_id: &str) -> bool {
        MaskedItemId::ruling_in(item_id).is_some_and(|ruling_id| self.has_ruling(ruling_id))
    }

    /// Whether the first ruling's id in a text, such as a saved page, is that of a withdrawn ruling.
    pub fn is_named_in(&self, text: &str) -> bool {
        let own_id = || RulingId::of_cbosa_page(text).or_else(|| PortalId::find_in(text).map(RulingId::from));
        !self.rulings.is_empty() && own_id().is_some_and(|id| self.has_ruling(&id))
    }

    /// The numbers of the rows of withdrawn rulings.
    pub fn rows_in(&self, file: &JuddgesFile) -> Result<Vec<usize>> {
        let ids: HashSet<&RulingId> = self.rulings.iter().map(|ruling| &ruling.id).collect();
        if ids.is_empty() { Ok(Vec::new()) } else { file.rows_of(|id| ids.contains(id)) }
    }

    /// A file without the withdrawn rulings in it; `None` if nothing else is left.
    pub fn purge<'a>(&self, bytes: &'a [u8]) -> Option<Cow<'a, [u8]>> {
        if self.rulings.is_empty() || !FileFormat::of(bytes).is_text() {
            return Some(bytes.into());
        }
        let text = decode(bytes).unwrap_or_default();
        let Ok(mut pages) = json::values_in(&text) else {
            return if self.is_named_in(&text) { None } else { Some(bytes.into()) };
        };
        let is_withdrawn =
            |judgment: &Value| self.has_ruling(&saos::id_of(judgment)) || self.has_ruling(&saos::saos_id_of(judgment));
        if !pages.iter().flat_map(saos::judgments).any(is_withdrawn) {
            return Some(bytes.into());
        }
        for page in &mut pages {
            saos::remove(page, &is_withdrawn);
        }
        pages.retain(|page| !saos::judgments(page).is_empty());
        if pages.is_empty() {
            return None;
        }
        let lines: Vec<String> = pages.iter().map(Value::to_string).collect();
        Some(lines.join("\n").into_bytes().into())
    }

    /// Removes a log's lines on the items of withdrawn rulings, and returns their number. A torn or damaged line
    /// goes too if it still names such an item.
    pub fn remove_from_log(&self, lock: &WriteLock, log: &Path) -> Result<usize> {
        let item_id = regex::bytes::Regex::new(r#""item_id"\s*:\s*("(?:[^"\\]|\\.)*")"#)?;
        segments::remove_lines(lock, log, |line| {
            let Some(found) = item_id.captures(line) else { return false };
            serde_json::from_slice::<String>(&found[1]).is_ok_and(|id| self.has_item(&id))
        })
    }
}

pub fn record(workspace: &Workspace, lock: &WriteLock, notes: &[Withdrawal]) -> Result<()> {
    SegmentWriter::new(folder(workspace)).append(lock, notes)
}
