//! Imports files of replies. A bad line costs only itself, and a bad file stops no other.

use std::collections::HashMap;
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::counts::ImportCounts;
use super::defaults::ImportDefaults;
use super::fields::{ImportRecords, RecordFields};
use super::harness::{self, HarnessLog};
use super::known::KnownReplies;
use super::reading::{RecordReader, RecordSource};
use super::refusals::RefusedLines;
use super::{files, records, table_file};
use crate::store::lock::WriteLock;
use crate::store::replies::{self, Finish, Origin, ReplyKey, StoredReply};
use crate::store::segments::SegmentWriter;
use crate::store::withdrawals::Withdrawals;
use crate::task::Task;
use crate::text::decode;
use crate::text::workbook::{PlacedTable, TablePlace};
use crate::workspace::Workspace;

/// A reply with long reasoning has a few hundred KiB.
const MAX_REPLY_MIB: usize = 4;
/// The limit for a reply from another workspace. No release has stored a longer one.
const MAX_STORED_REPLY_MIB: usize = 16;
/// The limit for one file. Each record is remembered, to tell a repeat of it.
const MOST_RECORDS: usize = 1_000_000;
/// The limit for one file, as `score` holds a model's replies at once. A run of our own tasks has a few thousand.
const MOST_REPLIES_OF_A_MODEL: usize = 100_000;

/// Imports the replies under `paths`. With `only_these_tasks`, another workspace's replies to others are refused too.
pub fn import(
    workspace: &Workspace,
    tasks: &[Box<dyn Task>],
    only_these_tasks: bool,
    paths: &[PathBuf],
    defaults: &ImportDefaults,
) -> Result<ImportCounts> {
    // It is held throughout, or two imports could each find a key free and store another reply under it.
    let lock = WriteLock::exclusive(workspace)?;
    let mut importer = ReplyImporter {
        reader: RecordReader::new(workspace, tasks, defaults)?,
        given_model: defaults.model.as_deref(),
        allowed_tasks: if only_these_tasks { Some(tasks) } else { None },
        withdrawals: Withdrawals::read(workspace)?,
        known: KnownReplies::default(),
        lock: &lock,
        writer: SegmentWriter::new(replies::folder(workspace)),
        counts: ImportCounts::default(),
        in_file: FileCounts::default(),
    };
    replies::for_each(workspace, "", |reply, _| importer.known.add(&reply))?;
    for path in paths.iter().filter(|path| !harness::is_summary_of_samples(path, paths)) {
        importer.import_path(path);
    }
    Ok(importer.counts)
}

struct ReplyImporter<'a> {
    reader: RecordReader<'a>,
    given_model: Option<&'a str>,
    /// The tasks whose replies are taken, or `None` if all are.
    allowed_tasks: Option<&'a [Box<dyn Task>]>,
    withdrawals: Withdrawals,
    known: KnownReplies,
    lock: &'a WriteLock,
    writer: SegmentWriter<StoredReply>,
    counts: ImportCounts,
    in_file: FileCounts,
}

/// What the file that is being read has given so far.
#[derive(Default)]
struct FileCounts {
    records: usize,
    /// The records that were not refused.
    accepted: usize,
    stored_by_model: HashMap<String, usize>,
    /// The worksheet that is being read, and the lines of it that were refused.
    place: TablePlace,
    refused: RefusedLines,
}

impl ReplyImporter<'_> {
    fn import_path(&mut self, path: &Path) {
        let files = match files::files_in(path) {
            Ok(files) => files,
            Err(error) => return self.counts.report_failed_file(path, &error),
        };
        for file in files.iter().filter(|file| !harness::is_summary_of_samples(file, &files)) {
            if let Err(error) = self.import_file(file) {
                self.counts.report_failed_file(file, &error);
            }
        }
    }

    /// What a file gave before it failed stays stored and counted.
    fn import_file(&mut self, path: &Path) -> Result<()> {
        self.in_file = FileCounts::default();
        let log = HarnessLog::at(path, self.given_model);
        let imported = if harness::is_archive(path) {
            self.import_records(path, harness::archive_records(path, self.given_model)?, 0)
        } else if files::is_large_json_lines(path)? {
            self.import_by_line(path, &log)
        } else {
            self.import_whole_file(path, &log)
        };
        self.report_refused(path);
        let synced = self.writer.sync();
        imported.and(synced)?;
        ensure!(self.in_file.accepted > 0, "none of its lines could be imported");
        Ok(())
    }

    fn import_whole_file(&mut self, path: &Path, log: &HarnessLog) -> Result<()> {
        let bytes = files::read_limited(path)?;
        files::ensure_not_parquet(&bytes)?;
        if let Some(tables) = table_file::in_workbook(path, &bytes, &records::is_header)? {
            return self.import_worksheets(path, tables);
        }
        let text = decode(files::without_cut_letter(&bytes))?;
        let text = records::without_nan(&text);
        self.import_records(path, log.unwrap_all(records::read(path, &text)?), 0)
    }

    fn import_worksheets(&mut self, path: &Path, tables: Vec<PlacedTable>) -> Result<()> {
        ensure!(
            !tables.is_empty(),
            "no visible worksheet has the columns item_id, model and reply; people's grades need --grades"
        );
        for PlacedTable { place, sheet } in tables {
            let records = records::in_sheet(path, &place, sheet);
            self.in_file.place = place;
            self.import_records(path, records, 0)?;
            self.report_refused(path);
        }
        Ok(())
    }

    fn report_refused(&mut self, path: &Path) {
        self.counts.refused_lines += std::mem::take(&mut self.in_file.refused).report(path, &self.in_file.place);
    }

    fn import_by_line(&mut self, path: &Path, log: &HarnessLog) -> Result<()> {
        let mut reader = BufReader::new(File::open(path)?);
        let mut lines_before = 0;
        loop {
            let mut line = Vec::new();
            reader.by_ref().take(files::BYTES_TO_READ).read_until(b'\n', &mut line)?;
            if line.is_empty() {
                return Ok(());
            }
            files::check_size(line.len() as u64).with_context(|| format!("line {}", lines_before + 1))?;
            let line = String::from_utf8_lossy(&line);
            let line = records::without_nan(&line);
            self.import_records(path, log.unwrap_all(records::in_json(&line)), lines_before)?;
            lines_before += 1;
        }
    }

    /// The records stand after `lines_before` lines of the file.
    fn import_records(&mut self, path: &Path, records: ImportRecords, lines_before: usize) -> Result<()> {
        let mut file_name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        if let TablePlace(Some(worksheet)) = &self.in_file.place {
            file_name += &format!(" [{worksheet}]");
        }
        for record in records {
            self.in_file.records += 1;
            let line = lines_before + record.line;
            ensure!(
                self.in_file.records <= MOST_RECORDS,
                "it has over {MOST_RECORDS} records, and is not read from line {line}; split it"
            );
            let origin = Origin::Imported { file: file_name.clone(), line };
            match record.fields.and_then(|fields| self.new_reply_in(fields, origin)) {
                Ok(Some(reply)) => self.store(&reply)?,
                Ok(None) => self.counts.already_stored += 1,
                Err(error) => {
                    self.in_file.refused.add(line, &error);
                    continue;
                }
            }
            self.in_file.accepted += 1;
        }
        Ok(())
    }

    /// The reply in a record, or `None` if it is stored already.
    fn new_reply_in(&self, fields: RecordFields, origin: Origin) -> Result<Option<StoredReply>> {
        let source = RecordSource::of(&fields);
        let reply = self.reader.read(fields, source, origin)?;
        self.check_is_allowed(&reply, source)?;
        let was_paid_elsewhere = source == RecordSource::Workspace && matches!(reply.origin, Origin::Asked { .. });
        let is_stored =
            if was_paid_elsewhere { self.known.has_record(&reply) } else { self.known.has_answer(&reply)? };
        if is_stored { Ok(None) } else { Ok(Some(reply)) }
    }

    fn check_is_allowed(&self, reply: &StoredReply, source: RecordSource) -> Result<()> {
        let ReplyKey { task, item_id, .. } = &reply.key;
        ensure!(!self.withdrawals.has_item(item_id), "the ruling behind {item_id} was withdrawn");
        if let Some(allowed_tasks) = self.allowed_tasks {
            ensure!(allowed_tasks.iter().any(|allowed| allowed.name() == task), "it is a reply to the task `{task}`");
        }
        let length = reply.text.as_ref().map_or(0, String::len);
        let most_mib = if source == RecordSource::Workspace { MAX_STORED_REPLY_MIB } else { MAX_REPLY_MIB };
        ensure!(length <= most_mib << 20, "the reply is longer than {most_mib} MiB");
        Ok(())
    }

    fn store(&mut self, reply: &StoredReply) -> Result<()> {
        let model = &reply.key.model;
        let of_model = self.in_file.stored_by_model.entry(model.clone()).or_default();
        *of_model += 1;
        ensure!(
            *of_model <= MOST_REPLIES_OF_A_MODEL,
            "it has over {MOST_REPLIES_OF_A_MODEL} replies of {model}, and the rest is not read"
        );
        self.writer.write(self.lock, std::slice::from_ref(reply))?;
        self.known.warn_if_name_is_taken(reply);
        self.known.warn_if_spelled_otherwise(model);
        self.known.add(reply);
        self.counts.new += 1;
        if reply.finish == Finish::Failed {
            self.counts.without_reply += 1;
        }
        Ok(())
    }
}
