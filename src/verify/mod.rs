//! Citations against the statutes.

pub mod show;
