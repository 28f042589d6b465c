//! The percentile bootstrap over clusters.

use std::collections::BTreeSet;

use statrs::statistics::{Data, OrderStatistics};

use super::evidence::{Cluster, ClusteredSums, add_times};
use super::interval::{Interval, ROUNDING_ERROR, UPPER_QUANTILE};

/// How many times the clusters are drawn anew.
pub const RESAMPLES: usize = 2000;
/// Every figure has the same seed, so its interval does not depend on which others are computed.
const SEED: u64 = 0;

/// The interval, within `0..=top`, of the figure that `combine` makes from the values of `parts`.
/// A cluster that is drawn counts in every part that has it.
pub fn bootstrap(
    parts: &[&ClusteredSums],
    top: f64,
    combine: impl Fn(&[Option<f64>]) -> Option<f64>,
) -> Option<Interval> {
    let part_values: Vec<_> = parts.iter().map(|part| part.value()).collect();
    let value = combine(&part_values)?;
    let values = resampled(parts, combine);
    let has_spread = values.iter().any(|resampled| (resampled - value).abs() > ROUNDING_ERROR);
    if has_spread {
        return Some(percentiles(values).around(value, top));
    }
    // Where every cluster agrees, this share of those not seen could still be anything.
    let unseen = 1.0 - (1.0 - UPPER_QUANTILE).powf(1.0 / clusters_of(parts).len() as f64);
    let interval = Interval { low: value * (1.0 - unseen), high: value + unseen * (top - value) };
    Some(interval.around(value, top))
}

/// The interval that holds the middle `CONFIDENCE` of `values`.
pub(super) fn percentiles(values: Vec<f64>) -> Interval {
    let mut data = Data::new(values);
    Interval { low: data.quantile(1.0 - UPPER_QUANTILE), high: data.quantile(UPPER_QUANTILE) }
}

/// The combined figure in each resample that has one. A single cluster cannot be resampled, and gives none.
pub(super) fn resampled(parts: &[&ClusteredSums], combine: impl Fn(&[Option<f64>]) -> Option<f64>) -> Vec<f64> {
    let clusters = clusters_of(parts);
    if clusters.len() < 2 {
        return Vec::new();
    }
    let flat_parts: Vec<_> = parts.iter().map(|part| FlatEvidence::new(part, &clusters)).collect();
    let mut random = fastrand::Rng::with_seed(SEED);
    let mut times_drawn = vec![0.0; clusters.len()];
    let mut values = Vec::new();
    for _ in 0..RESAMPLES {
        times_drawn.fill(0.0);
        for _ in 0..clusters.len() {
            let drawn = random.u32(..clusters.len() as u32) as usize;
            times_drawn[drawn] += 1.0;
        }
        let part_values: Vec<_> = flat_parts.iter().map(|part| part.value(&times_drawn)).collect();
        if let Some(value) = combine(&part_values) {
            values.push(value);
        }
    }
    values
}

/// The clusters that any of the parts has, in order.
fn clusters_of(parts: &[&ClusteredSums]) -> Vec<Cluster> {
    let clusters: BTreeSet<Cluster> = parts.iter().flat_map(|part| part.sums.keys().copied()).collect();
    clusters.into_iter().collect()
}

/// The sums of one part in a single array, which is quick to go through for every resample.
struct FlatEvidence<'a> {
    evidence: &'a ClusteredSums,
    /// The position of each of its clusters among those of all parts.
    positions: Vec<usize>,
    sums: Vec<f64>,
}

impl<'a> FlatEvidence<'a> {
    fn new(evidence: &'a ClusteredSums, all_clusters: &[Cluster]) -> Self {
        let positions = evidence.sums.keys().map(|cluster| all_clusters.partition_point(|other| other < cluster));
        Self { evidence, positions: positions.collect(), sums: evidence.sums.values().flatten().copied().collect() }
    }

    /// The part's figure if each cluster counts as many times as it was drawn.
    fn value(&self, times_drawn: &[f64]) -> Option<f64> {
        let width = self.evidence.width;
        let mut all_sums = vec![0.0; width];
        for (&position, cluster_sums) in self.positions.iter().zip(self.sums.chunks(width)) {
            add_times(&mut all_sums, cluster_sums, times_drawn[position]);
        }
        (self.evidence.statistic)(&all_sums)
    }
}
