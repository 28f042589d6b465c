//! A provision's wordings in order of time, from what each print says of it.

use chrono::NaiveDate;

use crate::law::citation::CitedProvision;
use crate::law::print::ProvisionStatus;
use crate::law::statutes::{PrintReading, Statutes};

/// The provision's wordings, oldest first, each as the readings that show it. None is empty.
pub fn successive_wordings<'a>(statutes: &'a Statutes, citation: &CitedProvision) -> Vec<Vec<PrintReading<'a>>> {
    let mut readings = statutes.history(&citation.act, &citation.unit);
    readings.retain(|reading| !has_status(reading, ProvisionStatus::NotPrinted));
    readings.sort_by_key(day_known_to_hold);

    let mut wordings: Vec<Vec<PrintReading>> = Vec::new();
    for reading in readings {
        match wordings.last_mut() {
            Some(last) if is_same_wording(&last[0], &reading) => last.push(reading),
            _ => wordings.push(vec![reading]),
        }
    }
    wordings
}

/// The print's own day, or the nearest within the reading's period. What has no date yet comes after every day.
fn day_known_to_hold(reading: &PrintReading) -> NaiveDate {
    if has_status(reading, ProvisionStatus::Pending) {
        return NaiveDate::MAX;
    }
    let as_of = reading.print.as_of;
    match (reading.from, reading.to) {
        (Some(first_day), _) if first_day > as_of => first_day,
        (_, Some(day_after)) if day_after <= as_of => day_after.pred_opt().unwrap_or(day_after),
        _ => as_of,
    }
}

fn is_same_wording(earlier: &PrintReading, later: &PrintReading) -> bool {
    earlier.agrees_with(later)
        && has_status(earlier, ProvisionStatus::Pending) == has_status(later, ProvisionStatus::Pending)
}

fn has_status(reading: &PrintReading, status: ProvisionStatus) -> bool {
    reading.provision.is_some_and(|provision| provision.status == status)
}
