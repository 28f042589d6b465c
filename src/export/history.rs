//! The releases that a workspace has exported: one for each version in `release.toml`, oldest first.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use super::record::{ReleaseRecord, version_in};
use crate::workspace::{Workspace, write_whole};

const FORMAT: u32 = 1;

/// The contents of `processed/.releases.json`.
#[derive(Serialize, Deserialize)]
pub struct ReleaseHistory {
    format: u32,
    releases: Vec<ReleaseRecord>,
}

#[derive(Deserialize)]
struct FormatOnly {
    format: u32,
}

/// A full version without its hash, as `release.toml` has it.
pub fn declared_version(version: &str) -> &str {
    version.rsplit_once('+').map_or(version, |(declared, _)| declared)
}

fn path(workspace: &Workspace) -> PathBuf {
    workspace.processed().join(".releases.json")
}

impl ReleaseHistory {
    pub fn read(workspace: &Workspace) -> Result<Self> {
        let path = path(workspace);
        let bytes = match std::fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                return Ok(Self { format: FORMAT, releases: Vec::new() });
            }
            read => read.with_context(|| format!("cannot read {}", path.display()))?,
        };
        if let Ok(FormatOnly { format }) = serde_json::from_slice(&bytes) {
            ensure!(format <= FORMAT, "{} has format {format}, which needs a newer aplikant", path.display());
        }
        serde_json::from_slice(&bytes).with_context(|| {
            format!("{} is damaged; delete it, and name the last release's folder with --since", path.display())
        })
    }

    pub fn save(&self, workspace: &Workspace) -> Result<()> {
        write_whole(&path(workspace), &serde_json::to_vec(self)?)
    }

    /// The release that a user means by a folder or a version, or with neither the last one.
    pub fn find(&self, reference: Option<&Path>) -> Result<ReleaseRecord> {
        let Some(reference) = reference else {
            let last = self.releases.last().cloned();
            return last.context("this workspace has exported no release; name one's folder, as in `--since release`");
        };
        if let Some(version) = version_in(reference) {
            return match self.releases.iter().find(|release| release.version == version) {
                Some(release) => Ok(release.clone()),
                None => ReleaseRecord::of_folder(reference, version),
            };
        }
        let typed = reference.to_string_lossy();
        let is_meant =
            |release: &&ReleaseRecord| release.version == typed || declared_version(&release.version) == typed;
        if let Some(release) = self.releases.iter().find(is_meant) {
            return Ok(release.clone());
        }
        let versions: Vec<&str> = self.releases.iter().map(|release| release.version.as_str()).collect();
        let known = if versions.is_empty() { "none".to_owned() } else { versions.join(", ") };
        bail!("`{typed}` is neither a release's folder nor a version that this workspace has exported ({known})")
    }

    /// The release that has the same version in `release.toml`, whatever its data.
    pub fn namesake(&self, version: &str) -> Option<&ReleaseRecord> {
        self.releases.iter().find(|release| declared_version(&release.version) == declared_version(version))
    }

    /// The release before this one, which is the last unless this very one was exported already.
    pub fn before(&self, version: &str) -> Option<&ReleaseRecord> {
        self.releases.iter().take_while(|release| release.version != version).last()
    }

    /// The first export of a version stands for it, so a release is not noted if it has a namesake.
    pub fn note_latest(&mut self, release: ReleaseRecord) {
        if self.namesake(&release.version).is_none() {
            self.releases.push(release);
        }
    }

    /// Notes a release that was made elsewhere, or whose note is lost, as older than all others.
    pub fn note_earliest(&mut self, release: ReleaseRecord) {
        if self.namesake(&release.version).is_none() {
            self.releases.insert(0, release);
        }
    }

    pub fn forget_namesake(&mut self, version: &str) {
        self.releases.retain(|release| declared_version(&release.version) != declared_version(version));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_export_of_a_version_stands_for_it() {
        let mut history = ReleaseHistory { format: FORMAT, releases: Vec::new() };
        for version in ["1+aa", "1+bb", "2+cc"] {
            let mut release = ReleaseRecord::default();
            release.version = version.into();
            history.note_latest(release);
        }
        let before = |version| history.before(version).map(|release| release.version.as_str());
        assert_eq!(["1+aa", "2+cc", "2+dd", "3+cc"].map(before), [None, Some("1+aa"), Some("2+cc"), Some("2+cc")]);
    }
}
