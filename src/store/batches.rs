//! Requests that were handed over to be answered later: to a provider's batch API, or in a file.

use std::path::PathBuf;

use anyhow::Result;
use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use super::lock::WriteLock;
use super::replies::{Origin, PerTokenKind, ReplyKey};
use super::segments::{self, Writer};
use crate::workspace::Workspace;

/// What turns a result, which carries only the key's hash, into a reply.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Ticket {
    pub key: ReplyKey,
    pub origin: Origin,
}

/// Requests that were handed over together.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Batch {
    /// Our own id for it, which exists before the provider gives one.
    pub id: String,
    pub planned_at: DateTime<Utc>,
    pub route: Route,
    pub usd_per_million: PerTokenKind<f64>,
    pub tickets: Vec<Ticket>,
}

/// Where a batch went.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Route {
    /// Into the file of `eval --requests-out`.
    File,
    Api {
        /// `I/N`, if a shard sent it.
        shard: Option<String>,
        /// The provider's id of the uploaded requests, where it takes them as a file.
        upload: Option<String>,
    },
}

/// A line of `raw/batches`: one step in the life of a batch.
#[derive(Debug, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Event {
    /// Written before the provider hears of the batch, so that a kill in between can be made good.
    Planned(Batch),
    Submitted {
        id: String,
        remote_id: String,
    },
    /// The batch that was taken for it turned out to be someone else's.
    Mistaken {
        id: String,
    },
    /// Its results are stored, or it never reached the provider.
    Closed {
        id: String,
    },
}

/// A batch as its events leave it.
#[derive(Debug, Clone)]
pub struct Stored {
    pub batch: Batch,
    /// The provider's id for it, once that is known.
    pub remote_id: Option<String>,
    /// The provider's batches that were wrongly taken for it.
    pub mistaken_ids: Vec<String>,
    pub is_closed: bool,
}

pub fn folder(workspace: &Workspace) -> PathBuf {
    workspace.raw().join("batches")
}

/// Every batch, oldest first.
pub fn read(workspace: &Workspace) -> Result<Vec<Stored>> {
    Ok(replay(segments::read(&folder(workspace))?))
}

fn replay(mut events: Vec<Event>) -> Vec<Stored> {
    // The clocks that name the segments may differ from one machine to the next, so every plan goes first.
    events.sort_by_key(|event| !matches!(event, Event::Planned(_)));
    let mut batches: Vec<Stored> = Vec::new();
    for event in events {
        let known = batches.iter_mut().find(|stored| stored.batch.id == event.batch_id());
        match (known, event) {
            (None, Event::Planned(batch)) => {
                batches.push(Stored { batch, remote_id: None, mistaken_ids: Vec::new(), is_closed: false });
            }
            (Some(stored), Event::Submitted { remote_id, .. }) => stored.remote_id = Some(remote_id),
            (Some(stored), Event::Mistaken { .. }) => {
                if let Some(remote_id) = stored.remote_id.take() {
                    stored.mistaken_ids.push(remote_id);
                }
            }
            (Some(stored), Event::Closed { .. }) => stored.is_closed = true,
            _ => {}
        }
    }
    batches
}

impl Event {
    fn batch_id(&self) -> &str {
        match self {
            Self::Planned(batch) => &batch.id,
            Self::Submitted { id, .. } | Self::Mistaken { id } | Self::Closed { id } => id,
        }
    }
}

/// Records what happens to batches.
pub struct EventWriter<'a> {
    workspace: &'a Workspace,
    segment: Writer<Event>,
}

impl<'a> EventWriter<'a> {
    pub fn new(workspace: &'a Workspace) -> Self {
        Self { workspace, segment: Writer::new(folder(workspace)) }
    }

    /// Returns once the event is on the disk.
    pub fn append(&mut self, event: Event) -> Result<()> {
        self.segment.append(&WriteLock::shared(self.workspace)?, &[event])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn events_that_stand_before_their_plan_still_count() {
        let id = || "ours".to_owned();
        let batch = Batch {
            id: id(),
            planned_at: DateTime::UNIX_EPOCH,
            route: Route::File,
            usd_per_million: PerTokenKind::default(),
            tickets: Vec::new(),
        };
        let submitted = |remote_id: &str| Event::Submitted { id: id(), remote_id: remote_id.into() };
        let batches =
            replay(vec![submitted("wrong"), Event::Mistaken { id: id() }, submitted("right"), Event::Planned(batch)]);
        assert_eq!(batches[0].remote_id.as_deref(), Some("right"));
        assert_eq!(batches[0].mistaken_ids, ["wrong"]);
        assert!(!batches[0].is_closed);
    }
}
