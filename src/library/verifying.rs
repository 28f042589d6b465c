//! The results of [`Law::verify`](crate::Law::verify).

use std::ops::Range;
use std::sync::Arc;

use chrono::NaiveDate;
use rustc_hash::FxHashMap;
use serde::{Serialize, Serializer};

use super::places::Places;
use super::vocabulary::{CheckedExtent, CitationVerdict, WordingCertainty};
use crate::law::citation::CitedProvision;
use crate::law::statutes::TextGap;
use crate::law::verdict::Verdict;
use crate::law::verify::Corpus;
use crate::law::verify::calibration::Calibration;
use crate::law::verify::findings::Finding;
use crate::law::verify::other_sources::OtherSource;
use crate::law::verify::out_of_force::OutOfForce;
use crate::law::verify::review::Review;
use crate::law::verify::rulings::RulingFinding;

/// A confidence is rounded down to three decimals, so that it never reads as 1.
const CONFIDENCE_STEPS: f64 = 1000.0;

/// A text's citations, each with its verdict. It serialises to the output of `aplikant verify --json`.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Verification {
    /// The cited provisions. Each list is in the order of the text.
    pub findings: Vec<CitationFinding>,
    /// The day whose law the text was held against.
    pub on: NaiveDate,
    /// The regulations and unknown acts that are cited with no article.
    pub other_sources: Vec<UncheckedSource>,
    /// The cited rulings.
    pub rulings: Vec<CitedRulingFinding>,
}

/// The verdict on one citation, and on what is quoted from it.
///
/// Many findings may have one long text, so they share it.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CitationFinding {
    /// The ELI id of the base act, such as `DU/1964/93`, if it is known.
    pub act: Option<String>,
    /// How much was compared with the statute. It is `None` for an unchecked citation.
    pub checked: Option<CheckedExtent>,
    /// The citation as a lawyer writes it, such as `art. 415 k.c.`. It is not serialised.
    #[serde(skip)]
    pub citation: String,
    /// How often findings of this kind were right, from 0 to 1. With a doubt, it is how often doubts were.
    pub confidence: f64,
    /// The words around it, on one line.
    pub context: String,
    /// Why the sentence may not say what the provision does. The verdict is then still `ok`.
    pub doubt: Option<String>,
    /// Where the citation ends, in code points. The end is exclusive.
    pub end: usize,
    /// Whether the prints settle how the act read that day. It is not serialised.
    #[serde(skip)]
    pub is_day_settled: bool,
    /// The line that it starts on, counted from 1.
    pub line: usize,
    /// The page that it starts on. Only the command line has one, for a PDF.
    pub page: Option<u32>,
    /// The false quotation, or else the first true one. It is `None` if none was checked.
    #[serde(serialize_with = "serialize_shared")]
    pub quotation: Option<Arc<str>>,
    /// Why it is unchecked.
    pub reason: Option<String>,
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
    /// Where the doubted or quoted words stand.
    #[serde(skip)]
    pub(crate) words_place: Option<Range<usize>>,
    /// Where the day lies among the act's prints, if they do not settle it.
    #[serde(skip)]
    pub(crate) gap: Option<TextGap>,
    /// Why it is not in force, if that is the verdict and the cause is known.
    #[serde(skip)]
    pub(crate) out_of_force: Option<OutOfForce>,
    /// What is cited, to find its print by.
    #[serde(skip)]
    pub(super) provision: CitedProvision,
}

/// The verdict on one cited ruling.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CitedRulingFinding {
    /// The words around it, on one line.
    pub context: String,
    /// The court that the text names with it.
    pub court: Option<String>,
    /// The day that the text gives, if the calendar has it.
    pub date: Option<NaiveDate>,
    /// Where it ends, in code points. The end is exclusive.
    pub end: usize,
    /// Its `id` in the table `rulings`, if it is held.
    pub id: Option<String>,
    /// The line that it starts on, counted from 1.
    pub line: usize,
    /// The page that it starts on. Only the command line has one, for a PDF.
    pub page: Option<u32>,
    /// The words that were compared with the held ruling's.
    pub quotation: Option<String>,
    /// Why the verdict is not `ok`.
    pub reason: Option<String>,
    /// Such as `III CZP 12/24`.
    pub signature: String,
    /// Where the signature starts, in code points.
    pub start: usize,
    /// `NotFound` if it cannot exist, `Unchecked` if it is not held, and `Misquoted` if the held one's court, date or
    /// words differ.
    pub verdict: CitationVerdict,
}

/// A citation of law that has no article to look up, such as `§ 2 rozporządzenia`.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct UncheckedSource {
    /// As the text has it.
    pub citation: String,
    /// The words around it, on one line.
    pub context: String,
    /// Where it ends, in code points. The end is exclusive.
    pub end: usize,
    /// The line that it starts on, counted from 1.
    pub line: usize,
    /// The page that it starts on. Only the command line has one, for a PDF.
    pub page: Option<u32>,
    /// Why it is unchecked.
    pub reason: String,
    /// Where it starts, in code points.
    pub start: usize,
    /// It is always `Unchecked`.
    pub verdict: CitationVerdict,
}

fn serialize_shared<S: Serializer>(text: &Option<Arc<str>>, serializer: S) -> Result<S::Ok, S::Error> {
    text.as_deref().serialize(serializer)
}

impl Verification {
    /// `text` is the one that was reviewed.
    pub(super) fn of(review: Review, text: &str, on: NaiveDate, corpus: &Corpus, calibration: &Calibration) -> Self {
        let places = Places::of(text);
        let mut texts = SharedTexts::default();
        let describe = |finding| CitationFinding::of(finding, on, corpus, calibration, &places, &mut texts);
        Self {
            findings: review.findings.into_iter().map(describe).collect(),
            on,
            other_sources: review.other_sources.into_iter().map(|it| UncheckedSource::of(it, &places)).collect(),
            rulings: review.rulings.into_iter().map(|it| CitedRulingFinding::of(it, &places)).collect(),
        }
    }

    /// Gives each finding the page that its start lies on.
    pub(crate) fn note_pages(&mut self, page_at: impl Fn(usize) -> Option<u32>) {
        self.findings.iter_mut().for_each(|finding| finding.page = page_at(finding.start));
        self.rulings.iter_mut().for_each(|ruling| ruling.page = page_at(ruling.start));
        self.other_sources.iter_mut().for_each(|source| source.page = page_at(source.start));
    }
}

impl CitationFinding {
    fn of(
        finding: Finding,
        day: NaiveDate,
        corpus: &Corpus,
        calibration: &Calibration,
        places: &Places,
        texts: &mut SharedTexts,
    ) -> Self {
        let place = widened(finding.start..finding.end);
        let confidence = calibration.confidence(finding.evidence);
        let gap = if finding.evidence.is_sure { None } else { corpus.statutes.gap_around(&finding.citation.act, day) };
        let out_of_force = match finding.evidence.verdict {
            Verdict::NotInForce => corpus.why_out_of_force(&finding.citation, day),
            _ => None,
        };
        Self {
            act: finding.citation.act.id().map(ToString::to_string),
            checked: finding.checked().map(CheckedExtent::of),
            citation: corpus.short_name(&finding.citation),
            confidence: (confidence * CONFIDENCE_STEPS).floor() / CONFIDENCE_STEPS,
            context: places.context(&place),
            doubt: finding.doubt.as_ref().map(|doubt| doubt.describe(corpus)),
            end: place.end,
            is_day_settled: finding.evidence.is_sure,
            line: places.line(place.start),
            page: None,
            quotation: finding.quotation,
            reason: finding.reason.map(|reason| reason.to_string()),
            start: place.start,
            text: finding.text.map(|text| texts.share(text)),
            unit: finding.citation.unit.to_string(),
            verdict: CitationVerdict::of(finding.evidence.verdict),
            wording: finding.wording.map(WordingCertainty::of),
            words_place: finding.doubt.map(|doubt| doubt.place).or(finding.quotation_place).map(widened),
            gap,
            out_of_force,
            provision: finding.citation,
        }
    }
}

impl CitedRulingFinding {
    fn of(finding: RulingFinding, places: &Places) -> Self {
        let place = widened(finding.place.clone());
        Self {
            context: places.context(&place),
            court: finding.cited.court.as_ref().map(ToString::to_string),
            date: finding.cited.day(),
            end: place.end,
            line: places.line(place.start),
            page: None,
            reason: finding.objection.as_ref().map(ToString::to_string),
            signature: finding.cited.signature.to_string(),
            start: place.start,
            verdict: CitationVerdict::of(finding.verdict()),
            id: finding.id.map(|id| id.to_string()),
            quotation: finding.quotation,
        }
    }
}

impl UncheckedSource {
    fn of(source: OtherSource, places: &Places) -> Self {
        let place = widened(source.place);
        Self {
            citation: places.words(&place),
            context: places.context(&place),
            end: place.end,
            line: places.line(place.start),
            page: None,
            reason: source.reason.to_string(),
            start: place.start,
            verdict: CitationVerdict::Unchecked,
        }
    }
}

fn widened(place: Range<u32>) -> Range<usize> {
    place.start as usize..place.end as usize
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
