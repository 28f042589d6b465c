//! The `cuad` task: copy out the passages of a contract that a lawyer should review.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use anyhow::Result;
use minijinja::context;
use serde_json::Value;

use crate::tables::marks::Marks;
use crate::tables::scores::ANSWER_CORRECT;
use crate::task::counts::{F1, FAULTLESS, MatchCounts, PRECISION, RECALL};
use crate::task::item::ItemsWithGold;
use crate::task::kind::TaskKind;
use crate::task::metric::Metric;
use crate::task::prompt::PromptTemplate;
use crate::task::reply::{json_objects, marked_part};
use crate::task::sources::TaskSources;
use crate::task::{
    Askable, Dimension, Grade, GradingContext, Input, Item, KeyView, ReplyToGrade, Slice, Task, TaskDescription,
    TaskRole,
};

const NAME: &str = "cuad";
pub const KIND: TaskKind = TaskKind::new(NAME, load);

/// The kind of clause that an item asks for, such as `Governing Law`.
const CATEGORY: Dimension = Dimension::new("category", "category");
/// Two passages match if they share this much of the words that either has.
const LEAST_JACCARD: f64 = 0.5;

struct CuadTask {
    items: ItemsWithGold<ClauseGold>,
    template: PromptTemplate,
}

struct ClauseGold {
    /// Empty if the contract has no such clause.
    passages: Vec<String>,
    /// Whether the passages are the parties' names, which also match any passage that holds them.
    is_of_parties: bool,
}

fn load(sources: &TaskSources) -> Result<Vec<Box<dyn Task>>> {
    let contracts: HashMap<String, Arc<str>> =
        sources.tables.framework_texts(NAME)?.into_iter().map(|row| (row.id, row.text.into())).collect();
    let mut items = Vec::new();
    for row in sources.tables.framework_items(NAME)? {
        let slices = Slice::read_stored(&row.id, &row.slices, &[CATEGORY])?;
        let contract_id = row.contract.unwrap_or_default();
        let input = Input { text: row.text, attachment: contracts.get(&contract_id).cloned(), ..Input::default() };
        let item = Item { cluster: contract_id, slices, ..Item::new(row.id, input) };
        let is_of_parties = item.slice(CATEGORY).is_some_and(|category| category.starts_with("Parties"));
        items.push((item, ClauseGold { passages: row.answers, is_of_parties }));
    }
    Ok(vec![Box::new(CuadTask { items: ItemsWithGold::new(items), template: sources.prompt_template(NAME)? })])
}

/// A passage with its words, as CUAD's rule cuts them.
struct ContractPassage<'a> {
    text: &'a str,
    words: HashSet<String>,
}

impl<'a> ContractPassage<'a> {
    /// Words are parted at single spaces alone, so a line break joins two and a double space makes an empty one.
    fn of(text: &'a str) -> Self {
        let plain = text.replace(['.', ',', ';', ':'], "").to_lowercase().replace('/', " ");
        Self { text, words: plain.split(' ').map(String::from).collect() }
    }

    fn jaccard(&self, other: &Self) -> f64 {
        let shared = self.words.intersection(&other.words).count();
        let in_either = self.words.len() + other.words.len() - shared;
        shared as f64 / in_either as f64
    }
}

impl ClauseGold {
    fn is_match(&self, right: &ContractPassage, given: &ContractPassage) -> bool {
        right.jaccard(given) >= LEAST_JACCARD || (self.is_of_parties && given.text.contains(right.text))
    }

    fn count_matches(&self, given: &[String]) -> MatchCounts {
        let given: Vec<_> = given.iter().map(|text| ContractPassage::of(text)).collect();
        let right: Vec<_> = self.passages.iter().map(|text| ContractPassage::of(text)).collect();
        let found = right.iter().filter(|right| given.iter().any(|given| self.is_match(right, given))).count();
        let spurious = given.iter().filter(|given| !right.iter().any(|right| self.is_match(right, given))).count();
        MatchCounts { found, spurious, missed: right.len() - found }
    }
}

/// The passages that a reply lists; `None` if it has no list of them.
fn listed_passages(reply: &str) -> Option<Vec<String>> {
    let mut passages = Vec::new();
    for entry in listed_entries(reply)? {
        let text = entry.as_str().or(entry["text"].as_str())?;
        if !text.is_empty() {
            passages.push(text.to_owned());
        }
    }
    Some(passages)
}

/// The last field `spans` in the reply, or the whole reply if it is a JSON list.
fn listed_entries(reply: &str) -> Option<Vec<Value>> {
    let last_field =
        json_objects(reply).into_iter().filter_map(|mut object| Some(object.get_mut("spans")?.take())).next_back();
    match last_field {
        Some(Value::Array(entries)) => Some(entries),
        Some(Value::Null) => Some(Vec::new()),
        Some(entry) => Some(vec![entry]),
        None => serde_json::from_str(reply.trim()).ok(),
    }
}

impl Askable for CuadTask {
    fn name(&self) -> &str {
        NAME
    }

    fn items(&self) -> &[Item] {
        self.items.items()
    }

    fn template(&self) -> &str {
        self.template.text()
    }

    fn prompt(&self, input: &Input) -> Result<String> {
        self.template.render(context! { question => input.text.as_str(), contract => input.attachment.as_deref() })
    }
}

impl Task for CuadTask {
    fn about(&self) -> TaskDescription {
        let description = "Clauses to find in commercial contracts, labelled by The Atticus Project. \
            A passage matches when half of the words are shared, as in CUAD's scorer.";
        let caveat =
            "Chat models give no probabilities, so this is not CUAD's AUPR. A right \"no such clause\" earns nothing.";
        TaskDescription::new("CUAD", description, TaskRole::Benchmark).with_caveat(caveat)
    }

    fn key_view(&self, item: &Item) -> Option<KeyView<'_>> {
        let passages = &self.items.gold(item)?.passages;
        let note = if passages.is_empty() { Some("The contract has no such clause.".into()) } else { None };
        Some(KeyView { words: passages.clone(), note, ..KeyView::default() })
    }

    fn grade(&self, _: &GradingContext, reply: &ReplyToGrade) -> Result<Grade> {
        let answer = marked_part(reply.text);
        let passages = listed_passages(&answer.text);
        let is_readable = passages.is_some();
        let counts = self.items.required_gold(reply.item)?.count_matches(&passages.unwrap_or_default());
        let mut marks = Marks::default();
        marks.set(ANSWER_CORRECT, is_readable && counts.is_perfect());
        counts.add_to(&mut marks);
        Ok(Grade { is_readable, is_cut_short: answer.is_cut_short, marks, ..Grade::default() })
    }

    fn metrics(&self) -> Vec<Metric> {
        vec![F1, PRECISION, RECALL, FAULTLESS]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn passages_are_read_from_a_field_or_a_bare_list() {
        assert_eq!(listed_passages(r#"So: {"spans": ["a", "", {"text": "b"}]}"#).unwrap(), ["a", "b"]);
        assert_eq!(listed_passages(r#" ["a"] "#).unwrap(), ["a"]);
        assert_eq!(listed_passages(r#"{"spans": null}"#), Some(Vec::new()));
        assert_eq!(listed_passages(r#"{"spans": [7]}"#), None);
    }

    #[test]
    fn only_a_partys_name_matches_a_long_passage_that_holds_it() {
        let count = |is_of_parties| {
            let gold = ClauseGold { passages: vec!["Acme".into()], is_of_parties };
            gold.count_matches(&["between Acme and its buyer".into()])
        };
        assert_eq!(count(true), MatchCounts { found: 1, spurious: 0, missed: 0 });
        assert_eq!(count(false), MatchCounts { found: 0, spurious: 1, missed: 1 });
    }
}
