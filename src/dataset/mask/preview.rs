//! One ruling masked for one article, for a maintainer to look at.

use anyhow::{Context, Result, anyhow};
use serde_json::{Value, json};

use super::edits::ruling_id;
use super::reasoning::Reasoning;
use super::{Masker, spans};
use crate::config::Config;
use crate::law::article::Article;
use crate::tables::items::MaskKind;
use crate::tables::publish::Tables;
use crate::text::display::printable;
use crate::text::spans::CodePoints;

#[derive(Debug, Clone, Copy)]
pub enum Style {
    Json,
    Brackets,
    Colour,
}

/// The text to print, and how many of the maintainer's spans are stale.
pub fn preview(
    tables: &Tables,
    config: &Config,
    ruling: &str,
    citation: &str,
    style: Style,
) -> Result<(String, usize)> {
    let id = ruling_id(ruling);
    let ruling = tables.ruling(&id)?.with_context(|| format!("there is no ruling `{id}`; add or fetch it first"))?;
    let statutes = tables.statutes()?;
    let masker = Masker::new(&config.masks, &config.registry, &statutes)?;
    let article = Article::typed(citation, &config.registry, |it| statutes.resolve(it)).map_err(|why| anyhow!(why))?;
    let mentions = masker.mentions(&ruling);
    let reasoning = Reasoning::of(&ruling, &mentions).with_context(|| format!("the ruling {id} has no reasoning"))?;
    let masked = masker.mask(&id, &reasoning, &article);

    if masker.wordings(&article).is_empty() {
        tracing::warn!("no print in the workspace has {article}, so only its citations are hidden");
    }
    if reasoning.citations_of(&article).is_empty() {
        tracing::warn!("the reasoning does not cite {article}");
    }
    masked.leak.iter().for_each(|words| tracing::warn!("`{words}` would give the article away"));
    masked.stale.iter().for_each(|fault| tracing::error!("masks.toml: {fault}"));

    let words = |mask: &spans::Mask| &reasoning.text[mask.span.clone()];
    let text = match style {
        Style::Json => {
            let mut offsets = CodePoints::new(reasoning.text);
            let describe = |mask: &spans::Mask| {
                json!({"kind": mask.kind, "start": offsets.at(mask.span.start), "end": offsets.at(mask.span.end),
                       "text": words(mask), "method": mask.method, "similarity": mask.similarity})
            };
            json!({"masked_text": masked.text, "masks": masked.masks.iter().map(describe).collect::<Value>()})
                .to_string()
        }
        Style::Brackets | Style::Colour => {
            let marked =
                printable(&spans::apply(&reasoning, &masked.masks, |mask| format!("⟦{}: {}⟧", mask.kind, words(mask))));
            if matches!(style, Style::Colour) { coloured(&marked) } else { marked }
        }
    };
    Ok((text, masked.stale.len()))
}

/// Citations in red and content in yellow.
fn coloured(marked: &str) -> String {
    let paint = |text: String, (kind, colour): (MaskKind, u8)| {
        text.replace(&format!("⟦{kind}"), &format!("\x1b[1;{colour}m⟦{kind}"))
    };
    [(MaskKind::Article, 31), (MaskKind::Content, 33)].into_iter().fold(marked.replace('⟧', "⟧\x1b[0m"), paint)
}
