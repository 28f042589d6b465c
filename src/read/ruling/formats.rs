//! What each format says of a ruling.

use chrono::{Datelike, NaiveDate};
use scraper::{ElementRef, Html};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::body::RulingBody;
use super::markup::{self, MarkupError};
use crate::law::date::first_date;
use crate::law::ruling::PortalId;
use crate::sites::courts::Judgement;
use crate::sites::html::{self, NestedTooDeeply};
use crate::store::saos;
use crate::text::regex;

/// The portal has nothing older, so an earlier date is a misprint.
const FIRST_YEAR: i32 = 1980;

/// The formats, least trusted first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum RulingFormat {
    PlainText,
    Saos,
    Html,
    Xml,
}

/// What a record, or the ruling's own heading, states of a ruling.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct StatedFacts {
    pub signature: Option<String>,
    pub date: Option<NaiveDate>,
    pub published: Option<NaiveDate>,
    pub court: Option<String>,
}

/// One document's version of a ruling, which may be a record, a text or both.
#[derive(Debug, Serialize, Deserialize)]
pub struct RulingVersion {
    /// The ruling's id, where the content gives it.
    pub id: Option<String>,
    pub rank: RulingFormat,
    /// What the record states, as against the ruling's own heading.
    pub facts: StatedFacts,
    pub body: Option<RulingBody>,
}

impl RulingVersion {
    fn without_record(rank: RulingFormat, body: Option<RulingBody>) -> Self {
        Self { id: None, rank, facts: StatedFacts::default(), body }
    }

    pub fn text_bytes(&self) -> usize {
        self.body.as_ref().map_or(0, |body| body.text.len())
    }
}

pub fn is_plausible(date: &NaiveDate) -> bool {
    date.year() >= FIRST_YEAR
}

fn plausible_date(text: Option<&str>) -> Option<NaiveDate> {
    first_date(text?).filter(is_plausible)
}

/// `None` if the text is blank.
fn single_spaced(text: Option<&str>) -> Option<String> {
    let words: Vec<&str> = text?.split_whitespace().collect();
    if words.is_empty() { None } else { Some(words.join(" ")) }
}

/// Reads the API's record of a ruling, which has no text.
pub fn from_api_record(record: Judgement) -> RulingVersion {
    let facts = StatedFacts {
        signature: single_spaced(record.signature.as_deref()),
        date: plausible_date(record.date.as_deref()),
        published: plausible_date(record.publication_date.as_deref()),
        court: None,
    };
    RulingVersion { id: Some(record.id), rank: RulingFormat::Xml, facts, body: None }
}

/// Reads the API's xPart XML, which has the text alone.
pub fn from_xml(text: &str) -> Result<RulingVersion, MarkupError> {
    Ok(RulingVersion::without_record(RulingFormat::Xml, RulingBody::of(&markup::from_xml(text)?)))
}

/// Reads a content or details page of the portal, or a fragment from the API. `None` for any other HTML.
pub fn from_html(text: &str, is_named_as_ruling: bool) -> Result<Option<RulingVersion>, NestedTooDeeply> {
    let document = parse_html(text)?;
    let root = document.root_element();
    Ok(match html::first(root, "#content .single_result") {
        Some(content) => from_portal_page(root, content),
        None => from_bare_html(root, is_named_as_ruling),
    })
}

fn parse_html(text: &str) -> Result<Html, NestedTooDeeply> {
    html::parse(&markup::without_converter_breaks(text))
}

fn from_bare_html(root: ElementRef, is_named_as_ruling: bool) -> Option<RulingVersion> {
    let body = RulingBody::of(&markup::from_html(root))?;
    // A page with a title may be an error page that was saved under a ruling's name.
    let is_fragment = html::first(root, "title").is_none();
    if body.looks_like_ruling() || (is_named_as_ruling && is_fragment) {
        Some(RulingVersion::without_record(RulingFormat::Html, Some(body)))
    } else {
        None
    }
}

fn from_portal_page(root: ElementRef, content: ElementRef) -> Option<RulingVersion> {
    let active_tab = html::first(root, ".tabs .active a")?;
    let id = PortalId::find_in(active_tab.attr("href")?)?;

    let published = html::first(root, ".records_number time").map(html::words);
    let mut facts = StatedFacts { published: plausible_date(published.as_deref()), ..StatedFacts::default() };
    let title = html::first(root, "#content > h2").map(html::words).unwrap_or_default();
    if let Some(found) = regex!(r"^(.+?) - .*?(Sąd .+) z ([0-9-]{10})$").captures(&title) {
        let (_, [signature, court, date]) = found.extract();
        facts.signature = single_spaced(Some(signature));
        facts.court = single_spaced(Some(court));
        facts.date = plausible_date(Some(date));
    }

    let is_details_page = html::definition(content, "Sygnatura").is_some();
    let is_content_page = html::first(root, ".tabs .active a[href*='/content/']").is_some() && !is_details_page;
    let body = if is_content_page { RulingBody::of(&markup::from_html(content)) } else { None };
    Some(RulingVersion { id: Some(id.to_string()), rank: RulingFormat::Html, facts, body })
}

/// Reads one judgment of SAOS, which has a record and the text as HTML.
pub fn from_saos(judgment: &Value) -> Result<RulingVersion, NestedTooDeeply> {
    let facts = StatedFacts {
        signature: single_spaced(judgment["courtCases"][0]["caseNumber"].as_str()),
        date: plausible_date(judgment["judgmentDate"].as_str()),
        published: plausible_date(judgment["source"]["publicationDate"].as_str()),
        court: single_spaced(judgment["division"]["court"]["name"].as_str()),
    };
    let document = parse_html(judgment["textContent"].as_str().unwrap_or_default())?;
    let body = RulingBody::of(&markup::from_html(document.root_element()));
    Ok(RulingVersion { id: Some(saos::id_of(judgment)), rank: RulingFormat::Saos, facts, body })
}

/// `None` for a text that neither reads like a ruling nor is named as one.
pub fn from_plain_text(text: &str, is_named_as_ruling: bool) -> Option<RulingVersion> {
    let body = RulingBody::of(&markup::from_plain_text(text))?;
    if body.looks_like_ruling() || is_named_as_ruling {
        Some(RulingVersion::without_record(RulingFormat::PlainText, Some(body)))
    } else {
        None
    }
}
