//! A verdict on each citation in a text, and on what is quoted from it.

use std::ops::Range;
use std::sync::Arc;

use chrono::NaiveDate;

use super::attribution::{Attribution, attributions};
use super::doubt::{Doubt, DoubtKind};
use super::limits::{ComparisonBudget, PastLimit, VerifierLimits};
use super::prepared::PreparedText;
use super::quotation_check::{QuotationCheck, QuotedCandidate, check_quotation};
use super::unchecked::{UncheckedReason, names_other_time};
use super::{Corpus, ProvisionStanding};
use crate::law::act::ActRef;
use crate::law::citation::{CitedProvision, Mention, RangePlace};
use crate::law::statutes::{Certainty, PrintReading, Wording};
use crate::law::unit::Unit;
use crate::law::verdict::{Checked, Evidence, Verdict};

/// The verdict on one citation.
#[derive(Debug, Clone)]
pub struct Finding<'law> {
    pub citation: CitedProvision,
    /// Its index among the text's mentions.
    pub(super) mention: usize,
    /// Where the citation starts and ends, in code points.
    pub start: u32,
    pub end: u32,
    pub evidence: Evidence,
    pub wording: Option<Certainty>,
    /// The false quotation, or else the first.
    pub quotation: Option<Arc<str>>,
    /// Where that quotation stands, in code points.
    pub quotation_place: Option<Range<u32>>,
    /// The true wording, for a provision in force.
    pub text: Option<&'law str>,
    /// It is set exactly when the verdict is `Unchecked`.
    pub reason: Option<UncheckedReason>,
    /// Only a [review](Corpus::review) looks for one.
    pub doubt: Option<Doubt>,
    /// Whether its sentence gives a period, sum or penalty that the provision has too.
    pub(super) has_true_figure: bool,
}

/// A quotation's words, and their place in code points.
struct QuotedWords {
    words: Arc<str>,
    place: Range<u32>,
}

impl Finding<'_> {
    /// How much was compared with the statute, or `None` if nothing was.
    pub fn checked(&self) -> Option<Checked> {
        let has_doubted_figure = matches!(self.doubt, Some(Doubt { kind: DoubtKind::Figure { .. }, .. }));
        match self.evidence {
            Evidence { verdict: Verdict::Unchecked, .. } => None,
            Evidence { is_quoted: true, .. } => Some(Checked::Words),
            _ if self.has_true_figure || has_doubted_figure => Some(Checked::Figures),
            _ => Some(Checked::Existence),
        }
    }

    /// Whether it tells the reader that something may be wrong.
    pub fn is_alarm(&self) -> bool {
        self.evidence.verdict.is_fault() || self.evidence.is_doubted
    }

    fn note_true_quotation(&mut self, quotation: &QuotedWords) {
        if self.quotation.is_none() {
            self.note_quotation(quotation);
        }
    }

    /// The first false quotation is the one that is reported.
    fn note_false_quotation(&mut self, quotation: &QuotedWords) {
        if self.evidence.verdict != Verdict::Misquoted {
            self.evidence.verdict = Verdict::Misquoted;
            self.note_quotation(quotation);
        }
    }

    fn note_quotation(&mut self, quotation: &QuotedWords) {
        self.evidence.is_quoted = true;
        self.quotation = Some(Arc::clone(&quotation.words));
        self.quotation_place = Some(quotation.place.clone());
    }

    fn leave_unchecked(&mut self, reason: UncheckedReason) {
        self.evidence = Evidence { verdict: Verdict::Unchecked, is_quoted: false, is_sure: true, is_doubted: false };
        self.reason = Some(reason);
        (self.wording, self.text, self.quotation, self.quotation_place) = (None, None, None, None);
    }
}

impl Corpus {
    /// A finding for each citation in `text`, in order, under the law of `day`.
    ///
    /// References within quoted words of a statute are the statute's own, and get no finding. Nor do the provisions
    /// between the ends of a range, unless they are quoted.
    pub fn verify(&self, text: &str, day: NaiveDate, limits: VerifierLimits) -> Result<Vec<Finding<'_>>, PastLimit> {
        self.findings(&PreparedText::of(text, self, limits)?, day, &mut ComparisonBudget::within(limits))
    }

    pub(super) fn findings(
        &self,
        text: &PreparedText,
        day: NaiveDate,
        budget: &mut ComparisonBudget,
    ) -> Result<Vec<Finding<'_>>, PastLimit> {
        let mentions = &text.mentions;
        let standings: Vec<ProvisionStanding> =
            mentions.iter().map(|mention| self.likeliest_standing(&mention.citation, day)).collect();
        // There is a place for each mention, which is emptied if it proves to be within a quotation.
        let mut findings: Vec<Option<Finding>> = Vec::new();
        for (mention, &standing) in standings.iter().enumerate() {
            findings.push(Some(self.finding_before_quotations(text, mention, standing, day)));
        }

        for attribution in attributions(&text.plain, mentions, &text.quotations) {
            let words = text.plain[attribution.words.clone()].trim().into();
            let quotation = QuotedWords { words, place: text.place(&attribution.words) };
            let candidates = self.candidates(&attribution, mentions, &standings, day, budget)?;
            match check_quotation(&quotation.words, &attribution, candidates) {
                QuotationCheck::NotOfStatute => continue,
                QuotationCheck::Unchecked => {}
                QuotationCheck::TrueOf(owners) => {
                    for owner in owners {
                        if let Some(finding) = &mut findings[owner] {
                            finding.note_true_quotation(&quotation);
                        }
                    }
                }
                QuotationCheck::FalseOf(owner) => {
                    if let Some(finding) = &mut findings[owner] {
                        finding.note_false_quotation(&quotation);
                    }
                }
            }
            findings[text.mentions_within(&attribution.words)].fill(None);
        }

        let mut findings: Vec<Finding> = findings.into_iter().flatten().collect();
        findings.retain(|finding| {
            mentions[finding.mention].range_place != Some(RangePlace::Inside) || finding.evidence.is_quoted
        });
        for finding in findings.iter_mut().filter(|finding| finding.evidence.verdict.is_fault()) {
            if let Some(reason) = self.reason_not_to_blame(finding, text, day) {
                finding.leave_unchecked(reason);
            }
        }
        Ok(findings)
    }

    /// Why the statutes at hand cannot show the citation or its sentence to be wrong, if they cannot.
    pub(super) fn reason_not_to_blame(
        &self,
        finding: &Finding,
        text: &PreparedText,
        day: NaiveDate,
    ) -> Option<UncheckedReason> {
        let is_dated = finding.wording == Some(Certainty::Confirmed)
            || (finding.evidence.verdict == Verdict::NotInForce && self.is_absence_dated(&finding.citation, day));
        if !is_dated {
            match self.first_printed_day(&finding.citation.act) {
                Some(first_day) if day < first_day => return Some(UncheckedReason::BeforeEveryPrint(first_day)),
                Some(_) => {}
                None => return Some(UncheckedReason::ActNotHeld),
            }
        }
        names_other_time(&text.joined, &text.mentions[finding.mention].span).then_some(UncheckedReason::OtherTime)
    }

    /// What the citation with the index `mention` deserves by itself.
    fn finding_before_quotations<'law>(
        &self,
        text: &PreparedText,
        mention: usize,
        standing: ProvisionStanding<'law>,
        day: NaiveDate,
    ) -> Finding<'law> {
        let Mention { citation, span, is_inferred, .. } = &text.mentions[mention];
        let (verdict, wording) = match standing {
            ProvisionStanding::InForce(wording) => (Verdict::Ok, Some(wording)),
            // The guess at its act is likelier to be wrong than the citation.
            _ if *is_inferred => (Verdict::Unchecked, None),
            ProvisionStanding::NotInForce(wording) => (Verdict::NotInForce, Some(wording)),
            ProvisionStanding::NotFound => (Verdict::NotFound, None),
            ProvisionStanding::Unknown => (Verdict::Unchecked, None),
        };
        let is_sure = match wording {
            Some(wording) => wording.certainty == Certainty::Confirmed,
            None => verdict == Verdict::Unchecked || self.is_act_printed_since(citation, day),
        };
        let Range { start, end } = text.place(span);
        Finding {
            citation: citation.clone(),
            mention,
            start,
            end,
            evidence: Evidence { verdict, is_quoted: false, is_sure, is_doubted: false },
            wording: wording.map(|wording| wording.certainty),
            quotation: None,
            quotation_place: None,
            text: wording.and_then(|wording| wording.text().or(wording.other_text())),
            reason: (verdict == Verdict::Unchecked).then(|| self.why_unchecked(&citation.act, standing)),
            doubt: None,
            has_true_figure: false,
        }
    }

    fn why_unchecked(&self, act: &ActRef, standing: ProvisionStanding) -> UncheckedReason {
        match (act, standing) {
            (_, ProvisionStanding::NotFound | ProvisionStanding::NotInForce(_)) => UncheckedReason::GuessedAct,
            _ if self.statutes.holds(act) => UncheckedReason::NotPrinted,
            (ActRef::Known(_), _) => UncheckedReason::ActNotHeld,
            (ActRef::Unlisted(_), _) => UncheckedReason::UNKNOWN_ACT,
            (ActRef::Unnamed, _) => UncheckedReason::ActNotNamed,
        }
    }

    /// Without such a print, a provision that is not found may have been added since the last one.
    fn is_act_printed_since(&self, citation: &CitedProvision, day: NaiveDate) -> bool {
        self.statutes.prints_of_act(&citation.act).any(|print| print.as_of >= day)
    }

    /// Those of a quotation's citations that are in force, with their wordings. `standings` are those of `mentions`.
    fn candidates(
        &self,
        attribution: &Attribution,
        mentions: &[Mention],
        standings: &[ProvisionStanding],
        day: NaiveDate,
        budget: &mut ComparisonBudget,
    ) -> Result<Vec<QuotedCandidate>, PastLimit> {
        let mut candidates = Vec::new();
        for &mention in &attribution.mentions {
            let ProvisionStanding::InForce(wording) = standings[mention] else {
                budget.spend(&[])?;
                continue;
            };
            let wordings = self.quotable_wordings(&mentions[mention].citation, wording, day);
            budget.spend(&wordings)?;
            candidates.push(QuotedCandidate { mention, wordings });
        }
        Ok(candidates)
    }

    /// The wording of the day, or both if the prints on its two sides differ.
    pub(super) fn quotable_wordings(&self, citation: &CitedProvision, wording: Wording, day: NaiveDate) -> Vec<String> {
        let own_texts = wording.reading.iter().chain(&wording.other).filter_map(PrintReading::text);
        own_texts.map(|own_text| self.within_outer_words(own_text, citation, day)).collect()
    }

    /// A point of a list is read with the words that open and close the list.
    fn within_outer_words(&self, own_text: &str, citation: &CitedProvision, day: NaiveDate) -> String {
        let mut text = own_text.to_owned();
        for outer_unit in std::iter::successors(citation.unit.parent(), Unit::parent) {
            let reading = self.statutes.wording(&citation.act, &outer_unit, day).reading;
            let Some(outer) = reading.and_then(|reading| reading.provision) else { continue };
            let outer_words = outer.text.as_deref().unwrap_or_default();
            let closing = outer.closing.as_deref().unwrap_or_default();
            let opening = outer_words.strip_suffix(closing).unwrap_or(outer_words);
            text = format!("{opening}\n{text}\n{closing}");
        }
        text
    }
}
