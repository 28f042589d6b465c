//! The citations in any text.

use std::io::{BufRead, Read, Write};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::law::citation::{Mention, in_prose};
use crate::law::registry::Registry;
use crate::law::statutes::Statutes;
use crate::progress::{self, printable};
use crate::text::decode;
use crate::text::spans::Composed;

/// The longest rulings have a few MiB.
const MAX_TEXT_MIB: u64 = 64;

struct Found {
    mention: Mention,
    /// In code points of the text as it was given.
    start: u32,
    end: u32,
    words: String,
}

fn find(text: &str, registry: &Registry, statutes: &Statutes) -> Vec<Found> {
    let composed = Composed::of(text);
    let found = |mention: Mention| Found {
        start: composed.original_offset(mention.span.start),
        end: composed.original_offset(mention.span.end),
        words: composed.text[mention.span.clone()].to_owned(),
        mention,
    };
    in_prose(&composed.text, registry, statutes).into_iter().map(found).collect()
}

/// Prints a line for each citation: its start and end, unit, act and words, parted by tabs.
pub fn text(input: impl Read, out: &mut impl Write, registry: &Registry, statutes: &Statutes) -> Result<()> {
    let mut bytes = Vec::new();
    input.take((MAX_TEXT_MIB << 20) + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= MAX_TEXT_MIB << 20, "the text is longer than {MAX_TEXT_MIB} MiB; use --jsonl");
    let text = decode(&bytes).context("stdin")?;
    let one_line = |words: &str| printable(&words.split_whitespace().collect::<Vec<_>>().join(" "));
    for Found { mention: Mention { citation, .. }, start, end, words } in find(&text, registry, statutes) {
        let act = one_line(&citation.act.to_string());
        writeln!(out, "{start}\t{end}\t{}\t{act}\t{}", citation.unit, one_line(&words))?;
    }
    Ok(())
}

/// Writes a line for each line that is not blank, and gives the number that could not be read.
pub fn json_lines(
    input: impl BufRead,
    out: &mut impl Write,
    registry: &Registry,
    statutes: &Statutes,
) -> Result<usize> {
    let mut failures = 0;
    for (number, line) in (1..).zip(input.split(b'\n')) {
        let answer = match read_line(&line?) {
            Ok(None) => continue,
            Ok(Some(text)) => {
                let describe = |Found { mention: Mention { citation, is_inferred, .. }, start, end, .. }: Found| {
                    json!({"act": citation.act.id(), "unit": citation.unit, "start": start, "end": end,
                           "inferred": is_inferred})
                };
                json!({"citations": find(&text, registry, statutes).into_iter().map(describe).collect::<Value>()})
            }
            Err(error) => {
                progress::error(format_args!("line {number}: {error:#}"));
                failures += 1;
                json!({"citations": null, "error": format!("{error:#}")})
            }
        };
        writeln!(out, "{answer}")?;
    }
    Ok(failures)
}

/// `None` for a blank line.
fn read_line(line: &[u8]) -> Result<Option<String>> {
    #[derive(Deserialize)]
    struct Line {
        /// Null counts as no text, but the field must be there.
        #[serde(alias = "Text", alias = "TEXT", deserialize_with = "Option::deserialize")]
        text: Option<String>,
    }
    ensure!(line.len() as u64 <= MAX_TEXT_MIB << 20, "longer than the limit of {MAX_TEXT_MIB} MiB");
    let line = decode(line)?;
    let parse = || serde_json::from_str::<Line>(&line).context("not an object with `text`");
    (!line.trim().is_empty()).then(|| Ok(parse()?.text.unwrap_or_default())).transpose()
}
