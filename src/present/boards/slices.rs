//! The runs of one task against the slices of one dimension, such as its years.

use std::collections::BTreeSet;

use anyhow::Result;

use super::board::{Board, BoardColumn, BoardRow, Cell};
use super::sets::with_sets;
use crate::law::act::Area;
use crate::present::score_tables::{AnsweredTask, RunFigures};
use crate::task::metric::Metric;
use crate::task::{Dimension, Slice};

/// The values of the dimension `cutoff`, in the order in which they are shown.
const CUTOFF_SIDES: &[&str] = &["before", "after"];

/// Each run's figure in a task's first metric, for each value of a dimension.
pub struct SliceTable<'a> {
    answered: &'a AnsweredTask<'a>,
    dimension: Dimension,
    pub metric: Metric,
    /// The value of each column, such as `2024`.
    pub values: Vec<&'a str>,
    pub lines: Vec<RunFigures<'a>>,
}

impl<'a> SliceTable<'a> {
    /// Returns `None` if no scored item has a value in the dimension.
    pub fn of(answered: &'a AnsweredTask<'a>, dimension: Dimension) -> Result<Option<Self>> {
        let Some(metric) = answered.task.metrics().into_iter().next() else { return Ok(None) };
        Self::of_metric(answered, dimension, metric)
    }

    /// As `of`, for any of the task's metrics.
    pub fn of_metric(answered: &'a AnsweredTask<'a>, dimension: Dimension, metric: Metric) -> Result<Option<Self>> {
        let values = in_shown_order(answered.summary.iter().filter_map(|row| dimension.value_in(&row.slice)).collect());
        if values.is_empty() {
            return Ok(None);
        }
        let slices: Vec<String> = values.iter().map(|value| dimension.slice(value).to_string()).collect();
        let lines = answered.runs_by_slice(metric.name, &slices)?;
        Ok(Some(Self { answered, dimension, metric, values, lines }))
    }

    /// The table as a board, in which `column_of` gives each slice's column.
    pub fn board(&self, column_of: impl Fn(&Slice) -> BoardColumn) -> Result<Board> {
        let task = self.answered.task;
        let id = format!("{}/{}", task.name(), self.dimension);
        let title = format!("{}: {} by {}", task.about().title, self.metric.label, self.dimension.label);
        let columns = self.values.iter().map(|value| column_of(&self.dimension.slice(value))).collect();
        let rows = self.lines.iter().map(|line| self.row(line)).collect();
        let board = Board::new(id, title, columns, rows).out_of(self.metric.scale.shown_top());
        with_sets(board, &self.answered.item_sets())
    }

    pub fn row(&self, line: &RunFigures) -> BoardRow {
        BoardRow::of_run(line.run, line.figures.iter().map(|figure| Cell::of_metric(*figure, &self.metric)).collect())
    }
}

/// Areas of law and the sides of a cutoff have an order of their own. Other values come first, alphabetically.
fn in_shown_order(values: BTreeSet<&str>) -> Vec<&str> {
    let ordered_words = [Area::WORDS, CUTOFF_SIDES].concat();
    let mut values = Vec::from_iter(values);
    values.sort_by_key(|value| ordered_words.iter().position(|word| word == value));
    values
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn before_comes_before_after_and_years_are_in_order() {
        assert_eq!(in_shown_order(["after", "before"].into()), ["before", "after"]);
        assert_eq!(in_shown_order(["2099", "2098"].into()), ["2098", "2099"]);
    }
}
