//! What the user asked of `eval`.

use std::path::PathBuf;

pub use super::program_build::Program;
pub use super::selection::{ItemFilter, ItemSelection};
pub use super::shard::Shard;
use crate::config::models::ModelName;
use crate::config::setups::CLOSED;
pub use crate::model::ModelOverrides;
use crate::store::replies::DEFAULT_RUN;

/// The settings of one evaluation.
#[derive(Debug, Clone)]
pub struct EvalSettings {
    pub model: ModelName,
    /// The name that keeps these replies apart from the model's others.
    pub run: String,
    /// The name of the set-up in which the model is asked.
    pub setup: String,
    /// For a judge, the one run that it grades, as `MODEL@RUN`. It is `None` if the judge grades all.
    pub judged: Option<String>,
    pub selection: ItemSelection,
    /// The seed for shuffling the options, and for `baseline/random`.
    pub seed: u64,
    pub shuffles_choices: bool,
    /// Whether the items that did not fit the context are asked again.
    pub retries_too_long: bool,
    /// Whether the run's open batches are given up rather than collected.
    pub forgets_batches: bool,
    pub overrides: ModelOverrides,
    /// The sum at which all shards together stop asking, in US dollars.
    pub budget: Option<f64>,
    pub mode: AskingMode,
    /// What `command/NAME` runs.
    pub program: Option<Program>,
}

impl EvalSettings {
    /// Every item, once, with the model's own settings.
    pub fn plain(model: ModelName) -> Self {
        Self {
            model,
            run: DEFAULT_RUN.into(),
            setup: CLOSED.into(),
            judged: None,
            selection: ItemSelection::everything(),
            seed: 0,
            shuffles_choices: false,
            retries_too_long: false,
            forgets_batches: false,
            overrides: ModelOverrides::default(),
            budget: None,
            mode: AskingMode::Live,
            program: None,
        }
    }

    /// A run that is not split counts as one shard.
    pub(super) fn shard_count(&self) -> u32 {
        self.selection.shard.map_or(1, |shard| shard.count)
    }

    /// The shard as `I/N`, if the run is split.
    pub(super) fn shard_name(&self) -> Option<String> {
        self.selection.shard.map(|shard| shard.to_string())
    }

    /// This shard's part of the budget.
    pub(super) fn own_budget(&self) -> Option<f64> {
        self.budget.map(|budget| budget / f64::from(self.shard_count()))
    }
}

/// How the requests reach the model.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum AskingMode {
    /// Each is sent and answered at once.
    Live,
    /// They go to the provider's batch API. With `waits`, the command stays until their results are stored.
    Batch { waits: bool },
    /// They are written to this file, for `vllm run-batch`.
    RequestsOut(PathBuf),
}
