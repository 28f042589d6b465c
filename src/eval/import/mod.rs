//! Stores replies that were made elsewhere: by a script, by a batch runner, or in another workspace.
//!
//! `files` finds and reads the files, and [`records`] cuts each into records. `reading` makes a reply of a record,
//! `known` tells whether it is stored already, and `replies` runs those steps. [`grades`] imports people's grades.

mod counts;
mod defaults;
mod fields;
mod files;
pub mod grades;
mod json_objects;
mod known;
mod reading;
pub mod records;
mod replies;
mod wrappers;

pub use self::counts::ImportCounts;
pub use self::defaults::ImportDefaults;
pub use self::replies::import;
