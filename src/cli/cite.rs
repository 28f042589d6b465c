//! Prints `cite`: the citations in the text on stdin, or in each of its JSON lines.

use std::io::{Read, Write};

use anyhow::{Context, Result};
use serde::Deserialize;

use super::json_lines::answer_each_line;
use crate::commands::verifying::blaming_input;
use crate::commands::{self, Outcome};
use crate::law::act::ActRef;
use crate::law::verify::limits::MOST_TEXT_BYTES;
use crate::library::{CitationInText, ensure_text_fits};
use crate::text::decode;
use crate::text::display::printable;
use crate::workspace::Workspace;

#[derive(Deserialize)]
struct InputLine {
    /// Null counts as no text, but the field must be there.
    #[serde(alias = "Text", alias = "TEXT", deserialize_with = "Option::deserialize")]
    text: Option<String>,
}

/// Prints a line for each citation: its start and end, unit, act and words, parted by tabs.
pub fn print_citations(workspace: &Workspace, out: &mut impl Write) -> Result<Outcome> {
    let law = commands::verifying::law_to_cite_once(workspace)?;
    let text = read_text(std::io::stdin().lock()).context("stdin")?;
    for citation in law.cite(&text).map_err(|error| blaming_input(error, "stdin"))?.citations {
        let CitationInText { act, act_name, start, end, unit, words, .. } = citation;
        let act = act.or(act_name).unwrap_or_else(|| ActRef::Unnamed.to_string());
        writeln!(out, "{start}\t{end}\t{unit}\t{}\t{}", as_cell(&act), as_cell(&words))?;
    }
    Ok(Outcome::Done)
}

/// Answers each line that is not blank before it reads the next. A line that cannot be read fails the command.
pub fn answer_json_lines(workspace: &Workspace, out: &mut impl Write) -> Result<Outcome> {
    let law = commands::verifying::law_to_cite_often(workspace)?;
    answer_each_line("an object with `text`", "citations", out, |InputLine { text }| {
        Ok(law.cite(&text.unwrap_or_default())?)
    })
}

fn read_text(input: impl Read) -> Result<String> {
    let mut bytes = Vec::new();
    input.take(MOST_TEXT_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    ensure_text_fits(bytes.len())?;
    Ok(decode(&bytes)?.into_owned())
}

/// The words with single spaces between them, so that no tab or line break parts them.
fn as_cell(words: &str) -> String {
    printable(&words.split_whitespace().collect::<Vec<_>>().join(" "))
}
