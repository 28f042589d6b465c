//! The boards of a comparison of two runs.

use super::board::{Board, BoardRow, Cell, plain_columns};
use crate::score::paired::{MetricComparison, TaskComparison};
use crate::text::display::counted;

/// What a column of p-values means.
pub const P_VALUE: &str = "The chance of a difference this large, were the two equally good, by a paired test on the \
    items that both answered. Below 0.05 the difference is called clear.";

/// The comparison on one task, with one board for each scale.
pub fn comparison_boards(comparison: &TaskComparison) -> Vec<Board> {
    let tests_by_scale = comparison.metrics.chunk_by(|first, second| first.out_of == second.out_of);
    tests_by_scale.map(|tests| comparison_board(comparison, tests)).collect()
}

fn comparison_board(comparison: &TaskComparison, tests: &[MetricComparison]) -> Board {
    let [first, second] = &comparison.names;
    let [only_first, only_second] = comparison.unshared_items;
    let id = format!("{}/paired", comparison.task);
    let title =
        format!("Task {}, on the {} that both answered", comparison.task, counted(comparison.shared_items, "item"));
    let columns = plain_columns(&["n", first, second, "difference", "p", "verdict"]);
    let rows = tests.iter().map(test_row).collect();

    let mut board = Board::new(id, title, columns, rows).out_of(tests[0].out_of).with_corner("metric");
    if only_first + only_second > 0 {
        board.add_note(format!(
            "Left out: {only_first} that only {first} answered, and {only_second} that only {second} did."
        ));
    }
    if tests.len() > 1 {
        board.add_note("Go by the first row. Each is tested at 5%, so among many one may differ by chance.");
    }
    board
}

fn test_row(test: &MetricComparison) -> BoardRow {
    let cells = vec![
        Cell::text(test.n),
        Cell::text(format!("{:.1}", test.first)),
        Cell::text(format!("{:.1}", test.second)),
        Cell::difference(test.difference, test.interval),
        Cell::p_value(test.p_value),
        Cell::text(&test.verdict),
    ];
    BoardRow::named(test.label, cells)
}
