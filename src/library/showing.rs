//! The results of [`Law::show`](crate::Law::show) and [`Law::history`](crate::Law::history).

use std::collections::HashMap;

use chrono::NaiveDate;
use serde::Serialize;

use super::look_up::ActLookUp;
use super::vocabulary::{Absence, PrintedStatus, WordingCertainty};
use crate::law::citation::CitedProvision;
use crate::law::statutes::{Certainty, PrintReading, Statutes, TextGap};
use crate::law::unit::Unit;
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
    /// Where the day lies among the act's prints, if the wording is not confirmed.
    #[serde(skip)]
    pub(crate) gap: Option<TextGap>,
}

/// Every wording of a provision, from the prints and the amendments. It serialises to a line of `aplikant show --history --json`.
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
    /// The ELI id of the act that made it, where the amendments that are held show it.
    pub amending_act: Option<String>,
    /// The day from which it applies, where a print or an amendment gives it.
    pub first_day: Option<NaiveDate>,
    /// The prints that show it, in order of time. There is at least one.
    pub sources: Vec<PrintedWording>,
    /// Its words, even if they are yet to apply. It is `None` for a time when it had none, as after its repeal.
    pub text: Option<String>,
}

/// What one print, which is one official text of an act, says of a provision in one period.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PrintedWording {
    /// The ELI id of the act that gave the provision this wording, where the amendments that are held show it.
    pub amending_act: Option<String>,
    /// The day whose law the print states.
    pub as_of: NaiveDate,
    /// The name of the print's file.
    pub document: Option<String>,
    /// The page on which the provision starts. A replayed wording has none.
    pub page: Option<u32>,
    /// The headings above the provision, outermost first, joined by ` / `.
    pub place: Option<String>,
    /// Whether the words are not the print's own, but come from applying later amendments to it.
    pub replayed: bool,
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
    pub(super) fn of(look_up: &ActLookUp, unit: &Unit, day: NaiveDate) -> Self {
        let wording = look_up.statutes.likeliest_wording(&look_up.act, unit, day);
        Self {
            absence: look_up.absence_of(unit),
            act: look_up.act.id().map(ToString::to_string),
            act_name: look_up.act_name.clone(),
            on: day,
            other: wording.other.map(|reading| PrintedWording::in_act(&reading, look_up)),
            source: wording.reading.map(|reading| PrintedWording::in_act(&reading, look_up)),
            suggestions: look_up.suggestions_for(unit),
            text: wording.text().map(str::to_owned),
            unit: unit.to_string(),
            wording: WordingCertainty::of(wording.certainty),
            gap: look_up.statutes.gap_around(&look_up.act, day).filter(|_| wording.certainty != Certainty::Confirmed),
        }
    }
}

impl ProvisionHistory {
    pub(super) fn of(look_up: &ActLookUp, unit: &Unit) -> Self {
        let citation = &CitedProvision { act: look_up.act.clone(), unit: unit.clone(), sentence: None };
        Self {
            absence: look_up.absence_of(unit),
            act: look_up.act.id().map(ToString::to_string),
            act_name: look_up.act_name.clone(),
            history: HistoricalWording::all_of(&look_up.statutes, citation, &look_up.file_names),
            suggestions: look_up.suggestions_for(unit),
            unit: unit.to_string(),
        }
    }
}

impl HistoricalWording {
    /// Every wording of a provision, oldest first. `file_names` has the name of each print's file, by the print's id.
    pub(crate) fn all_of(
        statutes: &Statutes,
        citation: &CitedProvision,
        file_names: &HashMap<String, String>,
    ) -> Vec<Self> {
        let source_of =
            |reading: &PrintReading| PrintedWording::of(reading, file_names.get(&reading.print.id).cloned());
        let mut history = Vec::new();
        for readings in successive_wordings(statutes, citation) {
            // A print's own words are preferred, as copies of amending acts have slips.
            let is_printed = |reading: &&PrintReading| reading.change.is_none() && !reading.print.is_original();
            let shown = readings.iter().find(is_printed).unwrap_or(&readings[0]);
            history.push(HistoricalWording {
                amending_act: readings.iter().find_map(|reading| reading.amending_act).map(ToString::to_string),
                first_day: first_day_of(&readings),
                sources: readings.iter().map(source_of).collect(),
                text: shown.provision.and_then(|provision| provision.full_text.clone()),
            });
        }
        history
    }
}

/// The first day that any of a wording's readings gives. The first wording applies once the act does.
fn first_day_of(readings: &[PrintReading]) -> Option<NaiveDate> {
    let first = &readings[0];
    if first.print.is_original() && first.change.is_none() {
        return first
            .print
            .wholly_in_force
            .filter(|&day| first.provision.is_some() && first.to.is_none_or(|to| day < to));
    }
    readings.iter().find_map(|reading| reading.from)
}

impl PrintedWording {
    fn in_act(reading: &PrintReading, look_up: &ActLookUp) -> Self {
        Self::of(reading, look_up.file_names.get(&reading.print.id).cloned())
    }

    /// `document` is the name of the print's file.
    pub(crate) fn of(reading: &PrintReading, document: Option<String>) -> Self {
        Self {
            amending_act: reading.amending_act.map(ToString::to_string),
            as_of: reading.print.as_of,
            document,
            page: reading.page(),
            place: reading.provision.and_then(|provision| provision.place.clone()),
            replayed: reading.change.is_some(),
            status: reading.provision.map(|provision| PrintedStatus::of(provision.status)),
            text: reading.text().map(str::to_owned),
            valid_from: reading.from,
            valid_to: reading.to,
            version_id: reading.print.id.clone(),
        }
    }
}
