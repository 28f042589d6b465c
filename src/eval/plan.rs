//! Which requests a command stands for, and which of them have no reply yet.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use anyhow::{Result, ensure};
use chrono::{DateTime, Utc};
use rayon::prelude::*;
use serde_json::Value;

use super::responder::{Request, Responder, Subject};
use super::settings::{Filter, Selection, Settings};
use crate::store::batches::{self, Route, Ticket};
use crate::store::replies::{self, Finish, Origin, ReplyKey, StoredReply};
use crate::store::withdrawals::Withdrawals;
use crate::task::{Askable, Dimension, Input, Item};
use crate::text::option_letter::OptionLetter;
use crate::text::{seed_of, sha256};
use crate::workspace::Workspace;

/// One request. Its prompt is rendered again when it is sent, so that a plan stays small.
pub struct Job<'a> {
    task: &'a dyn Askable,
    item: &'a Item,
    pub ticket: Ticket,
    pub subject: Subject,
}

impl Job<'_> {
    pub fn request(&self) -> Result<Request> {
        let order = match &self.ticket.origin {
            Origin::Asked { choice_order, .. } => choice_order.as_slice(),
            Origin::Imported { .. } => &[],
        };
        request(self.task, self.item, order, self.ticket.key.repeat)
    }
}

fn request(task: &dyn Askable, item: &Item, order: &[OptionLetter], repeat: u32) -> Result<Request> {
    let choices = order.iter().map(|&letter| item.input.choices[letter.index()].clone()).collect();
    let input = Input { choices, ..item.input.clone() };
    let prompt = task.prompt(&input)?;
    let subject = Subject {
        area: item.slice(Dimension::AREA).and_then(|area| area.parse().ok()),
        prompt_characters: prompt.chars().count(),
    };
    Ok(Request { input, prompt, repeat, subject })
}

pub struct Plan<'a> {
    /// Those never asked come first, so that a request that always fails holds up no other.
    pub waiting: Vec<Job<'a>>,
    pub done: usize,
    /// Those with a provider's batch API, whose results are not collected yet.
    pub in_batches: usize,
    /// What the stored replies to these requests cost, and the most that those in batches may.
    pub spent: f64,
    /// The mean of those replies' output and reasoning tokens.
    pub usual_output_tokens: Option<u64>,
}

impl<'a> Plan<'a> {
    pub fn make(
        workspace: &Workspace,
        task: &'a dyn Askable,
        responder: &dyn Responder,
        settings: &Settings,
    ) -> Result<Self> {
        let mut stored = HashMap::<ReplyKey, Vec<StoredReply>>::new();
        for reply in replies::of_model(workspace, &settings.model.to_string())? {
            stored.entry(reply.key.clone()).or_default().push(reply);
        }
        let open = batches::read(workspace)?
            .into_iter()
            .filter(|it| !it.is_closed && matches!(it.batch.route, Route::Api { .. }));
        let in_batches: HashSet<ReplyKey> = open.flat_map(|it| it.batch.tickets).map(|ticket| ticket.key).collect();
        let is_settled = |reply: &StoredReply| match reply.finish {
            Finish::Failed => false,
            Finish::TooLong => !settings.retries_too_long,
            Finish::Complete | Finish::Truncated | Finish::Refused => true,
        };

        let mut plan = Self { waiting: Vec::new(), done: 0, in_batches: 0, spent: 0.0, usual_output_tokens: None };
        let mut outputs = Vec::new();
        // A ruling may have been withdrawn since the task was loaded.
        let withdrawals = Withdrawals::read(workspace)?;
        for job in jobs(task, responder, settings)? {
            if withdrawals.has_item(&job.item.id) {
                continue;
            }
            let attempts = stored.get(&job.ticket.key).map_or(&[][..], Vec::as_slice);
            for call in attempts.iter().flat_map(|reply| &reply.calls) {
                plan.spent += call.cost_usd.unwrap_or_else(|| job.most_cost(responder).unwrap_or(0.0));
                outputs.extend(call.tokens.output.map(|output| output + call.tokens.reasoning.unwrap_or(0)));
            }
            if attempts.iter().any(is_settled) {
                plan.done += 1;
            } else if in_batches.contains(&job.ticket.key) {
                plan.in_batches += 1;
                plan.spent += job.most_cost(responder).unwrap_or(0.0);
            } else {
                plan.waiting.push(job);
            }
        }
        let last_asked = |job: &Job| -> Option<DateTime<Utc>> { Some(stored.get(&job.ticket.key)?.last()?.stored_at) };
        plan.waiting.sort_by_cached_key(last_asked);
        plan.usual_output_tokens = outputs.iter().sum::<u64>().checked_div(outputs.len() as u64);
        Ok(plan)
    }

    pub fn left(&self) -> usize {
        self.waiting.len() + self.in_batches
    }
}

impl Job<'_> {
    /// What it costs if the reply fills its cap; `None` without prices.
    pub fn most_cost(&self, responder: &dyn Responder) -> Option<f64> {
        responder.model_for(self.subject).and_then(|model| model.estimate(self.subject.prompt_characters, None))
    }
}

fn jobs<'a>(task: &'a dyn Askable, responder: &dyn Responder, settings: &Settings) -> Result<Vec<Job<'a>>> {
    let mut asked_with: BTreeMap<String, Value> = responder.settings();
    if settings.shuffles_choices {
        ensure!(
            task.items().iter().any(|item| !item.input.choices.is_empty()),
            "the task `{}` has no options to shuffle",
            task.name()
        );
        asked_with.insert("shuffle_choices".into(), settings.seed.into());
    }
    let settings_text = serde_json::to_string(&asked_with)?;
    let setup_hash = sha256([task.template(), &settings_text].join("\0"));
    let job = |(item, repeat): (&'a Item, u32)| {
        let mut choice_order = OptionLetter::for_options(item.input.choices.len())?;
        if settings.shuffles_choices && choice_order.len() > 1 {
            // A rotation moves every option, so a memorised letter is never right by chance.
            let draw = seed_of(&format!("{} {}", settings.seed, item.id)) / 2 + u64::from(repeat);
            let places = 1 + draw % (choice_order.len() as u64 - 1);
            choice_order.rotate_left(places as usize);
        }
        let Request { prompt, subject, .. } = request(task, item, &choice_order, repeat)?;
        let key = ReplyKey {
            model: settings.model.to_string(),
            run: settings.run.clone(),
            task: task.name().to_owned(),
            item_id: item.id.clone(),
            repeat,
            prompt_hash: Some(sha256([&prompt, &settings_text, responder.version().unwrap_or_default()].join("\0"))),
            judges: item.judged_reply_hash.clone(),
        };
        let (setup_hash, input_hash) = (setup_hash.clone(), item.input.hash());
        let origin = Origin::Asked { setup_hash, input_hash, settings: asked_with.clone(), choice_order };
        Ok(Job { task, item, ticket: Ticket { key, origin }, subject })
    };
    let items = choose(task, &settings.selection)?;
    let repeats = (0..settings.selection.repeats).flat_map(|repeat| items.iter().map(move |&item| (item, repeat)));
    repeats.collect::<Vec<_>>().into_par_iter().map(job).collect()
}

/// The items that can be scored and pass the filters. A `limit` takes the same spread of them for
/// every model, and takes a second item on a topic only once every topic has one.
pub fn choose<'a>(task: &'a dyn Askable, selection: &Selection) -> Result<Vec<&'a Item>> {
    let mut items: Vec<&Item> = task.items().iter().filter(|item| !item.is_void).collect();
    ensure!(!items.is_empty(), "the task `{}` has no items; add documents first", task.name());
    for Filter { dimension, values } in &selection.filters {
        let known: BTreeSet<&str> = items.iter().filter_map(|item| item.slice(*dimension)).collect();
        items.retain(|item| item.slice(*dimension).is_some_and(|own| values.iter().any(|value| value == own)));
        ensure!(
            !items.is_empty(),
            "no item of `{}` has the {dimension} {}; they have: {}",
            task.name(),
            values.join(" or "),
            if known.is_empty() { "none".into() } else { Vec::from_iter(known).join(", ") }
        );
    }
    if let Some(limit) = selection.limit {
        let mut taken = HashMap::<&str, usize>::new();
        items.sort_by_cached_key(|item| {
            (
                *taken.entry(item.topic.as_ref().unwrap_or(&item.cluster)).and_modify(|count| *count += 1).or_default(),
                sha256(&item.id),
            )
        });
        items.truncate(limit);
        items.sort_by_key(|item| &item.id);
    }
    // A judge's items are those of a shard already.
    let (first, step) = selection
        .shard
        .filter(|_| items[0].judged_reply_hash.is_none())
        .map_or((0, 1), |shard| (shard.index, shard.count));
    Ok(items.into_iter().skip(first as usize).step_by(step as usize).collect())
}
