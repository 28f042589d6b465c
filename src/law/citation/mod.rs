//! The one grammar of citations, for keys, replies and anything else that names a provision.
//!
//! A chain starts at `art.` and runs over lists, ranges and `w zw. z`. An act's name belongs to
//! every unit before it that has none yet. Parsing does not look at the statutes; see
//! [`Statutes::resolve`](super::statutes::Statutes::resolve) for the second pass, and [`in_prose`] for
//! what the rest of a ruling tells of its citations.

mod act_names;
mod chain;
mod context;
mod scanner;

use std::fmt;
use std::ops::Range;

use self::act_names::BackReference;
use self::chain::Chain;
pub use self::context::in_prose;
use self::scanner::Scanner;
pub use self::scanner::{INDEX, plain_index};
use super::act::ActRef;
use super::registry::Registry;
use super::unit::Unit;
use crate::text::regex;

/// In one document. A long ruling has some hundreds.
pub const MOST_CITATIONS: usize = 100_000;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct CitedProvision {
    pub act: ActRef,
    pub unit: Unit,
    /// The 2 of `zd. 2` or `zdanie drugie`.
    pub sentence: Option<u32>,
}

impl CitedProvision {
    pub fn is_same_provision(&self, other: &Self) -> bool {
        self.act.is_same(&other.act) && self.unit.is_same(&other.unit)
    }

    /// With no spaces, for an item's id: `DU/1964/93/art.415par.1`.
    pub fn in_id(&self) -> String {
        format!("{}/{}", self.act, self.unit.to_string().replace(' ', "").replace('§', "par."))
    }

    pub fn is_same_article(&self, other: &Self) -> bool {
        self.act.is_same(&other.act) && self.unit.article() == other.unit.article()
    }
}

impl fmt::Display for CitedProvision {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} {}", self.unit, self.act)
    }
}

/// A citation and where it stands, in bytes.
#[derive(Debug, Clone)]
pub struct Mention {
    pub citation: CitedProvision,
    /// Its own words, with the act's name if that comes next. The members of a range share the range's.
    pub span: Range<usize>,
    /// Whether the act comes from elsewhere in the text.
    pub is_inferred: bool,
    act_span: Option<Range<usize>>,
    back_reference: Option<BackReference>,
}

/// A text with more citations than its reader can hold.
#[derive(Debug, Clone, Copy, thiserror::Error)]
#[error("it has more than the limit of {limit} citations, counting each provision of a range")]
pub struct TooManyCitations {
    limit: usize,
}

/// The citations of a text, as far as they were read.
pub struct Scan {
    pub mentions: Vec<Mention>,
    /// Why the reading stopped before the end of the text.
    pub excess: Option<TooManyCitations>,
}

impl Scan {
    pub fn whole(self) -> Result<Vec<Mention>, TooManyCitations> {
        match self.excess {
            Some(excess) => Err(excess),
            None => Ok(self.mentions),
        }
    }
}

/// Every provision that `text` cites, in order. A few bytes can name a range of 150, so a text of
/// unknown length is for [`scan`].
pub fn parse(text: &str, registry: &Registry) -> Vec<CitedProvision> {
    scan(text, registry, usize::MAX).mentions.into_iter().map(|mention| mention.citation).collect()
}

/// Reads citations until it has passed `limit` units. Those that prove to be no law's count too, as they cost as much.
pub fn scan(text: &str, registry: &Registry, limit: usize) -> Scan {
    let mut mentions = Vec::new();
    let mut units_left = limit;
    let mut read_to = 0;
    let mut no_act_to = 0;
    // Courts sometimes drop the `art.` before a number that has a §.
    let opening = regex!(format!(r"(?i-u:(?:\b|[0-9])(art))|(?-u:\b)[0-9]{{1,4}}{INDEX}? ?§"));
    while let Some(marker) = opening.captures_at(text, read_to).and_then(|found| found.get(1).or(found.get(0))) {
        // A list without `art.` that led to no act leads to none from its later members either.
        if marker.as_str().ends_with('§') && marker.end() <= no_act_to {
            read_to = marker.end();
            continue;
        }
        let mut scanner = Scanner::new(&text[marker.start()..]);
        let Some(mut chain) = Chain::read(&mut scanner, text.len(), registry, units_left) else {
            read_to = marker.end();
            continue;
        };
        let chain_end = text.len() - scanner.rest().len();
        if chain.is_citation() {
            if chain.is_unnamed()
                && let Some(act) = act_names::ending(&text[read_to..marker.start()], registry)
            {
                chain.mentions.iter_mut().for_each(|mention| mention.citation.act = act.clone());
            }
            mentions.append(&mut chain.mentions);
            read_to = chain_end;
        } else {
            no_act_to = chain_end;
            read_to = marker.end();
        }
        if chain.units_read > units_left {
            return Scan { mentions, excess: Some(TooManyCitations { limit }) };
        }
        units_left -= chain.units_read;
    }
    Scan { mentions, excess: None }
}

/// The act whose name `text` starts with.
pub fn leading_act(text: &str, registry: &Registry) -> Option<ActRef> {
    act_names::read(&mut Scanner::new(text), registry)
}
