//! What can be said of a provision on a day before its act's earliest print.
//!
//! A later print cannot show an earlier text to be wrong, but a print or an amendment that dates a change can.

use chrono::NaiveDate;

use super::{Corpus, ProvisionStanding};
use crate::law::act::ActRef;
use crate::law::citation::CitedProvision;
use crate::law::print::{Print, ProvisionStatus};
use crate::law::statutes::PrintReading;
use crate::law::unit::Unit;

impl Corpus {
    /// The first day whose law a print of the act is known to state.
    pub(super) fn first_printed_day(&self, act: &ActRef) -> Option<NaiveDate> {
        let first_day = |print: &Print| print.unamended.as_ref().map_or(print.as_of, |days| *days.start());
        self.statutes.prints_of_act(act).map(first_day).min()
    }

    /// As [`standing`](Self::standing), but the act as first published may show that a provision existed before
    /// every print, and an amendment that it did not.
    pub(super) fn likeliest_standing(&self, citation: &CitedProvision, day: NaiveDate) -> ProvisionStanding<'_> {
        let standing = self.standing(citation, day);
        if !matches!(standing, ProvisionStanding::Unknown) {
            return standing;
        }
        let wording = self.statutes.likeliest_wording(&citation.act, &citation.unit, day);
        if wording.text().is_some() && self.first_printed_day(&citation.act).is_some_and(|first_day| day < first_day) {
            ProvisionStanding::InForce(wording)
        } else if self.is_absence_dated(citation, day) {
            ProvisionStanding::NotInForce(wording)
        } else {
            standing
        }
    }

    /// The reading that a verdict on the provision rests on, and that its text is taken from.
    pub fn reading_behind(&self, citation: &CitedProvision, day: NaiveDate) -> Option<PrintReading<'_>> {
        match self.likeliest_standing(citation, day) {
            ProvisionStanding::InForce(wording) if wording.text().is_none() => wording.other,
            ProvisionStanding::InForce(wording) | ProvisionStanding::NotInForce(wording) => wording.reading,
            ProvisionStanding::NotFound | ProvisionStanding::Unknown => None,
        }
    }

    /// Whether a print or an amendment says that the provision was repealed by `day`, or was added after it.
    pub(super) fn is_absence_dated(&self, citation: &CitedProvision, day: NaiveDate) -> bool {
        let Some(reading) = self.statutes.likeliest_wording(&citation.act, &citation.unit, day).reading else {
            return false;
        };
        match (reading.provision, reading.from, reading.to) {
            (Some(provision), Some(_), None) => provision.status == ProvisionStatus::Repealed,
            (None, None, Some(added)) => !reading.print.is_original() || self.is_added_on(citation, added),
            _ => false,
        }
    }

    /// An amendment that is not held may have added what a later one seems to, by replacing it or all around it.
    fn is_added_on(&self, CitedProvision { act, unit, .. }: &CitedProvision, day: NaiveDate) -> bool {
        let change_of = |unit: &Unit| {
            let mut changes = self.statutes.history(act, unit).into_iter().filter_map(|reading| reading.change);
            changes.find(|change| change.day == day)
        };
        let leaves_a_sister = |parent: Unit| {
            let mut parts = self.statutes.units_in(act, unit.article()).into_iter();
            parts.any(|part| {
                part.parent().is_some_and(|its_parent| its_parent.is_same(&parent))
                    && change_of(part).is_none()
                    && self.statutes.likeliest_wording(act, part, day).text().is_some()
            })
        };
        change_of(unit).is_some_and(|change| !change.is_inferred) && unit.parent().is_none_or(leaves_a_sister)
    }
}
