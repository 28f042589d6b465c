//! What a replay of the amendments adds to a print. `law::replay` works it out.

use chrono::NaiveDate;

use super::Provision;
use super::doubt::Doubt;
use crate::law::act::ActId;
use crate::law::unit::Unit;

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
