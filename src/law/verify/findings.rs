//! A verdict on each citation in a text, and on what is quoted from it.

use std::sync::Arc;

use chrono::NaiveDate;

use super::attribution::{Attribution, Prose};
use super::limits::{ComparisonBudget, Limits, PastLimit};
use super::passage::{Excerpt, Passage};
use super::quotations::{quotations, without_markdown};
use super::{Law, Standing};
use crate::law::citation::{CitedProvision, Mention, in_prose};
use crate::law::statutes::{Certainty, Reading, Wording};
use crate::law::unit::Unit;
use crate::law::verdict::{Evidence, Verdict};
use crate::text::regex;
use crate::text::spans::Composed;

/// Of a quotation's word pairs, the share that shows it to be meant as a provision's, whatever the text says.
const RESEMBLANCE: f64 = 0.5;
/// So few words within the writer's own sentence are inflected to fit it, and resemblance shows nothing.
const LONGEST_PHRASE: usize = 12;

#[derive(Debug, Clone)]
pub struct Finding<'law> {
    pub citation: CitedProvision,
    /// In code points.
    pub start: u32,
    pub end: u32,
    pub evidence: Evidence,
    pub wording: Option<Certainty>,
    /// The false quotation, or else the first.
    pub quotation: Option<Arc<str>>,
    /// The true wording, for a provision in force.
    pub text: Option<&'law str>,
}

/// A citation in force that a quotation may be the words of.
struct Candidate {
    /// Its index among the mentions.
    mention: usize,
    /// Each wording that counts.
    texts: Vec<String>,
}

impl Law {
    /// References within quoted words of a statute are the statute's own, and get no finding.
    pub fn verify(&self, text: &str, day: NaiveDate, limits: Limits) -> Result<Vec<Finding<'_>>, PastLimit> {
        let composed = Composed::of(text);
        let text = &without_markdown(&composed.text);
        // Lines may be wrapped anywhere. Spaces of the same length keep every offset.
        let flowed = regex!(r"\r?\n(?:[ \t]*\r?\n)*").replace_all(text, |it: &regex::Captures| {
            match it[0].matches('\n').count() {
                1 => " ".repeat(it[0].len()),
                _ => it[0].to_owned(),
            }
        });
        let mentions = in_prose(&flowed, &self.registry, &self.statutes, limits.citations)?;
        let standings: Vec<Standing> = mentions.iter().map(|mention| self.standing(&mention.citation, day)).collect();
        let mut findings: Vec<Option<Finding>> = Vec::new();
        for (mention, &standing) in mentions.iter().zip(&standings) {
            let start = composed.original_offset(mention.span.start);
            let end = composed.original_offset(mention.span.end);
            findings.push(Some(Finding { start, end, ..self.finding(mention, standing, day) }));
        }

        let quoted = quotations(&composed.text, text, &mentions);
        let prose = Prose { text, mentions: &mentions };
        let mut comparisons = ComparisonBudget::within(limits);
        for attribution in prose.attributions(quoted) {
            let quotation: Arc<str> = text[attribution.words.clone()].trim().into();
            let mut candidates = Vec::new();
            for &mention in &attribution.mentions {
                let Standing::InForce(wording) = standings[mention] else {
                    comparisons.spend(&[])?;
                    continue;
                };
                let texts = self.texts(&mentions[mention].citation, wording, day);
                comparisons.spend(&texts)?;
                candidates.push(Candidate { mention, texts });
            }
            let Some((owners, is_true)) = owners(&attribution, &quotation, candidates) else { continue };
            for owner in owners {
                let Some(finding) = findings[owner].as_mut().filter(|it| it.evidence.verdict != Verdict::Misquoted)
                else {
                    continue;
                };
                finding.evidence.is_quoted = true;
                if !is_true {
                    (finding.evidence.verdict, finding.quotation) = (Verdict::Misquoted, None);
                }
                finding.quotation.get_or_insert_with(|| Arc::clone(&quotation));
            }
            let [first, last] = [attribution.words.start, attribution.words.end]
                .map(|at| mentions.partition_point(|it| it.span.start < at));
            findings[first..last].fill(None);
        }
        Ok(findings.into_iter().flatten().collect())
    }

    fn finding<'law>(&self, mention: &Mention, standing: Standing<'law>, day: NaiveDate) -> Finding<'law> {
        let is_printed_since =
            || self.statutes.prints().any(|print| print.act.is_same(&mention.citation.act) && print.as_of >= day);
        let (verdict, wording) = match standing {
            Standing::InForce(wording) => (Verdict::Ok, Some(wording)),
            // The guess at its act is likelier to be wrong than the citation.
            _ if mention.is_inferred => (Verdict::Unchecked, None),
            Standing::NotInForce(wording) => (Verdict::NotInForce, Some(wording)),
            Standing::NotFound => (Verdict::NotFound, None),
            Standing::Unknown => (Verdict::Unchecked, None),
        };
        let is_sure = wording.map_or_else(
            || verdict == Verdict::Unchecked || is_printed_since(),
            |it| it.certainty == Certainty::Confirmed,
        );
        Finding {
            citation: mention.citation.clone(),
            start: 0,
            end: 0,
            evidence: Evidence { verdict, is_quoted: false, is_sure },
            wording: wording.map(|wording| wording.certainty),
            quotation: None,
            text: wording.and_then(|wording| wording.text().or(wording.other_text())),
        }
    }

    /// Each wording that counts. A point of a list is read with the words that open and close the list.
    fn texts(
        &self,
        CitedProvision { act, unit, .. }: &CitedProvision,
        wording: Wording,
        day: NaiveDate,
    ) -> Vec<String> {
        let framed = |own: &str| {
            let outwards = std::iter::successors(unit.parent(), Unit::parent);
            outwards.filter_map(|outer| self.statutes.wording(act, &outer, day).reading?.provision).fold(
                own.to_owned(),
                |inner, outer| {
                    let (words, closing) =
                        (outer.text.as_deref().unwrap_or_default(), outer.closing.as_deref().unwrap_or_default());
                    format!("{}\n{inner}\n{closing}", words.strip_suffix(closing).unwrap_or(words))
                },
            )
        };
        wording.reading.iter().chain(&wording.other).filter_map(Reading::text).map(framed).collect()
    }
}

/// The citations in force that a quotation is the words of, or is falsely given as; `None` if it is no statute's.
fn owners(attribution: &Attribution, quotation: &str, mut candidates: Vec<Candidate>) -> Option<(Vec<usize>, bool)> {
    let excerpt = Excerpt::of(quotation);
    let holds = |text: &String| Passage::of(text).has_excerpt(&excerpt);
    if let Some(owner) = candidates.iter().find(|candidate| candidate.texts.iter().any(holds)) {
        return Some((vec![owner.mention], true));
    }
    let quoted = Passage::of(quotation);
    let pairs = quoted.counted_runs(2);
    let shares = candidates.iter().map(|Candidate { mention, texts }| {
        (*mention, texts.iter().map(|text| pairs.share_in(&Passage::of(text))).fold(0.0, f64::max))
    });
    let closest = shares.rev().max_by(|a, b| a.1.total_cmp(&b.1));
    candidates.sort_by_key(|candidate| candidate.mention);
    if holds(&candidates.iter().map(|candidate| candidate.texts[0].as_str()).collect::<Vec<_>>().join("\n")) {
        return Some((candidates.iter().map(|candidate| candidate.mention).collect(), true));
    }
    let is_of_no_other = attribution.is_stated && candidates.len() == attribution.mentions.len();
    let is_phrase = quoted.word_count() <= LONGEST_PHRASE && quotation.starts_with(char::is_lowercase);
    match closest {
        Some((owner, share)) if is_of_no_other || (share >= RESEMBLANCE && (attribution.is_stated || !is_phrase)) => {
            Some((vec![owner], false))
        }
        _ => attribution.is_stated.then_some((Vec::new(), true)),
    }
}
