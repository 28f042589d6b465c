//! How each run did on the items that appeared before its model's training cut-off, against those that came after.

use anyhow::Result;
use chrono::NaiveDate;

use crate::config::models::Models;
use crate::stats::UnpairedTest;
use crate::tables::results::{CutoffGapRow, GapTest, ScoreRow};
use crate::task::metric::{Metric, Scored};
use crate::task::{self, Task};

/// One run's scores on one task, on the two sides of a cut-off.
struct Sides<'a> {
    cutoff: NaiveDate,
    before: Vec<Scored<'a>>,
    after: Vec<Scored<'a>>,
}

/// The rows of `cutoff_gaps`. `scores` are in the order of their keys.
pub fn gaps(scores: &[ScoreRow], tasks: &[Box<dyn Task>], models: &Models) -> Result<Vec<CutoffGapRow>> {
    let mut rows = Vec::new();
    for of_run in scores.chunk_by(|a, b| a.score_key().run_on_task() == b.score_key().run_on_task()) {
        let Some(cutoff) = models.training_cutoff(&of_run[0].model) else { continue };
        let task = task::named(tasks, &of_run[0].task)?;
        let mut sides = Sides { cutoff, before: Vec::new(), after: Vec::new() };
        for (score, item) in task.scored(of_run) {
            match item.is_after(cutoff) {
                Some(true) => sides.after.push(score),
                Some(false) => sides.before.push(score),
                None => {}
            }
        }
        if !(sides.before.is_empty() && sides.after.is_empty()) {
            rows.extend(task.metrics().iter().map(|metric| gap_row(&of_run[0], metric, &sides)));
        }
    }
    Ok(rows)
}

/// `of_run` is any score of the run.
fn gap_row(of_run: &ScoreRow, metric: &Metric, sides: &Sides) -> CutoffGapRow {
    let before = metric.clustered_sums(&sides.before);
    let after = metric.clustered_sums(&sides.after);
    let (test, method) = if metric.is_rate() {
        (UnpairedTest::of_rates(&before, &after, metric.scale.top().into()), GapTest::Fisher)
    } else {
        (UnpairedTest::of_means(&before, &after), GapTest::Welch)
    };
    let shown = |value| metric.scale.shown(value);
    let top = f64::from(metric.scale.shown_top());
    CutoffGapRow {
        model: of_run.model.clone(),
        run: of_run.run.clone(),
        task: of_run.task.clone(),
        metric: metric.name.to_owned(),
        cutoff: sides.cutoff,
        out_of: metric.scale.shown_top(),
        before: before.value().map(shown),
        n_before: before.n as u32,
        after: after.value().map(shown),
        n_after: after.n as u32,
        gap: before.value().zip(after.value()).map(|(before, after)| shown(before - after)),
        ci_low: test.map(|test| shown(test.interval.low).max(-top)),
        ci_high: test.map(|test| shown(test.interval.high).min(top)),
        p_value: test.map(|test| test.p_value),
        test: test.map(|_| method),
    }
}
