//! A judge's work: requests about the stored replies, which are asked like a task's items.

use std::collections::{BTreeMap, HashSet};

use anyhow::Result;

use super::plan::choose;
use super::settings::{Overrides, Selection, Settings};
use crate::config::models::ModelName;
use crate::store::replies::{self, Finish, Origin, StoredReply};
use crate::task::{Askable, Input, Item, Task};
use crate::workspace::Workspace;

/// Verdicts are keyed by what they judge, so all of a judge's share one run.
const RUN: &str = "verdicts";

pub struct Judging<'a> {
    task: &'a dyn Task,
    items: Vec<Item>,
}

impl<'a> Judging<'a> {
    /// With `own_only`, the replies of the model and run in `settings`; otherwise everyone's. Its selection narrows both.
    pub fn of(
        workspace: &Workspace,
        task: &'a (dyn Task + 'static),
        settings: &Settings,
        own_only: bool,
    ) -> Result<Self> {
        let chosen: HashSet<&str> =
            choose(task, &settings.selection)?.into_iter().map(|item| item.id.as_str()).collect();
        let is_wanted = |StoredReply { key, finish, .. }: &StoredReply| {
            let is_own = key.model == settings.model.to_string() && key.run == settings.run;
            key.judges.is_none()
                && key.task == task.name()
                && chosen.contains(key.item_id.as_str())
                && (is_own || !own_only)
                && *finish != Finish::TooLong
        };
        let mut items = BTreeMap::new();
        for StoredReply { key, origin, text, .. } in replies::read(workspace, is_wanted)? {
            let is_current =
                |item: &&Item| !matches!(&origin, Origin::Asked { input_hash, .. } if *input_hash != item.input.hash());
            let Some((item, text)) = task.item(&key.item_id).filter(is_current).zip(text) else { continue };
            for review in task.reviews(item, &text)? {
                let (id, judges) = (review.stored_item_id(), review.judged_reply_hash);
                let item = Item {
                    id: id.clone(),
                    input: review.input,
                    judged_reply_hash: Some(judges.clone()),
                    ..Item::default()
                };
                items.insert((id, judges), item);
            }
        }
        Ok(Self { task, items: items.into_values().collect() })
    }

    /// `settings` are those of the whole command. `base_url` is the judge's own.
    pub fn settings(judge: &ModelName, base_url: Option<String>, settings: &Settings, own_only: bool) -> Settings {
        let Settings { model, run, overrides, .. } = settings;
        // A key must not go to an address that was given for another provider, nor the model's cap to its judge.
        let inherited = overrides.base_url.clone().filter(|_| !own_only || judge.provider == model.provider);
        let overrides = match own_only {
            true => Overrides { max_tokens: None, temperature: None, ..overrides.clone() },
            false => overrides.clone(),
        };
        Settings {
            model: judge.clone(),
            run: RUN.into(),
            judged: own_only.then(|| format!("{model}@{run}")),
            selection: Selection { filters: Vec::new(), limit: None, repeats: 1, shard: settings.selection.shard },
            shuffles_choices: false,
            overrides: Overrides { base_url: base_url.or(inherited), ..overrides },
            ..settings.clone()
        }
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
