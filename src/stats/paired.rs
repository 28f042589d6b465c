//! Whether two figures on the same items differ.

use serde::Serialize;
use statrs::distribution::{Binomial, ContinuousCDF, DiscreteCDF, StudentsT};

use super::bootstrap::{percentiles, resampled};
use super::{CONFIDENCE, Evidence, Interval, NOTHING, UPPER_QUANTILE};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Method {
    /// Exact. On independent pass-or-fail items it is McNemar's test.
    SignTest,
    /// Student's paired test, with a standard error over clusters.
    TTest,
    Bootstrap,
}

#[derive(Debug, Clone, Copy)]
pub struct Difference {
    /// The first less the second.
    pub value: f64,
    /// `None` with a single cluster.
    pub interval: Option<Interval>,
    pub p_value: f64,
    pub method: Method,
}

impl Difference {
    /// Both must rest on the same observations. `None` if either has no value.
    pub fn between(first: &Evidence, second: &Evidence) -> Option<Self> {
        let value = first.value()? - second.value()?;
        let shapes =
            |evidence: &Evidence| evidence.sums.iter().map(|(&cluster, sums)| (cluster, sums[1])).collect::<Vec<_>>();
        if !(first.is_mean && second.is_mean && shapes(first) == shapes(second)) {
            return Some(Self::by_bootstrap(value, first, second));
        }
        let totals: Vec<(f64, f64)> =
            first.sums.values().zip(second.sums.values()).map(|(a, b)| (a[0] - b[0], a[1])).collect();
        let clusters = totals.len() as f64;
        let residuals: f64 = totals.iter().map(|(total, size)| (total - value * size).powi(2)).sum();
        let error = (residuals * clusters / (clusters - 1.0)).sqrt() / first.n as f64;
        let student = StudentsT::new(0.0, 1.0, clusters - 1.0).ok();
        let reach = student.map(|student| student.inverse_cdf(UPPER_QUANTILE) * error);
        let interval = reach.map(|reach| Interval { low: value - reach, high: value + reach });

        let unequal: Vec<f64> = totals.iter().map(|(total, _)| *total).filter(|total| total.abs() > NOTHING).collect();
        let are_alike = unequal.iter().all(|total| (total.abs() - unequal[0].abs()).abs() < NOTHING);
        let (p_value, method) = match student {
            Some(student) if !are_alike && error > NOTHING => (2.0 * student.sf(value.abs() / error), Method::TTest),
            _ => (sign_test(&unequal), Method::SignTest),
        };
        // Five clusters cannot show more than five coins do, whatever the test assumes.
        let least = 2.0 * 0.5_f64.powi(unequal.len().min(1000) as i32);
        Some(Self { value, interval, p_value: p_value.max(least).min(1.0), method })
    }

    fn by_bootstrap(value: f64, first: &Evidence, second: &Evidence) -> Self {
        let values = resampled(&[first, second], |values| Some(values[0]? - values[1]?));
        let beyond_zero = values.iter().filter(|resampled| **resampled * value <= 0.0).count();
        let clusters = first.sums.len().max(second.sums.len()).min(1000) as i32;
        let p_value = (2.0 * (beyond_zero + 1) as f64 / (values.len() + 1) as f64).max(2.0 * 0.5_f64.powi(clusters));
        let interval = (!values.is_empty()).then(|| percentiles(values));
        Self { value, interval, p_value: p_value.min(1.0), method: Method::Bootstrap }
    }

    pub fn is_clear(&self) -> bool {
        self.p_value < 1.0 - CONFIDENCE
    }
}

fn sign_test(differences: &[f64]) -> f64 {
    let (all, positive) = (differences.len() as u64, differences.iter().filter(|it| **it > 0.0).count() as u64);
    Binomial::new(0.5, all).map_or(1.0, |coins| 2.0 * coins.cdf(positive.min(all - positive)))
}
