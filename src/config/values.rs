//! Values that people type in more than one way.

use chrono::NaiveDate;
use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer};
use toml::Value;

use crate::law::date::parse_date;

/// A TOML date, or a date in quotes in any usual spelling.
#[derive(Debug, Clone, Copy)]
pub struct Day(pub NaiveDate);

impl<'de> Deserialize<'de> for Day {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = match Value::deserialize(deserializer)? {
            Value::String(text) => text,
            other => other.to_string(),
        };
        parse_date(&text).map(Self).map_err(D::Error::custom)
    }
}

/// A list, or its only item without brackets.
pub fn one_or_more<'de, D: Deserializer<'de>, T: DeserializeOwned>(deserializer: D) -> Result<Vec<T>, D::Error> {
    let items = match Value::deserialize(deserializer)? {
        Value::Array(items) => items,
        item => vec![item],
    };
    items
        .into_iter()
        .map(|item| item.try_into().map_err(|error: toml::de::Error| D::Error::custom(error.message())))
        .collect()
}

/// Why a maintainer overrides a document. It may not be blank.
#[derive(Debug, Clone, Deserialize)]
#[serde(try_from = "String")]
pub struct Reason(pub String);

impl TryFrom<String> for Reason {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        if text.trim().is_empty() { Err("the reason is blank") } else { Ok(Self(text.trim().to_owned())) }
    }
}
