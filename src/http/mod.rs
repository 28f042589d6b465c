//! The client for the three sites: polite, bounded, and suspicious of failures that arrive as HTTP 200.
//! `api` has the one for models.

pub mod api;
mod fault;
mod secrets;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result};
use backon::{ExponentialBuilder, Retryable};
use governor::{DefaultDirectRateLimiter, Quota, RateLimiter};
use reqwest::StatusCode;
use reqwest::header::{self, HeaderName};
use url::{Host, Url};

pub use self::fault::Fault;

/// Names the program, in the form that gov.pl asks for.
const USER_AGENT: &str = concat!("Mozilla/5.0 (compatible; aplikant/", env!("CARGO_PKG_VERSION"), ")");
/// A server that asks for a longer wait is tried again in the next run.
const LONGEST_WAIT: Duration = Duration::from_secs(300);
/// After this many requests in a row that never got an answer, a host counts as down.
const MOST_UNANSWERED: u32 = 3;

#[derive(Debug, Clone)]
pub struct Limits {
    /// The least time between two requests to one host; none applies to loopback.
    pub interval: Duration,
    /// For the hosts named here, loopback included, in place of `interval`.
    pub host_intervals: HashMap<String, Duration>,
    /// The longest silence while connecting or reading.
    pub timeout: Duration,
    pub attempts: usize,
    pub first_retry: Duration,
    pub max_bytes: usize,
}

/// What lets a server answer "not modified".
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Validators {
    pub etag: Option<String>,
    pub last_modified: Option<String>,
}

pub struct Request<'a> {
    pub url: &'a Url,
    pub accept: &'static str,
    pub validators: Validators,
    /// Says what is wrong with a body that is not the document asked for.
    pub check: &'a (dyn Fn(&[u8]) -> Result<(), String> + Sync),
    /// For a route that answers 404 in passing.
    pub retries_not_found: bool,
}

#[derive(Debug)]
pub struct Response {
    /// After any redirects.
    pub url: Url,
    pub body: Vec<u8>,
    pub validators: Validators,
    pub file_name: Option<String>,
}

pub struct Client {
    inner: reqwest::Client,
    limits: Limits,
    hosts: Mutex<HashMap<String, Arc<HostState>>>,
}

struct HostState {
    limiter: Option<DefaultDirectRateLimiter>,
    unanswered: Mutex<u32>,
}

impl Client {
    /// Proxies come from `HTTPS_PROXY`, `HTTP_PROXY`, `ALL_PROXY` and `NO_PROXY`.
    pub fn new(limits: Limits) -> Result<Self> {
        install_tls();
        let builder = reqwest::Client::builder()
            .user_agent(USER_AGENT)
            .connect_timeout(limits.timeout)
            .read_timeout(limits.timeout);
        // A body that trickles in must end some time too.
        let inner = builder.timeout(limits.timeout * 20).build().context("cannot set up the HTTP client")?;
        Ok(Self { inner, limits, hosts: Mutex::default() })
    }

    /// `None` if the document is not modified.
    pub async fn get(&self, request: Request<'_>) -> Result<Option<Response>, Fault> {
        let host = self.host(request.url);
        let backoff = ExponentialBuilder::new()
            .with_min_delay(self.limits.first_retry)
            .with_max_delay(LONGEST_WAIT)
            .with_max_times(self.limits.attempts.saturating_sub(1))
            .with_jitter();
        let result = (|| self.try_once(&request, &host))
            .retry(backoff)
            .when(|fault| fault.may_pass() || (request.retries_not_found && matches!(fault, Fault::NotFound)))
            .adjust(|fault, planned| {
                planned.map(|planned| planned.max(fault.asked_wait())).filter(|&wait| wait <= LONGEST_WAIT)
            })
            .await;
        let mut unanswered = host.unanswered.lock().unwrap_or_else(PoisonError::into_inner);
        *unanswered = if matches!(result, Err(Fault::Connection(_))) { *unanswered + 1 } else { 0 };
        match result {
            Err(Fault::Connection(reason)) if *unanswered >= MOST_UNANSWERED => Err(Fault::HostDown(reason)),
            result => result,
        }
    }

    async fn try_once(&self, request: &Request<'_>, host: &HostState) -> Result<Option<Response>, Fault> {
        if let Some(limiter) = &host.limiter {
            limiter.until_ready().await;
        }
        let mut builder = self.inner.get(request.url.clone()).header(header::ACCEPT, request.accept);
        let Validators { etag, last_modified } = &request.validators;
        for (name, value) in [(header::IF_NONE_MATCH, etag), (header::IF_MODIFIED_SINCE, last_modified)] {
            if let Some(value) = value {
                builder = builder.header(name, value);
            }
        }
        let mut response = builder.send().await?;
        let (status, url, headers) = (response.status(), response.url().clone(), response.headers().clone());
        let text = |name: HeaderName| Some(String::from_utf8_lossy(headers.get(name)?.as_bytes()).into_owned());
        if status == StatusCode::NOT_MODIFIED && request.validators != Validators::default() {
            return Ok(None);
        }

        let (mut body, limit) = (Vec::new(), self.limits.max_bytes);
        while response.content_length().unwrap_or(0) <= limit as u64 && body.len() <= limit {
            let Some(chunk) = response.chunk().await? else {
                return match Fault::of(status, text(header::RETRY_AFTER).as_deref(), &body, request.check) {
                    Some(fault) => Err(fault),
                    None => {
                        let validators =
                            Validators { etag: text(header::ETAG), last_modified: text(header::LAST_MODIFIED) };
                        let file_name = text(header::CONTENT_DISPOSITION).and_then(|value| file_name(&value));
                        Ok(Some(Response { url, body, validators, file_name }))
                    }
                };
            };
            body.extend_from_slice(&chunk);
        }
        Err(Fault::TooLarge(limit >> 20))
    }

    fn host(&self, url: &Url) -> Arc<HostState> {
        let is_loopback = match url.host() {
            Some(Host::Ipv4(address)) => address.is_loopback(),
            Some(Host::Ipv6(address)) => address.is_loopback(),
            host => host == Some(Host::Domain("localhost")),
        };
        let named = url.host_str().and_then(|host| self.limits.host_intervals.get(host)).copied();
        let interval = named.or((!is_loopback).then_some(self.limits.interval));
        let state = || {
            Arc::new(HostState {
                limiter: interval.and_then(Quota::with_period).map(RateLimiter::direct),
                unanswered: Mutex::new(0),
            })
        };
        let mut hosts = self.hosts.lock().unwrap_or_else(PoisonError::into_inner);
        Arc::clone(hosts.entry(url.origin().ascii_serialization()).or_insert_with(state))
    }
}

fn install_tls() {
    // Fails only if a provider is installed already.
    #[allow(deprecated, reason = "ring lacks post-quantum key exchange, but builds minutes faster than aws-lc")]
    let _ = rustls::crypto::ring::default_provider().install_default();
}

/// The name in a `Content-Disposition` header.
fn file_name(disposition: &str) -> Option<String> {
    let parameter = |name: &str| disposition.split(';').find_map(|parameter| parameter.trim().strip_prefix(name));
    let encoded = parameter("filename*=").and_then(|value| value.rsplit('\'').next());
    let decoded = encoded.map(|value| percent_encoding::percent_decode_str(value).decode_utf8_lossy().into_owned());
    decoded.or_else(|| Some(parameter("filename=")?.trim_matches('"').to_owned())).filter(|name| !name.is_empty())
}
