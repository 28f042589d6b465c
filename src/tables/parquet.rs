//! One writer and one reader for every table.

use std::collections::HashSet;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use arrow_array::cast::AsArray;
use arrow_array::{BooleanArray, RecordBatch};
use arrow_schema::{FieldRef, Schema};
use parquet::arrow::arrow_reader::{
    ArrowPredicateFn, ArrowReaderMetadata, ParquetRecordBatchReader, ParquetRecordBatchReaderBuilder, RowFilter,
};
use parquet::arrow::{ArrowWriter, ProjectionMask};
use parquet::basic::{Compression, ZstdLevel};
use parquet::file::metadata::{KeyValue, RowGroupMetaData};
use parquet::file::properties::WriterProperties;
use parquet::file::reader::ChunkReader;
use serde::de::DeserializeOwned;

use super::FORMAT;
use super::declare::Table;
use super::schema::schema;

const FORMAT_KEY: &str = "aplikant.format";
/// Small enough that looking up one article unpacks little else.
pub const ROW_GROUP: usize = 4096;
/// Rows of this size end their row group, as a reader may hold a whole one.
const MOST_WAITING_BYTES: usize = 8 << 20;

/// Writes a table's rows, which must come in the order of their keys and repeat none.
pub struct ParquetWriter<T> {
    path: PathBuf,
    writer: ArrowWriter<File>,
    fields: Vec<FieldRef>,
    last_row: Option<T>,
    /// The size in memory of the rows of the row group that is not ended yet.
    waiting_bytes: usize,
}

impl<T: Table> ParquetWriter<T> {
    pub fn create(path: &Path) -> Result<Self> {
        let file = File::create(path).with_context(|| cannot_write(path))?;
        let fields: Vec<FieldRef> = T::members().into_iter().map(|column| Arc::new(column.field)).collect();
        let metadata = [(FORMAT_KEY, FORMAT.to_string()), ("aplikant.schema", schema::<T>().to_string())];
        let properties = WriterProperties::builder()
            .set_compression(Compression::ZSTD(ZstdLevel::default()))
            .set_key_value_metadata(Some(
                metadata.into_iter().map(|(key, value)| KeyValue::new(key.into(), value)).collect(),
            ))
            .build();
        let writer = ArrowWriter::try_new(file, Arc::new(Schema::new(fields.clone())), Some(properties))
            .with_context(|| cannot_write(path))?;
        Ok(Self { path: path.to_owned(), writer, fields, last_row: None, waiting_bytes: 0 })
    }

    /// Sorts `rows`, which must all come after those written before. They end a row group.
    pub fn write(&mut self, rows: Vec<T>) -> Result<()> {
        self.append(rows)?;
        self.end_row_group()
    }

    /// As `write`, but a few rows wait for more to share their row group. Each group costs its writer and its readers
    /// some KiB of memory a column, however few its rows.
    pub fn append(&mut self, mut rows: Vec<T>) -> Result<()> {
        rows.sort_by(|a, b| a.key().cmp(&b.key()));
        let mut previous = self.last_row.as_ref();
        for row in &rows {
            if previous.is_some_and(|previous| previous.key() >= row.key()) {
                bail!(
                    "the key ({}) = {} of {} is repeated or out of order",
                    T::KEY.join(", "),
                    row.key_text(),
                    T::NAME
                );
            }
            previous = Some(row);
        }
        for group in rows.chunks(ROW_GROUP) {
            let context = || cannot_write(&self.path);
            let batch = serde_arrow::to_record_batch(&self.fields, &group).with_context(context)?;
            self.writer.write(&batch).with_context(context)?;
            self.waiting_bytes += batch.get_array_memory_size();
            if self.writer.in_progress_rows() >= ROW_GROUP || self.waiting_bytes >= MOST_WAITING_BYTES {
                self.end_row_group()?;
            }
        }
        if let Some(last_row) = rows.pop() {
            self.last_row = Some(last_row);
        }
        Ok(())
    }

    fn end_row_group(&mut self) -> Result<()> {
        self.waiting_bytes = 0;
        self.writer.flush().with_context(|| cannot_write(&self.path))
    }

    pub fn finish(self) -> Result<()> {
        let file = self.writer.into_inner().with_context(|| cannot_write(&self.path))?;
        file.sync_all().with_context(|| cannot_write(&self.path))
    }
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

/// The rows whose text in `column` is one of `values`.
#[derive(Clone)]
pub struct Filter {
    pub column: &'static str,
    pub values: HashSet<String>,
}

impl Filter {
    /// False if the least and the greatest text of the row group rule out every value.
    fn may_pass_some_of(&self, group: &RowGroupMetaData) -> bool {
        let column = group.columns().iter().find(|column| column.column_path().parts() == [self.column]);
        let statistics = column.and_then(|column| column.statistics()).filter(|it| !it.is_min_max_deprecated());
        let bounds = statistics.and_then(|statistics| Some(statistics.min_bytes_opt()?..=statistics.max_bytes_opt()?));
        bounds.is_none_or(|bounds| self.values.iter().any(|value| bounds.contains(&value.as_bytes())))
    }
}

pub fn read<T: Table>(path: &Path, filters: Vec<Filter>) -> Result<Vec<T>> {
    read_columns(path, filters, T::members().iter().map(|column| column.field.name().as_str()))
}

/// Only the `columns`, into a type that has just those fields.
pub fn read_columns<'a, T: DeserializeOwned>(
    path: &Path,
    filters: Vec<Filter>,
    columns: impl IntoIterator<Item = &'a str>,
) -> Result<Vec<T>> {
    let context = || format!("cannot read {}", path.display());
    let file = File::open(path).with_context(context)?;
    read_columns_of_file(file, filters, columns).with_context(context)
}

/// As `read_columns`, from a file that is open. An error does not name it.
pub fn read_columns_of_file<'a, T: DeserializeOwned>(
    file: File,
    filters: Vec<Filter>,
    columns: impl IntoIterator<Item = &'a str>,
) -> Result<Vec<T>> {
    let mut rows = Vec::new();
    for_each_row_of_file(file, filters, columns, |row| rows.push(row))?;
    Ok(rows)
}

/// As `read_columns_of_file`, but it holds only a few rows at a time.
pub fn for_each_row_of_file<'a, T: DeserializeOwned>(
    file: impl ChunkReader + 'static,
    filters: Vec<Filter>,
    columns: impl IntoIterator<Item = &'a str>,
    mut take: impl FnMut(T),
) -> Result<()> {
    for batch in record_batches(file, filters, columns)? {
        serde_arrow::from_record_batch::<Vec<T>>(&batch?)?.into_iter().for_each(&mut take);
    }
    Ok(())
}

/// The `columns` of the rows that pass every filter.
pub fn record_batches<'a>(
    file: impl ChunkReader + 'static,
    filters: Vec<Filter>,
    columns: impl IntoIterator<Item = &'a str>,
) -> Result<ParquetRecordBatchReader> {
    let builder = open(file)?;
    let groups = builder.metadata().row_groups().iter().enumerate();
    let groups = groups.filter(|(_, group)| filters.iter().all(|filter| filter.may_pass_some_of(group)));
    let groups = groups.map(|(number, _)| number).collect();
    let predicates = filters.into_iter().map(|Filter { column, values }| {
        let is_wanted = move |batch: RecordBatch| {
            let texts = batch.column(0).as_string::<i32>().iter();
            Ok(texts.map(|text| Some(text.is_some_and(|text| values.contains(text)))).collect::<BooleanArray>())
        };
        Box::new(ArrowPredicateFn::new(ProjectionMask::columns(builder.parquet_schema(), [column]), is_wanted)) as _
    });
    let filter = RowFilter::new(predicates.collect());
    let projection = ProjectionMask::columns(builder.parquet_schema(), columns);
    Ok(builder.with_row_groups(groups).with_row_filter(filter).with_projection(projection).build()?)
}

/// Hands over the rows a few at a time, never more than one row group.
pub fn for_each_batch<T: Table>(path: &Path, mut take: impl FnMut(Vec<T>)) -> Result<()> {
    let mut read = || -> Result<()> {
        let metadata = open(File::open(path)?)?.metadata().clone();
        let shared = ArrowReaderMetadata::try_new(metadata, Default::default())?;
        for group in 0..shared.metadata().num_row_groups() {
            let builder = ParquetRecordBatchReaderBuilder::new_with_metadata(File::open(path)?, shared.clone());
            for batch in builder.with_row_groups(vec![group]).build()? {
                take(serde_arrow::from_record_batch(&batch?)?);
            }
        }
        Ok(())
    };
    read().with_context(|| format!("cannot read {}", path.display()))
}

fn open<R: ChunkReader + 'static>(file: R) -> Result<ParquetRecordBatchReaderBuilder<R>> {
    let builder = ParquetRecordBatchReaderBuilder::try_new(file)?;
    let mut metadata = builder.metadata().file_metadata().key_value_metadata().into_iter().flatten();
    let format = metadata.find(|pair| pair.key == FORMAT_KEY).and_then(|pair| pair.value.as_ref()?.parse::<u32>().ok());
    ensure!(format.is_none_or(|format| format <= FORMAT), "its format needs a newer aplikant");
    Ok(builder)
}
