//! The day by which an act has wholly taken effect, as far as ELI's records tell. Later amendments of an amending act
//! cannot change what it did to other acts.

use chrono::{Months, NaiveDate};

use super::ActRecord;
use crate::law::date::dates_in;
use crate::text::regex;

/// A part that no record dates is taken to wait at most this many months after publication.
const UNDATED_MONTHS: u32 = 24;
/// The headings under which a record lists the acts that it changes, each with a day.
const CHANGED_ACT_HEADINGS: &[&str] = &["Akty zmienione", "Akty uchylone"];

/// The last day on which a part of the act may take effect. `listed_day` is the one that an amended act's record gives.
pub(super) fn last_day_of_effect(record: &ActRecord, listed_day: Option<NaiveDate>) -> Option<NaiveDate> {
    let published = record.published().or_else(|| NaiveDate::from_ymd_opt(record.id.year()?, 12, 31))?;
    let comments = record.comments.as_deref().unwrap_or_default();
    let mut days: Vec<NaiveDate> = dates_in(comments).map(|(day, _)| day).collect();
    days.extend(listed_day);
    days.extend(record.in_force_from());
    days.extend(record.listed_under(CHANGED_ACT_HEADINGS).iter().filter_map(|changed| changed.day));
    // A day before the act's publication is a slip, or a retroactive effect. Neither says when the act took effect.
    days.retain(|day| *day >= published);

    if days.is_empty() || regex!("po upływie|komunika").is_match(comments) {
        // The extra month covers a period that ends with a month, as in "on the first day of the month after".
        let months = UNDATED_MONTHS.max(longest_period_in_months(comments).saturating_add(1));
        days.extend(published.checked_add_months(Months::new(months)));
    }
    days.into_iter().max()
}

/// The longest of the periods such as `36 miesięcy` and `5 lat`, or zero if there is none.
fn longest_period_in_months(comments: &str) -> u32 {
    let periods = regex!(r"\b(?<count>[0-9]{1,3})\s+(?<unit>miesi|lat)").captures_iter(comments);
    let months = periods.filter_map(|period| {
        let count: u32 = period["count"].parse().ok()?;
        Some(if &period["unit"] == "lat" { count * 12 } else { count })
    });
    months.max().unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn the_last_stage_that_any_field_tells_of_counts() {
        let day = |text: &str| text.parse::<NaiveDate>().unwrap();
        let changed = json!({"Akty zmienione": [{"id": "DU/2001/1", "date": "2021-09-01"}]});
        for (mut record, listed_day, expected) in [
            (json!({"entryIntoForce": "2020-04-01"}), None, "2020-04-01"),
            (json!({"entryIntoForce": "2020-04-01"}), Some("2020-07-01"), "2020-07-01"),
            (json!({"entryIntoForce": "2020-04-01", "references": changed}), None, "2021-09-01"),
            (json!({"comments": "art. 2 wchodzi w życie z dniem 1 maja 2024 r."}), Some("2020-04-01"), "2024-05-01"),
            (json!({"comments": "art. 2 po upływie 5 lat od ogłoszenia"}), Some("2020-04-01"), "2025-04-10"),
            (json!({"comments": "art. 2 w dniu określonym w komunikacie"}), Some("2020-04-01"), "2022-03-10"),
            (json!({}), Some("2018-01-01"), "2022-03-10"),
        ] {
            record["ELI"] = json!("DU/2020/7");
            record["title"] = json!("Ustawa o zmianie ustawy o smokach");
            record["promulgation"] = json!("2020-03-10");
            let parsed = serde_json::from_value(record.clone()).unwrap();
            assert_eq!(last_day_of_effect(&parsed, listed_day.map(day)), Some(day(expected)), "{record}");
        }
    }
}
