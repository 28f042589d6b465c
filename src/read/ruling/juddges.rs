//! The rulings in the rows of JuDDGES' `pl-court-raw` and `pl-nsa`.

use std::ops::Range;
use std::path::Path;

use super::body::RulingBody;
use super::cbosa::{self, TitledPart};
use super::facts::{StatedFacts, is_plausible, single_spaced};
use super::formats::{RulingFormat, RulingVersion};
use super::markup::{self, MarkupError};
use crate::store::juddges::{JuddgesFile, JuddgesRow};
use crate::tables::problems::{Code, Problem};

/// CBOSA's parts in their order. `full_text` has these titles in capitals.
const PART_TITLES: [&str; 4] = ["Tezy", "Sentencja", "Uzasadnienie", "Zdanie odrębne"];

/// Reads some rows of a file, counted from 0. A row that gives no ruling gives a problem.
pub fn read(path: &Path, rows: Range<usize>, problems: &mut Vec<Problem>) -> anyhow::Result<Vec<RulingVersion>> {
    let mut versions = Vec::new();
    let mut number = rows.start;
    JuddgesFile::open(path)?.for_each_row(rows, |row| {
        number += 1;
        let Some(id) = row.id.clone() else {
            let message = "its `judgment_id` is neither the common courts' portal's nor CBOSA's";
            problems.push(Problem::error(Code::BadRuling, message).about(format_args!("row {number}")));
            return;
        };
        match version_in(&row) {
            Ok(version) => versions.push(version),
            Err(error) => problems.push(Problem::error(Code::BadRuling, error.to_string()).about(id)),
        }
    })?;
    Ok(versions)
}

pub fn version_in(row: &JuddgesRow) -> Result<RulingVersion, MarkupError> {
    let is_of_portal = row.id.as_ref().is_some_and(|id| id.portal().is_some());
    let body = if is_of_portal { common_courts_body(row)? } else { administrative_body(row) };
    let facts = StatedFacts {
        signature: single_spaced(row.signature),
        date: row.date.filter(is_plausible),
        published: row.published.filter(is_plausible),
        court: single_spaced(row.court),
    };
    Ok(RulingVersion { id: row.id.clone(), facts, ..RulingVersion::without_record(RulingFormat::Juddges, body) })
}

/// The XML has the titles and the raised indexes, which `full_text` has lost.
fn common_courts_body(row: &JuddgesRow) -> Result<Option<RulingBody>, MarkupError> {
    let paragraphs = match row.xml.filter(|xml| !xml.trim().is_empty()) {
        Some(xml) => markup::from_xml(xml)?,
        None => markup::from_plain_text(row.full_text.unwrap_or_default()),
    };
    Ok(RulingBody::of(&paragraphs))
}

fn administrative_body(row: &JuddgesRow) -> Option<RulingBody> {
    let header = format!("{} - {}", row.signature.unwrap_or_default(), row.kind.unwrap_or_default());
    let titled_parts = row.full_text.map(titled_parts).unwrap_or_default();
    if row.sentence.is_none() && !titled_parts.is_empty() {
        return cbosa::body_of(&header, titled_parts.into_iter());
    }
    // In the earlier files `full_text` is the operative part alone.
    let texts = [row.thesis, row.sentence.or(row.full_text), row.reasons, row.dissent];
    let parts = PART_TITLES.into_iter().zip(texts).map(|(title, text)| TitledPart {
        title: title.to_owned(),
        paragraphs: markup::from_plain_text(text.unwrap_or_default()),
    });
    cbosa::body_of(&header, parts)
}

/// None, unless the text starts with a part's title. A title that is repeated within its part is text.
fn titled_parts(full_text: &str) -> Vec<TitledPart> {
    let mut titles_left = &PART_TITLES[..];
    let mut parts = Vec::<TitledPart>::new();
    for paragraph in markup::from_plain_text(full_text) {
        if let Some(position) = titles_left.iter().position(|title| title.to_uppercase() == paragraph.text) {
            parts.push(TitledPart { title: titles_left[position].to_owned(), paragraphs: Vec::new() });
            titles_left = &titles_left[position + 1..];
        } else if let Some(part) = parts.last_mut() {
            part.paragraphs.push(paragraph);
        } else {
            break;
        }
    }
    parts
}
