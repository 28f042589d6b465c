//! The result of [`Law::diff`](crate::Law::diff).

use chrono::NaiveDate;
use serde::Serialize;

use super::look_up::ActLookUp;
use super::showing::ProvisionOnDay;
use super::vocabulary::WordingCertainty;
use crate::law::print::same_wording;
use crate::law::unit::Unit;

/// A provision on two days. It serialises to a line of `aplikant show --diff --json`.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ProvisionDiff {
    /// The provision on the second day.
    pub after: ProvisionOnDay,
    /// The provision on the first day.
    pub before: ProvisionOnDay,
    /// Whether the two texts differ in more than punctuation and references to the Journal of Laws.
    /// It is `None` if either wording is missing. It is only as sure as the two wordings are.
    pub changed: Option<bool>,
}

impl ProvisionDiff {
    pub(super) fn of(look_up: &ActLookUp, unit: &Unit, first_day: NaiveDate, second_day: NaiveDate) -> Self {
        let before = ProvisionOnDay::of(look_up, unit, first_day);
        let after = ProvisionOnDay::of(look_up, unit, second_day);
        let changed = match (&before.text, &after.text) {
            _ if before.source.is_none() || after.source.is_none() => None,
            (Some(old), Some(new)) => Some(!same_wording(old, new)),
            (old, new) => Some(old != new),
        };
        Self { after, before, changed }
    }

    /// Whether the wordings of both days are confirmed.
    pub(crate) fn is_confirmed(&self) -> bool {
        [&self.before, &self.after].iter().all(|side| side.wording == WordingCertainty::Confirmed)
    }

    /// Whether it belongs in a list of an act's changes: it has changed, or only one of its wordings is known.
    pub(super) fn is_worth_listing(&self) -> bool {
        self.changed.unwrap_or(self.before.source.is_some() || self.after.source.is_some())
    }
}
