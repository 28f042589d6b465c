//! `score --common`: narrows every run to the items that some runs all answered.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, ensure};

use super::run_name::RunName;
use super::selection::{self, SelectedReply};
use super::set_aside::counted_run_named;
use super::verdicts::Verdicts;
use crate::store::replies::{Finish, ReplyIndex};
use crate::store::set_aside::SetAsideParts;
use crate::tables::results::LeftOut;
use crate::task::Task;
use crate::text::display::counted;

type ItemIds = BTreeSet<String>;

/// By task, the items that some runs all answered.
pub struct CommonItems(BTreeMap<String, ItemIds>);

impl CommonItems {
    /// With no names every run of a task counts, but for those made with an earlier prompt or settings.
    /// An answer that awaits a verdict counts as none.
    pub fn of(
        names: &[String],
        index: &ReplyIndex,
        tasks: &[Box<dyn Task>],
        verdicts: &Verdicts,
        set_aside: &SetAsideParts,
    ) -> Result<Self> {
        let mut known_runs = BTreeSet::new();
        let mut answered_by_task = BTreeMap::<String, BTreeMap<RunName, ItemIds>>::new();
        for part in index.in_parts() {
            let selected = selection::select(part?, tasks, set_aside);
            known_runs.extend(selection::run_names(&selected));
            for mut one in selected {
                let may_count = one.has_latest_setup() || !names.is_empty();
                if !may_count || one.left_out.is_some() || one.reply.finish == Finish::Failed {
                    continue;
                }
                index.long_texts.restore(&mut one.reply)?;
                if verdicts.is_awaited_by(&one.reply, tasks) {
                    continue;
                }
                let run_name = one.run_name();
                let key = one.reply.key;
                answered_by_task.entry(key.task).or_default().entry(run_name).or_default().insert(key.item_id);
            }
        }

        let named_runs =
            names.iter().map(|name| counted_run_named(name, &known_runs, set_aside)).collect::<Result<Vec<_>>>()?;
        let mut common = BTreeMap::new();
        for (task, mut runs) in answered_by_task {
            runs.retain(|run_name, _| named_runs.is_empty() || named_runs.contains(run_name));
            let counts: Vec<String> =
                runs.iter().map(|(run_name, items)| format!("{run_name} ({})", items.len())).collect();
            let Some(shared) = runs.values().cloned().reduce(|shared, items| &shared & &items) else { continue };
            ensure!(
                !shared.is_empty(),
                "no item of `{task}` was answered by all of {}; name some, as in --common A,B",
                counts.join(", ")
            );
            if names.is_empty() {
                warn_of_narrowing_run(&task, &runs, &shared);
            }
            common.insert(task, shared);
        }
        Ok(Self(common))
    }

    /// Leaves out the replies to any other item. A task that none of the runs answered is not narrowed.
    /// A failed request stays, as it may be why its item is not shared, and the boards must show that.
    pub fn leave_out_others(&self, selected: &mut [SelectedReply]) {
        for SelectedReply { reply, left_out, .. } in selected {
            let is_other = self.0.get(&reply.key.task).is_some_and(|shared| !shared.contains(&reply.key.item_id));
            if is_other && left_out.is_none() && reply.finish != Finish::Failed {
                *left_out = Some(LeftOut::NotCommon);
            }
        }
    }
}

/// A small trial that is not even shown can leave next to nothing in common, so the smallest run is named.
fn warn_of_narrowing_run(task: &str, runs: &BTreeMap<RunName, ItemIds>, shared: &ItemIds) {
    let Some((smallest, its_items)) = runs.iter().min_by_key(|(_, items)| items.len()) else { return };
    let most_items = runs.values().map(ItemIds::len).max().unwrap_or_default();
    if its_items.len() * 2 < most_items {
        tracing::warn!(
            "all runs of `{task}` share {}, and {smallest} answered only {}; --common A,B counts only those runs",
            counted(shared.len(), "item"),
            its_items.len()
        );
    }
}
