//! All that the verifier has to say of a text: its provisions, its rulings, and the law that it could not look up.

use std::collections::HashSet;

use chrono::NaiveDate;

use super::Corpus;
use super::findings::Finding;
use super::limits::{ComparisonBudget, PastLimit, VerifierLimits};
use super::other_sources::OtherSource;
use super::prepared::PreparedText;
use super::rulings::{HeldRuling, RulingFinding, check_rulings, rulings_in};
use super::unchecked::UncheckedReason;
use crate::law::case_law::CitedRuling;
use crate::law::citation::outside_citations;

/// A text that has been read, and waits for the held rulings that it may cite.
pub struct TextToReview {
    text: PreparedText,
    rulings: Vec<CitedRuling>,
    limits: VerifierLimits,
}

/// Each list is in the order of the text.
pub struct Review<'law> {
    pub findings: Vec<Finding<'law>>,
    pub rulings: Vec<RulingFinding>,
    pub other_sources: Vec<OtherSource>,
}

impl TextToReview {
    pub fn of(text: &str, law: &Corpus, limits: VerifierLimits) -> Result<Self, PastLimit> {
        let text = PreparedText::of(text, law, limits)?;
        let rulings = rulings_in(&text);
        if text.mentions.len() + rulings.len() > limits.citations {
            return Err(PastLimit::Rulings(limits.citations));
        }
        Ok(Self { text, rulings, limits })
    }

    /// The [keys](crate::law::case_law::Signature::key) of the signatures that it cites.
    pub fn signature_keys(&self) -> HashSet<String> {
        self.rulings.iter().map(|ruling| ruling.signature.key()).collect()
    }

    pub(super) fn prepared(&self) -> &PreparedText {
        &self.text
    }
}

impl Corpus {
    /// Checks a text against the law of `day` and the `held` rulings with its signatures. No ruling is later than `today`.
    pub fn review(
        &self,
        text: &TextToReview,
        held: &[HeldRuling],
        day: NaiveDate,
        today: NaiveDate,
    ) -> Result<Review<'_>, PastLimit> {
        let TextToReview { text, rulings, limits } = text;
        let mut budget = ComparisonBudget::within(*limits);
        let mut findings = self.findings(text, day, &mut budget)?;
        self.raise_doubts(text, day, &mut findings);
        let rulings = check_rulings(text, rulings.clone(), held, today.max(day), &mut budget)?;

        let outside = outside_citations(&text.joined, &text.mentions);
        for citation in &outside {
            if let Some(mention) = citation.mention
                && let Ok(position) = findings.binary_search_by_key(&mention, |finding| finding.mention)
                && findings[position].reason == Some(UncheckedReason::UNKNOWN_ACT)
            {
                findings[position].reason = Some(UncheckedReason::Outside(citation.kind));
            }
        }
        let other_sources = self.other_sources(text, &outside, limits.citations);
        if text.mentions.len() + rulings.len() + other_sources.len() > limits.citations {
            return Err(PastLimit::Rulings(limits.citations));
        }
        Ok(Review { findings, rulings, other_sources })
    }
}
