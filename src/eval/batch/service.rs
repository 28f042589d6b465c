//! The two batch APIs. Each method makes one attempt.

use chrono::{DateTime, TimeDelta};
use serde_json::{Value, json};

use crate::eval::provider::endpoint::Endpoint;
use crate::eval::provider::trouble::Trouble;
use crate::http::api::{Answer, Payload};
use crate::store::batches::{Batch, Route};

/// How far our clock may be ahead of the provider's.
const CLOCK_SKEW: TimeDelta = TimeDelta::minutes(5);

pub enum State {
    /// With the provider's word for it, and its counts.
    Running(String),
    Ended {
        /// Where its results are.
        files: Vec<Vec<String>>,
        /// Why a request that is in none of them has no result.
        ending: String,
        is_rejected: bool,
    },
}

pub trait Service {
    /// The path of its batches, from the base address.
    fn batches(&self) -> &'static [&'static str];

    fn line(&self, custom_id: String, body: Value) -> Value;

    /// Gives the file's id, if the provider takes the requests as a file.
    fn upload(&self, endpoint: &Endpoint, lines: &[String]) -> Result<Option<String>, Trouble>;

    /// The body of the request that creates a batch.
    fn creation(&self, upload: Option<&str>, lines: &[String]) -> String;

    /// How unlike ours a batch in the provider's list is; `None` if it cannot be ours.
    fn distance(&self, listed: &Value, batch: &Batch) -> Option<TimeDelta>;

    fn state(&self, remote_id: &str, described: &Value) -> Result<State, Trouble>;

    /// A line of results, as the answer that the request would have had on its own.
    fn answer(&self, line: &Value) -> Result<Answer, String>;
}

pub fn id_in(object: &Value) -> Result<String, Trouble> {
    object["id"].as_str().map(Into::into).ok_or_else(|| Trouble::malformed("id"))
}

pub struct OpenAiBatches;

impl OpenAiBatches {
    const ROUTE: &str = "/v1/chat/completions";
}

impl Service for OpenAiBatches {
    fn batches(&self) -> &'static [&'static str] {
        &["batches"]
    }

    fn line(&self, custom_id: String, body: Value) -> Value {
        json!({"custom_id": custom_id, "method": "POST", "url": Self::ROUTE, "body": body})
    }

    fn upload(&self, endpoint: &Endpoint, lines: &[String]) -> Result<Option<String>, Trouble> {
        let payload = Payload::Upload { purpose: "batch", lines: &(lines.join("\n") + "\n") };
        id_in(&endpoint.json(&endpoint.api.url(&["files"]), &payload)?).map(Some)
    }

    fn creation(&self, upload: Option<&str>, _: &[String]) -> String {
        json!({"input_file_id": upload, "endpoint": Self::ROUTE, "completion_window": "24h"}).to_string()
    }

    fn distance(&self, listed: &Value, batch: &Batch) -> Option<TimeDelta> {
        matches!(&batch.route, Route::Api { upload: Some(file), .. } if listed["input_file_id"] == *file)
            .then_some(TimeDelta::zero())
    }

    fn state(&self, _: &str, described: &Value) -> Result<State, Trouble> {
        let status = described["status"].as_str().ok_or_else(|| Trouble::malformed("status"))?;
        if !["completed", "failed", "expired", "cancelled"].contains(&status) {
            let counts = &described["request_counts"];
            let done = counts["completed"].as_u64().zip(counts["total"].as_u64());
            return Ok(State::Running(done.map_or(status.into(), |(done, total)| format!("{status}, {done}/{total}"))));
        }
        let files = ["output_file_id", "error_file_id"].into_iter().filter_map(|name| described[name].as_str());
        let reason = described["errors"]["data"][0]["message"].as_str().map(|reason| format!(": {reason}"));
        Ok(State::Ended {
            files: files.map(|id| ["files", id, "content"].map(String::from).into()).collect(),
            ending: format!("the batch ended as {status}{}", reason.unwrap_or_default()),
            is_rejected: status == "failed",
        })
    }

    fn answer(&self, line: &Value) -> Result<Answer, String> {
        let (response, error) = (&line["response"], &line["error"]);
        let status = response["status_code"].as_u64().and_then(|status| status.try_into().ok());
        // Older vLLM gives the body itself as the response.
        let body = if response["choices"].is_array() { response } else { &response["body"] };
        match (status, error.get("error").unwrap_or(error)) {
            (_, Value::Null) if body.is_null() => Err("the result has neither a reply nor an error".into()),
            (_, Value::Null) => {
                Ok(Answer { status: status.unwrap_or(200), body: body.to_string(), ..Answer::default() })
            }
            (Some(status), error) => {
                Ok(Answer { status, body: json!({"error": error}).to_string(), ..Answer::default() })
            }
            (None, error) => {
                Err(error["message"].as_str().or(error["code"].as_str()).map_or_else(|| error.to_string(), Into::into))
            }
        }
    }
}

pub struct AnthropicBatches;

impl Service for AnthropicBatches {
    fn batches(&self) -> &'static [&'static str] {
        &["messages", "batches"]
    }

    fn line(&self, custom_id: String, body: Value) -> Value {
        json!({"custom_id": custom_id, "params": body})
    }

    fn upload(&self, _: &Endpoint, _: &[String]) -> Result<Option<String>, Trouble> {
        Ok(None)
    }

    fn creation(&self, _: Option<&str>, lines: &[String]) -> String {
        format!(r#"{{"requests":[{}]}}"#, lines.join(","))
    }

    /// A batch carries no label of ours, so its time and size must do.
    fn distance(&self, listed: &Value, batch: &Batch) -> Option<TimeDelta> {
        let counts = listed["request_counts"].as_object().into_iter().flat_map(|counts| counts.values());
        let since = DateTime::parse_from_rfc3339(listed["created_at"].as_str()?).ok()?.to_utc() - batch.planned_at;
        let is_of_size = counts.filter_map(Value::as_u64).sum::<u64>() == batch.tickets.len() as u64;
        (is_of_size && since >= -CLOCK_SKEW).then_some(since.abs())
    }

    fn state(&self, remote_id: &str, described: &Value) -> Result<State, Trouble> {
        Ok(match described["processing_status"].as_str().ok_or_else(|| Trouble::malformed("status"))? {
            // Not `results_url`, so that the key goes to no other host.
            "ended" => State::Ended {
                files: vec![["messages", "batches", remote_id, "results"].map(String::from).into()],
                ending: "the batch ended".into(),
                is_rejected: false,
            },
            status => State::Running(status.into()),
        })
    }

    fn answer(&self, line: &Value) -> Result<Answer, String> {
        let result = &line["result"];
        let (status, body) = match result["type"].as_str() {
            Some("succeeded") => (200, &result["message"]),
            Some("errored") if result["error"]["error"]["type"] == "invalid_request_error" => (400, &result["error"]),
            Some("errored") => (500, &result["error"]),
            other => return Err(format!("the request ended as {}", other.unwrap_or("unknown"))),
        };
        Ok(Answer { status, body: body.to_string(), ..Answer::default() })
    }
}
