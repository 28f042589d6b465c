//! Intervals and paired tests for observations that come in clusters. This module knows no law.

mod bootstrap;
mod paired;

use std::collections::BTreeMap;

use statrs::distribution::{ContinuousCDF, Normal};

pub use self::bootstrap::{RESAMPLES, bootstrap};
pub use self::paired::{Difference, Method};

pub const CONFIDENCE: f64 = 0.95;
const UPPER_QUANTILE: f64 = 1.0 - (1.0 - CONFIDENCE) / 2.0;

/// Differences smaller than this come from rounding.
const NOTHING: f64 = 1e-9;

/// Observations that share one are not independent evidence.
pub type Cluster = u64;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Interval {
    pub low: f64,
    pub high: f64,
}

impl Interval {
    /// Within `0..=top`, and wide enough to hold `value` whatever the rounding.
    fn around(self, value: f64, top: f64) -> Self {
        Self { low: self.low.max(0.0).min(value), high: self.high.min(top).max(value) }
    }
}

/// A figure as a function of some sums over its observations, which is all that resampling needs.
#[derive(Debug, Clone)]
pub struct Evidence {
    sums: BTreeMap<Cluster, Vec<f64>>,
    width: usize,
    statistic: fn(&[f64]) -> Option<f64>,
    /// Whether the sums are a total and a count.
    is_mean: bool,
    pub n: usize,
}

impl Evidence {
    /// Each observation has `width` numbers, which `statistic` gets summed.
    pub fn new(
        width: usize,
        statistic: fn(&[f64]) -> Option<f64>,
        observations: impl IntoIterator<Item = (Cluster, impl AsRef<[f64]>)>,
    ) -> Self {
        let mut evidence = Self { sums: BTreeMap::new(), width, statistic, is_mean: false, n: 0 };
        for (cluster, numbers) in observations {
            add(evidence.sums.entry(cluster).or_insert_with(|| vec![0.0; width]), numbers.as_ref(), 1.0);
            evidence.n += 1;
        }
        evidence
    }

    pub fn mean(values: impl IntoIterator<Item = (Cluster, f64)>) -> Self {
        let observations = values.into_iter().map(|(cluster, value)| (cluster, [value, 1.0]));
        Self { is_mean: true, ..Self::new(2, |sums| ratio(sums[0], sums[1]), observations) }
    }

    pub fn value(&self) -> Option<f64> {
        let mut total = vec![0.0; self.width];
        self.sums.values().for_each(|sums| add(&mut total, sums, 1.0));
        (self.statistic)(&total)
    }

    /// For a mean of values that are 0 or `top`: Wilson's interval, at the number of independent observations that they are worth.
    pub fn wilson(&self, top: f64) -> Option<Interval> {
        let (rate, n) = (self.value()? / top, self.n as f64);
        let residuals: f64 = self.sums.values().map(|sums| (sums[0] / top - rate * sums[1]).powi(2)).sum();
        let design_effect = match rate * (1.0 - rate) {
            // With no spread to go by, a cluster counts as one observation.
            _ if self.sums.len() == 1 => n,
            0.0 => self.sums.values().map(|sums| sums[1].powi(2)).sum::<f64>() / n,
            variance => residuals / (n * variance),
        };
        let (size, z) = (n / design_effect.max(1.0), Normal::standard().inverse_cdf(UPPER_QUANTILE));
        let centre = rate + z * z / (2.0 * size);
        let reach = z * (rate * (1.0 - rate) / size + (z / (2.0 * size)).powi(2)).sqrt();
        let scale = 1.0 + z * z / size;
        Some(
            Interval { low: top * (centre - reach) / scale, high: top * (centre + reach) / scale }
                .around(self.value()?, top),
        )
    }
}

/// `None` where there is nothing to divide by.
pub fn ratio(part: f64, whole: f64) -> Option<f64> {
    (whole > 0.0).then(|| part / whole)
}

/// `None` if there are no values.
pub fn mean(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.into_iter().fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    ratio(sum, count)
}

fn add(total: &mut [f64], numbers: &[f64], times: f64) {
    total.iter_mut().zip(numbers).for_each(|(sum, number)| *sum += times * number);
}

#[cfg(test)]
mod tests;
