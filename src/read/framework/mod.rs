//! Other benchmarks' files to `framework_items` and `framework_texts`.

mod cuad;
mod legalbench;
mod polishlawllm;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use crate::store::bundle::{self, Bundle, Framework};
use crate::tables::frameworks::{FrameworkItemRow, FrameworkTextRow};
use crate::tables::problems::{Code, Problem};

/// What one bundle holds.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Parts {
    pub items: Vec<FrameworkItemRow>,
    pub texts: Vec<FrameworkTextRow>,
    /// Whether it stands for its whole task, and then whether it has the test rows.
    pub is_test_split: Option<bool>,
}

fn item(task: &str, own_id: &str, text: String) -> FrameworkItemRow {
    FrameworkItemRow {
        id: format!("{task}/{own_id}"),
        task: task.to_owned(),
        text,
        choices: Vec::new(),
        answers: Vec::new(),
        legal_basis: None,
        provision_text: None,
        date: None,
        slices: Vec::new(),
        contract: None,
        document: String::new(),
    }
}

pub fn read(bundle: &Bundle, problems: &mut Vec<Problem>) -> Result<Parts> {
    ensure!(bundle.format <= bundle::FORMAT, "its format needs a newer aplikant");
    let only_file = || bundle.files.values().next().map_or("", String::as_str);
    let mut parts = match bundle.framework {
        Framework::LegalBench => legalbench::read(bundle, problems)?,
        Framework::Cuad => cuad::read(only_file())?,
        Framework::PolishLawLlm => polishlawllm::read(&bundle.name, only_file(), problems)?,
    };
    parts.items.sort_by(|a, b| a.id.cmp(&b.id));
    parts.items.dedup_by(|later, first| {
        let is_repeat = later.id == first.id;
        problems.extend(
            is_repeat.then(|| {
                Problem::error(Code::BadItem, "two items have this id, and the first is kept").about(&first.id)
            }),
        );
        is_repeat
    });
    Ok(parts)
}
