//! Documents that are text: rulings, ISAP's records, the Ministry's notices and typed papers.
//! Their parsers are bounded and quick, so they need neither a child process nor the cache.

use anyhow::Result;
use serde_json::Value;

use super::exam::typed;
use super::framework;
use super::parse::{Content, Parsed};
use super::rejection::Rejection;
use super::ruling::Part;
use super::ruling::formats::{self, Version};
use super::ruling::spool::Spool;
use crate::source::{courts, gov_pl, saos};
use crate::store::documents::Entry;
use crate::tables::problems::{Code, Problem};
use crate::text::decode;

/// A page of the SAOS dump has about 5 MiB.
const MAX_TEXT_MIB: usize = 64;

pub enum Found {
    Contents(Vec<Content>),
    Rulings(Vec<Version>),
}

pub fn parse(bytes: &[u8], entry: &Entry, spool: &Spool) -> Result<Parsed> {
    let mut problems = Vec::new();
    let is_named_as_ruling = entry.provenances.iter().any(|from| from.ruling_id().is_some());
    let contents = match identify(bytes, is_named_as_ruling, &mut problems) {
        Ok(Found::Contents(contents)) => contents,
        Ok(Found::Rulings(versions)) => {
            versions.into_iter().map(|it| Ok(Content::Ruling(Part::new(it, spool)?))).collect::<Result<_>>()?
        }
        Err(rejection) => return Ok(Err(rejection)),
    };
    Ok(Ok((contents, problems)))
}

pub fn identify(bytes: &[u8], is_named_as_ruling: bool, problems: &mut Vec<Problem>) -> Result<Found, Rejection> {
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
                courts::parse(bytes, "judgement").map(formats::details).map(one).map_err(Rejection::unreadable)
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
    let values = serde_json::Deserializer::from_str(text).into_iter().collect::<Result<Vec<Value>, _>>();
    let mut values = values.map_err(|error| Rejection::unreadable(format!("damaged JSON: {error}")))?;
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
    if let Some(version) = formats::html(&formats::parse_html(text).map_err(Rejection::unreadable)?, is_named_as_ruling)
    {
        return Ok(Found::Rulings(vec![version]));
    }
    let notice = gov_pl::Page::parse(text).ok().and_then(|page| page.notice());
    let unknown = || {
        Rejection::unknown(
            "HTML or XML that is neither a ruling nor a notice of the list of acts; a failed download often looks like this",
        )
    };
    notice.map(|notice| Found::Contents(vec![Content::Notice(notice)])).ok_or_else(unknown)
}
