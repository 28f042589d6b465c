//! A router beside the fixed models, and whether it beat the best of them.

use anyhow::Result;

use super::board::{Board, BoardRow, Cell, Figure, explained_columns};
use super::item_filter::ItemFilter;
use super::paired::P_VALUE;
use super::runs::{RUN_DATE, VERSION, date_cell, version_cell};
use crate::present::frame::{Joined, frame};
use crate::present::score_tables::ScoreTables;
use crate::score::run_name::RunName;
use crate::stats::CONFIDENCE;
use crate::tables::results::{RoutingRow, RunRow};
use crate::text::display::{counted, dollars};

/// A row of `routing`, with the row of `runs` for the router or fixed model that it describes.
type RoutingWithRun<'a> = Joined<'a, 'a, RoutingRow, RunRow>;

/// Two boards for each router and each shown task: quality, and cost with quality per dollar, a scale of its own.
pub fn routing_boards(tables: &ScoreTables, is_shown: impl Fn(&str) -> bool) -> Result<Vec<[Board; 2]>> {
    let runs = frame!(&tables.runs; model, run, task);
    let shown_rows = tables.routing.iter().filter(|row| is_shown(&row.task));
    let mut boards = Vec::new();
    for rows in frame!(shown_rows; router, router_run, task).groups()? {
        let router = RunName::new(&rows[0].router, &rows[0].router_run);
        let rows = frame!(rows; model, run, task).join(&runs)?;
        boards.push([quality_board(&router, &rows), cost_board(&router, &rows)]);
    }
    Ok(boards)
}

fn quality_board(router: &RunName, rows: &[RoutingWithRun]) -> Board {
    let RoutingRow { task, items, metric, out_of, .. } = rows[0].row;
    let id = format!("routing/{router}/{task}/quality");
    let title = format!("{router} on {} of {task}", counted(*items as usize, "item"));
    let columns = explained_columns(&[
        (&metric.replace('_', " "), "The task's first mark, on the items that the router answered."),
        ("the router's lead", "The router's figure less this model's, with a 95% interval."),
        ("p", P_VALUE),
    ]);
    let mut board = Board::new(id, title, columns, board_rows(rows, |row, _| quality_cells(row))).out_of(*out_of);
    board.add_note(note_on_best_model(router, rows));

    let routes = rows.iter().flat_map(|joined| &joined.row.routes);
    let routes: Vec<String> = routes.map(|route| format!("{} to {}", route.requests, route.model)).collect();
    if !routes.is_empty() {
        board.add_note(format!("It sent {}.", routes.join(", ")));
    }
    board
}

fn cost_board(router: &RunName, rows: &[RoutingWithRun]) -> Board {
    let task = &rows[0].row.task;
    let id = format!("routing/{router}/{task}/cost");
    let title = format!("{router} on {task}: quality per dollar");
    let columns = explained_columns(&[
        VERSION,
        RUN_DATE,
        ("cost of a task", "The mean price of one item, in US dollars."),
        ("quality per dollar", "The figure in the table above, divided by that price."),
    ]);
    let mut board = Board::new(id, title, columns, board_rows(rows, cost_cells));
    board.add_note("The cost counts every billable token, the router's own too. An unknown cost gives a blank.");
    board
}

fn board_rows(rows: &[RoutingWithRun], cells_of: fn(&RoutingRow, &RunRow) -> Vec<Cell>) -> Vec<BoardRow> {
    let mut board_rows = Vec::new();
    for joined in rows {
        let routers_items =
            ItemFilter::default().with("also", RunName::new(&joined.row.router, &joined.row.router_run));
        for run in &joined.matches {
            board_rows.push(BoardRow::of_run(run, cells_of(joined.row, run)).resting_on(&routers_items));
        }
    }
    board_rows
}

fn quality_cells(row: &RoutingRow) -> Vec<Cell> {
    let interval = match (row.ci_low, row.ci_high) {
        (Some(low), Some(high)) => Some([low, high]),
        _ => None,
    };
    vec![
        row.quality.map_or_else(Cell::blank, |value| Cell::of_figure(Figure { value, interval: None, n: row.items })),
        row.difference.map_or_else(Cell::blank, |lead| Cell::difference(lead, interval)),
        row.p_value.map_or_else(Cell::blank, Cell::p_value),
    ]
}

fn cost_cells(row: &RoutingRow, run: &RunRow) -> Vec<Cell> {
    let cost = row.cost_usd.map_or_else(Cell::blank, |cost| Cell::number(dollars(cost)));
    let quality_per_dollar = match (row.quality_per_dollar, row.quality, row.cost_usd) {
        (Some(quotient), Some(quality), Some(cost)) => {
            Cell::number(format!("{quotient:.0}")).worked_out(format!("{quality:.1} / {}", dollars(cost)))
        }
        _ => Cell::blank(),
    };
    vec![version_cell(run), date_cell(run), cost, quality_per_dollar]
}

/// A fixed model that was tested against the router.
struct RivalModel {
    run_name: RunName,
    quality: f64,
    lead_of_router: f64,
    p_value: f64,
}

impl RivalModel {
    fn of(row: &RoutingRow) -> Option<Self> {
        Some(Self {
            run_name: RunName::new(&row.model, &row.run),
            quality: row.quality?,
            lead_of_router: row.difference?,
            p_value: row.p_value?,
        })
    }
}

/// Says whether the router beat the best of the fixed models.
fn note_on_best_model(router: &RunName, rows: &[RoutingWithRun]) -> String {
    let rivals = rows.iter().filter_map(|joined| RivalModel::of(joined.row));
    let Some(best) = rivals.max_by(|first, second| first.quality.total_cmp(&second.quality)) else {
        return format!(
            "No fixed model was scored in the same way on all the requests of {router}, so it cannot be compared."
        );
    };
    let is_clear = best.p_value < 1.0 - CONFIDENCE;
    if !is_clear {
        format!("The router did not beat the best single model, {}: there is no clear difference.", best.run_name)
    } else if best.lead_of_router > 0.0 {
        format!("The router beat the best single model, {}.", best.run_name)
    } else {
        format!("The router did not beat the best single model, {}: it did worse.", best.run_name)
    }
}
