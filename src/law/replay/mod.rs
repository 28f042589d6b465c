//! Carries one print of an act forward through the amendments, and lets the next print check the result.
//!
//! `run` applies the commands day by day, `foretold` adds the changes that the print itself announces, `hindsight`
//! notes what a command shows of the days before it, and `check` compares the outcome with the next print.

pub mod check;
mod doubt;
mod foretold;
mod hindsight;
pub mod run;

use chrono::NaiveDate;

pub use self::doubt::{Doubt, DoubtCause};
use super::act::ActId;
use super::print::Provision;
use super::unit::Unit;

/// Something that takes effect on a day that we cannot read is taken to do so within this many months of publication.
pub const UNDATED_MONTHS: u32 = 24;

/// What the amendments do to a print, up to the act's next print.
#[derive(Debug, Clone, Default)]
pub struct Replay {
    /// For each unit in order of time.
    pub changes: Vec<UnitChange>,
    pub doubts: Vec<Doubt>,
    /// The last day through which ELI's list of the act's amendments is known.
    pub listed_through: Option<NaiveDate>,
    /// The titles that amendments give the act.
    pub titles: Vec<String>,
}

/// A unit's new wording, from one day on.
#[derive(Debug, Clone)]
pub struct UnitChange {
    pub unit: Unit,
    pub day: NaiveDate,
    /// `None` if the act no longer has such a unit.
    pub provision: Option<Provision>,
    /// The last act that changed it that day. It is `None` for a change that only the print announces.
    pub amending_act: Option<ActId>,
    /// Whether some of the words date from the act as first published.
    pub is_first_text: bool,
    /// Whether some of the words rest on an inference, so that only a later print can confirm them.
    pub is_inferred: bool,
    /// If the replay reaches the next print's wording of the unit: the first day that this vouches for.
    /// A replacement hides whatever was missed before it, so it is the day of the last one.
    pub vouched_from: Option<NaiveDate>,
}
