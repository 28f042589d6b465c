//! The real items with which the pages open.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::ReportInputs;
use super::item_list::{excerpt, is_right};
use super::item_page::{choices, item_file_name, request};
use crate::config::models::{is_baseline, is_router};
use crate::score::run_name::RunName;
use crate::tables::results::ScoreRow;
use crate::task::{Item, KeyView, Task};
use crate::text::shortened;

/// An item with at most this many bytes, its options and provision included, is read at a glance.
const SHORT_ITEM_BYTES: usize = 600;
/// An example shows this much of a text or a provision.
const MOST_CHARACTERS_SHOWN: usize = 500;
/// And what this many runs answered.
const MOST_ANSWERS_SHOWN: usize = 4;
/// A trap has one twin.
const PAIR: usize = 2;

/// An item that has replies.
struct Candidate<'a> {
    item: &'a Item,
    key: KeyView<'a>,
    /// Each run's first reply, with whether it is right. Baselines' count only if no model has one.
    replies: Vec<(&'a ScoreRow, bool)>,
}

impl Candidate<'_> {
    /// The greater makes the better example: it has its provision, is short, and some of many replies miss it.
    fn merit(&self) -> impl Ord + use<> {
        let input = &self.item.input;
        let provision = self.key.provision_text.unwrap_or_default();
        let bytes = input.text.len() + input.choices.iter().map(String::len).sum::<usize>() + provision.len();
        let wrong_count = self.replies.iter().filter(|(_, is_right)| !is_right).count();
        let has_model = self.replies.iter().any(|(score, _)| !is_baseline(&score.model));
        let is_divisive = wrong_count > 0 && wrong_count < self.replies.len();
        let is_explained = !provision.is_empty() || self.key.note.is_some();
        (has_model, is_explained, bytes <= SHORT_ITEM_BYTES, is_divisive, wrong_count > 0, self.replies.len())
    }
}

/// One item of the task, with its key and what was answered.
pub fn example(inputs: &ReportInputs, task: &dyn Task) -> Option<Value> {
    let candidates = candidates(inputs, task);
    Some(example_values(inputs, task, best_of(&candidates)?))
}

/// As `example`, together with the other item of its cluster. The one whose id sorts last comes first.
pub fn example_pair(inputs: &ReportInputs, task: &dyn Task) -> Vec<Value> {
    let candidates = candidates(inputs, task);
    let Some(best) = best_of(&candidates) else { return Vec::new() };
    let pair = candidates.iter().rev().filter(|candidate| candidate.item.cluster == best.item.cluster);
    pair.take(PAIR).map(|candidate| example_values(inputs, task, candidate)).collect()
}

fn best_of<'a, 'b>(candidates: &'b [Candidate<'a>]) -> Option<&'b Candidate<'a>> {
    candidates.iter().max_by_key(|candidate| candidate.merit())
}

fn candidates<'a>(inputs: &ReportInputs<'a>, task: &'a dyn Task) -> Vec<Candidate<'a>> {
    let metrics = task.metrics();
    let mut replies_by_item = HashMap::<&str, Vec<_>>::new();
    for score in inputs.scores {
        if score.task == task.name()
            && score.repeat == 0
            && !is_router(&score.model)
            && let Some(is_right) = is_right(&metrics, score)
        {
            replies_by_item.entry(&score.item_id).or_default().push((score, is_right));
        }
    }
    let mut candidates = Vec::new();
    for item in task.items() {
        if let (Some(mut replies), Some(key)) = (replies_by_item.remove(item.id.as_str()), task.key_view(item)) {
            if replies.iter().any(|(score, _)| !is_baseline(&score.model)) {
                replies.retain(|(score, _)| !is_baseline(&score.model));
            }
            candidates.push(Candidate { item, key, replies });
        }
    }
    candidates
}

fn example_values(inputs: &ReportInputs, task: &dyn Task, Candidate { item, key, replies }: &Candidate) -> Value {
    let mut answers = Vec::new();
    for (score, is_right) in replies.iter().take(MOST_ANSWERS_SHOWN) {
        answers.push(json!({
            "name": RunName::new(&score.model, &score.run).to_string(),
            "answer": score.answer,
            "is_right": score.answer_correct.unwrap_or(*is_right),
            "cited": score.cited.first().map(|stored| inputs.names.stored_provision(stored)),
            "is_basis_right": score.basis_correct,
        }));
    }
    json!({
        "name": inputs.names.item(task, item, key),
        "file": item_file_name(&item.id),
        "law_date": item.input.law_date,
        "text": request(task, item).unwrap_or_else(|| excerpt(&item.input.text, MOST_CHARACTERS_SHOWN)),
        "choices": choices(item, key),
        "basis": key.citations.first().map(|citation| inputs.names.provision(citation)),
        "provision": key.provision_text.map(|text| shortened(text, MOST_CHARACTERS_SHOWN)),
        "words": shortened(&key.words.join(", "), MOST_CHARACTERS_SHOWN),
        "note": key.note.as_deref().map(|note| shortened(note, MOST_CHARACTERS_SHOWN)),
        "answers": answers,
        "more": replies.len().saturating_sub(MOST_ANSWERS_SHOWN),
    })
}
