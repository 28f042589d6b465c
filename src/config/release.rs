//! `release.toml`: what a release of the data set is called.

use anyhow::Result;
use serde::Deserialize;

use super::Source;
use super::values::Day;
use crate::workspace::Workspace;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Release {
    #[serde(rename = "format")]
    _format: u32,
    pub(super) version: String,
    pub name: String,
    pub creator: String,
    pub date: Option<Day>,
    pub url: Option<String>,
    pub license: String,
}

impl Default for Release {
    fn default() -> Self {
        let [version, name, creator, license] = ["0.0.0", "aplikant", "The aplikant project", "other"].map(Into::into);
        Self { _format: 0, version, name, creator, date: None, url: None, license }
    }
}

impl Release {
    pub fn load(workspace: &Workspace) -> Result<Self> {
        Source::read(workspace, "release.toml")?.parse()
    }

    /// Such as `2026.1.0+1a2b3c4d`: two data sets never share one.
    pub fn version_of(&self, dataset_id: &str) -> String {
        format!("{}+{}", self.version, &dataset_id[..8])
    }
}
