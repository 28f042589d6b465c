//! Intervals and tests for observations that come in clusters. This module knows no law.

mod averages;
mod bootstrap;
mod draws;
mod evidence;
mod interval;
mod paired;
#[cfg(test)]
mod tests;
mod unpaired;

pub use self::averages::{mean, ratio};
pub use self::bootstrap::bootstrap;
pub use self::draws::RESAMPLES;
pub use self::evidence::{Cluster, ClusteredSums};
pub use self::interval::{CONFIDENCE, Interval};
pub use self::paired::{PairedDifference, TestMethod};
pub use self::unpaired::{FEWEST_CLUSTERS_FOR_WELCH, UnpairedTest};
