//! What the tasks that ask for a provision share: its gold, the marks of a reply's basis and quotation, and the metrics.

use super::cited::CitedBasis;
use super::grade::{Grade, GradingContext, ReplyToGrade};
use super::item::KeyView;
use super::metric::{Metric, MetricGroup};
use super::quotation::{self, QuotationMetrics};
use crate::law::citation::CitedProvision;
use crate::law::verify::diagnosis::{DiagnosedReply, Diagnosis};
use crate::tables::marks::Marks;
use crate::tables::results::Profile;
use crate::tables::scores::{
    ALL_PASS, ANSWER_CORRECT, ARTICLE_CORRECT, BASIS_CORRECT, BASIS_DIAGNOSIS, CITED, INVENTED_LAW, OUTDATED_LAW,
    QUOTATION, QUOTATION_DIAGNOSIS, QUOTATION_SOURCE,
};
use crate::text::option_letter::OptionLetter;
use crate::text::words::Words;

/// The caveat of our own versions of PolishLawLLM-Benchmark's two tasks.
pub const NOT_COMPARABLE: &str = "These figures are not comparable with PolishLawLLM-Benchmark's published ones.";

/// The provisions that a reply should name and quote.
pub struct ProvisionGold {
    /// The provisions that a reply may name, the main one first.
    pub citations: Vec<CitedProvision>,
    pub basis_rule: BasisRule,
    /// Each text that counts as the right quotation.
    pub quotations: Vec<String>,
    /// The one of them to show.
    pub text: Option<String>,
    /// The print whose articles give words their weight.
    pub print_id: Option<String>,
}

/// Which of the right provisions a reply must name. Under either rule it may name no other.
#[derive(Clone, Copy)]
pub enum BasisRule {
    TheFirst,
    AnyOne,
}

impl BasisRule {
    /// `is_same` says what makes two provisions the same. The result is `None` if there is no first provision to name.
    fn is_met<T>(self, cited: &[T], right: &[T], is_same: impl Fn(&T, &T) -> bool) -> Option<bool> {
        let names_enough = match self {
            Self::TheFirst => {
                let first = right.first()?;
                cited.iter().any(|named| is_same(named, first))
            }
            Self::AnyOne => !cited.is_empty(),
        };
        let names_no_other = cited.iter().all(|named| right.iter().any(|right| is_same(named, right)));
        Some(names_enough && names_no_other)
    }
}

impl ProvisionGold {
    pub fn key_view(&self) -> KeyView<'_> {
        KeyView {
            citations: &self.citations,
            quotations: &self.quotations,
            provision_text: self.text.as_deref(),
            ..KeyView::default()
        }
    }

    /// Marks the basis and the quotation, and the letter too if the item has `right_letters`.
    pub fn grade(
        &self,
        context: &GradingContext,
        reply: &ReplyToGrade,
        right_letters: Option<&[OptionLetter]>,
    ) -> Grade {
        let parsed = reply.parsed();
        let basis = CitedBasis::read(&parsed.basis, &context.law);
        let cited = &basis.distinct;
        let answer_correct = right_letters.map(|right| parsed.chooses_one_of(right));
        let basis_correct = self.basis_rule.is_met(cited, &self.citations, CitedProvision::is_same_provision);
        let article_correct = self.basis_rule.is_met(cited, &self.citations, CitedProvision::is_same_article);

        let mut marks = Marks::default();
        marks.set(CITED, basis.listed);
        marks.set(QUOTATION, parsed.stored_quotation());
        marks.set(ANSWER_CORRECT, answer_correct);
        marks.set(BASIS_CORRECT, basis_correct);
        marks.set(ARTICLE_CORRECT, article_correct);
        let quotation = self.best_match(context, &parsed.quotation);
        if let Some(metrics) = quotation {
            metrics.add_to(&mut marks);
            marks.set(ALL_PASS, metrics.is_exact() && answer_correct != Some(false) && basis_correct == Some(true));
        }
        if let Some(day) = reply.item.input.law_date {
            let case = DiagnosedReply {
                day,
                right: &self.citations,
                right_texts: &self.quotations,
                cited,
                quotation: &parsed.quotation,
            };
            let is_exact = quotation.map(|metrics| metrics.is_exact());
            add_diagnosis(Diagnosis::of(&context.law, &case, basis_correct, is_exact), &mut marks);
        }
        Grade {
            is_readable: if right_letters.is_some() { parsed.letter.is_some() } else { !cited.is_empty() },
            is_cut_short: parsed.is_cut_short || basis.is_cut_short,
            answer: parsed.letter.map(|letter| letter.to_string()),
            remark: basis.remark,
            marks,
            omitted_parts: parsed.omitted_parts(),
            named_parts: parsed.named_parts,
        }
    }

    /// The metrics against whichever right text `quoted` matches best; `None` if the item has none.
    fn best_match(&self, context: &GradingContext, quoted: &str) -> Option<QuotationMetrics> {
        let weights = context.word_weights_in(self.print_id.as_deref()?)?;
        let quoted = quotation::words(quoted, context.profile);
        let against = |right: &Words| QuotationMetrics::of_words(&quoted, right, Some(weights), context.profile);
        let matches = self.quotations.iter().map(|right| match context.profile {
            Profile::Default => against(context.law.studied(right).passage().words()),
            Profile::Reference => against(&quotation::words(right, Profile::Reference)),
        });
        matches.max_by(|first, second| first.total().total_cmp(&second.total()))
    }
}

fn add_diagnosis(diagnosis: Diagnosis, marks: &mut Marks) {
    marks.set(BASIS_DIAGNOSIS, diagnosis.basis);
    marks.set(QUOTATION_DIAGNOSIS, diagnosis.quotation);
    marks.set(QUOTATION_SOURCE, diagnosis.source);
    marks.set(INVENTED_LAW, diagnosis.is_invented);
    marks.set(OUTDATED_LAW, diagnosis.is_outdated);
}

pub const BASIS: Metric = Metric::rate(
    "basis_correct",
    "basis",
    "It names the right provision, down to its paragraph and point, and no wrong one.",
    |score| score.basis_correct,
);

pub const ARTICLE: Metric =
    Metric::rate("article_correct", "article", "It names the right act and article, and no wrong one.", |score| {
        score.article_correct
    });

pub const EVERY_MARK: Metric = Metric::rate(
    "all_pass",
    "all-pass",
    "Every mark is earned and the quotation is exact. Nearly right earns nothing.",
    |score| score.all_pass,
);

/// How close the quotation is to the provision.
pub const QUOTATION_METRICS: [Metric; 4] = [
    Metric::rate("exact_match", "exact", "The quotation has exactly the provision's words.", |score| {
        score.exact_match.map(|value| value == 1.0)
    })
    .in_group(MetricGroup::Quotation),
    Metric::mean(
        "rouge_n",
        "ROUGE-N",
        "The mean F1 of the words, pairs and triples that the quotation shares with the provision.",
        |score| score.rouge_n,
    )
    .in_group(MetricGroup::Quotation),
    Metric::mean("rouge_n_tfidf", "TF-IDF", "The same, with a word that is rare in the act weighing more.", |score| {
        score.rouge_n_tfidf
    })
    .in_group(MetricGroup::Quotation),
    Metric::mean(
        "rouge_w",
        "ROUGE-W",
        "The F1 of the longest common subsequence, with unbroken runs weighing more.",
        |score| score.rouge_w,
    )
    .in_group(MetricGroup::Quotation),
];

/// How often a reply states law that is not in force.
pub const FAULT_METRICS: [Metric; 2] = [
    Metric::rate(
        "invented_law",
        "invented law",
        "Of the replies that cite or quote law that can be checked, those with a provision that does not exist, or a quotation that changes its rule or follows no provision.",
        |score| score.invented_law,
    )
    .in_group(MetricGroup::Faults),
    Metric::rate(
        "outdated_law",
        "outdated law",
        "Of the same replies, those with a repealed provision or an earlier wording.",
        |score| score.outdated_law,
    )
    .in_group(MetricGroup::Faults),
];

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_basis_needs_the_first_provision_or_any_and_never_another() {
        let verdicts = |cited: &[u32], right: &[u32]| {
            [BasisRule::TheFirst, BasisRule::AnyOne].map(|rule| rule.is_met(cited, right, u32::eq))
        };
        assert_eq!(verdicts(&[2, 1], &[1, 2]), [Some(true), Some(true)]);
        assert_eq!(verdicts(&[2], &[1, 2]), [Some(false), Some(true)]);
        assert_eq!(verdicts(&[1, 3], &[1, 2]), [Some(false), Some(false)]);
        assert_eq!(verdicts(&[], &[1]), [Some(false), Some(false)]);
        assert_eq!(verdicts(&[1], &[]), [None, Some(false)]);
    }
}
