//! The requests that a batch API takes.

use std::sync::Arc;

use anyhow::Result;
use serde_json::Value;

use super::results::BatchResults;
use super::service::{BatchService, BatchState, UnconfirmedBatch};
use crate::http::api::{ApiRoute, Payload};
use crate::model::cancellation::Cancellation;
use crate::model::connection::Connection;
use crate::model::error::{ModelError, ModelErrorKind};
use crate::model::json::parse_body;
use crate::model::settings::ModelSettings;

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

    /// Downloads a file of results into `results`.
    pub fn download(&self, file: &ApiRoute, results: &mut BatchResults) -> Result<(), ModelError> {
        let mut download = ResultsDownload::new(results);
        if let Some(response) = self.connection.download_lines(file, |line| download.take_line(line))? {
            ModelError::check(&response, &parse_body(&response.body))?;
            for line in response.body.split_inclusive('\n') {
                download.take_line(line);
            }
        }
        download.finish()
    }

    fn send_for_json(&self, route: &ApiRoute, payload: &Payload) -> Result<Value, ModelError> {
        let response = self.connection.send(route, payload)?;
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

/// One attempt to read a file of results.
struct ResultsDownload<'a> {
    results: &'a mut BatchResults,
    has_result: bool,
    last_line: LastLine,
    write_error: Option<anyhow::Error>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum LastLine {
    Result,
    Bad,
    /// It is no result, and has no line break.
    Cut,
}

impl<'a> ResultsDownload<'a> {
    fn new(results: &'a mut BatchResults) -> Self {
        Self { results, has_result: false, last_line: LastLine::Result, write_error: None }
    }

    fn take_line(&mut self, line: &str) {
        if line.trim().is_empty() || self.write_error.is_some() {
            return;
        }
        match self.results.add(line) {
            Ok(true) => {
                self.has_result = true;
                self.last_line = LastLine::Result;
            }
            Ok(false) if line.ends_with('\n') => self.last_line = LastLine::Bad,
            Ok(false) => self.last_line = LastLine::Cut,
            Err(error) => self.write_error = Some(error),
        }
    }

    /// A bad line costs only its own request, but a download that was cut ends in one, and must be made again.
    fn finish(self) -> Result<(), ModelError> {
        if let Some(error) = self.write_error {
            return Err(ModelError::new(ModelErrorKind::Fatal, format!("{error:#}")));
        }
        if self.last_line == LastLine::Cut || (self.last_line == LastLine::Bad && !self.has_result) {
            return Err(ModelError::lacking("whole lines of results"));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn results_in(file: &str) -> Result<BatchResults, ModelError> {
        let mut results = BatchResults::new().unwrap();
        let mut download = ResultsDownload::new(&mut results);
        for line in file.split_inclusive('\n') {
            download.take_line(line);
        }
        download.finish()?;
        Ok(results)
    }

    #[test]
    fn a_bad_line_is_dropped_unless_the_file_is_cut_in_it() {
        let mut results = results_in("{\"custom_id\": \"a\"}\n{\"cust\n").unwrap();
        assert_eq!(results.line("a").unwrap().unwrap()["custom_id"], "a");
        assert!(results_in("").unwrap().is_empty());
        assert!(results_in("{\"custom_id\": \"a\"}\n{\"cust").is_err());
        assert!(results_in("<html>\n").is_err());
    }
}
