//! The one place that builds an HTTP client, sends a request and reads a body of bounded size.
//!
//! The network is driven by one tokio runtime for the whole process. A caller's thread only waits for its response.

use std::borrow::Cow;
use std::error::Error;
use std::num::NonZero;
use std::sync::LazyLock;
use std::time::Duration;

use anyhow::{Context, Result};
use chrono::{DateTime, Utc};
use reqwest::header::{AsHeaderName, HeaderMap, RETRY_AFTER};
use reqwest::{Method, RequestBuilder, StatusCode, redirect};
use tokio::runtime::Runtime;
use url::Url;

use super::memory::MemoryShare;

/// Names the program, in the form that gov.pl asks for.
const USER_AGENT: &str = concat!("Mozilla/5.0 (compatible; aplikant/", env!("CARGO_PKG_VERSION"), ")");
/// These threads only move bytes, so a machine with many cores gains nothing from one on each.
const MOST_NETWORK_THREADS: usize = 4;
/// Each look-up of a host's name takes a thread, and the stacks of tokio's default of 512 would take 1 GiB.
const MOST_LOOKUP_THREADS: usize = 32;

static RUNTIME: LazyLock<std::io::Result<Runtime>> = LazyLock::new(|| {
    let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
    tokio::runtime::Builder::new_multi_thread()
        .worker_threads(cores.min(MOST_NETWORK_THREADS))
        .max_blocking_threads(MOST_LOOKUP_THREADS)
        .enable_all()
        .build()
});

/// What holds for every request of one [`Transport`].
pub struct TransportSettings {
    pub headers: HeaderMap,
    pub follows_redirects: bool,
    pub connect_timeout: Duration,
    /// The longest silence within a response.
    pub read_timeout: Option<Duration>,
    /// The longest that a request may take, up to the last byte of its response.
    pub total_timeout: Duration,
}

/// A response that was read to its end, whatever its status.
pub struct WholeResponse {
    pub status: StatusCode,
    /// The address that answered, after any redirects.
    pub url: Url,
    pub headers: HeaderMap,
    pub body: Vec<u8>,
    pub memory: MemoryShare,
}

impl WholeResponse {
    /// A header's value, with U+FFFD for any bytes that are not UTF-8.
    pub fn header(&self, name: impl AsHeaderName) -> Option<Cow<'_, str>> {
        let value = self.headers.get(name)?;
        Some(String::from_utf8_lossy(value.as_bytes()))
    }

    /// The wait that the `Retry-After` header asks for.
    pub fn retry_after(&self) -> Option<Duration> {
        parse_retry_after(&self.header(RETRY_AFTER)?, Utc::now())
    }
}

/// Why there is no whole response.
#[derive(Debug)]
pub enum TransportError {
    /// It failed before the response's headers came.
    Sending(reqwest::Error),
    /// It failed within the response's body.
    Reading(reqwest::Error),
    TooLarge,
}

/// A pool of connections. Threads may share it.
pub struct Transport {
    runtime: &'static Runtime,
    client: reqwest::Client,
}

impl Transport {
    /// Proxies come from `HTTPS_PROXY`, `HTTP_PROXY`, `ALL_PROXY` and `NO_PROXY`.
    pub fn new(settings: TransportSettings) -> Result<Self> {
        install_tls();
        let mut builder = reqwest::Client::builder()
            .user_agent(USER_AGENT)
            .default_headers(settings.headers)
            .connect_timeout(settings.connect_timeout)
            .timeout(settings.total_timeout);
        if let Some(read_timeout) = settings.read_timeout {
            builder = builder.read_timeout(read_timeout);
        }
        if !settings.follows_redirects {
            builder = builder.redirect(redirect::Policy::none());
        }
        let client = builder.build().context("cannot set up the HTTP client")?;
        let runtime = RUNTIME.as_ref().context("cannot set up the HTTP client")?;
        Ok(Self { runtime, client })
    }

    /// Starts a request, to be completed by the caller and given to [`Self::send`].
    pub fn request(&self, method: Method, url: &Url) -> RequestBuilder {
        self.client.request(method, url.clone())
    }

    /// Makes one attempt, and waits for a response whose body has at most `max_bytes`.
    pub fn send(&self, request: RequestBuilder, max_bytes: u64) -> Result<WholeResponse, TransportError> {
        // The runtime's threads do the work, since a caller may be one of a thousand threads with small stacks.
        let task = self.runtime.spawn(exchange(request, max_bytes));
        match self.runtime.block_on(task) {
            Ok(result) => result,
            // Nothing cancels the task, so it can only have panicked.
            Err(error) => std::panic::resume_unwind(error.into_panic()),
        }
    }

    /// As `send`, but the body of an HTTP 200 may have any size: it goes to `take_line` a line at a time, each with
    /// its line break. `max_bytes` then bounds a line. Any other response is returned whole.
    pub fn send_for_lines(
        &self,
        request: RequestBuilder,
        max_bytes: u64,
        mut take_line: impl FnMut(&[u8]),
    ) -> Result<Option<WholeResponse>, TransportError> {
        self.runtime.block_on(async {
            let mut response = request.send().await.map_err(TransportError::Sending)?;
            if response.status() != StatusCode::OK {
                return read_whole(response, max_bytes).await.map(Some);
            }
            let mut line = Vec::new();
            while let Some(chunk) = response.chunk().await.map_err(TransportError::Reading)? {
                for part in chunk.split_inclusive(|&byte| byte == b'\n') {
                    // The start of a line that is too long is enough to show that it cannot be read.
                    if line.len() as u64 <= max_bytes {
                        line.extend_from_slice(part);
                    }
                    if part.ends_with(b"\n") {
                        if !line.ends_with(b"\n") {
                            line.push(b'\n');
                        }
                        take_line(&line);
                        line.clear();
                    }
                }
            }
            take_line(&line);
            Ok(None)
        })
    }
}

async fn exchange(request: RequestBuilder, max_bytes: u64) -> Result<WholeResponse, TransportError> {
    let response = request.send().await.map_err(TransportError::Sending)?;
    read_whole(response, max_bytes).await
}

async fn read_whole(mut response: reqwest::Response, max_bytes: u64) -> Result<WholeResponse, TransportError> {
    if response.content_length().is_some_and(|announced| announced > max_bytes) {
        return Err(TransportError::TooLarge);
    }
    let mut memory = MemoryShare::default();
    if let Some(announced) = response.content_length() {
        memory.grow(announced, announced).await;
    }
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(TransportError::Reading)? {
        memory.grow((body.len() + chunk.len()) as u64, max_bytes).await;
        body.extend_from_slice(&chunk);
        if body.len() as u64 > max_bytes {
            return Err(TransportError::TooLarge);
        }
    }
    let headers = std::mem::take(response.headers_mut());
    Ok(WholeResponse { status: response.status(), url: response.url().clone(), headers, body, memory })
}

/// The innermost cause of an error, such as `Connection refused`. It never holds the address, which may hold a key.
pub fn root_cause(error: reqwest::Error) -> String {
    let error = error.without_url();
    let mut cause: &dyn Error = &error;
    while let Some(source) = cause.source() {
        cause = source;
    }
    cause.to_string()
}

fn install_tls() {
    // This fails only if a provider is installed already.
    #[allow(deprecated, reason = "ring lacks post-quantum key exchange, but builds minutes faster than aws-lc")]
    let _ = rustls::crypto::ring::default_provider().install_default();
}

/// Reads a `Retry-After` header, which is a number of seconds or a date.
fn parse_retry_after(value: &str, now: DateTime<Utc>) -> Option<Duration> {
    if let Ok(seconds) = value.trim().parse() {
        return Duration::try_from_secs_f64(seconds).ok();
    }
    let date = DateTime::parse_from_rfc2822(value).ok()?;
    (date.to_utc() - now).to_std().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn retry_after_is_seconds_or_a_date_to_come() {
        let now = "2030-01-01T12:00:00Z".parse().unwrap();
        assert_eq!(parse_retry_after(" 1.5 ", now), Some(Duration::from_millis(1500)));
        assert_eq!(parse_retry_after("Tue, 01 Jan 2030 12:01:00 GMT", now), Some(Duration::from_secs(60)));
        assert_eq!(parse_retry_after("Tue, 01 Jan 2030 11:00:00 GMT", now), None);
        assert_eq!(parse_retry_after("-1", now), None);
        assert_eq!(parse_retry_after("soon", now), None);
    }
}
