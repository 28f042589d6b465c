//! Whatever answers an item.

use std::collections::BTreeMap;

use chrono::Utc;
use serde_json::Value;

use super::provider::Model;
use crate::law::act::Area;
use crate::store::batches::Ticket;
use crate::store::replies::{Call, Finish, StoredReply};
use crate::task::Input;

pub struct Request {
    /// With the options in the order in which the prompt shows them.
    pub input: Input,
    pub prompt: String,
    pub repeat: u32,
    pub subject: Subject,
}

/// What a router's rules may look at.
#[derive(Debug, Clone, Copy)]
pub struct Subject {
    pub area: Option<Area>,
    pub prompt_characters: usize,
}

#[derive(Debug)]
pub struct Response {
    pub finish: Finish,
    pub text: Option<String>,
    pub detail: Option<String>,
    pub model_version: Option<String>,
    pub calls: Vec<Call>,
}

impl Response {
    /// One that ended with no text.
    pub fn without_text(finish: Finish, detail: impl Into<String>) -> Self {
        Self { finish, text: None, detail: Some(detail.into()), model_version: None, calls: Vec::new() }
    }

    pub fn into_reply(self, Ticket { key, origin }: Ticket) -> StoredReply {
        let Self { finish, text, detail, model_version, calls } = self;
        StoredReply { key, stored_at: Utc::now(), origin, finish, text, model_version, calls, detail }
    }
}

pub trait Responder: Sync {
    /// What the user chose. Replies made with different settings are never pooled.
    fn settings(&self) -> BTreeMap<String, Value>;

    /// What else its replies depend on, where that is known beforehand. A new version is asked again.
    fn version(&self) -> Option<&str> {
        None
    }

    /// The model on a server that answers this request; `None` if it is answered here, at no cost.
    fn model_for(&self, _: Subject) -> Option<&Model> {
        None
    }

    /// Every model that it may ask.
    fn models(&self) -> Vec<&Model> {
        Vec::new()
    }

    /// `None` if the run halted before there was anything to store.
    fn respond(&self, request: &Request) -> Option<Response>;
}
