//! What the verifier says of a citation.

use serde::{Deserialize, Serialize};

use crate::text::keywords::keywords;

keywords! {
    pub enum Verdict {
        Ok = "ok",
        NotFound = "not_found",
        NotInForce = "not_in_force",
        Misquoted = "misquoted",
        /// The statutes at hand cannot say whether it is right.
        Unchecked = "unchecked",
    }
}

impl Verdict {
    pub fn is_fault(self) -> bool {
        !matches!(self, Self::Ok | Self::Unchecked)
    }
}

keywords! {
    /// How much of what a text says was compared with the statute.
    pub enum Checked {
        /// Only that the provision exists and is in force.
        Existence = "existence",
        /// Also that it has the period, sum or penalty that the sentence gives.
        Figures = "figures",
        /// A quotation, word for word.
        Words = "words",
    }
}

/// A verdict with what it rests on. Those that rest on the same have the same confidence.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Evidence {
    pub verdict: Verdict,
    pub is_quoted: bool,
    /// Whether the prints settle how the act read that day.
    pub is_sure: bool,
    /// Whether its sentence may not say what the provision does.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_doubted: bool,
}

impl Evidence {
    /// The class that it falls in among real rulings, which have too few alarms to be told apart more finely.
    pub fn on_any_day(self) -> Self {
        Self { is_sure: true, is_quoted: self.is_quoted && !self.is_doubted, ..self }
    }
}
