//! The requests that a batch API takes.

use std::sync::Arc;

use anyhow::Result;
use serde_json::Value;

use super::service::{BatchService, BatchState, UnconfirmedBatch};
use crate::http::api::{ApiRoute, Payload};
use crate::model::cancellation::Cancellation;
use crate::model::connection::{Connection, MAX_RESPONSE_MIB};
use crate::model::error::ModelError;
use crate::model::json::parse_body;
use crate::model::settings::ModelSettings;

const MAX_RESULTS_MIB: u64 = 2048;
/// How many of the account's newest batches are looked through for one of ours.
const BATCHES_LISTED: usize = 100;

/// Talks to one provider's batch API. Each method makes one attempt, and [`Self::retry`] repeats it.
pub struct BatchClient {
    pub service: &'static dyn BatchService,
    connection: Connection,
}

impl BatchClient {
    /// Checks the address and the key. Nothing is sent.
    pub fn connect(
        service: &'static dyn BatchService,
        model: &ModelSettings,
        cancellation: Arc<dyn Cancellation>,
    ) -> Result<Self> {
        Ok(Self { service, connection: Connection::open(model, cancellation)? })
    }

    /// Repeats `attempt` while its error may pass.
    pub fn retry<T>(&self, attempt: impl FnMut() -> Result<T, ModelError>) -> Result<T, ModelError> {
        self.connection.retry(attempt)
    }

    /// Uploads the requests and gives the file's id, if the provider takes them as a file.
    pub fn upload(&self, lines: &[String]) -> Result<Option<String>, ModelError> {
        let Some(route) = self.service.upload_route() else { return Ok(None) };
        let lines = lines.join("\n") + "\n";
        let file = self.send_for_json(&route, &Payload::Upload { purpose: "batch", lines: &lines })?;
        id_in(&file).map(Some)
    }

    /// Creates a batch, and gives the provider's id for it.
    pub fn create(&self, upload_id: Option<&str>, lines: &[String]) -> Result<String, ModelError> {
        let body = self.service.creation_body(upload_id, lines);
        id_in(&self.send_for_json(&self.service.batches_route(), &Payload::Json(&body))?)
    }

    /// The ids of the account's batches that may be `ours`, the likeliest first.
    pub fn candidates_for(&self, ours: &UnconfirmedBatch) -> Result<Vec<String>, ModelError> {
        let route = self.service.batches_route().with_parameter("limit", BATCHES_LISTED);
        let list = self.send_for_json(&route, &Payload::Nothing)?;
        let mut candidates = Vec::new();
        for listed in list["data"].as_array().ok_or_else(|| ModelError::lacking("list of batches"))? {
            if let Some(distance) = self.service.distance(listed, ours) {
                candidates.push((distance, id_in(listed)?));
            }
        }
        candidates.sort_by_key(|(distance, _)| *distance);
        Ok(candidates.into_iter().map(|(_, id)| id).collect())
    }

    pub fn state(&self, remote_id: &str) -> Result<BatchState, ModelError> {
        let description = self.send_for_json(&self.service.batches_route().join(remote_id), &Payload::Nothing)?;
        self.service.state(remote_id, &description)
    }

    /// Downloads a file of results, and gives those of its lines that have a `custom_id`.
    pub fn result_lines(&self, file: &ApiRoute) -> Result<Vec<Value>, ModelError> {
        let response = self.connection.send(file, &Payload::Nothing, MAX_RESULTS_MIB)?;
        if response.status != 200 {
            ModelError::check(&response, &parse_body(&response.body))?;
        }
        results_in(&response.body)
    }

    fn send_for_json(&self, route: &ApiRoute, payload: &Payload) -> Result<Value, ModelError> {
        let response = self.connection.send(route, payload, MAX_RESPONSE_MIB)?;
        let body = parse_body(&response.body);
        ModelError::check(&response, &body)?;
        if body.is_null() {
            return Err(ModelError::lacking("JSON"));
        }
        Ok(body)
    }
}

fn id_in(object: &Value) -> Result<String, ModelError> {
    let id = object["id"].as_str().ok_or_else(|| ModelError::lacking("id"))?;
    Ok(id.to_owned())
}

/// A bad line costs only its own request, but a download that was cut ends in one, and is refused whole.
fn results_in(file: &str) -> Result<Vec<Value>, ModelError> {
    let is_result = |line: &Value| line["custom_id"].is_string();
    let mut lines: Vec<Value> = file.lines().filter(|line| !line.trim().is_empty()).map(parse_body).collect();
    let ends_in_bad_line = lines.last().is_some_and(|line| !is_result(line));
    lines.retain(is_result);
    if ends_in_bad_line && (lines.is_empty() || !file.ends_with('\n')) {
        return Err(ModelError::lacking("whole lines of results"));
    }
    Ok(lines)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bad_line_is_dropped_unless_the_file_is_cut_in_it() {
        assert_eq!(results_in("{\"custom_id\": \"a\"}\n{\"cust\n").unwrap().len(), 1);
        assert_eq!(results_in("").unwrap().len(), 0);
        assert!(results_in("{\"custom_id\": \"a\"}\n{\"cust").is_err());
        assert!(results_in("<html>\n").is_err());
    }
}
