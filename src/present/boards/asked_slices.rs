//! The boards that `score --slice` asks for by naming a dimension.

use anyhow::Result;

use super::board::{Board, BoardColumn};
use super::slices::SliceTable;
use crate::present::score_tables::AnsweredTask;
use crate::task::Dimension;

/// A board for each such dimension and each leading metric. The cut-off has boards of its own, with a test.
pub fn asked_slice_boards(answered: &AnsweredTask) -> Result<Vec<Board>> {
    let mut boards = Vec::new();
    for dimension in answered.shown.dimensions().into_iter().filter(|&dimension| dimension != Dimension::CUTOFF) {
        for metric in answered.shown.leading_metrics(answered.task) {
            let Some(table) = SliceTable::of_metric(answered, dimension, metric)? else { continue };
            let mut board = table.board(|slice| BoardColumn::plain(&slice.value))?;
            board.id = format!("{}/{}", board.id, metric.name);
            for cell in board.rows.iter_mut().flat_map(|row| &mut row.cells) {
                *cell = cell.clone().showing_count_unless(None);
            }
            boards.push(board);
        }
    }
    Ok(boards)
}
