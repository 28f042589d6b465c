//! Each tool's result: the JSON of its command, with what a model would otherwise have to guess or be told twice.

use chrono::NaiveDate;
use serde_json::{Value, json};

use super::calls::{Call, CallError};
use super::room::Room;
use crate::library::{
    Absence, CitationFinding, CitationInText, CitationVerdict, Law, PrintedWording, ProvisionOnDay, SearchHit, TextGap,
    WordingCertainty,
};
use crate::present::gaps::{early_day_warning, late_day_warning};
use crate::present::verification::remark::why_not_in_force;
use crate::present::verification::tally::{Tally, day_warnings};
use crate::present::wording::{meaning_of, why_no_words_on};
use crate::text::{regex, shortened};

/// Only `show` gives a text of more characters whole, so that one long article does not crowd out other entries.
const LONGEST_EXCERPT: usize = 4_000;

const RANGE_WARNING: &str = "A range gives whole numbers only, and one of over 150 only its ends. Articles that were \
    inserted within it, such as art. 385^1 or art. 178a, are not here: ask for them by number, or call `search`.";

type Answer = Result<Value, CallError>;

pub fn show(law: &Law, call: &Call) -> Answer {
    let mut room = Room::default();
    let provisions = room.take(&law.show(call.words, call.day)?, provision_entry)?;
    let mut result = json!({"on": call.day, "provisions": provisions});
    if regex!(r"[0-9]\s*[-–—]\s*[0-9]").is_match(call.words) {
        result["warning_on_ranges"] = RANGE_WARNING.into();
    }
    Ok(room.close(result, "Ask for the others in another call."))
}

fn provision_entry(provision: &ProvisionOnDay) -> Answer {
    let mut entry = json!(provision);
    entry["act_name"] = json!(provision.act_name);
    entry["source"] = source_entry(provision.source.as_ref());
    add_note(&mut entry, note_on(provision));
    Ok(entry)
}

/// Why a provision has no text, or why its text is not sure.
fn note_on(provision: &ProvisionOnDay) -> Option<String> {
    match provision.absence {
        Some(Absence::ActNotHeld) => Some("no print of this act is held, so the provision may well exist".into()),
        Some(Absence::UnitNotInAct) => Some("no held print of the act has it; `suggestions` has the nearest".into()),
        None => {
            let without_words = provision.source.as_ref().filter(|source| source.text.is_none());
            let why_no_words = without_words.map(|source| why_no_words_on(provision, source));
            doubt_note(why_no_words, provision.wording, provision.gap.as_ref())
        }
    }
}

pub fn search(law: &Law, call: &Call) -> Answer {
    let mut room = Room::default();
    let hits = room.take(&law.search(call.words, call.day, call.limit)?, |hit| hit_entry(law, hit, call.day))?;
    let mut result = json!({"on": call.day, "hits": hits});
    if hits.is_empty() {
        result["note"] = "No held article in force that day has any of those words. Try others, in Polish.".into();
    }
    Ok(room.close(result, "Those fit the query less well."))
}

fn hit_entry(law: &Law, hit: &SearchHit, day: NaiveDate) -> Answer {
    let mut entry = json!(hit);
    entry["source"] = source_entry(law.source_of_hit(hit, day)?.as_ref());
    if hit.article_text == hit.text || is_long(&hit.article_text) {
        remove(&mut entry, "article_text");
    }
    cut_if_long(&mut entry, "text");
    add_note(&mut entry, doubt_note(None, hit.wording, law.gap_of_hit(hit, day)?.as_ref()));
    Ok(entry)
}

pub fn verify(law: &Law, call: &Call) -> Answer {
    let verification = law.verify(call.words, call.day)?;
    let entry_of = |finding| finding_entry(law, finding, call.day);
    let is_suspect = |finding: &&CitationFinding| finding.verdict.is_fault() || finding.doubt.is_some();
    let (suspect_findings, other_findings): (Vec<_>, Vec<_>) = verification.findings.iter().partition(is_suspect);
    let (faulty_rulings, other_rulings): (Vec<_>, Vec<_>) =
        verification.rulings.iter().partition(|ruling| ruling.verdict.is_fault());

    // What is wrong goes in first, so that it is the last to be left out.
    let mut room = Room::default();
    let mut findings = room.take(suspect_findings, entry_of)?;
    let mut rulings = room.take(faulty_rulings, |ruling| quoting_entry(json!(ruling)))?;
    findings.extend(room.take(other_findings, entry_of)?);
    rulings.extend(room.take(other_rulings, |ruling| quoting_entry(json!(ruling)))?);
    let other_sources = room.take(&verification.other_sources, |source| Answer::Ok(json!(source)))?;
    for entries in [&mut findings, &mut rulings] {
        entries.sort_by_key(|entry| entry["start"].as_u64());
    }

    let mut summary = Tally::of(&verification, 0).to_string();
    let warnings = day_warnings(&verification);
    if !warnings.is_empty() {
        summary = format!("{summary}. {}", warnings.join(" "));
    }
    let result = json!({
        "on": call.day, "summary": summary, "findings": findings, "rulings": rulings, "other_sources": other_sources,
    });
    Ok(room.close(
        result,
        "Faults and doubts went in first, and `summary` counts all. Send the text in parts for the rest.",
    ))
}

fn finding_entry(law: &Law, finding: &CitationFinding, day: NaiveDate) -> Answer {
    let mut entry = json!(finding);
    entry["citation"] = json!(finding.citation);
    entry["source"] = source_entry(law.source_of_finding(finding, day)?.as_ref());
    cut_if_long(&mut entry, "text");
    let is_out_of_force = finding.verdict == CitationVerdict::NotInForce;
    let cause = is_out_of_force.then(|| why_not_in_force(finding.out_of_force));
    let note = match finding.wording {
        Some(wording) => doubt_note(cause, wording, finding.gap.as_ref()),
        None => late_day_warning(&finding.gap).map(|warning| format!("{warning} It may have been added since.")),
    };
    add_note(&mut entry, note);
    quoting_entry(entry)
}

fn quoting_entry(mut entry: Value) -> Answer {
    cut_if_long(&mut entry, "quotation");
    Ok(entry)
}

pub fn cite(law: &Law, call: &Call) -> Answer {
    let mut room = Room::default();
    let citations = room.take(&law.cite(call.words)?.citations, citation_entry)?;
    Ok(room.close(json!({"citations": citations}), "Send the text in parts for the rest."))
}

fn citation_entry(citation: &CitationInText) -> Answer {
    let mut entry = json!(citation);
    entry["words"] = json!(&*citation.words);
    if let Some(name) = &citation.act_name {
        entry["act_name"] = json!(name);
    }
    Ok(entry)
}

/// A source without its words, which the entry has already.
fn source_entry(source: Option<&PrintedWording>) -> Value {
    let mut entry = json!(source);
    remove(&mut entry, "text");
    entry
}

/// `why_no_words` together with how unsure the wording is. That the law of the day is not known is said first.
fn doubt_note(why_no_words: Option<String>, wording: WordingCertainty, gap: Option<&TextGap>) -> Option<String> {
    let (parts, separator) = match gap.and_then(early_day_warning) {
        Some(warning) => ([Some(warning), why_no_words], " "),
        None => {
            let doubt = (wording != WordingCertainty::Confirmed).then(|| meaning_of(wording).to_owned());
            ([why_no_words, doubt], "; ")
        }
    };
    parts.into_iter().flatten().reduce(|first, second| format!("{first}{separator}{second}"))
}

fn add_note(entry: &mut Value, note: Option<String>) {
    if let Some(note) = note {
        entry["note"] = note.into();
    }
}

fn is_long(text: &str) -> bool {
    text.chars().count() > LONGEST_EXCERPT
}

/// Cuts the string at `key`, and says so in a key such as `text_is_cut`.
fn cut_if_long(entry: &mut Value, key: &str) {
    if let Some(text) = entry[key].as_str().filter(|text| is_long(text)) {
        entry[key] = shortened(text, LONGEST_EXCERPT).into();
        entry[format!("{key}_is_cut")] = true.into();
    }
}

fn remove(entry: &mut Value, key: &str) {
    if let Some(fields) = entry.as_object_mut() {
        fields.remove(key);
    }
}
