//! All prints of all acts, merged into the wording of a unit on a day.

use chrono::NaiveDate;
use rustc_hash::FxHashMap;

use super::act::{ActRef, NameInWords};
use super::citation::CitedProvision;
use super::print::{Print, Provision, Status};
use super::unit::{Number, Unit};
use crate::text::keywords::keywords;
use crate::text::words::Words;

keywords! {
    /// How sure a text is for a day.
    pub enum Certainty {
        Confirmed = "confirmed",
        Nearest = "nearest",
        Changed = "changed",
        Missing = "missing",
    }
}

const DATED_REACH_DAYS: i64 = 366;

/// What one print says of a unit on a day.
#[derive(Debug, Clone, Copy)]
pub struct Reading<'a> {
    pub print: &'a Print,
    /// `None` where the print has no such unit that day.
    pub provision: Option<&'a Provision>,
    /// The dated changes on either side of the day.
    pub from: Option<NaiveDate>,
    pub to: Option<NaiveDate>,
}

impl<'a> Reading<'a> {
    /// `None` if the unit is not in force.
    pub fn text(&self) -> Option<&'a str> {
        self.provision.filter(|provision| provision.status == Status::InForce)?.full_text.as_deref()
    }

    fn is_silent(&self) -> bool {
        self.provision.is_some_and(|provision| matches!(provision.status, Status::Omitted | Status::NotPrinted))
    }

    pub fn agrees_with(&self, other: &Self) -> bool {
        let same_text = match (self.text(), other.text()) {
            (Some(own), Some(theirs)) => own == theirs || Words::of(own).same_letters(&Words::of(theirs)),
            (own, theirs) => own == theirs,
        };
        same_text && self.is_silent() == other.is_silent()
    }

    /// Whether no amendment lies between the print and `day`.
    fn is_unamended_on(&self, day: NaiveDate) -> bool {
        day == self.print.as_of || self.print.unamended.as_ref().is_some_and(|days| days.contains(&day))
    }

    /// Whether `day` lies between the print and a change that it dates. Over a longer span than
    /// `DATED_REACH_DAYS`, an amendment that the print cannot show is too likely.
    fn dates(&self, day: NaiveDate) -> bool {
        let as_of = self.print.as_of;
        let change = if day < as_of || self.from == Some(day) { self.from } else { self.to };
        change.is_some_and(|change| (change - as_of).num_days().abs() <= DATED_REACH_DAYS)
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Wording<'a> {
    pub certainty: Certainty,
    /// `None` exactly when the wording is `Missing`.
    pub reading: Option<Reading<'a>>,
    /// The other side, when it is `Changed`.
    pub other: Option<Reading<'a>>,
}

impl<'a> Wording<'a> {
    const MISSING: Self = Self { certainty: Certainty::Missing, reading: None, other: None };

    fn of(reading: Reading<'a>, is_confirmed: bool) -> Self {
        let certainty = if is_confirmed { Certainty::Confirmed } else { Certainty::Nearest };
        Self { certainty, reading: Some(reading), other: None }
    }

    pub fn text(&self) -> Option<&'a str> {
        self.reading?.text()
    }

    pub fn other_text(&self) -> Option<&'a str> {
        self.other?.text()
    }
}

struct IndexedPrint {
    print: Print,
    name: NameInWords,
    by_article: FxHashMap<Number, Vec<usize>>,
}

impl IndexedPrint {
    fn article(&self, number: &Number) -> impl Iterator<Item = &Provision> {
        self.by_article.get(number).into_iter().flatten().map(|&index| &self.print.provisions[index])
    }

    fn periods<'a>(&'a self, unit: &Unit) -> impl Iterator<Item = &'a Provision> {
        let is_printed = |unit: &Unit| self.article(unit.article()).any(|provision| provision.unit.is_same(unit));
        let unlabelled = unit.without_first_paragraph().filter(|_| !is_printed(unit));
        self.article(unit.article())
            .filter(move |provision| provision.unit.is_same(unlabelled.as_ref().unwrap_or(unit)))
    }

    fn read(&self, unit: &Unit, day: NaiveDate) -> Reading<'_> {
        let boundaries =
            || self.periods(unit).flat_map(|provision| [provision.valid_from, provision.valid_to]).flatten();
        let covering = self.periods(unit).find(|provision| provision.covers(day));
        // Where an outer unit's wording is not printed, neither is whether this one was in it.
        let outer = || {
            let is_silent = |outer: &&Provision| {
                outer.text.is_none() && matches!(outer.status, Status::Omitted | Status::NotPrinted)
            };
            self.article(unit.article()).filter(is_silent).find(|outer| outer.unit.contains(unit) && outer.covers(day))
        };
        Reading {
            print: &self.print,
            provision: covering.or_else(|| self.periods(unit).next().is_none().then(outer)?),
            from: boundaries().filter(|&boundary| boundary <= day).max(),
            to: boundaries().filter(|&boundary| boundary > day).min(),
        }
    }
}

pub struct Statutes {
    /// Oldest first.
    prints: Vec<IndexedPrint>,
}

impl Statutes {
    pub fn new(mut prints: Vec<Print>) -> Self {
        prints.sort_by(|a, b| (a.as_of, &a.id).cmp(&(b.as_of, &b.id)));
        let index = |print: Print| {
            let mut by_article = FxHashMap::<Number, Vec<usize>>::default();
            for (position, provision) in print.provisions.iter().enumerate() {
                by_article.entry(provision.unit.article().clone()).or_default().push(position);
            }
            IndexedPrint { name: print.name.in_words(), print, by_article }
        };
        Self { prints: prints.into_iter().map(index).collect() }
    }

    pub fn prints(&self) -> impl Iterator<Item = &Print> {
        self.prints.iter().map(|indexed| &indexed.print)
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

    pub fn into_prints(self) -> impl Iterator<Item = Print> {
        self.prints.into_iter().map(|indexed| indexed.print)
    }

    fn prints_of<'a>(&'a self, act: &ActRef) -> impl DoubleEndedIterator<Item = &'a IndexedPrint> {
        self.prints.iter().filter(move |indexed| indexed.print.act.is_same(act))
    }

    pub fn holds(&self, act: &ActRef) -> bool {
        self.prints_of(act).next().is_some()
    }

    /// Whether any print has the unit, in force or not.
    pub fn knows(&self, act: &ActRef, unit: &Unit) -> bool {
        self.prints_of(act).any(|print| print.periods(unit).next().is_some())
    }

    pub fn wording(&self, act: &ActRef, unit: &Unit, day: NaiveDate) -> Wording<'_> {
        if !self.knows(act, unit) {
            return Wording::MISSING;
        }
        let earlier = self.prints_of(act).rfind(|indexed| indexed.print.as_of <= day);
        let later = self.prints_of(act).find(|indexed| indexed.print.as_of > day);
        // The earlier print may announce, with their dates, all the changes that the later one shows.
        let is_foretold = earlier.zip(later).is_some_and(|(earlier, later)| {
            earlier.read(unit, later.print.as_of).agrees_with(&later.read(unit, later.print.as_of))
        });
        let [before, after] = [earlier, later].map(|print| Some(print?.read(unit, day)).filter(|it| !it.is_silent()));
        match (before, after) {
            (None, None) => Wording::MISSING,
            (Some(before), None) if later.is_some() => Wording::of(before, is_foretold || before.is_unamended_on(day)),
            (Some(only), None) | (None, Some(only)) => Wording::of(only, only.dates(day) || only.is_unamended_on(day)),
            (Some(before), Some(_)) if before.print.as_of == day => Wording::of(before, true),
            (Some(before), Some(after)) if before.agrees_with(&after) => Wording::of(before, true),
            (Some(_), Some(after)) if after.dates(day) => Wording::of(after, true),
            (Some(before), Some(_)) if is_foretold => Wording::of(before, true),
            (Some(before), Some(after)) if before.is_unamended_on(day) != after.is_unamended_on(day) => {
                Wording::of(if before.is_unamended_on(day) { before } else { after }, true)
            }
            (Some(before), Some(after)) => {
                let mut sides = [before, after];
                sides.sort_by_key(|side| (side.text().is_none(), (side.print.as_of - day).abs()));
                Wording { certainty: Certainty::Changed, reading: Some(sides[0]), other: Some(sides[1]) }
            }
        }
    }

    /// Each print's readings of a unit, oldest print first, and within a print in order of time.
    pub fn history(&self, act: &ActRef, unit: &Unit) -> Vec<Reading<'_>> {
        let mut readings = Vec::new();
        for indexed in self.prints_of(act) {
            let mut reading = indexed.read(unit, NaiveDate::MIN);
            readings.push(reading);
            while let Some(next_change) = reading.to {
                reading = indexed.read(unit, next_change);
                readings.push(reading);
            }
            let pending = indexed.periods(unit).filter(|provision| provision.status == Status::Pending);
            readings.extend(pending.map(|it| Reading { provision: Some(it), from: None, to: None, ..reading }));
        }
        readings
    }

    /// An act that the registry lacks is the act of a print with that title.
    pub fn identify(&self, act: ActRef) -> ActRef {
        let ActRef::Unlisted(name) = &act else { return act };
        let name = name.in_words();
        self.prints.iter().find(|indexed| indexed.name.is_same(&name)).map_or(act, |indexed| indexed.print.act.clone())
    }

    /// The grammar's second pass. A unit that the act lacks, but has with an index, lost that index in copying.
    pub fn resolve(&self, citation: CitedProvision) -> CitedProvision {
        let act = self.identify(citation.act);
        CitedProvision { unit: self.unflattened(&act, &citation.unit), act, ..citation }
    }

    fn unflattened(&self, act: &ActRef, unit: &Unit) -> Unit {
        if self.knows(act, unit) {
            return unit.clone();
        }
        let parent = unit.parent().map(|parent| self.unflattened(act, &parent));
        let numbered = |number: Number| match &parent {
            Some(parent) => parent.with(unit.level(), number),
            None => Unit::of_article(number),
        };
        let (cited, digits) = (numbered(unit.number().clone()), unit.number().as_str());
        let twins = (1..digits.len()).filter_map(|cut| digits.split_at_checked(cut));
        let twins = twins.map(|(base, index)| numbered(Number::new(&format!("{base}^{index}"))));
        match <[Unit; 1]>::try_from(twins.filter(|twin| self.knows(act, twin)).collect::<Vec<_>>()) {
            Ok([twin]) if !self.knows(act, &cited) => twin,
            _ => cited,
        }
    }
}
