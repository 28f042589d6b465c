//! Sends the waiting requests, a bounded number at once, and stores each reply as it arrives.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use anyhow::Result;

use super::halt::{Halt, Stop};
use super::plan::{Job, Plan};
use super::responder::Responder;
use super::tally::Tally;
use crate::progress::Progress;
use crate::store::replies::{Finish, ReplyWriter, StoredReply};
use crate::text::display::dollars;
use crate::workspace::Workspace;

/// After this many, each with all its attempts, the fault is not in the items.
const MOST_FAILURES_IN_A_ROW: usize = 5;
/// Each request in flight has a thread, and a thousand stacks of the usual size would take 2 GiB.
const STACK_BYTES: usize = 256 << 10;

pub struct Live<'a> {
    pub responder: &'a dyn Responder,
    pub halt: &'a Halt,
    pub concurrency: usize,
    pub budget: Option<f64>,
}

struct Account {
    tally: Tally,
    /// With what earlier commands spent, and the most that a reply of unknown cost can have cost.
    spent: f64,
    failures_in_a_row: usize,
}

impl Live<'_> {
    /// Also gives what counts against the budget by the end.
    pub fn run(&self, workspace: &Workspace, plan: &Plan, label: &str) -> Result<(Tally, f64)> {
        let (writer, progress) = (ReplyWriter::new(workspace), Progress::new(label, plan.waiting.len()));
        let account = Mutex::new(Account { tally: Tally::default(), spent: plan.spent, failures_in_a_row: 0 });
        self.check_budget(plan.spent);
        let next = AtomicUsize::new(0);
        let next_job = || (!self.halt.is_set()).then(|| plan.waiting.get(next.fetch_add(1, Ordering::Relaxed)))?;
        let ask = |job: &Job| -> Result<()> {
            if writer.is_withdrawn(&job.ticket.key.item_id)? {
                account.lock().unwrap_or_else(PoisonError::into_inner).tally.withdrawn += 1;
                progress.advance();
                return Ok(());
            }
            let Some(response) = self.responder.respond(&job.request()?) else { return Ok(()) };
            let model_version = response.model_version.clone().or(self.responder.version().map(Into::into));
            let reply = StoredReply { model_version, ..response.into_reply(job.ticket.clone()) };
            let is_stored = writer.write(&reply).inspect_err(|_| rescue(&reply))?;
            let mut account = account.lock().unwrap_or_else(PoisonError::into_inner);
            if is_stored {
                account.tally.add(&reply);
            } else {
                account.tally.add_withdrawn(&reply);
            }
            self.book(&mut account, job, &reply);
            account.tally.cost_usd.into_iter().for_each(|cost| progress.remark(dollars(cost)));
            progress.advance();
            Ok(())
        };

        std::thread::scope(|scope| {
            let (written, arrivals) = mpsc::channel();
            for _ in 0..self.concurrency.min(plan.waiting.len()) {
                let written = written.clone();
                let spawned = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, move || {
                    while let Some(job) = next_job() {
                        self.stop_on(ask(job));
                        let _ = written.send(());
                    }
                });
                self.stop_on(
                    spawned
                        .map(drop)
                        .map_err(|error| anyhow::anyhow!("cannot start a thread ({error}); lower --concurrency")),
                );
            }
            drop(written);
            self.sync_arrivals(&writer, &arrivals);
        });
        let account = account.into_inner().unwrap_or_else(PoisonError::into_inner);
        Ok((account.tally, account.spent))
    }

    /// One sync covers all the replies since the last, so no request waits for the disk.
    fn sync_arrivals(&self, writer: &ReplyWriter, arrivals: &mpsc::Receiver<()>) {
        let mut is_interruption_told = false;
        loop {
            match arrivals.recv_timeout(Duration::from_millis(100)) {
                Ok(()) => {
                    arrivals.try_iter().count();
                    self.stop_on(writer.sync());
                }
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return,
            }
            if self.halt.cause() == Some(&Stop::Interrupted) && !std::mem::replace(&mut is_interruption_told, true) {
                tracing::info!("waiting for the requests in flight, which are paid for; Ctrl-C again gives them up");
            }
        }
    }

    fn book(&self, account: &mut Account, job: &Job, reply: &StoredReply) {
        for call in &reply.calls {
            match call.cost_usd.or_else(|| job.most_cost(self.responder)) {
                Some(cost) => account.spent += cost,
                None if self.budget.is_some() && call.tokens.input.is_some() => self.halt.stop(Stop::Fault(
                    "a reply's cost is unknown, so --budget cannot be kept; give the model's prices in pipelines/models.toml".into(),
                )),
                None => {}
            }
        }
        self.check_budget(account.spent);
        account.failures_in_a_row = if reply.finish == Finish::Failed { account.failures_in_a_row + 1 } else { 0 };
        if account.failures_in_a_row >= MOST_FAILURES_IN_A_ROW {
            let last = reply.detail.as_deref().unwrap_or_default();
            self.halt
                .stop(Stop::Fault(format!("{MOST_FAILURES_IN_A_ROW} requests in a row failed, the last with: {last}")));
        }
    }

    fn check_budget(&self, spent: f64) {
        if self.budget.is_some_and(|budget| spent >= budget) {
            self.halt.stop(Stop::Budget);
        }
    }

    fn stop_on(&self, result: Result<()>) {
        if let Err(error) = result {
            self.halt.stop(Stop::Fault(format!("{error:#}")));
        }
    }
}

/// Keeps a paid reply that the workspace has no room for.
fn rescue(reply: &StoredReply) {
    if reply.calls.is_empty() {
        return;
    }
    let place = Workspace::at(std::env::temp_dir().join(format!("aplikant-unsaved-{}", std::process::id())));
    let item = &reply.key.item_id;
    let writer = ReplyWriter::new(&place);
    match writer.write(reply).and_then(|_| writer.sync()) {
        Ok(()) => {
            tracing::warn!("{item}: the reply is kept for `aplikant import {}`", place.root().display())
        }
        Err(_) => tracing::warn!("{item}: the reply cannot be stored; it is {:?}", reply.text),
    }
}
