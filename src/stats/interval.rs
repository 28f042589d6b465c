//! A confidence interval, and the level that all of them have.

/// The share of intervals that should hold the true figure.
pub const CONFIDENCE: f64 = 0.95;
/// The quantile at which an interval ends, with as much left out above it as below.
pub(super) const UPPER_QUANTILE: f64 = 1.0 - (1.0 - CONFIDENCE) / 2.0;
/// Differences smaller than this come from rounding.
pub(super) const ROUNDING_ERROR: f64 = 1e-9;

/// The range that holds a true figure with `CONFIDENCE`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Interval {
    pub low: f64,
    pub high: f64,
}

impl Interval {
    /// The interval cut to `0..=top`, but wide enough to hold `value` whatever the rounding.
    pub(super) fn around(self, value: f64, top: f64) -> Self {
        Self { low: self.low.max(0.0).min(value), high: self.high.min(top).max(value) }
    }
}
