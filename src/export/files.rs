//! Writes a release's tables as Parquet, JSON Lines or CSV.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::spreadsheet::{CsvFile, CsvLayout};
use crate::tables::dataset::Split;
use crate::tables::declare::{Column, Table};
use crate::tables::parquet;
use crate::text::sha256_of_stream;
use crate::workspace::output::Output;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TableFormat {
    Parquet,
    JsonLines,
    Csv { separator: u8 },
}

impl TableFormat {
    fn extension(self) -> &'static str {
        match self {
            Self::Parquet => "parquet",
            Self::JsonLines => "jsonl",
            Self::Csv { .. } => "csv",
        }
    }
}

/// A table that was written, as the data card and the Croissant file describe it.
pub struct ReleasedTable {
    pub name: &'static str,
    pub description: &'static str,
    pub columns: Vec<Column>,
    pub row_count: usize,
    /// Its file within the release, such as `data/questions.parquet`.
    pub path: String,
    pub sha256: String,
    /// The splits that have rows.
    pub splits: Vec<ReleasedSplit>,
}

/// The file that holds one split of a table.
pub struct ReleasedSplit {
    pub split: Split,
    pub path: String,
    pub row_count: usize,
}

/// A function that takes the next rows of a table.
pub type TakeBatch<'a, T> = &'a mut dyn FnMut(Vec<T>) -> Result<()>;

/// Writes tables in one format, and keeps a list of them.
pub struct TableWriter<'a> {
    output: &'a Output,
    format: TableFormat,
    released: Vec<ReleasedTable>,
}

impl<'a> TableWriter<'a> {
    pub fn new(output: &'a Output, format: TableFormat) -> Self {
        Self { output, format, released: Vec::new() }
    }

    pub fn write<T: Table>(&mut self, rows: Vec<T>) -> Result<()> {
        self.write_whole_table(rows, Vec::new())
    }

    /// Writes the table and, as Parquet, also a file for each split, which the Hugging Face Hub wants.
    pub fn write_with_splits<T: Table + Clone>(
        &mut self,
        rows: Vec<T>,
        split_of: fn(&T) -> Option<Split>,
    ) -> Result<()> {
        let mut splits = Vec::new();
        if self.format == TableFormat::Parquet {
            for split in [Split::Dev, Split::Test] {
                let rows_of_split: Vec<T> = rows.iter().filter(|row| split_of(row) == Some(split)).cloned().collect();
                let row_count = rows_of_split.len();
                if row_count > 0 {
                    let path = format!("splits/{}/{split}.parquet", T::NAME);
                    self.write_file(&path, rows_of_split)?;
                    splits.push(ReleasedSplit { split, path, row_count });
                }
            }
        }
        self.write_whole_table(rows, splits)
    }

    /// Writes a table that may be too large to hold. `for_each_batch` hands over its rows in the order of their keys.
    /// For CSV it is called twice, as the header depends on the longest texts.
    pub fn write_in_batches<T: Table>(&mut self, for_each_batch: impl Fn(TakeBatch<T>) -> Result<()>) -> Result<()> {
        let path = self.path_of::<T>();
        let mut file = self.create_file(&path, |layout| for_each_batch(&mut |rows| layout.make_room_for(&rows)))?;
        let mut row_count = 0;
        for_each_batch(&mut |rows| {
            row_count += rows.len();
            file.write(rows)
        })?;
        file.finish()?;
        self.add_to_list::<T>(row_count, Vec::new())
    }

    /// Returns the tables that were written, in their order.
    pub fn finish(self) -> Vec<ReleasedTable> {
        self.released
    }

    fn path_of<T: Table>(&self) -> String {
        format!("data/{}.{}", T::NAME, self.format.extension())
    }

    fn write_whole_table<T: Table>(&mut self, rows: Vec<T>, splits: Vec<ReleasedSplit>) -> Result<()> {
        let row_count = rows.len();
        self.write_file(&self.path_of::<T>(), rows)?;
        self.add_to_list::<T>(row_count, splits)
    }

    fn write_file<T: Table>(&self, path_in_release: &str, rows: Vec<T>) -> Result<()> {
        let mut file = self.create_file(path_in_release, |layout| layout.make_room_for(&rows))?;
        file.write(rows)?;
        file.finish()
    }

    /// `measure` is called only for CSV, and must show the layout every row that the file will hold.
    fn create_file<T: Table>(
        &self,
        path_in_release: &str,
        measure: impl FnOnce(&mut CsvLayout) -> Result<()>,
    ) -> Result<TableFile<T>> {
        let path = self.output.path(path_in_release)?;
        match self.format {
            TableFormat::Parquet => Ok(TableFile::Parquet(Box::new(parquet::ParquetWriter::create(&path)?))),
            TableFormat::JsonLines => {
                let file = File::create(&path).with_context(|| cannot_write(&path))?;
                Ok(TableFile::JsonLines { file: BufWriter::new(file), path })
            }
            TableFormat::Csv { separator } => {
                let mut layout = CsvLayout::new(&T::members(), separator);
                measure(&mut layout)?;
                let file = CsvFile::create(&path, layout).with_context(|| cannot_write(&path))?;
                Ok(TableFile::Csv { file: Box::new(file), path })
            }
        }
    }

    fn add_to_list<T: Table>(&mut self, row_count: usize, splits: Vec<ReleasedSplit>) -> Result<()> {
        let path = self.path_of::<T>();
        let sha256 = sha256_of_stream(File::open(self.output.path(&path)?)?)?;
        self.released.push(ReleasedTable {
            name: T::NAME,
            description: T::DESCRIPTION,
            columns: T::members(),
            row_count,
            path,
            sha256,
            splits,
        });
        Ok(())
    }
}

/// An open file that takes a table's rows a batch at a time.
enum TableFile<T> {
    Parquet(Box<parquet::ParquetWriter<T>>),
    JsonLines { file: BufWriter<File>, path: PathBuf },
    Csv { file: Box<CsvFile>, path: PathBuf },
}

impl<T: Table> TableFile<T> {
    fn write(&mut self, rows: Vec<T>) -> Result<()> {
        match self {
            Self::Parquet(writer) => writer.write(rows),
            Self::JsonLines { file, path } => write_json_lines(&rows, file).with_context(|| cannot_write(path)),
            Self::Csv { file, path } => file.write(&rows).with_context(|| cannot_write(path)),
        }
    }

    fn finish(self) -> Result<()> {
        match self {
            Self::Parquet(writer) => writer.finish(),
            Self::JsonLines { mut file, path } => file.flush().with_context(|| cannot_write(&path)),
            Self::Csv { file, path } => file.finish().with_context(|| cannot_write(&path)),
        }
    }
}

fn write_json_lines<T: Table>(rows: &[T], file: &mut impl Write) -> Result<()> {
    for row in rows {
        writeln!(file, "{}", serde_json::to_string(row)?)?;
    }
    Ok(())
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}
