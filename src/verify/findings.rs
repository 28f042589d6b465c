//! A verdict on each citation in a text, and on what is quoted from it.

use chrono::NaiveDate;

use super::attribution::{Attribution, Prose};
use super::passage::Passage;
use super::quotations::{quotations, without_markdown};
use super::{Law, Standing};
use crate::law::citation::{Citation, Mention, in_prose};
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
pub struct Finding {
    pub citation: Citation,
    /// In code points.
    pub start: u32,
    pub end: u32,
    pub evidence: Evidence,
    pub wording: Option<Certainty>,
    /// The false quotation, or else the first.
    pub quotation: Option<String>,
    /// The true wording, for a provision in force.
    pub text: Option<String>,
}

impl Law {
    /// References within quoted words of a statute are the statute's own, and get no finding.
    pub fn verify(&self, text: &str, day: NaiveDate) -> Vec<Finding> {
        let composed = Composed::of(text);
        let text = &without_markdown(&composed.text);
        // Lines may be wrapped anywhere. Spaces of the same length keep every offset.
        let flowed = regex!(r"\r?\n(?:[ \t]*\r?\n)*").replace_all(text, |it: &regex::Captures| {
            match it[0].matches('\n').count() {
                1 => " ".repeat(it[0].len()),
                _ => it[0].to_owned(),
            }
        });
        let mentions = in_prose(&flowed, &self.registry, &self.statutes);
        let standings: Vec<Standing> = mentions.iter().map(|mention| self.standing(&mention.citation, day)).collect();
        let finding = |(mention, standing): (&Mention, &Standing)| {
            let (start, end) =
                (composed.original_offset(mention.span.start), composed.original_offset(mention.span.end));
            Some(Finding { start, end, ..self.finding(mention, *standing, day) })
        };
        let mut findings: Vec<Option<Finding>> = mentions.iter().zip(&standings).map(finding).collect();

        let quoted = quotations(&composed.text, text, &mentions);
        for attribution in (Prose { text, mentions: &mentions }).attributions(quoted) {
            let quotation = text[attribution.words.clone()].trim();
            let Some((owners, is_true)) = self.owners(&attribution, quotation, &mentions, &standings, day) else {
                continue;
            };
            for owner in owners {
                let Some(finding) = findings[owner].as_mut().filter(|it| it.evidence.verdict != Verdict::Misquoted)
                else {
                    continue;
                };
                finding.evidence.is_quoted = true;
                if !is_true {
                    (finding.evidence.verdict, finding.quotation) = (Verdict::Misquoted, None);
                }
                finding.quotation.get_or_insert_with(|| quotation.to_owned());
            }
            let [first, last] = [attribution.words.start, attribution.words.end]
                .map(|at| mentions.partition_point(|it| it.span.start < at));
            findings[first..last].fill(None);
        }
        findings.into_iter().flatten().collect()
    }

    fn finding(&self, mention: &Mention, standing: Standing, day: NaiveDate) -> Finding {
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
            text: wording.and_then(|wording| wording.text().or(wording.other_text())).map(Into::into),
        }
    }

    /// The citations in force that a quotation is the words of, or is falsely given as; `None` if it is no statute's.
    fn owners(
        &self,
        attribution: &Attribution,
        quotation: &str,
        mentions: &[Mention],
        standings: &[Standing],
        day: NaiveDate,
    ) -> Option<(Vec<usize>, bool)> {
        let texts_of = |at: usize| match standings[at] {
            Standing::InForce(wording) => Some((at, self.texts(&mentions[at].citation, wording, day))),
            _ => None,
        };
        let mut candidates: Vec<(usize, Vec<String>)> =
            attribution.mentions.iter().copied().filter_map(texts_of).collect();
        let holds = |texts: &[String]| texts.iter().any(|text| Passage::of(text).has_excerpt(quotation));
        if let Some((owner, _)) = candidates.iter().find(|(_, texts)| holds(texts)) {
            return Some((vec![*owner], true));
        }
        let quoted = Passage::of(quotation);
        let shares = candidates.iter().map(|(at, texts)| {
            (*at, texts.iter().map(|text| quoted.share_in(&Passage::of(text), 2)).fold(0.0, f64::max))
        });
        let closest = shares.rev().max_by(|a, b| a.1.total_cmp(&b.1));
        candidates.sort();
        if holds(&[candidates.iter().map(|(_, texts)| texts[0].as_str()).collect::<Vec<_>>().join("\n")]) {
            return Some((candidates.into_iter().map(|(at, _)| at).collect(), true));
        }
        let is_of_no_other = attribution.is_stated && candidates.len() == attribution.mentions.len();
        let is_phrase = quoted.word_count() <= LONGEST_PHRASE && quotation.starts_with(char::is_lowercase);
        match closest {
            Some((owner, share))
                if is_of_no_other || (share >= RESEMBLANCE && (attribution.is_stated || !is_phrase)) =>
            {
                Some((vec![owner], false))
            }
            _ => attribution.is_stated.then_some((Vec::new(), true)),
        }
    }

    /// Each wording that counts. A point of a list is read with the words that open and close the list.
    fn texts(&self, Citation { act, unit, .. }: &Citation, wording: Wording, day: NaiveDate) -> Vec<String> {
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
