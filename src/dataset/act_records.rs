//! ISAP's records of acts, and the days on which they say that an act may have changed.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use chrono::{Datelike, Months, NaiveDate};

use crate::law::act::ActId;
use crate::law::amendment::operation::ListedCause;
use crate::law::date::{dates_in, first_date};
use crate::law::replay::UNDATED_MONTHS;
use crate::sites::eli::{ActRecord, ListedAmendment};
use crate::store::documents::StoredDocument;
use crate::text::regex;

/// The latest of ISAP's records for each act.
pub struct ActRecords(BTreeMap<ActId, LatestRecord>);

struct LatestRecord {
    record: ActRecord,
    /// The last day through which the record is known to list every amendment.
    complete_through: Option<NaiveDate>,
}

impl ActRecords {
    /// Of an act's records it keeps the one that changed last, and of those the last in `records`,
    /// which are in the order of adding.
    pub fn new(mut records: Vec<(&StoredDocument, ActRecord)>) -> Self {
        records.sort_by_key(|(_, record)| record.change_date.clone());
        let mut latest = BTreeMap::new();
        for (entry, record) in records {
            // `fetch` notes, as a record's revision, a day on or after which it read the record.
            let days_read = entry.provenances.iter().filter_map(|from| first_date(from.revision.as_deref()?));
            let complete_through = days_read.chain(record.last_changed()).max();
            latest.insert(record.id.clone(), LatestRecord { record, complete_through });
        }
        Self(latest)
    }

    pub fn all(&self) -> impl Iterator<Item = &ActRecord> {
        self.0.values().map(|latest| &latest.record)
    }

    pub fn record_of(&self, act: &ActId) -> Option<&ActRecord> {
        self.0.get(act).map(|latest| &latest.record)
    }

    /// The day on which the act took effect, by its own record or by that of the act which brought it into force.
    pub fn in_force_from(&self, act: &ActId) -> Option<NaiveDate> {
        let record = self.record_of(act)?;
        let of_introducing_act = |listed: ListedAmendment| self.record_of(&listed.act?)?.in_force_from();
        record.in_force_from().or_else(|| record.introducing_acts().into_iter().filter_map(of_introducing_act).max())
    }

    /// Whether any record lists the act among those that amend it.
    pub fn is_listed_as_amending(&self, act: &ActId) -> bool {
        self.all().flat_map(ActRecord::amendments).any(|amendment| amendment.act.as_ref() == Some(act))
    }

    /// The last day through which the act's record lists all that touches it, each with an id and some bound in time.
    pub fn listed_through(&self, act: &ActId) -> Option<NaiveDate> {
        let LatestRecord { record, complete_through } = self.0.get(act)?;
        let mut listed = record.amendments().into_iter().chain(Self::notices(record).map(|(_, notice)| notice));
        let is_usable =
            record.lists_references() && listed.all(|listed| listed.act.as_ref().and_then(ActId::year).is_some());
        complete_through.filter(|_| is_usable)
    }

    /// The Tribunal's judgments on an act, and the corrections of it.
    pub fn notices(record: &ActRecord) -> impl Iterator<Item = (ListedCause, ListedAmendment)> {
        let judgments = record.judgments().into_iter().map(|judgment| (ListedCause::Judgment, judgment));
        judgments.chain(record.corrections().into_iter().map(|correction| (ListedCause::Correction, correction)))
    }

    /// The spans of days within which a judgment or a correction may take effect: the day of its publication, and
    /// any that its record gives. Without a record, only its year is known.
    pub fn days_of_notice(&self, notice: &ListedAmendment) -> Option<Vec<RangeInclusive<NaiveDate>>> {
        let published = self.record_of(notice.act.as_ref()?).and_then(ActRecord::promulgated);
        self.days_of_effect(&ListedAmendment { act: notice.act.clone(), day: published })
    }

    /// The first and last day of the unamended span that holds `as_of`; `None` if that cannot be known.
    pub fn unamended_around(&self, act: &ActId, as_of: NaiveDate) -> Option<RangeInclusive<NaiveDate>> {
        let LatestRecord { record, complete_through } = self.0.get(act)?;
        let complete_through = (*complete_through)?;
        if !record.lists_references() || complete_through < as_of {
            return None;
        }
        let start_of_act = record.in_force_from().or(record.published()).or(record.name().date)?;
        let mut first = start_of_act.min(as_of);
        let mut last = complete_through;
        let of_amendments = record.amendments().into_iter().map(|amendment| self.days_of_effect(&amendment));
        let of_notices = Self::notices(record).map(|(_, notice)| self.days_of_notice(&notice));
        for spans in of_amendments.chain(of_notices) {
            for days in spans? {
                let (earliest, latest) = days.into_inner();
                if earliest <= as_of {
                    first = first.max(latest.min(as_of));
                }
                if latest > as_of {
                    let day_before = earliest.pred_opt()?;
                    last = last.min(day_before.max(as_of));
                }
            }
        }
        Some(first..=last)
    }

    /// The spans of days within which an amendment, or a part of it, may take effect. `None` if nothing dates it.
    pub fn days_of_effect(&self, amendment: &ListedAmendment) -> Option<Vec<RangeInclusive<NaiveDate>>> {
        let own_record = amendment.act.as_ref().and_then(|act| self.record_of(act));
        let comments = own_record.and_then(|record| record.comments.as_deref()).unwrap_or_default();
        let staged_days = dates_in(comments).map(|(day, _)| day);
        let in_force_from = own_record.and_then(ActRecord::in_force_from);
        let stated_days = amendment.day.into_iter().chain(staged_days).chain(in_force_from);
        let mut spans: Vec<_> = stated_days.map(|day| day..=day).collect();

        let year_of_act = amendment.act.as_ref().and_then(ActId::year);
        // The list sometimes dates a change before its own act.
        let is_listed_day_doubtful = match amendment.day {
            Some(day) => year_of_act.is_some_and(|year| year > day.year()),
            None => true,
        };
        let has_undated_part = regex!("po upływie|komunika").is_match(comments);
        if is_listed_day_doubtful || has_undated_part {
            let published = match own_record.and_then(ActRecord::published) {
                Some(day) => day,
                None => NaiveDate::from_yo_opt(year_of_act?, 1)?,
            };
            spans.push(published..=published.checked_add_months(Months::new(UNDATED_MONTHS))?);
        }
        Some(spans)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    /// The unamended span around a day, for an act of 2010 whose record was last changed on 1 January 2024.
    fn span_around(day: &str, amendments: Value) -> Option<String> {
        let record = json!({
            "ELI": "DU/2010/1", "title": "Ustawa o próbach", "entryIntoForce": "2010-02-01",
            "changeDate": "2024-01-01", "references": {"Akty zmieniające": amendments},
        });
        let record: ActRecord = serde_json::from_value(record).unwrap();
        let act = record.id.clone();
        let latest = LatestRecord { complete_through: record.last_changed(), record };
        let records = ActRecords(BTreeMap::from([(act.clone(), latest)]));
        records.unamended_around(&act, day.parse().unwrap()).map(|days| format!("{days:?}"))
    }

    #[test]
    fn a_span_runs_from_one_amendment_to_the_eve_of_the_next() {
        let amendments = json!([{"id": "DU/2015/5", "date": "2015-03-01"}, {"id": "DU/2020/7", "date": "2020-07-01"}]);
        assert_eq!(span_around("2012-01-01", amendments.clone()).unwrap(), "2010-02-01..=2015-02-28");
        assert_eq!(span_around("2015-03-01", amendments.clone()).unwrap(), "2015-03-01..=2020-06-30");
        assert_eq!(span_around("2021-01-01", amendments.clone()).unwrap(), "2020-07-01..=2024-01-01");
        assert_eq!(span_around("2024-01-02", amendments), None);
    }

    #[test]
    fn an_undated_amendment_may_take_effect_on_any_day_of_two_years() {
        assert_eq!(span_around("2016-05-05", json!([{"id": "DU/2015/5"}])).unwrap(), "2016-05-05..=2016-05-05");
        assert_eq!(span_around("2018-05-05", json!([{"id": "DU/2015/5"}])).unwrap(), "2017-01-01..=2024-01-01");
        assert_eq!(span_around("2018-05-05", json!([{}])), None);
    }
}
