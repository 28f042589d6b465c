//! Groups the scores by model, run, task and slice, and has each task aggregate its groups.
//! This is the only module that uses polars.

use anyhow::Result;
use polars_core::prelude::{Column, DataFrame, GroupsIndicator};

use crate::tables::results::{ScoreRow, SummaryRow};
use crate::task::{self, Measure, Task};

pub const ALL: &str = "all";

pub fn summarise(scores: &[ScoreRow], tasks: &[Box<dyn Task>]) -> Result<Vec<SummaryRow>> {
    // A score counts once in each slice that its item is in.
    let mut members: Vec<(&ScoreRow, &str)> = Vec::new();
    for score in scores {
        let slices = task::named(tasks, &score.task)?.item(&score.item_id).into_iter().flat_map(|item| &item.slices);
        members.extend(slices.map(String::as_str).chain([ALL]).map(|slice| (score, slice)));
    }
    let keys = ["model", "run", "task", "slice"];
    let column = |(index, name): (usize, &str)| {
        let values: Vec<&str> =
            members.iter().map(|(score, slice)| [&score.model, &score.run, &score.task, *slice][index]).collect();
        Column::new(name.into(), values)
    };
    let frame = DataFrame::new(members.len(), keys.into_iter().enumerate().map(column).collect())?;

    let mut rows = Vec::new();
    for group in frame.group_by_stable(keys)?.get_groups().iter() {
        let mut indexes = match group {
            GroupsIndicator::Idx((_, indexes)) => indexes.to_vec(),
            GroupsIndicator::Slice([first, length]) => (first..first + length).collect(),
        };
        // Sums of floats must not depend on how the groups were found.
        indexes.sort_unstable();
        let Some((first, slice)) = indexes.first().map(|&index| members[index as usize]) else { continue };
        let group: Vec<&ScoreRow> = indexes.iter().map(|&index| members[index as usize].0).collect();
        for Measure { metric, scale, value, n } in task::named(tasks, &first.task)?.aggregate(&group) {
            rows.push(SummaryRow {
                model: first.model.clone(),
                run: first.run.clone(),
                task: first.task.clone(),
                slice: slice.to_owned(),
                metric: metric.to_owned(),
                scale: scale.top(),
                value,
                ci_low: None,
                ci_high: None,
                n: n as u32,
            });
        }
    }
    Ok(rows)
}
