//! What one command has stored and spent.

use std::collections::BTreeMap;

use serde::Serialize;

use super::halt::StopCause;
use crate::store::replies::{Finish, StoredReply};

/// Further failures are only counted.
const MOST_FAILURES_SHOWN: usize = 20;

/// The replies that one evaluation has stored, and their cost.
#[derive(Debug, Default, Serialize)]
pub struct ReplyTally {
    /// The replies that this command stored, by how they ended.
    pub new: BTreeMap<Finish, usize>,
    /// The sum of the costs that are known, or `None` if none is.
    pub cost_usd: Option<f64>,
    /// The requests that were given up because their ruling was withdrawn during the run.
    #[serde(skip)]
    pub withdrawn: usize,
}

impl ReplyTally {
    /// Counts a stored reply, and warns if it is one of the first failures. Of a turn that is not the last, only the cost counts.
    pub fn add(&mut self, reply: &StoredReply) {
        self.add_cost(reply);
        if reply.is_unfinished() {
            return;
        }
        let count = self.new.entry(reply.finish).or_default();
        *count += 1;
        if reply.finish == Finish::Failed && *count <= MOST_FAILURES_SHOWN {
            tracing::warn!("{}: {}", reply.key.item_id, reply.detail.as_deref().unwrap_or("failed"));
        }
    }

    /// Counts a reply that was paid for and not stored, as its ruling was withdrawn meanwhile.
    pub fn add_withdrawn(&mut self, reply: &StoredReply) {
        self.withdrawn += 1;
        self.add_cost(reply);
    }

    fn add_cost(&mut self, reply: &StoredReply) {
        for cost in reply.calls.iter().filter_map(|call| call.cost_usd) {
            *self.cost_usd.get_or_insert(0.0) += cost;
        }
    }

    /// How many of the new replies ended this way.
    pub fn count(&self, finish: Finish) -> usize {
        self.new.get(&finish).copied().unwrap_or(0)
    }

    /// How many of the new replies will not be asked for again.
    pub fn settled(&self) -> usize {
        self.new.values().sum::<usize>() - self.count(Finish::Failed)
    }
}

/// What `eval --json` prints.
#[derive(Debug, Serialize)]
pub struct EvalSummary {
    pub model: String,
    pub run: String,
    pub task: String,
    pub shard: Option<String>,
    pub already_stored: usize,
    #[serde(flatten)]
    pub tally: ReplyTally,
    /// The requests that still have no reply, those in batches included.
    pub left: usize,
    pub in_batches: usize,
    /// The requests that `--requests-out` wrote.
    pub written: Option<usize>,
    pub stopped: Option<StopCause>,
    /// What counts against the budget so far, earlier commands and evaluations included.
    #[serde(skip)]
    pub spent: f64,
    /// This shard's part of the budget.
    #[serde(skip)]
    pub budget: Option<f64>,
}
