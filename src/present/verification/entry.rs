//! A provision, a ruling or a regulation in the one shape in which each is shown.

use std::ops::Range;

use super::remark::{ONLY_EXISTENCE, remark_on};
use crate::library::{CitationFinding, CitationVerdict, CitedRulingFinding, UncheckedSource, Verification};

/// How much an entry should worry the reader, least first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    Ok,
    Unchecked,
    Doubt,
    Fault,
}

impl Severity {
    fn of(verdict: CitationVerdict) -> Self {
        match verdict {
            CitationVerdict::Ok => Self::Ok,
            CitationVerdict::Unchecked => Self::Unchecked,
            _ => Self::Fault,
        }
    }

    pub fn is_alarm(self) -> bool {
        self >= Self::Doubt
    }
}

pub struct Entry<'a> {
    pub severity: Severity,
    /// The verdict, or `doubt`.
    pub label: String,
    pub confidence: Option<f64>,
    /// Such as `page 3` or `line 12`.
    pub location: String,
    pub name: String,
    /// What was checked, or what is wrong, or why nothing was.
    pub remark: String,
    pub context: &'a str,
    /// In code points.
    pub place: Range<usize>,
    /// Where the doubted or misquoted words stand.
    pub words_place: Option<Range<usize>>,
    /// The quotation, if it is false.
    pub misquotation: Option<&'a str>,
    /// The provision's wording, if the text is blamed for departing from it.
    pub true_text: Option<&'a str>,
}

/// All that was found, in the order of the text.
pub fn entries(verification: &Verification) -> Vec<Entry<'_>> {
    let mut entries: Vec<Entry> = verification.findings.iter().map(of_provision).collect();
    entries.extend(verification.rulings.iter().map(of_ruling));
    entries.extend(verification.other_sources.iter().map(of_other_source));
    entries.sort_by_key(|entry| entry.place.start);
    entries
}

fn of_provision(finding: &CitationFinding) -> Entry<'_> {
    let is_doubted = finding.doubt.is_some();
    let severity = if is_doubted { Severity::Doubt } else { Severity::of(finding.verdict) };
    Entry {
        severity,
        label: if is_doubted { "doubt".to_owned() } else { finding.verdict.to_string() },
        confidence: (severity != Severity::Unchecked).then_some(finding.confidence),
        location: location(finding.page, finding.line),
        name: finding.citation.clone(),
        remark: remark_on(finding),
        context: &finding.context,
        place: finding.start..finding.end,
        words_place: finding.words_place.clone().filter(|_| severity.is_alarm()),
        misquotation: finding.quotation.as_deref().filter(|_| finding.verdict == CitationVerdict::Misquoted),
        true_text: finding.text.as_deref().filter(|_| severity.is_alarm()),
    }
}

fn of_ruling(ruling: &CitedRulingFinding) -> Entry<'_> {
    let what_fits = match ruling.quotation {
        Some(_) => "the ruling exists, and the quotation is true".to_owned(),
        None => format!("the ruling exists ({ONLY_EXISTENCE})"),
    };
    Entry {
        severity: Severity::of(ruling.verdict),
        label: ruling.verdict.to_string(),
        confidence: None,
        location: location(ruling.page, ruling.line),
        name: ruling.signature.clone(),
        remark: ruling.reason.clone().unwrap_or(what_fits),
        context: &ruling.context,
        place: ruling.start..ruling.end,
        words_place: None,
        misquotation: ruling.quotation.as_deref().filter(|_| ruling.verdict.is_fault()),
        true_text: None,
    }
}

fn of_other_source(source: &UncheckedSource) -> Entry<'_> {
    Entry {
        severity: Severity::Unchecked,
        label: source.verdict.to_string(),
        confidence: None,
        location: location(source.page, source.line),
        name: source.citation.clone(),
        remark: source.reason.clone(),
        context: &source.context,
        place: source.start..source.end,
        words_place: None,
        misquotation: None,
        true_text: None,
    }
}

fn location(page: Option<u32>, line: usize) -> String {
    page.map_or_else(|| format!("line {line}"), |page| format!("page {page}"))
}
