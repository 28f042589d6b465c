//! `generated.toml`: the tasks whose items are drawn from the statutes.

use anyhow::Result;
use serde::Deserialize;

use super::Source;
use crate::workspace::Workspace;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Generated {
    #[serde(rename = "format")]
    _format: u32,
    pub seed: u64,
    pub adversarial_pairs: usize,
    pub verifier_cases: usize,
}

impl Default for Generated {
    fn default() -> Self {
        Self { _format: 0, seed: 0, adversarial_pairs: 50, verifier_cases: 30 }
    }
}

impl Generated {
    pub fn load(workspace: &Workspace) -> Result<Self> {
        Source::read(workspace, "generated.toml")?.parse()
    }
}
