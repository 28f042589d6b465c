//! Reads one question sheet or answer key of an entrance exam.
//!
//! `cover` says which of the two a PDF or DOCX is, and `sheet` or `key` then reads its `lines`.
//! `typed` reads either from CSV.

pub mod cover;
pub mod key;
mod lines;
pub mod sheet;
pub mod typed;
