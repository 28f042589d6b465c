//! Question sheets and keys to the `exams` and `questions` tables.
//!
//! `cover`, `sheet`, `key` and `typed` read one document each. `pairing` puts them together, `questions`
//! makes the rows, `basis` links them to the statutes, and `repeats` finds their twins.

mod basis;
pub mod cover;
pub mod key;
mod lines;
pub mod pairing;
pub mod questions;
mod repeats;
pub mod sheet;
pub mod typed;
