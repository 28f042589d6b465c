//! Reads one question sheet or answer key.

pub mod cover;
pub mod key;
mod lines;
pub mod sheet;
pub mod typed;
