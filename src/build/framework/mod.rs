//! Other benchmarks' files to `framework_items` and `framework_texts`.

mod cuad;
mod legalbench;
mod polishlawllm;

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::ledger::Ledger;
use crate::store::bundle::{self, Bundle, Framework};
use crate::store::documents::Entry;
use crate::tables::dataset::DocumentStatus;
use crate::tables::frameworks::{FrameworkItemRow, FrameworkTextRow};
use crate::tables::problems::{Code, Problem};
use crate::text::display::counted;

/// What one bundle holds.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Parts {
    items: Vec<FrameworkItemRow>,
    texts: Vec<FrameworkTextRow>,
    /// Whether it stands for its whole task, and then whether it has the test rows.
    is_test_split: Option<bool>,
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

/// Of two with the same id the later is kept, but a LegalBench task comes whole from one bundle, and test rows beat train rows.
pub fn merge(bundles: Vec<(&Entry, Parts)>, ledger: &mut Ledger) -> (Vec<FrameworkItemRow>, Vec<FrameworkTextRow>) {
    let task_of = |parts: &Parts| parts.items.first().map(|item| item.task.clone());
    let mut whole_tasks = BTreeMap::new();
    for (at, (_, parts)) in bundles.iter().enumerate().filter(|(_, (_, parts))| parts.is_test_split.is_some()) {
        let best = whole_tasks.entry(task_of(parts)).or_insert((parts.is_test_split, at));
        *best = (*best).max((parts.is_test_split, at));
    }
    let (mut items, mut texts) = (BTreeMap::<String, FrameworkItemRow>::new(), BTreeMap::new());
    for (at, (entry, parts)) in bundles.into_iter().enumerate() {
        if parts.is_test_split.is_some() && whole_tasks[&task_of(&parts)].1 != at {
            ledger.set_aside(
                entry,
                DocumentStatus::Superseded,
                Problem::warning(Code::Superseded, "another copy of the task is used"),
            );
            continue;
        }
        texts.extend(parts.texts.into_iter().map(|text| (text.id.clone(), text)));
        let replaced = parts.items.into_iter().filter_map(|item| {
            items.insert(item.id.clone(), FrameworkItemRow { document: entry.sha256.clone(), ..item })
        });
        if let count @ 1.. = replaced.count() {
            ledger.report_in(
                entry,
                Problem::warning(
                    Code::Superseded,
                    format!("it replaces {} of a file added before it", counted(count, "item")),
                ),
            );
        }
    }
    (items.into_values().collect(), texts.into_values().collect())
}
