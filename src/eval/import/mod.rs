//! Stores replies that were made elsewhere: by a script, by a batch runner, or in another workspace.

pub mod grades;
pub mod records;

use std::collections::HashMap;
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use chrono::{DateTime, Utc};
use serde_json::Value;
use walkdir::WalkDir;

use self::records::{ITEM_ID, MOST_RECORDS, Object, REPLY, Records, field};
use super::batch::reply_in;
use super::batch::service::OpenAiBatches;
use super::provider::adapter::Adapter;
use super::provider::openai::OpenAi;
use crate::store::batches::{self, Batch, Route, Stored, Ticket};
use crate::store::line;
use crate::store::lock::WriteLock;
use crate::store::replies::{self, Finish, Origin, ReplyKey, StoredReply, checked_name};
use crate::store::segments::{self, Writer};
use crate::store::withdrawals::Withdrawals;
use crate::task::Task;
use crate::text::{decode, sha256};
use crate::workspace::Workspace;

/// A reply with long reasoning has a few hundred KiB.
const MAX_REPLY_MIB: usize = 4;
/// No release has stored a longer one.
const MAX_STORED_REPLY_MIB: usize = 16;
/// A file is held in memory, and so is each line of another workspace's segments, whatever their size.
const MAX_FILE_MIB: u64 = 128;

#[derive(Debug, Default)]
pub struct Imported {
    pub new: usize,
    /// Of the new ones, those that record a request that failed.
    pub without_reply: usize,
    pub already_stored: usize,
    pub refused_lines: usize,
    pub failed_files: usize,
}

/// What holds for the lines that do not say.
#[derive(Debug)]
pub struct Defaults {
    pub run: String,
    pub model: Option<String>,
}

/// With `only_task`, another workspace's replies to other tasks are refused too.
pub fn import(
    workspace: &Workspace,
    tasks: &[Box<dyn Task>],
    only_task: bool,
    paths: &[PathBuf],
    defaults: &Defaults,
) -> Result<Imported> {
    // Held throughout, or two imports could each find a key free and store another reply under it.
    let lock = WriteLock::exclusive(workspace)?;
    let batches = batches::read(workspace)?;
    let in_files = batches.iter().filter(|it| matches!(it.batch.route, Route::File));
    let tickets =
        in_files.flat_map(|Stored { batch, .. }| batch.tickets.iter().map(move |it| (it.key.hash(), (batch, it))));
    let mut importer = Importer {
        tasks,
        only_task,
        defaults,
        tickets: tickets.collect(),
        withdrawals: Withdrawals::read(workspace)?,
        stored: HashMap::new(),
        lock: &lock,
        writer: Writer::new(replies::folder(workspace)),
        counts: Imported::default(),
    };
    replies::for_each(workspace, "", |reply, _| importer.remember(&reply))?;
    for path in paths {
        match files_in(path) {
            Ok(files) => files.iter().for_each(|file| importer.import_file(file)),
            Err(error) => importer.counts.fail(path, &error),
        }
    }
    Ok(importer.counts)
}

impl Imported {
    fn fail(&mut self, file: &Path, error: &anyhow::Error) {
        tracing::error!("{}: {error:#}", file.display());
        self.failed_files += 1;
    }
}

/// A file to import.
struct InputFile {
    path: PathBuf,
    /// Whether it is of a workspace's `raw/replies`, and so has a record on each line.
    is_segment: bool,
}

impl InputFile {
    fn at(path: PathBuf) -> Self {
        let is_in_raw = |path: PathBuf| path.parent().is_some_and(|folder| folder.ends_with("raw/replies"));
        Self { is_segment: std::path::absolute(&path).is_ok_and(is_in_raw), path }
    }
}

/// A file; the segments of a workspace or of its `raw/`; or the files in any other folder.
fn files_in(path: &Path) -> Result<Vec<InputFile>> {
    if !path.is_dir() {
        return Ok(vec![InputFile::at(path.to_owned())]);
    }
    let segments = [replies::folder(&Workspace::at(path)), path.join("replies")].into_iter().find(|it| it.is_dir());
    let files = match &segments {
        Some(folder) => segments::list(folder)?,
        None => {
            let entries = WalkDir::new(path).min_depth(1).sort_by_file_name().into_iter();
            let visible = entries.filter_entry(|entry| !entry.file_name().to_string_lossy().starts_with('.'));
            visible
                .map(|entry| Ok(entry?.into_path()))
                .filter(|path| !path.as_ref().is_ok_and(|it| it.is_dir()))
                .collect::<Result<_>>()?
        }
    };
    ensure!(!files.is_empty(), "it holds no replies");
    Ok(files.into_iter().map(InputFile::at).collect())
}

fn read_limited(path: &Path) -> Result<Vec<u8>> {
    let file = File::open(path)?;
    // A pipe has no size until it is read.
    let mut bytes = Vec::with_capacity(check_size(file.metadata()?.len())?);
    check_size(file.take((MAX_FILE_MIB << 20) + 1).read_to_end(&mut bytes)? as u64)?;
    ensure!(!bytes.starts_with(b"PK\x03\x04"), "a workbook or an archive; save the sheet as CSV in UTF-8");
    Ok(bytes)
}

fn check_size(bytes: u64) -> Result<usize> {
    ensure!(bytes <= MAX_FILE_MIB << 20, "larger than the limit of {MAX_FILE_MIB} MiB; split it");
    Ok(bytes as usize)
}

/// Refuses a line whose names would not pass in a typed one.
fn check_names(reply: &StoredReply) -> Result<()> {
    let ReplyKey { model, run, task, item_id, .. } = &reply.key;
    for (field, name) in [("model", model), ("run", run), ("task", task)] {
        let checked = checked_name(name).map_err(|reason| anyhow!("`{field}`: {reason}"))?;
        ensure!(checked == *name, "`{field}`: the name starts or ends with a space");
    }
    ensure!(!item_id.contains(char::is_control), "`item_id`: an id is one line");
    Ok(())
}

struct Importer<'a> {
    tasks: &'a [Box<dyn Task>],
    only_task: bool,
    defaults: &'a Defaults,
    /// By `custom_id`.
    tickets: HashMap<String, (&'a Batch, &'a Ticket)>,
    withdrawals: Withdrawals,
    /// By the key's hash.
    stored: HashMap<String, Vec<Held>>,
    lock: &'a WriteLock,
    writer: Writer<StoredReply>,
    counts: Imported,
}

/// Enough of a stored reply to know it again.
struct Held {
    stored_at: DateTime<Utc>,
    finish: Finish,
    text_hash: String,
}

impl Held {
    fn of(reply: &StoredReply) -> Self {
        let text_hash = sha256(reply.text.as_deref().unwrap_or_default().replace("\r\n", "\n").trim());
        Self { stored_at: reply.stored_at, finish: reply.finish, text_hash }
    }
}

/// The model's text in a record's `reply`, which may be an API's whole response; `None` if the request failed.
fn reply_text(reply: &Value) -> Option<String> {
    match reply {
        Value::Null => None,
        Value::String(text) => Some(text.clone()),
        _ if reply["choices"].is_array() => OpenAi.said(reply).ok().map(|said| said.text.unwrap_or_default()),
        _ if !reply["error"].is_null() && reply.get("answer").is_none() => None,
        _ => Some(reply.to_string()),
    }
}

impl Importer<'_> {
    fn remember(&mut self, reply: &StoredReply) {
        self.stored.entry(reply.key.hash()).or_default().push(Held::of(reply));
    }

    /// A file that fails is reported, and what it gave until then stays stored and counted.
    fn import_file(&mut self, InputFile { path, is_segment }: &InputFile) {
        let usable = if *is_segment { self.import_segment(path) } else { self.import_whole(path) };
        let synced = self.writer.sync();
        match usable.and_then(|usable| synced.map(|()| usable)) {
            Ok(0) if !is_segment => self.counts.fail(path, &anyhow!("none of its lines could be imported")),
            Ok(_) => {}
            Err(error) => self.counts.fail(path, &error),
        }
    }

    fn import_whole(&mut self, path: &Path) -> Result<usize> {
        let bytes = read_limited(path)?;
        // A writer that was killed may have stopped within a letter.
        let whole = std::str::from_utf8(&bytes).err().filter(|error| error.error_len().is_none());
        let text = decode(&bytes[..whole.map_or(bytes.len(), |error| error.valid_up_to())])?;
        self.import_records(path, records::read(&records::without_nan(&text))?, 0)
    }

    /// Reads a line at a time, as a run's segment with the servers' responses can have any size.
    fn import_segment(&mut self, path: &Path) -> Result<usize> {
        let mut reader = BufReader::new(File::open(path)?);
        let mut usable = 0;
        for lines_before in 0.. {
            let mut text = Vec::new();
            let length = reader.by_ref().take((MAX_FILE_MIB << 20) + 1).read_until(b'\n', &mut text)?;
            if length == 0 {
                break;
            }
            check_size(length as u64).with_context(|| format!("line {}", lines_before + 1))?;
            usable += self.import_records(path, records::in_json(&String::from_utf8_lossy(&text)), lines_before)?;
        }
        Ok(usable)
    }

    /// The records stand after `lines_before` lines of the file. Returns the number of records that were not refused.
    fn import_records(&mut self, path: &Path, records: Records, lines_before: usize) -> Result<usize> {
        let file = path.file_name().unwrap_or_default().to_string_lossy();
        let mut usable = 0;
        for (count, (line, object)) in records.enumerate() {
            let line = lines_before + line;
            ensure!(
                count < MOST_RECORDS,
                "it has over {MOST_RECORDS} records, and is not read from line {line}; split it"
            );
            let origin = Origin::Imported { file: file.to_string(), line };
            match object.and_then(|object| self.read_record(object, origin)) {
                Ok(Some(reply)) => self.store(&reply)?,
                Ok(None) => self.counts.already_stored += 1,
                Err(error) => {
                    tracing::warn!("{}, line {line}: {error:#}", path.display());
                    self.counts.refused_lines += 1;
                    continue;
                }
            }
            usable += 1;
        }
        Ok(usable)
    }

    fn store(&mut self, reply: &StoredReply) -> Result<()> {
        self.writer.write(self.lock, std::slice::from_ref(reply))?;
        self.remember(reply);
        self.counts.new += 1;
        if reply.finish == Finish::Failed {
            self.counts.without_reply += 1;
        }
        Ok(())
    }

    /// `None` for a reply that is already stored.
    fn read_record(&self, object: Object, origin: Origin) -> Result<Option<StoredReply>> {
        let is_from_workspace = object.contains_key("stored_at") && object.contains_key("origin");
        let reply = if is_from_workspace {
            line::decode_value(Value::Object(object))?
        } else if object.contains_key("custom_id") && field(&object, &ITEM_ID[..1]).is_none() {
            self.batch_result(Value::Object(object))?
        } else {
            self.typed(&object, origin)?
        };
        check_names(&reply)?;
        let ReplyKey { model, run, task, item_id, .. } = &reply.key;
        ensure!(!self.withdrawals.has_item(item_id), "the ruling behind {item_id} was withdrawn");
        ensure!(!self.only_task || self.tasks.iter().any(|it| it.name() == task), "it is a reply to the task `{task}`");
        let length = reply.text.as_ref().map_or(0, String::len);
        let most_mib = if is_from_workspace { MAX_STORED_REPLY_MIB } else { MAX_REPLY_MIB };
        ensure!(length <= most_mib << 20, "the reply is longer than {most_mib} MiB");

        let (own, held) = (Held::of(&reply), self.stored.get(&reply.key.hash()).map_or(&[][..], Vec::as_slice));
        let was_paid_elsewhere = is_from_workspace && matches!(reply.origin, Origin::Asked { .. });
        let is_stored = |held: &Held| match was_paid_elsewhere {
            true => held.stored_at == own.stored_at,
            false => (held.finish, &held.text_hash) == (own.finish, &own.text_hash) || own.finish == Finish::Failed,
        };
        if held.iter().any(is_stored) {
            return Ok(None);
        }
        if !was_paid_elsewhere && held.iter().any(|held| !matches!(held.finish, Finish::Failed | Finish::TooLong)) {
            ensure!(
                reply.key.prompt_hash.is_none(),
                "{model} already has another reply to {item_id}; write the requests of a second run with `eval --run NAME`"
            );
            bail!(
                "{model} already has another reply to {item_id} in the run `{run}`; give this one its own `repeat`, or import with --run NAME"
            );
        }
        Ok(Some(reply))
    }

    fn batch_result(&self, line: Value) -> Result<StoredReply> {
        ensure!(line.get("body").is_none(), "it is a request; import the file of results");
        let id = line["custom_id"].as_str().unwrap_or_default();
        let (batch, ticket) = self
            .tickets
            .get(id)
            .with_context(|| format!("`eval --requests-out` wrote no request `{id}` in this workspace"))?;
        Ok(reply_in(&line, &OpenAiBatches, &OpenAi, batch, ticket).0)
    }

    fn typed(&self, object: &Object, origin: Origin) -> Result<StoredReply> {
        let text_of = |value: &Value| match value {
            Value::Null => None,
            Value::String(text) => Some(text.clone()),
            other => Some(other.to_string()),
        };
        let optional = |names: &[&str]| field(object, names).and_then(text_of);
        let name = |field: &str, default: Option<&String>| {
            let name = optional(&[field])
                .or(default.cloned())
                .with_context(|| format!("it has no `{field}`; give --{field} NAME"))?;
            checked_name(&name).map_err(|reason| anyhow!("`{field}`: {reason}"))
        };

        let item_id = optional(ITEM_ID).context("it has no `item_id`")?;
        let spellings = [item_id.trim().to_owned(), item_id.trim().to_lowercase()];
        let mut owners = self
            .tasks
            .iter()
            .flat_map(|task| spellings.iter().filter_map(move |id| Some((task.name(), task.item(id)?))));
        let (task, item) =
            owners.next().with_context(|| format!("no item has the id `{item_id}`; add its documents first"))?;
        let repeat = optional(&["repeat"])
            .map_or(Ok(0), |it| it.trim().trim_end_matches(".0").trim_end_matches(",0").parse::<u16>());
        let key = ReplyKey {
            model: name("model", self.defaults.model.as_ref())?,
            run: name("run", Some(&self.defaults.run))?,
            task: task.to_owned(),
            item_id: item.id.clone(),
            repeat: repeat.ok().context("`repeat` is not a whole number from 0 to 65535")?.into(),
            prompt_hash: None,
            judges: None,
        };
        let text = reply_text(field(object, REPLY).context("it has no `reply`")?);
        let finish = if text.is_some() { Finish::Complete } else { Finish::Failed };
        let model_version = optional(&["model version"]);
        if let Some(version) = model_version.as_deref().filter(|version| !version.trim().is_empty()) {
            checked_name(version).map_err(|reason| anyhow!("`model_version`: {reason}"))?;
        }
        Ok(StoredReply {
            key,
            stored_at: Utc::now(),
            origin,
            finish,
            text,
            model_version,
            calls: Vec::new(),
            detail: None,
        })
    }
}
