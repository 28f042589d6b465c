//! Stores replies that were made elsewhere: by a script, a batch runner or another harness, or in another workspace.
//!
//! `files` finds and reads the files, and [`records`] cuts each into records. `reading` makes a reply of a record,
//! `known` tells whether it is stored already, and `replies` runs those steps. `harness` makes records of the logs
//! of lm-eval and Inspect. [`grades`] imports people's grades.

mod counts;
mod defaults;
mod fields;
mod files;
pub mod grades;
pub mod harness;
mod json_objects;
mod known;
mod reading;
pub mod records;
mod refusals;
mod replies;
mod reports;
mod table_file;
mod wrappers;

pub use self::counts::ImportCounts;
pub use self::defaults::ImportDefaults;
pub(super) use self::fields::RecordFields;
pub(super) use self::records::without_nan;
pub use self::replies::import;
pub use self::reports::ReportReader;
