//! A print in which a unit is quick to find.

use chrono::NaiveDate;
use rustc_hash::FxHashMap;

use super::reading::PrintReading;
use crate::law::print::{Print, Provision};
use crate::law::replay::UnitChange;
use crate::law::unit::{Number, Unit};

pub struct IndexedPrint {
    pub print: Print,
    /// Where each article and its parts stand among the print's provisions.
    positions_by_article: FxHashMap<Number, Vec<usize>>,
    /// Where the changes of each article stand among those of the replay.
    changes_by_article: FxHashMap<Number, Vec<usize>>,
}

impl IndexedPrint {
    pub fn new(print: Print) -> Self {
        let positions_by_article = by_article(print.provisions.iter().map(|provision| &provision.unit));
        let changes_by_article = by_article(print.replay.changes.iter().map(|change| &change.unit));
        Self { print, positions_by_article, changes_by_article }
    }

    /// Every unit that the print or its replay has within the article. One may come several times.
    pub fn units_in(&self, article: &Number) -> impl Iterator<Item = &Unit> {
        let printed = self.provisions_in_article(article).map(|provision| &provision.unit);
        printed.chain(self.changes_in_article(article).map(|change| &change.unit))
    }

    /// The articles of the print and of its replay, in no order. One may come twice.
    pub fn articles(&self) -> impl Iterator<Item = &Number> {
        self.positions_by_article.keys().chain(self.changes_by_article.keys())
    }

    /// The replay's changes of the unit, in order of time.
    pub fn changes(&self, unit: &Unit) -> Vec<&UnitChange> {
        let of_unit = |unit: &Unit| -> Vec<&UnitChange> {
            self.changes_in_article(unit.article()).filter(|change| change.unit.is_same(unit)).collect()
        };
        let changes = of_unit(unit);
        match unit.without_first_paragraph() {
            Some(unlabelled) if changes.is_empty() && !self.has_as_written(unit) => of_unit(&unlabelled),
            _ => changes,
        }
    }

    /// What the print and the amendments after it say of the unit on `day`.
    pub fn read_replayed(&self, unit: &Unit, day: NaiveDate) -> PrintReading<'_> {
        let changes = self.changes(unit);
        if changes.is_empty() || day < self.print.as_of {
            return self.read(unit, day);
        }
        let to = changes.iter().map(|change| change.day).find(|&changed| changed > day);
        let Some(change) = changes.into_iter().rfind(|change| change.day <= day) else {
            return PrintReading { to, ..self.read(unit, self.print.as_of) };
        };
        PrintReading {
            print: &self.print,
            provision: change.provision.as_ref(),
            from: Some(change.day),
            to,
            amending_act: change.amending_act.as_ref(),
            change: Some(change),
        }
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
            from: self.days_of_change(unit).filter(|&change| change <= day).max(),
            to: self.days_of_change(unit).filter(|&change| change > day).min(),
            ..PrintReading::printed(&self.print, provision)
        }
    }

    fn has_as_written(&self, unit: &Unit) -> bool {
        self.provisions_in_article(unit.article()).any(|provision| provision.unit.is_same(unit))
    }

    fn provisions_in_article(&self, number: &Number) -> impl Iterator<Item = &Provision> {
        let positions = self.positions_by_article.get(number).into_iter().flatten();
        positions.map(|&position| &self.print.provisions[position])
    }

    fn changes_in_article(&self, number: &Number) -> impl Iterator<Item = &UnitChange> {
        let positions = self.changes_by_article.get(number).into_iter().flatten();
        positions.map(|&position| &self.print.replay.changes[position])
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

/// The positions of the units, by their articles.
fn by_article<'a>(units: impl Iterator<Item = &'a Unit>) -> FxHashMap<Number, Vec<usize>> {
    let mut positions = FxHashMap::<Number, Vec<usize>>::default();
    for (position, unit) in units.enumerate() {
        positions.entry(unit.article().clone()).or_default().push(position);
    }
    positions
}
