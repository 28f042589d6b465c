//! One ruling masked for one article, for a maintainer to look at.

use anyhow::{Context, Result, anyhow};
use serde::Serialize;

use super::edits::{StaleQuotation, ruling_id};
use super::masker::Masker;
use super::reasoning::Reasoning;
use super::spans::Mask;
use crate::config::BuildConfig;
use crate::law::article::Article;
use crate::tables::items::{MaskKind, MaskMethod};
use crate::tables::publish::Tables;
use crate::text::spans::CodePoints;

/// What masking would do to a reasoning, whether or not the result would be chosen as an item.
pub struct MaskPreview {
    pub article: Article,
    /// Whether a print in the workspace has the article. If none does, only its citations are hidden.
    pub is_article_held: bool,
    pub is_article_cited: bool,
    /// The reasoning as a model would see it.
    pub masked_text: String,
    /// The whole reasoning, in order.
    pub pieces: Vec<ReasoningPiece>,
    /// The words that still give the article away.
    pub leak: Option<String>,
    /// What is wrong with the maintainer's `[[span]]` entries.
    pub stale_quotations: Vec<StaleQuotation>,
}

/// A stretch of a reasoning that is all visible, or is one mask.
pub enum ReasoningPiece {
    Visible(String),
    Hidden(HiddenSpan),
}

/// A mask with the words that it hides. The fields are in the order of the keys in `mask --json`.
#[derive(Serialize)]
pub struct HiddenSpan {
    /// In code points of the ruling's text, exclusive.
    pub end: u32,
    pub kind: MaskKind,
    pub method: MaskMethod,
    /// For a passage that was found, the share of its roots that the article has.
    pub similarity: Option<f64>,
    pub start: u32,
    pub text: String,
}

/// Masks a ruling of the tables, named by its id or address, for an article such as `art. 6 k.c.`.
pub fn preview(tables: &Tables, config: &BuildConfig, typed_ruling: &str, typed_article: &str) -> Result<MaskPreview> {
    let id = ruling_id(typed_ruling);
    let ruling = tables.ruling(&id)?.with_context(|| format!("there is no ruling `{id}`; add or fetch it first"))?;
    let statutes = tables.statutes()?;
    let masker = Masker::new(&config.masks, &config.registry, &statutes)?;
    let article = Article::typed(typed_article, &config.registry, |cited| statutes.resolve(cited));
    let article = article.map_err(|why| anyhow!(why))?;
    let mentions = masker.mentions_in(&ruling);
    let reasoning = Reasoning::of(&ruling, &mentions).with_context(|| format!("the ruling {id} has no reasoning"))?;
    let masked = masker.mask(&id, &reasoning, &article);
    Ok(MaskPreview {
        is_article_held: !masker.wordings(&article).is_empty(),
        is_article_cited: !reasoning.citations_of(&article).is_empty(),
        article,
        masked_text: masked.text,
        pieces: cut_at_masks(&reasoning, &masked.masks),
        leak: masked.leak,
        stale_quotations: masked.stale_quotations,
    })
}

fn cut_at_masks(reasoning: &Reasoning, masks: &[Mask]) -> Vec<ReasoningPiece> {
    let text = reasoning.text;
    let mut offsets = CodePoints::new(text);
    let mut pieces = Vec::new();
    let mut copied_to = reasoning.span.start;
    for mask in masks {
        pieces.push(ReasoningPiece::Visible(text[copied_to..mask.span.start].to_owned()));
        pieces.push(ReasoningPiece::Hidden(HiddenSpan {
            start: offsets.at(mask.span.start),
            end: offsets.at(mask.span.end),
            kind: mask.kind,
            method: mask.method,
            similarity: mask.similarity,
            text: text[mask.span.clone()].to_owned(),
        }));
        copied_to = mask.span.end;
    }
    pieces.push(ReasoningPiece::Visible(text[copied_to..reasoning.span.end].to_owned()));
    pieces
}
