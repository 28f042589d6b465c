//! One exchange with a model's API. The key goes only to the configured address, and never comes back out.

use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use reqwest::header::{CONTENT_TYPE, HeaderMap, HeaderValue, RETRY_AFTER};
use reqwest::{Client, RequestBuilder, multipart, redirect};
use tokio::runtime::Runtime;
use url::Url;

use super::fault::wait_until;
use super::secrets::Secrets;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(20);

pub enum Payload<'a> {
    /// A GET.
    Nothing,
    Json(&'a str),
    /// A form with a `purpose` and a JSON Lines `file`.
    Upload {
        purpose: &'static str,
        lines: &'a str,
    },
}

#[derive(Debug, Default)]
pub struct Answer {
    pub status: u16,
    pub body: String,
    /// From `retry-after-ms` or `Retry-After`.
    pub wait: Option<Duration>,
    /// From `x-should-retry`.
    pub should_retry: Option<bool>,
}

#[derive(Debug, thiserror::Error)]
pub enum NoAnswer {
    /// The request was not sent.
    #[error("cannot connect to {0}")]
    Unreachable(String),
    #[error("the connection broke: {0}")]
    Broken(String),
    #[error("the response is larger than the limit of {0} MiB")]
    TooLarge(u64),
}

pub struct Api {
    runtime: Runtime,
    client: Client,
    base: Url,
    secrets: Secrets,
}

impl Api {
    /// `secret` is the key within `headers`.
    pub fn new(
        base: Url,
        headers: &[(&'static str, String)],
        secret: Option<String>,
        timeout: Duration,
    ) -> Result<Self> {
        super::install_tls();
        let mut defaults = HeaderMap::new();
        for (name, value) in headers {
            let mut value = HeaderValue::from_str(value).map_err(|_| anyhow!("the API key has a line break in it"))?;
            value.set_sensitive(true);
            defaults.insert(*name, value);
        }
        let builder = Client::builder().user_agent(super::USER_AGENT).default_headers(defaults);
        // A redirect would carry the key to another host.
        let builder = builder.redirect(redirect::Policy::none()).connect_timeout(CONNECT_TIMEOUT).timeout(timeout);
        let client = builder.build().context("cannot set up the HTTP client")?;
        let runtime = tokio::runtime::Builder::new_multi_thread().enable_all().build()?;
        Ok(Self { runtime, client, secrets: Secrets::new(secret.as_deref(), &base)?, base })
    }

    /// The base address with these path segments, each of which stays one segment.
    pub fn url(&self, segments: &[impl AsRef<str>]) -> Url {
        let mut url = self.base.clone();
        if let Ok(mut path) = url.path_segments_mut() {
            path.pop_if_empty().extend(segments);
        }
        url
    }

    pub fn send(&self, url: &Url, payload: &Payload, max_mib: u64) -> Result<Answer, NoAnswer> {
        self.runtime.block_on(self.exchange(url, payload, max_mib))
    }

    async fn exchange(&self, url: &Url, payload: &Payload<'_>, max_mib: u64) -> Result<Answer, NoAnswer> {
        let mut response = self.request(url.clone(), payload).send().await.map_err(|error| {
            let (is_unsent, is_timeout) = (error.is_connect(), error.is_timeout());
            let reason = anyhow::Error::new(error.without_url()).root_cause().to_string();
            match (is_unsent, is_timeout) {
                (true, _) => NoAnswer::Unreachable(format!("{}: {reason}", url.origin().ascii_serialization())),
                (false, true) => NoAnswer::Broken("timed out".into()),
                (false, false) => NoAnswer::Broken(reason),
            }
        })?;
        let header = |name: &str| response.headers().get(name)?.to_str().ok();
        let milliseconds = header("retry-after-ms").and_then(|wait| wait.trim().parse::<f64>().ok());
        let wait = milliseconds
            .and_then(|wait| Duration::try_from_secs_f64(wait / 1000.0).ok())
            .or_else(|| wait_until(header(RETRY_AFTER.as_str())?));
        let (status, should_retry) =
            (response.status().as_u16(), header("x-should-retry").and_then(|it| it.parse().ok()));

        let mut bytes = Vec::new();
        let broken = |error: reqwest::Error| NoAnswer::Broken(anyhow!(error.without_url()).root_cause().to_string());
        while let Some(chunk) = response.chunk().await.map_err(broken)? {
            bytes.extend_from_slice(&chunk);
            if bytes.len() as u64 > max_mib << 20 {
                return Err(NoAnswer::TooLarge(max_mib));
            }
        }
        let body = self.secrets.hidden_in(status, &String::from_utf8_lossy(&bytes));
        Ok(Answer { status, body, wait, should_retry })
    }

    fn request(&self, url: Url, payload: &Payload) -> RequestBuilder {
        match *payload {
            Payload::Nothing => self.client.get(url),
            Payload::Json(body) => self.client.post(url).header(CONTENT_TYPE, "application/json").body(body.to_owned()),
            Payload::Upload { purpose, lines } => {
                let file = multipart::Part::text(lines.to_owned()).file_name("requests.jsonl");
                self.client.post(url).multipart(multipart::Form::new().text("purpose", purpose).part("file", file))
            }
        }
    }
}
