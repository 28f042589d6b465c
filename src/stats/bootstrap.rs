//! The percentile bootstrap over clusters.

use std::collections::BTreeSet;

use statrs::statistics::{Data, OrderStatistics};

use super::{Cluster, Evidence, Interval, NOTHING, UPPER_QUANTILE, add};

pub const RESAMPLES: usize = 2000;
/// Every figure has the same one, so it does not depend on which others are computed.
const SEED: u64 = 0;

/// The interval, within `0..=top`, of the figure that `combine` makes from the values of `parts`.
/// A cluster that is drawn counts in every part that has it.
pub fn bootstrap(parts: &[&Evidence], top: f64, combine: impl Fn(&[Option<f64>]) -> Option<f64>) -> Option<Interval> {
    let value = combine(&parts.iter().map(|part| part.value()).collect::<Vec<_>>())?;
    let values = resampled(parts, combine);
    if values.iter().any(|resampled| (resampled - value).abs() > NOTHING) {
        return Some(percentiles(values).around(value, top));
    }
    // Where every cluster agrees, this share of those not seen could still be anything.
    let unseen = 1.0 - (1.0 - UPPER_QUANTILE).powf(1.0 / clusters(parts).len() as f64);
    Some(Interval { low: value * (1.0 - unseen), high: value + unseen * (top - value) }.around(value, top))
}

fn clusters(parts: &[&Evidence]) -> Vec<Cluster> {
    parts.iter().flat_map(|part| part.sums.keys().copied()).collect::<BTreeSet<_>>().into_iter().collect()
}

pub(super) fn percentiles(values: Vec<f64>) -> Interval {
    let mut data = Data::new(values);
    Interval { low: data.quantile(1.0 - UPPER_QUANTILE), high: data.quantile(UPPER_QUANTILE) }
}

pub(super) fn resampled(parts: &[&Evidence], combine: impl Fn(&[Option<f64>]) -> Option<f64>) -> Vec<f64> {
    let clusters = clusters(parts);
    if clusters.len() < 2 {
        return Vec::new();
    }
    let flatten = |part: &&Evidence| -> (Vec<usize>, Vec<f64>) {
        let places = part.sums.keys().map(|cluster| clusters.partition_point(|other| other < cluster));
        (places.collect(), part.sums.values().flatten().copied().collect())
    };
    let flat: Vec<_> = parts.iter().map(flatten).collect();
    let (mut random, mut draws) = (fastrand::Rng::with_seed(SEED), vec![0.0; clusters.len()]);
    let resample = |_| {
        draws.fill(0.0);
        (0..clusters.len()).for_each(|_| draws[random.u32(..clusters.len() as u32) as usize] += 1.0);
        let value = |(part, (places, sums)): (&&Evidence, &(Vec<usize>, Vec<f64>))| {
            let mut total = vec![0.0; part.width];
            places.iter().zip(sums.chunks(part.width)).for_each(|(&place, sums)| add(&mut total, sums, draws[place]));
            (part.statistic)(&total)
        };
        combine(&parts.iter().zip(&flat).map(value).collect::<Vec<_>>())
    };
    (0..RESAMPLES).filter_map(resample).collect()
}
