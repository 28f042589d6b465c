//! Citations of law that has no known id: regulations, treaties, foreign acts and statutes that the registry lacks.

use std::ops::Range;

use super::foreign::is_foreign_title;
use super::mention::Mention;
use super::paragraph_run::{ParagraphRun, RunOwner};
use crate::law::act::{ActName, ActRef};
use crate::text::plain::PlainText;
use crate::text::regex;

/// What kind of law an [`OutsideCitation`] is of.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OutsideKind {
    /// A regulation, an order or a resolution.
    Regulation,
    ForeignAct,
    /// A convention, a treaty or a directive.
    InternationalAct,
    /// An act that one of the same title has replaced.
    EarlierAct,
    UnknownAct,
}

/// A citation of law that has no known id.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct OutsideCitation {
    pub kind: OutsideKind,
    /// An article's unit as the tables spell it, or a whole run of `§` units as it is written.
    pub unit: String,
    /// In bytes.
    pub span: Range<usize>,
    /// Its position among the mentions. A `§` with no article is no mention.
    pub mention: Option<usize>,
}

/// Those of a text's `mentions` whose act is named but unknown, and the `§` units of regulations and foreign acts,
/// in the order of the text. A contract's are left out.
pub fn outside_citations(text: &str, mentions: &[Mention]) -> Vec<OutsideCitation> {
    let mut found = paragraph_citations(text, mentions);
    for (position, mention) in mentions.iter().enumerate() {
        if let ActRef::Unlisted(name) = &mention.citation.act {
            let unit = mention.citation.unit.to_string();
            found.push(OutsideCitation {
                kind: kind_of(name),
                unit,
                span: mention.span.clone(),
                mention: Some(position),
            });
        }
    }
    found.sort_by_key(|citation| citation.span.start);
    found
}

fn paragraph_citations(text: &str, mentions: &[Mention]) -> Vec<OutsideCitation> {
    let plain = PlainText::of(text);
    let mut found = Vec::new();
    let mut read_to = 0;
    for sign in regex!(r"§|(?-u:\b)[Pp]ar(?:agraf|\.)").find_iter(&plain.text) {
        let start = plain.original_span(&sign.range()).start;
        let earlier = &mentions[..mentions.partition_point(|mention| mention.span.start <= start)];
        let is_of_article = earlier.last().is_some_and(|mention| mention.span.end > start);
        if sign.start() < read_to || is_of_article {
            continue;
        }
        let Some(run) = ParagraphRun::at_start(&plain.text[sign.start()..]) else { continue };
        read_to = sign.start() + run.length;
        let kind = match run.owner {
            Some(RunOwner::Regulation) => OutsideKind::Regulation,
            Some(RunOwner::ForeignAct) => OutsideKind::ForeignAct,
            Some(RunOwner::Contract) | None => continue,
        };
        let span = plain.original_span(&(sign.start()..read_to));
        found.push(OutsideCitation { kind, unit: run.units.to_owned(), span, mention: None });
    }
    found
}

fn kind_of(name: &ActName) -> OutsideKind {
    let title = &name.title;
    if is_foreign_title(title) {
        OutsideKind::ForeignAct
    } else if regex!(r"^(?:[0-9]{4}|PRL|\p{Ll}+):|^d\.").is_match(title) {
        OutsideKind::EarlierAct
    } else if regex!(r"^(?i:rozp|zarządz)").is_match(title) {
        OutsideKind::Regulation
    } else if regex!(r"^(?i:europejskiej|konwencj|dyrektyw|protoko|traktat|karty|paktu)|^(?:EKPC|CMR)").is_match(title)
    {
        OutsideKind::InternationalAct
    } else {
        OutsideKind::UnknownAct
    }
}
