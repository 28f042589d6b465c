//! A table as Parquet, JSON Lines or CSV.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::tables::dataset::Split;
use crate::tables::declare::{Column, Table};
use crate::tables::parquet;
use crate::text::sha256_of_stream;
use crate::text::sheet::as_text_cell;
use crate::workspace::output::Output;

/// Excel holds 32,767 UTF-16 units in a cell, and spills the rest into new rows.
const LONGEST_CELL: usize = 32_000;

#[derive(Debug, Clone, Copy)]
pub enum TableFormat {
    Parquet,
    JsonLines,
    Csv { separator: u8 },
}

/// A table of the release.
pub struct Written {
    pub name: &'static str,
    pub description: &'static str,
    pub columns: Vec<Column>,
    pub rows: usize,
    pub path: String,
    pub sha256: String,
    /// Each split that has rows, with its file and their number.
    pub splits: Vec<(Split, String, usize)>,
}

pub struct TableWriter<'a> {
    pub output: &'a Output,
    pub format: TableFormat,
    pub written: Vec<Written>,
}

impl TableWriter<'_> {
    pub fn write<T: Table>(&mut self, rows: Vec<T>) -> Result<()> {
        let count = rows.len();
        let path = self.file(&format!("data/{}", T::NAME), rows)?;
        let sha256 = sha256_of_stream(File::open(self.output.path(&path)?)?)?;
        self.written.push(Written {
            name: T::NAME,
            description: T::DESCRIPTION,
            columns: T::members(),
            rows: count,
            path,
            sha256,
            splits: Vec::new(),
        });
        Ok(())
    }

    /// The Hub wants a file for each split, beside the whole table.
    pub fn write_split<T: Table + Clone>(&mut self, rows: Vec<T>, split_of: fn(&T) -> Option<Split>) -> Result<()> {
        let mut splits = Vec::new();
        for split in [Split::Dev, Split::Test].into_iter().filter(|_| matches!(self.format, TableFormat::Parquet)) {
            let part: Vec<T> = rows.iter().filter(|row| split_of(row) == Some(split)).cloned().collect();
            if let count @ 1.. = part.len() {
                splits.push((split, self.file(&format!("splits/{}/{split}", T::NAME), part)?, count));
            }
        }
        self.write(rows)?;
        self.written.last_mut().into_iter().for_each(|table| table.splits = std::mem::take(&mut splits));
        Ok(())
    }

    /// Gives the file's name.
    fn file<T: Table>(&self, stem: &str, rows: Vec<T>) -> Result<String> {
        let name = match self.format {
            TableFormat::Parquet => format!("{stem}.parquet"),
            TableFormat::JsonLines => format!("{stem}.jsonl"),
            TableFormat::Csv { .. } => format!("{stem}.csv"),
        };
        let path = self.output.path(&name)?;
        let cannot_write = || format!("cannot write {}", path.display());
        match self.format {
            TableFormat::Parquet => {
                let mut writer = parquet::Writer::create(&path)?;
                writer.write(rows)?;
                writer.finish()?;
            }
            TableFormat::JsonLines => json_lines(&rows, &path).with_context(cannot_write)?,
            TableFormat::Csv { separator } => csv(&rows, separator, &path).with_context(cannot_write)?,
        }
        Ok(name)
    }
}

fn json_lines<T: Table>(rows: &[T], path: &Path) -> Result<()> {
    let mut file = BufWriter::new(File::create(path)?);
    for row in rows {
        writeln!(file, "{}", serde_json::to_string(row)?)?;
    }
    Ok(file.flush()?)
}

/// A list or a record is JSON. A text that is too long for Excel goes on in the columns `NAME_2`, `NAME_3` and so on.
fn csv<T: Table>(rows: &[T], separator: u8, path: &Path) -> Result<()> {
    let mut file = File::create(path)?;
    let columns = T::members();
    let cells = |row: &T| -> Result<Vec<Vec<String>>> {
        let row = serde_json::to_value(row)?;
        let pieces = |column: &Column| match &row[column.field.name()] {
            Value::Null => Vec::new(),
            // Where the separator is a semicolon, Excel takes `0.5` for text or a date.
            Value::Number(number) if separator == b';' => vec![number.to_string().replace('.', ",")],
            Value::Number(number) => vec![number.to_string()],
            Value::String(text) => pieces(text),
            other => pieces(&other.to_string()),
        };
        Ok(columns.iter().map(pieces).collect())
    };
    let mut widths = vec![1; columns.len()];
    for row in rows {
        widths.iter_mut().zip(cells(row)?).for_each(|(width, pieces)| *width = pieces.len().max(*width));
    }
    // Excel takes a file without this mark for the system's own code page.
    file.write_all("\u{feff}".as_bytes())?;
    let mut builder = csv::WriterBuilder::new();
    // Quoted, so that under the other separator no part of a text becomes a cell of its own.
    let mut writer = builder.delimiter(separator).quote_style(csv::QuoteStyle::NonNumeric).from_writer(file);
    let names = |(column, &width): (&Column, &usize)| {
        let name = column.field.name().clone();
        (1..=width).map(move |part| if part == 1 { name.clone() } else { format!("{name}_{part}") })
    };
    writer.write_record(columns.iter().zip(&widths).flat_map(names))?;
    for row in rows {
        let padded = |(pieces, &width): (Vec<String>, &usize)| {
            pieces.into_iter().chain(std::iter::repeat(String::new())).take(width)
        };
        writer.write_record(cells(row)?.into_iter().zip(&widths).flat_map(padded))?;
    }
    Ok(writer.flush()?)
}

fn pieces(mut text: &str) -> Vec<String> {
    let mut pieces = Vec::new();
    while !text.is_empty() {
        // No character takes more UTF-16 units than bytes.
        let (piece, rest) = text.split_at(text.floor_char_boundary(LONGEST_CELL));
        pieces.push(as_text_cell(piece));
        text = rest;
    }
    pieces
}
