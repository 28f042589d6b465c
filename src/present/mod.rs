//! The scores as people read them: boards of figures, their formats, and the static site.

pub mod boards;
pub mod formats;
mod frame;
pub mod gaps;
pub mod per_reply;
pub mod report;
pub mod score_tables;
pub mod verification;
pub mod wording;
