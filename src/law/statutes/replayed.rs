//! Weighs what the replay from the earlier print says of a day against what the prints alone say.

use chrono::Months;

use super::indexed_print::IndexedPrint;
use super::reading::PrintReading;
use super::wording::{Certainty, PrintsAround, Wording};
use crate::law::print::Print;
use crate::law::replay::{Doubt, DoubtCause, UNDATED_MONTHS, UnitChange};
use crate::law::unit::Unit;

impl<'a> PrintsAround<'a> {
    /// What the prints and the amendments together tell.
    pub fn replayed_wording(&self, unit: &Unit) -> Wording<'a> {
        let Some(earlier) = self.earlier else { return self.wording(unit) };
        let evidence = ReplayEvidence {
            prints: self,
            unit,
            earlier,
            changes: earlier.changes(unit),
            replayed: earlier.read_replayed(unit, self.day),
            after: self.reading_in(self.later, unit),
        };
        let wording = evidence.wording();
        match wording.reading {
            Some(reading) if wording.certainty == Certainty::Confirmed && !self.applies_yet(&earlier.print) => {
                Wording::nearest(reading)
            }
            _ => wording,
        }
    }

    /// An act is published before it takes effect.
    fn applies_yet(&self, print: &Print) -> bool {
        let assumed = || print.as_of.checked_add_months(Months::new(UNDATED_MONTHS));
        !print.is_original() || print.wholly_in_force.or_else(assumed).is_some_and(|first_day| first_day <= self.day)
    }
}

/// What is known of one unit on one day that has a print before it.
struct ReplayEvidence<'prints, 'a> {
    prints: &'prints PrintsAround<'a>,
    unit: &'prints Unit,
    earlier: &'a IndexedPrint,
    /// The replay's changes of the unit, on either side of the day.
    changes: Vec<&'a UnitChange>,
    replayed: PrintReading<'a>,
    /// What the later print says of the day, if it says anything.
    after: Option<PrintReading<'a>>,
}

impl<'a> ReplayEvidence<'_, 'a> {
    /// The first rule that applies decides.
    fn wording(&self) -> Wording<'a> {
        let by_prints = self.prints.wording(self.unit);
        if self.has_doubt(DoubtCause::Premature) {
            return by_prints.reading.map_or(Wording::MISSING, Wording::nearest);
        }
        let is_belied = (self.has_doubt(DoubtCause::Belied) || self.has_doubt(DoubtCause::Restated))
            && self.prints.day != self.earlier.print.as_of;
        let is_confirmed_by_prints = by_prints.certainty == Certainty::Confirmed;
        if self.changes.is_empty() && is_confirmed_by_prints && !is_belied {
            return by_prints;
        }
        if let Some(after) = self.after.filter(|after| self.is_settled_by(after)) {
            return Wording::confirmed(self.with_amendment(after));
        }
        if self.replayed.is_silent() {
            return self.after.map_or(Wording::MISSING, Wording::nearest);
        }
        if is_belied {
            return self.unconfirmed();
        }
        let is_phased = self.has_doubt(DoubtCause::Phased);
        let agrees_with_prints = by_prints.reading.is_some_and(|reading| reading.agrees_with(&self.replayed));
        let is_shown = self.is_vouched() || self.is_listed() || (is_confirmed_by_prints && agrees_with_prints);
        if self.prints.day == self.earlier.print.as_of || (is_shown && !is_phased) {
            return Wording::confirmed(self.best_copy());
        }
        if self.changes.is_empty() && !self.earlier.print.is_original() { by_prints } else { self.unconfirmed() }
    }

    /// Whether the later print reaches back to the day, by a change that it dates or by ELI's list.
    fn is_settled_by(&self, after: &PrintReading) -> bool {
        let day = self.prints.day;
        let changes_later = self.replayed.to.is_some() && !self.changes.is_empty();
        let is_claimed_by_earlier = self.changes.is_empty() && self.replayed.is_unamended_on(day);
        let is_contradicted = (changes_later || is_claimed_by_earlier) && !after.agrees_with(&self.replayed);
        after.has_dated_change_beyond(day) || (after.is_unamended_on(day) && !is_contradicted)
    }

    /// Whether the replay reaches the later print, with no replacement after the day and on the days that it gives.
    fn is_vouched(&self) -> bool {
        let (Some(later), Some(change)) = (self.prints.later, self.changes.last()) else { return false };
        let printed = later.read(self.unit, self.prints.day);
        let next_printed_change = printed.to.filter(|&day| day <= later.print.as_of);
        change.vouched_from.is_some_and(|first_day| first_day <= self.prints.day)
            && next_printed_change.is_none_or(|day| self.changes.iter().any(|change| change.day == day))
            && (printed.from.is_none() || printed.is_silent() || printed.agrees_with(&self.replayed))
    }

    /// Whether everything that ELI lists up to the day was applied, and the later print shows nothing unexplained.
    fn is_listed(&self) -> bool {
        let day = self.prints.day;
        let is_explained =
            self.prints.later.is_none() || self.reaches_later_print() || self.doubts().any(|doubt| doubt.from > day);
        self.earlier.print.replay.listed_through.is_some_and(|last_day| day <= last_day)
            && !self.doubts().any(|doubt| doubt.holds_on(day))
            && !self.replayed.change.is_some_and(|change| change.is_inferred)
            && is_explained
    }

    fn reaches_later_print(&self) -> bool {
        self.changes.last().is_some_and(|change| change.vouched_from.is_some())
    }

    fn unconfirmed(&self) -> Wording<'a> {
        let Some(after) = self.after else { return Wording::nearest(self.replayed) };
        if self.reaches_later_print() || after.agrees_with(&self.replayed) {
            return Wording::nearest(self.best_copy());
        }
        let is_named_later = |doubt: &Doubt| doubt.names_articles() && doubt.from > self.prints.day;
        let changes_later = self.replayed.to.is_some() || self.doubts().any(is_named_later);
        match (self.earlier.print.is_original(), changes_later) {
            (true, true) => Wording::nearest(self.replayed),
            // What the replay missed is likelier to lie in the decades before the day than after it.
            (true, false) => Wording::nearest(after),
            (false, true) => Wording::changed(self.replayed, after),
            (false, false) => self.prints.undated_change(self.replayed, after),
        }
    }

    /// Words that a later print has too are taken from it, as copies of amending acts have slips.
    fn best_copy(&self) -> PrintReading<'a> {
        let is_own_print = self.replayed.change.is_none() && !self.earlier.print.is_original();
        match self.after {
            Some(after) if !is_own_print && after.agrees_with(&self.replayed) => self.with_amendment(after),
            _ => self.replayed,
        }
    }

    /// Adds to the later print's reading the act that made it and its first day, if the replay has the same words.
    fn with_amendment(&self, after: PrintReading<'a>) -> PrintReading<'a> {
        if !after.agrees_with(&self.replayed) {
            return after;
        }
        PrintReading { from: after.from.or(self.replayed.from), amending_act: self.replayed.amending_act, ..after }
    }

    /// Whether a doubt with this cause holds for the unit on the day.
    fn has_doubt(&self, cause: DoubtCause) -> bool {
        self.doubts().any(|doubt| doubt.cause == cause && doubt.holds_on(self.prints.day))
    }

    fn doubts(&self) -> impl Iterator<Item = &'a Doubt> {
        self.earlier.print.replay.doubts.iter().filter(|doubt| doubt.concerns(self.unit))
    }
}
