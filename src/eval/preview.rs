//! `--dry-run`: a prompt, and what the run would cost.

use std::fmt;

use anyhow::Result;
use serde::Serialize;

use super::plan::Plan;
use super::provider::prompt_tokens;
use super::responder::Responder;
use crate::text::display::{counted, dollars};

/// A letter, a citation and one provision, with no thinking.
const GUESSED_OUTPUT_TOKENS: u64 = 250;

#[derive(Debug, Serialize)]
pub struct Preview {
    item_id: Option<String>,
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
    most_cost_usd: Option<f64>,
}

impl Preview {
    pub fn of(plan: &Plan, responder: &dyn Responder) -> Result<Self> {
        let output_tokens_each = plan.usual_output_tokens.unwrap_or(GUESSED_OUTPUT_TOKENS);
        let cost = |output_tokens: Option<u64>| {
            let costs = plan.waiting.iter().map(|job| match responder.model_for(job.subject) {
                Some(model) => model.estimate(job.subject.prompt_characters, output_tokens),
                None => Some(0.0),
            });
            costs.sum()
        };
        let first = plan.waiting.first();
        Ok(Self {
            item_id: first.map(|job| job.ticket.key.item_id.clone()),
            prompt: first.map(|job| job.request()).transpose()?.map(|request| request.prompt),
            settings: serde_json::to_value(responder.settings())?,
            requests: plan.waiting.len(),
            already_stored: plan.done,
            in_batches: plan.in_batches,
            input_tokens: plan.waiting.iter().map(|job| prompt_tokens(job.subject.prompt_characters)).sum(),
            output_tokens_each,
            is_output_measured: plan.usual_output_tokens.is_some(),
            cost_usd: cost(Some(output_tokens_each)),
            most_cost_usd: cost(None),
        })
    }
}

impl fmt::Display for Preview {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        if let Some((item_id, prompt)) = self.item_id.as_ref().zip(self.prompt.as_ref()) {
            writeln!(formatter, "The prompt for {item_id}:\n\n{prompt}\n")?;
        }
        writeln!(formatter, "Settings: {}", self.settings)?;
        let (requests, stored) = (counted(self.requests, "request"), self.already_stored);
        let batched = if self.in_batches > 0 { format!(", and {} in batches", self.in_batches) } else { String::new() };
        writeln!(
            formatter,
            "{requests} to make, of about {} tokens in all; {stored} already stored{batched}.",
            self.input_tokens
        )?;
        let basis = if self.is_output_measured { "as so far" } else { "a guess that leaves out thinking" };
        match self.cost_usd.zip(self.most_cost_usd) {
            Some((_, 0.0)) => writeln!(formatter, "Cost: nothing."),
            Some((cost, most)) => writeln!(
                formatter,
                "Cost: about {} at {} tokens a reply ({basis}), and {} if every reply fills its cap.",
                dollars(cost),
                self.output_tokens_each,
                dollars(most)
            ),
            None => writeln!(formatter, "Cost: unknown, as pipelines/models.toml has no prices for the model."),
        }
    }
}
