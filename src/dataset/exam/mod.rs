//! Question sheets and keys to the `exams` and `questions` tables.
//!
//! `pairing` puts each sheet with its key, `questions` makes the rows, `basis` links them to the
//! statutes, and `repeats` finds the questions that were asked before.

mod basis;
pub mod pairing;
pub mod questions;
mod repeats;
