//! Citations and quotations against the statutes.

pub mod alterations;
mod attribution;
pub mod calibration;
pub mod cases;
pub mod causes;
pub mod diagnosis;
pub mod findings;
pub mod fitting;
pub mod history;
pub mod limits;
mod passage;
mod quotations;
mod search;
pub mod suggestions;

use std::sync::OnceLock;

use chrono::NaiveDate;

use self::search::Index;
use super::citation::{self, CitedProvision};
use super::print::Status;
use super::registry::Registry;
use super::statutes::{Statutes, Wording};
use super::unit::Unit;

/// All that the workspace knows of the law.
pub struct Law {
    pub registry: Registry,
    pub statutes: Statutes,
    index: OnceLock<Index>,
}

/// What the prints say of a cited provision on a day.
#[derive(Debug, Clone, Copy)]
pub enum Standing<'a> {
    InForce(Wording<'a>),
    /// Repealed, or not yet enacted.
    NotInForce(Wording<'a>),
    /// No print of the act has ever had it.
    NotFound,
    /// The act is not at hand, or its prints leave these words out.
    Unknown,
}

impl Law {
    pub fn new(registry: Registry, statutes: Statutes) -> Self {
        Self { registry, statutes, index: OnceLock::new() }
    }

    /// Those of a short text that is a legal basis.
    pub fn citations(&self, basis: &str) -> Vec<CitedProvision> {
        citation::parse(basis, &self.registry).into_iter().map(|it| self.statutes.resolve(it)).collect()
    }

    pub fn standing(&self, CitedProvision { act, unit, .. }: &CitedProvision, day: NaiveDate) -> Standing<'_> {
        if !self.statutes.holds(act) {
            return Standing::Unknown;
        }
        let mut outwards = std::iter::successors(Some(unit.clone()), Unit::parent);
        let Some(held) = outwards.find(|unit| self.statutes.knows(act, unit)) else { return Standing::NotFound };
        let wording = self.statutes.wording(act, &held, day);
        let is_in_force = wording.text().or(wording.other_text()).is_some();
        // A print drops the parts of what is repealed, so their absence says nothing.
        let is_repealed = wording.reading.and_then(|it| it.provision).is_some_and(|it| it.status == Status::Repealed);
        match (wording.reading, is_in_force, held == *unit) {
            (None, ..) => Standing::Unknown,
            (_, true, true) => Standing::InForce(wording),
            (_, false, is_held) if is_held || is_repealed => Standing::NotInForce(wording),
            _ => Standing::NotFound,
        }
    }

    /// As a lawyer writes it: `art. 415 k.c.`.
    pub fn short_name(&self, citation: &CitedProvision) -> String {
        let listed = citation.act.id().and_then(|id| self.registry.get(id));
        match listed.map(|act| (act.abbreviations.first(), &act.name)) {
            Some((Some(abbreviation), _)) => format!("{} {abbreviation}", citation.unit),
            Some((None, name)) => format!("{} {}", citation.unit, name.in_citation()),
            None => citation.to_string(),
        }
    }
}
