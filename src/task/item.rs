//! The items of a task, and the gold that it keeps beside them.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Context, Result};
use chrono::NaiveDate;

use super::slice::{Dimension, Slice};
use crate::law::citation::CitedProvision;
use crate::text::option_letter::OptionLetter;
use crate::text::sha256;

/// One thing that a model is asked. Its right answer stays with its task.
#[derive(Debug, Clone, Default)]
pub struct Item {
    pub id: String,
    pub input: Input,
    /// A void item, such as an annulled question, is neither asked nor scored.
    pub is_void: bool,
    /// Items of one cluster are not independent evidence.
    pub cluster: String,
    /// What a sample takes one item of before it takes a second, if not the cluster.
    pub topic: Option<String>,
    pub slices: Vec<Slice>,
    /// The first day on which it can have been in a model's training data.
    pub first_seen: Option<NaiveDate>,
    /// For a request to a judge, the hash of the reply that it is about.
    pub judged_reply_hash: Option<String>,
}

impl Item {
    /// An item that is a cluster by itself, and is in no slice.
    pub fn new(id: String, input: Input) -> Self {
        Self { cluster: id.clone(), id, input, ..Self::default() }
    }

    /// Whether it first appeared after a model's training cut-off; `None` if it has no such day.
    pub fn is_after(&self, cutoff: NaiveDate) -> Option<bool> {
        Some(self.first_seen? > cutoff)
    }

    /// Its value in one dimension, such as `2024` for the year.
    pub fn slice(&self, dimension: Dimension) -> Option<&str> {
        let slice = self.slices.iter().find(|slice| slice.dimension.name == dimension.name)?;
        Some(&slice.value)
    }
}

/// All that a responder may see of an item.
#[derive(Debug, Clone, Default)]
pub struct Input {
    pub text: String,
    /// The options, from A. There may be 26 at most.
    pub choices: Vec<String>,
    pub law_date: Option<NaiveDate>,
    /// A long text that many items share.
    pub attachment: Option<Arc<str>>,
    /// Pieces of `text` that a prompt shows apart, by the template's name for each.
    /// They are not hashed, so they must hold nothing that `text` lacks.
    pub parts: BTreeMap<&'static str, String>,
}

impl Input {
    /// The law date as a Polish prompt writes it: `28.09.2024`.
    pub fn polish_date(&self) -> Option<String> {
        self.law_date.map(|day| day.format("%d.%m.%Y").to_string())
    }

    /// Each option with its letter.
    pub fn lettered_choices(&self) -> impl DoubleEndedIterator<Item = (OptionLetter, &String)> {
        OptionLetter::all().zip(&self.choices)
    }

    /// Stored with each reply, so it must stay the same from one version to the next.
    pub fn hash(&self) -> String {
        let mut content = serde_json::json!([self.text, self.choices, self.law_date]).to_string();
        content += self.attachment.as_deref().unwrap_or_default();
        sha256(content)
    }
}

/// An item's right answer as far as it can be shown to a reader, exported or guessed at. No reply is marked from it.
#[derive(Debug, Clone, Default)]
pub struct KeyView<'a> {
    /// The options that count as right, the official one first.
    pub letters: &'a [OptionLetter],
    /// The right answer where it is words.
    pub words: Vec<String>,
    /// The provisions that a reply may name, the main one first.
    pub citations: &'a [CitedProvision],
    /// Each text that counts as the right quotation.
    pub quotations: &'a [String],
    /// The provision's text to show.
    pub provision_text: Option<&'a str>,
    /// What else a reader needs to understand the key.
    pub note: Option<String>,
}

/// A task's items, sorted by id, each with gold of the task's own type.
pub struct ItemsWithGold<Gold> {
    items: Vec<Item>,
    /// One for each of `items`.
    golds: Vec<Option<Gold>>,
}

impl<Gold> ItemsWithGold<Gold> {
    pub fn new(items: impl IntoIterator<Item = (Item, Gold)>) -> Self {
        Self::with_void(items.into_iter().map(|(item, gold)| (item, Some(gold))))
    }

    /// An item without gold becomes void.
    pub fn with_void(items: impl IntoIterator<Item = (Item, Option<Gold>)>) -> Self {
        let mut items: Vec<_> = items.into_iter().collect();
        items.sort_by(|(first, _), (second, _)| first.id.cmp(&second.id));
        for (item, gold) in &mut items {
            item.is_void = gold.is_none();
        }
        let (items, golds) = items.into_iter().unzip();
        Self { items, golds }
    }

    pub fn items(&self) -> &[Item] {
        &self.items
    }

    /// `None` for a void item.
    pub fn gold(&self, item: &Item) -> Option<&Gold> {
        self.golds[position_of(&self.items, &item.id)?].as_ref()
    }

    /// As `gold`, for an item that must have some, as any that is graded does.
    pub fn required_gold(&self, item: &Item) -> Result<&Gold> {
        self.gold(item).with_context(|| format!("the item `{}` has no right answer", item.id))
    }
}

/// `items` are sorted by id.
pub(super) fn position_of(items: &[Item], id: &str) -> Option<usize> {
    items.binary_search_by(|item| item.id.as_str().cmp(id)).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gold_follows_its_item_into_order() {
        let item = |id: &str| Item::new(id.into(), Input::default());
        let sorted = ItemsWithGold::with_void([(item("c"), Some(3)), (item("b"), None), (item("a"), Some(1))]);
        let found: Vec<_> = sorted.items().iter().map(|item| (&*item.id, item.is_void, sorted.gold(item))).collect();
        assert_eq!(found, [("a", false, Some(&1)), ("b", true, None), ("c", false, Some(&3))]);
    }
}
