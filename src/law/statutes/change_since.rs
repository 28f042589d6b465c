//! Whether a provision has changed since some day.

use chrono::NaiveDate;

use super::{Certainty, Statutes};
use crate::law::act::ActRef;
use crate::law::unit::Unit;

impl Statutes {
    /// Whether the unit reads otherwise on `latest_day` than on `day`, or `None` if that is not known.
    ///
    /// It is known not to have changed only as far as the act's last print, or ELI's list, reaches.
    pub fn has_changed_since(&self, act: &ActRef, unit: &Unit, day: NaiveDate, latest_day: NaiveDate) -> Option<bool> {
        let then = self.wording(act, unit, day);
        let (reading_then, now) = (then.reading?, self.wording(act, unit, latest_day.max(day)).reading?);
        let mut sides = std::iter::once(reading_then).chain(then.other);
        if sides.all(|side| !side.agrees_with(&now)) {
            // An old print's wording may have given way before the day.
            let is_dated_later = reading_then.to.is_some() || reading_then.print.as_of > day;
            return (then.certainty != Certainty::Nearest || is_dated_later).then_some(true);
        }
        let last_known_day = self
            .prints_of(act)
            .flat_map(|held| [Some(held.print.as_of), held.print.replay.listed_through])
            .flatten()
            .max()?;
        (then.certainty == Certainty::Confirmed && last_known_day > day).then_some(false)
    }
}
