//! CUAD's JSON, which has the shape of SQuAD 2.0.

use anyhow::{Context, Result};
use serde::Deserialize;

use super::{Parts, item};
use crate::tables::frameworks::{FrameworkItemRow, FrameworkTextRow};
use crate::text::sha256;

#[derive(Deserialize)]
struct File {
    data: Vec<Contract>,
}

#[derive(Deserialize)]
struct Contract {
    paragraphs: Vec<Paragraph>,
}

#[derive(Deserialize)]
struct Paragraph {
    context: String,
    qas: Vec<Question>,
}

#[derive(Deserialize)]
struct Question {
    id: String,
    question: String,
    answers: Vec<Span>,
}

#[derive(Deserialize)]
struct Span {
    text: String,
}

pub fn read(text: &str) -> Result<Parts> {
    let (File { data }, mut parts) = (serde_json::from_str(text).context("not CUAD's JSON")?, Parts::default());
    for Paragraph { context, qas } in data.into_iter().flat_map(|contract| contract.paragraphs) {
        let contract = format!("cuad/{}", &sha256(&context)[..16]);
        parts.items.extend(qas.into_iter().map(|Question { id, question, answers }| FrameworkItemRow {
            answers: answers.into_iter().map(|span| span.text).collect(),
            slices: id.rsplit_once("__").map(|(_, category)| format!("category={category}")).into_iter().collect(),
            contract: Some(contract.clone()),
            ..item("cuad", &id, question)
        }));
        parts.texts.push(FrameworkTextRow { id: contract, text: context });
    }
    Ok(parts)
}
