//! Asks a responder about a task's items, and stores what it says in `raw/`.
//!
//! An [`Evaluation`] is one responder on one task. A responder is a model on a server, a router, a program or a
//! baseline. `setup` says what it is given, `plan` finds the requests that have no reply yet, and `live` or `batch`
//! sends them. [`judging`] makes a judge's requests of stored replies, and [`import`] stores replies that were made
//! elsewhere.

mod baseline;
mod batch;
mod claim;
mod context;
mod earlier;
mod evaluation;
mod failure_streak;
mod halt;
pub mod import;
pub mod judging;
mod live;
pub mod mask_reviewing;
mod names;
mod plan;
mod preview;
mod program;
mod program_build;
mod responder;
mod router;
mod selection;
mod served;
pub mod settings;
pub mod setup;
mod shard;
mod spending;
mod tally;
mod written_hit;

pub use self::context::EarlierEvaluations;
pub use self::evaluation::{Evaluation, check_name};
pub use self::halt::StopCause;
pub use self::names::UnknownModel;
pub use self::preview::EvalPreview;
pub use self::setup::arguments;
pub use self::tally::EvalSummary;
