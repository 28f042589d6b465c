//! The slices that `--slice` names.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, bail, ensure};
use chrono::NaiveDate;

use super::spelling::is_alike;
use crate::config::load_registry;
use crate::config::models::Models;
use crate::tables::scores::ScoreKey;
use crate::task::{self, Dimension, Item, Task};
use crate::text::words::Words;
use crate::workspace::Workspace;

// The values of the dimension `cutoff`.
const BEFORE: &str = "before";
const AFTER: &str = "after";

/// An item is shown if, in each dimension that has values here, it has one of them.
#[derive(Default)]
pub struct ShownSlices {
    values: BTreeMap<Dimension, BTreeSet<String>>,
    /// The dimensions that were named without a value.
    named_alone: BTreeSet<Dimension>,
    /// Of each shown model that has one.
    cutoffs: BTreeMap<String, NaiveDate>,
}

impl ShownSlices {
    /// Reads such as `area`, `year=2024`, and after that a bare `2025`.
    pub fn of<'a>(
        typed_slices: &[String],
        tasks: &[&dyn Task],
        shown_models: impl Iterator<Item = &'a String>,
        workspace: &Workspace,
    ) -> Result<Self> {
        let models = Models::load(workspace)?;
        let cutoffs = shown_models.filter_map(|model| Some((model.clone(), models.training_cutoff(model)?)));
        let mut slices = Self { cutoffs: cutoffs.collect(), ..Self::default() };
        let known = known_slices(tasks);
        let mut last_with_value = None;
        for typed in typed_slices {
            let (name, typed_value) = match typed.split_once('=') {
                Some((name, value)) => (name, Some(value)),
                None => (typed.as_str(), None),
            };
            let named = known.keys().find(|known| is_alike(known.name, name) || is_alike(known.label, name));
            let (dimension, typed_value) = match (named, last_with_value) {
                (Some(&dimension), _) => (dimension, typed_value),
                (None, Some(dimension)) if typed_value.is_none() => (dimension, Some(name)),
                (None, _) => {
                    let names: Vec<&str> = known.keys().map(|dimension| dimension.name).collect();
                    bail!("there is no slice `{typed}`; give NAME or NAME=VALUE, with one of: {}", names.join(", "));
                }
            };
            ensure!(
                dimension != Dimension::CUTOFF || !slices.cutoffs.is_empty(),
                "none of these models has a `training_cutoff` in pipelines/models.toml"
            );
            last_with_value = typed_value.map(|_| dimension);
            match typed_value {
                Some(typed_value) => {
                    let act_id = if dimension == Dimension::ACT { act_id_of(typed_value, workspace)? } else { None };
                    let value = named_value(dimension, act_id.as_deref().unwrap_or(typed_value), &known[&dimension])?;
                    slices.values.entry(dimension).or_default().insert(value)
                }
                None => slices.named_alone.insert(dimension),
            };
        }
        Ok(slices)
    }

    /// Whether the item of this score or response is shown.
    pub fn has_item(&self, key: ScoreKey, tasks: &[Box<dyn Task>]) -> bool {
        if self.values.is_empty() {
            return true;
        }
        let Some(item) = task::named(tasks, key.task).ok().and_then(|task| task.item(key.item_id)) else {
            return false;
        };
        self.values.iter().all(|(&dimension, values)| self.is_among(values, dimension, item, key.model))
    }

    fn is_among(&self, values: &BTreeSet<String>, dimension: Dimension, item: &Item, model: &str) -> bool {
        if dimension != Dimension::CUTOFF {
            return item.slices.iter().any(|slice| slice.dimension == dimension && values.contains(&slice.value));
        }
        let is_after = self.cutoffs.get(model).and_then(|&cutoff| item.is_after(cutoff));
        is_after.is_some_and(|is_after| values.contains(if is_after { AFTER } else { BEFORE }))
    }

    /// The dimensions that get a table: those that were named alone, or with several values.
    pub fn laid_out(&self) -> Vec<Dimension> {
        let with_several = self.values.iter().filter(|(_, values)| values.len() > 1).map(|(dimension, _)| dimension);
        let dimensions: BTreeSet<&Dimension> = self.named_alone.iter().chain(with_several).collect();
        dimensions.into_iter().copied().collect()
    }

    /// Whether the figures of a slice such as `year=2024` are wanted. Naming a dimension alone leaves out the unnamed ones.
    pub fn has_figures_of(&self, slice: &str) -> bool {
        let mut named = self.named_alone.iter().chain(self.values.keys());
        self.named_alone.is_empty() || named.any(|dimension| dimension.value_in(slice).is_some())
    }

    /// Such as `year=2024 or 2025, and of area=civil`; `None` if every item is shown.
    pub fn description(&self) -> Option<String> {
        let of_each = self.values.iter().map(|(dimension, values)| {
            format!("{dimension}={}", Vec::from_iter(values.iter().map(String::as_str)).join(" or "))
        });
        of_each.reduce(|first, second| format!("{first}, and of {second}"))
    }
}

/// Every value that an item of these tasks has, by dimension.
fn known_slices<'a>(tasks: &[&'a dyn Task]) -> BTreeMap<Dimension, BTreeSet<&'a str>> {
    let mut known = BTreeMap::<Dimension, BTreeSet<&str>>::new();
    for item in tasks.iter().flat_map(|task| task.items()) {
        for slice in &item.slices {
            known.entry(slice.dimension).or_default().insert(&slice.value);
        }
        if item.first_seen.is_some() {
            known.entry(Dimension::CUTOFF).or_default().extend([BEFORE, AFTER]);
        }
    }
    known
}

/// The id of the act that an abbreviation such as `k.c.` stands for.
fn act_id_of(typed: &str, workspace: &Workspace) -> Result<Option<String>> {
    let letters: String = Words::of(typed).iter().collect();
    Ok(load_registry(workspace)?.by_abbreviation(&letters).map(|act| act.id.to_string()))
}

/// Letter case does not matter, and a space or a hyphen passes for an underscore.
fn named_value(dimension: Dimension, typed: &str, known: &BTreeSet<&str>) -> Result<String> {
    let typed = typed.trim();
    let plain = |value: &str| value.to_lowercase().replace([' ', '-'], "_");
    let found = known.get(typed).or_else(|| known.iter().find(|value| plain(value) == plain(typed)));
    found.map(|value| (*value).to_owned()).with_context(|| {
        let values = Vec::from_iter(known.iter().copied()).join(", ");
        format!("there is no slice `{dimension}={typed}`; the values of `{dimension}` are: {values}")
    })
}
