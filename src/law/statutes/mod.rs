//! All prints of all acts, merged into the wording of a unit on a day.
//!
//! [`Statutes`] holds the prints. Each gives a [`PrintReading`] of a unit for any day, and `wording.rs` weighs the
//! readings on either side of the day into a [`Wording`] with its [`Certainty`]. `replayed.rs` adds what the
//! amendments tell.

mod change_since;
mod held_print;
mod indexed_print;
mod reading;
mod replayed;
#[cfg(test)]
mod tests;
mod text_gap;
mod wording;

use std::collections::HashSet;
use std::sync::OnceLock;

use chrono::NaiveDate;

use self::held_print::HeldPrint;
pub use self::held_print::PrintSource;
use self::indexed_print::IndexedPrint;
pub use self::reading::PrintReading;
pub use self::text_gap::{GapPlace, TextGap};
use self::wording::PrintsAround;
pub use self::wording::{Certainty, Wording};
use super::act::{ActRef, NameInWords};
use super::cited_provision::CitedProvision;
use super::print::{Print, ProvisionStatus};
use super::unit::{Number, Unit};

/// The ids of the prints that can tell how the law read on some day.
///
/// An act as first published can only where a later print, or ELI's list, may confirm its replay. The many acts that
/// do nothing but amend others are left out even then.
pub fn can_speak_of_law(prints: &[&Print]) -> HashSet<String> {
    let later_prints: Vec<&&Print> = prints.iter().filter(|print| !print.is_original()).collect();
    let can_be_confirmed = |print: &Print| {
        let is_listed = print.unamended.is_some() || print.replay.listed_through.is_some();
        (is_listed && !print.name.is_of_amending_act())
            || later_prints.iter().any(|later| later.act.is_same(&print.act))
    };
    let telling = prints.iter().filter(|print| !print.is_original() || can_be_confirmed(print));
    telling.map(|print| print.id.clone()).collect()
}

/// Every print that we hold, of any act.
pub struct Statutes {
    /// The oldest comes first.
    prints: Vec<HeldPrint>,
    /// `None` if every print came whole.
    source: Option<Box<dyn PrintSource>>,
    /// Why the source first failed.
    fault: OnceLock<String>,
}

impl Statutes {
    pub fn new(prints: Vec<Print>) -> Self {
        Self::of(prints.into_iter().map(HeldPrint::of_whole).collect(), None)
    }

    /// Statutes that ask `source` for a print's provisions when those are first needed.
    ///
    /// A print that cannot be read looks empty, so no answer may be used before [`ensure_read`](Self::ensure_read).
    pub fn on_demand(title_pages: Vec<Print>, source: Box<dyn PrintSource>) -> Self {
        Self::of(title_pages.into_iter().map(HeldPrint::unread).collect(), Some(source))
    }

    fn of(mut prints: Vec<HeldPrint>, source: Option<Box<dyn PrintSource>>) -> Self {
        prints.sort_by(|a, b| a.title_page.place_in_time().cmp(&b.title_page.place_in_time()));
        Self { prints, source, fault: OnceLock::new() }
    }

    /// Fails if a print was needed and could not be read.
    pub fn ensure_read(&self) -> anyhow::Result<()> {
        self.fault.get().map_or(Ok(()), |fault| Err(anyhow::anyhow!("{fault}")))
    }

    /// The prints whose text may be taken for the law, oldest first.
    ///
    /// An act as first published is among them only while it is known to be unamended and has no other print.
    pub fn prints(&self) -> impl Iterator<Item = &Print> {
        self.prints.iter().filter(|held| self.may_state_law(held)).map(|held| &self.whole(held).print)
    }

    /// Those of [`prints`](Self::prints) that are of one act.
    pub fn prints_of_act<'a>(&'a self, act: &ActRef) -> impl Iterator<Item = &'a Print> {
        self.held_of(act).filter(|held| self.may_state_law(held)).map(|held| &self.whole(held).print)
    }

    /// Whether [`prints`](Self::prints) has any.
    pub fn has_prints(&self) -> bool {
        let is_later_print = |held: &HeldPrint| !held.title_page.is_original();
        self.prints.iter().any(is_later_print) || self.prints().next().is_some()
    }

    /// Every print, oldest first, and so each act as first published too.
    pub fn all_prints(&self) -> impl Iterator<Item = &Print> {
        self.prints.iter().map(|held| &self.whole(held).print)
    }

    /// The units within an article, in any print or replay of the act, each once and in order.
    pub fn units_in(&self, act: &ActRef, article: &Number) -> Vec<&Unit> {
        let mut units: Vec<&Unit> = self.prints_of(act).flat_map(|indexed| indexed.units_in(article)).collect();
        units.sort();
        units.dedup();
        units
    }

    /// The articles in any print or replay of the act, each once and in order.
    pub fn articles(&self, act: &ActRef) -> Vec<&Number> {
        let mut articles: Vec<&Number> = self.prints_of(act).flat_map(IndexedPrint::articles).collect();
        articles.sort();
        articles.dedup();
        articles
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
        self.held_of(act).next().is_some()
    }

    /// Whether any print or replay has the unit, in force or not.
    pub fn knows(&self, act: &ActRef, unit: &Unit) -> bool {
        self.prints_of(act).any(|print| print.has(unit) || !print.changes(unit).is_empty())
    }

    /// How the unit read on `day`, and how sure that is, for a gold text or a verdict.
    ///
    /// Words of the act as first published may be fifty years out of date. Unless they are confirmed, it is missing.
    pub fn wording(&self, act: &ActRef, unit: &Unit, day: NaiveDate) -> Wording<'_> {
        let wording = self.likeliest_wording(act, unit, day);
        let is_first_text = wording.reading.is_some_and(|reading| reading.is_first_text());
        if is_first_text && wording.certainty != Certainty::Confirmed { Wording::MISSING } else { wording }
    }

    /// As [`wording`](Self::wording), but with unconfirmed words of the act as first published too.
    pub fn likeliest_wording(&self, act: &ActRef, unit: &Unit, day: NaiveDate) -> Wording<'_> {
        if !self.knows(act, unit) {
            return Wording::MISSING;
        }
        let earlier = self.held_of(act).rfind(|held| held.title_page.as_of <= day).map(|held| self.whole(held));
        let later = self.held_of(act).find(|held| held.title_page.as_of > day).map(|held| self.whole(held));
        PrintsAround { day, earlier, later }.replayed_wording(unit)
    }

    /// Each print's readings of a unit, with those of its replay, oldest print first and then in order of time.
    /// A wording that has no day to apply from comes last in its print.
    pub fn history(&self, act: &ActRef, unit: &Unit) -> Vec<PrintReading<'_>> {
        let mut readings = Vec::new();
        for indexed in self.prints_of(act) {
            let as_of = indexed.print.as_of;
            let mut reading = indexed.read(unit, NaiveDate::MIN);
            while let Some(next_change) = reading.to.filter(|&day| day <= as_of) {
                readings.push(reading);
                reading = indexed.read(unit, next_change);
            }
            reading = indexed.read_replayed(unit, as_of);
            readings.push(reading);
            while let Some(next_change) = reading.to {
                reading = indexed.read_replayed(unit, next_change);
                readings.push(reading);
            }
            for pending in indexed.periods(unit).filter(|provision| provision.status == ProvisionStatus::Pending) {
                readings.push(PrintReading::printed(&indexed.print, Some(pending)));
            }
        }
        readings
    }

    /// Takes an act that the registry lacks for the act of a print with that title. Any other stays as it is.
    pub fn identify(&self, act: ActRef) -> ActRef {
        let ActRef::Unlisted(name) = &act else { return act };
        let name = name.in_words();
        let with_name = |is_name: &dyn Fn(&NameInWords) -> bool| {
            // Of acts with one title and no date to tell them apart, a print that is kept up to date is the likelier.
            let named = self.prints.iter().filter(|held| held.names.iter().any(is_name));
            named.min_by_key(|held| held.title_page.is_original())
        };
        let whole_title = with_name(&|own| own.is_same(&name) && own.has_title_of(&name));
        match whole_title.or_else(|| with_name(&|own| own.is_same(&name))) {
            Some(held) => held.title_page.act.clone(),
            None => act,
        }
    }

    /// The grammar's second pass, which identifies the citation's act and restores any index lost in copying.
    pub fn resolve(&self, citation: CitedProvision) -> CitedProvision {
        let act = self.identify(citation.act);
        let unit = self.with_lost_indexes(&act, &citation.unit);
        CitedProvision { act, unit, sentence: citation.sentence }
    }

    /// The act's units whose own number flattens to that of `unit`: `art. 75^1` for `art. 751`.
    pub fn with_an_index(&self, act: &ActRef, unit: &Unit) -> Vec<Unit> {
        let digits = unit.number().as_str();
        (1..digits.len())
            .filter_map(|cut| digits.split_at_checked(cut))
            .map(|(base, index)| unit.with(unit.level(), Number::new(&format!("{base}^{index}"))))
            .filter(|candidate| self.knows(act, candidate))
            .collect()
    }

    fn prints_of<'a>(&'a self, act: &ActRef) -> impl DoubleEndedIterator<Item = &'a IndexedPrint> {
        self.held_of(act).map(|held| self.whole(held))
    }

    fn held_of<'a>(&'a self, act: &ActRef) -> impl DoubleEndedIterator<Item = &'a HeldPrint> {
        self.prints.iter().filter(move |held| held.title_page.act.is_same(act))
    }

    fn may_state_law(&self, held: &HeldPrint) -> bool {
        let is_current = || {
            held.title_page.unamended.is_some()
                && self.held_of(&held.title_page.act).count() == 1
                && self.whole(held).print.replay.changes.is_empty()
        };
        !held.title_page.is_original() || is_current()
    }

    /// The print with its provisions, which the first call may have to read.
    fn whole<'a>(&self, held: &'a HeldPrint) -> &'a IndexedPrint {
        held.whole.get_or_init(|| {
            let filled = self.source.as_ref().and_then(|source| {
                let filled = source.fill(held.title_page.clone());
                filled.map_err(|error| self.fault.get_or_init(|| format!("{error:#}"))).ok()
            });
            IndexedPrint::new(filled.unwrap_or_else(|| held.title_page.clone()))
        })
    }

    /// `art. 385^1` for `art. 3851`, if the act lacks the latter and has just one unit that flattens to it.
    fn with_lost_indexes(&self, act: &ActRef, unit: &Unit) -> Unit {
        if self.knows(act, unit) {
            return unit.clone();
        }
        let parent = unit.parent().map(|parent| self.with_lost_indexes(act, &parent));
        let as_cited = match &parent {
            Some(parent) => parent.with(unit.level(), unit.number().clone()),
            None => unit.clone(),
        };
        let mut known_with_index = self.with_an_index(act, &as_cited);
        if known_with_index.len() == 1 && !self.knows(act, &as_cited) {
            return known_with_index.remove(0);
        }
        as_cited
    }
}
