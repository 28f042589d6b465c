//! CUAD's JSON, which has the shape of SQuAD 2.0.

use anyhow::{Context, Result};
use serde::Deserialize;

use super::{FrameworkRows, bare_item};
use crate::tables::frameworks::{FrameworkItemRow, FrameworkTextRow};
use crate::text::sha256;

/// A contract's id has this many hexadecimal digits of its text's hash.
const CONTRACT_ID_DIGITS: usize = 16;

// Each `expecting` is what a message about a damaged file calls the type.

#[derive(Deserialize)]
#[serde(expecting = "struct File")]
struct CuadFile {
    data: Vec<CuadContract>,
}

#[derive(Deserialize)]
#[serde(expecting = "struct Contract")]
struct CuadContract {
    paragraphs: Vec<CuadParagraph>,
}

#[derive(Deserialize)]
#[serde(expecting = "struct Paragraph")]
struct CuadParagraph {
    /// The whole text of the contract.
    context: String,
    #[serde(rename = "qas")]
    questions: Vec<CuadQuestion>,
}

#[derive(Deserialize)]
#[serde(expecting = "struct Question")]
struct CuadQuestion {
    /// The contract's title and the kind of clause, parted by `__`.
    id: String,
    question: String,
    answers: Vec<CuadAnswer>,
}

#[derive(Deserialize)]
#[serde(expecting = "struct Span")]
struct CuadAnswer {
    text: String,
}

pub fn read(text: &str) -> Result<FrameworkRows> {
    let file: CuadFile = serde_json::from_str(text).context("not CUAD's JSON")?;
    let mut parts = FrameworkRows::default();
    for paragraph in file.data.into_iter().flat_map(|contract| contract.paragraphs) {
        let contract_id = format!("cuad/{}", &sha256(&paragraph.context)[..CONTRACT_ID_DIGITS]);
        parts.items.extend(paragraph.questions.into_iter().map(|question| item_of(question, &contract_id)));
        parts.texts.push(FrameworkTextRow { id: contract_id, text: paragraph.context });
    }
    Ok(parts)
}

fn item_of(question: CuadQuestion, contract_id: &str) -> FrameworkItemRow {
    let mut item = bare_item("cuad", &question.id, question.question);
    item.answers = question.answers.into_iter().map(|answer| answer.text).collect();
    item.contract = Some(contract_id.to_owned());
    if let Some((_, category)) = question.id.rsplit_once("__") {
        item.slices = vec![format!("category={category}")];
    }
    item
}
