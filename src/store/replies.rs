//! Models' replies, as they were given. Nothing about the right answer is stored or hashed here,
//! so correcting a key or a statute orphans no reply.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::Result;
use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use super::lock::WriteLock;
use super::long_texts::{LongTexts, take_long_text};
use super::segments::{self, Place, Writer};
use super::withdrawals::Withdrawals;
use crate::law::exam::Letter;
use crate::text::keywords::keywords;
use crate::text::sha256;
use crate::workspace::Workspace;

pub const DEFAULT_RUN: &str = "default";

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ReplyKey {
    pub model: String,
    pub run: String,
    pub task: String,
    pub item_id: String,
    pub repeat: u32,
    /// Of the rendered prompt and the responder's settings. `None` in an import.
    pub prompt_hash: Option<String>,
    /// The hash of the reply that this one is a verdict on.
    pub judges: Option<String>,
}

impl ReplyKey {
    /// 64 hex digits, which every batch API takes as a request's id.
    pub fn hash(&self) -> String {
        sha256(serde_json::to_string(self).unwrap_or_default())
    }
}

keywords! {
    /// How a request ended.
    pub enum Finish {
        Complete = "complete",
        Truncated = "truncated",
        Refused = "refused",
        /// The prompt does not fit the model's context.
        TooLong = "too_long",
        /// The transport's fault, not the model's.
        Failed = "failed",
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct StoredReply {
    #[serde(flatten)]
    pub key: ReplyKey,
    pub stored_at: DateTime<Utc>,
    pub origin: Origin,
    pub finish: Finish,
    pub text: Option<String>,
    pub model_version: Option<String>,
    pub calls: Vec<Call>,
    /// The server's reason for any finish but a complete one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
}

impl StoredReply {
    /// `None` if that of any call is unknown, or there was no call.
    pub fn cost_usd(&self) -> Option<f64> {
        self.calls.iter().map(|call| call.cost_usd).reduce(|a, b| Some(a? + b?)).flatten()
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    Imported {
        file: String,
        line: usize,
    },
    Asked {
        /// Of the prompt template and `settings`: what all the replies of a run must share to be pooled.
        setup_hash: String,
        /// Of what the item showed, to tell when it has changed since.
        input_hash: String,
        settings: BTreeMap<String, serde_json::Value>,
        /// The sheet's options in the order in which they were shown as A, B and C.
        choice_order: Vec<Letter>,
    },
}

/// One billable request behind a reply.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Call {
    pub model: String,
    /// The server's response, as it came.
    pub body: Option<String>,
    pub tokens: PerTokenKind<u64>,
    pub usd_per_million: PerTokenKind<f64>,
    pub cost_usd: Option<f64>,
}

/// The kinds do not overlap: `input` leaves out cached tokens, and `output` reasoning ones.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct PerTokenKind<T> {
    pub input: Option<T>,
    pub cache_read: Option<T>,
    pub cache_write: Option<T>,
    pub output: Option<T>,
    pub reasoning: Option<T>,
}

impl<T> PerTokenKind<T> {
    pub fn into_array(self) -> [Option<T>; 5] {
        [self.input, self.cache_read, self.cache_write, self.output, self.reasoning]
    }
}

pub fn folder(workspace: &Workspace) -> PathBuf {
    workspace.raw().join("replies")
}

/// The wanted replies, oldest first and without the servers' bodies. A line that stands in two segments counts once.
pub fn read(workspace: &Workspace, is_wanted: impl Fn(&StoredReply) -> bool) -> Result<Vec<StoredReply>> {
    let mut replies = Vec::new();
    for_each(workspace, "", |reply, _| {
        if is_wanted(&reply) {
            replies.push(without_bodies(reply));
        }
    })?;
    Ok(in_order(replies))
}

/// As `read`, for one model and without the texts: enough to tell what was asked and what it cost.
pub fn of_model(workspace: &Workspace, model: &str) -> Result<Vec<StoredReply>> {
    let mut replies = Vec::new();
    for_each(workspace, &serde_json::to_string(model)?, |reply, _| {
        if reply.key.model == model {
            replies.push(StoredReply { text: None, ..without_bodies(reply) });
        }
    })?;
    Ok(in_order(replies))
}

/// Hands over each reply whose line has `mark` in it, but none that an unfinished withdrawal has yet to remove.
pub fn for_each(workspace: &Workspace, mark: &str, mut take: impl FnMut(StoredReply, Place)) -> Result<()> {
    let withdrawals = Withdrawals::read(workspace)?;
    let bad_lines = segments::for_each(&folder(workspace), mark, |reply: StoredReply, place| {
        if !withdrawals.has_item(&reply.key.item_id) {
            take(reply, place);
        }
    })?;
    segments::warn_of(&bad_lines);
    Ok(())
}

fn without_bodies(mut reply: StoredReply) -> StoredReply {
    reply.calls.iter_mut().for_each(|call| call.body = None);
    reply
}

fn in_order(mut replies: Vec<StoredReply>) -> Vec<StoredReply> {
    replies.sort_by_key(|reply| reply.stored_at);
    let mut seen = HashSet::new();
    replies.retain(|reply| seen.insert((reply.key.hash(), reply.stored_at)));
    replies
}

/// Where each model's replies lie, so that only one model's need be in memory.
pub struct Index {
    places: BTreeMap<String, Vec<Place>>,
    /// The replies that are verdicts on others, oldest first.
    pub verdicts: Vec<StoredReply>,
    /// What `verdicts` and `by_model` leave out.
    pub long_texts: LongTexts,
}

impl Index {
    pub fn read(workspace: &Workspace) -> Result<Self> {
        let (mut places, mut verdicts) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
        let mut long_texts = LongTexts::default();
        for_each(workspace, "", |mut reply, place| {
            long_texts.set_aside(&mut reply, &place);
            places.entry(reply.key.model.clone()).or_default().push(place);
            verdicts.extend(reply.key.judges.is_some().then(|| without_bodies(reply)));
        })?;
        Ok(Self { places, verdicts: in_order(verdicts), long_texts })
    }

    pub fn models(&self) -> impl Iterator<Item = &str> {
        self.places.keys().map(String::as_str)
    }

    pub fn count(&self) -> usize {
        self.places.values().map(Vec::len).sum()
    }

    /// As `read` gives them but without `long_texts`, for each model in the order of their names.
    pub fn by_model(&self) -> impl Iterator<Item = Result<Vec<StoredReply>>> {
        self.places.values().map(|places| {
            let mut replies = Vec::new();
            segments::for_each_at(places, |mut reply| {
                take_long_text(&mut reply);
                replies.push(without_bodies(reply));
            })?;
            Ok(in_order(replies))
        })
    }
}

/// Changes whenever a reply is stored or withdrawn.
pub fn fingerprint(workspace: &Workspace) -> Result<String> {
    let described = |path: &PathBuf| Ok(format!("{:?} {}\n", path.file_name(), path.metadata()?.len()));
    Ok(sha256(segments::list(&folder(workspace))?.iter().map(described).collect::<Result<String>>()?))
}

/// Removes the replies to withdrawn rulings, and returns their number. A torn or damaged line goes too
/// if it still names such an item.
pub fn remove_withdrawn(workspace: &Workspace, lock: &WriteLock, withdrawals: &Withdrawals) -> Result<usize> {
    let item_id = regex::bytes::Regex::new(r#""item_id"\s*:\s*("(?:[^"\\]|\\.)*")"#)?;
    segments::remove_lines(lock, &folder(workspace), |line| {
        let Some(found) = item_id.captures(line) else { return false };
        serde_json::from_slice::<String>(&found[1]).is_ok_and(|id| withdrawals.has_item(&id))
    })
}

/// Stores the replies of a run, during which a ruling may be withdrawn. Threads may share it.
pub struct ReplyWriter<'a> {
    workspace: &'a Workspace,
    state: Mutex<WriterState>,
}

struct WriterState {
    segment: Writer<StoredReply>,
    withdrawals: Withdrawals,
}

impl<'a> ReplyWriter<'a> {
    pub fn new(workspace: &'a Workspace) -> Self {
        let state = WriterState { segment: Writer::new(folder(workspace)), withdrawals: Withdrawals::default() };
        Self { workspace, state: Mutex::new(state) }
    }

    /// Whether the item's ruling is withdrawn by now, so that it must not be sent.
    pub fn is_withdrawn(&self, item_id: &str) -> Result<bool> {
        let (state, _lock) = self.take_turn()?;
        Ok(state.withdrawals.has_item(item_id))
    }

    /// Writes a reply unless its ruling is withdrawn by now, and returns whether it did.
    /// The reply then outlives the process, and after `sync` a power cut too.
    pub fn write(&self, reply: &StoredReply) -> Result<bool> {
        let (mut state, lock) = self.take_turn()?;
        if state.withdrawals.has_item(&reply.key.item_id) {
            return Ok(false);
        }
        state.segment.write(&lock, std::slice::from_ref(reply))?;
        Ok(true)
    }

    /// Other threads can go on writing while this waits for the disk.
    pub fn sync(&self) -> Result<()> {
        let segment = self.state.lock().unwrap_or_else(PoisonError::into_inner).segment.open_segment();
        segment.map_or(Ok(()), |segment| segment.sync())
    }

    fn take_turn(&self) -> Result<(MutexGuard<'_, WriterState>, WriteLock)> {
        let mut state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        let lock = WriteLock::shared(self.workspace)?;
        if state.withdrawals.refresh(self.workspace, &lock)? {
            // The withdrawal may have replaced the segment, and what went to the old file would be lost.
            state.segment.close_segment()?;
        }
        Ok((state, lock))
    }
}

/// A model's or a run's name: one line of at most 200 characters.
pub fn checked_name(name: &str) -> Result<String, String> {
    match name.trim() {
        "" => Err("the name is empty".into()),
        name if name.chars().count() > 200 || name.contains(char::is_control) => {
            Err("a name is one line of at most 200 characters".into())
        }
        name => Ok(name.to_owned()),
    }
}
