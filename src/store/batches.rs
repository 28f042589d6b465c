//! Requests that were handed over to be answered later: to a provider's batch API, or in a file.

use std::path::PathBuf;

use anyhow::Result;
use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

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
    /// Its results are stored, or it never reached the provider.
    Closed {
        id: String,
    },
}

#[derive(Debug, Clone)]
pub struct Stored {
    pub batch: Batch,
    pub remote_id: Option<String>,
    pub is_closed: bool,
}

fn folder(workspace: &Workspace) -> PathBuf {
    workspace.raw().join("batches")
}

/// Oldest first.
pub fn read(workspace: &Workspace) -> Result<Vec<Stored>> {
    let (mut batches, mut later) = (Vec::new(), Vec::new());
    for event in segments::read(&folder(workspace))? {
        match event {
            Event::Planned(batch) => batches.push(Stored { batch, remote_id: None, is_closed: false }),
            Event::Submitted { id, remote_id } => later.push((id, Some(remote_id))),
            Event::Closed { id } => later.push((id, None)),
        }
    }
    for (id, remote_id) in later {
        match (batches.iter_mut().find(|stored| stored.batch.id == id), remote_id) {
            (Some(stored), None) => stored.is_closed = true,
            (Some(stored), remote_id) => stored.remote_id = remote_id,
            (None, _) => {}
        }
    }
    Ok(batches)
}

pub fn writer(workspace: &Workspace) -> Writer<Event> {
    Writer::new(folder(workspace))
}
