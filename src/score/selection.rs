//! Decides which stored replies are scored, and under which run.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use anyhow::{Result, ensure};

use super::entry::Entry;
use crate::store::long_texts::LongTexts;
use crate::store::replies::{Finish, Origin, StoredReply};
use crate::tables::results::LeftOut;
use crate::task::{self, Task};

pub struct Selected {
    pub reply: StoredReply,
    /// The reply's run, with `~HASH` added if the run has since been asked in another way.
    pub run: String,
    pub attempt: u32,
    pub left_out: Option<LeftOut>,
}

impl Selected {
    pub fn entry(&self) -> Entry {
        Entry::new(&self.reply.key.model, &self.run)
    }
}

/// The runs that have replies of their own.
pub fn entries(selected: &[Selected]) -> BTreeSet<Entry> {
    selected.iter().filter(|it| it.reply.key.judges.is_none()).map(Selected::entry).collect()
}

/// By task, the items that some runs all answered.
pub struct Common(BTreeMap<String, BTreeSet<String>>);

impl Common {
    /// With no names every run of a task counts, but for those made with an earlier prompt or settings.
    /// An answer that awaits a verdict counts as none.
    pub fn of(
        by_model: impl Iterator<Item = Result<Vec<Selected>>>,
        names: &[String],
        long_texts: &LongTexts,
        is_judged: impl Fn(&StoredReply) -> bool,
    ) -> Result<Self> {
        let (mut known, mut answered) = (BTreeSet::new(), BTreeMap::<String, BTreeMap<Entry, BTreeSet<String>>>::new());
        for selected in by_model {
            let selected = selected?;
            known.extend(entries(&selected));
            let counts = |it: &Selected| {
                let is_current = it.run == it.reply.key.run || !names.is_empty();
                is_current && it.left_out.is_none() && it.reply.finish != Finish::Failed
            };
            for mut it in selected.into_iter().filter(counts) {
                long_texts.restore(&mut it.reply)?;
                if !is_judged(&it.reply) {
                    continue;
                }
                let entry = it.entry();
                answered.entry(it.reply.key.task).or_default().entry(entry).or_default().insert(it.reply.key.item_id);
            }
        }
        let named = names.iter().map(|name| Entry::named(name, &known)).collect::<Result<Vec<_>>>()?;
        let mut common = BTreeMap::new();
        for (task, mut runs) in answered {
            runs.retain(|entry, _| named.is_empty() || named.contains(entry));
            let counts: Vec<String> = runs.iter().map(|(entry, items)| format!("{entry} ({})", items.len())).collect();
            let Some(shared) = runs.into_values().reduce(|shared, items| &shared & &items) else { continue };
            ensure!(
                !shared.is_empty(),
                "no item of `{task}` was answered by all of {}; name some, as in --common A,B",
                counts.join(", ")
            );
            common.insert(task, shared);
        }
        Ok(Self(common))
    }

    pub fn leave_out_others(&self, selected: &mut [Selected]) {
        for Selected { reply, left_out, .. } in selected {
            if self.0.get(&reply.key.task).is_some_and(|shared| !shared.contains(&reply.key.item_id)) {
                left_out.get_or_insert(LeftOut::NotCommon);
            }
        }
    }
}

/// Of the replies to one item, the latest that did not fail is scored. `replies` are oldest first;
/// the result is in the order of the tables' keys.
pub fn select(replies: Vec<StoredReply>, tasks: &[Box<dyn Task>]) -> Vec<Selected> {
    let run_of = |reply: &StoredReply| (reply.key.model.clone(), reply.key.run.clone(), reply.key.task.clone());
    // Settings that never got an answer do not take the run's name from those that did.
    let (failed, answered): (Vec<&StoredReply>, Vec<_>) =
        replies.iter().partition(|reply| reply.finish == Finish::Failed);
    let latest_setups: HashMap<_, String> =
        failed.into_iter().chain(answered).map(|reply| (run_of(reply), setup(reply))).collect();
    let mut by_item = BTreeMap::<_, Vec<StoredReply>>::new();
    for reply in replies {
        let is_latest = latest_setups[&run_of(&reply)] == setup(&reply);
        let (model, run, task) = run_of(&reply);
        let run = if is_latest { run } else { format!("{run}~{}", setup(&reply)) };
        by_item.entry((model, run, task, reply.key.item_id.clone(), reply.key.repeat)).or_default().push(reply);
    }

    let mut selected = Vec::new();
    for ((_, run, task, item_id, _), attempts) in by_item {
        let item = task::named(tasks, &task).ok().and_then(|task| task.item(&item_id));
        let fault = |reply: &StoredReply| match (item, &reply.origin) {
            _ if reply.key.judges.is_some() => Some(LeftOut::Verdict),
            (None, _) => Some(LeftOut::ItemGone),
            (Some(item), _) if item.gold.is_none() => Some(LeftOut::ItemAnnulled),
            (Some(item), Origin::Asked { input_hash, .. }) if *input_hash != item.input.hash() => {
                Some(LeftOut::ItemChanged)
            }
            _ => None,
        };
        let usable = (0..attempts.len()).filter(|&attempt| fault(&attempts[attempt]).is_none());
        let scored = usable.max_by_key(|&attempt| attempts[attempt].finish != Finish::Failed);
        for (attempt, reply) in attempts.into_iter().enumerate() {
            let left_out =
                scored.map_or_else(|| fault(&reply), |scored| (attempt != scored).then_some(LeftOut::Replaced));
            selected.push(Selected { reply, run: run.clone(), attempt: attempt as u32, left_out });
        }
    }
    selected
}

/// A short name for the prompt and settings that a reply was made with.
fn setup(reply: &StoredReply) -> String {
    match &reply.origin {
        Origin::Asked { setup_hash, .. } => setup_hash.chars().take(8).collect(),
        Origin::Imported { .. } => "imported".into(),
    }
}
