//! What an API's error means for the run. The providers' error bodies differ little, so one reader serves all.

use std::time::Duration;

use serde_json::Value;

use crate::http::api::{Answer, NoAnswer};
use crate::text::regex;

const LONGEST_MESSAGE: usize = 400;

/// These come with HTTP 429 or 400, but no wait helps.
const OUT_OF_MONEY: &[&str] = &[
    "billing_error",
    "billing_hard_limit_reached",
    "credit_balance_exhausted",
    "enforced_spend_limit_reached",
    "insufficient_quota",
    "organization_spend_limit_exceeded",
    "organization_usage_limit_exceeded",
    "project_spend_limit_exceeded",
];
const REFUSALS: &[&str] = &["content_filter", "content_policy_violation", "cyber_policy", "invalid_prompt"];
const TOO_LONG: &[&str] =
    &["context_length_exceeded", "exceed_context_size_error", "request_too_large", "string_above_max_length"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// Worth another attempt, after any wait that the server asked for.
    Passing(Option<Duration>),
    /// Worth another attempt, and if it lasts, the end of the run.
    Unreachable,
    /// Every other request would meet it too.
    Fatal,
    /// This request failed, and a later run may ask again.
    Failed,
    Refused,
    TooLong,
    /// The run halted before the request was sent.
    Halted,
}

#[derive(Debug, Clone, thiserror::Error)]
#[error("{message}")]
pub struct Trouble {
    pub kind: Kind,
    pub message: String,
    pub status: Option<u16>,
}

impl Trouble {
    pub fn new(kind: Kind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), status: None }
    }

    /// A response that lacks what it should have, as when a model is warming up.
    pub fn malformed(lack: &str) -> Self {
        Self::new(Kind::Passing(None), format!("the response has no {lack}"))
    }

    /// `None` for a success. HTTP 200 with an error in the body is not one.
    pub fn of(answer: &Answer, body: &Value) -> Option<Self> {
        // Gemini may wrap its error in a list, and older vLLM wraps it in nothing.
        let body = body.get(0).unwrap_or(body);
        let inner = [&body["error"], &body["choices"][0]["error"]].into_iter().find(|error| !error.is_null());
        let inner = inner.or((body["object"] == "error").then_some(body));
        let status = match (answer.status, inner) {
            (200..300, None) => return None,
            (200..300, Some(error)) => {
                error["code"].as_u64().and_then(|code| code.try_into().ok()).filter(|code| (400..600).contains(code))
            }
            (status, _) => Some(status),
        };
        let error = inner.unwrap_or(body);
        let said = error["message"].as_str().or(error.as_str()).unwrap_or(&answer.body);
        let (kind, cause) = classify(status, error, said, answer.wait);
        let kind = match (kind, answer.should_retry) {
            (Kind::Passing(_), Some(false)) => Kind::Failed,
            (Kind::Failed, Some(true)) => Kind::Passing(answer.wait),
            _ => kind,
        };
        let said: String =
            said.split_whitespace().collect::<Vec<_>>().join(" ").chars().take(LONGEST_MESSAGE).collect();
        let message = format!("{cause} (HTTP {}){}{said}", answer.status, if said.is_empty() { "" } else { ": " });
        Some(Self { kind, message, status })
    }
}

impl From<NoAnswer> for Trouble {
    fn from(error: NoAnswer) -> Self {
        let kind = match error {
            NoAnswer::Unreachable(_) => Kind::Unreachable,
            NoAnswer::Broken(_) => Kind::Passing(None),
            NoAnswer::TooLarge(_) => Kind::Failed,
        };
        Self::new(kind, error.to_string())
    }
}

/// Whether a message's own numbers show that the prompt alone is longer than the context.
fn prompt_overflows(said: &str) -> bool {
    let number = |pattern: &regex::Regex| pattern.captures(said).and_then(|found| found[1].parse::<u64>().ok());
    let context = number(regex!(r"context length (?:is|of) (?:only )?([0-9]+)"));
    number(regex!(r"([0-9]+) (?:in the messages|of text input|input tokens)"))
        .zip(context)
        .is_some_and(|(prompt, context)| prompt >= context)
}

/// By code where there is one. Only within HTTP 400 and 403, which mean many things, do the words count.
fn classify(status: Option<u16>, error: &Value, said: &str, wait: Option<Duration>) -> (Kind, &'static str) {
    let codes = [&error["code"], &error["type"], &error["details"]["error_code"]];
    let has_code = |known: &[&str]| codes.iter().filter_map(|code| code.as_str()).any(|code| known.contains(&code));
    let details = || error["details"].as_array().into_iter().flatten();
    let violations = details().flat_map(|detail| detail["violations"].as_array().into_iter().flatten());
    let is_daily_quota = violations.filter_map(|it| it["quotaId"].as_str()).any(|quota| quota.contains("PerDay"));
    let retry_delay = details().find_map(|detail| detail["retryDelay"].as_str()?.strip_suffix('s')?.parse().ok());
    let wait = wait.or_else(|| Duration::try_from_secs_f64(retry_delay?).ok());

    const NO_MONEY: (Kind, &str) = (Kind::Fatal, "the account is out of credit or quota");
    const WRONG_KEY: (Kind, &str) = (Kind::Fatal, "the API key was not accepted");
    const UNKNOWN: (Kind, &str) = (Kind::Fatal, "the server knows no such model or address");
    const REFUSED: (Kind, &str) = (Kind::Refused, "the provider refused the prompt");
    const LONG: (Kind, &str) = (Kind::TooLong, "the prompt is too long");
    let says = |pattern: &regex::Regex| pattern.is_match(said);
    match status {
        _ if has_code(OUT_OF_MONEY) || is_daily_quota => NO_MONEY,
        _ if has_code(REFUSALS) => REFUSED,
        _ if has_code(TOO_LONG) => LONG,
        _ if has_code(&["invalid_api_key", "authentication_error"]) => WRONG_KEY,
        _ if has_code(&["model_not_found", "not_found_error"]) => UNKNOWN,
        Some(402) if wait.is_none() => NO_MONEY,
        Some(402 | 429) => (Kind::Passing(wait), "rate limit"),
        None | Some(408 | 409 | 425 | 500..) => (Kind::Passing(wait), "server fault"),
        Some(403) if error["metadata"]["reasons"].is_array() || says(regex!(r"(?i)moderation|guardrail")) => REFUSED,
        Some(401 | 403 | 407) => WRONG_KEY,
        Some(404 | 405 | 410) => UNKNOWN,
        Some(300..=399) => (Kind::Fatal, "the server redirects; give the final address as the base URL"),
        Some(413) => LONG,
        _ if says(regex!(r"(?i)api[ _-]?key")) => WRONG_KEY,
        _ if says(regex!(r"(?i)credit balance|billing|usage limit|spend(ing)? limit")) => NO_MONEY,
        _ if says(regex!(
            r"(?i)context (length|size|window|limit)|(prompt|input) is too long|maximum (number of tokens|model length)"
        )) =>
        {
            // The prompt alone may fit, and then the settings are at fault, not the model.
            match says(regex!(r"(?i)max_(completion_)?tokens|in the (completion|output)|[1-9][0-9]* output tokens"))
                && !prompt_overflows(said)
            {
                true => (Kind::Failed, "the prompt and the cap do not fit the context; lower max_tokens"),
                false => LONG,
            }
        }
        _ if says(regex!(r"(?i)(invalid|unknown|not a valid) model|model.{0,80}(not found|does not exist)")) => UNKNOWN,
        _ if error["param"].is_string()
            || says(regex!(r"(?i)temperature|top_[pk]|_tokens|thinking|param|unknown (name|field)|extra inputs")) =>
        {
            (Kind::Fatal, "the server rejects a setting")
        }
        Some(_) => (Kind::Failed, "the server rejected the request"),
    }
}
