//! Rulings in any of their formats to one row each.

mod body;
pub mod formats;
mod markup;
pub mod spool;

use std::ops::Range;

use serde::{Deserialize, Serialize};

use self::formats::{Facts, Rank, Version};
use self::spool::{Spool, Spooled};
use crate::text::sha256;

/// One document's version of a ruling, with its text set aside.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Part {
    pub id: Option<String>,
    pub rank: Rank,
    pub stated: Facts,
    pub heading: Facts,
    pub text: Option<Text>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Text {
    pub spooled: Spooled,
    pub reasoning: Option<Range<usize>>,
    /// Of its letters and digits, which are the same in every format.
    pub digest: String,
}

impl Part {
    pub fn new(Version { id, rank, facts, body }: Version, spool: &Spool) -> anyhow::Result<Self> {
        let Some(body) = body else {
            return Ok(Self { id, rank, stated: facts, heading: Facts::default(), text: None });
        };
        let digest = sha256(body.text.replace(|it: char| !it.is_alphanumeric(), ""))[..16].to_owned();
        let text = Text { spooled: spool.put(&body.text)?, reasoning: body.reasoning, digest };
        let heading = Facts {
            signature: body.signature,
            date: body.date.and_then(formats::plausible),
            published: None,
            court: body.court,
        };
        Ok(Self { id, rank, stated: facts, heading, text: Some(text) })
    }
}
