//! Reads what one document says of a ruling, in any of the portal's or SAOS's formats.
//!
//! `markup` cuts a text into paragraphs, `body` finds the heading and the reasoning among them, and `formats` adds what
//! each format's record states. The text then waits in the `spool` until the ruling's row is written.

mod body;
pub mod formats;
mod markup;
pub mod spool;

use std::ops::Range;

use serde::{Deserialize, Serialize};

use self::formats::{RulingFormat, RulingVersion, StatedFacts};
use self::spool::{Spool, Spooled};
use crate::text::sha256;

/// A text's digest is this many hexadecimal digits of its hash.
const DIGEST_DIGITS: usize = 16;

/// One document's version of a ruling, with its text set aside.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct SpooledRuling {
    /// The ruling's id, where the content gives it.
    pub id: Option<String>,
    pub rank: RulingFormat,
    /// What the document's record states.
    pub stated: StatedFacts,
    /// What the heading of the ruling's own text states.
    pub heading: StatedFacts,
    pub text: Option<SpooledRulingText>,
}

/// A ruling's text in the spool.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct SpooledRulingText {
    pub spooled: Spooled,
    /// The bytes of the reasoning, without its title.
    pub reasoning: Option<Range<usize>>,
    /// A hash of its letters and digits, which are the same in every format.
    pub digest: String,
}

impl SpooledRuling {
    pub fn new(version: RulingVersion, spool: &Spool) -> anyhow::Result<Self> {
        let RulingVersion { id, rank, facts: stated, body } = version;
        let Some(body) = body else {
            return Ok(Self { id, rank, stated, heading: StatedFacts::default(), text: None });
        };
        let letters_and_digits = body.text.replace(|it: char| !it.is_alphanumeric(), "");
        let digest = sha256(letters_and_digits)[..DIGEST_DIGITS].to_owned();
        let text = SpooledRulingText { spooled: spool.put(&body.text)?, reasoning: body.reasoning, digest };
        let date = body.date.filter(formats::is_plausible);
        let heading = StatedFacts { signature: body.signature, date, published: None, court: body.court };
        Ok(Self { id, rank, stated, heading, text: Some(text) })
    }
}
