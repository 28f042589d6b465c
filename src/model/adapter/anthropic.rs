//! Anthropic's Messages API.

use serde_json::{Value, json};

use super::ending::Said;
use super::{Adapter, Completion, RequestParameters, count_without, has_part, joined_text};
use crate::http::api::ApiRoute;
use crate::model::error::ModelError;
use crate::model::message::{Message, MessageRole, system_prompt};
use crate::store::replies::PerTokenKind;

const API_VERSION: &str = "2023-06-01";

pub struct Anthropic;

impl Adapter for Anthropic {
    fn missing_version(&self, path: &str) -> Option<&'static str> {
        if path.ends_with("/v1") { None } else { Some("v1") }
    }

    fn headers(&self, key: Option<&str>) -> Vec<(&'static str, String)> {
        let mut headers = Vec::new();
        if let Some(key) = key {
            headers.push(("x-api-key", key.to_owned()));
        }
        headers.push(("anthropic-version", API_VERSION.to_owned()));
        headers
    }

    fn route(&self, _served_as: &str) -> ApiRoute {
        ApiRoute::new(&["messages"])
    }

    fn request_body(&self, parameters: &RequestParameters, messages: &[Message]) -> Value {
        let conversation: Vec<Value> = messages
            .iter()
            .filter(|message| message.role != MessageRole::System)
            .map(|message| json!({"role": message.role, "content": message.text}))
            .collect();
        json!({
            "model": parameters.served_as,
            "system": system_prompt(messages),
            "messages": conversation,
            "max_tokens": parameters.max_tokens,
            "temperature": parameters.temperature,
        })
    }

    fn completion(&self, body: &Value) -> Result<Completion, ModelError> {
        let stop_reason = body["stop_reason"].as_str().ok_or_else(|| ModelError::lacking("stop reason"))?;
        let text = joined_text(&body["content"], |block| block["type"] == "text");
        let has_reasoning = has_part(&body["content"], |block| block["type"] == "thinking");
        let mut completion = Said { text, has_reasoning, reason: Some(stop_reason) }.into_completion()?;
        if let Some(explanation) = body["stop_details"]["explanation"].as_str() {
            completion.detail = Some(explanation.to_owned());
        }
        Ok(completion)
    }

    fn tokens(&self, body: &Value) -> PerTokenKind<u64> {
        let usage = &body["usage"];
        let reasoning = usage["output_tokens_details"]["thinking_tokens"].as_u64();
        PerTokenKind {
            input: usage["input_tokens"].as_u64(),
            cache_read: usage["cache_read_input_tokens"].as_u64(),
            cache_write: usage["cache_creation_input_tokens"].as_u64(),
            output: count_without(&usage["output_tokens"], &[reasoning]),
            reasoning,
        }
    }
}
