//! Stores replies that were made elsewhere.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use chrono::Utc;
use serde_json::{Map, Value};

use crate::progress;
use crate::store::replies::{self, Finish, Origin, Reply, ReplyKey, checked_name};
use crate::task::Task;
use crate::text::decode;
use crate::workspace::Workspace;

/// A reply with long reasoning has a few hundred KiB.
const MAX_REPLY_MIB: usize = 4;
const MAX_FILE_MIB: u64 = 2048;

#[derive(Debug, Default)]
pub struct Imported {
    pub new: usize,
    pub already_stored: usize,
    pub refused_lines: usize,
    pub failed_files: usize,
}

/// `run` is for the lines that name none.
pub fn import(
    workspace: &Workspace,
    tasks: &[&(dyn Task + 'static)],
    paths: &[PathBuf],
    run: &str,
) -> Result<Imported> {
    let answered = replies::read(workspace)?.into_iter().map(|reply| (reply.key, reply.text));
    let mut importer = Importer { tasks, run, stored: answered.collect(), counts: Imported::default() };
    let mut writer = replies::writer(workspace);
    for path in paths {
        match importer.read_file(path) {
            Ok(replies) => writer.append(&replies)?,
            Err(error) => {
                progress::error(format_args!("{}: {error:#}", path.display()));
                importer.counts.failed_files += 1;
            }
        }
    }
    Ok(importer.counts)
}

struct Importer<'a> {
    tasks: &'a [&'a (dyn Task + 'static)],
    run: &'a str,
    /// The latest text under each key; `None` where the request failed.
    stored: HashMap<ReplyKey, Option<String>>,
    counts: Imported,
}

impl Importer<'_> {
    fn read_file(&mut self, path: &Path) -> Result<Vec<Reply>> {
        ensure!(path.metadata()?.len() <= MAX_FILE_MIB << 20, "larger than the limit of {MAX_FILE_MIB} MiB; split it");
        let bytes = std::fs::read(path)?;
        let text = decode(&bytes)?;
        let lines =
            || (1..).zip(text.lines()).map(|(number, line)| (number, line.trim())).filter(|(_, line)| !line.is_empty());
        ensure!(
            lines().any(|(_, line)| line.starts_with('{') && line.ends_with('}')),
            "not JSON Lines: each line must be one object with item_id, model and reply"
        );
        let file = path.file_name().unwrap_or_default().to_string_lossy();
        let (mut replies, mut usable) = (Vec::new(), 0);
        for (number, line) in lines() {
            match self.read_line(line, Origin::Imported { file: file.to_string(), line: number }) {
                Ok(reply) => {
                    usable += 1;
                    replies.extend(reply);
                }
                Err(error) => {
                    progress::warn(format_args!("{}, line {number}: {error:#}", path.display()));
                    self.counts.refused_lines += 1;
                }
            }
        }
        ensure!(usable > 0, "none of its lines could be imported");
        self.counts.new += replies.len();
        self.counts.already_stored += usable - replies.len();
        Ok(replies)
    }

    /// `None` for a reply that is already stored.
    fn read_line(&mut self, line: &str, origin: Origin) -> Result<Option<Reply>> {
        let object: Map<String, Value> =
            serde_json::from_str(line).map_err(|error| anyhow!("not a JSON object (column {})", error.column()))?;
        let field =
            |name: &str| object.iter().find(|(key, _)| key.trim().eq_ignore_ascii_case(name)).map(|(_, value)| value);
        let text_of = |value: &Value| match value {
            Value::Null => None,
            Value::String(text) => Some(text.clone()),
            other => Some(other.to_string()),
        };
        let optional = |name: &str| field(name).and_then(text_of);
        let required = |name: &str| optional(name).with_context(|| format!("it has no `{name}`"));
        let name = |field: &str, name: &str| checked_name(name).map_err(|reason| anyhow!("`{field}`: {reason}"));

        let item_id = required("item_id")?;
        let spellings = [item_id.trim().to_owned(), item_id.trim().to_lowercase()];
        let mut owners = self
            .tasks
            .iter()
            .flat_map(|task| spellings.iter().filter_map(move |id| Some((task.name(), task.item(id)?))));
        let (task, item) =
            owners.next().with_context(|| format!("no item has the id `{item_id}`; add its exam or ruling first"))?;
        let repeat = optional("repeat").map_or(Ok(0), |repeat| repeat.trim().trim_end_matches(".0").parse::<u16>());
        let key = ReplyKey {
            model: name("model", &required("model")?)?,
            run: name("run", optional("run").as_deref().unwrap_or(self.run))?,
            task: task.to_owned(),
            item_id: item.id.clone(),
            repeat: repeat.ok().context("`repeat` is not a whole number from 0 to 65535")?.into(),
            prompt_hash: None,
            judges: None,
        };
        let text = text_of(field("reply").context("it has no `reply`")?);
        ensure!(
            text.as_ref().is_none_or(|text| text.len() <= MAX_REPLY_MIB << 20),
            "the reply is longer than {MAX_REPLY_MIB} MiB"
        );

        match self.stored.get(&key) {
            Some(stored) if *stored == text || text.is_none() => return Ok(None),
            Some(Some(_)) => bail!(
                "{} already has another reply to {} in the run `{}`; give this one its own `repeat`, or import with --run NAME",
                key.model,
                key.item_id,
                key.run
            ),
            Some(None) | None => self.stored.insert(key.clone(), text.clone()),
        };
        let finish = if text.is_some() { Finish::Complete } else { Finish::Failed };
        Ok(Some(Reply { key, stored_at: Utc::now(), origin, finish, text, model_version: None, calls: Vec::new() }))
    }
}
