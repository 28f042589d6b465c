//! A cited provision's wording on a day, and its history.

use std::collections::HashMap;
use std::fmt::Write;

use anyhow::{Context, Result, bail, ensure};
use chrono::NaiveDate;
use serde_json::{Value, json};

use super::suggestions::nearest_units;
use crate::law::act::ActRef;
use crate::law::citation::{self, CitedProvision};
use crate::law::print::Status;
use crate::law::registry::Registry;
use crate::law::statutes::{Certainty, Reading, Statutes, Wording};
use crate::tables::dataset::{ActVersionRow, DocumentRow};
use crate::tables::publish::Tables;
use crate::text::diff::word_diff;
use crate::text::regex;

/// Each reads the tables. The longest code has about 2,000 articles.
const MOST_LOOKUPS: usize = 5_000;

/// One citation, with as much of the statutes as it needs.
pub struct Lookup {
    citation: CitedProvision,
    title: Option<String>,
    statutes: Statutes,
    /// What may have been meant, if no print has the unit.
    suggestions: Vec<String>,
    /// The file of each print, by the print's id.
    files: HashMap<String, String>,
}

/// A lookup for each provision that `text` cites.
pub fn look_up(text: &str, registry: &Registry, tables: &Tables) -> Result<Vec<Lookup>> {
    let marked = regex!(r"^\s*([0-9])").replace(text, "art. $1");
    let mentions = citation::scan(&marked, registry, MOST_LOOKUPS).whole().context("the citation is refused")?;
    let citations: Vec<CitedProvision> = mentions.into_iter().map(|mention| mention.citation).collect();
    ensure!(!citations.is_empty(), "`{text}` is not a citation such as \"art. 118 k.c.\"");
    let all_versions: Vec<ActVersionRow> = tables.read()?;
    let names: HashMap<String, String> = tables
        .read::<DocumentRow>()?
        .into_iter()
        .map(|row| (row.sha256, crate::text::display::one_line(&row.name)))
        .collect();
    let title_pages = Statutes::new(all_versions.iter().map(|version| version.print(Vec::new())).collect());
    let mut lookups = Vec::new();
    for citation in citations {
        if citation.act == ActRef::Unnamed {
            bail!("`{text}` names no known act; give its abbreviation, its title or its ELI id, such as DU/1964/93");
        }
        let citation = CitedProvision { act: title_pages.identify(citation.act), ..citation };
        let versions: Vec<ActVersionRow> =
            all_versions.iter().filter(|it| it.act_ref().is_same(&citation.act)).cloned().collect();
        let statutes = tables.statutes_in(&versions, std::slice::from_ref(citation.unit.article()))?;
        let suggestions = match statutes.knows(&citation.act, &citation.unit) {
            true => Vec::new(),
            false => nearest_units(&citation, &versions, tables)?.iter().map(ToString::to_string).collect(),
        };
        let title = versions.last().map(|version| version.title.clone());
        let files = versions
            .into_iter()
            .filter_map(|version| Some((version.id, names.get(&version.document)?.clone())))
            .collect();
        lookups.push(Lookup { citation, title, statutes, suggestions, files });
    }
    Ok(lookups)
}

impl Lookup {
    /// Why nothing can be said of the citation on any day, with what may have been meant.
    pub fn not_found(&self) -> Option<String> {
        let CitedProvision { act, unit, .. } = &self.citation;
        match &self.title {
            None => Some(format!("no print of {act} is in the workspace; add its PDF from ISAP")),
            Some(_) if self.statutes.knows(act, unit) => None,
            Some(title) => {
                Some(format!("no print of `{title}` has {unit}; the nearest are: {}", self.suggestions.join(", ")))
            }
        }
    }

    fn wording(&self, day: NaiveDate) -> Wording<'_> {
        self.statutes.wording(&self.citation.act, &self.citation.unit, day)
    }

    fn heading(&self) -> String {
        let id = self.citation.act.id().map_or(String::new(), |id| format!(" ({id})"));
        format!("{}, {}{id}", self.citation.unit, self.title.as_deref().unwrap_or_default())
    }

    fn source(&self, reading: &Reading) -> String {
        let page = reading.provision.map_or(String::new(), |provision| format!(", page {}", provision.page));
        let file = self.files.get(&reading.print.id).unwrap_or(&reading.print.id);
        format!("{file}{page} (the law as of {})", reading.print.as_of)
    }

    fn reading_json(&self, reading: &Reading) -> Value {
        json!({
            "text": reading.text(),
            "status": reading.provision.map(|provision| provision.status),
            "valid_from": reading.from,
            "valid_to": reading.to,
            "version_id": reading.print.id,
            "document": self.files.get(&reading.print.id),
            "as_of": reading.print.as_of,
            "page": reading.provision.map(|provision| provision.page),
            "place": reading.provision.and_then(|provision| provision.place.as_ref()),
        })
    }

    pub fn json_on(&self, day: NaiveDate) -> Value {
        let wording = self.wording(day);
        json!({
            "act": self.citation.act.id(),
            "unit": self.citation.unit,
            "on": day,
            "text": wording.text(),
            "wording": wording.certainty,
            "source": wording.reading.map(|reading| self.reading_json(&reading)),
            "other": wording.other.map(|reading| self.reading_json(&reading)),
            "suggestions": self.suggestions,
        })
    }

    pub fn text_on(&self, day: NaiveDate) -> Result<String> {
        let wording = self.wording(day);
        let mut text = format!("{}, on {day}\n", self.heading());
        if let Some(reading) = wording.reading {
            if let Some(place) = reading.provision.and_then(|provision| provision.place.as_ref()) {
                writeln!(text, "{place}")?;
            }
            writeln!(text, "\n{}\n\nSource:  {}", words(&reading), self.source(&reading))?;
            if let Some(period) = period(&reading) {
                writeln!(text, "Applies: {period}")?;
            }
        }
        let meaning = match wording.certainty {
            Certainty::Confirmed => {
                "the prints on both sides of the day agree, or a print dates it, or no amendment lies between"
            }
            Certainty::Nearest => "only a print on one side of the day speaks for it, so the law may have differed",
            Certainty::Changed => "the prints on the two sides of the day differ, and nothing dates the change",
            Certainty::Missing => "no print in the workspace gives the words of that day; see --history",
        };
        writeln!(text, "Wording: {} ({meaning})", wording.certainty)?;
        if let Some(other) = wording.other {
            writeln!(text, "\nThe other side:\n\n{}\n\nSource:  {}", words(&other), self.source(&other))?;
        }
        Ok(text)
    }

    /// The unit's wordings in order of time, each with the readings that show it.
    fn timeline(&self) -> Vec<Vec<Reading<'_>>> {
        let mut timeline: Vec<Vec<Reading>> = Vec::new();
        let mut readings = self.statutes.history(&self.citation.act, &self.citation.unit);
        readings.retain(|reading| reading.provision.is_none_or(|provision| provision.status != Status::NotPrinted));
        // A day on which the reading is known to hold: the print's own, or the nearest within its period.
        readings.sort_by_key(|reading| match (reading.provision.map(|it| it.status), reading.from, reading.to) {
            (Some(Status::Pending), ..) => NaiveDate::MAX,
            (_, Some(from), _) if from > reading.print.as_of => from,
            (_, _, Some(to)) if to <= reading.print.as_of => to.pred_opt().unwrap_or(to),
            _ => reading.print.as_of,
        });
        for reading in readings {
            match timeline
                .last_mut()
                .filter(|last| last[0].agrees_with(&reading) && is_pending(&last[0]) == is_pending(&reading))
            {
                Some(last) => last.push(reading),
                None => timeline.push(vec![reading]),
            }
        }
        timeline
    }

    pub fn history_json(&self) -> Value {
        let wording = |readings: &Vec<Reading>| {
            let sources: Vec<Value> = readings.iter().map(|reading| self.reading_json(reading)).collect();
            json!({"text": readings[0].provision.and_then(|it| it.full_text.as_ref()), "sources": sources})
        };
        let history: Vec<Value> = self.timeline().iter().map(wording).collect();
        json!({"act": self.citation.act.id(), "unit": self.citation.unit, "history": history, "suggestions": self.suggestions})
    }

    pub fn history_text(&self) -> Result<String> {
        let (mut text, mut previous) = (format!("{}\n", self.heading()), None);
        for (number, readings) in (1..).zip(self.timeline()) {
            let (from, to) = (readings.iter().find_map(|it| it.from), readings.iter().rev().find_map(|it| it.to));
            let period = match is_pending(&readings[0]) {
                true => Some("from a day that the print does not give".into()),
                false => period(&Reading { from, to, ..readings[0] }),
            };
            writeln!(text, "\nWording {number}{}", period.map_or(String::new(), |period| format!(", {period}")))?;
            for reading in &readings {
                writeln!(text, "  in {}", self.source(reading))?;
            }
            let current = readings[0].provision.and_then(|provision| provision.full_text.as_deref());
            let shown =
                previous.zip(current).map_or_else(|| words(&readings[0]).to_owned(), |(old, new)| word_diff(old, new));
            writeln!(text, "\n{shown}")?;
            previous = current;
        }
        Ok(text)
    }
}

fn is_pending(reading: &Reading) -> bool {
    reading.provision.is_some_and(|provision| provision.status == Status::Pending)
}

fn words<'a>(reading: &Reading<'a>) -> &'a str {
    match reading.provision.map(|provision| (provision.full_text.as_deref(), provision.status)) {
        Some((Some(text), _)) => text,
        Some((None, Status::Omitted)) => "(left out of the print)",
        Some((None, _)) => "(not in force: repealed)",
        None => "(not in force)",
    }
}

fn period(reading: &Reading) -> Option<String> {
    let ends = [
        reading.from.map(|day| format!("from {day}")),
        reading.to.and_then(|day| day.pred_opt()).map(|day| format!("through {day}")),
    ];
    Some(ends.into_iter().flatten().collect::<Vec<_>>().join(" ")).filter(|period| !period.is_empty())
}
