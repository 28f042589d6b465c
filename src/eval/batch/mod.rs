//! Requests that are answered later: through a provider's batch API, or from a file on a cluster.

mod remote;
pub mod service;

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Result, bail, ensure};
use chrono::Utc;
use serde_json::Value;

use self::remote::Remote;
use self::service::{AnthropicBatches, OpenAiBatches, Service};
use super::Evaluation;
use super::halt::Stop;
use super::plan::{Job, Plan};
use super::provider::Model;
use super::provider::adapter::{Adapter, understand};
use super::provider::trouble::Kind;
use super::responder::Response;
use super::tally::Tally;
use crate::config::providers::Protocol;
use crate::store::batches::{self, Batch, Event, EventWriter, Route, Ticket};
use crate::store::replies::{Finish, StoredReply};
use crate::text::display::{counted, dollars};
use crate::workspace::{ensure_outside_raw, write_whole};

/// Half of what the providers take, as it is held in memory.
const MOST_BATCH_BYTES: usize = 100 << 20;

pub fn service(model: &Model) -> Result<&'static dyn Service> {
    Ok(match (model.provider.batch_price, model.provider.protocol) {
        (Some(_), Protocol::OpenAi) => &OpenAiBatches,
        (Some(_), Protocol::Anthropic) => &AnthropicBatches,
        _ => bail!("--batch works with OpenAI's and Anthropic's APIs; for vLLM, use --requests-out"),
    })
}

/// Submits what has no reply, and collects the batches of this run, earlier ones too.
pub fn run(evaluation: &Evaluation, model: &Model, waits: bool) -> Result<Tally> {
    let mut remote = Remote::open(evaluation, model, service(model)?)?;
    evaluation.halt.listen();
    if let Err(error) = exchange(evaluation, &mut remote, waits) {
        evaluation.halt.stop(Stop::Fault(format!("{error:#}")));
    }
    Ok(remote.tally)
}

fn exchange(evaluation: &Evaluation, remote: &mut Remote, waits: bool) -> Result<()> {
    // What fails in this command waits for the next, or a request that always fails would never end.
    let mut asked = remote.resume()?;
    loop {
        remote.collect(waits)?;
        if evaluation.halt.is_set() || remote.is_waiting() {
            return Ok(());
        }
        let plan = evaluation.plan()?;
        let fresh: Vec<&Job> = plan.waiting.iter().filter(|job| !asked.contains(&job.ticket.key)).collect();
        let jobs = affordable(evaluation, &plan, &fresh);
        if jobs.is_empty() {
            if let Some(most) = fresh.first().and_then(|job| job.most_cost(evaluation.responder.as_ref())) {
                tracing::info!("the next request may cost {}; a lower --max-tokens lets more fit", dollars(most));
                evaluation.halt.stop(Stop::Budget);
            }
            return Ok(());
        }
        let (mut tickets, mut lines, mut bytes) = (Vec::new(), Vec::new(), 0);
        for (index, job) in jobs.iter().enumerate() {
            let line = line(remote.service, remote.model, job)?;
            bytes += line.len();
            lines.push(line);
            tickets.push(job.ticket.clone());
            asked.insert(job.ticket.key.clone());
            if bytes >= MOST_BATCH_BYTES || lines.len() >= remote.batch_size() || index + 1 == jobs.len() {
                remote.submit(std::mem::take(&mut tickets), &std::mem::take(&mut lines))?;
                bytes = 0;
            }
        }
    }
}

/// As many of `jobs` as the budget covers even if every reply fills its cap, since a batch cannot be stopped halfway.
fn affordable<'a, 'b>(evaluation: &Evaluation, plan: &Plan, jobs: &'a [&'b Job<'b>]) -> &'a [&'b Job<'b>] {
    let mut left = evaluation.settings.own_budget().map_or(f64::INFINITY, |budget| budget - plan.spent);
    let fits = |job: &&&Job| {
        left -= job.most_cost(evaluation.responder.as_ref()).unwrap_or(0.0);
        left >= 0.0
    };
    &jobs[..jobs.iter().take_while(fits).count()]
}

fn line(service: &dyn Service, model: &Model, job: &Job) -> Result<String> {
    Ok(service.line(job.ticket.key.hash(), model.request_body(&job.request()?.prompt)).to_string())
}

fn planned(model: &Model, route: Route, tickets: Vec<Ticket>) -> Batch {
    let id = format!("{:032x}", fastrand::u128(..));
    Batch { id, planned_at: Utc::now(), route, usd_per_million: model.usd_per_million, tickets }
}

/// Writes the waiting requests in OpenAI's batch format, and gives their number.
pub fn write_requests(evaluation: &Evaluation, model: &Model, plan: &Plan, path: &Path) -> Result<usize> {
    ensure!(
        model.provider.protocol == Protocol::OpenAi,
        "--requests-out writes OpenAI's format, which {} does not take",
        model.name
    );
    ensure_outside_raw(path)?;
    let waiting: Vec<&Job> = plan.waiting.iter().collect();
    let jobs = affordable(evaluation, plan, &waiting);
    if jobs.len() < waiting.len() {
        tracing::warn!("{} left out, to keep within the budget", counted(waiting.len() - jobs.len(), "request"));
    }
    let stored = batches::read(evaluation.workspace)?;
    let in_files = stored.iter().filter(|it| matches!(it.batch.route, Route::File));
    let known: HashSet<_> = in_files.flat_map(|it| &it.batch.tickets).map(|ticket| &ticket.key).collect();
    let tickets: Vec<Ticket> =
        jobs.iter().map(|job| job.ticket.clone()).filter(|it| !known.contains(&it.key)).collect();
    if !tickets.is_empty() {
        EventWriter::new(evaluation.workspace).append(Event::Planned(planned(model, Route::File, tickets)))?;
    }
    let lines = jobs.iter().map(|job| Ok(line(&OpenAiBatches, model, job)? + "\n")).collect::<Result<String>>()?;
    let before = if evaluation.earlier.has_written_requests { std::fs::read_to_string(path)? } else { String::new() };
    write_whole(&std::path::absolute(path)?, (before + &lines).as_bytes())?;
    Ok(jobs.len())
}

/// The reply in a line of results, and the fault if it is one that every request would meet.
pub fn reply_in(
    line: &Value,
    service: &dyn Service,
    adapter: &dyn Adapter,
    batch: &Batch,
    ticket: &Ticket,
) -> (StoredReply, Option<String>) {
    let understood =
        service.answer(line).map(|answer| understand(adapter, answer, &ticket.key.model, batch.usd_per_million));
    let (response, fatal) = match understood {
        Ok(Ok(response)) => (response, None),
        Ok(Err((trouble, call))) => {
            let calls = call.into_iter().map(|call| *call).collect();
            let response = Response { calls, ..Response::without_text(Finish::Failed, &trouble.message) };
            (response, (trouble.kind == Kind::Fatal).then_some(trouble.message))
        }
        Err(reason) => (Response::without_text(Finish::Failed, reason), None),
    };
    (response.into_reply(ticket.clone()), fatal)
}
