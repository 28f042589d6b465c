//! Precision, recall and F1 over counts that are pooled across items.

use super::metric::{Formula, Group, Metric, Scale, Scored};
use crate::stats::{Evidence, ratio};

#[derive(Debug, Clone, Copy)]
pub struct Counts {
    pub true_positives: u32,
    pub false_positives: u32,
    pub false_negatives: u32,
}

impl Counts {
    pub fn new(found: usize, spurious: usize, missed: usize) -> Self {
        Self { true_positives: found as u32, false_positives: spurious as u32, false_negatives: missed as u32 }
    }

    pub fn is_perfect(self) -> bool {
        self.false_positives + self.false_negatives == 0
    }
}

fn pooled(scores: &[Scored], statistic: fn(&[f64]) -> Option<f64>) -> Evidence {
    let counts = |Scored { row, cluster }: &Scored| {
        Some((*cluster, [row.true_positives?, row.false_positives?, row.false_negatives?].map(f64::from)))
    };
    Evidence::new(3, statistic, scores.iter().filter_map(counts))
}

pub const F1: Metric = Metric {
    name: "f1",
    label: "F1",
    meaning: "2 TP / (2 TP + FP + FN), with the counts pooled over all items.",
    group: Group::Marks,
    scale: Scale::HUNDRED,
    formula: Formula::Pooled(|scores| pooled(scores, |sums| ratio(200.0 * sums[0], 2.0 * sums[0] + sums[1] + sums[2]))),
};

pub const PRECISION: Metric = Metric {
    name: "precision",
    label: "precision",
    meaning: "TP / (TP + FP).",
    formula: Formula::Pooled(|scores| pooled(scores, |sums| ratio(100.0 * sums[0], sums[0] + sums[1]))),
    ..F1
};

pub const RECALL: Metric = Metric {
    name: "recall",
    label: "recall",
    meaning: "TP / (TP + FN).",
    formula: Formula::Pooled(|scores| pooled(scores, |sums| ratio(100.0 * sums[0], sums[0] + sums[2]))),
    ..F1
};

/// Beside the pooled figures, it tells which items were answered without a fault.
pub const FAULTLESS: Metric = Metric {
    group: Group::Diagnostic,
    scale: Scale::HUNDRED,
    ..Metric::rate(
        "answer_correct",
        "items right",
        "The share of the items that are answered without a fault.",
        |row| row.answer_correct,
    )
};
