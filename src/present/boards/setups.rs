//! One model's set-ups side by side: what each gains, what it costs, and where its misses come from.

use anyhow::Result;

use super::board::{Board, BoardColumn, BoardRow, Cell};
use super::item_filter::ItemFilter;
use super::paired::P_VALUE;
use super::runs::{cost_cell, item_count_cell};
use super::sets::{setup_cell, setup_column};
use crate::config::suites::ALL;
use crate::present::frame::frame;
use crate::present::score_tables::ScoreTables;
use crate::score::run_name::RunName;
use crate::tables::results::{MissKind, RunRow, SetupRow, SummaryRow};
use crate::task::metric::Metric;
use crate::task::{self, Task};

/// A board for each model on each shown task, where `setups` has rows of it.
pub fn setup_boards(tables: &ScoreTables, is_shown: impl Fn(&str) -> bool) -> Result<Vec<Board>> {
    let shown_rows = tables.setups.iter().filter(|row| is_shown(&row.task));
    let mut boards = Vec::new();
    for mut rows in frame!(shown_rows; task, model).sorted_groups()? {
        rows.sort_by_key(|row| (row.run != row.reference_run, &row.run));
        let task = task::named(&tables.tasks, &rows[0].task)?;
        if let Some(metric) = task.metrics().first() {
            boards.push(setup_board(tables, task, metric, &rows)?);
        }
    }
    Ok(boards)
}

fn setup_board(tables: &ScoreTables, task: &dyn Task, metric: &Metric, rows: &[&SetupRow]) -> Result<Board> {
    let SetupRow { model, reference_run, .. } = rows[0];
    let is_of_board =
        |figure: &&SummaryRow| figure.model == *model && figure.slice == ALL && figure.metric == metric.name;
    let figures = frame!(tables.summary.iter().filter(is_of_board); model, run, task);
    let lines = frame!(rows.iter().copied(); model, run, task);
    let mut board_rows = Vec::new();
    for (with_run, with_figure) in
        lines.join(&frame!(&tables.runs; model, run, task))?.iter().zip(lines.join(&figures)?)
    {
        if let Some(run) = with_run.matches.first() {
            let figure = Cell::of_metric(with_figure.matches.first().copied(), metric);
            board_rows.push(BoardRow::of_run(run, cells(with_run.row, run, figure)));
        }
    }

    let id = format!("{}/setups/{model}", task.name());
    let title = format!("{}: the set-ups of {model}", task.about().title);
    let mut board =
        Board::new(id, title, columns(metric), board_rows).out_of(metric.scale.shown_top()).with_corner("run");
    if rows.len() > 1 {
        let reference = RunName::new(model, reference_run);
        board.add_note(format!("Each gain is over {reference}, on the items that both answered, with a paired test."));
    }
    board.notes.extend(rows.iter().flat_map(|row| notes_on(row)));
    Ok(board)
}

/// Says where a figure tells more of the workspace or the server than of the model.
fn notes_on(row: &SetupRow) -> Vec<String> {
    let run_name = RunName::new(&row.model, &row.run);
    let mut notes = Vec::new();
    // An unknown set-up may have searched statutes of its own.
    if row.not_held > 0 && row.setup.is_some() {
        let (not_held, unfound) = (row.not_held, row.checked - row.found);
        notes.push(format!(
            "{run_name}: for {not_held} of the {unfound} without the gold provision, the workspace has no text of it."
        ));
    }
    if row.tool_calls == Some(0.0) {
        notes.push(format!(
            "{run_name} called no tool. A server drops the tools if the model's chat template has none."
        ));
    }
    notes
}

fn columns(metric: &Metric) -> Vec<BoardColumn> {
    vec![
        setup_column(),
        BoardColumn::of_metric(metric),
        BoardColumn::explained("items", "The number of items to which the run has a scored reply."),
        BoardColumn::explained("gain", "This run less the first row's, with a 95% interval."),
        BoardColumn::explained("p", P_VALUE),
        BoardColumn::explained("cost of a reply", "With tools, of all its turns."),
        BoardColumn::explained("calls", "The mean number of calls of tools for a reply."),
        BoardColumn::explained("gold found", "The key's first provision was among those shown or retrieved."),
        BoardColumn::explained("not found", "The misses for which that provision was not found."),
        BoardColumn::explained("misread", "The misses although that provision was found."),
    ]
}

fn cells(row: &SetupRow, run: &RunRow, figure: Cell) -> Vec<Cell> {
    let interval = row.ci_low.zip(row.ci_high).map(<[f64; 2]>::from);
    let gain = match (row.difference, row.shared_items) {
        (Some(gain), Some(shared)) if shared == run.items => Cell::difference(gain, interval),
        (Some(gain), Some(shared)) => {
            Cell::difference(gain, interval).worked_out(format!("on {shared}")).showing_calculation()
        }
        _ => Cell::blank(),
    };
    let shared_items = ItemFilter::default().with("also", RunName::new(&row.model, &row.reference_run));
    let misses = |count: u32, kind: MissKind| match row.checked {
        0 => Cell::blank(),
        _ => Cell::text(count).resting_on(ItemFilter::default().with("miss", kind)),
    };
    vec![
        setup_cell(row.setup.as_deref()),
        figure,
        item_count_cell(run),
        gain.resting_on(shared_items),
        row.p_value.map_or_else(Cell::blank, Cell::p_value),
        cost_cell(run),
        row.tool_calls.map_or_else(Cell::blank, |calls| Cell::number(format!("{calls:.1}"))),
        Cell::share(row.found as usize, row.checked as usize).resting_on(ItemFilter::default().with("gold", "found")),
        misses(row.not_found, MissKind::NotFound),
        misses(row.misread, MissKind::Misread),
    ]
}
