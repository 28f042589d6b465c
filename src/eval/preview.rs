//! `--dry-run`: a prompt, and what the run would cost.

use std::fmt;

use anyhow::Result;
use serde::Serialize;

use super::plan::{Plan, PlannedRequest};
use super::responder::Responder;
use super::setup::TurnSizes;
use crate::model::{ModelSettings, estimate_prompt_tokens};
use crate::text::display::{counted, dollars};

/// The length of a reply with a letter, a citation and one provision, and no thinking.
const GUESSED_OUTPUT_TOKENS: u64 = 250;

/// What `eval --dry-run` prints, as text or as JSON.
#[derive(Debug, Serialize)]
pub struct EvalPreview {
    /// The first item that would be asked.
    item_id: Option<String>,
    /// The set-up's system prompt and examples, each as its role and its text.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    preamble: Vec<(String, String)>,
    prompt: Option<String>,
    settings: serde_json::Value,
    requests: usize,
    already_stored: usize,
    in_batches: usize,
    input_tokens: u64,
    output_tokens_each: u64,
    /// Whether `output_tokens_each` comes from the replies so far.
    is_output_measured: bool,
    cost_usd: Option<f64>,
    /// The cost if every reply fills its cap.
    most_cost_usd: Option<f64>,
    /// With tools, the turns of each request that the usual cost is guessed for.
    #[serde(skip_serializing_if = "Option::is_none")]
    guessed_turns: Option<usize>,
}

impl EvalPreview {
    pub(super) fn of(plan: &Plan, responder: &dyn Responder, sizes: &TurnSizes) -> Result<Self> {
        let output_tokens_each = plan.usual_output_tokens.unwrap_or(GUESSED_OUTPUT_TOKENS);
        let usual_cost = |model: &ModelSettings, characters| {
            let turns = sizes.usual.iter().map(|added| model.estimated_cost(characters + added, output_tokens_each));
            cost_of_turns(turns, sizes.max_cost_usd)
        };
        let most_cost = |model: &ModelSettings, characters| {
            cost_of_turns(sizes.most.iter().map(|added| model.most_cost(characters + added)), sizes.max_cost_usd)
        };
        let input_tokens_of = |job: &PlannedRequest| -> u64 {
            sizes.usual.iter().map(|added| estimate_prompt_tokens(job.facts.prompt_characters + added)).sum()
        };
        let first_job = plan.waiting.first();
        let request = first_job.map(PlannedRequest::request).transpose()?;
        let preamble = request.iter().flat_map(|request| &request.preamble);
        Ok(Self {
            item_id: first_job.map(|job| job.ticket.key.item_id.clone()),
            preamble: preamble.map(|message| (message.role.to_string(), message.text.clone())).collect(),
            prompt: request.map(|request| request.prompt),
            settings: serde_json::to_value(responder.settings())?,
            requests: plan.waiting.len(),
            already_stored: plan.already_stored,
            in_batches: plan.in_batches,
            input_tokens: plan.waiting.iter().map(input_tokens_of).sum(),
            output_tokens_each,
            is_output_measured: plan.usual_output_tokens.is_some(),
            cost_usd: total_cost(&plan.waiting, responder, usual_cost),
            most_cost_usd: total_cost(&plan.waiting, responder, most_cost),
            guessed_turns: Some(sizes.usual.len()).filter(|turns| *turns > 1),
        })
    }
}

/// Adds up one item's turns, as far as the one that reaches the cap on its cost.
fn cost_of_turns(costs: impl Iterator<Item = Option<f64>>, max_cost_usd: f64) -> Option<f64> {
    let mut total = 0.0;
    for cost in costs {
        if total < max_cost_usd {
            total += cost?;
        }
    }
    Some(total)
}

/// Adds up `cost_of` each job's model and prompt length. Returns `None` if any of the models has no prices.
fn total_cost(
    jobs: &[PlannedRequest],
    responder: &dyn Responder,
    cost_of: impl Fn(&ModelSettings, usize) -> Option<f64>,
) -> Option<f64> {
    // `Iterator::sum` would give -0.0 for no jobs.
    let mut total = 0.0;
    for job in jobs {
        if !responder.is_free() {
            total += cost_of(responder.model_for(job.facts)?, job.facts.prompt_characters)?;
        }
    }
    Some(total)
}

impl fmt::Display for EvalPreview {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        for (role, text) in &self.preamble {
            writeln!(formatter, "A message of the {role}:\n\n{text}\n")?;
        }
        if let (Some(item_id), Some(prompt)) = (&self.item_id, &self.prompt) {
            writeln!(formatter, "The prompt for {item_id}:\n\n{prompt}\n")?;
        }
        writeln!(formatter, "Settings: {}", self.settings)?;

        let requests = counted(self.requests, "request");
        write!(formatter, "{requests} to make, of about {} tokens in all; ", self.input_tokens)?;
        write!(formatter, "{} already stored", self.already_stored)?;
        if self.in_batches > 0 {
            write!(formatter, ", and {} in batches", self.in_batches)?;
        }
        writeln!(formatter, ".")?;
        if let Some(turns) = self.guessed_turns {
            writeln!(formatter, "With tools, each is guessed to take {turns} turns.")?;
        }

        let (Some(cost), Some(most_cost)) = (self.cost_usd, self.most_cost_usd) else {
            return writeln!(formatter, "Cost: unknown, as pipelines/models.toml has no prices for it.");
        };
        if most_cost == 0.0 {
            return writeln!(formatter, "Cost: nothing.");
        }
        let basis = if self.is_output_measured { "as so far" } else { "a guess that leaves out thinking" };
        writeln!(
            formatter,
            "Cost: about {} at {} tokens a reply ({basis}), and {} if every reply fills its cap.",
            dollars(cost),
            self.output_tokens_each,
            dollars(most_cost)
        )
    }
}
