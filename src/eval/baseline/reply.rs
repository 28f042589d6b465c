//! What the baselines' replies share.

use serde_json::json;

use crate::model::Turn;
use crate::text::option_letter::OptionLetter;

/// How many digits of a hash go into a baseline's version.
pub const VERSION_DIGITS: usize = 12;

/// A reply in the form that the prompts ask a model for.
pub fn answer_turn(letter: Option<OptionLetter>, legal_basis: Option<String>, quotation: Option<&str>) -> Turn {
    let reply = json!({"answer": letter, "legal_basis": legal_basis, "legal_basis_content": quotation});
    Turn::with_text(reply.to_string())
}
