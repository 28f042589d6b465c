//! One print of an act, and the provisions in it.

use std::ops::RangeInclusive;

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

use super::act::{ActName, ActRef};
use super::unit::Unit;
use crate::text::keywords::keywords;

keywords! {
    /// The kind of official text that a print is.
    pub enum PrintLayout {
        /// Tekst ujednolicony, by the Chancellery of the Sejm.
        Unified = "unified",
        /// Tekst jednolity, annexed to an obwieszczenie.
        Consolidated = "consolidated",
        /// The act as first published in the Journal of Laws.
        Original = "original",
    }
}

keywords! {
    /// How a unit stands in one period, according to a print.
    pub enum ProvisionStatus {
        InForce = "in_force",
        /// `(uchylony)` or `(utracił moc)`.
        Repealed = "repealed",
        /// `(pominięty)`: the print leaves the words out.
        Omitted = "omitted",
        /// Enacted, but the print gives no day from which it applies.
        Pending = "pending",
        /// The print says that the unit read otherwise in this period, but not how.
        NotPrinted = "not_printed",
    }
}

impl ProvisionStatus {
    /// Whether the unit had words in this period that the print does not give.
    pub fn hides_wording(self) -> bool {
        matches!(self, Self::Omitted | Self::NotPrinted)
    }
}

/// One official text of an act, as of one day.
#[derive(Debug, Clone)]
pub struct Print {
    pub id: String,
    pub act: ActRef,
    pub name: ActName,
    /// The day whose law the print states.
    pub as_of: NaiveDate,
    /// The days around `as_of` on which the act is known to have read the same.
    pub unamended: Option<RangeInclusive<NaiveDate>>,
    pub provisions: Vec<Provision>,
}

/// One unit over one period, as one print has it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Provision {
    pub unit: Unit,
    pub page: u32,
    /// The headings above the unit, outermost first, joined by ` / `.
    pub place: Option<String>,
    /// The unit's own words, before any of its parts.
    pub text: Option<String>,
    /// The unit's own words after its parts.
    pub closing: Option<String>,
    /// The unit's words together with those of its parts.
    pub full_text: Option<String>,
    pub status: ProvisionStatus,
    /// The first day on which it applies, if the print gives one.
    pub valid_from: Option<NaiveDate>,
    /// The day after the last on which it applies, if the print gives one.
    pub valid_to: Option<NaiveDate>,
}

impl Provision {
    /// Whether `day` lies in this period. A pending wording has no period.
    pub fn covers(&self, day: NaiveDate) -> bool {
        self.status != ProvisionStatus::Pending
            && self.valid_from.is_none_or(|from| from <= day)
            && self.valid_to.is_none_or(|to| day < to)
    }
}
