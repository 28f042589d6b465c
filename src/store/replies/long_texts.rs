//! The texts of long replies, which stay on the disk until they are needed. A model that loops writes gigabytes of them.

use std::collections::HashMap;

use anyhow::Result;
use chrono::{DateTime, Utc};

use super::{ReplyKey, StoredReply};
use crate::store::segments::{self, LinePlace};

/// A longer text is left on the disk.
const LONGEST_KEPT_BYTES: usize = 32 << 10;

/// Where each long text lies in `raw/replies`.
#[derive(Default)]
pub struct LongTexts {
    by_reply: HashMap<(ReplyKey, DateTime<Utc>), LongText>,
}

struct LongText {
    place: LinePlace,
    bytes: usize,
}

impl LongTexts {
    /// Takes a long text out of its reply, and notes where it lies.
    pub fn set_aside(&mut self, reply: &mut StoredReply, place: &LinePlace) {
        if let Some(text) = take_long_text(reply) {
            let long_text = LongText { place: place.clone(), bytes: text.len() };
            self.by_reply.entry((reply.key.clone(), reply.stored_at)).or_insert(long_text);
        }
    }

    /// The length of the text that was set aside, or 0.
    pub fn bytes_of(&self, reply: &StoredReply) -> usize {
        self.find(reply).map_or(0, |text| text.bytes)
    }

    /// Gives a reply its text back, if that was set aside.
    pub fn restore(&self, reply: &mut StoredReply) -> Result<()> {
        let Some(LongText { place, .. }) = self.find(reply) else { return Ok(()) };
        segments::for_each_at(std::slice::from_ref(place), |whole: StoredReply| reply.text = whole.text)
    }

    fn find(&self, reply: &StoredReply) -> Option<&LongText> {
        if reply.text.is_some() {
            return None;
        }
        self.by_reply.get(&(reply.key.clone(), reply.stored_at))
    }
}

/// Takes the reply's text out of it if that is long.
pub fn take_long_text(reply: &mut StoredReply) -> Option<String> {
    reply.text.take_if(|text| text.len() > LONGEST_KEPT_BYTES)
}
