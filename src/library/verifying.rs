//! The results of [`Law::verify`](crate::Law::verify).

use std::sync::Arc;

use chrono::NaiveDate;
use rustc_hash::FxHashMap;
use serde::{Serialize, Serializer};

use super::vocabulary::{CitationVerdict, WordingCertainty};
use crate::law::verify::Corpus;
use crate::law::verify::calibration::Calibration;
use crate::law::verify::findings::Finding;

/// A confidence is rounded down to three decimals, so that it never reads as 1.
const CONFIDENCE_STEPS: f64 = 1000.0;

/// A text's citations, each with its verdict. It serialises to the output of `aplikant verify --json`.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Verification {
    /// In the order of the text.
    pub findings: Vec<CitationFinding>,
    /// The day whose law the text was held against.
    pub on: NaiveDate,
}

/// The verdict on one citation, and on what is quoted from it.
///
/// Many findings may have one long text, so they share it.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CitationFinding {
    /// The ELI id of the base act, such as `DU/1964/93`, if it is known.
    pub act: Option<String>,
    /// The citation as a lawyer writes it, such as `art. 415 k.c.`. It is not serialised.
    #[serde(skip)]
    pub citation: String,
    /// How often verdicts of this kind were right on generated cases, from 0 to 1.
    pub confidence: f64,
    /// Where the citation ends, in code points. The end is exclusive.
    pub end: usize,
    /// Whether the prints settle how the act read that day. It is not serialised.
    #[serde(skip)]
    pub is_day_settled: bool,
    /// The false quotation, or else the first true one. It is `None` if none was checked.
    #[serde(serialize_with = "serialize_shared")]
    pub quotation: Option<Arc<str>>,
    /// Where the citation starts, in code points.
    pub start: usize,
    /// The true wording, for a provision in force.
    #[serde(serialize_with = "serialize_shared")]
    pub text: Option<Arc<str>>,
    /// The unit as the tables spell it, such as `art. 385^1 § 2 pkt 3`.
    pub unit: String,
    /// What the verifier says of it.
    pub verdict: CitationVerdict,
    /// How sure the wording of that day is. It is `None` for a provision that is unchecked or not found.
    pub wording: Option<WordingCertainty>,
}

fn serialize_shared<S: Serializer>(text: &Option<Arc<str>>, serializer: S) -> Result<S::Ok, S::Error> {
    text.as_deref().serialize(serializer)
}

impl Verification {
    pub(super) fn of(findings: Vec<Finding>, on: NaiveDate, corpus: &Corpus, calibration: &Calibration) -> Self {
        let mut texts = SharedTexts::default();
        let mut described = Vec::with_capacity(findings.len());
        for finding in findings {
            let confidence = calibration.confidence(finding.evidence);
            described.push(CitationFinding {
                act: finding.citation.act.id().map(ToString::to_string),
                citation: corpus.short_name(&finding.citation),
                confidence: (confidence * CONFIDENCE_STEPS).floor() / CONFIDENCE_STEPS,
                end: finding.end as usize,
                is_day_settled: finding.evidence.is_sure,
                quotation: finding.quotation,
                start: finding.start as usize,
                text: finding.text.map(|text| texts.share(text)),
                unit: finding.citation.unit.to_string(),
                verdict: CitationVerdict::of(finding.evidence.verdict),
                wording: finding.wording.map(WordingCertainty::of),
            });
        }
        Self { findings: described, on }
    }
}

/// One copy of each provision's text, however often it is cited.
#[derive(Default)]
struct SharedTexts {
    /// The statutes hold each text in one place, and its address is quicker to hash than its words.
    by_address: FxHashMap<*const str, Arc<str>>,
}

impl SharedTexts {
    fn share(&mut self, text: &str) -> Arc<str> {
        let shared = self.by_address.entry(std::ptr::from_ref(text)).or_insert_with(|| text.into());
        Arc::clone(shared)
    }
}
