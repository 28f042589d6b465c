//! A log kept as a folder of JSON Lines files. Each process writes one of its own and never
//! reopens it, so writers need no lock, even on NFS.

use std::fs::File;
use std::io::{BufRead, BufReader, ErrorKind, Seek, SeekFrom, Write};
use std::marker::PhantomData;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result, ensure};
use chrono::Utc;
use regex::bytes::Regex;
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

/// Where a record's line starts.
#[derive(Debug, Clone)]
pub struct Place {
    segment: Arc<Path>,
    offset: u64,
}

/// Every record in a folder of segments, oldest first, or in a single one. A line that cannot be read is reported and passed over.
pub fn read<T: DeserializeOwned>(place: &Path) -> Result<Vec<T>> {
    Ok(read_with_damage(place)?.0)
}

/// As `read`, and also each line that was once whole and cannot be read, by its segment's name.
pub fn read_with_damage<T: DeserializeOwned>(place: &Path) -> Result<(Vec<T>, Vec<String>)> {
    let mut records = Vec::new();
    let damaged = for_each(place, "", |record, _| records.push(record))?;
    Ok((records, damaged))
}

/// As `read_with_damage`, one record at a time, and parsing only the lines that have `mark` in them.
pub fn for_each<T: DeserializeOwned>(place: &Path, mark: &str, mut take: impl FnMut(T, Place)) -> Result<Vec<String>> {
    let (mark, mut damaged) = (Regex::new(&regex::escape(mark))?, Vec::new());
    for path in list(place)? {
        let report = |fault: Fault| {
            progress::warn(format_args!("{}: {fault}", path.display()));
            if let Fault::Damaged(..) = fault {
                damaged.push(format!("{}: {fault}", path.file_name().unwrap_or_default().display()));
            }
        };
        read_segment(&path, &mark, &mut take, report).with_context(|| format!("cannot read {}", path.display()))?;
    }
    Ok(damaged)
}

#[derive(Debug, thiserror::Error)]
enum Fault {
    /// A killed writer leaves this, and had not counted the record as stored.
    #[error("the last line is torn, and is passed over")]
    Torn,
    #[error("line {0} is damaged: {1}")]
    Damaged(usize, serde_json::Error),
}

/// The records that `for_each` found at these places.
pub fn for_each_at<T: DeserializeOwned>(places: &[Place], mut take: impl FnMut(T)) -> Result<()> {
    for places in places.chunk_by(|a, b| a.segment == b.segment) {
        let mut read = || -> Result<()> {
            let (mut reader, mut line) = (BufReader::new(File::open(&places[0].segment)?), Vec::new());
            for place in places {
                line.clear();
                reader.seek(SeekFrom::Start(place.offset))?;
                reader.read_until(b'\n', &mut line)?;
                take(serde_json::from_slice(&line)?);
            }
            Ok(())
        };
        read().with_context(|| format!("cannot read {}", places[0].segment.display()))?;
    }
    Ok(())
}

/// The segments in a folder, oldest first; or `place` itself, if it is a file.
pub fn list(place: &Path) -> Result<Vec<PathBuf>> {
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

/// A line of another workspace's segment.
pub fn record<T: DeserializeOwned>(line: serde_json::Value) -> Result<T> {
    let format = Version::deserialize(&line)?.format;
    ensure!(format <= FORMAT, "it has format {format}, which needs a newer aplikant");
    Ok(serde_json::from_value(line)?)
}

/// Rewrites the segments that hold an unwanted record, and gives the number of such records.
pub fn remove<T: DeserializeOwned>(folder: &Path, is_unwanted: impl Fn(&T) -> bool) -> Result<usize> {
    let mut removed = 0;
    for path in list(folder)? {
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

fn read_segment<T: DeserializeOwned>(
    path: &Path,
    mark: &Regex,
    take: &mut impl FnMut(T, Place),
    mut report: impl FnMut(Fault),
) -> Result<()> {
    let (mut reader, segment) = (BufReader::new(File::open(path)?), Arc::<Path>::from(path));
    let (mut line, mut offset) = (Vec::new(), 0);
    for number in 1.. {
        offset += line.len() as u64;
        line.clear();
        if reader.read_until(b'\n', &mut line)? == 0 {
            break;
        }
        if !mark.is_match(&line) {
            continue;
        }
        if let Ok(Version { format }) = serde_json::from_slice(&line) {
            ensure!(format <= FORMAT, "line {number} has format {format}, which needs a newer aplikant");
        }
        match serde_json::from_slice(&line) {
            Ok(record) => take(record, Place { segment: segment.clone(), offset }),
            Err(_) if !line.ends_with(b"\n") => report(Fault::Torn),
            Err(_) if line.trim_ascii().is_empty() => {}
            Err(error) => report(Fault::Damaged(number, error)),
        }
    }
    Ok(())
}

pub fn lines<T: Serialize>(records: &[T]) -> Result<Vec<u8>> {
    let mut lines = Vec::new();
    for record in records {
        serde_json::to_writer(&mut lines, &Versioned { format: FORMAT, record })?;
        lines.push(b'\n');
    }
    Ok(lines)
}

/// This process's segment, which is created with its first record. Threads may share it.
pub struct Writer<T> {
    folder: PathBuf,
    file: Mutex<Option<Arc<File>>>,
    records: PhantomData<T>,
}

impl<T: Serialize> Writer<T> {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, file: Mutex::default(), records: PhantomData }
    }

    /// Returns once the records are on the disk.
    pub fn append(&self, records: &[T]) -> Result<()> {
        self.write(records)?;
        self.sync()
    }

    /// Once this returns, the records outlive the process; after `sync`, a power cut too.
    pub fn write(&self, records: &[T]) -> Result<()> {
        if records.is_empty() {
            return Ok(());
        }
        let lines = lines(records)?;
        let mut open = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        // A write that fails may leave half a line, so the next one starts a new segment.
        let file = open.take().map_or_else(|| create_segment(&self.folder).map(Arc::new), Ok)?;
        file.as_ref().write_all(&lines).with_context(|| format!("cannot write to {}", self.folder.display()))?;
        *open = Some(file);
        Ok(())
    }

    pub fn sync(&self) -> Result<()> {
        let file = self.file.lock().unwrap_or_else(PoisonError::into_inner).clone();
        file.map_or(Ok(()), |file| file.sync_data())
            .with_context(|| format!("cannot write to {}", self.folder.display()))
    }
}

fn create_segment(folder: &Path) -> Result<File> {
    create_folder(folder)?;
    let time = Utc::now().format("%Y%m%dT%H%M%S%.6fZ-").to_string();
    let file = tempfile::Builder::new().prefix(&time).suffix(".jsonl").make_in(folder, |path| File::create_new(path));
    Ok(file.with_context(|| format!("cannot create a file in {}", folder.display()))?.keep()?.0)
}
