//! `export` and `diff`: the data set as a release, and what changed between two.

use std::path::Path;

use anyhow::{Context, Result};

use super::building::current_tables;
use crate::export::ExportSettings;
use crate::export::diff::ReleaseDifference;
use crate::export::law_bundle::{self, ExportedBundle};
use crate::library::RELEASE_LISTING;
use crate::tables::problems::Problem;
use crate::text::display::counted;
use crate::workspace::{Workspace, ensure_outside_raw};

/// A release that was written.
pub struct ExportedRelease {
    pub version: String,
    pub file_count: usize,
}

pub fn export(workspace: &Workspace, settings: &ExportSettings) -> Result<ExportedRelease> {
    ensure_outside_raw(&settings.folder)?;
    let tables = current_tables(workspace)?;
    let (version, file_count) = crate::export::export(workspace, &tables, settings)?;
    let errors = tables.read::<Problem>()?.iter().filter(|problem| problem.is_open_error()).count();
    if errors > 0 {
        tracing::warn!("the data set has {}; `aplikant check` lists them", counted(errors, "open error"));
    }
    Ok(ExportedRelease { version, file_count })
}

pub fn export_law(workspace: &Workspace, file: &Path) -> Result<ExportedBundle> {
    ensure_outside_raw(file)?;
    law_bundle::write(workspace, &current_tables(workspace)?, file)
}

/// Compares two releases or workspaces. A workspace whose tables are stale is built first.
pub fn diff(old_folder: &Path, new_folder: &Path) -> Result<Vec<ReleaseDifference>> {
    for folder in [old_folder, new_folder] {
        let workspace = Workspace::at(folder);
        // A release has `raw/` too, if it carries reviews.
        let is_release = folder.join(RELEASE_LISTING).exists();
        if workspace.raw().is_dir() && !is_release {
            current_tables(&workspace).with_context(|| format!("the workspace {}", folder.display()))?;
        }
    }
    crate::export::diff::diff(old_folder, new_folder)
}
