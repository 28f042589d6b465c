//! Prints `show`: a cited provision's wording on a day, on two days, or on all.

use std::fmt::{self, Write as _};
use std::io::Write;

use anyhow::Result;
use chrono::NaiveDate;
use serde::Serialize;

use crate::commands::{self, Outcome};
use crate::library::{
    Absence, Law, LawError, PrintedWording, ProvisionDiff, ProvisionHistory, ProvisionOnDay, WordingCertainty,
};
use crate::present::gaps::{early_day_warnings, late_day_warning};
use crate::present::wording::{meaning_of, period, period_of_wording, place_in_print, why_no_words, why_no_words_on};
use crate::text::diff::word_diff;
use crate::text::display::printable;
use crate::workspace::Workspace;

/// The days for which a provision is shown.
pub enum ShownDays {
    One(NaiveDate),
    Two(NaiveDate, NaiveDate),
    All,
}

/// Prints each provision's wordings. A provision in no print fails the command.
pub fn print_provisions(
    workspace: &Workspace,
    citation: &str,
    days: ShownDays,
    is_json: bool,
    out: &mut impl Write,
) -> Result<Outcome> {
    let law = commands::verifying::law_to_show(workspace)?;
    match days {
        ShownDays::One(day) => {
            let provisions = law.show(citation, day).map_err(explained)?;
            let gaps = provisions.iter().filter_map(|provision| provision.gap.as_ref());
            print_warnings(&early_day_warnings(gaps), is_json, out)?;
            print_each(&law, &provisions, is_json, out)
        }
        ShownDays::Two(first_day, second_day) => print_changes(&law, citation, [first_day, second_day], is_json, out),
        ShownDays::All => print_each(&law, &law.history(citation).map_err(explained)?, is_json, out),
    }
}

fn print_changes(
    law: &Law,
    citation: &str,
    days: [NaiveDate; 2],
    is_json: bool,
    out: &mut impl Write,
) -> Result<Outcome> {
    let provisions = law.diff(citation, days[0], days[1]).map_err(explained)?;
    // The list for a whole act leaves out what seems unchanged, so its entries may not show the gaps.
    let gaps_of_act = law.gaps_of_whole_act(citation, &days)?;
    let gaps_of_provisions = provisions.iter().flat_map(|diff| [&diff.before.gap, &diff.after.gap]).flatten();
    let mut warnings = early_day_warnings(gaps_of_provisions.chain(&gaps_of_act));
    warnings.extend(late_day_warning(&gaps_of_act));
    print_warnings(&warnings, is_json, out)?;
    if provisions.is_empty() {
        out.flush()?;
        let caveat = if gaps_of_act.is_empty() { "" } else { "; there may still have been one" };
        tracing::info!("no print or amendment at hand shows a change between those days{caveat}");
    }
    print_each(law, &provisions, is_json, out)
}

/// They open the text that people read, and go to stderr beside JSON.
fn print_warnings(warnings: &[String], is_json: bool, out: &mut impl Write) -> Result<()> {
    if is_json {
        warnings.iter().for_each(|warning| tracing::warn!("{warning}"));
    } else if !warnings.is_empty() {
        writeln!(out, "{}\n", printable(&warnings.join("\n")))?;
    }
    Ok(())
}

/// The message of a limit does not say what passed it.
fn explained(error: LawError) -> anyhow::Error {
    match error {
        LawError::TooManyCitations { .. } => anyhow::Error::new(error).context("the citation is refused"),
        _ => error.into(),
    }
}

fn print_each(law: &Law, provisions: &[impl ShownProvision], is_json: bool, out: &mut impl Write) -> Result<Outcome> {
    let mut failures = 0;
    for (index, provision) in provisions.iter().enumerate() {
        let why_absent = provision.subject().why_absent(law);
        if let Some(reason) = &why_absent {
            tracing::error!("{reason}");
            failures += 1;
        }
        if is_json {
            writeln!(out, "{}", serde_json::to_string(provision)?)?;
        } else if why_absent.is_none() {
            if index > 0 {
                writeln!(out)?;
            }
            let mut text = String::new();
            provision.write_text(&mut text)?;
            write!(out, "{}", printable(&text))?;
        }
    }
    Ok(Outcome::with_failures(failures))
}

/// What the wording of a day and the history have in common.
trait ShownProvision: Serialize {
    fn subject(&self) -> ShownSubject<'_>;

    fn write_text(&self, text: &mut String) -> fmt::Result;
}

/// Which provision a result is about.
struct ShownSubject<'a> {
    unit: &'a str,
    act: Option<&'a str>,
    act_name: &'a str,
    absence: Option<Absence>,
    suggestions: &'a [String],
}

impl ShownSubject<'_> {
    /// Such as `art. 118, Kodeks cywilny (DU/1964/93)`.
    fn heading(&self) -> String {
        let Self { unit, act_name, .. } = self;
        match self.act {
            Some(id) => format!("{unit}, {act_name} ({id})"),
            None => format!("{unit}, {act_name}"),
        }
    }

    /// Why nothing can be said of the provision on any day, with what may have been meant.
    fn why_absent(&self, law: &Law) -> Option<String> {
        let Self { unit, act_name, suggestions, .. } = self;
        Some(match self.absence? {
            Absence::ActNotHeld => {
                // An act that is not held goes by its id.
                let title = self.act.and_then(|id| law.registered_title(id));
                let name = title.map_or_else(|| act_name.to_string(), |title| format!("{title} ({act_name})"));
                format!("no print of {name} is held; `add` its PDF from ISAP to a workspace")
            }
            Absence::UnitNotInAct => {
                format!("no print of `{act_name}` has {unit}; the nearest are: {}", suggestions.join(", "))
            }
        })
    }
}

impl ShownProvision for ProvisionOnDay {
    fn subject(&self) -> ShownSubject<'_> {
        let Self { unit, act, act_name, absence, suggestions, .. } = self;
        ShownSubject { unit, act: act.as_deref(), act_name, absence: *absence, suggestions }
    }

    fn write_text(&self, text: &mut String) -> fmt::Result {
        writeln!(text, "{}, on {}", self.subject().heading(), self.on)?;
        if let Some(source) = &self.source {
            if let Some(place) = &source.place {
                writeln!(text, "{place}")?;
            }
            write_words_and_source(text, self, source)?;
            if let Some(period) = period(source.valid_from, source.valid_to) {
                writeln!(text, "Applies: {period}")?;
            }
        }
        let hint = if self.wording == WordingCertainty::Missing { "; see --history" } else { "" };
        writeln!(text, "Wording: {} ({}{hint})", self.wording, meaning_of(self.wording))?;
        if let Some(other) = &self.other {
            writeln!(text, "\nThe other side:")?;
            write_words_and_source(text, self, other)?;
        }
        Ok(())
    }
}

impl ShownProvision for ProvisionDiff {
    fn subject(&self) -> ShownSubject<'_> {
        self.after.subject()
    }

    fn write_text(&self, text: &mut String) -> fmt::Result {
        let Self { before, after, .. } = self;
        writeln!(text, "{}", self.subject().heading())?;
        for side in [before, after] {
            let source = side.source.as_ref().map(|source| format!(", {}", place_in_print(source))).unwrap_or_default();
            writeln!(text, "  {}: {}{source}", side.on, side.wording)?;
        }
        let change = match (self.changed, &before.text, &after.text) {
            (None, ..) => "(not known: one of the wordings is missing)".to_owned(),
            (Some(false), ..) if self.is_confirmed() => "(no change)".to_owned(),
            (Some(false), ..) => {
                "(not known: the texts at hand show no change, but do not confirm both days)".to_owned()
            }
            (Some(true), old, new) => word_diff(old.as_deref().unwrap_or_default(), new.as_deref().unwrap_or_default()),
        };
        writeln!(text, "\n{change}")
    }
}

impl ShownProvision for ProvisionHistory {
    fn subject(&self) -> ShownSubject<'_> {
        let Self { unit, act, act_name, absence, suggestions, .. } = self;
        ShownSubject { unit, act: act.as_deref(), act_name, absence: *absence, suggestions }
    }

    /// Each wording is shown as its changes from the one before.
    fn write_text(&self, text: &mut String) -> fmt::Result {
        writeln!(text, "{}", self.subject().heading())?;
        let mut previous_words = None;
        for (number, wording) in (1..).zip(&self.history) {
            let period = period_of_wording(wording).map(|period| format!(", {period}")).unwrap_or_default();
            let maker = wording.amending_act.as_ref().map(|act| format!(", made by {act}")).unwrap_or_default();
            writeln!(text, "\nWording {number}{period}{maker}")?;
            for source in &wording.sources {
                writeln!(text, "  in {}", place_in_print(source))?;
            }
            let words = wording.text.as_deref();
            match (previous_words, words) {
                (Some(old), Some(new)) => writeln!(text, "\n{}", word_diff(old, new))?,
                (None, Some(new)) => writeln!(text, "\n{new}")?,
                (_, None) => writeln!(text, "\n{}", why_no_words(&wording.sources[0]))?,
            }
            previous_words = words;
        }
        Ok(())
    }
}

fn write_words_and_source(text: &mut String, provision: &ProvisionOnDay, source: &PrintedWording) -> fmt::Result {
    let words = source.text.clone().unwrap_or_else(|| why_no_words_on(provision, source));
    writeln!(text, "\n{words}\n\nSource:  {}", place_in_print(source))
}
