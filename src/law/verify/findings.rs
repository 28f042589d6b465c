//! A verdict on each citation in a text, and on what is quoted from it.

use std::borrow::Cow;
use std::sync::Arc;

use chrono::NaiveDate;

use super::attribution::{Attribution, attributions};
use super::limits::{ComparisonBudget, PastLimit, VerifierLimits};
use super::quotation_check::{QuotationCheck, QuotedCandidate, check_quotation};
use super::quotations::{quotations, without_markdown};
use super::{Corpus, ProvisionStanding};
use crate::law::citation::{CitedProvision, Mention, in_prose};
use crate::law::statutes::{Certainty, PrintReading, Wording};
use crate::law::unit::Unit;
use crate::law::verdict::{Evidence, Verdict};
use crate::text::regex;
use crate::text::spans::ComposedText;

/// The verdict on one citation.
#[derive(Debug, Clone)]
pub struct Finding<'law> {
    pub citation: CitedProvision,
    /// Where the citation starts and ends, in code points.
    pub start: u32,
    pub end: u32,
    pub evidence: Evidence,
    pub wording: Option<Certainty>,
    /// The false quotation, or else the first.
    pub quotation: Option<Arc<str>>,
    /// The true wording, for a provision in force.
    pub text: Option<&'law str>,
}

impl Finding<'_> {
    fn note_true_quotation(&mut self, quotation: &Arc<str>) {
        self.evidence.is_quoted = true;
        self.quotation.get_or_insert_with(|| Arc::clone(quotation));
    }

    /// The first false quotation is the one that is reported.
    fn note_false_quotation(&mut self, quotation: &Arc<str>) {
        if self.evidence.verdict != Verdict::Misquoted {
            self.evidence.is_quoted = true;
            self.evidence.verdict = Verdict::Misquoted;
            self.quotation = Some(Arc::clone(quotation));
        }
    }
}

impl Corpus {
    /// A finding for each citation in `text`, in order, under the law of `day`.
    ///
    /// References within quoted words of a statute are the statute's own, and get no finding.
    pub fn verify(&self, text: &str, day: NaiveDate, limits: VerifierLimits) -> Result<Vec<Finding<'_>>, PastLimit> {
        let composed = ComposedText::of(text);
        let plain = without_markdown(&composed.text);
        let mentions = in_prose(&with_lines_joined(&plain), &self.registry, &self.statutes, limits.citations)?;
        let standings: Vec<ProvisionStanding> =
            mentions.iter().map(|mention| self.standing(&mention.citation, day)).collect();
        // There is a place for each mention, which is emptied if it proves to be within a quotation.
        let mut findings: Vec<Option<Finding>> = Vec::new();
        for (mention, &standing) in mentions.iter().zip(&standings) {
            findings.push(Some(self.finding_before_quotations(mention, standing, day, &composed)));
        }

        let mut budget = ComparisonBudget::within(limits);
        for attribution in attributions(&plain, &mentions, quotations(&composed.text, &plain, &mentions)) {
            let quotation: Arc<str> = plain[attribution.words.clone()].trim().into();
            let candidates = self.candidates(&attribution, &mentions, &standings, day, &mut budget)?;
            match check_quotation(&quotation, &attribution, candidates) {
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
            let first_within = mentions.partition_point(|mention| mention.span.start < attribution.words.start);
            let first_after = mentions.partition_point(|mention| mention.span.start < attribution.words.end);
            findings[first_within..first_after].fill(None);
        }
        Ok(findings.into_iter().flatten().collect())
    }

    /// What the citation deserves by itself. `text` is the one that it stands in.
    fn finding_before_quotations<'law>(
        &self,
        mention: &Mention,
        standing: ProvisionStanding<'law>,
        day: NaiveDate,
        text: &ComposedText,
    ) -> Finding<'law> {
        let (verdict, wording) = match standing {
            ProvisionStanding::InForce(wording) => (Verdict::Ok, Some(wording)),
            // The guess at its act is likelier to be wrong than the citation.
            _ if mention.is_inferred => (Verdict::Unchecked, None),
            ProvisionStanding::NotInForce(wording) => (Verdict::NotInForce, Some(wording)),
            ProvisionStanding::NotFound => (Verdict::NotFound, None),
            ProvisionStanding::Unknown => (Verdict::Unchecked, None),
        };
        let is_sure = match wording {
            Some(wording) => wording.certainty == Certainty::Confirmed,
            None => verdict == Verdict::Unchecked || self.is_act_printed_since(&mention.citation, day),
        };
        Finding {
            citation: mention.citation.clone(),
            start: text.original_offset(mention.span.start),
            end: text.original_offset(mention.span.end),
            evidence: Evidence { verdict, is_quoted: false, is_sure },
            wording: wording.map(|wording| wording.certainty),
            quotation: None,
            text: wording.and_then(|wording| wording.text().or(wording.other_text())),
        }
    }

    /// Without such a print, a provision that is not found may have been added since the last one.
    fn is_act_printed_since(&self, citation: &CitedProvision, day: NaiveDate) -> bool {
        self.statutes.prints().any(|print| print.act.is_same(&citation.act) && print.as_of >= day)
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

/// Lines may be wrapped anywhere, so a single line break becomes spaces of its length, which keeps every offset.
fn with_lines_joined(text: &str) -> Cow<'_, str> {
    regex!(r"\r?\n(?:[ \t]*\r?\n)*").replace_all(text, |found: &regex::Captures| {
        let line_breaks = &found[0];
        let parts_paragraphs = line_breaks.matches('\n').count() > 1;
        if parts_paragraphs { line_breaks.to_owned() } else { " ".repeat(line_breaks.len()) }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wrapped_lines_are_joined_and_paragraphs_are_not() {
        assert_eq!(with_lines_joined("art.\r\n5\nk.c.\n \nDalej"), "art.  5 k.c.\n \nDalej");
    }
}
