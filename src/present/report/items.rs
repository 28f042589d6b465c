//! The item browser: a list that a script filters, and a page for each item.

use std::collections::{BTreeMap, HashMap};

use anyhow::{Context, Result};
use rayon::prelude::*;
use serde_json::{Value, json};

use super::Sources;
use super::site::Site;
use crate::score::entry::Entry;
use crate::tables::declare::Table;
use crate::tables::results::{Cause, Outcome, ResponseRow, ScoreRow, VerdictRow};
use crate::task::metric::{Formula, Group, Metric};
use crate::task::{self, Dimension, Item, KeyView, Task, reply};
use crate::text::diff::{Change, word_changes};
use crate::text::option_letter::OptionLetter;
use crate::text::{regex, sha256, shortened};

const EXCERPT_CHARACTERS: usize = 160;
/// A page shows this much of a reply, and diffs this much of a quotation.
const MOST_CHARACTERS: usize = 20_000;

/// A row of `responses` with as much of its reply as a page shows.
struct Response {
    row: ResponseRow,
    quotation: String,
}

impl Response {
    fn of(mut row: ResponseRow, tasks: &[Box<dyn Task>]) -> Self {
        let item = task::named(tasks, &row.task).ok().and_then(|task| task.item(&row.item_id));
        let choices: Vec<&str> = item.iter().flat_map(|item| &item.input.choices).map(String::as_str).collect();
        let text = row.reply.take().unwrap_or_default();
        row.reply = Some(shortened(&text, MOST_CHARACTERS));
        Self { row, quotation: shortened(&reply::understand(&text, &choices).quotation, MOST_CHARACTERS) }
    }
}

struct Answer<'a> {
    /// Its run's place among all.
    entry: usize,
    score: &'a ScoreRow,
    response: &'a Response,
    verdicts: &'a [VerdictRow],
}

pub fn write(site: &Site, sources: &Sources) -> Result<()> {
    let Sources { results, scores, tables, .. } = sources;
    let entries = results.entries();
    let mut responses = Vec::new();
    tables.for_each_batch(|rows: Vec<ResponseRow>| {
        let scored = rows.into_par_iter().filter(|row| row.left_out.is_none());
        responses.par_extend(scored.map(|row| Response::of(row, &results.tasks)));
    })?;
    let places: HashMap<(&str, &str), usize> =
        entries.iter().enumerate().map(|(at, it)| ((it.model.as_str(), it.run.as_str()), at)).collect();
    let mut answers = BTreeMap::<(&str, &str), Vec<Answer>>::new();
    let responses: HashMap<_, _> = responses.iter().map(|response| (response.row.score_key(), response)).collect();
    for score in scores.iter() {
        let response = *responses
            .get(&score.score_key())
            .with_context(|| format!("the score {} has no response", score.key_text()))?;
        let answer = places.get(&(&score.model, &score.run)).map(|&entry| Answer {
            entry,
            score,
            response,
            verdicts: verdicts_on(&results.rows.verdicts, score),
        });
        answers.entry((&score.task, &score.item_id)).or_default().extend(answer);
    }
    answers.values_mut().for_each(|answers| answers.sort_by_key(|answer| answer.entry));

    let mut listed = Vec::new();
    for task in results.answered_tasks() {
        let items: Vec<_> = task
            .items()
            .iter()
            .filter_map(|item| Some((item, task.key_view(item)?, answers.get(&(task.name(), &item.id))?)))
            .collect();
        let (metrics, title) = (task.metrics(), task.about().title);
        let write = |(at, (item, gold, answers)): (usize, &(&Item, KeyView, &Vec<Answer>))| {
            let neighbour = |at: Option<usize>| Some(file_name(&items.get(at?)?.0.id));
            let mut page = item_page(sources, item, gold);
            page["answers"] = answers
                .iter()
                .map(|answer| answer_view(sources, &metrics, gold, answer, &entries[answer.entry]))
                .collect();
            (page["task"], page["previous"], page["next"]) =
                (json!(title), json!(neighbour(at.checked_sub(1))), json!(neighbour(Some(at + 1))));
            site.page(&format!("items/{}", file_name(&item.id)), "item.html", page)?;
            Ok(list_entry(task, &metrics, item, answers))
        };
        listed.extend(items.par_iter().enumerate().map(write).collect::<Result<Vec<Value>>>()?);
    }
    let names: Vec<String> = entries.iter().map(Entry::to_string).collect();
    // The script is a file of its own, but `<` is escaped in case someone pastes it into a page.
    site.output.write(
        "items-data.js",
        format!("const DATA = {};\n", json!({"models": names, "items": listed}).to_string().replace('<', "\\u003c")),
    )?;
    site.page("items.html", "items.html", json!({}))
}

fn verdicts_on<'a>(all: &'a [VerdictRow], score: &ScoreRow) -> &'a [VerdictRow] {
    let key = score.score_key();
    let first = all.partition_point(|it| it.score_key() < key);
    &all[first..all.partition_point(|it| it.score_key() <= key)]
}

/// Safe in any file system and address, and the same in every report.
pub fn file_name(item_id: &str) -> String {
    match regex!("^[a-z0-9-]{1,80}$").is_match(item_id) {
        true => format!("{item_id}.html"),
        false => format!("{}.html", &sha256(item_id)[..16]),
    }
}

/// The first pass-or-fail mark that the reply has.
fn is_right(metrics: &[Metric], score: &ScoreRow) -> Option<bool> {
    metrics.iter().filter(|metric| metric.group != Group::Faults).find_map(|metric| match metric.formula {
        Formula::Rate(mark) => mark(score),
        _ => None,
    })
}

fn causes(score: &ScoreRow) -> Vec<Cause> {
    let mut causes: Vec<Cause> =
        [score.diagnosis, score.basis_diagnosis, score.quotation_diagnosis].into_iter().flatten().collect();
    causes.sort();
    causes.dedup();
    causes
}

fn list_entry(task: &dyn Task, metrics: &[Metric], item: &Item, answers: &[Answer]) -> Value {
    let text = &item.input.text;
    // A masked ruling is known by the place of its first mask.
    let start =
        text.find("_MASK>").map_or(0, |mask| text.floor_char_boundary(mask.saturating_sub(EXCERPT_CHARACTERS / 2)));
    let start = if start == 0 { 0 } else { start + text[start..].find(' ').unwrap_or(0) };
    let answer = |Answer { entry, score, .. }: &Answer| json!([entry, is_right(metrics, score), causes(score)]);
    json!({
        "id": item.id,
        "file": file_name(&item.id),
        "task": task.name(),
        "area": item.slice(Dimension::AREA),
        "year": item.slice(Dimension::YEAR),
        "text": format!("{}{}", if start > 0 { "…" } else { "" }, shortened(&text[start..], EXCERPT_CHARACTERS)),
        "answers": answers.iter().map(answer).collect::<Vec<_>>(),
    })
}

fn item_page(Sources { law, .. }: &Sources, item: &Item, gold: &KeyView) -> Value {
    let (text, mut pieces, mut read_to) = (&item.input.text, Vec::new(), 0);
    for mask in regex!("<(?:ART|TREŚĆ)_MASK>").find_iter(text) {
        pieces.push([&text[read_to..mask.start()], mask.as_str()]);
        read_to = mask.end();
    }
    pieces.push([&text[read_to..], ""]);
    let choice = |(letter, text): (OptionLetter, &String)| json!({"letter": letter, "text": text, "is_right": gold.letters.contains(&letter)});
    json!({
        "id": item.id,
        "facts": item.slices.iter().map(|slice| [slice.dimension.name, &slice.value].map(|it| it.replace('_', " "))).collect::<Vec<_>>(),
        "law_date": item.input.law_date,
        "pieces": pieces,
        "is_long": text.len() > 2500,
        "choices": item.input.lettered_choices().map(choice).collect::<Vec<_>>(),
        "basis": gold.citations.iter().map(|citation| law.short_name(citation)).collect::<Vec<_>>(),
        "labels": gold.words,
        "text": gold.provision_text,
        "note": gold.note,
    })
}

fn answer_view(
    Sources { law, .. }: &Sources,
    metrics: &[Metric],
    gold: &KeyView,
    answer: &Answer,
    entry: &Entry,
) -> Value {
    let Answer { score, response: Response { row: response, quotation }, verdicts, .. } = answer;
    let mark = |metric: &Metric| {
        match metric.formula {
        Formula::Rate(mark) if matches!(metric.group, Group::Marks | Group::Diagnostic) => mark(score).map(|passes| json!({"label": metric.label, "passes": passes})),
        Formula::Mean(value) => value(score).map(|value| {
            json!({"label": metric.label, "value": format!("{:.0} / {}", metric.scale.shown(value), metric.scale.shown_top())})
        }),
        _ => None,
    }
    };
    let changed_words = |changes: &Vec<(Change, String)>| {
        changes.iter().filter(|(change, _)| *change != Change::Kept).map(|(_, words)| words.len()).sum::<usize>()
    };
    let diffs =
        gold.quotations.iter().filter(|_| !quotation.trim().is_empty()).map(|right| word_changes(right, quotation));
    let name = |cited: &String| {
        law.citations(cited)
            .first()
            .filter(|it| it.act.id().is_some())
            .map_or(cited.clone(), |citation| law.short_name(citation))
    };
    json!({
        "name": entry.to_string(),
        "repeat": score.repeat,
        "is_imported": response.prompt_hash.is_none(),
        "ending": (score.outcome != Outcome::Answered).then(|| score.outcome.to_string().replace('_', " ")),
        "detail": response.detail,
        "answer": score.answer,
        "choice_order": response.choice_order,
        "cited": score.cited.iter().take(20).map(name).collect::<Vec<_>>(),
        "marks": metrics.iter().filter_map(mark).collect::<Vec<_>>(),
        "causes": causes(score).into_iter().map(|cause| json!([cause.label(), cause.meaning()])).collect::<Vec<_>>(),
        "source": score.quotation_source.as_ref().map(name),
        "verdicts": verdicts,
        "remark": score.remark,
        "routed_to": response.routed_to,
        "diff": diffs.min_by_key(changed_words),
        "reply": response.reply,
    })
}
