//! Notes of which runs are set aside. Their replies stay in `raw/replies`, and are not scored.
//!
//! The log only grows: a run is brought back by a later note. Of the notes on one part of a run, the last one holds.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use super::lock::WriteLock;
use super::replies::{Origin, ReplyKey, StoredReply};
use super::segments::{self, SegmentWriter};
use crate::text::sha256;
use crate::workspace::Workspace;

/// The name of the log's folder in `raw/`.
pub const LOG: &str = "set-aside";

/// The replies of one run to one task that were asked with one prompt and the same settings.
///
/// This is what is set aside, so that a later run under the same name and other settings is not hidden with the trial.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct RunPart {
    pub model: String,
    pub run: String,
    pub task: String,
    /// `None` for imported replies.
    pub setup_hash: Option<String>,
}

impl RunPart {
    /// `None` for a judge's verdict, which belongs to the reply that it judges.
    pub fn of(key: &ReplyKey, origin: &Origin) -> Option<Self> {
        let setup_hash = match origin {
            Origin::Asked { setup_hash, .. } => Some(setup_hash.clone()),
            Origin::Imported { .. } => None,
        };
        let ReplyKey { model, run, task, judges, .. } = key;
        judges.is_none().then(|| Self { model: model.clone(), run: run.clone(), task: task.clone(), setup_hash })
    }
}

/// What a note does to the parts that it names.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RunChange {
    SetAside(SetAsideLabel),
    BringBack,
}

/// What is said of a run that is set aside.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct SetAsideLabel {
    /// The run's name as the boards showed it then, with any `~HASH`.
    pub shown_run: String,
    pub reason: Option<String>,
}

/// A line of `raw/set-aside`. It has all the parts of one run, so a killed command cannot leave half a run aside.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct RunNote {
    /// Counts the notes from 1. It orders them, as the clocks of two machines may disagree.
    number: u64,
    change: RunChange,
    parts: Vec<RunPart>,
    noted_at: DateTime<Utc>,
}

/// The parts of runs that are set aside now.
#[derive(Debug, Default)]
pub struct SetAsideParts {
    labels: BTreeMap<RunPart, SetAsideLabel>,
    last_number: u64,
}

pub fn folder(workspace: &Workspace) -> PathBuf {
    workspace.raw().join(LOG)
}

impl SetAsideParts {
    pub fn read(workspace: &Workspace) -> Result<Self> {
        Self::read_log(&folder(workspace))
    }

    /// A folder that does not exist has no notes.
    pub fn read_log(log: &Path) -> Result<Self> {
        let mut notes: Vec<RunNote> = segments::read(log)?;
        notes.sort_by_key(|note| (note.number, note.noted_at));
        let mut set_aside = Self::default();
        for note in notes {
            set_aside.apply(note);
        }
        Ok(set_aside)
    }

    fn apply(&mut self, note: RunNote) {
        self.last_number = note.number;
        for part in note.parts {
            match &note.change {
                RunChange::SetAside(label) => self.labels.insert(part, label.clone()),
                RunChange::BringBack => self.labels.remove(&part),
            };
        }
    }

    /// Stores a note for each change. `lock` must have been held alone since these parts were read.
    pub fn record(
        &mut self,
        workspace: &Workspace,
        lock: &WriteLock,
        changes: Vec<(RunChange, Vec<RunPart>)>,
    ) -> Result<()> {
        let mut writer = SegmentWriter::new(folder(workspace));
        for (change, parts) in changes {
            let note = RunNote { number: self.last_number.saturating_add(1), change, parts, noted_at: Utc::now() };
            writer.append(lock, std::slice::from_ref(&note))?;
            self.apply(note);
        }
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.labels.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = (&RunPart, &SetAsideLabel)> {
        self.labels.iter()
    }

    pub fn has_part(&self, part: &RunPart) -> bool {
        self.labels.contains_key(part)
    }

    /// `None` unless a reply with this key and origin is set aside, or would be.
    pub fn label_of(&self, key: &ReplyKey, origin: &Origin) -> Option<&SetAsideLabel> {
        if self.is_empty() { None } else { self.labels.get(&RunPart::of(key, origin)?) }
    }

    pub fn has_reply(&self, reply: &StoredReply) -> bool {
        self.label_of(&reply.key, &reply.origin).is_some()
    }

    /// A hash of which parts are set aside, or `None` if none is.
    pub fn fingerprint(&self) -> Option<String> {
        let parts = Vec::from_iter(self.labels.keys());
        (!parts.is_empty()).then(|| sha256(serde_json::json!(parts).to_string()))
    }
}
