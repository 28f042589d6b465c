//! A print in which a unit is quick to find.

use chrono::NaiveDate;
use rustc_hash::FxHashMap;

use super::reading::PrintReading;
use crate::law::act::NameInWords;
use crate::law::print::{Print, Provision};
use crate::law::unit::{Number, Unit};

pub struct IndexedPrint {
    pub print: Print,
    /// The act's name, ready to be compared with cited names.
    pub name: NameInWords,
    /// Where each article and its parts stand among the print's provisions.
    positions_by_article: FxHashMap<Number, Vec<usize>>,
}

impl IndexedPrint {
    pub fn new(print: Print) -> Self {
        let mut positions_by_article = FxHashMap::<Number, Vec<usize>>::default();
        for (position, provision) in print.provisions.iter().enumerate() {
            positions_by_article.entry(provision.unit.article().clone()).or_default().push(position);
        }
        Self { name: print.name.in_words(), print, positions_by_article }
    }

    /// Whether the print has the unit in any period, in force or not.
    pub fn has(&self, unit: &Unit) -> bool {
        self.periods(unit).next().is_some()
    }

    /// The unit's provisions: one for each period in which the print says that it read differently.
    ///
    /// `art. 499 § 1 pkt 1` finds `art. 499 pkt 1` in a print that leaves the label off its only paragraph.
    pub fn periods<'a>(&'a self, unit: &Unit) -> impl Iterator<Item = &'a Provision> {
        let unlabelled = match unit.without_first_paragraph() {
            Some(unlabelled) if !self.has_as_written(unit) => Some(unlabelled),
            _ => None,
        };
        self.provisions_in_article(unit.article())
            .filter(move |provision| provision.unit.is_same(unlabelled.as_ref().unwrap_or(unit)))
    }

    /// What the print says of the unit on `day`.
    pub fn read(&self, unit: &Unit, day: NaiveDate) -> PrintReading<'_> {
        let mut provision = self.periods(unit).find(|provision| provision.covers(day));
        if provision.is_none() && !self.has(unit) {
            provision = self.unprinted_outer_unit(unit, day);
        }
        PrintReading {
            print: &self.print,
            provision,
            from: self.days_of_change(unit).filter(|&change| change <= day).max(),
            to: self.days_of_change(unit).filter(|&change| change > day).min(),
        }
    }

    fn has_as_written(&self, unit: &Unit) -> bool {
        self.provisions_in_article(unit.article()).any(|provision| provision.unit.is_same(unit))
    }

    fn provisions_in_article(&self, number: &Number) -> impl Iterator<Item = &Provision> {
        let positions = self.positions_by_article.get(number).into_iter().flatten();
        positions.map(|&position| &self.print.provisions[position])
    }

    fn days_of_change(&self, unit: &Unit) -> impl Iterator<Item = NaiveDate> {
        self.periods(unit).flat_map(|provision| [provision.valid_from, provision.valid_to]).flatten()
    }

    /// A unit around `unit` whose wording on `day` is not printed. Then neither is whether `unit` was in it.
    fn unprinted_outer_unit(&self, unit: &Unit, day: NaiveDate) -> Option<&Provision> {
        self.provisions_in_article(unit.article())
            .filter(|outer| outer.text.is_none() && outer.status.hides_wording())
            .find(|outer| outer.unit.contains(unit) && outer.covers(day))
    }
}
