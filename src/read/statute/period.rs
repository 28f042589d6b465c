//! A stretch of a print's text that applies only before or after some day.

use std::ops::Range;

use chrono::NaiveDate;

use super::outline::Position;

/// Stands for the day of a change that the print announces without a date.
pub const UNDATED: NaiveDate = NaiveDate::MAX;

/// Stands for the day of a change that was law before the print was made.
pub const PAST: NaiveDate = NaiveDate::MIN;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    /// The words are gone from this day.
    Ends,
    /// The words are there from this day.
    Starts,
    /// From this day the words replace others, which the print does not give.
    Replaces,
}

#[derive(Debug, Clone)]
pub struct Period {
    pub stretch: Range<Position>,
    pub effect: Effect,
    pub day: NaiveDate,
    /// The `[ ]` or `< >` that mark it, which are no part of the text.
    pub brackets: Vec<Position>,
}

impl Period {
    pub fn hides(&self, day: NaiveDate) -> bool {
        match self.effect {
            Effect::Ends => day >= self.day,
            Effect::Starts => day < self.day,
            Effect::Replaces => false,
        }
    }

    pub fn is_unprinted_on(&self, day: NaiveDate) -> bool {
        self.effect == Effect::Replaces && day < self.day
    }
}
