//! Groups each run's scores by slice, and measures each group. This is the only module that uses polars.

use anyhow::Result;
use chrono::NaiveDate;
use polars_core::prelude::{Column, DataFrame, GroupsIndicator};
use rayon::prelude::*;

use super::SUITE_METRIC;
use super::suite::Grid;
use crate::config::models::{Models, is_router};
use crate::config::suites::ALL;
use crate::tables::results::{ScoreRow, SummaryRow};
use crate::task::metric::{Measure, Scored};
use crate::task::{self, Item, Task};

/// `scores` are in the order of their keys.
pub fn summarise(
    scores: &[ScoreRow],
    tasks: &[Box<dyn Task>],
    grids: &[Grid],
    models: &Models,
) -> Result<Vec<SummaryRow>> {
    let of_run = |scores: &[ScoreRow]| {
        let ScoreRow { model, run, .. } = &scores[0];
        let row = |task: &str, slice: &str, metric: &str, Measure { scale, value, interval, n }| SummaryRow {
            model: model.clone(),
            run: run.clone(),
            task: task.to_owned(),
            slice: slice.to_owned(),
            metric: metric.to_owned(),
            scale: scale.top(),
            value,
            ci_low: interval.map(|interval| interval.low),
            ci_high: interval.map(|interval| interval.high),
            n: n as u32,
        };
        let (mut rows, cutoff) = (Vec::new(), models.training_cutoff(model));
        for scores in scores.chunk_by(|a, b| a.task == b.task) {
            let task = task::named(tasks, &scores[0].task)?;
            let (metrics, slices) = (task.metrics(), slices(&task.scored(scores), cutoff)?);
            rows.par_extend(slices.par_iter().flat_map(|(slice, group)| {
                metrics.par_iter().map(|metric| row(task.name(), slice, metric.name, metric.measure(group)))
            }));
        }
        for grid in grids.iter().filter(|_| !is_router(model)) {
            rows.extend(
                grid.measure(scores)
                    .into_iter()
                    .map(|(slice, measure)| row(&grid.suite.name, &slice, SUITE_METRIC, measure)),
            );
        }
        Ok(rows)
    };
    let runs: Vec<&[ScoreRow]> = scores.chunk_by(|a, b| (&a.model, &a.run) == (&b.model, &b.run)).collect();
    Ok(runs.into_par_iter().map(of_run).collect::<Result<Vec<_>>>()?.concat())
}

/// A score counts once in each slice that its item is in. The whole comes first, even if it is empty.
fn slices<'a>(scored: &[(Scored<'a>, &'a Item)], cutoff: Option<NaiveDate>) -> Result<Vec<(&'a str, Vec<Scored<'a>>)>> {
    let (mut names, mut members) = (Vec::new(), Vec::new());
    for &(score, item) in scored {
        let side = |(cutoff, seen)| if seen > cutoff { "cutoff=after" } else { "cutoff=before" };
        names.extend(item.slices.iter().map(String::as_str).chain(cutoff.zip(item.first_seen).map(side)));
        members.resize(names.len(), score);
    }
    let frame = DataFrame::new(names.len(), vec![Column::new("slice".into(), &names)])?;
    let mut slices = vec![(ALL, scored.iter().map(|(score, _)| *score).collect())];
    for group in frame.group_by_stable(["slice"])?.get_groups().iter() {
        let mut indexes = match group {
            GroupsIndicator::Idx((_, indexes)) => indexes.to_vec(),
            GroupsIndicator::Slice([first, length]) => (first..first + length).collect(),
        };
        // Sums of floats must not depend on how the groups were found.
        indexes.sort_unstable();
        let group = indexes.iter().map(|&index| members[index as usize]).collect();
        slices.extend(indexes.first().map(|&first| (names[first as usize], group)));
    }
    Ok(slices)
}
