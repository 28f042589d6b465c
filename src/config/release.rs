//! `release.toml`: what a release of the data set is called.

use anyhow::Result;
use serde::Deserialize;

use super::ConfigFile;
use super::values::Day;
use crate::workspace::Workspace;

/// A release's version ends in this many digits of its data set's id.
const DATASET_ID_DIGITS: usize = 8;

/// The contents of `release.toml`.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct ReleaseSettings {
    pub(super) version: String,
    pub name: String,
    pub creator: String,
    pub date: Option<Day>,
    pub url: Option<String>,
    pub license: String,
}

impl Default for ReleaseSettings {
    fn default() -> Self {
        Self {
            version: "0.0.0".to_owned(),
            name: "aplikant".to_owned(),
            creator: "The aplikant project".to_owned(),
            date: None,
            url: None,
            license: "other".to_owned(),
        }
    }
}

impl ReleaseSettings {
    pub fn load(workspace: &Workspace) -> Result<Self> {
        ConfigFile::read(workspace, "release.toml")?.parse()
    }

    /// The version of a release of this data set, such as `2026.1.0+1a2b3c4d`. Two data sets never share one.
    pub fn version_of(&self, dataset_id: &str) -> String {
        format!("{}+{}", self.version, &dataset_id[..DATASET_ID_DIGITS])
    }
}
