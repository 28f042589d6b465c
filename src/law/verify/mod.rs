//! Citations and quotations against the statutes.
//!
//! [`Corpus::verify`] gives each citation in a text a verdict, and [`diagnosis`] says why a model's reply missed.
//! [`Corpus::review`] adds the [`doubt`]s about what its sentences say, and the [`rulings`] that it cites.
//! The confidences come from `real_fitting`, which plants errors in real rulings, and from `fitting` on made [`cases`].

pub mod alterations;
mod attribution;
pub mod calibration;
pub mod cases;
pub mod causes;
mod claims;
mod dating;
pub mod diagnosis;
pub mod doubt;
mod doubts;
pub mod findings;
#[cfg(feature = "cli")]
pub mod fitting;
pub mod history;
pub mod limits;
mod misquotation;
pub mod other_sources;
pub mod out_of_force;
pub mod passage;
#[cfg(feature = "cli")]
mod planting;
mod prepared;
mod quotation_check;
mod quotation_source;
mod quotations;
#[cfg(feature = "cli")]
pub mod real_fitting;
pub mod review;
mod rule_change;
pub mod rulings;
mod studied;
pub mod suggestions;
pub mod unchecked;

use std::sync::{Arc, OnceLock};

use chrono::NaiveDate;

use self::doubts::RuleIndexes;
use self::quotation_source::QuotationIndex;
use self::studied::{StudiedProvisions, StudiedText};
use super::citation::{self, CitedProvision};
use super::print::ProvisionStatus;
use super::registry::Registry;
use super::statutes::{Statutes, Wording};
use super::unit::Unit;

/// All that is known of the law, held in memory: the names of the acts, and every print of them.
pub struct Corpus {
    pub registry: Registry,
    pub statutes: Statutes,
    /// It is made when a quotation is first traced, which most commands never do.
    quotation_index: OnceLock<QuotationIndex>,
    rule_indexes: RuleIndexes,
    studied: StudiedProvisions,
}

/// What the prints say of a cited provision on a day.
#[derive(Debug, Clone, Copy)]
pub enum ProvisionStanding<'a> {
    InForce(Wording<'a>),
    /// It is repealed, or not yet enacted.
    NotInForce(Wording<'a>),
    /// No print of the act has ever had it.
    NotFound,
    /// The act is not at hand, or its prints leave these words out.
    Unknown,
}

impl Corpus {
    pub fn new(registry: Registry, statutes: Statutes) -> Self {
        let (quotation_index, rule_indexes, studied) = Default::default();
        Self { registry, statutes, quotation_index, rule_indexes, studied }
    }

    /// A statute's words, ready to be compared with quotations.
    pub fn studied(&self, provision: &str) -> Arc<StudiedText> {
        self.studied.get(provision)
    }

    /// The provisions in a short text that is a legal basis, such as `art. 415 k.c.`.
    pub fn citations(&self, basis: &str) -> Vec<CitedProvision> {
        let parsed = citation::parse(basis, &self.registry);
        parsed.into_iter().map(|citation| self.statutes.resolve(citation)).collect()
    }

    /// Whether the provision is in force on `day`. One that no print has is judged by the nearest unit around it.
    pub fn standing(&self, citation: &CitedProvision, day: NaiveDate) -> ProvisionStanding<'_> {
        let CitedProvision { act, unit, .. } = citation;
        if !self.statutes.holds(act) {
            return ProvisionStanding::Unknown;
        }
        let mut outwards = std::iter::successors(Some(unit.clone()), Unit::parent);
        let Some(held_unit) = outwards.find(|unit| self.statutes.knows(act, unit)) else {
            return ProvisionStanding::NotFound;
        };
        let wording = self.statutes.wording(act, &held_unit, day);
        let Some(reading) = wording.reading else { return ProvisionStanding::Unknown };

        let is_in_force = wording.text().is_some() || wording.other_text().is_some();
        if held_unit == *unit {
            return if is_in_force {
                ProvisionStanding::InForce(wording)
            } else {
                ProvisionStanding::NotInForce(wording)
            };
        }
        // A print drops the parts of what is repealed, so their absence says nothing.
        let is_repealed = reading.provision.is_some_and(|provision| provision.status == ProvisionStatus::Repealed);
        if is_repealed && !is_in_force { ProvisionStanding::NotInForce(wording) } else { ProvisionStanding::NotFound }
    }

    /// The citation as a lawyer writes it: `art. 415 k.c.`.
    pub fn short_name(&self, citation: &CitedProvision) -> String {
        let Some(act) = citation.act.id().and_then(|id| self.registry.get(id)) else { return citation.to_string() };
        match act.abbreviations.first() {
            Some(abbreviation) => format!("{} {abbreviation}", citation.unit),
            None => format!("{} {}", citation.unit, act.name.in_citation()),
        }
    }
}
