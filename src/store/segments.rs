//! A log kept as a folder of JSON Lines files. Each process writes one of its own and never
//! reopens it, so writers need no lock, even on NFS.

use std::fs::File;
use std::io::{BufRead, BufReader, ErrorKind, Write};
use std::marker::PhantomData;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use chrono::Utc;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::progress;
use crate::workspace::{create_folder, write_whole};

/// The version of the lines in `raw/`.
const FORMAT: u32 = 1;

#[derive(Serialize)]
struct Versioned<'a, T> {
    format: u32,
    #[serde(flatten)]
    record: &'a T,
}

#[derive(Deserialize)]
struct Version {
    format: u32,
}

/// Every record in a folder of segments, oldest first, or in a single one. A line that cannot be read is reported and passed over.
pub fn read<T: DeserializeOwned>(place: &Path) -> Result<Vec<T>> {
    let mut records = Vec::new();
    for path in segments(place)? {
        read_segment(&path, &mut records).with_context(|| format!("cannot read {}", path.display()))?;
    }
    Ok(records)
}

fn segments(place: &Path) -> Result<Vec<PathBuf>> {
    let entries = match std::fs::read_dir(place) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
        Err(error) if error.kind() == ErrorKind::NotADirectory => return Ok(vec![place.to_owned()]),
        entries => entries.and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect()),
    };
    let mut paths: Vec<PathBuf> = entries.with_context(|| format!("cannot list {}", place.display()))?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "jsonl"));
    paths.sort();
    Ok(paths)
}

/// Rewrites the segments that hold an unwanted record, and gives the number of such records.
pub fn remove<T: DeserializeOwned>(folder: &Path, is_unwanted: impl Fn(&T) -> bool) -> Result<usize> {
    let mut removed = 0;
    for path in segments(folder)? {
        let bytes = std::fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
        let lines = bytes.split_inclusive(|&byte| byte == b'\n');
        let (unwanted, kept): (Vec<&[u8]>, Vec<_>) =
            lines.partition(|line| serde_json::from_slice(line).is_ok_and(|record| is_unwanted(&record)));
        if !unwanted.is_empty() {
            write_whole(&path, &kept.concat())?;
            removed += unwanted.len();
        }
    }
    Ok(removed)
}

fn read_segment<T: DeserializeOwned>(path: &Path, records: &mut Vec<T>) -> Result<()> {
    let mut reader = BufReader::new(File::open(path)?);
    let mut line = Vec::new();
    for number in 1.. {
        line.clear();
        if reader.read_until(b'\n', &mut line)? == 0 {
            break;
        }
        if let Ok(Version { format }) = serde_json::from_slice(&line) {
            ensure!(format <= FORMAT, "line {number} has format {format}, which needs a newer aplikant");
        }
        match serde_json::from_slice(&line) {
            Ok(record) => records.push(record),
            Err(_) if !line.ends_with(b"\n") => {
                progress::warn(format_args!("{}: the last line is torn, and is passed over", path.display()));
            }
            Err(error) => progress::warn(format_args!("{}: line {number} is damaged: {error}", path.display())),
        }
    }
    Ok(())
}

/// This process's segment, which is created with its first record.
pub struct Writer<T> {
    folder: PathBuf,
    file: Option<File>,
    records: PhantomData<T>,
}

impl<T: Serialize> Writer<T> {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, file: None, records: PhantomData }
    }

    /// Returns once the records are on the disk.
    pub fn append(&mut self, records: &[T]) -> Result<()> {
        if records.is_empty() {
            return Ok(());
        }
        let mut lines = Vec::new();
        for record in records {
            serde_json::to_writer(&mut lines, &Versioned { format: FORMAT, record })?;
            lines.push(b'\n');
        }
        let file = match &mut self.file {
            Some(file) => file,
            None => self.file.insert(create_segment(&self.folder)?),
        };
        let written = file.write_all(&lines).and_then(|()| file.sync_data());
        written.with_context(|| format!("cannot write to {}", self.folder.display()))
    }
}

fn create_segment(folder: &Path) -> Result<File> {
    create_folder(folder)?;
    let time = Utc::now().format("%Y%m%dT%H%M%S%.6fZ-").to_string();
    let file = tempfile::Builder::new().prefix(&time).suffix(".jsonl").make_in(folder, |path| File::create_new(path));
    Ok(file.with_context(|| format!("cannot create a file in {}", folder.display()))?.keep()?.0)
}
