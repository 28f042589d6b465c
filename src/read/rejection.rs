//! Why a whole document cannot be used.

use serde::{Deserialize, Serialize};

use crate::tables::problems::Code;

#[derive(Debug, Serialize, Deserialize)]
pub struct Rejection {
    pub code: Code,
    pub message: String,
}

impl Rejection {
    pub fn unknown(message: impl Into<String>) -> Self {
        Self { code: Code::UnknownDocument, message: message.into() }
    }

    pub fn unreadable(message: impl Into<String>) -> Self {
        Self { code: Code::Unreadable, message: message.into() }
    }
}
