//! A table's file held open, so that it reads the same after another is published in its place.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Take};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::SystemTime;

use anyhow::{Context, Result, ensure};
use arrow_array::RecordBatch;
use serde::de::DeserializeOwned;

use super::declare::Table;
use super::file_section::FileSection;
use super::parquet::{self, Filter};
use crate::text::sha256_of_stream;

#[derive(Clone)]
pub struct TableFile {
    path: PathBuf,
    /// Every reader moves the file's one position, so they take turns.
    file: Arc<Mutex<File>>,
    /// Where the table lies: all of the file, unless that is a bundle.
    range: Range<u64>,
    stamp_when_opened: FileStamp,
}

/// What changes when a file is written over. Publishing renames a new file into place, which leaves it alone.
#[derive(Clone, Copy, PartialEq, Eq)]
struct FileStamp {
    length: u64,
    modified: Option<SystemTime>,
}

impl FileStamp {
    fn of(file: &File) -> io::Result<Self> {
        let metadata = file.metadata()?;
        Ok(Self { length: metadata.len(), modified: metadata.modified().ok() })
    }
}

impl TableFile {
    pub fn open(path: &Path) -> io::Result<Self> {
        let file = File::open(path)?;
        let stamp_when_opened = FileStamp::of(&file)?;
        let range = 0..stamp_when_opened.length;
        Ok(Self { path: path.to_owned(), file: Arc::new(Mutex::new(file)), range, stamp_when_opened })
    }

    /// Another stretch of the same open file. `range` counts from the file's start.
    pub fn section(&self, range: Range<u64>) -> Self {
        Self { path: self.path.clone(), file: Arc::clone(&self.file), range, stamp_when_opened: self.stamp_when_opened }
    }

    pub fn length(&self) -> u64 {
        self.range.end - self.range.start
    }

    /// The hash of the file that is held, whatever its path leads to by then.
    pub fn sha256(&self) -> io::Result<String> {
        sha256_of_stream(self.stream(&self.lock())?)
    }

    pub fn bytes(&self) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.stream(&self.lock())?.read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn stream<'a>(&self, mut file: &'a File) -> io::Result<Take<&'a File>> {
        file.seek(SeekFrom::Start(self.range.start))?;
        Ok(file.take(self.length()))
    }

    /// The rows that pass every filter.
    pub fn read<T: Table>(&self, filters: Vec<Filter>) -> Result<Vec<T>> {
        let columns = T::members();
        self.read_columns(filters, columns.iter().map(|column| column.field.name().as_str()))
    }

    /// Only the `columns` of those rows, into a type that has just those fields.
    pub fn read_columns<'a, T: DeserializeOwned>(
        &self,
        filters: Vec<Filter>,
        columns: impl IntoIterator<Item = &'a str>,
    ) -> Result<Vec<T>> {
        let mut rows = Vec::new();
        self.for_each_row(filters, columns, |row| rows.push(row))?;
        Ok(rows)
    }

    /// As `read_columns`, but it holds only a few rows at a time. If it fails, those handed over must not be used.
    pub fn for_each_row<'a, T: DeserializeOwned>(
        &self,
        filters: Vec<Filter>,
        columns: impl IntoIterator<Item = &'a str>,
        take: impl FnMut(T),
    ) -> Result<()> {
        self.read_with(|section| parquet::for_each_row_of_file(section, filters, columns, take))
    }

    /// As `for_each_row`, for a caller that takes the values out of the columns itself.
    pub fn for_each_record_batch<'a>(
        &self,
        filters: Vec<Filter>,
        columns: impl IntoIterator<Item = &'a str>,
        mut take: impl FnMut(&RecordBatch) -> Result<()>,
    ) -> Result<()> {
        self.read_with(|section| {
            parquet::record_batches(section, filters, columns)?.try_for_each(|batch| take(&batch?))
        })
    }

    fn read_with(&self, read: impl FnOnce(FileSection) -> Result<()>) -> Result<()> {
        let cannot_read = || format!("cannot read {}", self.path.display());
        let file = self.lock();
        // Checked before, so that the Parquet reader meets no damage, and after, so that no row of it is used.
        self.ensure_unchanged(&file)?;
        let section = FileSection { file: file.try_clone().with_context(cannot_read)?, range: self.range.clone() };
        let outcome = read(section).with_context(cannot_read);
        self.ensure_unchanged(&file)?;
        outcome
    }

    fn ensure_unchanged(&self, file: &File) -> Result<()> {
        let path = self.path.display();
        let stamp = FileStamp::of(file).with_context(|| format!("cannot read {path}"))?;
        ensure!(stamp == self.stamp_when_opened, "{path} was written over while it was open; open it again");
        Ok(())
    }

    fn lock(&self) -> MutexGuard<'_, File> {
        self.file.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A table that may be large and is seldom read, so it is hashed only when it is first needed.
pub struct ListedFile {
    file: TableFile,
    listed_hash: String,
    found_sound: OnceLock<()>,
}

impl ListedFile {
    /// `None` if the file cannot be opened.
    pub fn open(path: &Path, listed_hash: &str) -> Option<Self> {
        Some(Self {
            file: TableFile::open(path).ok()?,
            listed_hash: listed_hash.to_owned(),
            found_sound: OnceLock::new(),
        })
    }

    /// The file, if it has the listed hash.
    pub fn checked(&self) -> Result<&TableFile> {
        if self.found_sound.get().is_none() {
            let path = self.file.path.display();
            let hash = self.file.sha256().with_context(|| format!("cannot read {path}"))?;
            ensure!(hash == self.listed_hash, "{path} is damaged; run `aplikant build`, or download the release again");
            self.found_sound.get_or_init(|| ());
        }
        Ok(&self.file)
    }
}
