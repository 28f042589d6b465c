//! `raw/`: everything that came from outside. Only `withdraw` takes from it, and `lock` says who may write when.

pub mod batches;
pub mod bundle;
pub mod cache;
pub mod documents;
pub mod grades;
pub mod inventory;
pub mod juddges;
pub mod line;
pub mod lock;
pub mod replies;
pub mod reviews;
pub mod saos;
pub mod segments;
pub mod set_aside;
pub mod withdrawals;
