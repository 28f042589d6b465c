//! Citations against the statutes.

pub mod show;
mod suggestions;
