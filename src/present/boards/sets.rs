//! Says which rows of a board are comparable, and ranks each among those.
//!
//! Each function takes the [`RunSet`] of each row. Runs of different set-ups are never of one set.

use std::collections::BTreeSet;

use anyhow::Result;

use super::board::{Board, BoardColumn, Cell};
use crate::config::setups::CLOSED;
use crate::present::frame::Frame;
use crate::present::score_tables::RunSet;

/// Figures that differ by no more than this are equal, as the difference comes from rounding.
pub const TIE: f64 = 1e-9;
const LETTERS: usize = 26;

/// The column that names each row's set-up.
pub fn setup_column() -> BoardColumn {
    let meaning = "What the model was given beside the question. closed: nothing. oracle: the key's provision. \
        retrieval: the hits of a search in the statutes. tools: a way to look provisions up. \
        unknown: the replies were imported, or came from a program.";
    BoardColumn::of_standing("set-up", meaning)
}

/// Puts columns first that name each row's set-up and its set, where the rows differ in them.
pub fn with_sets(mut board: Board, item_sets: &[RunSet]) -> Result<Board> {
    insert_set_column(&mut board, &rows_of_each_set(item_sets)?, item_sets);
    insert_setup_column(&mut board, item_sets);
    Ok(board)
}

/// As `with_sets`, with a column that ranks each row's first figure within its set.
pub fn with_sets_and_ranks(mut board: Board, item_sets: &[RunSet]) -> Result<Board> {
    insert_rank_column(&mut board, &rows_of_each_set(item_sets)?);
    if setup_count(item_sets) > 1 {
        board.add_note("A run is ranked only among those of its own set-up.");
    }
    with_sets(board, item_sets)
}

/// The name of a set-up as a cell shows it.
pub fn setup_cell(setup: Option<&str>) -> Cell {
    Cell::text(setup.unwrap_or("unknown"))
}

fn rows_of_each_set(item_sets: &[RunSet]) -> Result<Vec<Vec<usize>>> {
    let sets = Frame::new(item_sets).key("setup", |set| set.setup.as_deref().unwrap_or_default());
    sets.key("likeness", |set| &set.likeness).grouped_positions()
}

fn setup_count(item_sets: &[RunSet]) -> usize {
    item_sets.iter().map(|set| &set.setup).collect::<BTreeSet<_>>().len()
}

/// Does nothing if every run is closed, or if the set-up of none is known.
pub fn insert_setup_column(board: &mut Board, item_sets: &[RunSet]) {
    let is_open_book = |set: &RunSet| set.setup.as_ref().is_some_and(|setup| setup != CLOSED);
    if setup_count(item_sets) <= 1 && !item_sets.iter().any(is_open_book) {
        return;
    }
    for (row, set) in board.rows.iter_mut().zip(item_sets) {
        row.cells.insert(0, setup_cell(set.setup.as_deref()));
    }
    board.columns.insert(0, setup_column());
}

fn insert_rank_column(board: &mut Board, sets: &[Vec<usize>]) {
    let first_figures: Vec<Option<f64>> =
        board.rows.iter().map(|row| row.cells.first().and_then(Cell::value)).collect();
    for set in sets {
        let figures_of_set: Vec<f64> = set.iter().filter_map(|&row| first_figures[row]).collect();
        for &row in set {
            board.rows[row].cells.insert(0, rank_cell(first_figures[row], &figures_of_set));
        }
    }
    let meaning = "The place of the row's first figure among the runs of the same set-up that answered the same items. \
        A rank does not show that a difference is real.";
    board.columns.insert(0, BoardColumn::of_standing("rank", meaning));
}

/// A figure's place in its set, such as `2 of 5`. One that stands alone has none.
fn rank_cell(figure: Option<f64>, figures_of_set: &[f64]) -> Cell {
    match figure {
        Some(figure) if figures_of_set.len() > 1 => {
            let better_count = figures_of_set.iter().filter(|other| **other > figure + TIE).count();
            Cell::text(format!("{} of {}", better_count + 1, figures_of_set.len()))
        }
        _ => Cell::blank(),
    }
}

/// Does nothing if the set-ups alone tell the sets apart.
fn insert_set_column(board: &mut Board, sets: &[Vec<usize>], item_sets: &[RunSet]) {
    if sets.len() <= setup_count(item_sets) {
        return;
    }
    for (index, set) in sets.iter().enumerate() {
        for &row in set {
            board.rows[row].cells.insert(0, Cell::text(set_name(index)));
        }
    }
    let meaning = "Runs with the same letter answered the same items, and were asked and judged alike.";
    board.columns.insert(0, BoardColumn::of_standing("set", meaning));
    board.add_note(
        "The models answered different items, or were not asked or judged alike. \
         Only those of one set are comparable, and ranked together.",
    );
}

/// Names the sets `A` to `Z`, and then `A2` to `Z2`.
fn set_name(index: usize) -> String {
    let letter = char::from(b'A' + (index % LETTERS) as u8);
    if index < LETTERS { letter.to_string() } else { format!("{letter}{}", index / LETTERS + 1) }
}

#[cfg(test)]
mod tests {
    use super::super::board::{BoardRow, Figure, plain_columns};
    use super::*;

    #[test]
    fn rows_are_ranked_only_within_their_set_and_ties_share_a_rank() {
        let row = |value| BoardRow::named("smok", vec![Cell::of_figure(Figure { value, interval: None, n: 1 })]);
        let rows = [0.3, 9.0, 0.1 + 0.2, 0.2].map(row).into();
        let board = Board::new("id", "title", plain_columns(&["score"]), rows);
        let board = with_sets_and_ranks(
            board,
            &["z", "a", "z", "z"].map(|items| RunSet { setup: None, likeness: items.into() }),
        )
        .unwrap();

        assert_eq!(board.column_headings().collect::<Vec<_>>(), ["model", "set", "rank", "score"]);
        let ranks: Vec<_> = board.rows.iter().map(|row| [&row.cells[0].text, &row.cells[1].text]).collect();
        assert_eq!(ranks, [["A", "1 of 3"], ["B", "–"], ["A", "1 of 3"], ["A", "3 of 3"]]);
    }

    #[test]
    fn sets_beyond_the_alphabet_are_numbered() {
        assert_eq!([0, 25, 26].map(set_name), ["A", "Z", "A2"]);
    }
}
