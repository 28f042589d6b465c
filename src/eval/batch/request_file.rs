//! `--requests-out`: the requests as a file for `vllm run-batch`, whose output `import` reads.

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Result, ensure};

use super::budget::affordable_count;
use super::records::{new_batch, request_line};
use crate::config::providers::Protocol;
use crate::eval::context::EvalContext;
use crate::eval::plan::{Plan, PlannedRequest};
use crate::model::ModelSettings;
use crate::model::batch::OpenAiBatches;
use crate::store::batches::{self, BatchEvent, BatchRoute, EventWriter, Ticket};
use crate::text::display::counted;
use crate::workspace::{Workspace, ensure_outside_raw, write_whole};

/// Writes the waiting requests in OpenAI's batch format, and gives their number.
pub fn write_requests(context: &EvalContext, model: &ModelSettings, plan: &Plan, path: &Path) -> Result<usize> {
    ensure!(
        model.provider.protocol == Protocol::OpenAi,
        "--requests-out writes OpenAI's format, which {} does not take",
        model.name
    );
    ensure_outside_raw(path)?;
    let (jobs, left_out) = plan.waiting.split_at(affordable_count(&plan.waiting, plan, context.settings));
    if !left_out.is_empty() {
        tracing::warn!("{} left out, to keep within the budget", counted(left_out.len(), "request"));
    }
    record_tickets(context.workspace, model, jobs)?;

    let mut text = String::new();
    if context.earlier.has_written_requests {
        text = std::fs::read_to_string(path)?;
    }
    for job in jobs {
        text.push_str(&request_line(&OpenAiBatches, model, job)?);
        text.push('\n');
    }
    write_whole(&std::path::absolute(path)?, text.as_bytes())?;
    Ok(jobs.len())
}

/// Stores the tickets by which `import` will know the results, but for those that an earlier file has.
fn record_tickets(workspace: &Workspace, model: &ModelSettings, jobs: &[PlannedRequest]) -> Result<()> {
    let mut known_keys = HashSet::new();
    for stored in batches::read(workspace)? {
        if matches!(stored.batch.route, BatchRoute::File) {
            known_keys.extend(stored.batch.tickets.into_iter().map(|ticket| ticket.key));
        }
    }
    let new_jobs = jobs.iter().filter(|job| !known_keys.contains(&job.ticket.key));
    let tickets: Vec<Ticket> = new_jobs.map(|job| job.ticket.clone()).collect();
    if tickets.is_empty() {
        return Ok(());
    }
    EventWriter::new(workspace).append(BatchEvent::Planned(new_batch(model, BatchRoute::File, tickets)))
}
