//! The `mask` command: shows what would be hidden of one ruling for one article.

use std::io::{IsTerminal, Write};

use anyhow::Result;
use serde::Serialize;

use crate::commands::{self, Outcome};
use crate::config::BuildConfig;
use crate::dataset::mask::preview::{HiddenSpan, MaskPreview, ReasoningPiece, preview};
use crate::tables::items::MaskKind;
use crate::text::display::printable;
use crate::workspace::Workspace;

const BOLD_RED: &str = "\x1b[1;31m";
const BOLD_YELLOW: &str = "\x1b[1;33m";
const RESET_COLOUR: &str = "\x1b[0m";

/// What `mask --json` prints.
#[derive(Serialize)]
struct MaskJson<'a> {
    masked_text: &'a str,
    masks: Vec<&'a HiddenSpan>,
}

/// Prints the masked reasoning. It fails if one of the item's `[[span]]` entries is stale.
pub fn run(workspace: &Workspace, ruling: &str, article: &str, is_json: bool, out: &mut impl Write) -> Result<Outcome> {
    let tables = commands::current_tables(workspace)?;
    let preview = preview(&tables, &BuildConfig::load(workspace)?, ruling, article)?;
    log_faults(&preview);
    let text = if is_json {
        json_of(&preview)?
    } else if wants_colour() {
        coloured(&bracketed(&preview))
    } else {
        bracketed(&preview)
    };
    writeln!(out, "{text}")?;
    Ok(Outcome::with_failures(preview.stale_quotations.len()))
}

fn log_faults(preview: &MaskPreview) {
    let article = &preview.article;
    if !preview.is_article_held {
        tracing::warn!("no print in the workspace has {article}, so only its citations are hidden");
    }
    if !preview.is_article_cited {
        tracing::warn!("the reasoning does not cite {article}");
    }
    if let Some(words) = &preview.leak {
        tracing::warn!("`{words}` would give the article away");
    }
    for stale in &preview.stale_quotations {
        tracing::error!("masks.toml: {stale}");
    }
}

fn json_of(preview: &MaskPreview) -> Result<String> {
    let mut masks = Vec::new();
    for piece in &preview.pieces {
        if let ReasoningPiece::Hidden(span) = piece {
            masks.push(span);
        }
    }
    Ok(serde_json::to_string(&MaskJson { masked_text: &preview.masked_text, masks })?)
}

/// The reasoning with each hidden span in brackets: `⟦ART: art. 6 k.c.⟧`.
fn bracketed(preview: &MaskPreview) -> String {
    let mut text = String::new();
    for piece in &preview.pieces {
        match piece {
            ReasoningPiece::Visible(words) => text += words,
            ReasoningPiece::Hidden(span) => text += &format!("⟦{}: {}⟧", span.kind, span.text),
        }
    }
    printable(&text)
}

/// Colour goes to a terminal, or anywhere with `CLICOLOR_FORCE`, but never with `NO_COLOR`.
fn wants_colour() -> bool {
    let is_set = |variable: &str| std::env::var_os(variable).is_some_and(|value| !value.is_empty());
    !is_set("NO_COLOR") && (is_set("CLICOLOR_FORCE") || std::io::stdout().is_terminal())
}

/// A bracketed reasoning with its citations in red and its content in yellow.
fn coloured(bracketed: &str) -> String {
    let mut text = bracketed.replace('⟧', &format!("⟧{RESET_COLOUR}"));
    for (kind, colour) in [(MaskKind::Article, BOLD_RED), (MaskKind::Content, BOLD_YELLOW)] {
        text = text.replace(&format!("⟦{kind}"), &format!("{colour}⟦{kind}"));
    }
    text
}
