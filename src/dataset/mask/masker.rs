//! Masks one reasoning for one article.

use anyhow::Result;

use super::edits::{MaskEdits, StaleQuotation};
use super::reasoning::Reasoning;
use super::restatement::ArticleRules;
use super::spans::{self, Mask};
use super::suspicion::{self, Draft, RaritiesByAct, Suspicion};
use super::{finding, leak};
use crate::config::masks::MaskSettings;
use crate::dataset::rulings::citations::CitationReader;
use crate::law::article::Article;
use crate::law::citation::Mention;
use crate::law::registry::Registry;
use crate::law::statutes::Statutes;
use crate::store::reviews::Reviews;
use crate::tables::items::MaskKind;
use crate::tables::rulings::RulingRow;

/// Everything that masking needs besides the ruling: the law, `masks.toml` and the reviewers' verdicts.
pub struct Masker<'a> {
    pub(super) registry: &'a Registry,
    pub(super) statutes: &'a Statutes,
    pub(super) settings: &'a MaskSettings,
    pub(super) edits: MaskEdits<'a>,
    pub(super) reviews: &'a Reviews,
    rarities: RaritiesByAct<'a>,
}

/// A reasoning with one article hidden.
pub(super) struct MaskedReasoning {
    /// In order, and none overlaps another.
    pub masks: Vec<Mask>,
    /// The masks before the maintainer's spans were applied.
    pub unaided_masks: Vec<Mask>,
    /// The reasoning with a placeholder for each mask.
    pub text: String,
    /// The words that still give the article away.
    pub leak: Option<String>,
    pub stale_quotations: Vec<StaleQuotation>,
}

impl MaskedReasoning {
    pub fn has_mask_of(&self, kind: MaskKind) -> bool {
        self.masks.iter().any(|mask| mask.kind == kind)
    }
}

impl<'a> Masker<'a> {
    /// Fails if `masks.toml` contradicts itself, or names an act or an article that cannot be told.
    pub fn new(
        settings: &'a MaskSettings,
        registry: &'a Registry,
        statutes: &'a Statutes,
        reviews: &'a Reviews,
    ) -> Result<Self> {
        let edits = MaskEdits::new(settings, registry, statutes)?;
        Ok(Self { registry, statutes, settings, edits, reviews, rarities: RaritiesByAct::new(statutes) })
    }

    /// The citations of a ruling's whole text. One that has too many gets none, and that is reported
    /// when the `citations` table is made.
    pub(super) fn mentions_in(&self, ruling: &RulingRow) -> Vec<Mention> {
        CitationReader::new(self.registry, self.statutes).mentions_in(ruling).unwrap_or_default()
    }

    /// Every wording that any print gives: a court may quote the law of the facts rather than of its own day.
    pub(super) fn wordings(&self, article: &Article) -> Vec<&'a str> {
        let citation = article.citation();
        let readings = self.statutes.history(&citation.act, &citation.unit);
        let mut wordings: Vec<&str> = readings.iter().filter_map(|reading| reading.text()).collect();
        wordings.sort_unstable();
        wordings.dedup();
        wordings
    }

    /// What speaks against the item that these masks make.
    pub(super) fn suspicions(
        &self,
        ruling: &RulingRow,
        reasoning: &Reasoning,
        article: &Article,
        masks: &[Mask],
    ) -> Vec<Suspicion> {
        let rarity = self.rarities.of(&article.act);
        suspicion::find(&Draft::new(ruling, reasoning, article, masks, &self.wordings(article), rarity))
    }

    /// Hides the article's citations and content, applies the maintainer's spans, and looks for a leak.
    pub(super) fn mask(&self, ruling_id: &str, reasoning: &Reasoning, article: &Article) -> MaskedReasoning {
        let wordings = self.wordings(article);
        let unaided_masks = finding::find_masks(reasoning, article, &ArticleRules::of(wordings.iter().copied()));
        let mut masks = unaided_masks.clone();
        let stale_quotations = self.edits.apply(ruling_id, article, reasoning, &mut masks);
        let text = spans::with_placeholders(reasoning, &masks);
        let leak = leak::find(&text, &article.number, &wordings);
        MaskedReasoning { masks, unaided_masks, text, leak, stale_quotations }
    }
}
