//! One exchange with a model's API. The key goes only to the configured address, and never comes back out.

use std::time::Duration;

use anyhow::{Result, anyhow};
use reqwest::header::{CONTENT_TYPE, HeaderMap, HeaderValue};
use reqwest::{Method, RequestBuilder, multipart};
use url::Url;

use super::secrets::Secrets;
use super::transport::{Transport, TransportError, TransportSettings, WholeResponse, root_cause};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(20);

/// What a request carries.
pub enum Payload<'a> {
    /// No body, which makes the request a GET.
    Nothing,
    Json(&'a str),
    /// A form with a `purpose` and a JSON Lines `file`.
    Upload {
        purpose: &'static str,
        lines: &'a str,
    },
}

/// What an API sent back, whatever its status.
#[derive(Debug, Default)]
pub struct Answer {
    pub status: u16,
    /// The body, with `[key]` in place of each secret.
    pub body: String,
    /// The wait that the header `retry-after-ms` or `Retry-After` asks for.
    pub wait: Option<Duration>,
    /// What the header `x-should-retry` says.
    pub should_retry: Option<bool>,
}

/// Why a request to an API has no response.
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

/// Sends requests to one base address, with its key.
pub struct Api {
    transport: Transport,
    base_url: Url,
    secrets: Secrets,
}

impl Api {
    /// `headers` go with every request, and `key` is the secret within them.
    pub fn new(
        base_url: Url,
        headers: &[(&'static str, String)],
        key: Option<String>,
        timeout: Duration,
    ) -> Result<Self> {
        let mut header_map = HeaderMap::new();
        for (name, value) in headers {
            let mut value = HeaderValue::from_str(value).map_err(|_| anyhow!("the API key has a line break in it"))?;
            value.set_sensitive(true);
            header_map.insert(*name, value);
        }
        let transport = Transport::new(TransportSettings {
            headers: header_map,
            // A redirect would carry the key to another host.
            follows_redirects: false,
            connect_timeout: CONNECT_TIMEOUT,
            read_timeout: None,
            total_timeout: timeout,
        })?;
        let secrets = Secrets::new(key.as_deref(), &base_url)?;
        Ok(Self { transport, base_url, secrets })
    }

    /// The base address with these path segments, each of which stays one segment.
    pub fn url(&self, segments: &[impl AsRef<str>]) -> Url {
        let mut url = self.base_url.clone();
        if let Ok(mut path) = url.path_segments_mut() {
            path.pop_if_empty().extend(segments);
        }
        url
    }

    /// Makes one attempt, and waits for a response whose body has at most `max_mib`.
    pub fn send(&self, url: &Url, payload: &Payload, max_mib: u64) -> Result<Answer, NoAnswer> {
        let request = self.request(url, payload);
        let response = match self.transport.send(request, max_mib << 20) {
            Ok(response) => response,
            Err(error) => return Err(self.explain(error, max_mib)),
        };
        let status = response.status.as_u16();
        Ok(Answer {
            status,
            body: self.secrets.hidden_in(status, &String::from_utf8_lossy(&response.body)),
            wait: retry_after_milliseconds(&response).or_else(|| response.retry_after()),
            should_retry: response.header("x-should-retry").and_then(|value| value.parse().ok()),
        })
    }

    fn request(&self, url: &Url, payload: &Payload) -> RequestBuilder {
        match *payload {
            Payload::Nothing => self.transport.request(Method::GET, url),
            Payload::Json(body) => {
                self.transport.request(Method::POST, url).header(CONTENT_TYPE, "application/json").body(body.to_owned())
            }
            Payload::Upload { purpose, lines } => {
                let file = multipart::Part::text(lines.to_owned()).file_name("requests.jsonl");
                let form = multipart::Form::new().text("purpose", purpose).part("file", file);
                self.transport.request(Method::POST, url).multipart(form)
            }
        }
    }

    fn explain(&self, error: TransportError, max_mib: u64) -> NoAnswer {
        match error {
            TransportError::Sending(error) if error.is_connect() => {
                let origin = self.base_url.origin().ascii_serialization();
                NoAnswer::Unreachable(format!("{origin}: {}", root_cause(error)))
            }
            TransportError::Sending(error) if error.is_timeout() => NoAnswer::Broken("timed out".into()),
            TransportError::Sending(error) | TransportError::Reading(error) => NoAnswer::Broken(root_cause(error)),
            TransportError::TooLarge => NoAnswer::TooLarge(max_mib),
        }
    }
}

fn retry_after_milliseconds(response: &WholeResponse) -> Option<Duration> {
    let milliseconds: f64 = response.header("retry-after-ms")?.trim().parse().ok()?;
    Duration::try_from_secs_f64(milliseconds / 1000.0).ok()
}
