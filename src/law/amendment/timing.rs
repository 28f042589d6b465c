//! When a command takes effect, as far as that is known.

use chrono::NaiveDate;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Timing {
    /// No part of it applies before this day.
    pub earliest: NaiveDate,
    /// All of it applies from this day. It is `None` if nothing gives the day.
    pub complete: Option<NaiveDate>,
}

impl Timing {
    pub fn on(day: NaiveDate) -> Self {
        Self { earliest: day, complete: Some(day) }
    }

    pub fn unknown_from(earliest: NaiveDate) -> Self {
        Self { earliest, complete: None }
    }

    /// The timing of something of which one part has this timing, and another the other.
    pub fn spanning(self, other: Self) -> Self {
        let complete = self.complete.zip(other.complete).map(|(own, theirs)| own.max(theirs));
        Self { earliest: self.earliest.min(other.earliest), complete }
    }

    /// The same, but with nothing before `day`.
    pub fn not_before(self, day: NaiveDate) -> Self {
        Self { earliest: self.earliest.max(day), complete: self.complete.map(|complete| complete.max(day)) }
    }
}
