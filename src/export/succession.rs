//! Where a new export stands among the earlier ones: which release it follows, and whether its version is taken.

use anyhow::Result;

use super::ExportSettings;
use super::changes::{CHANGES_FILE, SINCE};
use super::history::{ReleaseHistory, declared_version};
use super::record::{ReleaseRecord, version_in};
use crate::library::RELEASE_LISTING;
use crate::workspace::Workspace;

pub struct Succession {
    history: ReleaseHistory,
    /// The release that the changes are told against; `None` for a first one.
    pub previous: Option<ReleaseRecord>,
    /// The full version of an earlier export that has the same version in `release.toml`, and other data.
    pub clash: Option<String>,
    /// The changes as an earlier export of this very version told them, if what they were told against is forgotten.
    pub earlier_changes: Option<String>,
}

impl Succession {
    /// It must be found before the export replaces what is in its folder.
    pub fn find(workspace: &Workspace, settings: &ExportSettings, version: &str) -> Result<Self> {
        let mut history = ReleaseHistory::read(workspace)?;
        let named = settings.since.as_deref().map(|reference| history.find(Some(reference))).transpose()?;
        let version_in_folder = version_in(&settings.folder);
        let is_folder_unknown = version_in_folder.as_ref().is_some_and(|found| history.namesake(found).is_none());
        // A fresh workspace knows the last release only from its folder. One that cannot be read is just replaced.
        if is_folder_unknown && let Ok(in_folder) = history.find(Some(&settings.folder)) {
            history.note_earliest(in_folder);
        }
        if let Some(named) = &named {
            history.note_earliest(named.clone());
        }
        let is_repeat = version_in_folder.as_deref() == Some(version);
        let mut clash = None;
        if settings.is_redo {
            history.forget_namesake(version);
        } else {
            let taken_by = history.namesake(version).map(|release| release.version.clone()).or(version_in_folder);
            clash = taken_by.filter(|other| declared_version(other) == declared_version(version) && other != version);
        }
        let previous = named.or_else(|| history.before(version).cloned());
        let earlier_changes = if is_repeat && previous.is_none() { changes_in_folder(settings) } else { None };
        Ok(Self { history, previous, clash, earlier_changes })
    }

    /// Notes the release in the workspace. Someone else's workspace can be exported without the right to write in it.
    pub fn finish(mut self, workspace: &Workspace, release: ReleaseRecord) {
        self.history.note_latest(release);
        if let Err(error) = self.history.save(workspace) {
            tracing::warn!("the release is not noted, so the next one must name it with --since: {error:#}");
        }
    }
}

/// The folder's page of changes, if it follows another release and names no model that this export must leave out.
fn changes_in_folder(settings: &ExportSettings) -> Option<String> {
    let page = std::fs::read_to_string(settings.folder.join(CHANGES_FILE)).ok()?;
    let listing = std::fs::read_to_string(settings.folder.join(RELEASE_LISTING)).ok()?;
    let may_name_models = listing.contains("/responses.");
    let is_kept = page.contains(SINCE) && (settings.has_replies || !may_name_models);
    is_kept.then_some(page)
}
