//! A board as a page shows it: each figure is a link to its items, and each term has its meaning.

use anyhow::Result;
use serde_json::{Value, json};

use super::terms::what_baseline_does;
use super::writer::SiteWriter;
use crate::present::boards::board::{Board, BoardColumn, BoardRow, Cell};

impl SiteWriter {
    /// The values for the macro `table`. The rows are rendered at once, as their values take far more memory.
    pub fn board(&self, board: &Board) -> Result<Value> {
        let standing_count = board.columns.iter().take_while(|column| column.is_standing).count();
        let mut rows = String::new();
        for row in &board.rows {
            rows += &self.render("row.html", row_values(row, &board.columns[..standing_count], board.out_of))?;
        }
        let baselines = board.rows.iter().filter_map(|row| Some(json!([row.name, what_baseline_does(&row.name)?])));
        Ok(json!({
            "id": board.id,
            "title": board.title,
            "out_of": board.out_of,
            "corner": board.corner,
            "columns": board.columns,
            "standing_count": standing_count,
            "baselines": baselines.collect::<Value>(),
            "notes": board.notes,
            "rows": rows,
        }))
    }

    pub fn boards(&self, boards: &[Board]) -> Result<Vec<Value>> {
        boards.iter().map(|board| self.board(board)).collect()
    }
}

/// A narrow screen hides the `standing_columns`, and has their words under the row's name.
fn row_values(row: &BoardRow, standing_columns: &[BoardColumn], out_of: Option<u32>) -> Value {
    let address_of = |cell: &Cell| {
        let items = row.items.clone().and(cell.items.as_ref()?);
        (!items.is_empty()).then(|| items.address())
    };
    let filled = standing_columns.iter().zip(&row.cells).filter(|(_, cell)| !cell.is_blank());
    let standing: Vec<String> = filled.map(|(column, cell)| format!("{} {}", column.label, cell.text)).collect();
    json!({
        "row": row,
        "standing": standing.join(", "),
        "standing_count": standing_columns.len(),
        "addresses": row.cells.iter().map(address_of).collect::<Value>(),
        "baseline": what_baseline_does(&row.name),
        "out_of": out_of,
    })
}
