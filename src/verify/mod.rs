//! Citations against the statutes.

pub mod cite;
pub mod show;
mod suggestions;
