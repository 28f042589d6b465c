//! `score --per-reply`: each shown score as a line, with what the reply said beside the gold.

use std::collections::{BTreeSet, HashMap};
use std::io::Write;

use anyhow::Result;
use serde::Serializer;
use serde_json::{Value, json};

use super::score_tables::ScoreTables;
use crate::tables::publish::Tables;
use crate::tables::results::{GoldRow, ScoreRow};
use crate::tables::scores::{MODELS_AT_ONCE, Quotations};
use crate::task::metric::{Formula, Metric};
use crate::text::display::printable;
use crate::text::sheet::as_text_cell;

/// Parts the members of a list in one cell of CSV.
const BETWEEN_MEMBERS: &str = "; ";

type ValueOf = fn(&ScoreRow, &GoldRow) -> Value;

/// The columns that come before the marks.
const COLUMNS: [(&str, ValueOf); 15] = [
    ("model", |score, _| json!(score.model)),
    ("run", |score, _| json!(score.run)),
    ("task", |score, _| json!(score.task)),
    ("item_id", |score, _| json!(score.item_id)),
    ("repeat", |score, _| json!(score.repeat)),
    ("outcome", |score, _| json!(score.outcome)),
    ("answer", |score, _| json!(score.answer)),
    ("gold_letters", |_, gold| json!(gold.gold_letters)),
    ("gold_options", |_, gold| json!(gold.gold_options)),
    ("gold_words", |_, gold| json!(gold.gold_words)),
    ("cited", |score, _| json!(score.cited)),
    ("gold_basis", |_, gold| json!(gold.gold_basis)),
    ("quotation", |score, _| json!(score.quotation)),
    ("gold_text", |_, gold| json!(gold.gold_text)),
    ("diagnosis", |score, _| json!(score.diagnosis)),
];

#[derive(Debug, Clone, Copy)]
pub enum LineFormat {
    Csv,
    JsonLines,
}

/// Writes the lines in the order of the table `scores`. Only a few models' scores are in memory at a time.
pub fn write(shown: &ScoreTables, tables: &Tables, format: LineFormat, out: &mut dyn Write) -> Result<()> {
    let gold: Vec<GoldRow> = tables.read()?;
    let gold: HashMap<(&str, &str), &GoldRow> = gold.iter().map(|row| ((&*row.task, &*row.item_id), row)).collect();
    let answered = shown.tasks.iter().filter(|task| shown.runs.iter().any(|run| run.task == task.name()));
    let metrics_by_task: Vec<(&str, Vec<Metric>)> = answered.map(|task| (task.name(), task.metrics())).collect();
    let mut names: Vec<&str> = COLUMNS.iter().map(|(name, _)| *name).collect();
    for metric in metrics_by_task.iter().flat_map(|(_, metrics)| metrics) {
        if matches!(metric.formula, Formula::Rate(_) | Formula::Mean(_)) && !names.contains(&metric.name) {
            names.push(metric.name);
        }
    }
    let metrics_by_task: HashMap<&str, Vec<Metric>> = metrics_by_task.into_iter().collect();

    if let LineFormat::Csv = format {
        write_csv(names.iter().map(|name| json!(name)), out)?;
    }
    let models: BTreeSet<String> = shown.runs.iter().map(|run| run.model.clone()).collect();
    for some_models in Vec::from_iter(models).chunks(MODELS_AT_ONCE) {
        let scores = tables.scores_of(Some(some_models), Quotations::With)?;
        for score in scores.iter().filter(|score| shown.shown.has_score(score, &shown.tasks)) {
            let gold = gold.get(&(&*score.task, &*score.item_id)).copied().unwrap_or(&NO_GOLD);
            let metrics = metrics_by_task.get(&*score.task).map_or(&[][..], Vec::as_slice);
            let marks = names[COLUMNS.len()..].iter().map(|name| mark(score, name, metrics));
            let values = COLUMNS.iter().map(|(_, value_of)| value_of(score, gold)).chain(marks);
            match format {
                LineFormat::Csv => write_csv(values, out)?,
                LineFormat::JsonLines => write_json(&names, values, out)?,
            }
        }
    }
    Ok(())
}

/// Stands beside a score whose task shows no key, so that the score keeps its line.
static NO_GOLD: GoldRow = GoldRow {
    task: String::new(),
    item_id: String::new(),
    gold_letters: Vec::new(),
    gold_options: Vec::new(),
    gold_words: Vec::new(),
    gold_basis: Vec::new(),
    gold_text: None,
    gold_quotations: Vec::new(),
};

/// Null if the score's task has no such mark, or the reply was not given it.
fn mark(score: &ScoreRow, name: &str, metrics: &[Metric]) -> Value {
    match metrics.iter().find(|metric| metric.name == name).map(|metric| metric.formula) {
        Some(Formula::Rate(mark)) => json!(mark(score)),
        Some(Formula::Mean(mark)) => json!(mark(score)),
        _ => Value::Null,
    }
}

fn write_csv(values: impl Iterator<Item = Value>, out: &mut dyn Write) -> Result<()> {
    let mut line = csv::WriterBuilder::new().buffer_capacity(1024).from_writer(Vec::new());
    line.write_record(values.map(|value| cell(&value)))?;
    Ok(out.write_all(&line.into_inner()?)?)
}

fn cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => as_text_cell(&printable(&text.replace('\t', " ").replace('\r', ""))),
        Value::Array(members) => members.iter().map(cell).collect::<Vec<_>>().join(BETWEEN_MEMBERS),
        other => other.to_string(),
    }
}

fn write_json(names: &[&str], values: impl Iterator<Item = Value>, out: &mut dyn Write) -> Result<()> {
    let mut line = Vec::new();
    serde_json::Serializer::new(&mut line).collect_map(names.iter().zip(values))?;
    line.push(b'\n');
    Ok(out.write_all(&line)?)
}
