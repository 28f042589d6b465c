//! Has every stored document parsed: from the cache if it is there, and else in child processes.

use std::cmp::Reverse;
use std::fs::File;

use anyhow::{Context, Result};
use rayon::prelude::*;

use super::cache::ParseCache;
use super::parse::{DocumentContent, ParsedDocument};
use super::rejection::Rejection;
use super::ruling::SpooledRuling;
use super::ruling::spool::Spool;
use super::worker::{self, TextFile, WorkerError};
use super::{parse_text, stored_rows};
use crate::progress::Progress;
use crate::store::documents::{LOST, StoredDocument, is_intact, object_path};
use crate::text::file_format::FileFormat;
use crate::workspace::Workspace;

/// More at once would take the build past 1 GiB.
const MOST_WORKERS: usize = 6;
/// One child parses text files of about this size in all, or one that is larger.
const TEXT_BATCH_BYTES: u64 = 4 << 20;

pub struct ParsedDocuments {
    /// In the order of the entries.
    pub documents: Vec<ParsedDocument>,
    /// The hashes of those whose files are missing or damaged.
    pub lost: Vec<String>,
    /// False if one failed in a way that another try might not.
    pub is_final: bool,
}

/// How reading one document ended.
enum ReadingOutcome {
    Parsed(ParsedDocument),
    /// Some of its rows failed in a way that another try might not.
    PartlyParsed(ParsedDocument),
    /// Its file is missing or damaged.
    Lost,
    Failed(WorkerError),
}

/// A document with its position among the entries.
type Numbered<'a> = (usize, &'a StoredDocument);

/// The work of one child.
enum ParsingJob<'a> {
    Document(Numbered<'a>),
    Texts(Vec<Numbered<'a>>),
    /// A Parquet file, which is shared out among many.
    Rows(Numbered<'a>),
}

struct StoredDocumentReader<'a> {
    workspace: &'a Workspace,
    cache: ParseCache,
    spool: &'a Spool,
}

pub fn parse_all(workspace: &Workspace, entries: &[&StoredDocument], spool: &Spool) -> Result<ParsedDocuments> {
    let reader = StoredDocumentReader { workspace, cache: ParseCache::open(workspace), spool };
    let progress = Progress::new("reading documents", entries.len());
    let run = |job: ParsingJob| {
        let readings = match job {
            ParsingJob::Document((position, entry)) => vec![(position, reader.document(entry)?)],
            ParsingJob::Rows((position, entry)) => vec![(position, reader.rows(entry)?)],
            ParsingJob::Texts(batch) => reader.texts(batch)?,
        };
        readings.iter().for_each(|_| progress.advance());
        Ok(readings)
    };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(rayon::current_num_threads().min(MOST_WORKERS)).build()?;
    let by_job: Vec<_> =
        pool.install(|| jobs(workspace, entries).into_iter().par_bridge().map(run).collect::<Result<_>>())?;
    let mut readings: Vec<(usize, ReadingOutcome)> = by_job.into_iter().flatten().collect();
    readings.sort_by_key(|(position, _)| *position);

    let mut all = ParsedDocuments { documents: Vec::new(), lost: Vec::new(), is_final: true };
    for (position, reading) in readings {
        let parsed = match reading {
            ReadingOutcome::Parsed(parsed) => parsed,
            ReadingOutcome::PartlyParsed(parsed) => {
                all.is_final = false;
                parsed
            }
            ReadingOutcome::Lost => {
                all.lost.push(entries[position].sha256.clone());
                Err(Rejection::unreadable(LOST))
            }
            ReadingOutcome::Failed(error @ WorkerError::System(_)) => return Err(error.into()),
            ReadingOutcome::Failed(error) => {
                all.is_final = false;
                Err(Rejection::unreadable(error.to_string()))
            }
        };
        all.documents.push(parsed);
    }
    Ok(all)
}

/// A stored document's format, as its first bytes tell. `None` if its file cannot be read.
pub fn format_of(workspace: &Workspace, entry: &StoredDocument) -> Option<FileFormat> {
    FileFormat::of_file(&object_path(workspace, &entry.sha256)).ok()
}

/// The longest documents come first, so that no core is left alone with one at the end.
fn jobs<'a>(workspace: &Workspace, entries: &[&'a StoredDocument]) -> Vec<ParsingJob<'a>> {
    let mut queue: Vec<Numbered> = entries.iter().copied().enumerate().collect();
    queue.sort_by_key(|(_, entry)| Reverse(entry.bytes));
    let mut jobs = Vec::new();
    let mut batch = Vec::new();
    let mut batch_bytes = 0;
    let formats: Vec<_> = queue.par_iter().map(|(_, entry)| format_of(workspace, entry)).collect();
    for ((position, entry), format) in queue.into_iter().zip(formats) {
        if !format.is_some_and(FileFormat::is_text) {
            let job = if format == Some(FileFormat::Parquet) { ParsingJob::Rows } else { ParsingJob::Document };
            jobs.push(job((position, entry)));
            continue;
        }
        batch.push((position, entry));
        batch_bytes += entry.bytes;
        if batch_bytes >= TEXT_BATCH_BYTES {
            jobs.push(ParsingJob::Texts(std::mem::take(&mut batch)));
            batch_bytes = 0;
        }
    }
    jobs.push(ParsingJob::Texts(batch));
    jobs
}

impl StoredDocumentReader<'_> {
    fn document(&self, entry: &StoredDocument) -> Result<ReadingOutcome> {
        if let Some(parsed) = self.cache.get(&entry.sha256) {
            return self.with_rulings_spooled(parsed);
        }
        if !is_intact(self.workspace, &entry.sha256) {
            return Ok(ReadingOutcome::Lost);
        }
        let path = object_path(self.workspace, &entry.sha256);
        let file = File::open(&path).with_context(|| format!("cannot read {}", path.display()))?;
        let encoded = match worker::document(file) {
            Ok(encoded) => encoded,
            Err(error) => return Ok(ReadingOutcome::Failed(error)),
        };
        self.cache.put(&entry.sha256, &encoded)?;
        match postcard::from_bytes(&encoded) {
            Ok(parsed) => self.with_rulings_spooled(parsed),
            Err(error) => Ok(ReadingOutcome::Failed(error.into())),
        }
    }

    fn with_rulings_spooled(&self, parsed: ParsedDocument) -> Result<ReadingOutcome> {
        let Ok((contents, problems)) = parsed else { return Ok(ReadingOutcome::Parsed(parsed)) };
        let spooled = contents.into_iter().map(|content| match content {
            DocumentContent::PrintedRuling(version) => {
                SpooledRuling::new(version, self.spool).map(DocumentContent::Ruling)
            }
            other => Ok(other),
        });
        Ok(ReadingOutcome::Parsed(Ok((spooled.collect::<Result<_>>()?, problems))))
    }

    fn rows(&self, entry: &StoredDocument) -> Result<ReadingOutcome> {
        if !is_intact(self.workspace, &entry.sha256) {
            return Ok(ReadingOutcome::Lost);
        }
        let (parsed, is_final) = stored_rows::parse(&object_path(self.workspace, &entry.sha256), self.spool)?;
        Ok(if is_final { ReadingOutcome::Parsed(parsed) } else { ReadingOutcome::PartlyParsed(parsed) })
    }

    fn texts(&self, batch: Vec<Numbered>) -> Result<Vec<(usize, ReadingOutcome)>> {
        let (intact, lost): (Vec<_>, Vec<_>) =
            batch.into_iter().partition(|(_, entry)| is_intact(self.workspace, &entry.sha256));
        let mut readings: Vec<_> = lost.into_iter().map(|(position, _)| (position, ReadingOutcome::Lost)).collect();
        if !intact.is_empty() {
            self.parse_texts(&intact, &mut readings)?;
        }
        Ok(readings)
    }

    /// A batch that stops its child is halved until the file at fault is alone.
    fn parse_texts(&self, batch: &[Numbered], readings: &mut Vec<(usize, ReadingOutcome)>) -> Result<()> {
        let files: Vec<TextFile> = batch.iter().map(|(_, entry)| self.text_file(entry)).collect();
        match (worker::texts(&files), batch) {
            (Ok(texts), _) => {
                for ((position, _), text) in batch.iter().zip(texts) {
                    readings.push((*position, ReadingOutcome::Parsed(parse_text::spooled(text, self.spool)?)));
                }
            }
            (Err(error @ WorkerError::System(_)), _) => return Err(error.into()),
            (Err(error), [(position, _)]) => readings.push((*position, ReadingOutcome::Failed(error))),
            (Err(_), _) => {
                let (first_half, second_half) = batch.split_at(batch.len() / 2);
                self.parse_texts(first_half, readings)?;
                self.parse_texts(second_half, readings)?;
            }
        }
        Ok(())
    }

    fn text_file(&self, entry: &StoredDocument) -> TextFile {
        TextFile {
            path: object_path(self.workspace, &entry.sha256),
            bytes: entry.bytes,
            is_named_as_ruling: entry.ruling_ids().next().is_some(),
        }
    }
}
