//! Each run on the items from before its model's training cut-off, against those from after it.

use super::board::{Board, BoardColumn, BoardRow, Cell, Figure};
use super::item_filter::ItemFilter;
use super::sets::insert_setup_column;
use crate::present::score_tables::{AnsweredTask, RunSet};
use crate::stats::{CONFIDENCE, FEWEST_CLUSTERS_FOR_WELCH};
use crate::tables::results::{CutoffGapRow, RunRow};
use crate::task::Dimension;
use crate::task::metric::{Metric, MetricGroup};

/// A board for each leading metric, or none if no model of the task has a cut-off.
pub fn cutoff_boards(answered: &AnsweredTask) -> Vec<Board> {
    let metrics = answered.shown.leading_metrics(answered.task);
    metrics.iter().filter_map(|metric| cutoff_board(answered, metric)).collect()
}

fn cutoff_board(answered: &AnsweredTask, metric: &Metric) -> Option<Board> {
    let gaps: Vec<&CutoffGapRow> =
        answered.cutoff_gaps.iter().copied().filter(|gap| gap.metric == metric.name).collect();
    let gap_of = |run: &RunRow| gaps.iter().copied().find(|gap| gap.model == run.model && gap.run == run.run);
    let lines: Vec<(&RunRow, &CutoffGapRow)> =
        answered.runs.iter().filter_map(|&run| Some((run, gap_of(run)?))).collect();
    if lines.is_empty() {
        return None;
    }
    let id = format!("{}/cutoff_gap/{}", answered.task.name(), metric.name);
    let title = format!("{}: {} before and after the training cut-off", answered.task.about().title, metric.label);
    let rows = lines.iter().map(|(run, gap)| BoardRow::of_run(run, cells(metric, gap))).collect();
    let mut board = Board::new(id, title, columns(), rows).out_of(metric.scale.shown_top());
    insert_setup_column(&mut board, &Vec::from_iter(lines.iter().map(|(run, _)| RunSet::of([*run]))));

    board.add_note(if metric.is_rate() {
        "The gap is tested by Fisher's exact test. Near-duplicates and repeats count for less than unrelated items."
            .to_owned()
    } else {
        format!(
            "The gap is tested by Welch's test, which needs {FEWEST_CLUSTERS_FOR_WELCH} unrelated items on each side."
        )
    });
    board.add_note(
        "Doing better before the cut-off may mean that the model learnt those items, \
         but also that the later ones are harder or rest on newer law.",
    );
    if lines.len() < answered.runs.len() {
        board.add_note("A model with no `training_cutoff` in pipelines/models.toml has no row.");
    }
    Some(board)
}

fn columns() -> Vec<BoardColumn> {
    vec![
        BoardColumn::explained("cut-off", "The last day that the model's training data may cover."),
        BoardColumn::explained("before", "The figure on the items that first appeared up to that day."),
        BoardColumn::explained("after", "The figure on the items that first appeared later."),
        BoardColumn::explained("gap", "Before less after, with a 95% interval."),
        BoardColumn::explained("p", "How often chance alone would give so large a gap."),
        BoardColumn::explained("verdict", "A gap is clear if p is below 0.05."),
    ]
}

fn cells(metric: &Metric, gap: &CutoffGapRow) -> Vec<Cell> {
    let items = ItemFilter::default().with("mark", metric.name);
    let side = |name: &str, value: Option<f64>, n: u32| {
        let Some(value) = value else { return Cell::blank() };
        let cell = Cell::of_figure(Figure { value, interval: None, n }).worked_out(format!("n = {n}"));
        cell.showing_count_unless(None).resting_on(items.clone().with(Dimension::CUTOFF.name, name))
    };
    let interval = gap.ci_low.zip(gap.ci_high).map(<[f64; 2]>::from);
    vec![
        Cell::text(gap.cutoff),
        side("before", gap.before, gap.n_before),
        side("after", gap.after, gap.n_after),
        gap.gap.map_or_else(Cell::blank, |value| Cell::difference(value, interval).resting_on(items.clone())),
        gap.p_value.map_or_else(Cell::blank, Cell::p_value),
        Cell::text(verdict(metric, gap)),
    ]
}

fn verdict(metric: &Metric, row: &CutoffGapRow) -> &'static str {
    match (row.gap, row.p_value) {
        (Some(gap), Some(p_value)) if p_value < 1.0 - CONFIDENCE => {
            let is_better_before = (gap > 0.0) != (metric.group == MetricGroup::Faults);
            if is_better_before { "better before" } else { "better after" }
        }
        (Some(_), Some(_)) => "no clear gap",
        (Some(_), None) => "not tested",
        (None, _) if row.before.is_some() => "nothing after",
        (None, _) if row.after.is_some() => "nothing before",
        (None, _) => "not marked",
    }
}
