//! What the tasks that ask for a provision share: reading a reply's citations, marking its quotation, and the metrics.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use super::cited::Cited;
use super::metric::{Formula, Group, Metric, Scale};
use super::quotation::{self, Metrics};
use super::reply::ParsedReply;
use super::{Gold, Grade, Input};
use crate::law::citation::CitedProvision;
use crate::law::unit::Level;
use crate::law::verify::Law;
use crate::law::verify::diagnosis::{Case, Diagnosis};
use crate::tables::results::{Profile, ScoreRow};
use crate::text::idf::Idf;

pub struct Marker {
    pub law: Arc<Law>,
    pub profile: Profile,
    /// By print, each made when first needed.
    idfs: HashMap<String, OnceLock<Idf>>,
}

/// Whether the cited provisions are the right ones, given what makes two the same. `None` if the item has no such mark.
pub type BasisRule = fn(
    cited: &[CitedProvision],
    right: &[CitedProvision],
    is_same: fn(&CitedProvision, &CitedProvision) -> bool,
) -> Option<bool>;

impl Marker {
    pub fn new(law: Arc<Law>, profile: Profile) -> Self {
        let idfs = law.statutes.prints().map(|print| (print.id.clone(), OnceLock::new())).collect();
        Self { law, profile, idfs }
    }

    /// Against whichever right text `quoted` matches best. `None` if the item has none.
    fn quotation(&self, gold: &Gold, quoted: &str) -> Option<Metrics> {
        let print = self.law.statutes.prints().find(|print| Some(&print.id) == gold.version_id.as_ref())?;
        let idf = self.idfs[&print.id].get_or_init(|| {
            let articles =
                print.provisions.iter().filter(|it| it.unit.level() == Level::Article && it.covers(print.as_of));
            quotation::idf(articles.filter_map(|article| article.full_text.as_deref()), self.profile)
        });
        let metrics = gold.quotations.iter().map(|right| Metrics::of(quoted, right, Some(idf), self.profile));
        metrics.max_by(|a, b| a.total().total_cmp(&b.total()))
    }

    /// The marks for the basis and the quotation, and for the letter if the item has options.
    pub fn grade(&self, gold: &Gold, input: &Input, said: &ParsedReply, rule: BasisRule) -> Grade {
        let Cited { distinct: cited, listed, is_cut_short, remark } = Cited::in_basis(&said.basis, &self.law);
        let has_options = !input.choices.is_empty();
        let answer_correct = has_options.then(|| said.letter.is_some_and(|letter| gold.answers.contains(&letter)));
        let basis_correct = rule(&cited, &gold.citations, CitedProvision::is_same_provision);
        let quotation = self.quotation(gold, &said.quotation);
        let is_exact = quotation.map(|metrics| metrics.exact_match == 1.0);
        let diagnose = |day| {
            let case = Case {
                day,
                right: &gold.citations,
                right_texts: &gold.quotations,
                cited: &cited,
                quotation: &said.quotation,
            };
            Diagnosis::of(&self.law, &case, basis_correct, is_exact)
        };
        Grade {
            is_readable: if has_options { said.letter.is_some() } else { !cited.is_empty() },
            is_cut_short: said.is_cut_short || is_cut_short,
            answer: said.letter.map(|letter| letter.to_string()),
            answer_correct,
            basis_correct,
            article_correct: rule(&cited, &gold.citations, CitedProvision::is_same_article),
            quotation,
            all_pass: is_exact.map(|is_exact| is_exact && answer_correct != Some(false) && basis_correct == Some(true)),
            diagnosis: input.law_date.map(diagnose).unwrap_or_default(),
            cited: listed,
            remark,
            ..Grade::default()
        }
    }
}

pub const ANSWER: Metric =
    Metric::rate("answer_correct", "answer", "The reply gives the key's answer.", |row| row.answer_correct);
pub const BASIS: Metric = Metric::rate(
    "basis_correct",
    "basis",
    "It names the right provision, down to its paragraph and point, and no wrong one.",
    |row| row.basis_correct,
);
pub const ARTICLE: Metric =
    Metric::rate("article_correct", "article", "It names the right act and article, and no wrong one.", |row| {
        row.article_correct
    });

const fn overlap(
    name: &'static str,
    label: &'static str,
    meaning: &'static str,
    value: fn(&ScoreRow) -> Option<f64>,
) -> Metric {
    Metric { name, label, meaning, group: Group::Quotation, scale: Scale::SHARE, formula: Formula::Mean(value) }
}

/// The metrics that need the statutes.
pub const WITH_TEXT: [Metric; 7] = [
    Metric::rate(
        "all_pass",
        "all-pass",
        "Every mark is earned and the quotation is exact. Nearly right earns nothing.",
        |row| row.all_pass,
    ),
    Metric {
        group: Group::Quotation,
        ..Metric::rate("exact_match", "exact", "The quotation has exactly the provision's words.", |row| {
            row.exact_match.map(|it| it == 1.0)
        })
    },
    overlap(
        "rouge_n",
        "ROUGE-N",
        "The mean F1 of the words, pairs and triples that the quotation shares with the provision.",
        |row| row.rouge_n,
    ),
    overlap("rouge_n_tfidf", "TF-IDF", "The same, with a word that is rare in the act weighing more.", |row| {
        row.rouge_n_tfidf
    }),
    overlap(
        "rouge_w",
        "ROUGE-W",
        "The F1 of the longest common subsequence, with unbroken runs weighing more.",
        |row| row.rouge_w,
    ),
    Metric {
        group: Group::Faults,
        ..Metric::rate(
            "invented_law",
            "invented law",
            "Of the replies that cite or quote law that can be checked, those with a provision that does not exist or a quotation that no print has.",
            |row| row.invented_law,
        )
    },
    Metric {
        group: Group::Faults,
        ..Metric::rate(
            "outdated_law",
            "outdated law",
            "Of the same replies, those with a repealed provision or an earlier wording.",
            |row| row.outdated_law,
        )
    },
];
