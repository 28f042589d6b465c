//! Asks a responder about a task's items, and stores what it says in `raw/`.

mod baseline;
pub mod import;
mod responder;

use std::collections::{HashMap, HashSet};

use anyhow::{Result, ensure};
use chrono::Utc;
use rayon::prelude::*;

pub use self::responder::ModelName;
use self::responder::{Request, Response};
use crate::law::exam::Letter;
use crate::progress::Progress;
use crate::store::replies::{self, Finish, Origin, Reply, ReplyKey};
use crate::tables::publish::Tables;
use crate::task::{Item, Task};
use crate::text::sha256;
use crate::workspace::Workspace;

/// Replies reach the disk this many at a time.
const BATCH: usize = 64;

#[derive(Debug, Clone)]
pub struct Settings {
    pub model: ModelName,
    pub run: String,
    pub limit: Option<usize>,
    pub seed: u64,
}

#[derive(Debug)]
pub struct Evaluated {
    pub asked: usize,
    pub already_stored: usize,
}

pub fn eval(workspace: &Workspace, tables: Tables, task: &dyn Task, settings: &Settings) -> Result<Evaluated> {
    let responder = responder::for_model(settings, workspace, &tables, task)?;
    // A long run must not keep a build waiting.
    drop(tables);
    let items = sample(task.items(), settings.limit);
    ensure!(!items.is_empty(), "the task `{}` has no items; add documents first", task.name());

    let responder_settings = responder.settings();
    let settings_text = serde_json::to_string(&responder_settings)?;
    let setup_hash = sha256([task.template(), &settings_text].join("\0"));
    let stored: HashSet<ReplyKey> = replies::read(workspace)?
        .into_iter()
        .filter(|reply| reply.finish != Finish::Failed)
        .map(|reply| reply.key)
        .collect();
    let mut waiting = Vec::new();
    for item in &items {
        let prompt = task.prompt(&item.input)?;
        let prompt_hash = sha256([&prompt, &settings_text, responder.version().unwrap_or_default()].join("\0"));
        let key = ReplyKey {
            model: settings.model.to_string(),
            run: settings.run.clone(),
            task: task.name().to_owned(),
            item_id: item.id.clone(),
            repeat: 0,
            prompt_hash: Some(prompt_hash),
            judges: None,
        };
        if !stored.contains(&key) {
            waiting.push((key, Request { input: &item.input, prompt }));
        }
    }

    let ask = |(key, request): &(ReplyKey, Request)| {
        let Response { finish, text, calls } = responder.respond(request);
        let origin = Origin::Asked {
            setup_hash: setup_hash.clone(),
            input_hash: request.input.hash(),
            settings: responder_settings.clone(),
            choice_order: Letter::ALL.into_iter().take(request.input.choices.len()).collect(),
        };
        let model_version = responder.version().map(Into::into);
        Reply { key: key.clone(), stored_at: Utc::now(), origin, finish, text, model_version, calls }
    };
    let (mut writer, progress) =
        (replies::writer(workspace), Progress::new(&format!("asking {}", settings.model), waiting.len()));
    for batch in waiting.chunks(BATCH) {
        writer.append(&batch.par_iter().map(ask).inspect(|_| progress.advance()).collect::<Vec<_>>())?;
    }
    Ok(Evaluated { asked: waiting.len(), already_stored: items.len() - waiting.len() })
}

/// The items that can be scored. A `limit` takes the same spread of them for every model, and
/// takes a second item of a cluster only once every cluster has one.
fn sample(items: &[Item], limit: Option<usize>) -> Vec<&Item> {
    let mut items: Vec<&Item> = items.iter().filter(|item| item.gold.is_some()).collect();
    if let Some(limit) = limit {
        let mut taken = HashMap::<&str, usize>::new();
        items.sort_by_cached_key(|item| {
            (*taken.entry(&item.cluster).and_modify(|count| *count += 1).or_default(), sha256(&item.id))
        });
        items.truncate(limit);
        items.sort_by_key(|item| &item.id);
    }
    items
}
