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

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Batch {
    /// Ours, not the provider's.
    pub id: String,
    pub planned_at: DateTime<Utc>,
    pub route: Route,
    pub usd_per_million: PerTokenKind<f64>,
    pub tickets: Vec<Ticket>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Route {
    /// `eval --requests-out`.
    File,
    Api {
        /// `I/N`, if a shard sent it.
        shard: Option<String>,
        /// The provider's id of the uploaded requests, where it takes them as a file.
        upload: Option<String>,
    },
}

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

#[derive(Debug, Clone)]
pub struct Stored {
    pub batch: Batch,
    pub remote_id: Option<String>,
    pub mistaken_ids: Vec<String>,
    pub is_closed: bool,
}

pub fn folder(workspace: &Workspace) -> PathBuf {
    workspace.raw().join("batches")
}

/// Oldest first.
pub fn read(workspace: &Workspace) -> Result<Vec<Stored>> {
    let mut batches: Vec<Stored> = Vec::new();
    let mut events: Vec<Event> = segments::read(&folder(workspace))?;
    // The clocks that name the segments may differ from one machine to the next.
    events.sort_by_key(|event| !matches!(event, Event::Planned(_)));
    for event in events {
        let (Event::Planned(Batch { id, .. })
        | Event::Submitted { id, .. }
        | Event::Mistaken { id }
        | Event::Closed { id }) = &event;
        match (batches.iter_mut().find(|stored| stored.batch.id == *id), event) {
            (None, Event::Planned(batch)) => {
                batches.push(Stored { batch, remote_id: None, mistaken_ids: Vec::new(), is_closed: false })
            }
            (Some(stored), Event::Submitted { remote_id, .. }) => stored.remote_id = Some(remote_id),
            (Some(stored), Event::Mistaken { .. }) => stored.mistaken_ids.extend(stored.remote_id.take()),
            (Some(stored), Event::Closed { .. }) => stored.is_closed = true,
            _ => {}
        }
    }
    Ok(batches)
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
