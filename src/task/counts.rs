//! Precision, recall and F1 over counts that are pooled across items.

use super::metric::{Formula, Metric, MetricGroup, Scale, Scored};
use crate::stats::{ClusteredSums, ratio};
use crate::tables::marks::Marks;
use crate::tables::scores::{FALSE_NEGATIVES, FALSE_POSITIVES, TRUE_POSITIVES};

/// How the things that a reply lists compare with those that it should list.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct MatchCounts {
    /// The right ones that it has.
    pub found: usize,
    /// Those that it has and should not.
    pub spurious: usize,
    /// The right ones that it lacks.
    pub missed: usize,
}

impl MatchCounts {
    pub fn is_perfect(self) -> bool {
        self.spurious == 0 && self.missed == 0
    }

    pub fn add_to(self, marks: &mut Marks) {
        marks.set(TRUE_POSITIVES, self.found as u32);
        marks.set(FALSE_POSITIVES, self.spurious as u32);
        marks.set(FALSE_NEGATIVES, self.missed as u32);
    }
}

/// The places of the three counts among the sums that a statistic is given.
const FOUND: usize = 0;
const SPURIOUS: usize = 1;
const MISSED: usize = 2;
const SUMS: usize = 3;

fn pooled(scores: &[Scored], statistic: fn(&[f64]) -> Option<f64>) -> ClusteredSums {
    let observations = scores.iter().filter_map(|Scored { row, cluster }| {
        let counts = [row.true_positives?, row.false_positives?, row.false_negatives?];
        Some((*cluster, counts.map(f64::from)))
    });
    ClusteredSums::new(SUMS, statistic, observations)
}

fn f1(sums: &[f64]) -> Option<f64> {
    ratio(200.0 * sums[FOUND], 2.0 * sums[FOUND] + sums[SPURIOUS] + sums[MISSED])
}

fn precision(sums: &[f64]) -> Option<f64> {
    ratio(100.0 * sums[FOUND], sums[FOUND] + sums[SPURIOUS])
}

fn recall(sums: &[f64]) -> Option<f64> {
    ratio(100.0 * sums[FOUND], sums[FOUND] + sums[MISSED])
}

pub const F1: Metric = Metric::new(
    "f1",
    "F1",
    "2 TP / (2 TP + FP + FN), with the counts pooled over all items.",
    Formula::Pooled(|scores| pooled(scores, f1)),
)
.on_scale(Scale::HUNDRED);

pub const PRECISION: Metric =
    Metric::new("precision", "precision", "TP / (TP + FP).", Formula::Pooled(|scores| pooled(scores, precision)))
        .on_scale(Scale::HUNDRED);

pub const RECALL: Metric =
    Metric::new("recall", "recall", "TP / (TP + FN).", Formula::Pooled(|scores| pooled(scores, recall)))
        .on_scale(Scale::HUNDRED);

/// Beside the pooled figures, it tells which items were answered without a fault.
pub const FAULTLESS: Metric = Metric::rate(
    "answer_correct",
    "items right",
    "The share of the items that are answered without a fault.",
    |score| score.answer_correct,
)
.in_group(MetricGroup::Diagnostic)
.on_scale(Scale::HUNDRED);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_three_figures_are_out_of_100() {
        let sums = [3.0, 1.0, 3.0];
        assert_eq!([precision(&sums), recall(&sums), f1(&sums)], [Some(75.0), Some(50.0), Some(60.0)]);
        assert_eq!(f1(&[0.0; SUMS]), None);
    }
}
