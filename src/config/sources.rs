//! `sources.toml`: where `fetch` looks, and how gently.

use std::collections::HashMap;
use std::time::Duration;

use anyhow::{Context, Result};
use serde::Deserialize;
use url::Url;

use super::Source;
use super::values::{Day, one_or_more};
use crate::http::Limits;
use crate::law::ruling::{CourtId, CourtLevel};
use crate::workspace::Workspace;

#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Sources {
    #[serde(rename = "format")]
    _format: u32,
    pub ministry: Ministry,
    pub rulings: Rulings,
    http: Http,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Ministry {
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

impl Default for Ministry {
    fn default() -> Self {
        Self { first_year: 2016, pages: Vec::new(), files: Vec::new(), notice_pages: Vec::new() }
    }
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Rulings {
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
struct Http {
    requests_per_second: Positive,
    hosts: HashMap<String, Positive>,
    timeout_seconds: Positive,
    attempts: usize,
    first_retry_seconds: Positive,
    max_mib: u16,
}

impl Default for Http {
    fn default() -> Self {
        let [requests_per_second, timeout_seconds, first_retry_seconds] = [1.0, 60.0, 0.5].map(Positive);
        Self {
            requests_per_second,
            hosts: HashMap::new(),
            timeout_seconds,
            attempts: 5,
            first_retry_seconds,
            max_mib: 64,
        }
    }
}

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(try_from = "f64")]
struct Positive(f64);

impl TryFrom<f64> for Positive {
    type Error = &'static str;

    fn try_from(value: f64) -> Result<Self, Self::Error> {
        if (0.001..=100_000.0).contains(&value) {
            Ok(Self(value))
        } else {
            Err("expected a number from 0.001 to 100000")
        }
    }
}

impl Sources {
    pub fn load(workspace: &Workspace) -> Result<Self> {
        Source::read(workspace, "sources.toml")?.parse()
    }

    pub fn limits(&self) -> Limits {
        let interval = |rate: &Positive| Duration::from_secs_f64(1.0 / rate.0);
        Limits {
            interval: interval(&self.http.requests_per_second),
            host_intervals: self.http.hosts.iter().map(|(host, rate)| (host.to_lowercase(), interval(rate))).collect(),
            timeout: Duration::from_secs_f64(self.http.timeout_seconds.0),
            attempts: self.http.attempts,
            first_retry: Duration::from_secs_f64(self.http.first_retry_seconds.0),
            max_bytes: usize::from(self.http.max_mib) << 20,
        }
    }
}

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
        let address = std::env::var(variable).ok().filter(|value| !value.is_empty()).unwrap_or_else(|| default.into());
        let url = Url::parse(&address).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        url.with_context(|| format!("{variable}: `{address}` is not an http or https address"))
    }
}
