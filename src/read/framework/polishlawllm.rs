//! PolishLawLLM-Benchmark's files: questions, masked rulings, and the corpora that weigh its words.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::Value;

use super::{Parts, item};
use crate::law::date::first_date;
use crate::law::exam::Letter;
use crate::tables::frameworks::{FrameworkItemRow, FrameworkTextRow};
use crate::tables::problems::{Code, Problem};
use crate::text::regex;

#[derive(Deserialize)]
struct Line {
    id: Value,
    legal_basis: String,
    legal_basis_content: String,
    #[serde(flatten)]
    rest: Kind,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "the fields of a question or of a masked ruling")]
enum Kind {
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
pub fn read(name: &str, text: &str, problems: &mut Vec<Problem>) -> Result<Parts> {
    let is_corpus = |articles: BTreeMap<String, String>| {
        articles.keys().next().is_some_and(|number| number.starts_with(char::is_numeric))
    };
    if serde_json::from_str(text).is_ok_and(is_corpus) {
        let id = format!("polishlawllm/{}", name.to_lowercase().trim_end_matches(".json"));
        return Ok(Parts { texts: vec![FrameworkTextRow { id, text: text.to_owned() }], ..Parts::default() });
    }
    let mut items = Vec::new();
    for (number, line) in (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()) {
        match serde_json::from_str(line).map_err(Into::into).and_then(row) {
            Ok(row) => items.push(row),
            Err(error) => problems.push(Problem::error(Code::BadItem, format!("line {number}: {error:#}"))),
        }
    }
    items.first().context("no line of it is one of PolishLawLLM-Benchmark's questions or rulings")?;
    Ok(Parts { items, ..Parts::default() })
}

fn row(Line { id, legal_basis, legal_basis_content, rest }: Line) -> Result<FrameworkItemRow> {
    let plain = |value: Value| value.as_str().map_or_else(|| value.to_string(), Into::into);
    let row = match rest {
        Kind::Question { question, choices, answer, exam_type, year } => {
            ensure!(choices.len() == Letter::ALL.len(), "it does not have the options A, B and C");
            let year = plain(year);
            FrameworkItemRow {
                choices: choices.into_values().collect(),
                answers: vec![answer.to_string()],
                slices: vec![format!("year={year}"), format!("exam_type={exam_type}")],
                ..item("polishlawllm/exams", &format!("{year}/{exam_type}/{}", plain(id)), question)
            }
        }
        Kind::Ruling { masked_justification_text: text, date } => {
            let text = regex!("<?((?:ART|TREŚĆ)_MASK)>?").replace_all(&text, "<$1>");
            FrameworkItemRow {
                date: date.as_deref().and_then(first_date),
                ..item("polishlawllm/rulings", &plain(id), text.into())
            }
        }
    };
    Ok(FrameworkItemRow { legal_basis: Some(legal_basis), provision_text: Some(legal_basis_content), ..row })
}
