//! A stretch of a print's text that applies only before or after some day.

use chrono::NaiveDate;

use super::position::{Position, Stretch};

/// Stands for the day of a change that the print announces without a date.
pub const UNDATED: NaiveDate = NaiveDate::MAX;

/// Stands for the day of a change that was law before the print was made.
pub const PAST: NaiveDate = NaiveDate::MIN;

/// What happens to the words of a period on its day.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PeriodEffect {
    /// The words are gone from this day.
    Ends,
    /// The words are there from this day.
    Starts,
    /// From this day the words replace others, which the print does not give.
    Replaces,
}

#[derive(Debug, Clone)]
pub struct Period {
    pub stretch: Stretch,
    pub effect: PeriodEffect,
    pub day: NaiveDate,
    /// The `[ ]` or `< >` that mark it, which are no part of the text.
    pub brackets: Vec<Position>,
}

impl Period {
    /// Whether its words are no part of the act on `day`.
    pub fn hides(&self, day: NaiveDate) -> bool {
        match self.effect {
            PeriodEffect::Ends => day >= self.day,
            PeriodEffect::Starts => day < self.day,
            PeriodEffect::Replaces => false,
        }
    }

    /// Whether on `day` the act has other words in its place, which the print does not give.
    pub fn is_unprinted_on(&self, day: NaiveDate) -> bool {
        self.effect == PeriodEffect::Replaces && day < self.day
    }
}
