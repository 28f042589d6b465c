//! The client for the sites of official documents: polite, bounded, and suspicious of failures that arrive as HTTP 200.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use anyhow::Result;
use backon::{BackoffBuilder, ExponentialBuilder};
use percent_encoding::percent_decode_str;
use reqwest::header::{self, HeaderMap};
use reqwest::{Method, StatusCode};
use url::{Host, Url};

use super::fault::{LONGEST_WAIT, SiteFault};
use super::rate_limit::RateLimit;
use super::transport::{Transport, TransportError, TransportSettings, WholeResponse};

/// After this many requests in a row that never got an answer, a host counts as down.
const MOST_UNANSWERED: u32 = 3;
/// A body that trickles in must end some time too: after this many times the longest silence.
const SILENCES_IN_A_REQUEST: u32 = 20;

/// How often, how long and for how much a site is asked.
#[derive(Debug, Clone)]
pub struct SiteLimits {
    /// The least time between two requests to one host. None applies to loopback.
    pub interval: Duration,
    /// What replaces `interval` for the hosts named here, loopback included.
    pub host_intervals: HashMap<String, Duration>,
    /// The longest silence while connecting or reading.
    pub timeout: Duration,
    pub attempts: usize,
    /// The pause after the first failed attempt. Each further one is twice as long.
    pub first_retry: Duration,
    pub max_bytes: usize,
}

impl SiteLimits {
    /// The least time between two requests to the host of `url`.
    fn interval_for(&self, url: &Url) -> Duration {
        match url.host_str().and_then(|host| self.host_intervals.get(host)) {
            Some(&interval) => interval,
            None if is_loopback(url) => Duration::ZERO,
            None => self.interval,
        }
    }
}

/// What a server said of a document's version. Sent back, it lets the server answer "not modified".
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Validators {
    pub etag: Option<String>,
    pub last_modified: Option<String>,
}

/// A request for one document.
pub struct SiteRequest<'a> {
    pub url: &'a Url,
    /// The `Accept` header, such as `application/pdf`.
    pub accept: &'static str,
    /// The `Accept-Language` header, for a site that has one address for every language.
    pub language: Option<&'a str>,
    pub validators: Validators,
    /// Says what is wrong with a body that is not the document asked for. It gives [`SiteFault::NotFound`]
    /// for a body by which the site says that it has no such document.
    pub check: &'a (dyn Fn(&[u8]) -> anyhow::Result<()> + Sync),
    /// Whether HTTP 404 is worth another attempt, as on a route that answers so in passing.
    pub retries_not_found: bool,
}

/// A document that passed its request's check.
#[derive(Debug)]
pub struct SiteResponse {
    /// The address that answered, after any redirects.
    pub url: Url,
    pub body: Vec<u8>,
    pub validators: Validators,
    /// The name that the server gives the file.
    pub file_name: Option<String>,
}

impl From<WholeResponse> for SiteResponse {
    fn from(response: WholeResponse) -> Self {
        let validators = Validators {
            etag: response.header(header::ETAG).map(String::from),
            last_modified: response.header(header::LAST_MODIFIED).map(String::from),
        };
        let file_name = response.header(header::CONTENT_DISPOSITION).and_then(|value| file_name_in(&value));
        Self { url: response.url, body: response.body, validators, file_name }
    }
}

/// Gets documents, keeping each host's pace and trying again after faults that may pass.
pub struct SiteClient {
    transport: Transport,
    limits: SiteLimits,
    /// The key is an origin, such as `https://www.gov.pl`.
    hosts: Mutex<HashMap<String, Arc<HostState>>>,
}

struct HostState {
    rate_limit: Option<RateLimit>,
    unanswered_in_a_row: AtomicU32,
}

impl HostState {
    fn wait_for_turn(&self) {
        let Some(rate_limit) = &self.rate_limit else { return };
        while let Err(wait) = rate_limit.try_take_turn() {
            std::thread::sleep(wait);
        }
    }
}

impl SiteClient {
    pub fn new(limits: SiteLimits) -> Result<Self> {
        let transport = Transport::new(TransportSettings {
            headers: HeaderMap::new(),
            follows_redirects: true,
            connect_timeout: limits.timeout,
            read_timeout: Some(limits.timeout),
            total_timeout: limits.timeout * SILENCES_IN_A_REQUEST,
        })?;
        Ok(Self { transport, limits, hosts: Mutex::default() })
    }

    /// Gets a document, or `None` if it is not modified.
    pub fn get(&self, request: SiteRequest<'_>) -> Result<Option<SiteResponse>, SiteFault> {
        let host = self.host_state(request.url);
        match self.get_with_retries(&request, &host) {
            Err(SiteFault::Connection(reason)) => {
                let unanswered = host.unanswered_in_a_row.fetch_add(1, Ordering::Relaxed) + 1;
                if unanswered >= MOST_UNANSWERED {
                    return Err(SiteFault::HostDown(reason));
                }
                Err(SiteFault::Connection(reason))
            }
            answered => {
                host.unanswered_in_a_row.store(0, Ordering::Relaxed);
                answered
            }
        }
    }

    fn get_with_retries(&self, request: &SiteRequest, host: &HostState) -> Result<Option<SiteResponse>, SiteFault> {
        let mut pauses = ExponentialBuilder::new()
            .with_min_delay(self.limits.first_retry)
            .with_max_delay(LONGEST_WAIT)
            .with_max_times(self.limits.attempts.saturating_sub(1))
            .with_jitter()
            .build();
        loop {
            host.wait_for_turn();
            let fault = match self.get_once(request) {
                Ok(response) => return Ok(response),
                Err(fault) => fault,
            };
            let may_pass = fault.may_pass() || (request.retries_not_found && matches!(fault, SiteFault::NotFound));
            let pause = pauses.next().map(|planned| planned.max(fault.asked_wait()));
            match pause {
                Some(pause) if may_pass && pause <= LONGEST_WAIT => std::thread::sleep(pause),
                _ => return Err(fault),
            }
        }
    }

    fn get_once(&self, request: &SiteRequest) -> Result<Option<SiteResponse>, SiteFault> {
        let mut builder = self.transport.request(Method::GET, request.url).header(header::ACCEPT, request.accept);
        if let Some(language) = request.language {
            builder = builder.header(header::ACCEPT_LANGUAGE, language);
        }
        if let Some(etag) = &request.validators.etag {
            builder = builder.header(header::IF_NONE_MATCH, etag);
        }
        if let Some(last_modified) = &request.validators.last_modified {
            builder = builder.header(header::IF_MODIFIED_SINCE, last_modified);
        }
        let response = match self.transport.send(builder, self.limits.max_bytes as u64) {
            Ok(response) => response,
            Err(TransportError::Sending(error) | TransportError::Reading(error)) => return Err(error.into()),
            Err(TransportError::TooLarge) => return Err(SiteFault::TooLarge(self.limits.max_bytes >> 20)),
        };
        if response.status == StatusCode::NOT_MODIFIED && request.validators != Validators::default() {
            return Ok(None);
        }
        match response.status {
            StatusCode::OK => match (request.check)(&response.body) {
                Err(error) if matches!(error.downcast_ref(), Some(SiteFault::NotFound)) => Err(SiteFault::NotFound),
                _ if response.body.trim_ascii().is_empty() => Err(SiteFault::WrongBody("the reply is empty".into())),
                Ok(()) => Ok(Some(response.into())),
                Err(complaint) => Err(SiteFault::of_wrong_body(&response.body, format!("{complaint:#}"))),
            },
            _ => Err(SiteFault::of_status(&response)),
        }
    }

    fn host_state(&self, url: &Url) -> Arc<HostState> {
        let mut hosts = self.hosts.lock().unwrap_or_else(PoisonError::into_inner);
        let state = hosts.entry(url.origin().ascii_serialization()).or_insert_with(|| {
            let rate_limit = RateLimit::one_in(self.limits.interval_for(url));
            Arc::new(HostState { rate_limit, unanswered_in_a_row: AtomicU32::new(0) })
        });
        Arc::clone(state)
    }
}

fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        Some(Host::Domain(name)) => name == "localhost",
        None => false,
    }
}

/// The name in a `Content-Disposition` header. The encoded form, `filename*=UTF-8''…`, wins over the plain one.
fn file_name_in(disposition: &str) -> Option<String> {
    let parameter = |name: &str| disposition.split(';').find_map(|parameter| parameter.trim().strip_prefix(name));
    let name = match parameter("filename*=") {
        Some(value) => {
            let encoded = value.rsplit('\'').next()?;
            percent_decode_str(encoded).decode_utf8_lossy().into_owned()
        }
        None => parameter("filename=")?.trim_matches('"').to_owned(),
    };
    if name.is_empty() { None } else { Some(name) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_encoded_file_name_wins() {
        assert_eq!(file_name_in(r#"attachment; filename="test.pdf""#).as_deref(), Some("test.pdf"));
        let both = r#"attachment; filename="zestaw.pdf"; filename*=UTF-8''pyta%C5%84.pdf"#;
        assert_eq!(file_name_in(both).as_deref(), Some("pytań.pdf"));
        assert_eq!(file_name_in(r#"attachment; filename="""#), None);
        assert_eq!(file_name_in("inline"), None);
    }

    #[test]
    fn loopback_has_no_interval_unless_it_is_named() {
        let limits = SiteLimits {
            interval: Duration::from_secs(1),
            host_intervals: HashMap::from([("localhost".to_owned(), Duration::from_secs(2))]),
            timeout: Duration::from_secs(1),
            attempts: 1,
            first_retry: Duration::ZERO,
            max_bytes: 1,
        };
        let seconds_for = |address: &str| limits.interval_for(&Url::parse(address).unwrap()).as_secs();
        assert_eq!(seconds_for("https://site.invalid/"), 1);
        assert_eq!(seconds_for("http://127.0.0.1:8000/"), 0);
        assert_eq!(seconds_for("http://localhost:8000/"), 2);
    }
}
