//! All prints of all acts, merged into the wording of a unit on a day.
//!
//! [`Statutes`] holds the prints. Each gives a [`PrintReading`] of a unit for any day, and `wording.rs` weighs the
//! readings on either side of the day into a [`Wording`] with its [`Certainty`].

mod indexed_print;
mod reading;
#[cfg(test)]
mod tests;
mod wording;

use chrono::NaiveDate;

use self::indexed_print::IndexedPrint;
pub use self::reading::PrintReading;
use self::wording::PrintsAround;
pub use self::wording::{Certainty, Wording};
use super::act::ActRef;
use super::cited_provision::CitedProvision;
use super::print::{Print, ProvisionStatus};
use super::unit::{Number, Unit};

/// Every print that we hold, of any act.
pub struct Statutes {
    /// The oldest comes first.
    prints: Vec<IndexedPrint>,
}

impl Statutes {
    pub fn new(mut prints: Vec<Print>) -> Self {
        prints.sort_by(|a, b| (a.as_of, &a.id).cmp(&(b.as_of, &b.id)));
        Self { prints: prints.into_iter().map(IndexedPrint::new).collect() }
    }

    /// The prints of all acts, oldest first.
    pub fn prints(&self) -> impl Iterator<Item = &Print> {
        self.prints.iter().map(|indexed| &indexed.print)
    }

    pub fn into_prints(self) -> impl Iterator<Item = Print> {
        self.prints.into_iter().map(|indexed| indexed.print)
    }

    /// For each act, the print whose day is nearest to `day`.
    pub fn nearest_prints(&self, day: NaiveDate) -> Vec<&Print> {
        let mut prints: Vec<&Print> = self.prints().collect();
        prints.sort_by_key(|print| (print.as_of - day).abs());
        let mut nearest: Vec<&Print> = Vec::new();
        for print in prints {
            if !nearest.iter().any(|kept| kept.act.is_same(&print.act)) {
                nearest.push(print);
            }
        }
        nearest
    }

    /// Whether there is any print of the act.
    pub fn holds(&self, act: &ActRef) -> bool {
        self.prints_of(act).next().is_some()
    }

    /// Whether any print has the unit, in force or not.
    pub fn knows(&self, act: &ActRef, unit: &Unit) -> bool {
        self.prints_of(act).any(|print| print.has(unit))
    }

    /// How the unit read on `day`, and how sure that is.
    pub fn wording(&self, act: &ActRef, unit: &Unit, day: NaiveDate) -> Wording<'_> {
        if !self.knows(act, unit) {
            return Wording::MISSING;
        }
        let earlier = self.prints_of(act).rfind(|indexed| indexed.print.as_of <= day);
        let later = self.prints_of(act).find(|indexed| indexed.print.as_of > day);
        PrintsAround { day, earlier, later }.wording(unit)
    }

    /// Each print's readings of a unit, oldest print first, and within a print in order of time.
    /// A wording that has no day to apply from comes last in its print.
    pub fn history(&self, act: &ActRef, unit: &Unit) -> Vec<PrintReading<'_>> {
        let mut readings = Vec::new();
        for indexed in self.prints_of(act) {
            let mut reading = indexed.read(unit, NaiveDate::MIN);
            readings.push(reading);
            while let Some(next_change) = reading.to {
                reading = indexed.read(unit, next_change);
                readings.push(reading);
            }
            for pending in indexed.periods(unit).filter(|provision| provision.status == ProvisionStatus::Pending) {
                readings.push(PrintReading { print: &indexed.print, provision: Some(pending), from: None, to: None });
            }
        }
        readings
    }

    /// Takes an act that the registry lacks for the act of a print with that title. Any other stays as it is.
    pub fn identify(&self, act: ActRef) -> ActRef {
        let ActRef::Unlisted(name) = &act else { return act };
        let name = name.in_words();
        match self.prints.iter().find(|indexed| indexed.name.is_same(&name)) {
            Some(indexed) => indexed.print.act.clone(),
            None => act,
        }
    }

    /// The grammar's second pass, which identifies the citation's act and restores any index lost in copying.
    pub fn resolve(&self, citation: CitedProvision) -> CitedProvision {
        let act = self.identify(citation.act);
        let unit = self.with_lost_indexes(&act, &citation.unit);
        CitedProvision { act, unit, sentence: citation.sentence }
    }

    fn prints_of<'a>(&'a self, act: &ActRef) -> impl DoubleEndedIterator<Item = &'a IndexedPrint> {
        self.prints.iter().filter(move |indexed| indexed.print.act.is_same(act))
    }

    /// `art. 385^1` for `art. 3851`, if the act lacks the latter and has just one unit that flattens to it.
    fn with_lost_indexes(&self, act: &ActRef, unit: &Unit) -> Unit {
        if self.knows(act, unit) {
            return unit.clone();
        }
        let parent = unit.parent().map(|parent| self.with_lost_indexes(act, &parent));
        let numbered = |number: Number| match &parent {
            Some(parent) => parent.with(unit.level(), number),
            None => Unit::of_article(number),
        };
        let as_cited = numbered(unit.number().clone());
        let digits = unit.number().as_str();
        let mut known_with_index: Vec<Unit> = (1..digits.len())
            .filter_map(|cut| digits.split_at_checked(cut))
            .map(|(base, index)| numbered(Number::new(&format!("{base}^{index}"))))
            .filter(|candidate| self.knows(act, candidate))
            .collect();
        if known_with_index.len() == 1 && !self.knows(act, &as_cited) {
            return known_with_index.remove(0);
        }
        as_cited
    }
}
