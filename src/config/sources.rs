//! `sources.toml`: where `fetch` looks, and how gently.

use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::time::Duration;

use anyhow::{Result, bail};
use serde::Deserialize;
use url::Url;

use super::ConfigFile;
use super::values::{Day, one_or_more};
use crate::http::SiteLimits;
use crate::law::ruling::{CourtId, CourtLevel};
use crate::workspace::Workspace;

/// The contents of `sources.toml`.
#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct SourceSettings {
    pub ministry: MinistrySettings,
    pub rulings: RulingSelection,
    http: HttpSettings,
}

/// Where the Ministry of Justice has its exams, besides the pages that its hub page links to.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct MinistrySettings {
    pub first_year: i32,
    /// Addresses here may be relative to the hub page.
    #[serde(deserialize_with = "one_or_more")]
    pub pages: Vec<String>,
    #[serde(deserialize_with = "one_or_more")]
    pub files: Vec<String>,
    /// Pages to look for notices on, which may be gone without that being a failure.
    #[serde(deserialize_with = "one_or_more")]
    pub notice_pages: Vec<String>,
}

impl Default for MinistrySettings {
    fn default() -> Self {
        Self { first_year: 2016, pages: Vec::new(), files: Vec::new(), notice_pages: Vec::new() }
    }
}

/// Which rulings to fetch from the common courts' portal.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct RulingSelection {
    pub from: Option<Day>,
    pub to: Option<Day>,
    pub court: Option<CourtId>,
    pub level: Option<CourtLevel>,
    pub max: Option<usize>,
    pub without_reasons: bool,
    /// Ids or portal addresses.
    #[serde(deserialize_with = "one_or_more")]
    pub ids: Vec<String>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, default)]
struct HttpSettings {
    requests_per_second: PositiveNumber,
    /// The requests per second for each host that has a rate of its own.
    hosts: HashMap<String, PositiveNumber>,
    timeout_seconds: PositiveNumber,
    attempts: usize,
    first_retry_seconds: PositiveNumber,
    max_mib: u16,
}

impl Default for HttpSettings {
    fn default() -> Self {
        Self {
            requests_per_second: PositiveNumber(1.0),
            hosts: HashMap::new(),
            timeout_seconds: PositiveNumber(60.0),
            attempts: 5,
            first_retry_seconds: PositiveNumber(0.5),
            max_mib: 64,
        }
    }
}

/// A rate or a time that makes a sensible `Duration`, as does its inverse.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(try_from = "f64")]
struct PositiveNumber(f64);

impl PositiveNumber {
    const RANGE: RangeInclusive<f64> = 0.001..=100_000.0;
}

#[derive(Debug, thiserror::Error)]
#[error("expected a number from {} to {}", PositiveNumber::RANGE.start(), PositiveNumber::RANGE.end())]
struct NumberOutOfRange;

impl TryFrom<f64> for PositiveNumber {
    type Error = NumberOutOfRange;

    fn try_from(value: f64) -> Result<Self, NumberOutOfRange> {
        if Self::RANGE.contains(&value) { Ok(Self(value)) } else { Err(NumberOutOfRange) }
    }
}

impl SourceSettings {
    pub fn load(workspace: &Workspace) -> Result<Self> {
        ConfigFile::read(workspace, "sources.toml")?.parse()
    }

    /// The limits that the HTTP client keeps to.
    pub fn limits(&self) -> SiteLimits {
        let interval = |rate: &PositiveNumber| Duration::from_secs_f64(1.0 / rate.0);
        SiteLimits {
            interval: interval(&self.http.requests_per_second),
            host_intervals: self.http.hosts.iter().map(|(host, rate)| (host.to_lowercase(), interval(rate))).collect(),
            timeout: Duration::from_secs_f64(self.http.timeout_seconds.0),
            attempts: self.http.attempts,
            first_retry: Duration::from_secs_f64(self.http.first_retry_seconds.0),
            max_bytes: usize::from(self.http.max_mib) << 20,
        }
    }
}

/// A site that `fetch` takes documents from.
#[derive(Debug, Clone, Copy)]
pub enum Site {
    Ministry,
    Eli,
    Courts,
}

impl Site {
    /// The site's own address, unless the environment gives another.
    pub fn address(self) -> Result<Url> {
        let (variable, default) = match self {
            Self::Ministry => {
                ("APLIKANT_MINISTRY_URL", "https://www.gov.pl/web/sprawiedliwosc/zestawy-pytan-testowych")
            }
            Self::Eli => ("APLIKANT_ELI_URL", "https://api.sejm.gov.pl/eli"),
            Self::Courts => ("APLIKANT_COURTS_URL", "https://apiorzeczenia.wroclaw.sa.gov.pl/ncourt-api"),
        };
        let address = match std::env::var(variable) {
            Ok(address) if !address.is_empty() => address,
            _ => default.to_owned(),
        };
        match Url::parse(&address) {
            Ok(url) if matches!(url.scheme(), "http" | "https") => Ok(url),
            _ => bail!("{variable}: `{address}` is not an http or https address"),
        }
    }
}
