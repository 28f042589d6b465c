//! `masks.toml`: how masked items are chosen, and a maintainer's changes to them.

use serde::Deserialize;

use super::Source;
use super::values::{Reason, one_or_more};

#[derive(Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct MaskSettings {
    #[serde(rename = "format")]
    _format: u32,
    #[serde(skip)]
    pub source: Source,
    pub items: Option<usize>,
    pub seed: u64,
    pub per_article: usize,
    pub min_length: usize,
    pub max_length: usize,
    #[serde(deserialize_with = "one_or_more")]
    pub acts: Vec<String>,
    #[serde(deserialize_with = "one_or_more")]
    pub boilerplate: Vec<String>,
    #[serde(rename = "pin")]
    pub pins: Vec<Pin>,
    #[serde(rename = "reject")]
    pub rejections: Vec<Rejection>,
    #[serde(rename = "span")]
    pub spans: Vec<SpanEdit>,
}

impl MaskSettings {
    pub(super) fn read_from(self, source: Source) -> Self {
        Self { source, ..self }
    }
}

impl Default for MaskSettings {
    fn default() -> Self {
        Self {
            _format: 0,
            source: Source::default(),
            items: None,
            seed: 0,
            per_article: 5,
            min_length: 1000,
            max_length: 60_000,
            acts: Vec::new(),
            boilerplate: BOILERPLATE.map(Into::into).into(),
            pins: Vec::new(),
            rejections: Vec::new(),
            spans: Vec::new(),
        }
    }
}

/// Costs and fees, how an appeal is disposed of, and the formulas that most reasonings repeat.
const BOILERPLATE: [&str; 7] = [
    "art. 13, 98-110, 108^1, 233, 328, 333, 385, 386, 391, 397, 477^14, 505^10, 505^12, 505^13, 520 DU/1964/296",
    "art. 424, 437, 456, 457, 616-641 DU/1997/555",
    "art. 109, 117-121 DU/2001/1148",
    "art. 1-130 DU/2005/1398",
    "art. 1-21 DU/1973/152",
    "art. 29 DU/1982/124",
    "art. 22^3 DU/1982/145",
];

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pin {
    pub ruling: String,
    pub article: String,
    #[serde(rename = "reason")]
    _reason: Reason,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rejection {
    pub ruling: String,
    pub article: Option<String>,
    #[serde(rename = "reason")]
    _reason: Reason,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SpanEdit {
    pub ruling: String,
    pub article: String,
    #[serde(default, deserialize_with = "one_or_more")]
    pub add: Vec<String>,
    #[serde(default, deserialize_with = "one_or_more")]
    pub add_citation: Vec<String>,
    #[serde(default, deserialize_with = "one_or_more")]
    pub remove: Vec<String>,
    #[serde(rename = "reason")]
    _reason: Reason,
}
