//! A judge's work: requests about the stored replies, which are asked like a task's items.

use std::collections::{BTreeMap, HashSet};

use anyhow::Result;

use super::settings::{EvalSettings, ItemSelection};
use crate::config::models::ModelName;
use crate::config::setups::CLOSED;
use crate::score::set_aside;
use crate::store::replies::{self, Finish, Origin, StoredReply};
use crate::store::set_aside::SetAsideParts;
use crate::task::{Askable, Input, Item, Task};
use crate::workspace::Workspace;

/// Verdicts are keyed by what they judge, so all of a judge's share one run.
const VERDICTS_RUN: &str = "verdicts";

/// What a judge is asked about one task. Each item is one review of one reply.
pub struct Judging<'a> {
    task: &'a dyn Task,
    items: Vec<Item>,
}

impl<'a> Judging<'a> {
    /// Gathers the reviews of the replies to the items that `settings` select.
    ///
    /// If the command also `asks_model`, only the replies of its own model and run are judged. Otherwise everyone's are,
    /// but for those that are set aside.
    pub fn of(
        workspace: &Workspace,
        task: &'a (dyn Task + 'static),
        settings: &EvalSettings,
        asks_model: bool,
    ) -> Result<Self> {
        // Two runs that gave the same text share one review.
        let mut review_items = BTreeMap::new();
        for reply in replies_to_judge(workspace, task, settings, asks_model)? {
            let (Some(item), Some(text)) = (task.item(&reply.key.item_id), &reply.text) else { continue };
            if has_changed_since(item, &reply) {
                continue;
            }
            for review in task.reviews(item, text)? {
                let id = review.stored_item_id();
                let key = (id.clone(), review.judged_reply_hash.clone());
                let judged_reply_hash = Some(review.judged_reply_hash);
                review_items.insert(key, Item { id, input: review.input, judged_reply_hash, ..Item::default() });
            }
        }
        Ok(Self { task, items: review_items.into_values().collect() })
    }

    /// The settings for asking `judge`, given those of the whole command and any address of the judge's own.
    pub fn settings(
        judge: &ModelName,
        base_url: Option<String>,
        command: &EvalSettings,
        asks_model: bool,
    ) -> EvalSettings {
        let mut settings = EvalSettings {
            model: judge.clone(),
            run: VERDICTS_RUN.into(),
            setup: CLOSED.into(),
            judged: None,
            selection: ItemSelection { shard: command.selection.shard, ..ItemSelection::everything() },
            shuffles_choices: false,
            ..command.clone()
        };
        if asks_model {
            settings.judged = Some(format!("{}@{}", command.model, command.run));
            // The cap and the temperature were given for the model, not for its judge.
            settings.overrides.max_tokens = None;
            settings.overrides.temperature = None;
            // A key must not go to an address that was given for another provider.
            if judge.provider != command.model.provider {
                settings.overrides.base_url = None;
            }
        }
        if base_url.is_some() {
            settings.overrides.base_url = base_url;
        }
        settings
    }
}

impl Askable for Judging<'_> {
    fn name(&self) -> &str {
        self.task.name()
    }

    fn kind(&self) -> &str {
        self.task.kind()
    }

    fn items(&self) -> &[Item] {
        &self.items
    }

    fn template(&self) -> &str {
        "{{ text }}"
    }

    fn prompt(&self, input: &Input) -> Result<String> {
        Ok(input.text.clone())
    }
}

fn replies_to_judge(
    workspace: &Workspace,
    task: &dyn Task,
    settings: &EvalSettings,
    is_own_run_only: bool,
) -> Result<Vec<StoredReply>> {
    let items = settings.selection.items_of(task)?;
    let item_ids: HashSet<&str> = items.iter().map(|item| item.id.as_str()).collect();
    let model = settings.model.to_string();
    let set_aside = SetAsideParts::read(workspace)?;
    if !is_own_run_only && set_aside.iter().any(|(part, _)| part.task == task.name()) {
        set_aside::warn(set_aside::notice(&set_aside).as_deref());
    }
    replies::read(workspace, |reply| {
        let key = &reply.key;
        let is_answer = key.judges.is_none() && reply.finish != Finish::TooLong;
        let is_selected = key.task == task.name() && item_ids.contains(key.item_id.as_str());
        let is_of_own_run = key.model == model && key.run == settings.run;
        is_answer && is_selected && if is_own_run_only { is_of_own_run } else { !set_aside.has_reply(reply) }
    })
}

/// Whether the item shows something other than it did when the reply was asked for.
fn has_changed_since(item: &Item, reply: &StoredReply) -> bool {
    match &reply.origin {
        Origin::Asked { input_hash, .. } => *input_hash != item.input.hash(),
        Origin::Imported { .. } => false,
    }
}
