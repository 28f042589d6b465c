//! Whether two figures on different items differ.

use statrs::distribution::{ContinuousCDF, StudentsT};
use statrs::function::factorial::ln_binomial;

use super::evidence::{COUNT, ClusteredSums, TOTAL};
use super::interval::{Interval, ROUNDING_ERROR, UPPER_QUANTILE};

/// Scores bunch at the ends of their scale, so the mean of fewer clusters than this is too far from normal to test.
pub const FEWEST_CLUSTERS_FOR_WELCH: usize = 30;
/// Two tables whose log-probabilities differ by less than this are equally likely.
const EQUALLY_LIKELY: f64 = 1e-7;

/// The test of a difference between two figures that share no cluster.
#[derive(Debug, Clone, Copy)]
pub struct UnpairedTest {
    /// Of the first figure less the second.
    pub interval: Interval,
    pub p_value: f64,
}

impl UnpairedTest {
    /// For means of values that are each 0 or `top`: Fisher's exact test, on the numbers of independent observations
    /// that the two are worth, and Newcombe's interval, which is made from Wilson's. `None` if either has no value.
    pub fn of_rates(first: &ClusteredSums, second: &ClusteredSums, top: f64) -> Option<Self> {
        let (first_value, second_value) = (first.value()?, second.value()?);
        let (first_interval, second_interval) = (first.wilson(top)?, second.wilson(top)?);
        let difference = first_value - second_value;
        let interval = Interval {
            low: difference - (first_value - first_interval.low).hypot(second_interval.high - second_value),
            high: difference + (first_interval.high - first_value).hypot(second_value - second_interval.low),
        };
        let p_value =
            fisher(Passes::worth(first, first_value / top, top), Passes::worth(second, second_value / top, top));
        Some(Self { interval, p_value })
    }

    /// For any other means: Welch's test, with standard errors over clusters. `None` if either has too few clusters,
    /// or if neither has any spread.
    pub fn of_means(first: &ClusteredSums, second: &ClusteredSums) -> Option<Self> {
        let (first, second) = (Mean::of(first)?, Mean::of(second)?);
        let variance = first.variance + second.variance;
        let standard_error = variance.sqrt();
        if standard_error < ROUNDING_ERROR {
            return None;
        }
        let share_of_freedom = |mean: &Mean| mean.variance.powi(2) / (mean.clusters - 1.0);
        let freedom = variance.powi(2) / (share_of_freedom(&first) + share_of_freedom(&second));
        let student = StudentsT::new(0.0, 1.0, freedom).ok()?;
        let difference = first.value - second.value;
        let reach = student.inverse_cdf(UPPER_QUANTILE) * standard_error;
        Some(Self {
            interval: Interval { low: difference - reach, high: difference + reach },
            p_value: 2.0 * student.sf(difference.abs() / standard_error),
        })
    }
}

/// So many independent observations, and those of them that pass.
#[derive(Clone, Copy)]
struct Passes {
    passed: u64,
    all: u64,
}

impl Passes {
    fn worth(evidence: &ClusteredSums, rate: f64, top: f64) -> Self {
        let all = evidence.independent_size(rate, top).round().max(1.0);
        Self { passed: (rate * all).round() as u64, all: all as u64 }
    }
}

/// The two-sided p-value: the chance of all the tables with these margins that are no likelier than this one.
fn fisher(first: Passes, second: Passes) -> f64 {
    let passed = first.passed + second.passed;
    let ln_tables = ln_binomial(first.all + second.all, passed);
    let ln_chance =
        |in_first| ln_binomial(first.all, in_first) + ln_binomial(second.all, passed - in_first) - ln_tables;
    let observed = ln_chance(first.passed);
    let possible = passed.saturating_sub(second.all)..=passed.min(first.all);
    let no_likelier = possible.map(ln_chance).filter(|chance| *chance <= observed + EQUALLY_LIKELY);
    no_likelier.map(f64::exp).sum::<f64>().min(1.0)
}

struct Mean {
    value: f64,
    /// The square of its standard error.
    variance: f64,
    clusters: f64,
}

impl Mean {
    fn of(evidence: &ClusteredSums) -> Option<Self> {
        if !evidence.is_mean || evidence.clusters.len() < FEWEST_CLUSTERS_FOR_WELCH {
            return None;
        }
        let value = evidence.value()?;
        let clusters = evidence.clusters.len() as f64;
        let residuals: f64 = evidence.by_cluster().map(|sums| (sums[TOTAL] - value * sums[COUNT]).powi(2)).sum();
        Some(Self { value, variance: residuals * clusters / (clusters - 1.0) / (evidence.n as f64).powi(2), clusters })
    }
}
