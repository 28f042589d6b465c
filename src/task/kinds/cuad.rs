//! The `cuad` task: copy out the passages of a contract that a lawyer should review.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use anyhow::Result;
use minijinja::context;
use serde_json::Value;

use crate::config::Source;
use crate::tables::frameworks::FrameworkItemRow;
use crate::task::counts::{Counts, F1, FAULTLESS, PRECISION, RECALL};
use crate::task::metric::Metric;
use crate::task::reply::marked_part;
use crate::task::review::json_objects;
use crate::task::{About, Attempt, Gold, Grade, Input, Item, Loader, Marker, Role, Task};

pub const NAME: &str = "cuad";
const LEAST_JACCARD: f64 = 0.5;

struct Cuad {
    items: Vec<Item>,
    template: Source,
}

pub fn load(loader: &Loader) -> Result<Vec<Box<dyn Task>>> {
    let contracts: HashMap<String, Arc<str>> =
        loader.tables.framework_texts(NAME)?.into_iter().map(|it| (it.id, it.text.into())).collect();
    let item = |FrameworkItemRow { id, text, answers, slices, contract, .. }| {
        let cluster = contract.unwrap_or_default();
        let note = answers.is_empty().then(|| "The contract has no such clause.".into());
        let input = Input { text, attachment: contracts.get(&cluster).cloned(), ..Input::default() };
        Item {
            id,
            input,
            gold: Some(Gold { labels: answers, note, ..Gold::default() }),
            cluster,
            slices,
            ..Item::default()
        }
    };
    let items = loader.tables.framework_items(NAME)?.into_iter().map(item).collect();
    Ok(vec![Box::new(Cuad { items, template: Source::read(loader.workspace, "prompts/cuad.txt")? })])
}

/// A passage with its words, as CUAD's rule cuts them.
struct Span<'a> {
    text: &'a str,
    words: HashSet<String>,
}

impl<'a> Span<'a> {
    /// Words are parted at single spaces alone, so a line break joins two and a double space makes an empty one.
    fn of(text: &'a str) -> Self {
        let plain = text.replace(['.', ',', ';', ':'], "").to_lowercase().replace('/', " ");
        Self { text, words: plain.split(' ').map(String::from).collect() }
    }
}

fn is_match(right: &Span, given: &Span, is_of_parties: bool) -> bool {
    let shared = right.words.intersection(&given.words).count();
    let in_either = right.words.len() + given.words.len() - shared;
    shared as f64 / in_either as f64 >= LEAST_JACCARD || (is_of_parties && given.text.contains(right.text))
}

/// `None` if the reply has no list of them.
fn spans(reply: &str) -> Option<Vec<String>> {
    let listed = json_objects(reply).filter_map(|mut object| Some(object.get_mut("spans")?.take())).last();
    let list = match listed.or_else(|| serde_json::from_str(reply.trim()).ok().filter(Value::is_array))? {
        Value::Array(list) => list,
        Value::Null => Vec::new(),
        one => vec![one],
    };
    list.iter()
        .map(|span| span.as_str().or(span["text"].as_str()).map(String::from))
        .filter(|span| span.as_deref() != Some(""))
        .collect()
}

impl Task for Cuad {
    fn name(&self) -> &str {
        NAME
    }

    fn about(&self) -> About {
        let description = "Clauses to find in commercial contracts, labelled by The Atticus Project. A passage matches when half of the words are shared, as in CUAD's scorer.";
        let caveat = Some(
            "Chat models give no probabilities, so this is not CUAD's AUPR. A right \"no such clause\" earns nothing."
                .into(),
        );
        About { caveat, ..About::new("CUAD", description, Role::Benchmark) }
    }

    fn items(&self) -> &[Item] {
        &self.items
    }

    fn template(&self) -> &str {
        &self.template.text
    }

    fn prompt(&self, input: &Input) -> Result<String> {
        crate::task::render(
            &self.template,
            context! { question => input.text.as_str(), contract => input.attachment.as_deref() },
        )
    }

    fn grade(&self, _: &Marker, gold: &Gold, attempt: &Attempt) -> Grade {
        let (reply, is_cut_short) = marked_part(attempt.reply);
        let (read, is_of_parties) =
            (spans(reply), attempt.item.slice("category").is_some_and(|it| it.starts_with("Parties")));
        let given: Vec<Span> = read.iter().flatten().map(|text| Span::of(text)).collect();
        let right: Vec<Span> = gold.labels.iter().map(|text| Span::of(text)).collect();
        let found =
            right.iter().filter(|right| given.iter().any(|given| is_match(right, given, is_of_parties))).count();
        let spurious =
            given.iter().filter(|given| !right.iter().any(|right| is_match(right, given, is_of_parties))).count();
        let counts = Counts::new(found, spurious, right.len() - found);
        Grade {
            is_readable: read.is_some(),
            is_cut_short,
            answer_correct: Some(read.is_some() && counts.is_perfect()),
            counts: Some(counts),
            ..Grade::default()
        }
    }

    fn metrics(&self) -> Vec<Metric> {
        vec![F1, PRECISION, RECALL, FAULTLESS]
    }
}
