//! `raw/`: everything that came from outside. It is only ever added to.

pub mod add;
pub mod batches;
pub mod bundle;
pub mod documents;
pub mod grades;
pub mod long_texts;
pub mod replies;
pub mod segments;
pub mod withdrawals;
