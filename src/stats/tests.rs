//! The expected values are SciPy 1.17's; each test names the call.

use super::*;

fn independent(values: impl IntoIterator<Item = f64>) -> ClusteredSums {
    ClusteredSums::mean((0..).zip(values))
}

fn in_fours(values: impl IntoIterator<Item = f64>) -> ClusteredSums {
    ClusteredSums::mean((0..).zip(values).map(|(index, value)| (index / 4, value)))
}

fn passes(right: u32, all: u32) -> impl Iterator<Item = f64> {
    (0..all).map(move |index| f64::from(index < right))
}

fn first() -> impl Iterator<Item = f64> {
    (0..200).map(|index| f64::from(index * index % 17) / 16.0)
}

fn second() -> impl Iterator<Item = f64> {
    (0..200).map(|index| f64::from(index * 7 % 13) / 14.0)
}

#[track_caller]
fn assert_near(found: Interval, [low, high]: [f64; 2], tolerance: f64) {
    assert!((found.low - low).abs() < tolerance && (found.high - high).abs() < tolerance, "{found:?}");
}

/// `binomtest(k, n).proportion_ci(method="wilson")`
#[test]
fn wilsons_interval() {
    let cases = [
        (57, 80, [0.6053965378701002, 0.8001307570773007]),
        (0, 10, [0.0, 0.27753279986288926]),
        (1, 1, [0.20654931437723745, 1.0]),
        (797, 1050, [0.7322658209446536, 0.7839408583871367]),
    ];
    for (right, all, expected) in cases {
        assert_near(independent(passes(right, all)).wilson(1.0).unwrap(), expected, 1e-9);
        // Saying everything four times is no more evidence.
        assert_near(in_fours(passes(4 * right, 4 * all)).wilson(1.0).unwrap(), expected, 1e-9);
    }
}

/// `bootstrap((a,), np.mean, method="percentile", n_resamples=200_000)`, on the values and on the means of each four
#[test]
fn the_bootstrap_of_a_mean() {
    assert_near(bootstrap(&[&independent(first())], 1.0, |values| values[0]).unwrap(), [0.4515625, 0.5496875], 0.004);
    assert_near(bootstrap(&[&in_fours(first())], 1.0, |values| values[0]).unwrap(), [0.44, 0.55875], 0.004);
    // With no spread it is `binomtest(0, 10).proportion_ci(method="exact")`.
    assert_near(bootstrap(&[&independent([0.0; 10])], 1.0, |values| values[0]).unwrap(), [0.0, 0.3084971078], 1e-9);
}

/// `binomtest(only_first, only_first + only_second)`
#[test]
fn mcnemars_test() {
    for (only_first, only_second, expected) in [(5, 15, 0.04138946533203125), (6, 4, 0.75390625), (0, 0, 1.0)] {
        let first = passes(only_first, only_first + only_second).chain(passes(30, 50));
        let second = passes(only_first, only_first + only_second).map(|value| 1.0 - value).chain(passes(30, 50));
        let found = PairedDifference::between(&independent(first), &independent(second)).unwrap();
        assert!((found.p_value - expected).abs() < 1e-9 && found.method == TestMethod::SignTest, "{found:?}");
    }
}

/// `ttest_rel(a, b)`, on the values and on the means of each four
#[test]
fn the_paired_t_test() {
    let cases = [
        (
            independent(first()),
            independent(second()),
            0.015157574489529374,
            [0.014890600876622972, 0.13778797055194847],
        ),
        (in_fours(first()), in_fours(second()), 0.031976165132784465, [0.006851418887565186, 0.14582715254100628]),
    ];
    for (first, second, p_value, interval) in cases {
        let found = PairedDifference::between(&first, &second).unwrap();
        assert!((found.p_value - p_value).abs() < 1e-9 && found.method == TestMethod::TTest, "{found:?}");
        assert_near(found.interval.unwrap(), interval, 1e-8);
    }
}

#[test]
fn intervals_of_clustered_rates_cover_the_true_rate() {
    let mut random = fastrand::Rng::with_seed(1);
    let covers = |_: &u32| {
        let cluster = |cluster| {
            let ease = if random.bool() { 0.95 } else { 0.45 };
            (0..=cluster % 6).map(|_| (cluster, f64::from(random.f64() < ease))).collect::<Vec<_>>()
        };
        let interval = ClusteredSums::mean((0..100).flat_map(cluster)).wilson(1.0).unwrap();
        (interval.low..=interval.high).contains(&0.7)
    };
    let covered = (0..1000).filter(covers).count();
    assert!((930..=970).contains(&covered), "{covered}");
}
