//! Decides how a unit read on a day, and how sure that is, from the prints on either side of the day.

use chrono::NaiveDate;

use super::indexed_print::IndexedPrint;
use super::reading::PrintReading;
use crate::law::unit::Unit;
use crate::text::keywords::keywords;

keywords! {
    /// How sure a text is for a day.
    pub enum Certainty {
        /// The prints, or the amendments, show that the unit read so on the day.
        Confirmed = "confirmed",
        /// It is the likeliest text, but an amendment that is not accounted for may have changed it.
        Nearest = "nearest",
        /// The prints on either side of the day disagree, and nothing dates the change.
        Changed = "changed",
        /// No print tells how the unit read.
        Missing = "missing",
    }
}

/// How a unit read on a day, as far as the prints tell.
#[derive(Debug, Clone, Copy)]
pub struct Wording<'a> {
    pub certainty: Certainty,
    /// The likeliest reading. It is `None` exactly when the wording is `Missing`.
    pub reading: Option<PrintReading<'a>>,
    /// The reading on the other side of the day, when the wording is `Changed`.
    pub other: Option<PrintReading<'a>>,
}

impl<'a> Wording<'a> {
    pub(super) const MISSING: Self = Self { certainty: Certainty::Missing, reading: None, other: None };

    /// The likeliest text, or `None` if the wording is missing or the unit is not in force.
    pub fn text(&self) -> Option<&'a str> {
        self.reading?.text()
    }

    /// The text on the other side of a change that nothing dates.
    pub fn other_text(&self) -> Option<&'a str> {
        self.other?.text()
    }

    pub(super) fn confirmed(reading: PrintReading<'a>) -> Self {
        Self { certainty: Certainty::Confirmed, reading: Some(reading), other: None }
    }

    pub(super) fn nearest(reading: PrintReading<'a>) -> Self {
        Self { certainty: Certainty::Nearest, reading: Some(reading), other: None }
    }

    pub(super) fn changed(likelier: PrintReading<'a>, other: PrintReading<'a>) -> Self {
        Self { certainty: Certainty::Changed, reading: Some(likelier), other: Some(other) }
    }
}

/// The two prints of an act that are nearest to a day, one on each side.
pub struct PrintsAround<'a> {
    pub day: NaiveDate,
    /// The last print of the day or before it.
    pub earlier: Option<&'a IndexedPrint>,
    /// The first print after the day.
    pub later: Option<&'a IndexedPrint>,
}

impl<'a> PrintsAround<'a> {
    /// What the prints alone tell.
    pub fn wording(&self, unit: &Unit) -> Wording<'a> {
        let before = self.reading_in(self.earlier, unit);
        let after = self.reading_in(self.later, unit);
        match (before, after) {
            (None, None) => Wording::MISSING,
            (Some(before), None) if self.later.is_some() => self.wording_before_a_silent_print(unit, before),
            (Some(only), None) | (None, Some(only)) => self.wording_from_one_side(only),
            (Some(before), Some(after)) => self.wording_from_both_sides(unit, before, after),
        }
    }

    /// What a print says of the unit on the day, unless there is no such print or it leaves the wording out.
    pub(super) fn reading_in(&self, print: Option<&'a IndexedPrint>, unit: &Unit) -> Option<PrintReading<'a>> {
        let reading = print?.read(unit, self.day);
        if reading.is_silent() { None } else { Some(reading) }
    }

    /// The later print does not say how the unit read on the day, so it may know of a change that the earlier one
    /// does not. A date in the earlier print is then not enough.
    fn wording_before_a_silent_print(&self, unit: &Unit, before: PrintReading<'a>) -> Wording<'a> {
        if self.earlier_foretells_later(unit) || before.is_unamended_on(self.day) {
            Wording::confirmed(before)
        } else {
            Wording::nearest(before)
        }
    }

    fn wording_from_one_side(&self, only: PrintReading<'a>) -> Wording<'a> {
        if only.has_dated_change_beyond(self.day) || only.is_unamended_on(self.day) {
            Wording::confirmed(only)
        } else {
            Wording::nearest(only)
        }
    }

    /// The first rule that applies decides.
    fn wording_from_both_sides(&self, unit: &Unit, before: PrintReading<'a>, after: PrintReading<'a>) -> Wording<'a> {
        // A print states the law of its own day.
        if before.print.as_of == self.day {
            return Wording::confirmed(before);
        }
        // A unit that the earlier print lacks and the later one has as repealed was in force at some time between.
        let came_and_went = before.provision.is_none() && after.provision.is_some();
        if before.agrees_with(&after) && !came_and_went {
            return Wording::confirmed(before);
        }
        // The later print knows more of the past than the earlier one does of the future, so its dates come first.
        if after.has_dated_change_beyond(self.day) {
            return Wording::confirmed(after);
        }
        if self.earlier_foretells_later(unit) {
            return Wording::confirmed(before);
        }
        // Prints that disagree cannot both be unamended up to the day, so that decides only if one of them is.
        match (before.is_unamended_on(self.day), after.is_unamended_on(self.day)) {
            (true, false) => Wording::confirmed(before),
            (false, true) => Wording::confirmed(after),
            _ => self.undated_change(before, after),
        }
    }

    /// Whether the earlier print announces, with their dates, all the changes that the later one shows.
    fn earlier_foretells_later(&self, unit: &Unit) -> bool {
        let (Some(earlier), Some(later)) = (self.earlier, self.later) else { return false };
        let later_day = later.print.as_of;
        let [foretold, printed] = [earlier, later].map(|print| print.read(unit, later_day));
        let came_and_went = foretold.provision.is_none() && printed.provision.is_some();
        foretold.agrees_with(&printed) && !came_and_went
    }

    /// Puts first the side on which the unit is in force, else the nearer print, else the earlier one.
    pub(super) fn undated_change(&self, before: PrintReading<'a>, after: PrintReading<'a>) -> Wording<'a> {
        let remoteness = |side: &PrintReading| (side.text().is_none(), (side.print.as_of - self.day).abs());
        if remoteness(&after) < remoteness(&before) {
            Wording::changed(after, before)
        } else {
            Wording::changed(before, after)
        }
    }
}
