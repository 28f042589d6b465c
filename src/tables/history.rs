//! The tables of amendments, and of the wordings that replaying them gives.

use arrow_schema::DataType;
use chrono::NaiveDate;

use super::declare::{record, stored_as, table};
use crate::law::act::ActId;
use crate::law::amendment::operation::OperationKind;
use crate::law::print::{Provision, ProvisionStatus};
use crate::law::replay::{Doubt, DoubtCause, UnitChange};
use crate::law::unit::{Number, Unit};
use crate::text::keywords::keywords;

keywords! {
    /// What became of an operation.
    pub enum OperationStatus {
        Applied = "applied",
        /// It could not be carried out on the text as it stood.
        Failed = "failed",
        /// Its command could not be read, or is not held.
        Unread = "unread",
        /// Nothing gives its day, so it was not carried out.
        Undated = "undated",
        /// No print of the act from before its day is held.
        NoPrint = "no_print",
    }
}

stored_as!(keywords: OperationKind, OperationStatus, DoubtCause);
stored_as!(Number => DataType::Utf8);

table! {
    "amendments" keyed by amending_act, position;
    /// One row for each operation of each amending act, and for each thing that ELI lists and that cannot be followed.
    pub struct AmendmentRow {
        /// The ELI id of the amended act; null if no print, record or entry of `acts.toml` has its date and title.
        pub act: Option<ActId>,
        /// The amended act's title, as the command gives it.
        pub act_title: String,
        /// The date in that title.
        pub act_date: Option<NaiveDate>,
        /// The ELI id of the act, judgment or correction that makes the change.
        pub amending_act: ActId,
        /// The row's place among those of `amending_act`, from 0.
        pub position: u32,
        /// The unit of `amending_act` that gives the command.
        pub source: Option<Unit>,
        /// The day from which all of it applies; null if nothing gives that day.
        pub in_force: Option<NaiveDate>,
        /// No part of it applies before this day.
        pub earliest: NaiveDate,
        /// The unit that it changes, or the first of a range; null for a division or the whole act.
        pub unit: Option<Unit>,
        /// The last number of the range.
        pub through: Option<Number>,
        /// What it does. `other` changes a heading or an annex, and no provision.
        pub operation: OperationKind,
        /// The words that it takes out, where it names them.
        pub old_words: Option<String>,
        /// The words that it puts in.
        pub new_words: Option<String>,
        /// What became of it. `no_print`: no print of the act from before its day is held.
        pub status: OperationStatus,
        /// Why it was not applied, with the start of its command.
        pub problem: Option<String>,
    }
}

table! {
    "wordings" keyed by version_id, position;
    /// One row each time that the replay from a print changes a unit, up to the act's next print.
    pub struct WordingRow {
        /// The print that the replay starts from: its `id` in `act_versions`.
        pub version_id: String,
        /// The ELI id of the base act.
        pub act: ActId,
        /// As in `provisions`.
        pub unit: Unit,
        /// As in `provisions`.
        pub article: String,
        /// The row's place in the replay, from 0.
        pub position: u32,
        /// The first day of this wording. It lasts until the unit's next row.
        pub valid_from: NaiveDate,
        /// The last act that changed the article that day; null for a change that only the print announces.
        pub amending_act: Option<ActId>,
        /// As in `provisions`; null if the act no longer has such a unit.
        pub status: Option<ProvisionStatus>,
        /// As in `provisions`.
        pub text: Option<String>,
        /// As in `provisions`.
        pub full_text: Option<String>,
        /// As in `provisions`.
        pub closing: Option<String>,
        /// As in `provisions`.
        pub place: Option<String>,
        /// Whether some of the words date from the act as first published.
        pub first_text: bool,
        /// Whether some of the words rest on an inference, such as the ending of a word that is replaced throughout.
        pub inferred: bool,
        /// The first day for which the next print vouches for this unit; null if the replay does not reach that print.
        pub vouched_from: Option<NaiveDate>,
    }
}

impl WordingRow {
    pub fn of(version_id: &str, act: &ActId, position: u32, change: &UnitChange) -> Self {
        let provision = change.provision.as_ref();
        Self {
            version_id: version_id.to_owned(),
            act: act.clone(),
            unit: change.unit.clone(),
            article: change.unit.article().to_string(),
            position,
            valid_from: change.day,
            amending_act: change.amending_act.clone(),
            status: provision.map(|provision| provision.status),
            text: provision.and_then(|provision| provision.text.clone()),
            full_text: provision.and_then(|provision| provision.full_text.clone()),
            closing: provision.and_then(|provision| provision.closing.clone()),
            place: provision.and_then(|provision| provision.place.clone()),
            first_text: change.is_first_text,
            inferred: change.is_inferred,
            vouched_from: change.vouched_from,
        }
    }

    pub fn into_change(self) -> UnitChange {
        let Self { unit, text, full_text, closing, place, .. } = self;
        let provision = self.status.map(|status| Provision {
            unit: unit.clone(),
            page: 1,
            place,
            text,
            closing,
            full_text,
            status,
            valid_from: None,
            valid_to: None,
        });
        UnitChange {
            unit,
            day: self.valid_from,
            provision,
            amending_act: self.amending_act,
            is_first_text: self.first_text,
            is_inferred: self.inferred,
            vouched_from: self.vouched_from,
        }
    }
}

record! {
    /// Articles that may read otherwise than a replay has them.
    pub struct DoubtRecord {
        /// Why.
        pub cause: DoubtCause,
        /// The act, judgment or correction that gives rise to it.
        pub amending_act: Option<ActId>,
        /// The first day that it concerns.
        pub valid_from: NaiveDate,
        /// The first day that it no longer concerns.
        pub valid_to: Option<NaiveDate>,
        /// Null for the act's start.
        pub first_article: Option<Number>,
        /// Null for the act's end.
        pub last_article: Option<Number>,
        /// The one unit of those articles that it concerns; null for all of them.
        pub unit: Option<Unit>,
    }
}

impl From<Doubt> for DoubtRecord {
    fn from(Doubt { cause, amending_act, from, to, first_article, last_article, unit }: Doubt) -> Self {
        Self { cause, amending_act, valid_from: from, valid_to: to, first_article, last_article, unit }
    }
}

impl From<DoubtRecord> for Doubt {
    fn from(record: DoubtRecord) -> Self {
        let DoubtRecord { cause, amending_act, valid_from, valid_to, first_article, last_article, unit } = record;
        Self { cause, amending_act, from: valid_from, to: valid_to, first_article, last_article, unit }
    }
}

record! {
    /// An article whose wording in the next print a replay did not reach.
    pub struct MissRecord {
        /// As in `provisions`.
        pub article: Number,
        /// The likeliest cause.
        pub cause: DoubtCause,
        /// The amending act that is likeliest to be concerned.
        pub amending_act: Option<ActId>,
    }
}

table! {
    "replays" keyed by version_id;
    /// One row for each print of an act of which an amendment, or ELI's list of amendments, is held.
    pub struct ReplayRow {
        /// The print that the replay starts from: its `id` in `act_versions`.
        pub version_id: String,
        /// The ELI id of the base act.
        pub act: ActId,
        /// The act's next print, which checks the replay; null if there is none.
        pub checked_by: Option<String>,
        /// The articles that differ between the two prints, or that the replay wrongly changed.
        pub changed_articles: Option<u32>,
        /// Those of them that the replay did not reach.
        pub missed: Vec<MissRecord>,
        /// The last day through which ELI's list of the act's amendments is known.
        pub listed_through: Option<NaiveDate>,
        /// What the replay could not follow.
        pub doubts: Vec<DoubtRecord>,
        /// The titles that amendments give the act.
        pub titles: Vec<String>,
    }
}
