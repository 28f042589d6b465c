//! What the tasks that ask for a provision share: reading a reply's citations, and marking its quotation.

use std::collections::HashMap;
use std::sync::OnceLock;

use anyhow::Result;

use super::quotation::{self, Metrics};
use super::{Gold, Measure, Scale};
use crate::config::Config;
use crate::law::citation::{self, Citation};
use crate::law::registry::Registry;
use crate::law::statutes::Statutes;
use crate::law::unit::Level;
use crate::tables::publish::Tables;
use crate::tables::results::{Outcome, Profile, ScoreRow};
use crate::text::idf::Idf;
use crate::workspace::Workspace;

pub struct Marker {
    registry: Registry,
    statutes: Statutes,
    profile: Profile,
    /// By print, each made when first needed.
    idfs: HashMap<String, OnceLock<Idf>>,
}

impl Marker {
    pub fn load(workspace: &Workspace, tables: &Tables, profile: Profile) -> Result<Self> {
        let statutes = tables.statutes()?;
        let idfs = statutes.prints().map(|print| (print.id.clone(), OnceLock::new())).collect();
        Ok(Self { registry: Config::load(workspace)?.registry, statutes, profile, idfs })
    }

    pub fn citations(&self, basis: &str) -> Vec<Citation> {
        citation::parse(basis, &self.registry).into_iter().map(|it| self.statutes.resolve(it)).collect()
    }

    /// Against whichever right text `quoted` matches best. `None` if the item has none.
    pub fn quotation(&self, gold: &Gold, quoted: &str) -> Option<Metrics> {
        let print = self.statutes.prints().find(|print| Some(&print.id) == gold.version_id.as_ref())?;
        let idf = self.idfs[&print.id].get_or_init(|| {
            let articles =
                print.provisions.iter().filter(|it| it.unit.level() == Level::Article && it.covers(print.as_of));
            quotation::idf(articles.filter_map(|article| article.full_text.as_deref()), self.profile)
        });
        let metrics = gold.quotations.iter().map(|right| Metrics::of(quoted, right, Some(idf), self.profile));
        metrics.max_by(|a, b| a.total().total_cmp(&b.total()))
    }
}

pub fn outcome(is_cut_short: bool, has_answer: bool) -> Outcome {
    match (is_cut_short, has_answer) {
        (true, _) => Outcome::Truncated,
        (false, true) => Outcome::Answered,
        (false, false) => Outcome::Unreadable,
    }
}

/// A metric's name, and its value in one row.
pub type Column = (&'static str, fn(&ScoreRow) -> Option<f64>);

pub const ANSWER: Column = ("answer_correct", |row| row.answer_correct.map(f64::from));
pub const BASIS: Column = ("basis_correct", |row| row.basis_correct.map(f64::from));
pub const ARTICLE: Column = ("article_correct", |row| row.article_correct.map(f64::from));
const WITH_TEXT: [Column; 5] = [
    ("all_pass", |row| row.all_pass.map(f64::from)),
    ("exact_match", |row| row.exact_match),
    ("rouge_n", |row| row.rouge_n),
    ("rouge_n_tfidf", |row| row.rouge_n_tfidf),
    ("rouge_w", |row| row.rouge_w),
];

/// The means of the `leading` columns, and then of those that need the provision's text.
pub fn means(leading: &[Column], scores: &[&ScoreRow]) -> Vec<Measure> {
    let mean =
        |(metric, value): &Column| Measure::mean(metric, Scale::Share, scores.iter().filter_map(|row| value(row)));
    leading.iter().chain(&WITH_TEXT).map(mean).collect()
}
