//! A document's bytes to its content: a statute, an exam paper, a ruling or another benchmark's items.
//!
//! What is read depends on the document alone. `dataset/` then puts documents together.

pub mod cache;
pub mod document;
pub mod exam;
pub mod framework;
pub mod holdings;
pub mod own_questions;
pub mod parse;
pub mod parse_text;
pub mod rejection;
pub mod ruling;
pub mod statute;
pub mod stored;
mod stored_rows;
pub mod worker;
