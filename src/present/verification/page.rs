//! A document as one web page, with the findings marked in place. Whatever is put into it is escaped.

use std::collections::BTreeSet;
use std::ops::Range;

use anyhow::Result;
use minijinja::Environment;
use minijinja::value::Serde;
use serde::Serialize;
use serde_json::json;

use super::entry::{Entry, Severity, entries};
use super::tally::{Tally, day_warnings};
use crate::library::{Places, Verification};
use crate::present::wording::with_raised_indexes;
use crate::text::diff::{Change, word_changes};
use crate::text::display::printable;
use crate::text::shortened;

/// A note shows no more of a provision or a quotation than this many characters.
const LONGEST_WORDING: usize = 1500;

/// A document that was verified.
pub struct VerifiedPage<'a> {
    pub name: &'a str,
    pub text: &'a str,
    pub verification: &'a Verification,
    pub tally: &'a Tally,
    /// A sentence for each part that could not be read.
    pub warnings: &'a [String],
}

/// Lines of the document, with the notes that stand beside them.
#[derive(Default, Serialize)]
struct Passage {
    runs: Vec<Run>,
    notes: Vec<Note>,
}

/// Words that are marked alike.
#[derive(Serialize)]
struct Run {
    text: String,
    mark: Option<Mark>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
struct Mark {
    /// Whether it marks the citation itself, and not the words that are blamed. Of two marks, the greater is shown.
    is_citation: bool,
    severity: Severity,
    /// The number of its note.
    number: usize,
}

#[derive(Serialize)]
struct Note {
    number: usize,
    severity: Severity,
    label: String,
    confidence: Option<String>,
    location: String,
    name: String,
    remark: String,
    true_text: Option<String>,
    changes: Vec<(Change, String)>,
}

impl VerifiedPage<'_> {
    pub fn render(&self) -> Result<String> {
        let entries = entries(self.verification);
        let mut templates = Environment::new();
        templates.add_template("page.html", include_str!("page.html"))?;
        let values = json!({
            "name": self.name,
            "summary": self.tally.to_string(),
            "day_warnings": day_warnings(self.verification),
            "warnings": self.warnings,
            "has_alarms": entries.iter().any(|entry| entry.severity.is_alarm()),
            "passages": passages(self.text, &entries),
        });
        Ok(templates.get_template("page.html")?.render(Serde(values))?)
    }
}

/// Cuts the text at the end of each line that has a finding, and at the start of the next such line.
fn passages(text: &str, entries: &[Entry]) -> Vec<Passage> {
    let places = Places::of(text);
    let mut marks = MarkSweep::over(entries, &places);
    let mut unnoted = entries.iter().zip(1..).peekable();
    let mut passages = Vec::<Passage>::new();
    let mut start = 0;
    for line in text.split_inclusive('\n') {
        let span = start..start + line.len();
        start = span.end;
        let is_in_line = |(entry, _): &(&Entry, usize)| places.byte(entry.place.start) < span.end;
        let notes: Vec<Note> = std::iter::from_fn(|| unnoted.next_if(is_in_line)).map(note).collect();
        let runs = marks.runs(text, span);
        match passages.last_mut() {
            // The lines after a finding run on beside its note.
            Some(last) if notes.is_empty() => last.runs.extend(runs),
            _ => passages.push(Passage { runs, notes }),
        }
    }
    passages
}

fn note((entry, number): (&Entry, usize)) -> Note {
    let excerpt = |text| with_raised_indexes(&shortened(text, LONGEST_WORDING));
    let true_text = entry.true_text.map(excerpt);
    let changes = match (&true_text, entry.misquotation) {
        (Some(text), Some(quotation)) => word_changes(text, &excerpt(quotation)),
        _ => Vec::new(),
    };
    Note {
        number,
        severity: entry.severity,
        label: entry.label.replace('_', " "),
        confidence: entry.confidence.map(|confidence| format!("{:.1}%", 100.0 * confidence)),
        location: entry.location.clone(),
        name: with_raised_indexes(&entry.name),
        remark: with_raised_indexes(&entry.remark),
        true_text,
        changes,
    }
}

/// Goes through a text once, and knows which marks are open.
struct MarkSweep {
    /// The byte at which a mark opens or closes, and whether it opens. The next one is last.
    turns: Vec<(usize, bool, Mark)>,
    open: BTreeSet<Mark>,
}

impl MarkSweep {
    fn over(entries: &[Entry], places: &Places) -> Self {
        let mut turns = Vec::new();
        for (entry, number) in entries.iter().zip(1..) {
            for (place, is_citation) in [(Some(&entry.place), true), (entry.words_place.as_ref(), false)] {
                let Some(place) = place.filter(|place| !place.is_empty()) else { continue };
                let mark = Mark { is_citation, severity: entry.severity, number };
                turns.extend([(places.byte(place.start), true, mark), (places.byte(place.end), false, mark)]);
            }
        }
        turns.sort_unstable_by(|a, b| b.cmp(a));
        Self { turns, open: BTreeSet::new() }
    }

    /// The runs of the next `span` of the text.
    fn runs(&mut self, text: &str, span: Range<usize>) -> Vec<Run> {
        let mut runs = Vec::new();
        let mut start = span.start;
        while start < span.end {
            while let Some((_, opens, mark)) = self.turns.pop_if(|(byte, ..)| *byte <= start) {
                if opens {
                    self.open.insert(mark);
                } else {
                    self.open.remove(&mark);
                }
            }
            let end = self.turns.last().map_or(span.end, |(byte, ..)| span.end.min(*byte));
            let words = printable(&text[start..end].replace('\r', "").replace('\t', "    "));
            runs.push(Run { text: with_raised_indexes(&words), mark: self.open.last().copied() });
            start = end;
        }
        runs
    }
}
