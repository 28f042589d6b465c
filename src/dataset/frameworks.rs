//! Puts the bundles of other benchmarks together, as `framework_items` and `framework_texts`.

use std::collections::BTreeMap;

use super::ledger::Ledger;
use crate::read::framework::Parts;
use crate::store::documents::Entry;
use crate::tables::dataset::DocumentStatus;
use crate::tables::frameworks::{FrameworkItemRow, FrameworkTextRow};
use crate::tables::problems::{Code, Problem};
use crate::text::display::counted;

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
