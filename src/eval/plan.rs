//! Which requests a command stands for, and which of them have no reply yet.

use std::collections::{BTreeMap, HashMap, HashSet};

use anyhow::{Result, ensure};
use rayon::prelude::*;
use serde_json::Value;

use super::earlier::{EarlierReplies, SettledReplies};
use super::responder::{ItemRequest, Responder, RoutingFacts};
use super::settings::EvalSettings;
use super::setup::{Briefing, Conversation, TaskSetup};
use crate::store::batches::{self, BatchRoute, Ticket};
use crate::store::replies::conversations::ToolTurn;
use crate::store::replies::{self, Finish, Origin, ReplyKey, StoredReply};
use crate::store::set_aside::SetAsideParts;
use crate::store::withdrawals::Withdrawals;
use crate::tables::results::RetrievedProvision;
use crate::task::{Askable, Dimension, Input, Item};
use crate::text::option_letter::OptionLetter;
use crate::text::{seed_of, sha256};
use crate::workspace::Workspace;

/// One request. Its prompt is rendered again when it is sent, so that a plan stays small.
pub struct PlannedRequest<'a> {
    setup: &'a TaskSetup<'a>,
    item: &'a Item,
    /// The turns that are stored of its conversation with tools.
    turns_so_far: Vec<ToolTurn>,
    pub ticket: Ticket,
    pub facts: RoutingFacts,
    /// What it costs if the reply fills its cap. It is `None` without a model or without prices.
    pub most_cost: Option<f64>,
    /// Whether it failed when it was last asked.
    pub has_failed_before: bool,
}

impl PlannedRequest<'_> {
    /// Renders the prompt.
    pub fn request(&self) -> Result<ItemRequest> {
        let choice_order = match &self.ticket.origin {
            Origin::Asked { choice_order, .. } => choice_order.as_slice(),
            Origin::Imported { .. } => &[],
        };
        let (request, _) = render_request(self.setup, self.item, choice_order, self.ticket.key.repeat)?;
        Ok(request)
    }

    /// Its conversation with tools, as far as it has come. It is `None` if the model has no tools.
    pub fn conversation(&self) -> Option<Conversation<'_>> {
        self.setup.conversation(self.item, self.turns_so_far.clone())
    }
}

/// A command's requests, sorted by how far each has come.
#[derive(Default)]
pub struct Plan<'a> {
    /// The requests to send. Conversations that were cut off come first, and then those never asked, so that a
    /// request that always fails holds up no other.
    pub waiting: Vec<PlannedRequest<'a>>,
    pub already_stored: usize,
    /// How many are with a provider's batch API, their results not collected yet.
    pub in_batches: usize,
    /// What the stored replies to these requests cost, and the most that those in batches may.
    pub spent: f64,
    /// The mean of those replies' output and reasoning tokens.
    pub usual_output_tokens: Option<u64>,
    pub earlier: EarlierReplies,
}

impl<'a> Plan<'a> {
    pub fn make(
        workspace: &Workspace,
        task: &'a dyn Askable,
        setup: &'a TaskSetup<'a>,
        responder: &dyn Responder,
        settings: &EvalSettings,
    ) -> Result<Self> {
        let mut stored = HashMap::<ReplyKey, Vec<StoredReply>>::new();
        for reply in replies::of_model(workspace, &settings.model.to_string())? {
            stored.entry(reply.key.clone()).or_default().push(reply);
        }
        let replies_to = |job: &PlannedRequest| stored.get(&job.ticket.key).map_or(&[][..], Vec::as_slice);
        let keys_in_batches = keys_in_open_batches(workspace)?;
        // A ruling may have been withdrawn since the task was loaded.
        let withdrawals = Withdrawals::read(workspace)?;
        let set_aside = SetAsideParts::read(workspace)?;

        let mut plan = Self::default();
        let settled = SettledReplies::of(stored.values().flatten(), &settings.run, task.name(), &set_aside);
        let mut output_tokens = Vec::new();
        for job in RequestPlanner::new(task, setup, responder, settings)?.plan_all()? {
            if withdrawals.has_item(&job.item.id) {
                continue;
            }
            let replies = replies_to(&job);
            plan.spent += replies.iter().map(|reply| reply.charge_usd(job.most_cost)).sum::<f64>();
            for call in replies.iter().flat_map(|reply| &reply.calls) {
                if let Some(output) = call.tokens.output {
                    output_tokens.push(output + call.tokens.reasoning.unwrap_or(0));
                }
            }
            if replies.iter().any(|reply| is_settled(reply, settings)) {
                plan.already_stored += 1;
                plan.earlier.note_reused(replies, &settled);
                for reply in replies {
                    plan.earlier.note_if_set_aside(&reply.key, &reply.origin, &set_aside);
                }
            } else if keys_in_batches.contains(&job.ticket.key) {
                plan.in_batches += 1;
                plan.spent += job.most_cost.unwrap_or(0.0);
            } else {
                plan.earlier.note_waiting(&job.ticket, &settled);
                plan.waiting.push(job);
            }
        }
        // An edit of a template that changes no prompt must not part the rest of a run from its start.
        if let Some(begun_with) = plan.earlier.setup_hash_to_keep() {
            for job in &mut plan.waiting {
                if let Origin::Asked { setup_hash, .. } = &mut job.ticket.origin {
                    begun_with.clone_into(setup_hash);
                }
            }
        }
        for Ticket { key, origin, .. } in plan.waiting.iter().map(|job| &job.ticket) {
            plan.earlier.note_if_set_aside(key, origin, &set_aside);
        }
        plan.waiting.sort_by_cached_key(|job| {
            let last_reply = replies_to(job).last();
            (!last_reply.is_some_and(StoredReply::is_unfinished), last_reply.map(|reply| reply.stored_at))
        });
        let begun = plan.waiting.iter().filter(|job| replies_to(job).iter().any(StoredReply::is_unfinished));
        let keys = begun.map(|job| &job.ticket.key).collect();
        let mut turns_by_key = replies::turns_so_far(workspace, &settings.model.to_string(), &keys)?;
        for job in &mut plan.waiting {
            job.turns_so_far = turns_by_key.remove(&job.ticket.key).unwrap_or_default();
            let last_reply = replies_to(job).last();
            job.has_failed_before =
                last_reply.is_some_and(|reply| reply.finish == Finish::Failed && !reply.is_unfinished());
        }
        plan.usual_output_tokens = output_tokens.iter().sum::<u64>().checked_div(output_tokens.len() as u64);
        Ok(plan)
    }

    /// How many requests have no reply yet.
    pub fn left(&self) -> usize {
        self.waiting.len() + self.in_batches
    }
}

/// Whether a reply keeps its request from being asked again.
fn is_settled(reply: &StoredReply, settings: &EvalSettings) -> bool {
    match reply.finish {
        Finish::Failed => false,
        Finish::TooLong => !settings.retries_too_long,
        Finish::Complete | Finish::Truncated | Finish::Refused => true,
    }
}

fn keys_in_open_batches(workspace: &Workspace) -> Result<HashSet<ReplyKey>> {
    let mut keys = HashSet::new();
    for stored in batches::read(workspace)? {
        if !stored.is_closed && matches!(stored.batch.route, BatchRoute::Api { .. }) {
            keys.extend(stored.batch.tickets.into_iter().map(|ticket| ticket.key));
        }
    }
    Ok(keys)
}

/// Gives each request its key. What it hashes decides whether a stored reply still counts, so it must not change.
struct RequestPlanner<'task, 'run> {
    task: &'task dyn Askable,
    setup: &'task TaskSetup<'task>,
    responder: &'run dyn Responder,
    settings: &'run EvalSettings,
    /// The settings that are stored with each reply.
    reply_settings: BTreeMap<String, Value>,
    reply_settings_json: String,
    setup_hash: String,
}

impl<'task, 'run> RequestPlanner<'task, 'run> {
    fn new(
        task: &'task dyn Askable,
        setup: &'task TaskSetup<'task>,
        responder: &'run dyn Responder,
        settings: &'run EvalSettings,
    ) -> Result<Self> {
        let mut reply_settings = responder.settings();
        if settings.shuffles_choices {
            let has_options = task.items().iter().any(|item| !item.input.choices.is_empty());
            ensure!(has_options, "the task `{}` has no options to shuffle", task.name());
            reply_settings.insert("shuffle_choices".into(), settings.seed.into());
        }
        if let Some(fingerprint) = setup.fingerprint() {
            reply_settings.insert("setup".into(), fingerprint.into());
        }
        let reply_settings_json = serde_json::to_string(&reply_settings)?;
        let setup_hash = replies::setup_hash(setup.sent_task_template(), &reply_settings_json);
        Ok(Self { task, setup, responder, settings, reply_settings, reply_settings_json, setup_hash })
    }

    /// Every selected item comes once before any comes again.
    fn plan_all(&self) -> Result<Vec<PlannedRequest<'task>>> {
        let items = self.setup.askable(self.settings.selection.items_of(self.task)?)?;
        let mut wanted = Vec::new();
        for repeat in 0..self.settings.selection.repeats {
            wanted.extend(items.iter().map(|&item| (item, repeat)));
        }
        wanted.into_par_iter().map(|(item, repeat)| self.plan_one(item, repeat)).collect()
    }

    fn plan_one(&self, item: &'task Item, repeat: u32) -> Result<PlannedRequest<'task>> {
        let choice_order = self.choice_order(item, repeat)?;
        let (request, retrieved) = render_request(self.setup, item, &choice_order, repeat)?;
        let facts = request.facts;
        let messages = Vec::from_iter(request.messages().into_iter().map(|message| message.text)).join("\0");
        let version = self.responder.version().unwrap_or_default();
        let key = ReplyKey {
            model: self.settings.model.to_string(),
            run: self.settings.run.clone(),
            task: self.task.name().to_owned(),
            item_id: item.id.clone(),
            repeat,
            prompt_hash: Some(sha256([&messages, &self.reply_settings_json, version].join("\0"))),
            judges: item.judged_reply_hash.clone(),
        };
        let origin = Origin::Asked {
            setup_hash: self.setup_hash.clone(),
            input_hash: item.input.hash(),
            settings: self.reply_settings.clone(),
            choice_order,
            setup: Some(self.setup.stored.clone()),
        };
        let most_cost = self.responder.model_for(facts).and_then(|model| model.most_cost(facts.prompt_characters));
        let ticket = Ticket { key, origin, retrieved };
        Ok(PlannedRequest {
            setup: self.setup,
            item,
            turns_so_far: Vec::new(),
            ticket,
            facts,
            most_cost,
            has_failed_before: false,
        })
    }

    /// The item's options in the order in which they are shown.
    fn choice_order(&self, item: &Item, repeat: u32) -> Result<Vec<OptionLetter>> {
        let mut order = OptionLetter::for_options(item.input.choices.len())?;
        if self.settings.shuffles_choices && order.len() > 1 {
            // A rotation moves every option, so a memorised letter is never right by chance.
            // The seed is halved so that adding to it cannot overflow.
            let draw = seed_of(&format!("{} {}", self.settings.seed, item.id)) / 2 + u64::from(repeat);
            let places = 1 + draw % (order.len() as u64 - 1);
            order.rotate_left(places as usize);
        }
        Ok(order)
    }
}

/// The request, and any provisions that its prompt gives.
fn render_request(
    setup: &TaskSetup,
    item: &Item,
    choice_order: &[OptionLetter],
    repeat: u32,
) -> Result<(ItemRequest, Option<Vec<RetrievedProvision>>)> {
    let choices = choice_order.iter().map(|letter| item.input.choices[letter.index()].clone()).collect();
    let input = Input { choices, ..item.input.clone() };
    let Briefing { preamble, prompt, retrieved } = setup.brief(item, &input)?;
    let texts = preamble.iter().map(|message| &message.text).chain([&prompt]);
    let facts = RoutingFacts {
        area: item.slice(Dimension::AREA).and_then(|area| area.parse().ok()),
        prompt_characters: texts.map(|text| text.chars().count()).sum(),
    };
    Ok((ItemRequest { item_id: item.id.clone(), input, preamble, prompt, tools: None, repeat, facts }, retrieved))
}
