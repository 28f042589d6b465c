//! Proves `raw/` whole: every document has its file, every line can be read, and nothing withdrawn is left.

use std::collections::HashSet;
use std::path::Path;

use anyhow::Result;
use rayon::prelude::*;
use serde::de::DeserializeOwned;
use walkdir::WalkDir;

use crate::store::batches::{self, BatchEvent};
use crate::store::documents::{self, StoredDocument, is_intact, object_path};
use crate::store::grades::{self, StoredGrade};
use crate::store::inventory::{self, Loss};
use crate::store::replies::{self, StoredReply};
use crate::store::reviews::{self, StoredReview};
use crate::store::segments::{self, BadLine, LineFault};
use crate::store::set_aside::{self, RunNote};
use crate::store::withdrawals::{self, Withdrawal, Withdrawals};
use crate::tables::items::MaskedItemId;
use crate::tables::problems::{Code, Problem};
use crate::text::display::counted;
use crate::workspace::Workspace;

/// What a reading of all of `raw/` found.
pub struct Audit {
    pub problems: Vec<Problem>,
    /// The hashes in the manifest.
    pub documents: HashSet<String>,
}

/// The manifest's own damaged lines are not among the problems, since a build reports them.
pub fn audit(workspace: &Workspace) -> Result<Audit> {
    let entries = documents::manifest(workspace)?;
    let mut audit = Audit {
        problems: entries.par_iter().filter_map(|entry| document_problem(workspace, entry)).collect(),
        documents: entries.into_iter().map(|entry| entry.sha256).collect(),
    };
    audit.lost_lines(workspace);
    audit.unlisted_files(workspace);
    audit.read_replies(workspace)?;
    audit.read_lines::<StoredGrade>(workspace, &grades::folder(workspace))?;
    audit.read_lines::<StoredReview>(workspace, &reviews::folder(workspace))?;
    audit.read_lines::<BatchEvent>(workspace, &batches::folder(workspace))?;
    audit.read_lines::<Withdrawal>(workspace, &withdrawals::folder(workspace))?;
    audit.read_lines::<RunNote>(workspace, &set_aside::folder(workspace))?;
    Ok(audit)
}

fn document_problem(workspace: &Workspace, entry: &StoredDocument) -> Option<Problem> {
    let problem = if entry.is_withdrawn && object_path(workspace, &entry.sha256).exists() {
        let advice = format!("run `aplikant withdraw {}`", &entry.sha256[..12]);
        Problem::error(Code::BrokenRule, format!("it was withdrawn, and its file is still in raw/objects; {advice}"))
    } else if !entry.is_withdrawn && !is_intact(workspace, &entry.sha256) {
        Problem::error(Code::Unreadable, documents::LOST)
    } else {
        return None;
    };
    Some(problem.in_document(&entry.sha256, &entry.name))
}

impl Audit {
    fn lost_lines(&mut self, workspace: &Workspace) {
        let inventory = within(workspace, &inventory::path(workspace));
        for Loss { segment, lost_bytes } in inventory::losses(workspace) {
            let lost = counted(lost_bytes as usize, "byte");
            let message = format!("it has lost {lost}; restore it from a copy, or accept that by deleting {inventory}");
            self.problems.push(Problem::error(Code::BrokenRule, message).about(segment));
        }
    }

    /// A killed `add` or `fetch` leaves at most one such file, so one is no proof of a loss.
    fn unlisted_files(&mut self, workspace: &Workspace) {
        let folder = documents::objects_folder(workspace);
        let mut unlisted = Vec::new();
        for file in WalkDir::new(&folder).min_depth(2).sort_by_file_name().into_iter().flatten() {
            let name = file.file_name().to_string_lossy();
            if documents::is_hash(&name) && !self.documents.contains(name.as_ref()) {
                unlisted.push(within(workspace, file.path()));
            }
        }
        let message = "no line of raw/manifest names this file; `add` it, or delete it";
        let problem = match unlisted.len() {
            1 => Problem::warning(Code::BrokenRule, message),
            _ => Problem::error(Code::BrokenRule, message),
        };
        self.problems.extend(unlisted.into_iter().map(|path| problem.clone().about(path)));
    }

    fn read_replies(&mut self, workspace: &Workspace) -> Result<()> {
        let withdrawals = Withdrawals::read(workspace)?;
        let mut withdrawn_items = Vec::new();
        let bad_lines = segments::for_each(&replies::folder(workspace), "", |reply: StoredReply, _| {
            if withdrawals.has_item(&reply.key.item_id) {
                withdrawn_items.push(reply.key.item_id);
            }
        })?;
        self.report_lines(workspace, bad_lines);
        if let Some(ruling) = withdrawn_items.first().and_then(|item_id| MaskedItemId::ruling_in(item_id)) {
            let count = counted(withdrawn_items.len(), "reply");
            let message = format!("it still has {count} to withdrawn rulings; run `aplikant withdraw {ruling}` again");
            self.problems.push(Problem::error(Code::BrokenRule, message).about("raw/replies"));
        }
        Ok(())
    }

    fn read_lines<T: DeserializeOwned>(&mut self, workspace: &Workspace, folder: &Path) -> Result<()> {
        self.report_lines(workspace, segments::for_each(folder, "", |_: T, _| {})?);
        Ok(())
    }

    fn report_lines(&mut self, workspace: &Workspace, bad_lines: Vec<BadLine>) {
        for BadLine { segment, fault } in bad_lines {
            let problem = match fault {
                LineFault::Torn => Problem::warning(Code::Unreadable, fault.to_string()),
                LineFault::Damaged { .. } => Problem::error(
                    Code::Unreadable,
                    format!("{fault}; restore the file from a copy, or delete the line"),
                ),
            };
            self.problems.push(problem.about(within(workspace, &segment)));
        }
    }
}

fn within(workspace: &Workspace, path: &Path) -> String {
    path.strip_prefix(workspace.root()).unwrap_or(path).display().to_string()
}
