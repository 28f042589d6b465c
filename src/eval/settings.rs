//! What the user asked of `eval`.

use std::fmt;
use std::num::NonZero;
use std::path::PathBuf;
use std::str::FromStr;

use crate::config::models::ModelName;
use crate::config::values::Rate;
use crate::store::replies::DEFAULT_RUN;
use crate::task::Dimension;
use crate::text::keywords::ParseError;

#[derive(Debug, Clone)]
pub struct Settings {
    pub model: ModelName,
    pub run: String,
    /// For a judge: the one run that it grades, if not all.
    pub judged: Option<String>,
    pub selection: Selection,
    pub seed: u64,
    pub shuffles_choices: bool,
    pub retries_too_long: bool,
    pub forgets_batches: bool,
    pub overrides: Overrides,
    /// In US dollars, for all shards together.
    pub budget: Option<f64>,
    pub mode: Mode,
}

impl Settings {
    /// Every item, once, with the model's own settings.
    pub fn plain(model: ModelName) -> Self {
        Self {
            model,
            run: DEFAULT_RUN.into(),
            judged: None,
            selection: Selection { filters: Vec::new(), limit: None, repeats: 1, shard: None },
            seed: 0,
            shuffles_choices: false,
            retries_too_long: false,
            forgets_batches: false,
            overrides: Overrides::default(),
            budget: None,
            mode: Mode::Live,
        }
    }

    pub fn shard_count(&self) -> u32 {
        self.selection.shard.map_or(1, |shard| shard.count)
    }

    /// This shard's part of the budget.
    pub fn own_budget(&self) -> Option<f64> {
        self.budget.map(|budget| budget / f64::from(self.shard_count()))
    }
}

#[derive(Debug, Clone)]
pub struct Selection {
    /// An item must pass them all.
    pub filters: Vec<Filter>,
    pub limit: Option<usize>,
    pub repeats: u32,
    pub shard: Option<Shard>,
}

/// Lets through the items in any of the slices `dimension=value`.
#[derive(Debug, Clone)]
pub struct Filter {
    pub dimension: Dimension,
    pub values: Vec<String>,
}

/// What the command line puts in place of the values in `pipelines/`.
#[derive(Debug, Clone, Default)]
pub struct Overrides {
    pub base_url: Option<String>,
    pub max_tokens: Option<NonZero<u32>>,
    pub temperature: Option<f64>,
    pub concurrency: Option<NonZero<u16>>,
    pub rate: Option<Rate>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Mode {
    Live,
    Batch { waits: bool },
    RequestsOut(PathBuf),
}

#[derive(Debug, Clone, Copy)]
pub struct Shard {
    /// From 0.
    pub index: u32,
    pub count: u32,
}

impl Shard {
    fn of_slurm_array() -> Result<Self, ParseError> {
        let variable = |name: &str| std::env::var(format!("SLURM_ARRAY_TASK_{name}")).ok()?.trim().parse::<u32>().ok();
        let (id, count) = variable("ID").zip(variable("COUNT")).ok_or_else(|| {
            ParseError::new("slurm", "usable here: SLURM_ARRAY_TASK_ID and _COUNT are set only by sbatch --array")
        })?;
        let (first, step) = (variable("MIN").unwrap_or(0), variable("STEP").unwrap_or(1).max(1));
        let index_of = |id: u32| Some(id.checked_sub(first)? / step);
        let is_even = variable("MAX").is_none_or(|last| index_of(last) == count.checked_sub(1));
        let shard = index_of(id).filter(|&index| is_even && index < count).map(|index| Self { index, count });
        shard.ok_or_else(|| ParseError::new("slurm", "usable with an array that has gaps; give --shard I/N"))
    }
}

impl FromStr for Shard {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        if text.trim().eq_ignore_ascii_case("slurm") {
            return Self::of_slurm_array();
        }
        let numbers =
            text.split_once('/').and_then(|(index, count)| index.trim().parse().ok().zip(count.trim().parse().ok()));
        let shard = numbers.filter(|(index, count)| index < count).map(|(index, count)| Self { index, count });
        shard.ok_or_else(|| ParseError::new(text, "`slurm`, or I/N with I from 0 to N - 1"))
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}/{}", self.index, self.count)
    }
}
