//! The provisions that a ruling cites.

use crate::law::citation::{self, MOST_CITATIONS, Mention, TooManyCitations};
use crate::law::registry::Registry;
use crate::law::statutes::Statutes;
use crate::tables::rulings::{CitationRow, RulingRow};
use crate::text::spans::CodePoints;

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
        citation::in_prose(text, self.registry, self.statutes, MOST_CITATIONS)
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
