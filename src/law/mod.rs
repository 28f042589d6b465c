//! The domain, with no I/O: acts, units, citations and the wording of a unit on a day.

pub mod act;
pub mod amendment;
pub mod article;
pub mod case_law;
pub mod citation;
mod cited_provision;
pub mod date;
pub mod division;
pub mod exam;
pub mod identifiers;
pub mod labels;
#[cfg(test)]
mod made_up;
mod number;
pub mod print;
pub mod registry;
pub mod replay;
pub mod ruling;
pub mod running_text;
pub mod search;
pub mod statutes;
pub mod tree;
pub mod unit;
pub mod verdict;
pub mod verify;
