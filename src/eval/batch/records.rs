//! What is written of a batch: a line for each request, and our own record of the whole.

use anyhow::Result;
use chrono::Utc;

use crate::eval::plan::PlannedRequest;
use crate::model::ModelSettings;
use crate::model::batch::BatchService;
use crate::store::batches::{Batch, BatchRoute, Ticket};

/// A request's line in a batch. Its `custom_id` is the hash of its reply's key.
pub fn request_line(service: &dyn BatchService, model: &ModelSettings, job: &PlannedRequest) -> Result<String> {
    Ok(service.request_line(job.ticket.key.hash(), model, &job.request()?.messages()))
}

/// The record of a batch that is about to be handed over, under a new id and at today's prices.
pub fn new_batch(model: &ModelSettings, route: BatchRoute, tickets: Vec<Ticket>) -> Batch {
    let id = format!("{:032x}", fastrand::u128(..));
    Batch { id, planned_at: Utc::now(), route, usd_per_million: model.pricing.usd_per_million, tickets }
}
