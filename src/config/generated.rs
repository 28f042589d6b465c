//! `generated.toml`: the tasks whose items are drawn from the statutes.

use anyhow::Result;
use serde::Deserialize;

use super::ConfigFile;
use crate::workspace::Workspace;

/// How many items are drawn for each generated task, and with which seed.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct GeneratedTaskSettings {
    pub seed: u64,
    pub adversarial_pairs: usize,
    pub verifier_cases: usize,
}

impl Default for GeneratedTaskSettings {
    fn default() -> Self {
        Self { seed: 0, adversarial_pairs: 50, verifier_cases: 30 }
    }
}

impl GeneratedTaskSettings {
    pub fn load(workspace: &Workspace) -> Result<Self> {
        ConfigFile::read(workspace, "generated.toml")?.parse()
    }
}
