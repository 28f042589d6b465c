//! What the verifier says of a citation.

use serde::{Deserialize, Serialize};

use crate::text::keywords::keywords;

keywords! {
    pub enum Verdict {
        Ok = "ok",
        NotFound = "not_found",
        NotInForce = "not_in_force",
        Misquoted = "misquoted",
        /// Its act is not named, or is not in the workspace.
        Unchecked = "unchecked",
    }
}

impl Verdict {
    pub fn is_fault(self) -> bool {
        !matches!(self, Self::Ok | Self::Unchecked)
    }
}

/// A verdict with what it rests on. Those that rest on the same have the same confidence.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Evidence {
    pub verdict: Verdict,
    pub is_quoted: bool,
    /// Whether the prints settle how the act read that day.
    pub is_sure: bool,
}
