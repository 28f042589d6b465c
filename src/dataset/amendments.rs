//! The days around a print on which its act was not amended, from ISAP's records.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use chrono::{Datelike, Months, NaiveDate};

use crate::law::act::ActId;
use crate::law::date::{dates_in, first_date};
use crate::sites::eli::{ActRecord, ListedAmendment};
use crate::store::documents::Entry;
use crate::text::regex;

/// A part that takes effect "after N months" is taken to do so within this many of publication.
const UNDATED_MONTHS: u32 = 24;

/// The latest record of each act, with the last day through which it is known to list every amendment.
pub struct Records(BTreeMap<ActId, (ActRecord, Option<NaiveDate>)>);

impl Records {
    /// `records` are in the order of adding.
    pub fn new(mut records: Vec<(&Entry, ActRecord)>) -> Self {
        records.sort_by_key(|(_, record)| record.change_date.clone());
        let dated = records.into_iter().map(|(entry, record)| {
            let read_on = entry.provenances.iter().filter_map(|from| first_date(from.revision.as_deref()?));
            let known_through = read_on.chain(record.last_changed()).max();
            (record.id.clone(), (record, known_through))
        });
        Self(dated.collect())
    }

    pub fn all(&self) -> impl Iterator<Item = &ActRecord> {
        self.0.values().map(|(record, _)| record)
    }

    /// The first and last day of the unamended span that holds `as_of`; `None` if that cannot be known.
    pub fn unamended_around(&self, act: &ActId, as_of: NaiveDate) -> Option<RangeInclusive<NaiveDate>> {
        let (record, known_through) = self.0.get(act).filter(|(record, _)| record.lists_references())?;
        let mut first = record.in_force_from().or(record.published()).or(record.name().date)?.min(as_of);
        let mut last = known_through.filter(|&day| day >= as_of)?;
        for ListedAmendment { act: amending, day: listed } in record.amendments() {
            for days in self.days_of(amending.as_ref(), listed)? {
                if *days.start() <= as_of {
                    first = first.max(*days.end().min(&as_of));
                }
                if *days.end() > as_of {
                    last = last.min(days.start().pred_opt()?.max(as_of));
                }
            }
        }
        Some(first..=last)
    }

    /// The spans of days within which an amendment may take effect.
    fn days_of(&self, amending: Option<&ActId>, listed: Option<NaiveDate>) -> Option<Vec<RangeInclusive<NaiveDate>>> {
        let record = amending.and_then(|id| self.0.get(id)).map(|(record, _)| record);
        let comments = record.and_then(|record| record.comments.as_deref()).unwrap_or_default();
        let staged = dates_in(comments).map(|(day, _)| day).chain(record.and_then(ActRecord::in_force_from));
        let mut spans: Vec<_> = listed.into_iter().chain(staged).map(|day| day..=day).collect();

        let year = amending.and_then(ActId::year);
        // The list sometimes dates a change before its own act.
        let is_doubtful =
            listed.is_none_or(|day| year > Some(day.year())) || regex!("po upływie|komunika").is_match(comments);
        if is_doubtful {
            let published = record.and_then(ActRecord::published).or_else(|| NaiveDate::from_yo_opt(year?, 1))?;
            spans.push(published..=published.checked_add_months(Months::new(UNDATED_MONTHS))?);
        }
        Some(spans)
    }
}
