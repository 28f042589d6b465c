//! Decides which stored replies are scored, and under which run.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::run_name::RunName;
use crate::model::replaces_messages;
use crate::store::replies::{Finish, Origin, ReplyKey, StoredReply};
use crate::store::set_aside::{RunPart, SetAsideParts};
use crate::tables::results::LeftOut;
use crate::tables::scores::ScoreKey;
use crate::task::{self, Item, Task};

/// How much of a set-up's hash goes into the name `RUN~HASH`.
const SETUP_NAME_CHARACTERS: usize = 8;

/// A stored reply, with its place in the tables.
pub struct SelectedReply {
    pub reply: StoredReply,
    /// The reply's run, with `~HASH` added if the run has since been asked in another way.
    pub run: String,
    /// Its place among the replies to the same item and repeat, from 0, oldest first.
    pub attempt: u32,
    /// Why it is not scored, if it is not.
    pub left_out: Option<LeftOut>,
}

impl SelectedReply {
    pub fn run_name(&self) -> RunName {
        RunName::new(&self.reply.key.model, &self.run)
    }

    pub fn score_key(&self) -> ScoreKey<'_> {
        let ReplyKey { model, task, item_id, repeat, .. } = &self.reply.key;
        ScoreKey { model, run: &self.run, task, item_id, repeat: *repeat }
    }

    /// The build of the program that gave it, if a program did.
    pub fn build(&self) -> Option<&str> {
        let Origin::Asked { settings, .. } = &self.reply.origin else { return None };
        settings.get("build")?.as_str()
    }

    /// Whether it was made with its run's latest prompt and settings.
    pub fn has_latest_setup(&self) -> bool {
        self.run == self.reply.key.run
    }
}

/// The runs that have replies of their own, and not only verdicts on others', and are not set aside.
pub fn run_names(selected: &[SelectedReply]) -> BTreeSet<RunName> {
    let is_counted = |one: &&SelectedReply| !is_verdict(&one.reply) && one.left_out != Some(LeftOut::SetAside);
    selected.iter().filter(is_counted).map(SelectedReply::run_name).collect()
}

/// What each of those runs consists of. `replies` are oldest first.
pub fn counted_parts(replies: &[StoredReply], set_aside: &SetAsideParts) -> BTreeMap<RunName, BTreeSet<RunPart>> {
    let latest_setups = latest_setups(replies, set_aside);
    let mut parts_by_run = BTreeMap::<RunName, BTreeSet<RunPart>>::new();
    for reply in replies.iter().filter(|reply| !set_aside.has_reply(reply)) {
        if let Some(part) = RunPart::of(&reply.key, &reply.origin) {
            let run_name = RunName::new(&part.model, &shown_run(reply, &latest_setups));
            parts_by_run.entry(run_name).or_default().insert(part);
        }
    }
    parts_by_run
}

/// Of the replies to one item, the latest that did not fail is scored. `replies` are oldest first;
/// the result is in the order of the tables' keys.
pub fn select(replies: Vec<StoredReply>, tasks: &[Box<dyn Task>], set_aside: &SetAsideParts) -> Vec<SelectedReply> {
    let latest_setups = latest_setups(&replies, set_aside);
    let mut by_score_key = BTreeMap::<_, Vec<StoredReply>>::new();
    for reply in replies {
        let run = shown_run(&reply, &latest_setups);
        let (model, task) = (reply.key.model.clone(), reply.key.task.clone());
        let key = (model, run, task, reply.key.item_id.clone(), reply.key.repeat);
        // Most items have one reply, and a vector would make room for four.
        by_score_key.entry(key).or_insert_with(|| Vec::with_capacity(1)).push(reply);
    }

    let mut selected = Vec::new();
    for ((_, run, task, item_id, _), attempts) in by_score_key {
        let item = task::named(tasks, &task).ok().and_then(|task| task.item(&item_id));
        let usable = (0..attempts.len()).filter(|&attempt| why_unusable(&attempts[attempt], item).is_none());
        // Of equals, this takes the last.
        let scored_attempt = usable.max_by_key(|&attempt| attempts[attempt].finish != Finish::Failed);
        for (attempt, reply) in attempts.into_iter().enumerate() {
            let left_out = match scored_attempt {
                _ if set_aside.has_reply(&reply) => Some(LeftOut::SetAside),
                Some(scored) if scored == attempt => None,
                Some(_) => Some(LeftOut::Replaced),
                None => why_unusable(&reply, item),
            };
            selected.push(SelectedReply { reply, run: run.clone(), attempt: attempt as u32, left_out });
        }
    }
    selected
}

#[derive(PartialEq, Eq, Hash)]
struct RunOnTask {
    model: String,
    run: String,
    task: String,
}

impl RunOnTask {
    fn of(StoredReply { key, .. }: &StoredReply) -> Self {
        Self { model: key.model.clone(), run: key.run.clone(), task: key.task.clone() }
    }
}

/// The set-up that keeps each run's name. One that never got an answer does not take it from one that did,
/// and one that is set aside gives it up to any other.
fn latest_setups(replies: &[StoredReply], set_aside: &SetAsideParts) -> HashMap<RunOnTask, String> {
    let mut by_claim = Vec::from_iter(replies);
    by_claim.sort_by_cached_key(|reply| (!set_aside.has_reply(reply), reply.finish != Finish::Failed));
    by_claim.into_iter().map(|reply| (RunOnTask::of(reply), setup_name(reply))).collect()
}

/// The reply's run as the tables name it.
fn shown_run(reply: &StoredReply, latest_setups: &HashMap<RunOnTask, String>) -> String {
    let (run, setup) = (&reply.key.run, setup_name(reply));
    if latest_setups[&RunOnTask::of(reply)] == setup { run.clone() } else { format!("{run}~{setup}") }
}

/// A short name for the prompt and settings that a reply was made with.
fn setup_name(reply: &StoredReply) -> String {
    match &reply.origin {
        Origin::Asked { setup_hash, .. } => setup_hash.chars().take(SETUP_NAME_CHARACTERS).collect(),
        Origin::Imported { .. } => "imported".into(),
    }
}

fn is_verdict(reply: &StoredReply) -> bool {
    reply.key.judges.is_some()
}

/// `item` is the one that has the reply's `item_id` today.
fn why_unusable(reply: &StoredReply, item: Option<&Item>) -> Option<LeftOut> {
    if is_verdict(reply) {
        return Some(LeftOut::Verdict);
    }
    let Some(item) = item else { return Some(LeftOut::ItemGone) };
    if item.is_void {
        return Some(LeftOut::ItemAnnulled);
    }
    match &reply.origin {
        Origin::Asked { settings, .. } if settings.get("extra_body").is_some_and(replaces_messages) => {
            Some(LeftOut::NotAsked)
        }
        Origin::Asked { input_hash, .. } if *input_hash != item.input.hash() => Some(LeftOut::ItemChanged),
        _ => None,
    }
}
