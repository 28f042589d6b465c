//! The ways in which a request fails.

use std::time::Duration;

use chrono::{DateTime, Utc};
use reqwest::StatusCode;

use crate::text::regex;

/// A firewall's or a CAPTCHA's page shows what it is within this many bytes.
const TELLING_BYTES: usize = 64 << 10;

#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error("not found (HTTP 404)")]
    NotFound,
    #[error("HTTP {status}{}", wait.map_or(String::new(), |wait| format!(", with a request to wait {} s", wait.as_secs())))]
    Status { status: StatusCode, wait: Option<Duration> },
    /// HTTP 200, but not the document.
    #[error("{0}")]
    WrongBody(String),
    #[error("{0}")]
    Connection(String),
    #[error("{0}")]
    BadRequest(String),
    #[error("larger than the limit of {0} MiB")]
    TooLarge(usize),
    #[error(
        "the site asks for a CAPTCHA, which aplikant does not work around; try later, or save the files by hand and `add` them"
    )]
    Captcha,
    #[error("the site does not answer ({0}), so it is asked no more in this run")]
    HostDown(String),
}

impl Fault {
    /// What is wrong with a whole response, if anything.
    pub(super) fn of(
        status: StatusCode,
        retry_after: Option<&str>,
        body: &[u8],
        check: impl Fn(&[u8]) -> Result<(), String>,
    ) -> Option<Self> {
        let complaint = match status {
            StatusCode::OK if body.trim_ascii().is_empty() => "the reply is empty".to_owned(),
            StatusCode::OK => check(body).err()?,
            StatusCode::NOT_FOUND => return Some(Self::NotFound),
            _ => String::new(),
        };
        let page = String::from_utf8_lossy(&body[..body.len().min(TELLING_BYTES)]);
        Some(if regex!(r"(?i)captcha|what code is in the image").is_match(&page) {
            Self::Captcha
        } else if status != StatusCode::OK {
            Self::Status { status, wait: retry_after.and_then(wait_until) }
        } else if page.contains("Request Rejected") {
            Self::WrongBody("the site's firewall rejected the request".into())
        } else {
            Self::WrongBody(complaint)
        })
    }

    pub(super) fn may_pass(&self) -> bool {
        match self {
            Self::Status { status, .. } => status.is_server_error() || matches!(status.as_u16(), 408 | 425 | 429),
            other => matches!(other, Self::WrongBody(_) | Self::Connection(_)),
        }
    }

    pub(super) fn asked_wait(&self) -> Duration {
        if let Self::Status { wait: Some(wait), .. } = self { *wait } else { Duration::ZERO }
    }

    /// Whether further requests to the site would be pointless or unwelcome.
    pub fn stops_site(&self) -> bool {
        matches!(self, Self::Captcha | Self::HostDown(_)) || self.asked_wait() > super::LONGEST_WAIT
    }
}

/// `Retry-After` is a number of seconds or a date.
pub(super) fn wait_until(retry_after: &str) -> Option<Duration> {
    let until_date = || (DateTime::parse_from_rfc2822(retry_after).ok()?.to_utc() - Utc::now()).to_std().ok();
    retry_after.trim().parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()).or_else(until_date)
}

impl From<reqwest::Error> for Fault {
    fn from(error: reqwest::Error) -> Self {
        let (is_final, is_timeout) = (error.is_builder() || error.is_redirect(), error.is_timeout());
        let reason = anyhow::Error::new(error.without_url()).root_cause().to_string();
        match (is_final, is_timeout) {
            (true, _) => Self::BadRequest(reason),
            (false, true) => Self::Connection("timed out".into()),
            (false, false) => Self::Connection(reason),
        }
    }
}
