//! `raw/`: everything that came from outside. It is only ever added to.

pub mod add;
pub mod batches;
pub mod documents;
pub mod replies;
pub mod segments;
pub mod withdrawals;
