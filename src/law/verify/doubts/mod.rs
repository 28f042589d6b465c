//! Whether a sentence with no quotation marks says what the provision that it cites does.
//!
//! There are three tests: its `figures`, its `negation`, and whether it states the rule of an `other_article`.
//! None understands the sentence, so each stays silent unless the words leave little room, and gives only a doubt.

mod facts;
mod figures;
mod negation;
mod other_article;
mod provisions;
mod rule_index;
mod worded;

use chrono::NaiveDate;

use self::figures::FigureCheck;
use self::provisions::{CitedRule, WordedProvisions};
pub(super) use self::rule_index::RuleIndexes;
use self::worded::Worded;
use super::Corpus;
use super::claims::{Claim, claims};
use super::doubt::{Doubt, DoubtKind};
use super::findings::Finding;
use super::prepared::PreparedText;
use crate::law::verdict::Verdict;

/// A claim beside the provisions that it cites.
struct ClaimComparison<'a> {
    provisions: &'a WordedProvisions<'a>,
    claim: Worded,
    is_stated: bool,
    /// The provisions that it is put forward for, in the order of the text.
    cited: Vec<CitedRule>,
    /// The sentence's other provisions, which may account for its words.
    rivals: Vec<CitedRule>,
}

impl<'a> ClaimComparison<'a> {
    /// `None` if the words may be those of a provision that is not at hand.
    fn of(claim: &Claim, text: &PreparedText, provisions: &'a WordedProvisions<'a>) -> Option<Self> {
        let rule = |mention: usize| provisions.rule(&text.mentions[mention].citation);
        Some(Self {
            cited: claim.mentions.clone().map(rule).collect::<Option<_>>()?,
            rivals: claim.rivals.iter().copied().map(rule).collect::<Option<_>>()?,
            provisions,
            claim: Worded::of(claim.words.clone()),
            is_stated: claim.is_stated,
        })
    }

    fn cited_and_rivals(&self) -> impl Iterator<Item = &CitedRule> {
        self.cited.iter().chain(&self.rivals)
    }
}

impl Corpus {
    /// Notes in `findings`, which are those of `text`, each doubt and each figure that proves true.
    pub(super) fn raise_doubts(&self, text: &PreparedText, day: NaiveDate, findings: &mut [Finding]) {
        let provisions = WordedProvisions::on(self, day);
        for claim in claims(text) {
            let first_from = |mention: usize| findings.partition_point(|finding| finding.mention < mention);
            let own = first_from(claim.mentions.start)..first_from(claim.mentions.end);
            if own.len() == claim.mentions.len() {
                examine(&claim, text, &provisions, &mut findings[own]);
            }
        }
    }
}

/// `findings` are those of the claim's own citations.
fn examine(claim: &Claim, text: &PreparedText, provisions: &WordedProvisions, findings: &mut [Finding]) {
    if findings.iter().any(|finding| finding.evidence.verdict != Verdict::Ok) {
        return;
    }
    let Some(comparison) = ClaimComparison::of(claim, text, provisions) else { return };
    let figure_doubt = match comparison.check_figures() {
        FigureCheck::Differs(position, kind) => Some((position, kind)),
        FigureCheck::TrueOf(positions) => {
            positions.into_iter().for_each(|position| findings[position].has_true_figure = true);
            None
        }
    };
    if findings.iter().any(|finding| provisions.law.reason_not_to_blame(finding, text, provisions.day).is_some()) {
        return;
    }
    // A true quotation or figure shows that the citation is the one meant, and a guessed act may be the wrong one.
    let is_meant = |finding: &Finding| finding.evidence.is_quoted || finding.has_true_figure;
    let may_be_other = findings.iter().all(|it| !is_meant(it) && !text.mentions[it.mention].is_inferred);
    let other_article = || if may_be_other { comparison.other_article().map(|kind| (0, kind)) } else { None };
    if let Some((position, kind)) = figure_doubt.or_else(other_article).or_else(|| comparison.turned_negation()) {
        let finding = &mut findings[position];
        finding.doubt = Some(Doubt { kind, place: text.place(&claim.span) });
        finding.evidence.is_doubted = true;
        finding.has_true_figure = false;
    }
}
