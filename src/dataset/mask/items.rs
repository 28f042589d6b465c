//! One item of the `rulings` task: whether it can be made, and its rows.

use chrono::NaiveDate;

use super::masker::{MaskedReasoning, Masker};
use super::reasoning::Reasoning;
use super::spans::Mask;
use super::{gold, tier};
use crate::dataset::split;
use crate::law::article::Article;
use crate::law::citation::Mention;
use crate::law::unit::Unit;
use crate::tables::items::{MaskKind, MaskRow, MaskedItemId, MaskedRulingRow, item_hash};
use crate::tables::rulings::RulingRow;
use crate::text::spans::CodePoints;

/// Why a ruling gives no item for an article.
#[derive(Debug, thiserror::Error)]
pub enum UnfitItem {
    #[error("the ruling has no date or no reasoning")]
    Incomplete,
    #[error("it is rejected too")]
    Rejected,
    #[error("it lacks a mask of the kind {0}")]
    Unmasked(MaskKind),
    #[error("`{0}` would give the article away")]
    Leak(String),
}

/// An item's row of `masked_rulings`, and its rows of `masks`.
pub struct ItemRows {
    pub item: MaskedRulingRow,
    pub masks: Vec<MaskRow>,
}

/// A masked reasoning that can be an item, of either tier.
struct FitItem<'a> {
    reasoning: Reasoning<'a>,
    /// The day of the ruling.
    day: NaiveDate,
    masked: MaskedReasoning,
}

/// Masks a ruling for an article, only to see whether that gives an item.
pub fn check(masker: &Masker, ruling: &RulingRow, article: &Article) -> Result<(), UnfitItem> {
    let mentions = masker.mentions_in(ruling);
    mask_fitly(masker, ruling, &mentions, article)?;
    Ok(())
}

/// Whether a ruling gives a strict item for an article with no help from a maintainer or a reviewer. Those are
/// left out so that their work never changes which items there are.
pub fn is_strict_unaided(masker: &Masker, ruling: &RulingRow, article: &Article) -> bool {
    let mentions = masker.mentions_in(ruling);
    let Ok(FitItem { reasoning, masked, .. }) = mask_fitly(masker, ruling, &mentions, article) else { return false };
    masker.suspicions(ruling, &reasoning, article, &masked.unaided_masks).is_empty()
}

/// Masks a ruling for an article, and finds the text that the item expects.
pub fn rows(masker: &Masker, ruling: &RulingRow, article: &Article) -> Result<ItemRows, UnfitItem> {
    let mentions = masker.mentions_in(ruling);
    let FitItem { reasoning, day, masked } = mask_fitly(masker, ruling, &mentions, article)?;
    let units = cited_units(&reasoning, article);
    let gold = gold::find(&reasoning, article, &units, masker.statutes, day);
    let likelier = gold.readings.first();
    let other = gold.readings.get(1);
    let id = MaskedItemId { ruling_id: &ruling.id, article }.to_string();
    let masks = mask_rows(&id, &masked.masks, reasoning.text);
    let provision_text = likelier.and_then(|reading| reading.text());
    let verdicts = masker.reviews.standing(&id, &item_hash(&masked.text, provision_text));
    let loose_reasons = tier::loose_reasons(&masker.suspicions(ruling, &reasoning, article, &masked.masks), &verdicts);
    let item = MaskedRulingRow {
        id,
        ruling_id: ruling.id.to_string(),
        act: article.act.clone(),
        article: article.number.to_string(),
        area: masker.registry.area_of(&article.act),
        court_level: ruling.court_level,
        law_date: day,
        masked_text: masked.text,
        provision_text: provision_text.map(String::from),
        cited_text: likelier.and_then(|reading| gold::cited_text(reading, &units, day)),
        other_text: other.and_then(|reading| reading.text()).map(String::from),
        other_cited_text: other.and_then(|reading| gold::cited_text(reading, &units, day)),
        wording: gold.certainty,
        version_id: likelier.map(|reading| reading.print.id.clone()),
        units,
        split: Some(split::of(&ruling.id)),
        tier: Some(tier::tier_with(&loose_reasons)),
        loose_reasons: Some(loose_reasons),
    };
    Ok(ItemRows { item, masks })
}

fn mask_fitly<'a>(
    masker: &Masker,
    ruling: &'a RulingRow,
    mentions: &'a [Mention],
    article: &Article,
) -> Result<FitItem<'a>, UnfitItem> {
    let reasoning = Reasoning::of(ruling, mentions).ok_or(UnfitItem::Incomplete)?;
    let day = ruling.date.ok_or(UnfitItem::Incomplete)?;
    if masker.edits.is_rejected(&ruling.id, article) {
        return Err(UnfitItem::Rejected);
    }
    let masked = masker.mask(&ruling.id, &reasoning, article);
    if let Some(kind) = MaskKind::ALL.into_iter().find(|&kind| !masked.has_mask_of(kind)) {
        return Err(UnfitItem::Unmasked(kind));
    }
    if let Some(words) = masked.leak {
        return Err(UnfitItem::Leak(words));
    }
    Ok(FitItem { reasoning, day, masked })
}

/// The units of the article that the reasoning cites, in the statute's order and each once.
fn cited_units(reasoning: &Reasoning, article: &Article) -> Vec<Unit> {
    let citations = reasoning.mentions.iter().map(|mention| &mention.citation);
    let mut units: Vec<Unit> = citations.filter(|cited| article.holds(cited)).map(|cited| cited.unit.clone()).collect();
    units.sort();
    units.dedup_by(|a, b| a.is_same(b));
    units
}

fn mask_rows(item_id: &str, masks: &[Mask], ruling_text: &str) -> Vec<MaskRow> {
    let mut offsets = CodePoints::new(ruling_text);
    let mut rows = Vec::new();
    for mask in masks {
        rows.push(MaskRow {
            item_id: item_id.to_owned(),
            kind: mask.kind,
            start: offsets.at(mask.span.start),
            end: offsets.at(mask.span.end),
            method: mask.method,
            similarity: mask.similarity,
        });
    }
    rows
}
