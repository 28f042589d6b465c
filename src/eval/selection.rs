//! Which of a task's items a command asks about.

use std::collections::{BTreeSet, HashMap};

use anyhow::{Result, bail, ensure};

use super::shard::Shard;
use crate::task::{Askable, Dimension, Item};
use crate::text::sha256;

/// Which items are asked about, and how many times each.
#[derive(Debug, Clone)]
pub struct ItemSelection {
    /// An item must pass them all.
    pub filters: Vec<ItemFilter>,
    pub limit: Option<usize>,
    pub repeats: u32,
    pub shard: Option<Shard>,
}

/// Lets through the items that have any of `values` in one dimension, such as the year 2024 or 2025.
#[derive(Debug, Clone)]
pub struct ItemFilter {
    pub dimension: Dimension,
    pub values: Vec<String>,
}

impl ItemSelection {
    /// Every item, once.
    pub fn everything() -> Self {
        Self { filters: Vec::new(), limit: None, repeats: 1, shard: None }
    }

    /// The selected items among those that can be scored.
    pub(super) fn items_of<'a>(&self, task: &'a dyn Askable) -> Result<Vec<&'a Item>> {
        let mut items: Vec<&Item> = task.items().iter().filter(|item| !item.is_void).collect();
        ensure!(!items.is_empty(), "the task `{}` has no items; add documents first", task.name());
        for filter in &self.filters {
            items = filter.apply(&items, task.name())?;
        }
        if let Some(limit) = self.limit {
            items = spread_sample(items, limit);
        }
        // A judge's items are those of a shard already.
        let is_judging = items.first().is_some_and(|item| item.judged_reply_hash.is_some());
        match self.shard {
            Some(shard) if !is_judging => Ok(shard.part_of(items)),
            _ => Ok(items),
        }
    }
}

impl ItemFilter {
    /// It is an error if no item passes.
    fn apply<'a>(&self, items: &[&'a Item], task: &str) -> Result<Vec<&'a Item>> {
        let passing: Vec<&Item> = items.iter().copied().filter(|item| self.lets_through(item)).collect();
        if passing.is_empty() {
            let known: BTreeSet<&str> = items.iter().filter_map(|item| item.slice(self.dimension)).collect();
            let known = if known.is_empty() { "none".into() } else { Vec::from_iter(known).join(", ") };
            bail!("no item of `{task}` has the {} {}; they have: {known}", self.dimension, self.values.join(" or "));
        }
        Ok(passing)
    }

    fn lets_through(&self, item: &Item) -> bool {
        let Some(own) = item.slice(self.dimension) else { return false };
        self.values.iter().any(|value| value == own)
    }
}

/// Takes the same `limit` items for every model, and a second item on a topic only once every topic has one.
fn spread_sample(items: Vec<&Item>, limit: usize) -> Vec<&Item> {
    let mut seen_by_topic = HashMap::<&str, usize>::new();
    let mut ranked = Vec::new();
    for item in items {
        let seen = seen_by_topic.entry(item.topic.as_ref().unwrap_or(&item.cluster)).or_default();
        ranked.push((*seen, item));
        *seen += 1;
    }
    ranked.sort_by_cached_key(|(place_in_topic, item)| (*place_in_topic, sha256(&item.id)));
    let mut sample: Vec<&Item> = ranked.into_iter().take(limit).map(|(_, item)| item).collect();
    sample.sort_by_key(|item| &item.id);
    sample
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sample_covers_every_topic_before_it_repeats_one() {
        let item = |id: &str| Item { id: id.into(), cluster: id[..1].into(), ..Item::default() };
        let items = ["a1", "a2", "a3", "b1", "b2", "c1"].map(item);
        let sample = spread_sample(items.iter().collect(), 3);
        assert_eq!(sample.iter().map(|item| item.id.as_str()).collect::<Vec<_>>(), ["a1", "b1", "c1"]);
    }
}
