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
use crate::workspace::create_folder;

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

/// Every record in `folder`, oldest segment first. A line that cannot be read is reported and passed over.
pub fn read<T: DeserializeOwned>(folder: &Path) -> Result<Vec<T>> {
    let entries = match std::fs::read_dir(folder) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries.and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect()),
    };
    let mut paths: Vec<PathBuf> = entries.with_context(|| format!("cannot list {}", folder.display()))?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "jsonl"));
    paths.sort();
    let mut records = Vec::new();
    for path in paths {
        read_segment(&path, &mut records).with_context(|| format!("cannot read {}", path.display()))?;
    }
    Ok(records)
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
