//! `generated.toml`: the tasks whose items are drawn from the statutes.

use anyhow::Result;
use serde::Deserialize;

use super::Source;
use crate::workspace::Workspace;

/// How many items are drawn for each generated task, and with which seed.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Generated {
    pub seed: u64,
    pub adversarial_pairs: usize,
    pub verifier_cases: usize,
}

impl Default for Generated {
    fn default() -> Self {
        Self { seed: 0, adversarial_pairs: 50, verifier_cases: 30 }
    }
}

impl Generated {
    pub fn load(workspace: &Workspace) -> Result<Self> {
        Source::read(workspace, "generated.toml")?.parse()
    }
}
