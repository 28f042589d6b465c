//! The provisions that a ruling cites.

use crate::law::citation::{self, MOST_CITATIONS, Mention, TooManyCitations};
use crate::law::registry::Registry;
use crate::law::statutes::Statutes;
use crate::tables::rulings::{CitationRow, RulingRow};
use crate::text::spans::CodePoints;

/// A short range stands for many citations, so these keep the rows of a batch in step with its text.
const CITATIONS_IN_ANY_RULING: usize = 1000;
const LEAST_BYTES_A_CITATION: usize = 20;

/// Finds the citations in rulings, and tells their acts by the registry and the prints at hand.
#[derive(Clone, Copy)]
pub struct CitationReader<'a> {
    registry: &'a Registry,
    statutes: &'a Statutes,
}

impl<'a> CitationReader<'a> {
    pub fn new(registry: &'a Registry, statutes: &'a Statutes) -> Self {
        Self { registry, statutes }
    }

    /// The citations of a ruling's whole text, in their order.
    pub fn mentions_in(self, ruling: &RulingRow) -> Result<Vec<Mention>, TooManyCitations> {
        let text = ruling.text.as_deref().unwrap_or_default();
        let most = MOST_CITATIONS.min(CITATIONS_IN_ANY_RULING + text.len() / LEAST_BYTES_A_CITATION);
        citation::in_prose(text, self.registry, self.statutes, most)
    }
}

/// A ruling's rows of the `citations` table.
pub fn rows(ruling: &RulingRow, mentions: &[Mention]) -> Vec<CitationRow> {
    let mut offsets = CodePoints::new(ruling.text.as_deref().unwrap_or_default());
    let mut rows = Vec::with_capacity(mentions.len());
    for (position, mention) in mentions.iter().enumerate() {
        rows.push(CitationRow {
            ruling_id: ruling.id.clone(),
            position: position as u32,
            start: offsets.at(mention.span.start),
            end: offsets.at(mention.span.end),
            act: mention.citation.act.id().cloned(),
            unit: mention.citation.unit.clone(),
            inferred: mention.is_inferred,
        });
    }
    rows
}
