//! The replies of the common courts' XML API.

pub mod client;

use quick_xml::events::Event;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::text::decode;

/// A row of a list, or a ruling's details.
#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Judgement {
    #[serde(alias = "@id")]
    pub id: String,
    pub signature: Option<String>,
    pub date: Option<String>,
    pub publication_date: Option<String>,
    pub last_update: Option<String>,
    pub court_id: Option<String>,
    /// The parts that the ruling has, such as `SENTENCE, REASON`.
    #[serde(rename = "type")]
    pub kinds: Option<String>,
}

/// One page of the list of rulings.
#[derive(Debug, Deserialize)]
struct JudgementPage {
    /// The number of rows on all the pages together.
    #[serde(rename = "@total")]
    total: usize,
    #[serde(default, rename = "judgement")]
    rows: Vec<Judgement>,
}

/// Why a reply of the API cannot be read.
#[derive(Debug, thiserror::Error)]
pub enum CourtReplyError {
    #[error("{0}")]
    NotText(anyhow::Error),
    #[error("a damaged `{root}`: {error}")]
    Damaged { root: &'static str, error: quick_xml::DeError },
    /// The reply is an `<error>` element with this message.
    #[error("the API says: {0}")]
    Refused(String),
    #[error("not the `{expected}` XML that was expected")]
    OtherRoot { expected: &'static str },
}

/// The name of the first element.
pub fn root_of(xml: &str) -> Option<String> {
    let mut reader = quick_xml::Reader::from_str(xml);
    loop {
        match reader.read_event().ok()? {
            Event::Start(start) | Event::Empty(start) => return Some(start.local_name().into_inner().to_owned()),
            Event::Eof => return None,
            _ => {}
        }
    }
}

/// Reads a reply whose first element is `root`.
pub fn parse<T: DeserializeOwned>(bytes: &[u8], root: &'static str) -> Result<T, CourtReplyError> {
    let xml = decode(bytes).map_err(CourtReplyError::NotText)?;
    match root_of(&xml).as_deref() {
        Some(name) if name == root => {
            quick_xml::de::from_str(&xml).map_err(|error| CourtReplyError::Damaged { root, error })
        }
        Some("error") => {
            let message: String = quick_xml::de::from_str(&xml).unwrap_or_default();
            Err(CourtReplyError::Refused(message))
        }
        _ => Err(CourtReplyError::OtherRoot { expected: root }),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse_page(xml: &str) -> Result<JudgementPage, CourtReplyError> {
        parse(xml.as_bytes(), "judgements")
    }

    #[test]
    fn a_page_gives_its_rows_and_the_total_of_the_list() {
        let page =
            parse_page(r#"<?xml version="1.0"?><judgements total="7"><judgement id="a"/></judgements>"#).unwrap();
        assert_eq!(page.total, 7);
        assert_eq!(page.rows[0].id, "a");
    }

    #[test]
    fn a_reply_that_is_no_page_says_what_it_is() {
        let message_for = |xml: &str| parse_page(xml).unwrap_err().to_string();
        assert_eq!(message_for("<error>busy</error>"), "the API says: busy");
        assert_eq!(message_for("<html/>"), "not the `judgements` XML that was expected");
        assert!(message_for("<judgements/>").starts_with("a damaged `judgements`: "));
    }
}
