//! The law as people read of it: how sure a wording is, where it stands and when it applied, and the names of things.

use chrono::NaiveDate;
use regex::Captures;

use crate::law::exam::ExamType;
use crate::library::{HistoricalWording, PrintedStatus, PrintedWording, ProvisionOnDay, WordingCertainty};
use crate::text::regex;

/// Each character of an index, and at the same place in `RAISED` its raised form. Unicode has no raised `q`.
const ON_THE_LINE: &str = "0123456789abcdefghijklmnoprstuvwxyz";
const RAISED: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ";

pub fn why_no_words(source: &PrintedWording) -> &'static str {
    match source.status {
        Some(PrintedStatus::Omitted) => "(left out of the print)",
        Some(_) => "(not in force: repealed)",
        None => "(not in force)",
    }
}

/// As [`why_no_words`], but a later text that dates no change does not speak for an unconfirmed day.
pub fn why_no_words_on(provision: &ProvisionOnDay, source: &PrintedWording) -> String {
    let PrintedWording { as_of, status, valid_from, valid_to, .. } = source;
    let is_dated = valid_from.is_some() || valid_to.is_some();
    if provision.wording == WordingCertainty::Confirmed || *as_of <= provision.on || is_dated {
        return why_no_words(source).to_owned();
    }
    let state = if *status == Some(PrintedStatus::Repealed) { "repealed" } else { "not" };
    format!("({state} in the text of {as_of}; it may have been in force on {})", provision.on)
}

pub fn meaning_of(certainty: WordingCertainty) -> &'static str {
    match certainty {
        WordingCertainty::Confirmed => "the official texts show this wording for that day",
        WordingCertainty::Nearest => {
            "the likeliest text, but an amendment that is not accounted for may have changed it"
        }
        WordingCertainty::Changed => "the prints on the two sides of the day differ, and nothing dates the change",
        WordingCertainty::Missing => "no print in the workspace gives the words of that day",
    }
}

/// Such as `kc.pdf, page 21 (the law as of 2024-06-21)`.
pub fn place_in_print(source: &PrintedWording) -> String {
    let file = source.document.as_ref().unwrap_or(&source.version_id);
    let page = source.page.map(|page| format!(", page {page}")).unwrap_or_default();
    let amendment = match (&source.amending_act, source.replayed) {
        (Some(act), true) => format!(", with the amendments up to {act} applied"),
        (Some(act), false) => format!(", as amended by {act}"),
        (None, _) => String::new(),
    };
    format!("{file}{page} (the law as of {}){amendment}", source.as_of)
}

/// From the first start that any of the wording's prints gives, through the last end.
pub fn period_of_wording(wording: &HistoricalWording) -> Option<String> {
    if wording.sources[0].status == Some(PrintedStatus::Pending) {
        return Some("from a day that the print does not give".to_owned());
    }
    let day_after = wording.sources.iter().rev().find_map(|source| source.valid_to);
    period(wording.first_day, day_after)
}

/// Such as `from 2018-07-09 through 2020-12-31`, or `None` if neither end is known.
pub fn period(first_day: Option<NaiveDate>, day_after: Option<NaiveDate>) -> Option<String> {
    let last_day = day_after.and_then(|day| day.pred_opt());
    match (first_day, last_day) {
        (Some(first), Some(last)) => Some(format!("from {first} through {last}")),
        (Some(first), None) => Some(format!("from {first}")),
        (None, Some(last)) => Some(format!("through {last}")),
        (None, None) => None,
    }
}

/// Writes `art. 385^1` as `art. 385¹`. An index with a letter that cannot be raised stays as it is.
pub fn with_raised_indexes(text: &str) -> String {
    let raised_index = |found: &Captures| {
        let raised = |character| RAISED.chars().nth(ON_THE_LINE.find(character)?);
        found[1].chars().map(raised).collect::<Option<String>>().unwrap_or_else(|| found[0].to_owned())
    };
    regex!(r"\b\^([0-9]+(?:\p{Ll}{1,3}\b)?)").replace_all(text, raised_index).into_owned()
}

/// Writes each id such as `DU/2018/1104` as the act's place in its journal: `Dz.U. 2018 poz. 1104`.
pub fn with_journal_places(text: &str) -> String {
    let place = |found: &Captures| {
        let journal = if &found[1] == "DU" { "Dz.U." } else { "M.P." };
        format!("{journal} {} poz. {}", &found[2], &found[3])
    };
    regex!(r"\b(DU|MP)/([0-9]{4})/([0-9]+)").replace_all(text, place).into_owned()
}

pub fn exam_name(exam_type: ExamType) -> &'static str {
    match exam_type {
        ExamType::AdvocatesAndAdvisers => "Advocates’ and legal advisers’ exam",
        ExamType::Notaries => "Notaries’ exam",
        ExamType::Bailiffs => "Bailiffs’ exam",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_index_is_raised_with_its_letters() {
        assert_eq!(with_raised_indexes("art. 385^1 § 2^10, 18^3a i 22a^1."), "art. 385¹ § 2¹⁰, 18³ᵃ i 22a¹.");
        assert_eq!(with_raised_indexes("art. 5^1ł, ^2 i a^b"), "art. 5^1ł, ^2 i a^b");
    }

    #[test]
    fn an_id_becomes_a_place_in_the_journal() {
        assert_eq!(with_journal_places("by DU/2018/1104, EU/TUE"), "by Dz.U. 2018 poz. 1104, EU/TUE");
    }
}
