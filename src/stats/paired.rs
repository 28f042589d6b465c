//! Whether two figures on the same items differ.

use serde::Serialize;
use statrs::distribution::{Binomial, ContinuousCDF, DiscreteCDF, StudentsT};

use super::bootstrap::{percentiles, resampled};
use super::evidence::{COUNT, Cluster, ClusteredSums, TOTAL};
use super::interval::{CONFIDENCE, Interval, ROUNDING_ERROR, UPPER_QUANTILE};

/// The chance that more coins than this fall alike is too small for a float.
const MOST_COINS: usize = 1000;

/// The test that gave a p-value.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum TestMethod {
    /// The exact sign test. On independent pass-or-fail items it is McNemar's test.
    SignTest,
    /// Student's paired test, with a standard error over clusters.
    TTest,
    /// Resampling of the clusters, for a figure that is not a plain mean.
    Bootstrap,
}

/// How far two figures on the same items differ, and how likely that is by chance.
#[derive(Debug, Clone, Copy)]
pub struct PairedDifference {
    /// The first less the second.
    pub value: f64,
    /// `None` with a single cluster.
    pub interval: Option<Interval>,
    pub p_value: f64,
    pub method: TestMethod,
}

/// How two means differ within one cluster.
struct ClusterDifference {
    /// The first total less the second.
    total: f64,
    /// The number of observations.
    size: f64,
}

impl PairedDifference {
    /// Compares two figures, which must rest on the same observations. `None` if either has no value.
    pub fn between(first: &ClusteredSums, second: &ClusteredSums) -> Option<Self> {
        let value = first.value()? - second.value()?;
        if first.is_mean && second.is_mean && cluster_sizes(first) == cluster_sizes(second) {
            Some(Self::of_means(value, first, second))
        } else {
            Some(Self::by_bootstrap(value, first, second))
        }
    }

    /// Whether the difference is significant at `CONFIDENCE`.
    pub fn is_clear(&self) -> bool {
        self.p_value < 1.0 - CONFIDENCE
    }

    /// Uses the sign test if all clusters that differ do so by as much, and else Student's.
    fn of_means(value: f64, first: &ClusteredSums, second: &ClusteredSums) -> Self {
        let pairs = first.by_cluster().zip(second.by_cluster());
        let clusters: Vec<_> =
            pairs.map(|(a, b)| ClusterDifference { total: a[TOTAL] - b[TOTAL], size: a[COUNT] }).collect();
        let cluster_count = clusters.len() as f64;
        let residuals: f64 = clusters.iter().map(|cluster| (cluster.total - value * cluster.size).powi(2)).sum();
        let standard_error = (residuals * cluster_count / (cluster_count - 1.0)).sqrt() / first.n as f64;
        // A single cluster leaves no degree of freedom, and so has no distribution.
        let student = StudentsT::new(0.0, 1.0, cluster_count - 1.0).ok();
        let reach = student.map(|student| student.inverse_cdf(UPPER_QUANTILE) * standard_error);
        let interval = reach.map(|reach| Interval { low: value - reach, high: value + reach });

        let differences: Vec<f64> =
            clusters.iter().map(|cluster| cluster.total).filter(|total| total.abs() > ROUNDING_ERROR).collect();
        let are_alike = differences.iter().all(|total| (total.abs() - differences[0].abs()).abs() < ROUNDING_ERROR);
        let (p_value, method) = match student {
            Some(student) if !are_alike && standard_error > ROUNDING_ERROR => {
                (2.0 * student.sf(value.abs() / standard_error), TestMethod::TTest)
            }
            _ => (sign_test(&differences), TestMethod::SignTest),
        };
        Self { value, interval, p_value: bounded(p_value, differences.len()), method }
    }

    fn by_bootstrap(value: f64, first: &ClusteredSums, second: &ClusteredSums) -> Self {
        let values = resampled(&[first, second], |values| Some(values[0]? - values[1]?));
        let beyond_zero = values.iter().filter(|resampled| **resampled * value <= 0.0).count();
        let p_value = 2.0 * (beyond_zero + 1) as f64 / (values.len() + 1) as f64;
        let cluster_count = first.clusters.len().max(second.clusters.len());
        let interval = if values.is_empty() { None } else { Some(percentiles(values)) };
        Self { value, interval, p_value: bounded(p_value, cluster_count), method: TestMethod::Bootstrap }
    }
}

/// Each cluster of a mean, with the number of its observations.
fn cluster_sizes(mean: &ClusteredSums) -> Vec<(Cluster, f64)> {
    mean.clusters.iter().zip(mean.by_cluster()).map(|(&cluster, sums)| (cluster, sums[COUNT])).collect()
}

/// `p_value` within what so many clusters can show: five show no more than five coins do, whatever a test assumes.
fn bounded(p_value: f64, cluster_count: usize) -> f64 {
    let all_coins_alike = 2.0 * 0.5_f64.powi(cluster_count.min(MOST_COINS) as i32);
    p_value.max(all_coins_alike).min(1.0)
}

/// The two-sided p-value for the signs of `differences`, none of which is zero.
fn sign_test(differences: &[f64]) -> f64 {
    let all = differences.len() as u64;
    let positive = differences.iter().filter(|difference| **difference > 0.0).count() as u64;
    let rarer_sign = positive.min(all - positive);
    Binomial::new(0.5, all).map_or(1.0, |coins| 2.0 * coins.cdf(rarer_sign))
}
