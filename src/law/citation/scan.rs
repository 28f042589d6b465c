//! Finds the chains of citations in a text, within a limit on their number.

use regex::Match;

use super::chain::Chain;
use super::leading_steps::LeadingSteps;
use super::mention::{Mention, restore_spans};
use super::scanner::{INDEX, Scanner};
use super::{act_names, foreign};
use crate::law::cited_provision::CitedProvision;
use crate::law::registry::Registry;
use crate::text::plain::PlainText;
use crate::text::regex;

/// The most citations that are read in one document. A long ruling has some hundreds.
pub const MOST_CITATIONS: usize = 100_000;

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
    /// The citations, if the text was read to its end.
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
    let plain = PlainText::of(text);
    let mut scan = scan_plain(&plain.text, registry, limit);
    restore_spans(&mut scan.mentions, &plain);
    scan
}

/// The same for a text that has no markup.
pub(super) fn scan_plain(text: &str, registry: &Registry, limit: usize) -> Scan {
    let mut mentions = Vec::new();
    let mut units_left = limit;
    let mut read_to = 0;
    let mut cited_to = 0;
    let mut rejected_to = 0;
    while let Some(opening) = next_opening(text, read_to) {
        // A list without `art.` that led to no act leads to none from its later members either.
        if opening.as_str().ends_with('§') && opening.end() <= rejected_to {
            read_to = opening.end();
            continue;
        }
        let mut scanner = Scanner::new(&text[opening.start()..]);
        let Some(mut chain) = Chain::read(&mut scanner, text.len(), registry, units_left) else {
            read_to = opening.end();
            continue;
        };
        let chain_end = text.len() - scanner.rest().len();
        if chain.is_citation() {
            // With a capital, `Art.` starts a sentence or a line, and what stands before it is a heading.
            if opening.as_str() == "art"
                && let Some(steps) = LeadingSteps::at_end(&text[cited_to..opening.start()])
            {
                chain.narrow_first(&steps);
            }
            let start = chain.mentions.first().map_or(opening.start(), |first| first.span.start.min(opening.start()));
            // Its leading steps may reach back into an opening that was rejected, as in `poz. 12 § 2 art. 5`.
            if chain.is_unnamed()
                && let Some(act) = act_names::act_at_end(&text[read_to.min(start)..start], registry)
            {
                for mention in &mut chain.mentions {
                    mention.citation.act = act.clone();
                }
            }
            if let Some(country) = foreign::country_of_setting(&text[cited_to..start.max(cited_to)]) {
                chain.set_abroad(country, text, registry);
            }
            mentions.append(&mut chain.mentions);
            read_to = chain_end;
            cited_to = chain_end;
        } else {
            rejected_to = chain_end;
            read_to = opening.end();
        }
        if chain.units_read > units_left {
            return Scan { mentions, excess: Some(TooManyCitations { limit }) };
        }
        units_left -= chain.units_read;
    }
    Scan { mentions, excess: None }
}

/// The next place where a chain may start: at `art`, or at a number that has a §, as courts sometimes drop the `art.`.
fn next_opening(text: &str, from: usize) -> Option<Match<'_>> {
    let opening = regex!(format!(r"(?i-u:(?:\b|[0-9])(art))|(?-u:\b)[0-9]{{1,4}}{INDEX}? ?§"));
    let found = opening.captures_at(text, from)?;
    found.get(1).or(found.get(0))
}
