//! Tells a provision that is past from one that is yet to come.

use chrono::NaiveDate;

use super::Corpus;
use crate::law::citation::CitedProvision;
use crate::law::print::ProvisionStatus;
use crate::law::statutes::PrintReading;

/// Why a provision is not in force on a day.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OutOfForce {
    Repealed,
    YetToCome { first_day: Option<NaiveDate> },
}

impl Corpus {
    /// Why a provision that was found not to be in force on `day` is not, if the prints and the amendments tell.
    pub fn why_out_of_force(&self, citation: &CitedProvision, day: NaiveDate) -> Option<OutOfForce> {
        let reading = self.reading_behind(citation, day)?;
        if has_status(&reading, ProvisionStatus::Repealed) {
            return Some(OutOfForce::Repealed);
        }
        match (reading.from, reading.to) {
            (Some(_), None) => Some(OutOfForce::Repealed),
            (None, Some(first_day)) => Some(OutOfForce::YetToCome { first_day: Some(first_day) }),
            _ => self.why_lacking(citation, day),
        }
    }

    /// The print of the day lacks the provision without a word, so it depends on which side the others have it.
    fn why_lacking(&self, citation: &CitedProvision, day: NaiveDate) -> Option<OutOfForce> {
        let history = self.statutes.history(&citation.act, &citation.unit);
        let is_pending = history.iter().any(|reading| has_status(reading, ProvisionStatus::Pending));
        let in_force = history.iter().filter(|reading| reading.text().is_some());
        let days_in_force: Vec<NaiveDate> = in_force.map(|it| it.from.unwrap_or(it.print.as_of)).collect();
        let was_in_force = days_in_force.iter().any(|&other_day| other_day <= day);
        let will_be_in_force = is_pending || days_in_force.iter().any(|&other_day| other_day > day);
        match (was_in_force, will_be_in_force) {
            (true, false) => Some(OutOfForce::Repealed),
            (false, true) => Some(OutOfForce::YetToCome { first_day: None }),
            _ => None,
        }
    }
}

fn has_status(reading: &PrintReading, status: ProvisionStatus) -> bool {
    reading.provision.is_some_and(|provision| provision.status == status)
}
