//! Stores replies that were made elsewhere: by a script, by a batch runner, or in another workspace.

pub mod grades;
pub mod records;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use chrono::{DateTime, Utc};
use serde_json::Value;
use walkdir::WalkDir;

use self::records::{ITEM_ID, Object, REPLY, field};
use super::batch::reply_in;
use super::batch::service::OpenAiBatches;
use super::provider::adapter::Adapter;
use super::provider::openai::OpenAi;
use crate::progress;
use crate::store::batches::{self, Batch, Route, Stored, Ticket};
use crate::store::replies::{self, Finish, Origin, Reply, ReplyKey, checked_name};
use crate::store::segments::{self, Writer};
use crate::store::withdrawals::Withdrawals;
use crate::task::Task;
use crate::text::{decode, sha256};
use crate::workspace::Workspace;

/// A reply with long reasoning has a few hundred KiB.
const MAX_REPLY_MIB: usize = 4;
const MAX_FILE_MIB: u64 = 2048;
const REPLIES_AT_ONCE: usize = 1024;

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
        writer: replies::writer(workspace),
        counts: Imported::default(),
    };
    replies::read(workspace)?.iter().for_each(|reply| importer.remember(reply));
    for path in paths {
        let results = match files_in(path) {
            Ok(files) => files.into_iter().map(|file| (importer.import_file(&file), file)).collect(),
            Err(error) => vec![(Err(error), path.clone())],
        };
        for (error, file) in results.into_iter().filter_map(|(result, file)| Some((result.err()?, file))) {
            progress::error(format_args!("{}: {error:#}", file.display()));
            importer.counts.failed_files += 1;
        }
    }
    Ok(importer.counts)
}

/// A file; the segments of a workspace or of its `raw/`; or the files in any other folder.
fn files_in(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let files = match [replies::folder(&Workspace::at(path)), path.join("replies")].into_iter().find(|it| it.is_dir()) {
        Some(folder) => segments::list(&folder)?,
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
    Ok(files)
}

fn read_limited(path: &Path) -> Result<Vec<u8>> {
    ensure!(path.metadata()?.len() <= MAX_FILE_MIB << 20, "larger than the limit of {MAX_FILE_MIB} MiB; split it");
    let bytes = std::fs::read(path)?;
    ensure!(!bytes.starts_with(b"PK\x03\x04"), "a workbook or an archive; save the sheet as CSV in UTF-8");
    Ok(bytes)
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
    writer: Writer<Reply>,
    counts: Imported,
}

/// Enough of a stored reply to know it again.
struct Held {
    stored_at: DateTime<Utc>,
    finish: Finish,
    text_hash: String,
}

impl Held {
    fn of(reply: &Reply) -> Self {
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
    fn remember(&mut self, reply: &Reply) {
        self.stored.entry(reply.key.hash()).or_default().push(Held::of(reply));
    }

    fn import_file(&mut self, path: &Path) -> Result<()> {
        let bytes = read_limited(path)?;
        // A writer that was killed may have stopped within a letter.
        let whole = std::str::from_utf8(&bytes).err().filter(|error| error.error_len().is_none());
        let text = decode(&bytes[..whole.map_or(bytes.len(), |error| error.valid_up_to())])?;
        let text = records::without_nan(&text);
        let file = path.file_name().unwrap_or_default().to_string_lossy();
        let (mut new, mut usable) = (Vec::new(), 0);
        for (line, object) in records::read(&text)? {
            match object.and_then(|object| self.read_record(object, Origin::Imported { file: file.to_string(), line }))
            {
                Ok(None) => self.counts.already_stored += 1,
                Ok(Some(reply)) => {
                    self.remember(&reply);
                    new.push(reply);
                }
                Err(error) => {
                    progress::warn(format_args!("{}, line {line}: {error:#}", path.display()));
                    self.counts.refused_lines += 1;
                    continue;
                }
            }
            usable += 1;
            if new.len() == REPLIES_AT_ONCE {
                self.store(&std::mem::take(&mut new))?;
            }
        }
        ensure!(usable > 0, "none of its lines could be imported");
        self.store(&new)
    }

    fn store(&mut self, replies: &[Reply]) -> Result<()> {
        self.writer.append(replies)?;
        self.counts.new += replies.len();
        self.counts.without_reply += replies.iter().filter(|reply| reply.finish == Finish::Failed).count();
        Ok(())
    }

    /// `None` for a reply that is already stored.
    fn read_record(&self, object: Object, origin: Origin) -> Result<Option<Reply>> {
        let is_from_workspace = object.contains_key("stored_at") && object.contains_key("origin");
        let reply = if is_from_workspace {
            segments::record(Value::Object(object))?
        } else if object.contains_key("custom_id") && field(&object, &ITEM_ID[..1]).is_none() {
            self.batch_result(Value::Object(object))?
        } else {
            self.typed(&object, origin)?
        };
        let ReplyKey { model, run, task, item_id, .. } = &reply.key;
        ensure!(!self.withdrawals.has_item(item_id), "the ruling behind {item_id} was withdrawn");
        ensure!(!self.only_task || self.tasks.iter().any(|it| it.name() == task), "it is a reply to the task `{task}`");
        let length = reply.text.as_ref().map_or(0, String::len);
        ensure!(is_from_workspace || length <= MAX_REPLY_MIB << 20, "the reply is longer than {MAX_REPLY_MIB} MiB");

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

    fn batch_result(&self, line: Value) -> Result<Reply> {
        ensure!(line.get("body").is_none(), "it is a request; import the file of results");
        let id = line["custom_id"].as_str().unwrap_or_default();
        let (batch, ticket) = self
            .tickets
            .get(id)
            .with_context(|| format!("`eval --requests-out` wrote no request `{id}` in this workspace"))?;
        Ok(reply_in(&line, &OpenAiBatches, &OpenAi, batch, ticket).0)
    }

    fn typed(&self, object: &Object, origin: Origin) -> Result<Reply> {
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
        Ok(Reply { key, stored_at: Utc::now(), origin, finish, text, model_version, calls: Vec::new(), detail: None })
    }
}
