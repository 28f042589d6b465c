//! Models' replies, as they were given. Nothing about the right answer is stored or hashed here,
//! so correcting a key or a statute orphans no reply.

pub mod conversations;
mod index;
pub mod long_texts;
mod setup;
mod writer;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::PathBuf;

use anyhow::Result;
use chrono::{DateTime, Utc};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use self::conversations::ToolTurn;
pub use self::index::ReplyIndex;
pub use self::setup::{SetupRecord, StoredSetup};
pub use self::writer::ReplyWriter;
use super::segments::{self, LinePlace};
use super::withdrawals::Withdrawals;
use crate::tables::results::RetrievedProvision;
use crate::text::keywords::keywords;
use crate::text::option_letter::OptionLetter;
use crate::text::sha256;
use crate::workspace::Workspace;

/// The name of a run that was given none.
pub const DEFAULT_RUN: &str = "default";
const LONGEST_NAME: usize = 200;

/// What a reply answers. A request whose key has a reply is not made again.
///
/// A batch knows each request by the hash of this as JSON, so no field may be added, renamed or moved.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ReplyKey {
    pub model: String,
    pub run: String,
    pub task: String,
    pub item_id: String,
    pub repeat: u32,
    /// The hash of the rendered prompt and the responder's settings. `None` in an import.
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

/// A line of `raw/replies`: what a model said to one request, or how the request failed.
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
    /// What was unusual about the ending, such as the server's reason for it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
    /// The provisions that the responder was shown, or says that it retrieved.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub retrieved: Option<Vec<RetrievedProvision>>,
    /// Its part in a conversation with tools.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tool_turn: Option<ToolTurn>,
    /// How long a program took over it, or what an imported file says of that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub latency_seconds: Option<f64>,
}

impl StoredReply {
    /// What its calls cost together; `None` if the cost of any is unknown, or there was no call.
    pub fn cost_usd(&self) -> Option<f64> {
        if self.calls.is_empty() {
            return None;
        }
        self.calls.iter().map(|call| call.cost_usd).sum()
    }

    /// What it counts against a budget. A call of unknown cost counts as `most_cost`, if that is known.
    pub fn charge_usd(&self, most_cost: Option<f64>) -> f64 {
        match &self.tool_turn {
            Some(turn) => turn.charge_usd,
            None => self.calls.iter().filter_map(|call| call.cost_usd.or(most_cost)).sum(),
        }
    }
}

/// How a reply came to be stored: by `import` from a file, or by `eval`.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    Imported {
        file: String,
        line: usize,
    },
    Asked {
        /// The hash of the prompt template and `settings`: what all the replies of a run must share to be pooled.
        setup_hash: String,
        /// The hash of what the item showed, to tell when it has changed since.
        input_hash: String,
        settings: BTreeMap<String, serde_json::Value>,
        /// The sheet's options in the order in which they were shown, from A on.
        choice_order: Vec<OptionLetter>,
        /// The first release stored none, and had no set-up but `closed`.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        setup: Option<StoredSetup>,
    },
}

/// The `setup_hash` of the replies that are asked with this template and these settings.
pub fn setup_hash(template: &str, settings_json: &str) -> String {
    sha256([template, settings_json].join("\0"))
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

impl Call {
    /// A response with no usage turned the request away. One that never came may have been worked on.
    pub fn may_be_billed(&self) -> bool {
        self.tokens.input.is_some() || self.body.is_none()
    }
}

/// A count or a price for each kind of token. The kinds do not overlap: `input` leaves out cached tokens, and `output` reasoning ones.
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

/// The whole turns so far of each of these conversations of one model, in order.
pub fn turns_so_far(
    workspace: &Workspace,
    model: &str,
    keys: &HashSet<&ReplyKey>,
) -> Result<HashMap<ReplyKey, Vec<ToolTurn>>> {
    let mut turns_by_key = HashMap::<ReplyKey, Vec<ToolTurn>>::new();
    if keys.is_empty() {
        return Ok(turns_by_key);
    }
    for_each(workspace, &serde_json::to_string(model)?, |reply, _| {
        if reply.is_unfinished() && keys.contains(&reply.key) {
            turns_by_key.entry(reply.key).or_default().extend(reply.tool_turn);
        }
    })?;
    for turns in turns_by_key.values_mut() {
        // Of two turns with one number, the later is the one that the conversation went on from.
        turns.reverse();
        turns.sort_by_key(|turn| turn.number);
        turns.dedup_by_key(|turn| turn.number);
        // A turn whose line is damaged is asked again, and so are those after it.
        let unbroken = turns.iter().enumerate().take_while(|(place, turn)| turn.number == *place).count();
        turns.truncate(unbroken);
    }
    Ok(turns_by_key)
}

/// Hands over each reply whose line has `mark` in it, but none that an unfinished withdrawal has yet to remove.
pub fn for_each(workspace: &Workspace, mark: &str, mut take: impl FnMut(StoredReply, LinePlace)) -> Result<()> {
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
    for call in &mut reply.calls {
        call.body = None;
    }
    if let Some(turn) = &mut reply.tool_turn {
        turn.keep_outline();
    }
    reply
}

/// Sorts the replies oldest first, and drops those that stand in two segments.
fn in_order(mut replies: Vec<StoredReply>) -> Vec<StoredReply> {
    replies.sort_by_key(|reply| reply.stored_at);
    // The keys are borrowed rather than copied, so no reply can be removed until all are judged.
    let mut seen = FxHashSet::default();
    let are_new: Vec<bool> = replies.iter().map(|reply| seen.insert((&reply.key, reply.stored_at))).collect();
    let mut are_new = are_new.into_iter();
    replies.retain(|_| are_new.next() == Some(true));
    replies
}

/// A hash that changes whenever a reply is stored or withdrawn.
pub fn fingerprint(workspace: &Workspace) -> Result<String> {
    segments::fingerprint(&folder(workspace))
}

/// Why a text cannot be the name of a model, a run or a grader.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum NameError {
    #[error("the name is empty")]
    Empty,
    #[error("a name is one line of at most {LONGEST_NAME} characters")]
    NotOneShortLine,
}

/// A model's or a run's name, without the spaces around it.
pub fn checked_name(name: &str) -> Result<String, NameError> {
    let name = name.trim();
    if name.is_empty() {
        return Err(NameError::Empty);
    }
    if name.chars().count() > LONGEST_NAME || name.contains(char::is_control) {
        return Err(NameError::NotOneShortLine);
    }
    Ok(name.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_one_short_line() {
        assert_eq!(checked_name(" org/model 7B "), Ok("org/model 7B".to_owned()));
        assert_eq!(checked_name(" "), Err(NameError::Empty));
        assert_eq!(checked_name("a\nb"), Err(NameError::NotOneShortLine));
        assert!(checked_name(&"ż".repeat(200)).is_ok() && checked_name(&"ż".repeat(201)).is_err());
    }
}
