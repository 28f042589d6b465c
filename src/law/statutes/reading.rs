//! What one print says of one unit on one day.

use chrono::NaiveDate;

use crate::law::act::ActId;
use crate::law::print::{Print, Provision, ProvisionStatus, same_wording};
use crate::law::replay::UnitChange;

/// A print vouches for the days up to a change that it dates, if the change is within this many days of the print.
/// Over a longer span, an amendment that the print cannot show is too likely.
const DATED_REACH_DAYS: i64 = 366;

/// What one print says of a unit on a day.
#[derive(Debug, Clone, Copy)]
pub struct PrintReading<'a> {
    pub print: &'a Print,
    /// `None` where the print has no such unit that day.
    pub provision: Option<&'a Provision>,
    /// The last change of the unit that the print dates on or before the day.
    pub from: Option<NaiveDate>,
    /// The first change of the unit that the print dates after the day.
    pub to: Option<NaiveDate>,
    /// The act that gave the unit this wording, where a replay shows it.
    pub amending_act: Option<&'a ActId>,
    /// The change that the words come from, if they are not the print's own.
    pub change: Option<&'a UnitChange>,
}

impl<'a> PrintReading<'a> {
    /// A reading of the print's own words, with no dates.
    pub(super) fn printed(print: &'a Print, provision: Option<&'a Provision>) -> Self {
        Self { print, provision, from: None, to: None, amending_act: None, change: None }
    }

    /// The page of the print on which the words stand.
    pub fn page(&self) -> Option<u32> {
        self.provision.filter(|_| self.change.is_none()).map(|provision| provision.page)
    }

    /// Whether any of it rests on the act as first published.
    pub fn is_first_text(&self) -> bool {
        self.change.map_or(self.print.is_original(), |change| change.is_first_text)
    }

    /// The unit's words with those of its parts, or `None` if it is not in force.
    pub fn text(&self) -> Option<&'a str> {
        let provision = self.provision?;
        if provision.status != ProvisionStatus::InForce {
            return None;
        }
        provision.full_text.as_deref()
    }

    /// Whether both give the same words, or both give none for the same reason.
    pub fn agrees_with(&self, other: &Self) -> bool {
        let is_same_text = match (self.text(), other.text()) {
            (Some(own), Some(theirs)) => same_wording(own, theirs),
            (None, None) => true,
            _ => false,
        };
        is_same_text && self.is_silent() == other.is_silent()
    }

    /// Whether the print has the unit but leaves out how it read.
    pub(super) fn is_silent(&self) -> bool {
        self.provision.is_some_and(|provision| provision.status.hides_wording())
    }

    /// Whether it is known that no amendment lies between the print and `day`.
    pub(super) fn is_unamended_on(&self, day: NaiveDate) -> bool {
        day == self.print.as_of || self.print.unamended.as_ref().is_some_and(|days| days.contains(&day))
    }

    /// Whether `day` lies between the print and a nearby change that the print dates.
    ///
    /// A print of 1 March that announces a change on 1 July vouches for the old wording on 15 May, and for the new
    /// one on 1 July itself.
    pub(super) fn has_dated_change_beyond(&self, day: NaiveDate) -> bool {
        let as_of = self.print.as_of;
        let change = if day < as_of || self.from == Some(day) { self.from } else { self.to };
        change.is_some_and(|change| (change - as_of).num_days().abs() <= DATED_REACH_DAYS)
    }
}
