//! Remembers how long each segment of `raw/` has been, so that `check` can tell when one is lost or cut.
//!
//! Nothing within a log shows that a whole file of it is gone. The inventory lies in `processed/`,
//! and is written under that folder's lock.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use crate::workspace::{Workspace, write_whole};

const FORMAT: u32 = 1;
/// The folders of `raw/` that hold segments.
const LOGS: [&str; 7] = ["batches", "grades", "manifest", "replies", "reviews", "set-aside", "withdrawn"];

/// The length in bytes of each segment, by its path such as `raw/replies/NAME.jsonl`.
type Lengths = BTreeMap<String, u64>;

#[derive(Serialize, Deserialize)]
struct Inventory {
    format: u32,
    lengths: Lengths,
}

/// A segment that holds less than it once did.
pub struct Loss {
    pub segment: String,
    pub lost_bytes: u64,
}

pub fn path(workspace: &Workspace) -> PathBuf {
    workspace.processed().join(".inventory.json")
}

/// Notes the segments that are new or have grown. A loss is never forgotten by this.
pub fn note_growth(workspace: &Workspace) -> Result<()> {
    let before = noted(workspace);
    let mut lengths = before.clone();
    for (segment, length) in measured(workspace) {
        let longest = lengths.entry(segment).or_default();
        *longest = length.max(*longest);
    }
    if lengths == before { Ok(()) } else { save(workspace, lengths) }
}

/// Notes that `withdraw` has shortened the segments of replies and reviews that are still there.
pub fn note_withdrawal(workspace: &Workspace) -> Result<()> {
    let mut lengths = noted(workspace);
    let may_be_shortened = |segment: &str| segment.starts_with("raw/replies/") || segment.starts_with("raw/reviews/");
    lengths.extend(measured(workspace).into_iter().filter(|(segment, _)| may_be_shortened(segment)));
    save(workspace, lengths)
}

pub fn losses(workspace: &Workspace) -> Vec<Loss> {
    let now = measured(workspace);
    let mut losses = Vec::new();
    for (segment, length) in noted(workspace) {
        let lost_bytes = length.saturating_sub(now.get(&segment).copied().unwrap_or(0));
        if lost_bytes > 0 {
            losses.push(Loss { segment, lost_bytes });
        }
    }
    losses
}

/// An inventory that is missing or cannot be read starts again from what is there.
fn noted(workspace: &Workspace) -> Lengths {
    let bytes = std::fs::read(path(workspace)).unwrap_or_default();
    serde_json::from_slice::<Inventory>(&bytes).map(|inventory| inventory.lengths).unwrap_or_default()
}

fn measured(workspace: &Workspace) -> Lengths {
    let mut lengths = Lengths::new();
    for log in LOGS {
        for file in WalkDir::new(workspace.raw().join(log)).max_depth(1).follow_links(true).into_iter().flatten() {
            let name = file.file_name().to_string_lossy();
            if name.ends_with(".jsonl")
                && let Ok(metadata) = file.metadata()
            {
                lengths.insert(format!("raw/{log}/{name}"), metadata.len());
            }
        }
    }
    lengths
}

fn save(workspace: &Workspace, lengths: Lengths) -> Result<()> {
    write_whole(&path(workspace), &serde_json::to_vec(&Inventory { format: FORMAT, lengths })?)
}
