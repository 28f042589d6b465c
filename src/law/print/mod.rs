//! One print of an act, and the provisions in it.

mod doubt;
mod replay;

use std::ops::RangeInclusive;

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

pub use self::doubt::{Doubt, DoubtCause};
pub use self::replay::{Replay, UnitChange};
use super::act::{ActName, ActRef};
use super::unit::Unit;
use crate::text::keywords::keywords;
use crate::text::regex;

/// A note in place of a unit's words, such as `(uchylony)`, is shorter than this.
const STUB_LIMIT_BYTES: usize = 200;

keywords! {
    /// The kind of official text that a print is.
    pub enum PrintLayout {
        /// Tekst ujednolicony, by the Chancellery of the Sejm.
        Unified = "unified",
        /// Tekst jednolity, annexed to an obwieszczenie.
        Consolidated = "consolidated",
        /// The act as first published in the Journal of Laws.
        Original = "original",
    }
}

keywords! {
    /// How a unit stands in one period, according to a print.
    pub enum ProvisionStatus {
        InForce = "in_force",
        /// `(uchylony)` or `(utracił moc)`.
        Repealed = "repealed",
        /// `(pominięty)`: the print leaves the words out.
        Omitted = "omitted",
        /// Enacted, but the print gives no day from which it applies.
        Pending = "pending",
        /// The print says that the unit read otherwise in this period, but not how.
        NotPrinted = "not_printed",
        /// The copy breaks off within the unit.
        Cut = "cut",
    }
}

impl ProvisionStatus {
    /// A unit is in force unless it has no words, or only a note such as `(uchylony)` or `(pominięty)`.
    pub fn of(full_text: &str) -> Self {
        if full_text.len() >= STUB_LIMIT_BYTES {
            return Self::InForce;
        }
        let stub = regex!(
            r"^(?:\((?:(?<omitted>pominięt)|uchylon|skreślon|utracił|wygasł)[^()]*\)|(?:uchylon|skreślon)[yae])?[.,;]?$"
        );
        match stub.captures(full_text) {
            Some(found) if found.name("omitted").is_some() => Self::Omitted,
            Some(_) => Self::Repealed,
            None => Self::InForce,
        }
    }

    /// Whether the unit had words in this period that the print does not give.
    pub fn hides_wording(self) -> bool {
        matches!(self, Self::Omitted | Self::NotPrinted | Self::Cut)
    }
}

/// One official text of an act, as of one day.
#[derive(Debug, Clone)]
pub struct Print {
    pub id: String,
    pub act: ActRef,
    pub name: ActName,
    /// The day whose law the print states.
    pub as_of: NaiveDate,
    /// The days around `as_of` on which the act is known to have read the same.
    pub unamended: Option<RangeInclusive<NaiveDate>>,
    pub layout: PrintLayout,
    /// For an act as first published, the day from which all of it applies, if that is known.
    pub wholly_in_force: Option<NaiveDate>,
    pub provisions: Vec<Provision>,
    /// What the amendments do to it, up to the act's next print.
    pub replay: Replay,
}

impl Print {
    pub fn is_original(&self) -> bool {
        self.layout == PrintLayout::Original
    }

    /// Orders the prints of an act.
    pub fn place_in_time(&self) -> (NaiveDate, bool, &str) {
        (self.as_of, !self.is_original(), &self.id)
    }

    /// The unit on `day`, as the replay from this print has it, or else as the print itself does.
    pub fn provision_on(&self, unit: &Unit, day: NaiveDate) -> Option<&Provision> {
        let changes: Vec<_> = self.replay.changes.iter().filter(|change| change.unit.is_same(unit)).collect();
        if let Some(change) = changes.iter().rfind(|change| change.day <= day) {
            return change.provision.as_ref();
        }
        let printed_day = if changes.is_empty() { day } else { day.min(self.as_of) };
        self.provisions.iter().find(|provision| provision.unit.is_same(unit) && provision.covers(printed_day))
    }
}

/// One unit over one period, as one print has it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Provision {
    pub unit: Unit,
    pub page: u32,
    /// The headings above the unit, outermost first, joined by ` / `.
    pub place: Option<String>,
    /// The unit's own words, before any of its parts.
    pub text: Option<String>,
    /// The unit's own words after its parts.
    pub closing: Option<String>,
    /// The unit's words together with those of its parts.
    pub full_text: Option<String>,
    pub status: ProvisionStatus,
    /// The first day on which it applies, if the print gives one.
    pub valid_from: Option<NaiveDate>,
    /// The day after the last on which it applies, if the print gives one.
    pub valid_to: Option<NaiveDate>,
}

impl Provision {
    /// Whether both have the same words of their own, whatever their parts have.
    pub fn has_own_words_of(&self, other: &Self) -> bool {
        same_wording(self.text.as_deref().unwrap_or_default(), other.text.as_deref().unwrap_or_default())
    }

    /// Whether `day` lies in this period. A pending wording has no period.
    pub fn covers(&self, day: NaiveDate) -> bool {
        self.status != ProvisionStatus::Pending
            && self.valid_from.is_none_or(|from| from <= day)
            && self.valid_to.is_none_or(|to| day < to)
    }
}

/// Whether two texts have the same words. Punctuation, spacing and letter case do not count. Nor do references to
/// the Journal of Laws and the notes on repealed units, which prints update with no amendment.
pub fn same_wording(first: &str, second: &str) -> bool {
    if first == second {
        return true;
    }
    let editorial =
        regex!(r"\(\s*Dz\.\s*U[^()]*(?:\([^()]*\)[^()]*)*\)|\((?:uchylon|skreślon|utracił|pominięt)[^()]*\)");
    let letters = |text: &str| -> String {
        let own_words = editorial.replace_all(text, "");
        own_words.chars().filter(|it| it.is_alphanumeric()).flat_map(char::to_lowercase).collect()
    };
    letters(first) == letters(second)
}
