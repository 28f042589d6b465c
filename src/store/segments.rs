//! A log kept as a folder of JSON Lines files, called segments. Each process writes a segment of its
//! own and never reopens it, so lines of different writers cannot mix, even on NFS.

use std::fs::File;
use std::io::{BufRead, BufReader, BufWriter, ErrorKind, Seek, SeekFrom, Write};
use std::marker::PhantomData;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use chrono::Utc;
use regex::bytes::Regex;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::line::{self, LineError};
use super::lock::WriteLock;
use crate::text::sha256;
use crate::workspace::{create_folder, write_whole_with};

/// Where a record's line starts.
#[derive(Debug, Clone)]
pub struct LinePlace {
    segment: Arc<Path>,
    offset: u64,
}

/// A line that gives no record.
#[derive(Debug)]
pub struct BadLine {
    pub segment: PathBuf,
    pub fault: LineFault,
}

#[derive(Debug, thiserror::Error)]
pub enum LineFault {
    /// A killed writer leaves this, and had not counted the record as stored.
    #[error("the last line is torn, and is passed over")]
    Torn,
    /// The line was once whole.
    #[error("line {number} is damaged: {cause}")]
    Damaged { number: usize, cause: LineError },
}

/// Every record in a folder of segments, oldest first, or in a single segment.
/// A line that cannot be read is passed over with a warning.
pub fn read<T: DeserializeOwned>(place: &Path) -> Result<Vec<T>> {
    let mut records = Vec::new();
    warn_of(&for_each(place, "", |record, _| records.push(record))?);
    Ok(records)
}

pub fn warn_of(bad_lines: &[BadLine]) {
    for BadLine { segment, fault } in bad_lines {
        tracing::warn!("{}: {fault}", segment.display());
    }
}

/// Hands over each record whose line has `mark` in it, and returns those lines that cannot be read.
pub fn for_each<T: DeserializeOwned>(
    place: &Path,
    mark: &str,
    mut take: impl FnMut(T, LinePlace),
) -> Result<Vec<BadLine>> {
    let mark = Regex::new(&regex::escape(mark))?;
    let mut bad_lines = Vec::new();
    for segment in list(place)? {
        let faults =
            read_segment(&segment, &mark, &mut take).with_context(|| format!("cannot read {}", segment.display()))?;
        bad_lines.extend(faults.into_iter().map(|fault| BadLine { segment: segment.clone(), fault }));
    }
    Ok(bad_lines)
}

fn read_segment<T: DeserializeOwned>(
    path: &Path,
    mark: &Regex,
    take: &mut impl FnMut(T, LinePlace),
) -> Result<Vec<LineFault>> {
    let mut reader = BufReader::new(File::open(path)?);
    let segment = Arc::<Path>::from(path);
    let mut faults = Vec::new();
    let mut text = Vec::new();
    let mut offset = 0;
    for number in 1.. {
        offset += text.len() as u64;
        text.clear();
        if reader.read_until(b'\n', &mut text)? == 0 {
            break;
        }
        if text.trim_ascii().is_empty() || !mark.is_match(&text) {
            continue;
        }
        match line::decode(&text) {
            Ok(record) => take(record, LinePlace { segment: segment.clone(), offset }),
            Err(error @ LineError::NewerFormat(_)) => bail!("line {number}: {error}"),
            Err(LineError::Malformed(error)) if !text.ends_with(b"\n") && is_cut_short(&text, &error) => {
                faults.push(LineFault::Torn);
            }
            Err(cause) => faults.push(LineFault::Damaged { number, cause }),
        }
    }
    Ok(faults)
}

/// A kill leaves the start of a line, and a power cut may leave zeros after it.
fn is_cut_short(text: &[u8], error: &serde_json::Error) -> bool {
    error.is_eof() || text.ends_with(&[0])
}

/// Hands over the records that `for_each` found at these places.
pub fn for_each_at<T: DeserializeOwned>(places: &[LinePlace], mut take: impl FnMut(T)) -> Result<()> {
    for places in places.chunk_by(|a, b| a.segment == b.segment) {
        read_places(places, &mut take).with_context(|| format!("cannot read {}", places[0].segment.display()))?;
    }
    Ok(())
}

fn read_places<T: DeserializeOwned>(places: &[LinePlace], take: &mut impl FnMut(T)) -> Result<()> {
    let mut reader = BufReader::new(File::open(&places[0].segment)?);
    let mut text = Vec::new();
    let mut read_to = 0;
    for place in places {
        // A seek empties the buffer, and most lines follow the one before.
        if place.offset != read_to {
            reader.seek(SeekFrom::Start(place.offset))?;
        }
        text.clear();
        read_to = place.offset + reader.read_until(b'\n', &mut text)? as u64;
        take(serde_json::from_slice(&text)?);
    }
    Ok(())
}

/// The segments in a folder, oldest first; or `place` itself, if it is a file.
pub fn list(place: &Path) -> Result<Vec<PathBuf>> {
    let cannot_list = || format!("cannot list {}", place.display());
    let entries = match std::fs::read_dir(place) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
        Err(error) if error.kind() == ErrorKind::NotADirectory => return Ok(vec![place.to_owned()]),
        entries => entries.with_context(cannot_list)?,
    };
    let mut paths = Vec::new();
    for entry in entries {
        let path = entry.with_context(cannot_list)?.path();
        if path.extension().is_some_and(|extension| extension == "jsonl") {
            paths.push(path);
        }
    }
    paths.sort();
    Ok(paths)
}

/// A hash of the segments' names and lengths, which changes whenever a line is added or removed.
pub fn fingerprint(folder: &Path) -> Result<String> {
    let mut description = String::new();
    for segment in list(folder)? {
        let length = segment.metadata().with_context(|| format!("cannot read {}", segment.display()))?.len();
        description += &format!("{:?} {length}\n", segment.file_name());
    }
    Ok(sha256(description))
}

/// Replaces each segment that has an unwanted line by a copy without it, and returns the number of such lines.
pub fn remove_lines(_lock: &WriteLock, folder: &Path, is_unwanted: impl Fn(&[u8]) -> bool) -> Result<usize> {
    let mut removed = 0;
    for path in list(folder)? {
        let unwanted = copy_wanted_lines(&path, &is_unwanted, std::io::sink())
            .with_context(|| format!("cannot read {}", path.display()))?;
        if unwanted > 0 {
            write_whole_with(&path, |file| copy_wanted_lines(&path, &is_unwanted, BufWriter::new(file)).map(drop))?;
            removed += unwanted;
        }
    }
    Ok(removed)
}

/// Returns the number of lines that were left out.
fn copy_wanted_lines(path: &Path, is_unwanted: impl Fn(&[u8]) -> bool, mut copy: impl Write) -> std::io::Result<usize> {
    let mut reader = BufReader::new(File::open(path)?);
    let mut text = Vec::new();
    let mut left_out = 0;
    while reader.read_until(b'\n', &mut text)? > 0 {
        if is_unwanted(&text) {
            left_out += 1;
        } else {
            copy.write_all(&text)?;
        }
        text.clear();
    }
    copy.flush()?;
    Ok(left_out)
}

/// Appends to this process's segment, which is created with its first record.
pub struct SegmentWriter<T> {
    folder: PathBuf,
    segment: Option<OpenSegment>,
    records: PhantomData<T>,
}

/// A segment that is being written. A clone can wait for the disk while the writer goes on.
#[derive(Clone)]
pub struct OpenSegment {
    path: PathBuf,
    file: Arc<File>,
    length: u64,
}

impl OpenSegment {
    fn create(folder: &Path) -> Result<Self> {
        create_folder(folder)?;
        let time = Utc::now().format("%Y%m%dT%H%M%S%.6fZ-").to_string();
        let created = tempfile::Builder::new()
            .prefix(&time)
            .suffix(".jsonl")
            .make_in(folder, |path| File::create_new(path))
            .with_context(|| format!("cannot create a file in {}", folder.display()))?;
        let (file, path) = created.keep()?;
        Ok(Self { path, file: Arc::new(file), length: 0 })
    }

    /// Returns once what was written is on the disk.
    pub fn sync(&self) -> Result<()> {
        match self.file.sync_data() {
            // On NFS: `withdraw` has replaced the segment, and has synced the copy.
            Err(error) if error.kind() == ErrorKind::StaleNetworkFileHandle => Ok(()),
            result => result.with_context(|| format!("cannot write {}", self.path.display())),
        }
    }
}

impl<T: Serialize> SegmentWriter<T> {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, segment: None, records: PhantomData }
    }

    /// Writes the records, and returns once they are on the disk.
    pub fn append(&mut self, lock: &WriteLock, records: &[T]) -> Result<()> {
        self.write(lock, records)?;
        self.sync()
    }

    /// Writes all the records or none. They then outlive the process, and after `sync` a power cut too.
    pub fn write(&mut self, _lock: &WriteLock, records: &[T]) -> Result<()> {
        if records.is_empty() {
            return Ok(());
        }
        let lines = line::encode(records)?;
        let mut segment = match self.segment.take() {
            Some(segment) => segment,
            None => OpenSegment::create(&self.folder)?,
        };
        if let Err(error) = segment.file.as_ref().write_all(&lines) {
            // If even this fails, the torn line stays last, since the next write starts a new segment.
            let _ = segment.file.set_len(segment.length);
            let _ = segment.sync();
            if segment.length == 0 {
                let _ = std::fs::remove_file(&segment.path);
            }
            return Err(error).with_context(|| format!("cannot write {}", segment.path.display()));
        }
        segment.length += lines.len() as u64;
        self.segment = Some(segment);
        Ok(())
    }

    pub fn sync(&self) -> Result<()> {
        self.segment.as_ref().map_or(Ok(()), OpenSegment::sync)
    }

    pub fn open_segment(&self) -> Option<OpenSegment> {
        self.segment.clone()
    }

    /// Ends the segment, so that the next record starts another.
    pub fn close_segment(&mut self) -> Result<()> {
        self.sync()?;
        self.segment = None;
        Ok(())
    }
}
