//! What each format says of a ruling.

use chrono::{Datelike, NaiveDate};
use scraper::Html;
use serde_json::Value;

use super::body::Body;
use super::markup;
use crate::law::date::first_date;
use crate::sites::courts::Judgement;
use crate::sites::html;
use crate::store::saos;
use crate::text::regex;

/// The portal has nothing older, so an earlier date is a misprint.
const FIRST_YEAR: i32 = 1980;

/// The formats, least trusted first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub enum Rank {
    PlainText,
    Saos,
    Html,
    Xml,
}

/// What a record, as against the ruling's own heading, states.
#[derive(Debug, Clone, Default, serde::Serialize, serde::Deserialize)]
pub struct Facts {
    pub signature: Option<String>,
    pub date: Option<NaiveDate>,
    pub published: Option<NaiveDate>,
    pub court: Option<String>,
}

#[derive(Debug, serde::Serialize, serde::Deserialize)]
pub struct Version {
    /// Where the content gives it.
    pub id: Option<String>,
    pub rank: Rank,
    pub facts: Facts,
    pub body: Option<Body>,
}

impl Version {
    pub fn text_bytes(&self) -> usize {
        self.body.as_ref().map_or(0, |body| body.text.len())
    }
}

pub fn plausible(date: NaiveDate) -> Option<NaiveDate> {
    (date.year() >= FIRST_YEAR).then_some(date)
}

fn day(text: Option<&str>) -> Option<NaiveDate> {
    first_date(text?).and_then(plausible)
}

fn words(text: Option<&str>) -> Option<String> {
    Some(text?.split_whitespace().collect::<Vec<_>>().join(" ")).filter(|words| !words.is_empty())
}

fn body_of(paragraphs: &[markup::Paragraph]) -> Option<Body> {
    (!paragraphs.is_empty()).then(|| Body::of(paragraphs))
}

pub fn details(Judgement { id, signature, date, publication_date, .. }: Judgement) -> Version {
    let (date, published) = (day(date.as_deref()), day(publication_date.as_deref()));
    Version {
        id: Some(id),
        rank: Rank::Xml,
        facts: Facts { signature: words(signature.as_deref()), date, published, court: None },
        body: None,
    }
}

pub fn xml(text: &str) -> Result<Version, String> {
    Ok(Version { id: None, rank: Rank::Xml, facts: Facts::default(), body: body_of(&markup::from_xml(text)?) })
}

pub fn parse_html(text: &str) -> Result<Html, html::NestedTooDeeply> {
    html::parse(&markup::without_converter_breaks(text))
}

/// A content or details page of the portal, or a fragment from the API. `None` for any other HTML.
pub fn html(document: &Html, is_named_as_ruling: bool) -> Option<Version> {
    let root = document.root_element();
    let Some(content) = html::first(root, "#content .single_result") else {
        let is_fragment = html::first(root, "title").is_none();
        let body = body_of(&markup::from_html(root))
            .filter(|body| body.looks_like_ruling() || (is_named_as_ruling && is_fragment))?;
        return Some(Version { id: None, rank: Rank::Html, facts: Facts::default(), body: Some(body) });
    };
    let id = html::first(root, ".tabs .active a")
        .and_then(|tab| crate::law::ruling::PortalId::find_in(tab.attr("href")?))?;
    let title = html::first(root, "#content > h2").map(html::words).unwrap_or_default();
    let stated = regex!(r"^(.+?) - .*?(Sąd .+) z ([0-9-]{10})$").captures(&title);
    let stated = |group: usize| Some(stated.as_ref()?.get(group)?.as_str());
    let published = html::first(root, ".records_number time").map(html::words);
    let facts = Facts {
        signature: words(stated(1)),
        court: words(stated(2)),
        date: day(stated(3)),
        published: day(published.as_deref()),
    };
    let is_details = html::definition(content, "Sygnatura").is_some();
    let is_content = html::first(root, ".tabs .active a[href*='/content/']").is_some() && !is_details;
    Some(Version {
        id: Some(id.to_string()),
        rank: Rank::Html,
        facts,
        body: body_of(&markup::from_html(content)).filter(|_| is_content),
    })
}

pub fn saos(judgment: &Value) -> Result<Version, String> {
    let facts = Facts {
        signature: words(judgment["courtCases"][0]["caseNumber"].as_str()),
        date: day(judgment["judgmentDate"].as_str()),
        published: day(judgment["source"]["publicationDate"].as_str()),
        court: words(judgment["division"]["court"]["name"].as_str()),
    };
    let document =
        parse_html(judgment["textContent"].as_str().unwrap_or_default()).map_err(|error| error.to_string())?;
    Ok(Version {
        id: Some(saos::id_of(judgment)),
        rank: Rank::Saos,
        facts,
        body: body_of(&markup::from_html(document.root_element())),
    })
}

pub fn plain_text(text: &str, is_named_as_ruling: bool) -> Option<Version> {
    let body = body_of(&markup::from_plain_text(text)).filter(|body| body.looks_like_ruling() || is_named_as_ruling)?;
    Some(Version { id: None, rank: Rank::PlainText, facts: Facts::default(), body: Some(body) })
}
