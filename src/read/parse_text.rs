//! Documents that are text: rulings, ISAP's records, the Ministry's notices and typed papers.
//! Their parsers are quick, so they need no cache.

use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::exam::typed;
use super::framework;
use super::parse::{Content, Parsed};
use super::rejection::Rejection;
use super::ruling::Part;
use super::ruling::formats::{self, Version};
use super::ruling::spool::Spool;
use crate::sites::{courts, ministry};
use crate::store::saos;
use crate::tables::problems::{Code, Problem};
use crate::text::{decode, json};

/// A page of the SAOS dump has about 5 MiB.
const MAX_TEXT_MIB: usize = 64;

/// The longest of a thousand rulings has 0.5 MiB of text.
const MAX_RULING_MIB: usize = 4;
/// A page of the SAOS dump has 100.
const MOST_RULINGS_IN_A_FILE: usize = 20_000;

#[derive(Serialize, Deserialize)]
pub enum Found {
    Contents(Vec<Content>),
    Rulings(Vec<Version>),
}

/// As `Parsed`, but with the rulings' texts still in it.
pub type ParsedText = Result<(Found, Vec<Problem>), Rejection>;

pub fn parse(bytes: &[u8], is_named_as_ruling: bool) -> ParsedText {
    let mut problems = Vec::new();
    let mut found = identify(bytes, is_named_as_ruling, &mut problems)?;
    if let Found::Rulings(versions) = &mut found {
        let is_too_long = |version: &mut Version| version.text_bytes() > MAX_RULING_MIB << 20;
        for version in versions.extract_if(.., is_too_long) {
            let message = format!("too large: the limit for a ruling's text is {MAX_RULING_MIB} MiB");
            match version.id {
                Some(id) => problems.push(Problem::error(Code::BadRuling, message).about(id)),
                None => return Err(Rejection::unreadable(message)),
            }
        }
    }
    Ok((found, problems))
}

/// Moves the rulings' texts to the spool.
pub fn spooled(parsed: ParsedText, spool: &Spool) -> Result<Parsed> {
    Ok(match parsed {
        Ok((Found::Contents(contents), problems)) => Ok((contents, problems)),
        Ok((Found::Rulings(versions), problems)) => {
            let mut contents = Vec::new();
            for version in versions {
                contents.push(Content::Ruling(Part::new(version, spool)?));
            }
            Ok((contents, problems))
        }
        Err(rejection) => Err(rejection),
    })
}

fn identify(bytes: &[u8], is_named_as_ruling: bool, problems: &mut Vec<Problem>) -> Result<Found, Rejection> {
    if bytes.len() > MAX_TEXT_MIB << 20 {
        return Err(Rejection::unreadable(format!("too large: the limit for a text file is {MAX_TEXT_MIB} MiB")));
    }
    let text = decode(bytes).map_err(|_| {
        Rejection::unknown("neither a PDF, a DOCX nor UTF-8 text; if it is text or CSV, save it as UTF-8")
    })?;
    let one = |version: Version| Found::Rulings(vec![version]);
    match text.trim_start().chars().next() {
        None => Err(Rejection::unreadable("the file is empty")),
        Some('{' | '[') => json(&text, problems),
        Some('<') => match courts::root_of(&text).as_deref() {
            Some("xPart") => formats::xml(&text).map(one).map_err(Rejection::unreadable),
            Some("judgement" | "error") => {
                let judgement =
                    courts::parse(bytes, "judgement").map_err(|error| Rejection::unreadable(error.to_string()))?;
                Ok(one(formats::details(judgement)))
            }
            _ => html(&text, is_named_as_ruling),
        },
        Some(_) => match typed::read(&text, problems) {
            Some(papers) => papers.map(Found::Contents),
            None => formats::plain_text(&text, is_named_as_ruling).map(one).ok_or_else(|| {
                Rejection::unknown(
                    "text that is neither a ruling with its signature nor a typed sheet or key with a column `number`",
                )
            }),
        },
    }
}

fn json(text: &str, problems: &mut Vec<Problem>) -> Result<Found, Rejection> {
    let mut values = json::values_in(text).map_err(|error| {
        let fault = if error.is_data() { "too large" } else { "damaged JSON" };
        Rejection::unreadable(format!("{fault}: {error}"))
    })?;
    if values[0].get("ELI").is_some() {
        let record = serde_json::from_value(values.remove(0))
            .map_err(|error| Rejection::unreadable(format!("a damaged record of an act: {error}")))?;
        return Ok(Found::Contents(vec![Content::ActRecord(record)]));
    }
    if values[0].get("aplikant_bundle").is_some() {
        let parts =
            serde_json::from_value(values.remove(0)).map_err(Into::into).and_then(|it| framework::read(&it, problems));
        return parts
            .map(|parts| Found::Contents(vec![Content::Framework(parts)]))
            .map_err(|why| Rejection::unreadable(format!("{why:#}")));
    }
    let judgments: Vec<&Value> = values.iter().flat_map(saos::judgments).collect();
    if judgments.is_empty() {
        return Err(Rejection::unknown(
            "JSON that is neither from SAOS nor an act's record; a model's replies go to `import`, and another benchmark's files need `add --format`",
        ));
    }
    if judgments.len() > MOST_RULINGS_IN_A_FILE {
        return Err(Rejection::unreadable(format!(
            "too large: the limit is {MOST_RULINGS_IN_A_FILE} rulings in a file"
        )));
    }
    let mut versions = Vec::new();
    for judgment in judgments {
        let problem = match (judgment["courtType"] == "COMMON").then(|| formats::saos(judgment)) {
            Some(Ok(version)) => {
                versions.push(version);
                continue;
            }
            Some(Err(why)) => Problem::error(Code::BadRuling, why),
            None => Problem::warning(
                Code::BadRuling,
                format!("its court is {}, not a common court, so it is left out", judgment["courtType"]),
            ),
        };
        problems.push(problem.about(saos::id_of(judgment)));
    }
    Ok(Found::Rulings(versions))
}

fn html(text: &str, is_named_as_ruling: bool) -> Result<Found, Rejection> {
    if let Some(version) = formats::html(
        &formats::parse_html(text).map_err(|error| Rejection::unreadable(error.to_string()))?,
        is_named_as_ruling,
    ) {
        return Ok(Found::Rulings(vec![version]));
    }
    let notice = ministry::Page::parse(text).ok().and_then(|page| page.notice());
    let unknown = || {
        Rejection::unknown(
            "HTML or XML that is neither a ruling nor a notice of the list of acts; a failed download often looks like this",
        )
    };
    notice.map(|notice| Found::Contents(vec![Content::Notice(notice)])).ok_or_else(unknown)
}
