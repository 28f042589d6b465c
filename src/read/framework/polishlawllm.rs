//! PolishLawLLM-Benchmark's files: questions, masked rulings, and the corpora that weigh its words.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use serde::Deserialize;
use serde_json::Value;

use super::{FrameworkRows, bare_item};
use crate::law::date::first_date;
use crate::law::exam::Letter;
use crate::tables::frameworks::{FrameworkItemRow, FrameworkTextRow};
use crate::tables::problems::{Code, Problem};
use crate::text::regex;

/// One line of a file of questions or rulings.
#[derive(Deserialize)]
#[serde(expecting = "struct Line")]
struct PolishLawLlmRecord {
    id: Value,
    legal_basis: String,
    legal_basis_content: String,
    #[serde(flatten)]
    task_fields: PolishLawLlmTaskFields,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "the fields of a question or of a masked ruling")]
enum PolishLawLlmTaskFields {
    Question {
        question: String,
        choices: BTreeMap<Letter, String>,
        answer: Letter,
        exam_type: String,
        year: Value,
    },
    Ruling {
        #[serde(alias = "masked_judgment_text")]
        masked_justification_text: String,
        date: Option<String>,
    },
}

/// `name` is the file with its folder, which for a corpus is its year.
pub fn read(name: &str, text: &str, problems: &mut Vec<Problem>) -> Result<FrameworkRows> {
    if is_corpus(text) {
        let id = format!("polishlawllm/{}", name.to_lowercase().trim_end_matches(".json"));
        return Ok(FrameworkRows {
            texts: vec![FrameworkTextRow { id, text: text.to_owned() }],
            ..FrameworkRows::default()
        });
    }
    let mut items = Vec::new();
    for (number, line) in (1..).zip(text.lines()) {
        if line.trim().is_empty() {
            continue;
        }
        match item_of(line) {
            Ok(item) => items.push(item),
            Err(error) => problems.push(Problem::error(Code::BadItem, format!("line {number}: {error:#}"))),
        }
    }
    ensure!(!items.is_empty(), "no line of it is one of PolishLawLLM-Benchmark's questions or rulings");
    Ok(FrameworkRows { items, ..FrameworkRows::default() })
}

/// A corpus is one JSON object, with the text of each article under its number.
fn is_corpus(text: &str) -> bool {
    let Ok(articles) = serde_json::from_str::<BTreeMap<String, String>>(text) else { return false };
    articles.keys().next().is_some_and(|number| number.starts_with(char::is_numeric))
}

fn item_of(line: &str) -> Result<FrameworkItemRow> {
    let record: PolishLawLlmRecord = serde_json::from_str(line)?;
    let id = unquoted(record.id);
    let mut item = match record.task_fields {
        PolishLawLlmTaskFields::Question { question, choices, answer, exam_type, year } => {
            ensure!(choices.len() == Letter::ALL.len(), "it does not have the options A, B and C");
            let year = unquoted(year);
            FrameworkItemRow {
                choices: choices.into_values().collect(),
                answers: vec![answer.to_string()],
                slices: vec![format!("year={year}"), format!("exam_type={exam_type}")],
                ..bare_item("polishlawllm/exams", &format!("{year}/{exam_type}/{id}"), question)
            }
        }
        PolishLawLlmTaskFields::Ruling { masked_justification_text, date } => {
            // A mask may lack either of its angle brackets.
            let text = regex!("<?((?:ART|TREŚĆ)_MASK)>?").replace_all(&masked_justification_text, "<$1>");
            FrameworkItemRow {
                date: date.as_deref().and_then(first_date),
                ..bare_item("polishlawllm/rulings", &id, text.into_owned())
            }
        }
    };
    item.legal_basis = Some(record.legal_basis);
    item.provision_text = Some(record.legal_basis_content);
    Ok(item)
}

/// Ids and years may be numbers or strings.
fn unquoted(value: Value) -> String {
    match value {
        Value::String(text) => text,
        other => other.to_string(),
    }
}
