//! The citations in any text.

use std::io::{Read, Write};

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::{Value, json};

use super::limits::{MOST_TEXT_MIB, ensure_text_fits};
use crate::law::citation::{MOST_CITATIONS, Mention, in_prose};
use crate::law::registry::Registry;
use crate::law::statutes::Statutes;
use crate::text::display::printable;
use crate::text::lines::{self, Lines};
use crate::text::spans::Composed;
use crate::text::{decode, shortened};

/// Room for the longest text with each Polish letter escaped.
const MOST_LINE_MIB: usize = 4 * MOST_TEXT_MIB;
/// Of a citation's words, which each member of a range repeats. No citation with its act's title has as many.
const MOST_CHARACTERS_SHOWN: usize = 1_000;

/// Prints a line for each citation: its start and end, unit, act and words, parted by tabs.
pub fn text(input: impl Read, out: &mut impl Write, registry: &Registry, statutes: &Statutes) -> Result<()> {
    let composed = Composed::of(&read_text(input).context("stdin")?);
    let one_line = |words: &str| printable(&words.split_whitespace().collect::<Vec<_>>().join(" "));
    for Mention { citation, span, .. } in
        in_prose(&composed.text, registry, statutes, MOST_CITATIONS).context("stdin")?
    {
        let start = composed.original_offset(span.start);
        let end = composed.original_offset(span.end);
        let act = one_line(&citation.act.to_string());
        let words = one_line(&shortened(&composed.text[span], MOST_CHARACTERS_SHOWN));
        writeln!(out, "{start}\t{end}\t{}\t{act}\t{words}", citation.unit)?;
    }
    Ok(())
}

fn read_text(input: impl Read) -> Result<String> {
    let mut bytes = Vec::new();
    input.take((MOST_TEXT_MIB << 20) as u64 + 1).read_to_end(&mut bytes)?;
    ensure_text_fits(bytes.len())?;
    Ok(decode(&bytes)?.into_owned())
}

/// Answers each line that is not blank before it reads the next, and gives the number that could not be read.
pub fn json_lines(input: impl Read, out: &mut impl Write, registry: &Registry, statutes: &Statutes) -> Result<usize> {
    let mut lines = Lines::new(input, MOST_LINE_MIB);
    let mut failures = 0;
    while let Some(line) = lines.read()? {
        let answer = match citations_in(&line, registry, statutes) {
            Ok(None) => continue,
            Ok(Some(citations)) => json!({"citations": citations}),
            Err(error) => {
                tracing::error!("line {}: {error:#}", line.number);
                failures += 1;
                json!({"citations": null, "error": format!("{error:#}")})
            }
        };
        writeln!(out, "{answer}")?;
        out.flush()?;
    }
    Ok(failures)
}

/// `None` for a blank line.
fn citations_in(line: &lines::Line, registry: &Registry, statutes: &Statutes) -> Result<Option<Value>> {
    #[derive(Deserialize)]
    struct Line {
        /// Null counts as no text, but the field must be there.
        #[serde(alias = "Text", alias = "TEXT", deserialize_with = "Option::deserialize")]
        text: Option<String>,
    }
    let Some(Line { text }) = line.json("an object with `text`")? else { return Ok(None) };
    let text = text.unwrap_or_default();
    ensure_text_fits(text.len())?;
    let composed = Composed::of(&text);
    let describe = |Mention { citation, span, is_inferred, .. }: Mention| {
        json!({"act": citation.act.id(), "unit": citation.unit, "start": composed.original_offset(span.start),
               "end": composed.original_offset(span.end), "inferred": is_inferred})
    };
    Ok(Some(in_prose(&composed.text, registry, statutes, MOST_CITATIONS)?.into_iter().map(describe).collect()))
}
