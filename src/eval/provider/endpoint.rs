//! The one retry loop, and the rate limit, for every provider and for batches.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use backon::{BlockingRetryable, ExponentialBuilder};
use governor::clock::Clock;
use governor::{DefaultDirectRateLimiter, Quota, RateLimiter};
use serde_json::Value;
use url::Url;

use super::adapter::json_in;
use super::trouble::{Kind, Trouble};
use crate::config::providers::Requests;
use crate::eval::halt::Halt;
use crate::http::api::{Answer, Api, Payload};

const LONGEST_BACKOFF: Duration = Duration::from_secs(30);
/// A server that has never answered is more likely at another address than down for a moment.
const ATTEMPTS_AT_FIRST_CONTACT: usize = 3;
const WARNING_INTERVAL: Duration = Duration::from_secs(10);
/// A reply of 128,000 tokens has under 2 MiB, even with every letter escaped.
const MAX_REPLY_MIB: u64 = 8;
const MAX_RESULTS_MIB: u64 = 2048;

pub struct Endpoint {
    pub api: Api,
    pub requests: Requests,
    /// Only the next request in line waits on it.
    limiter: Option<Mutex<DefaultDirectRateLimiter>>,
    halt: Arc<Halt>,
    has_answered: AtomicBool,
    last_warning: Mutex<Option<Instant>>,
}

impl Endpoint {
    /// `interval` is the least time between two requests, retries included.
    pub fn new(api: Api, requests: Requests, interval: Option<Duration>, halt: Arc<Halt>) -> Self {
        let limiter = interval.and_then(Quota::with_period).map(RateLimiter::direct).map(Mutex::new);
        Self { api, requests, limiter, halt, has_answered: AtomicBool::new(false), last_warning: Mutex::default() }
    }

    /// Repeats `attempt` while its trouble may pass.
    pub fn retry<T>(&self, attempt: impl FnMut() -> Result<T, Trouble>) -> Result<T, Trouble> {
        let longest_wait = self.requests.longest_wait_seconds.seconds();
        let backoff = ExponentialBuilder::new()
            .with_min_delay(self.requests.first_retry_seconds.seconds())
            .with_max_delay(LONGEST_BACKOFF)
            .with_max_times(self.requests.attempts.get() - 1)
            .with_jitter();
        let (halt, mut attempts) = (Arc::clone(&self.halt), 0);
        let result = attempt
            .retry(backoff)
            .sleep(move |duration| halt.sleep(duration))
            .when(|trouble| {
                attempts += 1;
                match trouble.kind {
                    Kind::Passing(wait) => wait.is_none_or(|wait| wait <= longest_wait),
                    Kind::Unreachable => {
                        attempts < ATTEMPTS_AT_FIRST_CONTACT || self.has_answered.load(Ordering::Relaxed)
                    }
                    _ => false,
                }
            })
            .notify(|trouble, planned| {
                self.warn(trouble);
                if let Kind::Passing(Some(asked)) = trouble.kind {
                    self.halt.sleep(asked.saturating_sub(planned));
                }
            })
            .call();
        result.map_err(|trouble| match trouble.kind {
            Kind::Unreachable => Trouble { kind: Kind::Fatal, ..trouble },
            Kind::Passing(Some(wait)) if wait > longest_wait => {
                Trouble::new(Kind::Fatal, format!("the server asks for a wait of {} s: {trouble}", wait.as_secs()))
            }
            _ => trouble,
        })
    }

    fn warn(&self, trouble: &Trouble) {
        let mut last = self.last_warning.lock().unwrap_or_else(PoisonError::into_inner);
        if last.is_none_or(|last| last.elapsed() >= WARNING_INTERVAL) {
            *last = Some(Instant::now());
            tracing::warn!("trying again after: {trouble}");
        }
    }

    /// One attempt, whatever its status.
    pub fn send(&self, url: &Url, payload: &Payload) -> Result<Answer, Trouble> {
        self.send_within(url, payload, MAX_REPLY_MIB)
    }

    /// One attempt that must give JSON.
    pub fn json(&self, url: &Url, payload: &Payload) -> Result<Value, Trouble> {
        let answer = self.send(url, payload)?;
        let body = json_in(&answer.body);
        Trouble::of(&answer, &body).or(body.is_null().then(|| Trouble::malformed("JSON"))).map_or(Ok(body), Err)
    }

    /// One attempt to get a file of results.
    pub fn lines(&self, url: &Url) -> Result<Vec<Value>, Trouble> {
        let answer = self.send_within(url, &Payload::Nothing, MAX_RESULTS_MIB)?;
        if answer.status != 200 {
            Trouble::of(&answer, &json_in(&answer.body)).map_or(Ok(()), Err)?;
        }
        let lines: Vec<Value> = answer.body.lines().filter(|line| !line.trim().is_empty()).map(json_in).collect();
        // A bad line costs only its own request, but a download that was cut ends in one.
        let is_result = |line: &Value| line["custom_id"].is_string();
        let is_whole =
            lines.last().is_none_or(is_result) || (answer.body.ends_with('\n') && lines.iter().any(is_result));
        is_whole
            .then(|| lines.into_iter().filter(is_result).collect())
            .ok_or_else(|| Trouble::malformed("whole lines of results"))
    }

    fn send_within(&self, url: &Url, payload: &Payload, max_mib: u64) -> Result<Answer, Trouble> {
        if let Some(limiter) = &self.limiter {
            let limiter = limiter.lock().unwrap_or_else(PoisonError::into_inner);
            while let (Err(turn), false) = (limiter.check(), self.halt.is_set()) {
                self.halt.sleep(turn.wait_time_from(limiter.clock().now()));
            }
        }
        if self.halt.is_set() {
            return Err(Trouble::new(Kind::Halted, "the run has halted"));
        }
        let answer = self.api.send(url, payload, max_mib)?;
        self.has_answered.store(true, Ordering::Relaxed);
        Ok(answer)
    }
}
