//! Carries one print of an act forward through the amendments, and lets the next print check the result.
//!
//! `run` applies the commands day by day, `foretold` adds the changes that the print itself announces, `hindsight`
//! notes what a command shows of the days before it, and `check` compares the outcome with the next print.

pub mod check;
mod command_doubts;
mod foretold;
mod hindsight;
pub mod run;

pub use super::print::{Doubt, DoubtCause, Replay, UnitChange};

/// Something that takes effect on a day that we cannot read is taken to do so within this many months of publication.
pub const UNDATED_MONTHS: u32 = 24;
