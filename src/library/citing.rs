//! The results of [`Law::cite`](crate::Law::cite).

use std::ops::Range;
use std::sync::Arc;

use serde::Serialize;

use crate::law::act::ActRef;
use crate::law::citation::Mention;
use crate::text::shortened;
use crate::text::spans::ComposedText;

/// The most characters of a citation's words that are kept. No citation with its act's title has as many.
const LONGEST_WORDS: usize = 1_000;

/// What a text cites. It serialises to a line of `aplikant cite --jsonl`.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TextCitations {
    /// In the order of the text. A list or a range gives one for each provision.
    pub citations: Vec<CitationInText>,
}

/// One provision that a text cites, and where.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CitationInText {
    /// The ELI id of the base act, such as `DU/1964/93`, if it is known.
    pub act: Option<String>,
    /// The name of an act that has no known id, such as `ustawa o smokach`. It is not serialised.
    #[serde(skip)]
    pub act_name: Option<String>,
    /// Where the citation ends, in code points. The end is exclusive.
    pub end: usize,
    /// Whether the act was guessed from elsewhere in the text.
    #[serde(rename = "inferred")]
    pub is_inferred: bool,
    /// Where the citation starts, in code points.
    pub start: usize,
    /// The unit as the tables spell it, such as `art. 385^1 § 2 pkt 3`.
    pub unit: String,
    /// The text from `start` to `end`, cut after 1,000 characters. The members of a range share it.
    /// It is not serialised.
    #[serde(skip)]
    pub words: Arc<str>,
}

impl TextCitations {
    /// `mentions` are those of `text`, in order.
    pub(super) fn of(mentions: Vec<Mention>, text: &ComposedText) -> Self {
        let mut citations = Vec::with_capacity(mentions.len());
        let mut last_span: Option<Range<usize>> = None;
        let mut words: Arc<str> = Arc::default();
        for Mention { citation, span, is_inferred, .. } in mentions {
            if last_span.as_ref() != Some(&span) {
                words = shortened(&text.text[span.clone()], LONGEST_WORDS).into();
            }
            let act_name = match &citation.act {
                ActRef::Unlisted(name) => Some(name.to_string()),
                ActRef::Known(_) | ActRef::Unnamed => None,
            };
            citations.push(CitationInText {
                act: citation.act.id().map(ToString::to_string),
                act_name,
                end: text.original_offset(span.end) as usize,
                is_inferred,
                start: text.original_offset(span.start) as usize,
                unit: citation.unit.to_string(),
                words: Arc::clone(&words),
            });
            last_span = Some(span);
        }
        Self { citations }
    }
}
