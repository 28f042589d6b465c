//! Puts the bundles of other benchmarks together, as `framework_items` and `framework_texts`.

use std::collections::BTreeMap;

use super::ledger::Ledger;
use crate::read::framework::FrameworkRows;
use crate::store::documents::StoredDocument;
use crate::tables::dataset::DocumentStatus;
use crate::tables::frameworks::{FrameworkItemRow, FrameworkTextRow};
use crate::tables::problems::{Code, Problem};
use crate::text::display::counted;

/// The items and texts of all the bundles, which are in the order of adding. Of two with the same id the
/// later is kept, but a LegalBench task comes whole from one bundle.
pub fn merge(
    bundles: Vec<(&StoredDocument, FrameworkRows)>,
    ledger: &mut Ledger,
) -> (Vec<FrameworkItemRow>, Vec<FrameworkTextRow>) {
    let best_copies = best_copy_of_each_task(&bundles);
    let mut items = BTreeMap::new();
    let mut texts = BTreeMap::new();
    for (position, (entry, bundle)) in bundles.into_iter().enumerate() {
        let is_whole_task = bundle.is_test_split.is_some();
        if is_whole_task && best_copies[&task_of(&bundle)].position != position {
            let problem = Problem::warning(Code::Superseded, "another copy of the task is used");
            ledger.set_aside(entry, DocumentStatus::Superseded, problem);
            continue;
        }
        for text in bundle.texts {
            texts.insert(text.id.clone(), text);
        }
        let mut replaced_items = 0;
        for item in bundle.items {
            let item = FrameworkItemRow { document: entry.sha256.clone(), ..item };
            if items.insert(item.id.clone(), item).is_some() {
                replaced_items += 1;
            }
        }
        if replaced_items > 0 {
            let message = format!("it replaces {} of a file added before it", counted(replaced_items, "item"));
            ledger.report_in(entry, Problem::warning(Code::Superseded, message));
        }
    }
    (items.into_values().collect(), texts.into_values().collect())
}

/// A bundle that holds a whole task. The greater copy is the better: test rows beat train rows, and then
/// the later beats the earlier.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct TaskCopy {
    is_test_split: bool,
    /// Its place among the bundles.
    position: usize,
}

fn best_copy_of_each_task(bundles: &[(&StoredDocument, FrameworkRows)]) -> BTreeMap<Option<String>, TaskCopy> {
    let mut best_copies = BTreeMap::new();
    for (position, (_, bundle)) in bundles.iter().enumerate() {
        let Some(is_test_split) = bundle.is_test_split else { continue };
        let copy = TaskCopy { is_test_split, position };
        let best = best_copies.entry(task_of(bundle)).or_insert(copy);
        *best = copy.max(*best);
    }
    best_copies
}

fn task_of(bundle: &FrameworkRows) -> Option<String> {
    bundle.items.first().map(|item| item.task.clone())
}
