//! The observations behind a figure, summed by cluster.

use statrs::distribution::{ContinuousCDF, Normal};

use super::averages::ratio;
use super::interval::{Interval, UPPER_QUANTILE};

/// Where the sums of a mean hold the total of its values.
pub(super) const TOTAL: usize = 0;
/// Where the sums of a mean hold the number of its values.
pub(super) const COUNT: usize = 1;

/// The id of a group of observations that are not independent of each other, such as the items of one ruling.
pub type Cluster = u64;

/// A figure as a function of some sums over its observations, which is all that resampling needs.
#[derive(Debug, Clone)]
pub struct ClusteredSums {
    /// Each once, in order.
    pub(super) clusters: Vec<Cluster>,
    /// For each cluster, `width` sums over its observations.
    sums: Vec<f64>,
    pub(super) width: usize,
    /// Makes the figure from the sums over all clusters.
    pub(super) statistic: fn(&[f64]) -> Option<f64>,
    /// Whether the sums are a `TOTAL` and a `COUNT`.
    pub(super) is_mean: bool,
    /// The number of observations.
    pub n: usize,
}

impl ClusteredSums {
    /// Each observation has `width` numbers, which `statistic` gets summed.
    pub fn new(
        width: usize,
        statistic: fn(&[f64]) -> Option<f64>,
        observations: impl IntoIterator<Item = (Cluster, impl AsRef<[f64]>)>,
    ) -> Self {
        let mut observations: Vec<_> = observations.into_iter().collect();
        // The sort is stable, so a cluster's floats are added in the order in which they came.
        observations.sort_by_key(|(cluster, _)| *cluster);
        let n = observations.len();
        let mut evidence = Self { clusters: Vec::new(), sums: Vec::new(), width, statistic, is_mean: false, n };
        for of_cluster in observations.chunk_by(|first, second| first.0 == second.0) {
            evidence.clusters.push(of_cluster[0].0);
            let start = evidence.sums.len();
            evidence.sums.resize(start + width, 0.0);
            for (_, numbers) in of_cluster {
                add(&mut evidence.sums[start..], numbers.as_ref());
            }
        }
        evidence
    }

    /// The evidence for the plain mean of `values`.
    pub fn mean(values: impl IntoIterator<Item = (Cluster, f64)>) -> Self {
        let observations = values.into_iter().map(|(cluster, value)| (cluster, [value, 1.0]));
        let evidence = Self::new(2, |sums| ratio(sums[TOTAL], sums[COUNT]), observations);
        Self { is_mean: true, ..evidence }
    }

    /// The sums of each of `clusters`.
    pub(super) fn by_cluster(&self) -> impl Iterator<Item = &[f64]> {
        self.sums.chunks(self.width.max(1))
    }

    /// The figure itself, if the observations give one.
    pub fn value(&self) -> Option<f64> {
        let mut all_sums = vec![0.0; self.width];
        for cluster_sums in self.by_cluster() {
            add(&mut all_sums, cluster_sums);
        }
        (self.statistic)(&all_sums)
    }

    /// Wilson's interval for a mean of values that are each 0 or `top`, at the number of independent observations
    /// that they are worth.
    pub fn wilson(&self, top: f64) -> Option<Interval> {
        let value = self.value()?;
        let rate = value / top;
        let size = self.independent_size(rate, top);
        let z = Normal::standard().inverse_cdf(UPPER_QUANTILE);
        let centre = rate + z * z / (2.0 * size);
        let reach = z * (rate * (1.0 - rate) / size + (z / (2.0 * size)).powi(2)).sqrt();
        let scale = 1.0 + z * z / size;
        let interval = Interval { low: top * (centre - reach) / scale, high: top * (centre + reach) / scale };
        Some(interval.around(value, top))
    }

    /// The number of independent observations that these are worth, if a share `rate` of them is `top` and the rest 0.
    pub(super) fn independent_size(&self, rate: f64, top: f64) -> f64 {
        self.n as f64 / self.design_effect(rate, top).max(1.0)
    }

    /// How many of these observations are worth one that is independent.
    fn design_effect(&self, rate: f64, top: f64) -> f64 {
        let n = self.n as f64;
        let variance = rate * (1.0 - rate);
        // With no spread between clusters to go by, a cluster counts as one observation.
        if self.clusters.len() == 1 {
            return n;
        }
        if variance == 0.0 {
            return self.by_cluster().map(|sums| sums[COUNT].powi(2)).sum::<f64>() / n;
        }
        let residuals: f64 = self.by_cluster().map(|sums| (sums[TOTAL] / top - rate * sums[COUNT]).powi(2)).sum();
        residuals / (n * variance)
    }
}

/// Adds each of `numbers` to its sum.
fn add(sums: &mut [f64], numbers: &[f64]) {
    for (sum, number) in sums.iter_mut().zip(numbers) {
        *sum += number;
    }
}
