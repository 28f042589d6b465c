//! The tables that `build` makes of rulings.

use arrow_schema::DataType;
use chrono::NaiveDate;

use super::declare::{stored_as, table};
use crate::law::act::ActId;
use crate::law::ruling::{CourtId, CourtLevel};
use crate::law::unit::Unit;

stored_as!(keywords: CourtLevel);
stored_as!(CourtId => DataType::Utf8);

table! {
    "rulings" keyed by id;
    /// One row for each ruling of a common court, in however many formats it came.
    pub struct RulingRow {
        /// The portal's id. A ruling that came without one has an id that starts `local_` or `saos_`.
        pub id: String,
        /// Such as `I ACa 206/12`.
        pub signature: Option<String>,
        /// The court's name, as most of its rulings in the workspace give it.
        pub court: Option<String>,
        /// The portal's eight digits for the court.
        pub court_id: Option<CourtId>,
        /// District, regional or appellate.
        pub court_level: Option<CourtLevel>,
        /// The day of the ruling.
        pub date: Option<NaiveDate>,
        /// The day on which the portal published it.
        pub published: Option<NaiveDate>,
        /// Its page on the portal.
        pub url: Option<String>,
        /// A line for each paragraph, with `^` before a raised index.
        pub text: Option<String>,
        /// Where the reasoning starts in `text`, after its title, in code points; null if there is none.
        pub reasoning_start: Option<u32>,
        /// Where it ends, so that `text[reasoning_start:reasoning_end]` is the reasoning.
        pub reasoning_end: Option<u32>,
        /// The `sha256` of each document that holds a version of it.
        pub documents: Vec<String>,
    }
}

table! {
    "citations" keyed by ruling_id, position;
    /// One row for each provision that a ruling cites, in its operative part or its reasoning.
    pub struct CitationRow {
        /// Its `id` in `rulings`.
        pub ruling_id: String,
        /// Its place among the ruling's citations, from 0.
        pub position: u32,
        /// Where it starts in `rulings.text`, in code points. The members of a range share the range's span.
        pub start: u32,
        /// Where it ends, exclusive; after the act's name if that comes next.
        pub end: u32,
        /// Null if the act has no known id, or the ruling does not show which it is.
        pub act: Option<ActId>,
        /// Such as `art. 730^1 § 1`.
        pub unit: Unit,
        /// Whether the act is not named here, but taken from elsewhere in the ruling.
        pub inferred: bool,
    }
}
