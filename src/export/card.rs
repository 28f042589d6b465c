//! A release's README, which on the Hugging Face Hub is its data card.

use anyhow::Result;
use chrono::Datelike;
use minijinja::Environment;
use minijinja::value::Serde;
use serde_json::{Value, json};

use super::Settings;
use super::files::Written;
use crate::config::release::Release;
use crate::law::statutes::Certainty;
use crate::tables::dataset::{ExamRow, QuestionRow};
use crate::tables::declare::Column;
use crate::tables::publish::Tables;
use crate::tables::schema::type_name;

pub const DESCRIPTION: &str = "Questions from the entrance exams for legal training in Poland, each with its key and the text of its provision, \
    and common-court reasonings with one article hidden.";

pub fn citation(release: &Release, version: &str) -> String {
    let fields = [
        ("title", Some(format!("{}: a benchmark of Polish law", release.name))),
        ("author", Some(format!("{{{}}}", release.creator))),
        ("year", release.date.map(|day| day.0.year().to_string())),
        ("url", release.url.clone()),
        ("note", Some(format!("Version {version}"))),
    ];
    let fields = fields.into_iter().filter_map(|(name, value)| Some(format!(",\n  {name} = {{{}}}", value?)));
    format!("@misc{{aplikant{}\n}}", fields.collect::<String>())
}

pub fn write(
    release: &Release,
    version: &str,
    settings: &Settings,
    tables: &Tables,
    written: &[Written],
    unreachable: usize,
) -> Result<String> {
    let (exams, questions): (Vec<ExamRow>, Vec<QuestionRow>) = (tables.read()?, tables.read()?);
    let with_wording = |wording| questions.iter().filter(|question| question.wording == wording).count();
    let table = |table: &Written| {
        let column = |it: &Column| json!([it.field.name(), type_name(it.field.data_type()), it.description]);
        json!({"name": table.name, "description": table.description, "rows": table.rows, "path": table.path, "splits": table.splits,
               "columns": table.columns.iter().map(column).collect::<Value>()})
    };
    let values = json!({
        "format": settings.format,
        "has_tables": settings.format.has_tables(),
        "unreachable": unreachable,
        "name": release.name,
        // A JSON string is a YAML string too.
        "quoted_name": json!(release.name).to_string(),
        "quoted_license": json!(release.license).to_string(),
        "version": version,
        "program": env!("CARGO_PKG_VERSION"),
        "description": DESCRIPTION,
        "citation": citation(release, version),
        "tables": written.iter().map(table).collect::<Value>(),
        "exams": exams.iter().map(|exam| exam.id).collect::<Vec<_>>(),
        "questions": questions.len(),
        "masked_items": tables.masked_item_count()?,
        "wordings": ([Certainty::Confirmed, Certainty::Nearest, Certainty::Changed, Certainty::Missing].map(with_wording)),
        "has_sources": settings.has_sources,
        "has_all_rulings": settings.has_all_rulings,
        "has_replies": settings.has_replies,
    });
    Ok(Environment::new().render_str(include_str!("card.md"), Serde(values))? + "\n")
}
