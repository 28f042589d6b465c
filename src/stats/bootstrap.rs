//! The percentile bootstrap over clusters.

use statrs::statistics::{Data, OrderStatistics};

use super::draws::{BLOCK, RESAMPLES, TimesDrawn, for_each_block};
use super::evidence::{Cluster, ClusteredSums};
use super::interval::{Interval, ROUNDING_ERROR, UPPER_QUANTILE};

/// Sums of whole numbers up to this are exact in a float, in any order.
const GREATEST_EXACT_TERM: f64 = 1e6;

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
    let columns: Vec<SumColumn> = parts.iter().flat_map(|part| SumColumn::all_of(part, &clusters)).collect();
    let mut sums_by_resample = vec![0.0; BLOCK * columns.len()];
    let mut part_values = vec![None; parts.len()];
    let mut values = Vec::with_capacity(RESAMPLES);
    for_each_block(clusters.len(), &mut |block| {
        for (place, column) in columns.iter().enumerate() {
            for (resample, sum) in column.totals(block).into_iter().enumerate() {
                sums_by_resample[resample * columns.len() + place] = sum;
            }
        }
        for mut sums in sums_by_resample.chunks(columns.len()) {
            for (part, value) in parts.iter().zip(&mut part_values) {
                let (of_part, of_others) = sums.split_at(part.width);
                *value = (part.statistic)(of_part);
                sums = of_others;
            }
            values.extend(combine(&part_values));
        }
    });
    values
}

/// The clusters that any of the parts has, in order.
fn clusters_of(parts: &[&ClusteredSums]) -> Vec<Cluster> {
    let mut clusters: Vec<Cluster> = parts.iter().flat_map(|part| part.clusters.iter().copied()).collect();
    clusters.sort();
    clusters.dedup();
    clusters
}

/// One of the sums of one part, cluster by cluster, with as few terms as give the same total to the bit.
struct SumColumn {
    /// What every resample's total starts from.
    start: f64,
    /// The position of a cluster among those of all parts, and what each draw of it adds. None adds 0.
    terms: Vec<(usize, f64)>,
}

impl SumColumn {
    fn all_of(part: &ClusteredSums, all_clusters: &[Cluster]) -> impl Iterator<Item = Self> {
        let position_of = |cluster: &Cluster| all_clusters.partition_point(|other| other < cluster);
        let positions: Vec<usize> = part.clusters.iter().map(position_of).collect();
        (0..part.width).map(move |place| {
            let mut by_cluster = vec![0.0; all_clusters.len()];
            for (&position, sums) in positions.iter().zip(part.by_cluster()) {
                by_cluster[position] = sums[place];
            }
            Self::of(&by_cluster)
        })
    }

    /// Counts are mostly 1. As there are as many draws as clusters, only their differences from 1 need be added.
    fn of(by_cluster: &[f64]) -> Self {
        let are_whole = by_cluster.iter().all(|sum| sum.abs() <= GREATEST_EXACT_TERM && f64::from(*sum as i32) == *sum);
        let count = |value: f64| by_cluster.iter().filter(|sum| **sum == value).count();
        let usual = if are_whole && count(1.0) > count(0.0) { 1.0 } else { 0.0 };
        let terms = by_cluster.iter().map(|sum| sum - usual).enumerate().filter(|(_, term)| *term != 0.0);
        Self { start: usual * by_cluster.len() as f64, terms: terms.collect() }
    }

    /// The total in each resample of a block, where each cluster counts as many times as it was drawn.
    fn totals(&self, block: &[TimesDrawn]) -> [f64; BLOCK] {
        let mut totals = [self.start; BLOCK];
        for &(position, term) in &self.terms {
            // `zip` is not always inlined, and this loop then takes twice as long.
            let times_drawn = &block[position];
            for (resample, total) in totals.iter_mut().enumerate() {
                *total += f64::from(i32::from(times_drawn[resample])) * term;
            }
        }
        totals
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The mean in each resample, one draw at a time.
    fn plainly_resampled(mean: &ClusteredSums) -> Vec<f64> {
        let mut random = fastrand::Rng::with_seed(0);
        let count = mean.clusters.len();
        let resample = |_| {
            let mut times_drawn = vec![0.0; count];
            (0..count).for_each(|_| times_drawn[random.u32(..count as u32) as usize] += 1.0);
            let total = |place: usize| {
                mean.by_cluster().zip(&times_drawn).map(|(sums, times)| times * sums[place]).sum::<f64>()
            };
            total(0) / total(1)
        };
        (0..RESAMPLES).map(resample).collect()
    }

    #[test]
    fn shared_draws_and_fewer_terms_change_no_bit() {
        let fractions = (0..30_u32).map(|index| ((index % 23).into(), f64::from(index % 7) / 7.0));
        let mostly_ones = (0..23_u32).map(|index| (index.into(), f64::from(index % 5 != 0)));
        for mean in [ClusteredSums::mean(fractions), ClusteredSums::mean(mostly_ones)] {
            assert_eq!(resampled(&[&mean], |values| values[0]), plainly_resampled(&mean));
        }
    }
}
