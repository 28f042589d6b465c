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
        let day = parse_date(&text).or_else(|error| last_day_of_period(&text).ok_or(error));
        day.map(Self).map_err(D::Error::custom)
    }
}

/// The last day of `2024-10`, `10.2024` or `2024`.
fn last_day_of_period(text: &str) -> Option<NaiveDate> {
    let spellings = [format!("{text}-01"), format!("01.{text}"), format!("{text}-12-01")];
    let start_of_last_month = spellings.iter().find_map(|day| parse_date(day).ok())?;
    start_of_last_month.checked_add_months(Months::new(1))?.pred_opt()
}

/// Reads a list, or its only item without brackets.
pub fn one_or_more<'de, D: Deserializer<'de>, T: DeserializeOwned>(deserializer: D) -> Result<Vec<T>, D::Error> {
    let items = match Value::deserialize(deserializer)? {
        Value::Array(items) => items,
        item => vec![item],
    };
    let parsed: Result<Vec<T>, toml::de::Error> = items.into_iter().map(Value::try_into).collect();
    parsed.map_err(|error| D::Error::custom(error.message()))
}

/// Why a maintainer overrides a document. It may not be blank.
#[derive(Debug, Clone, Deserialize)]
#[serde(try_from = "String")]
pub struct Reason(pub String);

#[derive(Debug, thiserror::Error)]
#[error("the reason is blank")]
pub struct BlankReason;

impl TryFrom<String> for Reason {
    type Error = BlankReason;

    fn try_from(text: String) -> Result<Self, BlankReason> {
        let reason = text.trim();
        if reason.is_empty() {
            return Err(BlankReason);
        }
        Ok(Self(reason.to_owned()))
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
        match text.trim().trim_start_matches('$').replace(',', ".").parse::<f64>() {
            Ok(number) if number.is_finite() && number >= 0.0 => Ok(Self(number)),
            _ => Err(ParseError::new(text, "a number of 0 or more")),
        }
    }
}

impl<'de> Deserialize<'de> for Amount {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        as_text(deserializer)?.parse().map_err(D::Error::custom)
    }
}

impl Amount {
    /// The amount as a number of seconds, capped so that it can be added to any instant.
    pub fn seconds(self) -> Duration {
        Duration::from_secs_f64(self.0.min(u32::MAX.into()))
    }
}

/// Requests in a span of time: `600/min`, `10/s`, `5000/h`. A bare number is per minute.
#[derive(Debug, Clone, Copy)]
pub struct Rate {
    /// The time between two requests.
    pub interval: Duration,
}

impl FromStr for Rate {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let (count, span) = text.split_once('/').unwrap_or((text, "min"));
        let Amount(count) = count.parse()?;
        let invalid = || ParseError::new(text, "a rate such as 600/min or 10/s");
        let seconds = match span.trim().to_lowercase().as_str() {
            "s" | "sec" | "second" => 1.0,
            "m" | "min" | "minute" => 60.0,
            "h" | "hour" => 3600.0,
            _ => return Err(invalid()),
        };
        if count <= 0.0 {
            return Err(invalid());
        }
        Ok(Self { interval: Amount(seconds / count).seconds() })
    }
}

impl<'de> Deserialize<'de> for Rate {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        as_text(deserializer)?.parse().map_err(D::Error::custom)
    }
}

/// Reads a value as it was typed, without any quotes.
pub fn as_text<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    Ok(match Value::deserialize(deserializer)? {
        Value::String(text) => text,
        other => other.to_string(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_period_ends_on_its_last_day() {
        let end = |text: &str| PeriodEnd::deserialize(Value::from(text)).unwrap().0.to_string();
        assert_eq!(
            ["2024-02", "02.2024", "2024", "2024-02-10"].map(end),
            ["2024-02-29", "2024-02-29", "2024-12-31", "2024-02-10"]
        );
    }

    #[test]
    fn an_amount_takes_a_comma_unless_it_may_part_thousands() {
        assert_eq!("$0,125".parse::<Amount>().unwrap(), Amount(0.125));
        for text in ["1,000", "-1", "inf", "dużo"] {
            assert!(text.parse::<Amount>().is_err(), "{text}");
        }
    }

    #[test]
    fn a_rate_is_per_minute_unless_it_says_otherwise() {
        assert_eq!("120".parse::<Rate>().unwrap().interval, Duration::from_millis(500));
        assert_eq!("4/s".parse::<Rate>().unwrap().interval, Duration::from_millis(250));
        assert!("0/s".parse::<Rate>().is_err());
        assert!("4/week".parse::<Rate>().is_err());
    }
}
