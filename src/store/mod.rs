//! `raw/`: everything that came from outside. It is only ever added to.

pub mod add;
pub mod documents;
pub mod replies;
mod segments;
pub mod withdrawals;
