//! Values that people type in more than one way.

use std::str::FromStr;
use std::time::Duration;

use chrono::{Months, NaiveDate};
use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer};
use toml::Value;

use crate::law::date::parse_date;
use crate::text::keywords::ParseError;
use crate::text::regex;

/// A TOML date, or a date in quotes in any usual spelling.
#[derive(Debug, Clone, Copy)]
pub struct Day(pub NaiveDate);

impl<'de> Deserialize<'de> for Day {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        parse_date(&as_text(deserializer)?).map(Self).map_err(D::Error::custom)
    }
}

/// A day, or the last day of a month such as `"2024-10"` or of a year.
#[derive(Debug, Clone, Copy)]
pub struct PeriodEnd(pub NaiveDate);

impl<'de> Deserialize<'de> for PeriodEnd {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = as_text(deserializer)?;
        let month = [format!("{text}-01"), format!("01.{text}"), format!("{text}-12-01")]
            .iter()
            .find_map(|day| parse_date(day).ok());
        let end = month.and_then(|first| first.checked_add_months(Months::new(1))?.pred_opt());
        parse_date(&text).or_else(|error| end.ok_or(error)).map(Self).map_err(D::Error::custom)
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

/// A number that is not negative, with a decimal point or, in quotes or on the command line, a comma.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Amount(pub f64);

impl FromStr for Amount {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        // `1,000` may be one or a thousand.
        if regex!(r"^\$?[1-9][0-9]{0,2},[0-9]{3}$").is_match(text.trim()) {
            return Err(ParseError::new(text, "clear: write it with a decimal point, or with no comma"));
        }
        let number = text.trim().trim_start_matches('$').replace(',', ".").parse::<f64>().ok();
        let amount = number.filter(|number| number.is_finite() && *number >= 0.0);
        amount.map(Self).ok_or_else(|| ParseError::new(text, "a number of 0 or more"))
    }
}

impl<'de> Deserialize<'de> for Amount {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        as_text(deserializer)?.parse().map_err(D::Error::custom)
    }
}

impl Amount {
    pub fn seconds(self) -> Duration {
        Duration::from_secs_f64(self.0.min(u32::MAX.into()))
    }
}

/// Requests in a span of time: `600/min`, `10/s`, `5000/h`. A bare number is per minute.
#[derive(Debug, Clone, Copy)]
pub struct Rate {
    /// Between two requests.
    pub interval: Duration,
}

impl FromStr for Rate {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let (count, span) = text.split_once('/').unwrap_or((text, "min"));
        let seconds = match span.trim().to_lowercase().as_str() {
            "s" | "sec" | "second" => Some(1.0),
            "m" | "min" | "minute" => Some(60.0),
            "h" | "hour" => Some(3600.0),
            _ => None,
        };
        let count = count.parse::<Amount>()?.0;
        let interval = seconds.filter(|_| count > 0.0).map(|seconds| Amount(seconds / count).seconds());
        interval
            .map(|interval| Self { interval })
            .ok_or_else(|| ParseError::new(text, "a rate such as 600/min or 10/s"))
    }
}

impl<'de> Deserialize<'de> for Rate {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        as_text(deserializer)?.parse().map_err(D::Error::custom)
    }
}

/// A value as it was typed, without any quotes.
pub fn as_text<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    Ok(match Value::deserialize(deserializer)? {
        Value::String(text) => text,
        other => other.to_string(),
    })
}
