//! What a run's stored replies mean for a command: those that it pays for again, and those that it only reuses.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use anyhow::{Result, ensure};
use chrono::{DateTime, Utc};
use serde_json::Value;

use super::settings::EvalSettings;
use crate::score::run_name::RunName;
use crate::store::batches::Ticket;
use crate::store::replies::{Finish, Origin, ReplyKey, StoredReply};
use crate::store::set_aside::SetAsideParts;
use crate::text::display::{counted, minute_of};

/// A request, whatever its prompt and settings: its item, its repeat and the reply that it judges.
type RequestPlace<'a> = (&'a str, u32, Option<&'a str>);

fn place_of(key: &ReplyKey) -> RequestPlace<'_> {
    (&key.item_id, key.repeat, key.judges.as_deref())
}

/// The latest reply that did not fail to each request of one run on one task. Imported ones are left out.
pub struct SettledReplies<'a> {
    by_place: HashMap<RequestPlace<'a>, &'a StoredReply>,
    /// The set-up of the latest of them all, which is the one that the run's name stands for.
    latest_setup_hash: Option<&'a str>,
}

impl<'a> SettledReplies<'a> {
    pub fn of(
        replies: impl Iterator<Item = &'a StoredReply>,
        run: &str,
        task: &str,
        set_aside: &SetAsideParts,
    ) -> Self {
        let is_of_run = |reply: &&StoredReply| reply.key.run == run && reply.key.task == task;
        let is_settled = |reply: &&StoredReply| reply.finish != Finish::Failed && setup_hash_of(reply).is_some();
        let mut settled: Vec<&StoredReply> = replies.filter(is_of_run).filter(is_settled).collect();
        // Replies that are set aside give the name up to any others.
        settled.sort_by_cached_key(|reply| (!set_aside.has_reply(reply), reply.stored_at));
        Self {
            latest_setup_hash: settled.last().and_then(|reply| setup_hash_of(reply)),
            by_place: settled.into_iter().map(|reply| (place_of(&reply.key), reply)).collect(),
        }
    }
}

fn setup_hash_of(reply: &StoredReply) -> Option<&str> {
    match &reply.origin {
        Origin::Asked { setup_hash, .. } => Some(setup_hash),
        Origin::Imported { .. } => None,
    }
}

/// What a user should be told of a run's stored replies before anything is sent.
#[derive(Default)]
pub struct EarlierReplies {
    /// The waiting requests that have a reply to another prompt, or with other settings.
    asked_again: usize,
    /// What is different now, in words.
    changes: BTreeSet<String>,
    /// When the latest of the replies that this command reuses was stored.
    last_reused_at: Option<DateTime<Utc>>,
    /// Whether the run has been asked in another way since those were.
    are_reused_outdated: bool,
    /// The set-ups that those were asked in.
    reused_setup_hashes: BTreeSet<String>,
    /// The name under which the replies that this command reuses or asks for are set aside, if they are.
    set_aside_as: Option<String>,
}

impl EarlierReplies {
    /// Notes a request that will be sent.
    pub fn note_waiting(&mut self, ticket: &Ticket, settled: &SettledReplies) {
        let Some(earlier) = settled.by_place.get(&place_of(&ticket.key)) else { return };
        if earlier.key == ticket.key {
            return;
        }
        self.asked_again += 1;
        if let (Origin::Asked { settings: before, .. }, Origin::Asked { settings: now, .. }) =
            (&earlier.origin, &ticket.origin)
        {
            self.changes.extend(changes_between(before, now));
        }
    }

    /// Notes a request that will not be sent, as it has these replies, oldest first.
    pub fn note_reused(&mut self, replies: &[StoredReply], settled: &SettledReplies) {
        let Some(reply) = replies.last() else { return };
        self.last_reused_at = self.last_reused_at.max(Some(reply.stored_at));
        self.are_reused_outdated |= setup_hash_of(reply) != settled.latest_setup_hash;
        self.reused_setup_hashes.extend(setup_hash_of(reply).map(String::from));
    }

    /// Notes a reply that is reused, or the key and origin that a new one will have.
    pub fn note_if_set_aside(&mut self, key: &ReplyKey, origin: &Origin, set_aside: &SetAsideParts) {
        if let Some(label) = set_aside.label_of(key, origin) {
            self.set_aside_as = Some(RunName::new(&key.model, &label.shown_run).to_string());
        }
    }

    /// The set-up of the run's stored replies, if every one that was met still answers its request.
    pub fn setup_hash_to_keep(&self) -> Option<&str> {
        let is_unchanged = self.asked_again == 0 && !self.are_reused_outdated;
        self.reused_setup_hashes.first().filter(|_| is_unchanged).map(String::as_str)
    }

    /// Fails if a program has nothing left to ask, and a gate on the run's name would judge another build.
    pub fn check_build_has_name(&self, settings: &EvalSettings, left: usize) -> Result<()> {
        let run_name = RunName::new(&settings.model.to_string(), &settings.run);
        ensure!(
            settings.program.is_none() || left > 0 || !self.are_reused_outdated,
            "{run_name} stands for another build, which was asked after this one; give this build a new --run NAME"
        );
        Ok(())
    }

    pub fn warn_if_set_aside(&self) {
        if let Some(name) = &self.set_aside_as {
            tracing::warn!(
                "{name} is set aside, so these replies are kept but not scored until you run `aplikant bring-back`"
            );
        }
    }

    /// `left` is the number of requests that have no reply yet.
    pub fn warn(&self, settings: &EvalSettings, left: usize) {
        let run_name = RunName::new(&settings.model.to_string(), &settings.run);
        if self.asked_again > 0 {
            let requests = counted(self.asked_again, "request");
            let changes = Vec::from_iter(self.changes.iter().map(String::as_str)).join(", ");
            tracing::warn!(
                "{run_name}: {requests} with a stored reply will be asked and paid for again, as this has changed: \
                 {changes}. The earlier replies are kept"
            );
        }
        let (0, Some(last_reused_at)) = (left, self.last_reused_at) else { return };
        let time = minute_of(last_reused_at);
        let nothing_left = format!("{run_name}: nothing is left to ask; the replies are those stored up to {time}");
        match settings.program {
            Some(_) => tracing::warn!(
                "{nothing_left}. The program is not started; if anything behind it has changed, give a new --run NAME"
            ),
            None => tracing::info!("{nothing_left}"),
        }
        if self.are_reused_outdated {
            tracing::warn!(
                "{run_name} names a later run with other settings; these replies stand apart, under `~HASH`"
            );
        }
    }
}

/// Names each setting that differs, or else the prompt, as nothing more goes into a request.
fn changes_between(before: &BTreeMap<String, Value>, now: &BTreeMap<String, Value>) -> Vec<String> {
    let names: BTreeSet<&String> = before.keys().chain(now.keys()).collect();
    let mut changes = Vec::new();
    for name in names.into_iter().filter(|name| before.get(*name) != now.get(*name)) {
        changes.push(match before.get(name) {
            Some(value) => format!("`{name}` was {value}"),
            None => format!("`{name}` was not set"),
        });
    }
    if changes.is_empty() {
        changes.push("the prompt".into());
    }
    changes
}
