//! One print of an act, and the provisions in it.

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

use super::act::{ActName, ActRef};
use super::unit::Unit;
use crate::text::keywords::keywords;

keywords! {
    pub enum Layout {
        /// Tekst ujednolicony, by the Chancellery of the Sejm.
        Unified = "unified",
        /// Tekst jednolity, annexed to an obwieszczenie.
        Consolidated = "consolidated",
        /// The act as first published in the Journal of Laws.
        Original = "original",
    }
}

keywords! {
    pub enum Status {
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

#[derive(Debug, Clone)]
pub struct Print {
    pub id: String,
    pub act: ActRef,
    pub name: ActName,
    /// The day whose law the print states.
    pub as_of: NaiveDate,
    /// The days around `as_of` on which the act is known to have read the same.
    pub unamended: Option<std::ops::RangeInclusive<NaiveDate>>,
    pub provisions: Vec<Provision>,
}

/// One unit over one period, as one print has it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Provision {
    pub unit: Unit,
    pub page: u32,
    pub place: Option<String>,
    pub text: Option<String>,
    pub closing: Option<String>,
    pub full_text: Option<String>,
    pub status: Status,
    pub valid_from: Option<NaiveDate>,
    /// The first day on which it no longer applies.
    pub valid_to: Option<NaiveDate>,
}

impl Provision {
    pub fn covers(&self, day: NaiveDate) -> bool {
        self.status != Status::Pending
            && self.valid_from.is_none_or(|from| from <= day)
            && self.valid_to.is_none_or(|to| day < to)
    }
}
