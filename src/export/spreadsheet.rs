//! A table as a CSV file that Excel opens unharmed.
//!
//! A list or a record is written as JSON. A text that is too long for one cell goes on in the columns `NAME_2`,
//! `NAME_3` and so on.

use std::fs::File;
use std::io::Write;
use std::path::Path;

use anyhow::Result;
use serde::Serialize;
use serde_json::Value;

use crate::tables::declare::Column;
use crate::text::sheet::as_text_cell;

/// Excel holds 32,767 UTF-16 units in a cell, and spills the rest into new rows.
/// No character takes more UTF-16 units than bytes.
const MOST_BYTES_IN_A_CELL: usize = 32_000;

/// Excel takes a file without this mark for the system's own code page.
const BYTE_ORDER_MARK: &str = "\u{feff}";

/// How many cells each column of a table takes.
pub struct CsvLayout {
    columns: Vec<CsvColumn>,
    separator: u8,
}

struct CsvColumn {
    name: String,
    cell_count: usize,
}

impl CsvLayout {
    /// A layout with one cell for each column.
    pub fn new(columns: &[Column], separator: u8) -> Self {
        let columns = columns.iter().map(|column| CsvColumn { name: column.field.name().clone(), cell_count: 1 });
        Self { columns: columns.collect(), separator }
    }

    /// Gives each column as many cells as its longest text in these rows needs.
    pub fn make_room_for(&mut self, rows: &[impl Serialize]) -> Result<()> {
        for row in rows {
            let row = serde_json::to_value(row)?;
            for column in &mut self.columns {
                let cells = cells_of_value(&row[&column.name], self.separator);
                column.cell_count = column.cell_count.max(cells.len());
            }
        }
        Ok(())
    }

    fn header(&self) -> Vec<String> {
        let mut names = Vec::new();
        for CsvColumn { name, cell_count } in &self.columns {
            names.push(name.clone());
            for part in 2..=*cell_count {
                names.push(format!("{name}_{part}"));
            }
        }
        names
    }

    fn cells_of_row(&self, row: &Value) -> Vec<String> {
        let mut cells_of_row = Vec::new();
        for column in &self.columns {
            let mut cells = cells_of_value(&row[&column.name], self.separator);
            cells.resize(column.cell_count, String::new());
            cells_of_row.append(&mut cells);
        }
        cells_of_row
    }
}

/// An open CSV file whose header is written.
pub struct CsvFile {
    writer: csv::Writer<File>,
    layout: CsvLayout,
}

impl CsvFile {
    pub fn create(path: &Path, layout: CsvLayout) -> Result<Self> {
        let mut file = File::create(path)?;
        file.write_all(BYTE_ORDER_MARK.as_bytes())?;
        // Texts are quoted, so that under the other separator no part of one becomes a cell of its own.
        let mut writer = csv::WriterBuilder::new()
            .delimiter(layout.separator)
            .quote_style(csv::QuoteStyle::NonNumeric)
            .from_writer(file);
        writer.write_record(layout.header())?;
        Ok(Self { writer, layout })
    }

    /// Writes rows for which the layout has made room.
    pub fn write(&mut self, rows: &[impl Serialize]) -> Result<()> {
        for row in rows {
            let cells = self.layout.cells_of_row(&serde_json::to_value(row)?);
            self.writer.write_record(cells)?;
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<()> {
        Ok(self.writer.flush()?)
    }
}

fn cells_of_value(value: &Value, separator: u8) -> Vec<String> {
    match value {
        Value::Null => Vec::new(),
        // Where the separator is a semicolon, Excel takes `0.5` for text or a date.
        Value::Number(number) if separator == b';' => vec![number.to_string().replace('.', ",")],
        Value::Number(number) => vec![number.to_string()],
        Value::String(text) => cells_of_text(text),
        other => cells_of_text(&other.to_string()),
    }
}

fn cells_of_text(mut text: &str) -> Vec<String> {
    let mut cells = Vec::new();
    while !text.is_empty() {
        let (piece, rest) = text.split_at(text.floor_char_boundary(MOST_BYTES_IN_A_CELL));
        cells.push(as_text_cell(piece));
        text = rest;
    }
    cells
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn the_longest_text_of_any_batch_widens_its_column() {
        let columns = [Column::of::<String>("reply", ""), Column::of::<f64>("cost", "")];
        let short = json!({"reply": "tak", "cost": 0.5});
        let long = json!({"reply": "ż".repeat(MOST_BYTES_IN_A_CELL / 2 + 1), "cost": null});
        let mut layout = CsvLayout::new(&columns, b';');
        layout.make_room_for(&[&long]).unwrap();
        layout.make_room_for(&[&short]).unwrap();

        assert_eq!(layout.header(), ["reply", "reply_2", "cost"]);
        assert_eq!(layout.cells_of_row(&short), ["tak", "", "0,5"]);
        assert_eq!(layout.cells_of_row(&long)[1..], ["ż", ""]);
    }
}
