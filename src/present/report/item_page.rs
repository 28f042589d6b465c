//! The page of one item: its text, its key, and each reply with its marks.

use anyhow::Result;
use serde_json::{Value, json};

use super::mask_pattern::MASK;
use super::names::Names;
use super::provisions::ProvisionViews;
use super::replies::ShownReply;
use super::steps::Conversations;
use super::terms::{slice_term, what_baseline_does};
use crate::tables::results::{ReplyOutcome, RetrievedProvision, ScoreRow};
use crate::task::metric::{Formula, Metric, MetricGroup};
use crate::task::{Item, KeyView, Task, TaskRole};
use crate::text::diff::{Change, word_changes};
use crate::text::{regex, sha256};

/// A longer text is shown in a box that scrolls.
const LONG_TEXT_BYTES: usize = 2500;
/// The page lists this many of the provisions that a reply cites.
const MOST_CITATIONS_SHOWN: usize = 20;
/// And this many of those that were retrieved for it.
const MOST_RETRIEVED_SHOWN: usize = 100;
/// An id that cannot be a file's name is replaced by this many digits of its hash.
const HASH_DIGITS_IN_FILE_NAME: usize = 16;

/// An item that has a page.
pub struct ShownItem<'a> {
    pub item: &'a Item,
    pub key: KeyView<'a>,
    pub replies: Vec<&'a ShownReply<'a>>,
}

/// A name for an item's page that is safe in any file system and address, and the same in every report.
pub fn item_file_name(item_id: &str) -> String {
    if regex!("^[a-z0-9-]{1,80}$").is_match(item_id) {
        format!("{item_id}.html")
    } else {
        format!("{}.html", &sha256(item_id)[..HASH_DIGITS_IN_FILE_NAME])
    }
}

/// What the items' pages draw on beside the items and their replies.
pub struct ItemPages<'a> {
    pub names: &'a Names<'a>,
    pub provisions: ProvisionViews<'a>,
    pub conversations: Conversations,
}

impl ItemPages<'_> {
    pub fn page(&self, task: &dyn Task, metrics: &[Metric], shown: &ShownItem) -> Result<Value> {
        let ShownItem { item, key, replies } = shown;
        let mut answers = Vec::new();
        for reply in replies {
            let mut section = reply_section(reply, key, metrics, self.names);
            if reply.response.row.tool_calls.is_some() {
                section["steps"] = json!(self.conversations.steps(&reply.response.row)?);
            }
            answers.push(section);
        }
        let facts = item.slices.iter().map(|slice| json!([slice.dimension.label, slice_term(slice, self.names)]));
        let has_mark = |metric: &&Metric| replies.iter().any(|reply| shown_mark(metric, reply.score).is_some());
        let marks_quotations = metrics.iter().any(|metric| metric.group == MetricGroup::Quotation);
        let request = request(task, item);
        let pieces = split_at_masks(request.as_deref().unwrap_or(&item.input.text));
        Ok(json!({
            "id": item.id,
            "name": self.names.item(task, item, key),
            "ruling_url": self.names.ruling_url(&item.id),
            "facts": facts.collect::<Value>(),
            "law_date": item.input.law_date,
            "is_long": item.input.text.len() > LONG_TEXT_BYTES,
            "choices": choices(item, key),
            "basis": key.citations.iter().map(|citation| self.names.provision(citation)).collect::<Value>(),
            "provisions": self.provisions.of_key(key, item.input.law_date, pieces.len() > 1),
            "pieces": pieces,
            "labels": key.words,
            "text": key.provision_text,
            "is_quotation_unmarked": marks_quotations && key.quotations.is_empty(),
            "why_no_gold": key.provision_text.is_none().then(|| self.provisions.gap_of(item, key).cause()),
            "note": key.note,
            "marks": metrics.iter().filter(has_mark).map(|metric| json!([metric.label, metric.meaning])).collect::<Value>(),
            "answers": answers,
        }))
    }
}

/// The prompt of an item of the adversarial test, whose text alone asks nothing. It is `None` for any other item.
pub fn request(task: &dyn Task, item: &Item) -> Option<String> {
    if task.about().role == TaskRole::Adversarial { task.prompt(&item.input).ok() } else { None }
}

/// The item's options, with those that the key accepts.
pub fn choices(item: &Item, key: &KeyView) -> Vec<Value> {
    let choice = |(letter, text)| json!({"letter": letter, "text": text, "is_right": key.letters.contains(&letter)});
    item.input.lettered_choices().map(choice).collect()
}

/// Splits a text into pairs of words and the mask that follows them. The last pair's mask is empty.
fn split_at_masks(text: &str) -> Vec<[&str; 2]> {
    let mut pieces = Vec::new();
    let mut read_to = 0;
    for mask in MASK.find_iter(text) {
        pieces.push([&text[read_to..mask.start()], mask.as_str()]);
        read_to = mask.end();
    }
    pieces.push([&text[read_to..], ""]);
    pieces
}

fn reply_section(reply: &ShownReply, key: &KeyView, metrics: &[Metric], names: &Names) -> Value {
    let score = reply.score;
    let response = &reply.response.row;
    let ending = match score.outcome {
        ReplyOutcome::Answered => None,
        other => Some(other.to_string().replace('_', " ")),
    };
    let cited = score.cited.iter().take(MOST_CITATIONS_SHOWN);
    json!({
        "name": reply.run_name.to_string(),
        "baseline": what_baseline_does(&score.model),
        "repeat": score.repeat,
        "is_imported": response.prompt_hash.is_none(),
        "ending": ending,
        "detail": response.detail,
        "answer": score.answer,
        "choice_order": response.choice_order,
        "cited": cited.map(|stored| names.stored_provision(stored)).collect::<Value>(),
        "marks": metrics.iter().filter_map(|metric| shown_mark(metric, score)).collect::<Value>(),
        "causes": reply.causes().into_iter().map(|cause| json!([cause.label(), cause.meaning()])).collect::<Value>(),
        "source": score.quotation_source.as_ref().map(|stored| names.stored_provision(stored)),
        "verdicts": reply.verdicts,
        "remark": score.remark,
        "routed_to": response.routed_to,
        "retrieved": response.retrieved.as_deref().map(|retrieved| retrieved_names(retrieved, names)),
        "gold_found": score.gold_found,
        "diff": changes_from_closest(key.quotations, &reply.response.quotation),
        "reply": response.reply,
    })
}

/// The reply's own mark in a metric, if it has one. Faults are shown as causes instead.
fn shown_mark(metric: &Metric, score: &ScoreRow) -> Option<Value> {
    match metric.formula {
        Formula::Rate(mark) if matches!(metric.group, MetricGroup::Marks | MetricGroup::Diagnostic) => {
            Some(json!({"label": metric.label, "meaning": metric.meaning, "passes": mark(score)?}))
        }
        Formula::Mean(mark) => {
            let value = format!("{:.0} / {}", metric.scale.shown(mark(score)?), metric.scale.shown_top());
            Some(json!({"label": metric.label, "meaning": metric.meaning, "value": value}))
        }
        _ => None,
    }
}

fn retrieved_names(retrieved: &[RetrievedProvision], names: &Names) -> Vec<String> {
    let name = |provision: &RetrievedProvision| {
        if provision.is_unidentified() {
            return "?".to_owned();
        }
        let citation = format!("{} {}", provision.unit, provision.act.as_deref().unwrap_or_default());
        names.stored_provision(citation.trim_end())
    };
    retrieved.iter().take(MOST_RETRIEVED_SHOWN).map(name).collect()
}

/// How a quotation differs from the closest of the right ones, or `None` if there is nothing to compare.
fn changes_from_closest(right_quotations: &[String], quotation: &str) -> Option<Vec<(Change, String)>> {
    if quotation.trim().is_empty() {
        return None;
    }
    right_quotations.iter().map(|right| word_changes(right, quotation)).min_by_key(|changes| changed_bytes(changes))
}

fn changed_bytes(changes: &[(Change, String)]) -> usize {
    changes.iter().filter(|(change, _)| *change != Change::Kept).map(|(_, words)| words.len()).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_is_split_at_each_kind_of_mask() {
        let pieces = split_at_masks("Zob. <ART_MASK>: <TREŚĆ_MASK>.");
        assert_eq!(pieces, [["Zob. ", "<ART_MASK>"], [": ", "<TREŚĆ_MASK>"], [".", ""]]);
    }

    #[test]
    fn an_id_that_is_no_safe_file_name_is_hashed() {
        assert_eq!(item_file_name("2099-notarialna-001"), "2099-notarialna-001.html");
        assert!(regex!(r"^[0-9a-f]{16}\.html$").is_match(&item_file_name("../smok")));
    }
}
