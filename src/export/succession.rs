//! Where a new export stands among the earlier ones: which release it follows, and whether its version is taken.

use anyhow::Result;

use super::ExportSettings;
use super::history::{ReleaseHistory, declared};
use super::record::{ReleaseRecord, version_in};
use crate::workspace::Workspace;

pub struct Succession {
    history: ReleaseHistory,
    /// The release that the changes are told against; `None` for a first one.
    pub previous: Option<ReleaseRecord>,
    /// The full version of an earlier export that has the same version in `release.toml`, and other data.
    pub clash: Option<String>,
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
        let mut clash = None;
        if settings.is_redo {
            history.forget_namesake(version);
        } else {
            let taken_by = history.namesake(version).map(|release| release.version.clone()).or(version_in_folder);
            clash = taken_by.filter(|other| declared(other) == declared(version) && other != version);
        }
        let previous = named.or_else(|| history.before(version).cloned());
        Ok(Self { history, previous, clash })
    }

    /// Notes the release in the workspace. Someone else's workspace can be exported without the right to write in it.
    pub fn finish(mut self, workspace: &Workspace, release: ReleaseRecord) {
        self.history.note_latest(release);
        if let Err(error) = self.history.save(workspace) {
            tracing::warn!("the release is not noted, so the next one must name it with --since: {error:#}");
        }
    }
}
