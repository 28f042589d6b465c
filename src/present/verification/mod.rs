//! What `verify` found, as people read it: a list, a marked page, a closing line, and the verifier's own record.

mod entry;
pub mod listing;
pub mod page;
pub mod record;
pub mod remark;
pub mod tally;
