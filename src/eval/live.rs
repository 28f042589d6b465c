//! Sends the waiting requests, a bounded number at once, and stores each reply as it arrives.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::Result;

use super::context::EvalContext;
use super::failure_streak::FailureStreak;
use super::halt::{Halt, StopCause};
use super::plan::{Plan, PlannedRequest};
use super::responder::{ItemRequest, Responder, stored_reply};
use super::setup::Conversation;
use super::spending::Spending;
use super::tally::ReplyTally;
use crate::model::Cancellation;
use crate::model::tools::ToolOffer;
use crate::progress::Progress;
use crate::store::replies::{Finish, ReplyWriter, StoredReply};
use crate::text::display::dollars;
use crate::workspace::Workspace;

/// Each request in flight has a thread, and a thousand stacks of the usual size would take 2 GiB.
const STACK_BYTES: usize = 256 << 10;
/// A thread that searches the statutes needs the usual size.
const SEARCHING_STACK_BYTES: usize = 2 << 20;
/// The open files that a run needs besides those of its requests.
#[cfg(unix)]
const SPARE_FILES: u64 = 64;
/// How soon an interruption is noticed while no reply arrives.
const INTERRUPTION_CHECK_INTERVAL: Duration = Duration::from_millis(100);

/// What a live run has stored and spent.
pub struct LiveAccount {
    pub tally: ReplyTally,
    /// What counts against the budget. It includes earlier commands, and the most that a reply of unknown cost can cost.
    pub spent: f64,
}

/// How the requests have ended so far.
#[derive(Default)]
struct Endings {
    tally: ReplyTally,
    failures: FailureStreak,
}

/// Asks for each of the plan's waiting requests, until they are all answered or the run halts.
pub fn ask(context: &EvalContext, plan: &Plan) -> Result<LiveAccount> {
    let responder = context.responder.as_ref();
    responder.connect()?;
    context.halt.listen_for_signals();
    let run = LiveRun {
        responder,
        halt: &context.halt,
        spending: Spending::new(context.settings.own_budget(), plan.spent, &context.halt),
        stack_bytes: if context.setup.is_closed() { STACK_BYTES } else { SEARCHING_STACK_BYTES },
        jobs: &plan.waiting,
        next_job: AtomicUsize::new(0),
        writer: ReplyWriter::new(context.workspace),
        progress: Progress::new(&format!("asking {}", context.settings.model), plan.waiting.len()),
        endings: Mutex::default(),
    };
    run.run_on_threads(within_file_limit(responder.concurrency(), responder.models().len()));
    let endings = run.endings.into_inner().unwrap_or_else(PoisonError::into_inner);
    Ok(LiveAccount { tally: endings.tally, spent: run.spending.spent() })
}

/// Raises the limit on open files, and lowers the concurrency if that is not enough.
/// Connections must never take the last one, or the replies that they bring could not be stored.
#[cfg(unix)]
fn within_file_limit(concurrency: usize, model_count: usize) -> usize {
    // A request has a connection to each of a router's models, and may read a note of withdrawal.
    let files_each = model_count as u64 + 1;
    let wanted = concurrency as u64 * files_each + SPARE_FILES;
    let Ok(limit) = rlimit::increase_nofile_limit(wanted) else { return concurrency };
    if limit >= wanted {
        return concurrency;
    }
    let lowered = (limit.saturating_sub(SPARE_FILES) / files_each).max(1);
    tracing::warn!(
        "only {limit} files may be open, so {lowered} requests are in flight and not {concurrency}; raise `ulimit -n`"
    );
    lowered as usize
}

#[cfg(not(unix))]
fn within_file_limit(concurrency: usize, _model_count: usize) -> usize {
    concurrency
}

/// What the threads of a live run share.
struct LiveRun<'a> {
    responder: &'a dyn Responder,
    halt: &'a Halt,
    spending: Spending<'a>,
    stack_bytes: usize,
    jobs: &'a [PlannedRequest<'a>],
    /// The index of the first job that no thread has taken.
    next_job: AtomicUsize,
    writer: ReplyWriter<'a>,
    progress: Progress,
    endings: Mutex<Endings>,
}

impl LiveRun<'_> {
    fn run_on_threads(&self, concurrency: usize) {
        std::thread::scope(|scope| {
            let (arrival_sender, arrivals) = mpsc::channel();
            for _ in 0..concurrency.min(self.jobs.len()) {
                let arrival_sender = arrival_sender.clone();
                let thread = std::thread::Builder::new().stack_size(self.stack_bytes);
                if let Err(error) = thread.spawn_scoped(scope, move || self.work(&arrival_sender)) {
                    self.halt.stop_for(format!("cannot start a thread ({error}); lower --concurrency"));
                }
            }
            drop(arrival_sender);
            self.sync_until_threads_end(&arrivals);
        });
    }

    /// Takes one job after another, and signals each reply.
    fn work(&self, arrival_sender: &Sender<()>) {
        while !self.halt.is_cancelled() {
            let Some(job) = self.jobs.get(self.next_job.fetch_add(1, Ordering::Relaxed)) else { return };
            if let Err(error) = self.ask_and_store(job, arrival_sender) {
                self.halt.stop_for(error);
            }
        }
    }

    /// With tools, a job takes several requests. Each turn is stored and charged before the next is asked for.
    fn ask_and_store(&self, job: &PlannedRequest, arrival_sender: &Sender<()>) -> Result<()> {
        let mut request = job.request()?;
        let mut conversation = job.conversation();
        loop {
            request.tools = conversation.as_mut().map(Conversation::next_offer).transpose()?;
            let needs_another_turn = self.ask_once(job, &request, conversation.as_mut())?;
            let _ = arrival_sender.send(());
            if !needs_another_turn {
                return Ok(());
            }
        }
    }

    /// Returns whether the job needs another turn.
    fn ask_once(
        &self,
        job: &PlannedRequest,
        request: &ItemRequest,
        conversation: Option<&mut Conversation>,
    ) -> Result<bool> {
        let most_cost = self.most_cost_of(request);
        let reserved = if self.responder.is_free() { Some(0.0) } else { most_cost };
        let Some(_in_flight) = self.spending.start_request(reserved) else { return Ok(false) };
        let Some(mut turn) = self.responder.respond(request) else {
            if self.writer.is_withdrawn(&job.ticket.key.item_id)? {
                self.lock_endings().tally.withdrawn += 1;
                self.progress.advance();
            }
            return Ok(false);
        };
        let _memory = std::mem::take(&mut turn.memory);
        if turn.model_version.is_none() {
            turn.model_version = self.responder.version().map(String::from);
        }
        let tool_use = turn.tool_use.take();
        let mut reply = stored_reply(&job.ticket, turn);
        if let Some(conversation) = conversation {
            let charge_usd = reply.charge_usd(most_cost);
            conversation.record(&mut reply, tool_use, charge_usd);
        }
        let is_stored = self.writer.write(&reply).inspect_err(|_| rescue(&reply))?;

        let mut endings = self.lock_endings();
        if is_stored {
            endings.tally.add(&reply);
        } else {
            endings.tally.add_withdrawn(&reply);
        }
        self.charge(most_cost, &reply);
        if let Some(cost) = endings.tally.cost_usd {
            self.progress.remark(dollars(cost));
        }
        if is_stored && reply.is_unfinished() {
            return Ok(true);
        }
        self.count_failures(&mut endings.failures, job, &reply);
        self.progress.advance();
        Ok(false)
    }

    /// What the request costs if its reply fills the cap. It is `None` without a model or without prices.
    fn most_cost_of(&self, request: &ItemRequest) -> Option<f64> {
        let characters = request.facts.prompt_characters + request.tools.as_ref().map_or(0, ToolOffer::characters);
        self.responder.model_for(request.facts)?.most_cost(characters)
    }

    /// One sync covers all the replies since the last, so no request waits for the disk.
    fn sync_until_threads_end(&self, arrivals: &Receiver<()>) {
        let mut is_interruption_told = false;
        loop {
            match arrivals.recv_timeout(INTERRUPTION_CHECK_INTERVAL) {
                Ok(()) => {
                    while arrivals.try_recv().is_ok() {}
                    if let Err(error) = self.writer.sync() {
                        self.halt.stop_for(error);
                    }
                }
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return,
            }
            if self.halt.cause() == Some(&StopCause::Interrupted) && !is_interruption_told {
                tracing::info!("waiting for the requests in flight, which are paid for; Ctrl-C again gives them up");
                is_interruption_told = true;
            }
        }
    }

    /// Counts a reply against the budget.
    fn charge(&self, most_cost: Option<f64>, reply: &StoredReply) {
        let mut request_cost = None;
        for call in &reply.calls {
            if let Some(cost) = call.cost_usd.or(most_cost) {
                *request_cost.get_or_insert(0.0) += cost;
            } else if self.spending.has_budget() && call.may_be_billed() {
                self.halt.stop_for(
                    "a reply's cost is unknown, so --budget cannot be kept; give the model's prices in pipelines/models.toml",
                );
            }
        }
        if let Some(cost) = request_cost {
            self.spending.charge(cost);
        }
    }

    fn count_failures(&self, failures: &mut FailureStreak, job: &PlannedRequest, reply: &StoredReply) {
        if reply.finish != Finish::Failed {
            *failures = FailureStreak::default();
            return;
        }
        failures.add(job.has_failed_before);
        // Requests that are tried again end last and together, when a stop would spare nothing.
        let has_jobs_to_start = self.next_job.load(Ordering::Relaxed) < self.jobs.len();
        if failures.shows_fault() && (has_jobs_to_start || self.spending.holds_any_back()) {
            let last = reply.detail.as_deref().unwrap_or_default();
            self.halt.stop_for(format!("{} requests in a row failed, the last with: {last}", failures.length));
        }
    }

    fn lock_endings(&self) -> MutexGuard<'_, Endings> {
        self.endings.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Keeps a paid reply that the workspace has no room for, in a temporary workspace.
fn rescue(reply: &StoredReply) {
    if reply.calls.is_empty() {
        return;
    }
    let refuge = Workspace::at(std::env::temp_dir().join(format!("aplikant-unsaved-{}", std::process::id())));
    let writer = ReplyWriter::new(&refuge);
    let item_id = &reply.key.item_id;
    if writer.write(reply).is_ok() && writer.sync().is_ok() {
        tracing::warn!("{item_id}: the reply is kept for `aplikant import {}`", refuge.root().display());
    } else {
        tracing::warn!("{item_id}: the reply cannot be stored; it is {:?}", reply.text);
    }
}
