//! Which items the item browser has, so that a count links only to a list of that length.

use std::collections::HashSet;

use serde_json::{Value, json};

use super::ReportInputs;
use crate::present::boards::item_filter::ItemFilter;
use crate::task::Task;

/// The task and id of each item that has a key and a shown reply.
pub struct ListedItems<'a>(HashSet<(&'a str, &'a str)>);

impl<'a> ListedItems<'a> {
    pub fn of(inputs: &ReportInputs<'a>) -> Self {
        let scored: HashSet<(&str, &str)> = inputs.scores.iter().map(|score| (&*score.task, &*score.item_id)).collect();
        let mut listed = HashSet::new();
        for answered in inputs.answered_tasks {
            let task = answered.task;
            let with_keys = task.items().iter().filter(|item| task.key_view(item).is_some());
            listed.extend(with_keys.map(|item| (task.name(), item.id.as_str())).filter(|key| scored.contains(key)));
        }
        Self(listed)
    }

    pub fn has(&self, task: &str, item_id: &str) -> bool {
        self.0.contains(&(task, item_id))
    }

    pub fn count_in(&self, task: &dyn Task) -> usize {
        task.items().iter().filter(|item| self.has(task.name(), &item.id)).count()
    }
}

/// A number of items, and how many of them the item browser has.
#[derive(Clone, Copy, Default)]
pub struct ItemCount {
    pub all: usize,
    listed: usize,
}

impl ItemCount {
    pub fn add(&mut self, is_listed: bool) {
        self.all += 1;
        self.listed += usize::from(is_listed);
    }

    /// The values for the macro `count`. `items` finds the listed ones.
    pub fn values(self, items: &ItemFilter) -> Value {
        json!({"all": self.all, "listed": self.listed, "address": items.address()})
    }
}
