//! Each command as a function: the order of its steps, and building first what is stale.
//!
//! A command returns its result, and `cli` prints it.

pub mod add;
pub mod building;
pub mod check;
pub mod evaluating;
pub mod fetching;
pub mod importing;
pub mod outcome;
pub mod pipeline;
pub mod releases;
pub mod replacing;
pub mod replay_figures;
pub mod results;
pub mod reviewing;
pub mod searching;
pub mod setting_aside;
pub mod status;
pub mod verifying;
pub mod withdraw;

pub use self::building::current_tables;
pub use self::fetching::{FetchKind, FetchSettings, fetch};
pub use self::outcome::Outcome;
