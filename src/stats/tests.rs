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

/// `fisher_exact([[a, n - a], [b, m - b]])`
#[test]
fn independent_rates_get_fishers_exact_test() {
    let cases = [
        ((8, 10, 3, 12), 0.029973122852379817),
        ((2400, 3000, 335, 450), 0.008706024429424303),
        ((90, 100, 0, 1), 0.1089108910891089),
        ((5, 5, 7, 7), 1.0),
    ];
    for ((a, n, b, m), expected) in cases {
        let test = UnpairedTest::of_rates(&independent(passes(a, n)), &independent(passes(b, m)), 1.0).unwrap();
        assert!((test.p_value - expected).abs() < 1e-8, "{a} of {n}: {test:?}");
    }
}

#[test]
fn repeats_of_the_same_items_make_no_gap_clearer() {
    let repeated = |right: u32, all: u32| in_fours(passes(4 * right, 4 * all));
    let once = UnpairedTest::of_rates(&independent(passes(8, 10)), &independent(passes(3, 12)), 1.0).unwrap();
    let often = UnpairedTest::of_rates(&repeated(8, 10), &repeated(3, 12), 1.0).unwrap();
    assert!((once.p_value - often.p_value).abs() < 1e-12);
    assert_near(often.interval, [once.interval.low, once.interval.high], 1e-9);
}

/// `ttest_ind(first, second[:50], equal_var=False)`
#[test]
fn means_get_welchs_test_unless_they_are_of_few_clusters() {
    let test = UnpairedTest::of_means(&independent(first()), &independent(second().take(50))).unwrap();
    assert!((test.p_value - 0.07935699368399193).abs() < 1e-8, "{test:?}");
    assert_near(test.interval, [-0.009625448022493543, 0.17087544802249366], 1e-6);
    assert!(UnpairedTest::of_means(&independent(first()), &in_fours(second().take(50))).is_none());
}

/// Twins agree with each other, and both sides have the same true rate.
#[test]
fn a_gap_is_seldom_called_clear_where_there_is_none() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut side = |clusters: u64, largest: usize| {
        let twins = |cluster| std::iter::repeat_n((cluster, f64::from(random.f64() < 0.7)), random.usize(1..=largest));
        ClusteredSums::mean((0..clusters).flat_map(twins))
    };
    let p_values = (0..400).map(|_| UnpairedTest::of_rates(&side(150, 6), &side(40, 3), 1.0).unwrap().p_value);
    let false_alarms = p_values.filter(|p_value| *p_value < 1.0 - CONFIDENCE).count();
    assert!((4..=28).contains(&false_alarms), "{false_alarms} of 400");
}
