//! Reads documents that are text: statutes, rulings, ISAP's records, the Ministry's notices and typed papers.
//! Their parsers are quick, so they need no cache.

use std::ops::Range;
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::exam::typed;
use super::framework::{self, BundleContent};
use super::parse::{DocumentContent, ParsedDocument, typed_contents};
use super::rejection::{OWN_QUESTIONS_HINT, Rejection};
use super::ruling::formats::{self, RulingVersion};
use super::ruling::spool::Spool;
use super::ruling::{SpooledRuling, juddges, pages};
use super::statute;
use crate::sites::{courts, ministry};
use crate::store::saos;
use crate::tables::problems::{Code, Problem};
use crate::text::{decode, json, sheet};

const MIB: usize = 1 << 20;
/// A page of the SAOS dump has about 5 MiB.
const MAX_TEXT_MIB: usize = 64;
/// The longest of a thousand rulings has 0.5 MiB of text.
const MAX_RULING_MIB: usize = 4;
/// A page of the SAOS dump has 100.
const MOST_RULINGS_IN_A_FILE: usize = 20_000;

/// What a text file holds. Rulings are kept apart, as their texts have yet to go to the spool.
#[derive(Serialize, Deserialize)]
pub enum TextContents {
    Rulings(Vec<RulingVersion>),
    Other(Vec<DocumentContent>),
}

/// As `ParsedDocument`, but with the rulings' texts still in it.
pub type ParsedText = Result<(TextContents, Vec<Problem>), Rejection>;

/// A file whose name is a ruling's id is taken for that ruling even if its text has no heading.
pub fn parse(bytes: &[u8], is_named_as_ruling: bool) -> ParsedText {
    let mut problems = Vec::new();
    let contents = contents_of(bytes, is_named_as_ruling, &mut problems)?;
    within_limits(contents, problems)
}

/// Reads some rows of a JuDDGES file.
pub fn parse_rows(path: &Path, rows: Range<usize>) -> ParsedText {
    let mut problems = Vec::new();
    let versions =
        juddges::read(path, rows, &mut problems).map_err(|error| Rejection::unreadable(format!("{error:#}")))?;
    within_limits(TextContents::Rulings(versions), problems)
}

fn within_limits(mut contents: TextContents, mut problems: Vec<Problem>) -> ParsedText {
    if let TextContents::Rulings(versions) = &mut contents {
        for too_long in versions.extract_if(.., |version| version.text_bytes() > MAX_RULING_MIB * MIB) {
            let message = format!("too large: the limit for a ruling's text is {MAX_RULING_MIB} MiB");
            match too_long.id {
                Some(id) => problems.push(Problem::error(Code::BadRuling, message).about(id)),
                None => return Err(Rejection::unreadable(message)),
            }
        }
    }
    Ok((contents, problems))
}

/// Moves the rulings' texts to the spool. It fails only if the spool cannot be written.
pub fn spooled(parsed: ParsedText, spool: &Spool) -> anyhow::Result<ParsedDocument> {
    let parsed = match parsed {
        Ok((TextContents::Rulings(versions), problems)) => {
            let mut contents = Vec::new();
            for version in versions {
                contents.push(DocumentContent::Ruling(SpooledRuling::new(version, spool)?));
            }
            Ok((contents, problems))
        }
        Ok((TextContents::Other(contents), problems)) => Ok((contents, problems)),
        Err(rejection) => Err(rejection),
    };
    Ok(parsed)
}

fn contents_of(bytes: &[u8], is_named_as_ruling: bool, problems: &mut Vec<Problem>) -> Result<TextContents, Rejection> {
    if bytes.len() > MAX_TEXT_MIB * MIB {
        return Err(Rejection::unreadable(format!("too large: the limit for a text file is {MAX_TEXT_MIB} MiB")));
    }
    let Ok(text) = decode(bytes) else {
        return from_polish_excel(bytes, problems);
    };
    match text.trim_start().chars().next() {
        None => Err(Rejection::unreadable("the file is empty")),
        Some('{' | '[') => from_json(&text, problems),
        Some('<') => from_markup(bytes, &text, is_named_as_ruling, problems),
        Some(_) => from_plain_text(&text, is_named_as_ruling, problems),
    }
}

/// Only a typed sheet or key may be in Windows-1250.
fn from_polish_excel(bytes: &[u8], problems: &mut Vec<Problem>) -> Result<TextContents, Rejection> {
    if let Ok(text) = sheet::decode(bytes)
        && let Some(papers) = typed::from_text(&text, problems)?
    {
        return Ok(TextContents::Other(typed_contents(papers)));
    }
    Err(Rejection::unknown("neither a PDF, a DOCX nor UTF-8 text; if it is text or CSV, save it as UTF-8"))
}

fn from_plain_text(
    text: &str,
    is_named_as_ruling: bool,
    problems: &mut Vec<Problem>,
) -> Result<TextContents, Rejection> {
    if let Some(statute) = statute::from_plain_text(text, problems)? {
        return Ok(TextContents::Other(vec![DocumentContent::Statute(statute)]));
    }
    if let Some(papers) = typed::from_text(text, problems)? {
        return Ok(TextContents::Other(typed_contents(papers)));
    }
    match formats::from_plain_text(text, is_named_as_ruling) {
        Some(version) => Ok(TextContents::Rulings(vec![version])),
        None => Err(Rejection::unknown(format!(
            "text that is neither a statute, a ruling with its signature nor a typed sheet or key with a column `number`; {OWN_QUESTIONS_HINT}"
        ))),
    }
}

/// Reads XML or HTML, of which `text` is the decoded `bytes`.
fn from_markup(
    bytes: &[u8],
    text: &str,
    is_named_as_ruling: bool,
    problems: &mut Vec<Problem>,
) -> Result<TextContents, Rejection> {
    if let Some(statute) = statute::from_markup(text, problems)? {
        return Ok(TextContents::Other(vec![DocumentContent::Statute(statute)]));
    }
    let version = match courts::root_of(text).as_deref() {
        Some("xPart") => formats::from_xml(text).map_err(Rejection::unreadable)?,
        Some("judgement" | "error") => {
            let record = courts::parse(bytes, "judgement").map_err(Rejection::unreadable)?;
            formats::from_api_record(record)
        }
        _ => return from_html(text, is_named_as_ruling),
    };
    Ok(TextContents::Rulings(vec![version]))
}

fn from_html(text: &str, is_named_as_ruling: bool) -> Result<TextContents, Rejection> {
    if let Some(version) = pages::from_html(text, is_named_as_ruling).map_err(Rejection::unreadable)? {
        return Ok(TextContents::Rulings(vec![version]));
    }
    if let Ok(page) = ministry::MinistryPage::parse(text)
        && let Some(notice) = page.notice()
    {
        return Ok(TextContents::Other(vec![DocumentContent::Notice(notice)]));
    }
    Err(Rejection::unknown(
        "HTML or XML that is neither a statute, a ruling nor a notice of the list of acts; a failed download often looks like this",
    ))
}

fn from_json(text: &str, problems: &mut Vec<Problem>) -> Result<TextContents, Rejection> {
    let mut values = json::values_in(text).map_err(|error| {
        let fault = if error.is_data() { "too large" } else { "damaged JSON" };
        Rejection::unreadable(format!("{fault}: {error}"))
    })?;
    if values[0].get("ELI").is_some() {
        let record = serde_json::from_value(values.remove(0))
            .map_err(|error| Rejection::unreadable(format!("a damaged record of an act: {error}")))?;
        return Ok(TextContents::Other(vec![DocumentContent::ActRecord(record)]));
    }
    if values[0].get("aplikant_bundle").is_some() {
        let content =
            from_bundle(values.remove(0), problems).map_err(|error| Rejection::unreadable(format!("{error:#}")))?;
        return Ok(TextContents::Other(vec![content]));
    }
    Ok(TextContents::Rulings(from_saos(&values, problems)?))
}

/// Reads the files that `add --format` has bundled into one JSON value.
fn from_bundle(value: Value, problems: &mut Vec<Problem>) -> anyhow::Result<DocumentContent> {
    Ok(match framework::read(&serde_json::from_value(value)?, problems)? {
        BundleContent::Framework(rows) => DocumentContent::Framework(rows),
        BundleContent::OwnQuestions(questions) => DocumentContent::OwnQuestions(questions),
    })
}

fn from_saos(values: &[Value], problems: &mut Vec<Problem>) -> Result<Vec<RulingVersion>, Rejection> {
    let judgments: Vec<&Value> = values.iter().flat_map(saos::judgments).collect();
    if judgments.is_empty() {
        return Err(Rejection::unknown(
            "JSON that is neither from SAOS nor an act's record; a model's replies go to `import`, and another benchmark's files need `add --format`",
        ));
    }
    if judgments.len() > MOST_RULINGS_IN_A_FILE {
        let message = format!("too large: the limit is {MOST_RULINGS_IN_A_FILE} rulings in a file");
        return Err(Rejection::unreadable(message));
    }
    let mut versions = Vec::new();
    for judgment in judgments {
        match formats::from_saos(judgment) {
            Ok(version) => versions.push(version),
            Err(error) => {
                problems.push(Problem::error(Code::BadRuling, error.to_string()).about(saos::id_of(judgment)))
            }
        }
    }
    Ok(versions)
}
