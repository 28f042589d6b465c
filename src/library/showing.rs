//! The results of [`Law::show`](crate::Law::show) and [`Law::history`](crate::Law::history).

use chrono::NaiveDate;
use serde::Serialize;

use super::look_up::ProvisionLookUp;
use super::vocabulary::{Absence, PrintedStatus, WordingCertainty};
use crate::law::statutes::PrintReading;
use crate::law::verify::history::successive_wordings;

/// A provision as it read on one day. It serialises to a line of `aplikant show --json`.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ProvisionOnDay {
    /// Why nothing can be said of it on any day, or `None` if some print has it. It is not serialised.
    #[serde(skip)]
    pub absence: Option<Absence>,
    /// The ELI id of the base act, such as `DU/1964/93`, if it is known.
    pub act: Option<String>,
    /// The act's title, or, if no print of it is held, its id or the name that it was cited by. It is not serialised.
    #[serde(skip)]
    pub act_name: String,
    /// The day that was asked about.
    pub on: NaiveDate,
    /// The print on the other side of the day, if the wording is [`Changed`](WordingCertainty::Changed).
    pub other: Option<PrintedWording>,
    /// The print that the text is from. It is `None` if the wording is [`Missing`](WordingCertainty::Missing).
    pub source: Option<PrintedWording>,
    /// The units that may have been meant, if no print of the act has this one.
    pub suggestions: Vec<String>,
    /// Its words with its parts, each labelled and on its own line. It is `None` if it was not in force,
    /// or if no print gives them.
    pub text: Option<String>,
    /// The unit as the tables spell it, such as `art. 385^1 § 2 pkt 3`.
    pub unit: String,
    /// How sure the text is for that day.
    pub wording: WordingCertainty,
}

/// Every wording of a provision in the prints. It serialises to a line of `aplikant show --history --json`.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ProvisionHistory {
    /// Why nothing can be said of it on any day, or `None` if some print has it. It is not serialised.
    #[serde(skip)]
    pub absence: Option<Absence>,
    /// The ELI id of the base act, such as `DU/1964/93`, if it is known.
    pub act: Option<String>,
    /// The act's title, or, if no print of it is held, its id or the name that it was cited by. It is not serialised.
    #[serde(skip)]
    pub act_name: String,
    /// Its wordings, oldest first. One that is enacted with no date comes last.
    pub history: Vec<HistoricalWording>,
    /// The units that may have been meant, if no print of the act has this one.
    pub suggestions: Vec<String>,
    /// The unit as the tables spell it, such as `art. 385^1 § 2 pkt 3`.
    pub unit: String,
}

/// One wording in a provision's history.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct HistoricalWording {
    /// The prints that show it, in order of time. There is at least one.
    pub sources: Vec<PrintedWording>,
    /// Its words, even if they are yet to apply. It is `None` for a time when it had none, as after its repeal.
    pub text: Option<String>,
}

/// What one print, which is one official text of an act, says of a provision in one period.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PrintedWording {
    /// The day whose law the print states.
    pub as_of: NaiveDate,
    /// The name of the print's file.
    pub document: Option<String>,
    /// The page on which the provision starts.
    pub page: Option<u32>,
    /// The headings above the provision, outermost first, joined by ` / `.
    pub place: Option<String>,
    /// It is `None` if the print has no such provision in this period.
    pub status: Option<PrintedStatus>,
    /// Its words, if it is in force.
    pub text: Option<String>,
    /// The first day of the period, where the print gives it.
    pub valid_from: Option<NaiveDate>,
    /// The first day after the period, where the print gives it.
    pub valid_to: Option<NaiveDate>,
    /// The print's `id` in the table `act_versions`.
    pub version_id: String,
}

impl ProvisionOnDay {
    pub(super) fn of(look_up: &ProvisionLookUp, day: NaiveDate) -> Self {
        let citation = &look_up.citation;
        let wording = look_up.statutes.wording(&citation.act, &citation.unit, day);
        Self {
            absence: look_up.absence,
            act: citation.act.id().map(ToString::to_string),
            act_name: look_up.act_name.clone(),
            on: day,
            other: wording.other.map(|reading| PrintedWording::of(&reading, look_up)),
            source: wording.reading.map(|reading| PrintedWording::of(&reading, look_up)),
            suggestions: look_up.suggestions.clone(),
            text: wording.text().map(str::to_owned),
            unit: citation.unit.to_string(),
            wording: WordingCertainty::of(wording.certainty),
        }
    }
}

impl ProvisionHistory {
    pub(super) fn of(look_up: &ProvisionLookUp) -> Self {
        let citation = &look_up.citation;
        let mut history = Vec::new();
        for readings in successive_wordings(&look_up.statutes, citation) {
            history.push(HistoricalWording {
                sources: readings.iter().map(|reading| PrintedWording::of(reading, look_up)).collect(),
                text: readings[0].provision.and_then(|provision| provision.full_text.clone()),
            });
        }
        Self {
            absence: look_up.absence,
            act: citation.act.id().map(ToString::to_string),
            act_name: look_up.act_name.clone(),
            history,
            suggestions: look_up.suggestions.clone(),
            unit: citation.unit.to_string(),
        }
    }
}

impl PrintedWording {
    fn of(reading: &PrintReading, look_up: &ProvisionLookUp) -> Self {
        Self {
            as_of: reading.print.as_of,
            document: look_up.file_names.get(&reading.print.id).cloned(),
            page: reading.provision.map(|provision| provision.page),
            place: reading.provision.and_then(|provision| provision.place.clone()),
            status: reading.provision.map(|provision| PrintedStatus::of(provision.status)),
            text: reading.text().map(str::to_owned),
            valid_from: reading.from,
            valid_to: reading.to,
            version_id: reading.print.id.clone(),
        }
    }
}
