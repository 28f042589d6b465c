//! Two runs on the items of one task that both answered.

use std::collections::{BTreeSet, HashSet};

use serde::Serialize;

use super::entry::Entry;
use crate::stats::{Difference, Method};
use crate::tables::results::{Outcome, ScoreRow};
use crate::task::Task;
use crate::task::metric::{Formula, Group, Metric, Scored};

const NO_DIFFERENCE: &str = "no clear difference";

#[derive(Debug, Serialize)]
pub struct Paired {
    pub task: String,
    #[serde(skip)]
    pub names: [String; 2],
    pub shared_items: usize,
    /// The items that only the first, and only the second, answered.
    pub unshared_items: [usize; 2],
    /// The task's first metric comes first.
    pub metrics: Vec<Tested>,
}

/// Its figures are out of `out_of`.
#[derive(Debug, Serialize)]
pub struct Tested {
    pub metric: &'static str,
    #[serde(skip)]
    pub label: &'static str,
    pub out_of: u32,
    pub n: usize,
    pub first: f64,
    pub second: f64,
    pub difference: f64,
    pub interval: Option<[f64; 2]>,
    pub p_value: f64,
    pub method: Method,
    /// `None` where there is no clear difference.
    pub better: Option<String>,
    pub verdict: String,
}

/// Who graded these rows. Marks of different panels are not comparable.
pub fn panel<'a>(rows: impl IntoIterator<Item = &'a ScoreRow>) -> BTreeSet<&'a str> {
    rows.into_iter().filter_map(|row| row.judges.as_deref()).flat_map(|judges| judges.split(", ")).collect()
}

/// `None` if they share no item of the task.
pub fn paired(task: &(dyn Task + 'static), sides: [(&Entry, &[&ScoreRow]); 2]) -> Option<Paired> {
    let names = sides.map(|(entry, _)| entry.to_string());
    let rows = sides.map(|(_, rows)| -> Vec<&ScoreRow> {
        rows.iter().copied().filter(|row| row.task == task.name() && row.outcome != Outcome::Failed).collect()
    });
    let items = |side: usize, counts: &dyn Fn(&ScoreRow) -> bool| -> HashSet<&String> {
        rows[side].iter().filter(|row| counts(row)).map(|row| &row.item_id).collect()
    };
    let test = |metric: &Metric| {
        let has_mark = |row: &ScoreRow| match metric.formula {
            Formula::Rate(mark) => mark(row).is_some(),
            Formula::Mean(value) => value(row).is_some(),
            _ => true,
        };
        let shared = &items(0, &has_mark) & &items(1, &has_mark);
        let [first, second] = [0, 1].map(|side| {
            let scored = task.scored(rows[side].iter().copied().filter(|row| shared.contains(&row.item_id)));
            metric.evidence_by_item(&scored.into_iter().map(|(score, _)| score).collect::<Vec<Scored>>())
        });
        let (difference, shown) = (Difference::between(&first, &second)?, |value| metric.scale.shown(value));
        let is_first_better = (difference.value > 0.0) != (metric.group == Group::Faults);
        let better = difference.is_clear().then(|| names[usize::from(!is_first_better)].clone());
        let top = f64::from(metric.scale.shown_top());
        Some(Tested {
            metric: metric.name,
            label: metric.label,
            out_of: metric.scale.shown_top(),
            n: first.n,
            first: shown(first.value()?),
            second: shown(second.value()?),
            difference: shown(difference.value),
            interval: difference.interval.map(|it| [shown(it.low).max(-top), shown(it.high).min(top)]),
            p_value: difference.p_value,
            method: difference.method,
            verdict: better.as_ref().map_or(NO_DIFFERENCE.into(), |name| format!("{name} is better")),
            better,
        })
    };
    let [own, theirs] = [0, 1].map(|side| items(side, &|_| true));
    let shared_items = own.intersection(&theirs).count();
    let metrics = task.metrics().iter().filter_map(test).collect();
    let unshared_items = [own.len() - shared_items, theirs.len() - shared_items];
    (shared_items > 0).then(|| Paired { task: task.name().to_owned(), names, shared_items, unshared_items, metrics })
}
