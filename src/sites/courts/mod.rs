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
    #[serde(rename = "type")]
    pub kinds: Option<String>,
}

#[derive(Debug, Deserialize)]
pub struct List {
    #[serde(rename = "@total")]
    pub total: usize,
    #[serde(default, rename = "judgement")]
    pub rows: Vec<Judgement>,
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
pub fn parse<T: DeserializeOwned>(bytes: &[u8], root: &str) -> Result<T, String> {
    let xml = decode(bytes).map_err(|error| error.to_string())?;
    match root_of(&xml).as_deref() {
        Some(name) if name == root => {
            quick_xml::de::from_str(&xml).map_err(|error| format!("a damaged `{root}`: {error}"))
        }
        Some("error") => Err(format!("the API says: {}", quick_xml::de::from_str::<String>(&xml).unwrap_or_default())),
        _ => Err(format!("not the `{root}` XML that was expected")),
    }
}
