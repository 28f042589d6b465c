//! What is known of each run beside its scores: its version, date, endings and cost.

use std::collections::BTreeSet;

use super::board::{Board, BoardRow, Cell, explained_columns};
use super::item_filter::ItemFilter;
use crate::present::score_tables::AnsweredTask;
use crate::stats::ratio;
use crate::tables::results::RunRow;
use crate::text::display::dollars;

pub const VERSION: (&str, &str) = ("version", "The model's version, as its server reported it.");
pub const RUN_DATE: (&str, &str) = ("run date", "The days on which the replies arrived. An import has none.");
pub const COST: (&str, &str) = ("cost of a reply", "The mean price of a scored reply in US dollars, if it is known.");

const COLUMNS: [(&str, &str); 10] = [
    VERSION,
    RUN_DATE,
    ("unreadable", "The replies in which no answer could be found."),
    ("truncated", "The replies that were cut short, as by a limit of tokens."),
    ("refused", "The requests that the model or its provider declined."),
    ("too long", "The prompts that did not fit the model's context."),
    ("failed", "The requests that got no reply, as the network or the server failed."),
    COST,
    ("thinking tokens of a reply", "The mean number of tokens spent on hidden reasoning."),
    ("seconds for a reply", "The mean time of a reply, where a program or an import gives it."),
];

pub fn run_board(answered: &AnsweredTask) -> Board {
    let id = format!("{}/runs", answered.task.name());
    let title = format!("{}: the runs", answered.task.about().title);
    let rows = answered.runs.iter().map(|run| run_row(run)).collect();
    let mut board = Board::new(id, title, explained_columns(&COLUMNS), rows);
    board.is_detail = true;
    board.add_note("A failed request is the network's doing and is not scored. The other endings are scored.");
    board
}

fn run_row(run: &RunRow) -> BoardRow {
    let mut cells = vec![version_cell(run), date_cell(run)];
    for (ending, count) in counts_of_endings(run) {
        let items = ItemFilter::default().with("ending", ending.replace(' ', "_"));
        cells.push(Cell::share(count as usize, run.requests as usize).resting_on(items));
    }
    cells.push(cost_cell(run));
    let thinking_tokens = run.reasoning_tokens.and_then(|total| ratio(total as f64, scored_reply_count(run).into()));
    cells.push(thinking_tokens.map_or_else(Cell::blank, |tokens| Cell::number(format!("{tokens:.0}"))));
    cells.push(run.mean_latency_seconds.map_or_else(Cell::blank, |seconds| Cell::number(format!("{seconds:.2}"))));
    BoardRow::of_run(run, cells)
}

/// Each way in which a request can end other than with an answer, and how many did.
pub fn counts_of_endings(run: &RunRow) -> [(&'static str, u32); 5] {
    [
        ("unreadable", run.unreadable),
        ("truncated", run.truncated),
        ("refused", run.refused),
        ("too long", run.too_long),
        ("failed", run.failed),
    ]
}

/// Names the runs that thought before they answered, if the others of the board are not known to have.
pub fn note_on_thinking(runs: &[&RunRow]) -> Option<String> {
    let thinking = runs.iter().filter(|run| run.reasoning_tokens.is_some_and(|tokens| tokens > 0));
    let names: Vec<String> = thinking.map(|run| run.run_name().to_string()).collect();
    if names.is_empty() || names.len() == runs.len() {
        return None;
    }
    Some(format!("Only these report tokens spent on thinking: {}.", names.join(", ")))
}

/// The number of items to which the run has a scored reply.
pub fn item_count_cell(run: &RunRow) -> Cell {
    let cell = Cell::number(run.items);
    if run.failed > 0 { cell.resting_on(ItemFilter::default().with("reply", "scored")) } else { cell }
}

pub fn scored_reply_count(run: &RunRow) -> u32 {
    run.requests - run.failed
}

/// The versions of the model that the server reported.
pub fn version_cell(run: &RunRow) -> Cell {
    if run.model_versions.is_empty() { Cell::blank() } else { Cell::text(run.model_versions.join(", ")) }
}

/// The day of the run, or its first and last: `2099-09-26 to 2099-09-27`.
pub fn date_cell(run: &RunRow) -> Cell {
    let times = [run.started_at, run.ended_at].into_iter().flatten();
    let days: BTreeSet<String> = times.map(|time| time.date_naive().to_string()).collect();
    if days.is_empty() { Cell::blank() } else { Cell::text(Vec::from_iter(days).join(" to ")) }
}

/// The mean cost of a scored reply in US dollars, if it is known.
pub fn cost_of_a_reply(run: &RunRow) -> Option<f64> {
    ratio(run.cost_usd?, scored_reply_count(run).into())
}

pub fn cost_cell(run: &RunRow) -> Cell {
    let (Some(total_cost), Some(mean_cost)) = (run.cost_usd, cost_of_a_reply(run)) else { return Cell::blank() };
    Cell::number(dollars(mean_cost)).worked_out(format!("{} / {}", dollars(total_cost), scored_reply_count(run)))
}
