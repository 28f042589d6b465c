//! What `items.js` lists and filters by. Its typedefs describe the same values.

use std::collections::BTreeMap;

use anyhow::Result;
use serde_json::{Value, json};

use super::ReportInputs;
use super::findings::shared_items_name;
use super::gold_gap::GoldText;
use super::item_page::{ShownItem, item_file_name};
use super::mask_pattern::MASK;
use super::replies::ShownReply;
use super::terms::slice_term;
use crate::config::models::Models;
use crate::config::suites::{Benchmark, OVERALL};
use crate::law::act::ActRef;
use crate::present::boards::suites::slices_of;
use crate::present::boards::verifier::band_label;
use crate::present::wording::with_raised_indexes;
use crate::score::run_name::RunName;
use crate::tables::results::{Cause, ReplyOutcome, ScoreRow};
use crate::task::metric::{Formula, Metric, MetricGroup};
use crate::task::{Dimension, Item, Task};
use crate::text::shortened;

/// The list shows and searches this much of an item's text.
const EXCERPT_CHARACTERS: usize = 240;
/// An excerpt of a masked ruling starts this far before the end of its first mask.
const BYTES_BEFORE_MASK: usize = 86;
/// A mark that is a number is kept to this many parts of its scale.
const PARTS_OF_SCALE: f64 = 10_000.0;

/// The list, as it grows task by task.
pub struct ItemList<'a> {
    inputs: &'a ReportInputs<'a>,
    models: Models,
    /// Each item as JSON.
    items: Vec<String>,
    tasks: Vec<Value>,
    /// Each dimension's label, and each of its values'.
    dimensions: BTreeMap<&'static str, (&'static str, BTreeMap<String, String>)>,
    /// The names of each cited act.
    acts: BTreeMap<String, Value>,
}

impl<'a> ItemList<'a> {
    pub fn new(inputs: &'a ReportInputs<'a>) -> Result<Self> {
        let models = Models::load(inputs.workspace)?;
        Ok(Self {
            inputs,
            models,
            items: Vec::new(),
            tasks: Vec::new(),
            dimensions: BTreeMap::new(),
            acts: BTreeMap::new(),
        })
    }

    pub fn add(&mut self, task: &dyn Task, items: &[ShownItem]) {
        let metrics = task.metrics();
        self.tasks.push(json!({
            "name": task.name(),
            "title": task.about().title,
            "marks": metrics.iter().map(mark_description).collect::<Value>(),
        }));
        for ShownItem { item, key, replies } in items {
            let mut provisions = Vec::new();
            for citation in self.inputs.names.provisions_of(task, item, key) {
                provisions.push(json!([
                    self.note_act(&citation.act),
                    citation.unit,
                    self.inputs.names.provision(&citation)
                ]));
            }
            let values = json!({
                "id": item.id,
                "name": self.inputs.names.item(task, item, key),
                "file": item_file_name(&item.id),
                "task": task.name(),
                "slices": self.note_slices(item),
                "provisions": provisions,
                "gold": item.slice(Dimension::WORDING).map(|_| GoldText::of(item, key)),
                "text": with_raised_indexes(&excerpt(&item.input.text, EXCERPT_CHARACTERS)),
                "answers": replies.iter().map(|reply| self.answer(&metrics, item, reply)).collect::<Value>(),
            });
            self.items.push(values.to_string());
        }
    }

    /// The script that declares it all as `DATA`.
    pub fn into_script(self, run_names: &[RunName]) -> String {
        let vocabulary = json!({
            "models": run_names.iter().map(RunName::to_string).collect::<Value>(),
            "tasks": self.tasks,
            "dimensions": self.dimensions,
            "acts": self.acts,
            "causes": Cause::WORDS,
            "endings": ReplyOutcome::WORDS,
            "suites": suite_parts(self.inputs),
            "shared": shared_items(self.inputs),
        });
        // The script is a file of its own, but `<` is escaped in case someone pastes it into a page.
        format!("const DATA = {vocabulary};\nDATA.items = [\n{}\n];\n", self.items.join(",\n")).replace('<', "\\u003c")
    }

    /// Keeps the names by which the act may be typed, and gives its key among them.
    fn note_act(&mut self, act: &ActRef) -> String {
        let inputs = self.inputs;
        self.acts.entry(act.to_string()).or_insert_with(|| {
            let listed = act.id().and_then(|id| inputs.law.registry.get(id));
            let mut titles = vec![inputs.names.act_title(act)];
            titles.extend(listed.iter().flat_map(|listed| listed.aliases.clone()));
            json!({"abbreviations": listed.map(|listed| listed.abbreviations.as_slice()).unwrap_or_default(), "titles": titles})
        });
        act.to_string()
    }

    fn note_slices(&mut self, item: &Item) -> Vec<String> {
        for slice in &item.slices {
            let (_, labels) =
                self.dimensions.entry(slice.dimension.name).or_insert((slice.dimension.label, BTreeMap::new()));
            labels.entry(slice.value.clone()).or_insert_with(|| slice_term(slice, self.inputs.names).label);
        }
        item.slices.iter().map(ToString::to_string).collect()
    }

    fn answer(&self, metrics: &[Metric], item: &Item, reply: &ShownReply) -> Value {
        let score = reply.score;
        let mut tags: Vec<String> = reply.causes().iter().map(|cause| format!("diagnosis={cause}")).collect();
        tags.push(format!("ending={}", score.outcome));
        tags.extend(score.miss_kind.map(|kind| format!("miss={kind}")));
        tags.extend(score.gold_found.filter(|is_found| *is_found).map(|_| "gold=found".to_owned()));
        tags.extend(score.confidence.map(|confidence| format!("confidence={}", band_label(confidence))));
        if let Some(is_after) = self.models.training_cutoff(&score.model).and_then(|cutoff| item.is_after(cutoff)) {
            tags.push(Dimension::CUTOFF.slice(if is_after { "after" } else { "before" }).to_string());
        }
        let marks: Value = metrics.iter().map(|metric| share_of_scale(metric, score)).collect();
        json!([reply.run_name_index, is_right(metrics, score), marks, tags, score.setup])
    }
}

fn mark_description(metric: &Metric) -> Value {
    let kind = match metric.formula {
        Formula::Rate(_) if metric.group == MetricGroup::Faults => "fault",
        Formula::Rate(_) => "rate",
        Formula::Mean(_) => "mean",
        Formula::RateOf(_) | Formula::Pooled(_) => "pooled",
    };
    json!({"name": metric.name, "label": metric.label, "kind": kind, "outOf": metric.scale.shown_top()})
}

/// The reply's own mark, from 0 to 1. A metric of many replies together gives it none.
fn share_of_scale(metric: &Metric, score: &ScoreRow) -> Option<f64> {
    match metric.formula {
        Formula::Rate(mark) => mark(score).map(f64::from),
        // It is rounded down, so that only full marks give 1.
        Formula::Mean(mark) => {
            Some((mark(score)? / f64::from(metric.scale.top()) * PARTS_OF_SCALE + 1e-6).floor() / PARTS_OF_SCALE)
        }
        Formula::RateOf(_) | Formula::Pooled(_) => None,
    }
}

/// The first pass-or-fail mark that the reply has. With none, it is right if its answer is, or if it has full marks.
pub fn is_right(metrics: &[Metric], score: &ScoreRow) -> Option<bool> {
    let scoring = metrics.iter().filter(|metric| metric.group != MetricGroup::Faults);
    let first_passed = scoring.clone().find_map(|metric| match metric.formula {
        Formula::Rate(mark) => mark(score),
        _ => None,
    });
    let has_full_marks = || scoring.clone().find_map(|metric| share_of_scale(metric, score)).map(|share| share >= 1.0);
    first_passed.or(score.answer_correct).or_else(has_full_marks)
}

/// The benchmarks behind each average of each suite, by the name that an address has for it.
fn suite_parts(inputs: &ReportInputs) -> Value {
    let mut parts = json!({});
    for suite in &inputs.score_tables.suites {
        for (part, benchmarks) in suite.groups().chain([(OVERALL, suite.benchmarks.as_slice())]) {
            let describe = |benchmark: &Benchmark| json!([benchmark.task, slices_of(benchmark)]);
            parts[format!("{}/{part}", suite.name)] = json!({
                "label": format!("{}, {}", suite.title, part.replace('_', " ")),
                "benchmarks": benchmarks.iter().map(describe).collect::<Value>(),
            });
        }
    }
    parts
}

/// The items of each contest.
fn shared_items(inputs: &ReportInputs) -> Value {
    let mut shared = json!({});
    for of_task in inputs.contests {
        for (index, contest) in of_task.contests.iter().enumerate() {
            shared[shared_items_name(of_task, index)] = json!(contest.items);
        }
    }
    shared
}

/// The opening words of a text, or of a masked ruling those around its first mask.
pub fn excerpt(text: &str, characters: usize) -> String {
    let first_mask = MASK.find(text).map_or(0, |mask| mask.end());
    let start = text.floor_char_boundary(first_mask.saturating_sub(BYTES_BEFORE_MASK));
    if start == 0 {
        return shortened(text, characters);
    }
    let between_words = start + text[start..].find(' ').unwrap_or(0);
    format!("…{}", shortened(&text[between_words..], characters))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tables::items::MaskKind;

    #[test]
    fn an_excerpt_reaches_the_first_mask_of_any_kind() {
        assert_eq!(excerpt("Smok śpi.", EXCERPT_CHARACTERS), "Smok śpi.");
        for kind in MaskKind::ALL {
            let excerpt = excerpt(&format!("{}{} k.c.", "żółw ".repeat(200), kind.placeholder()), EXCERPT_CHARACTERS);
            assert!(excerpt.starts_with("… żółw ") && excerpt.contains(&kind.placeholder()), "{excerpt}");
        }
    }
}
