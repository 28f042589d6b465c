//! Anthropic's Messages API.

use serde_json::{Value, json};

use super::adapter::{Adapter, Parameters, Said, joined_text, without};
use super::trouble::Trouble;
use crate::store::replies::{Finish, PerTokenKind};

pub struct Anthropic;

impl Adapter for Anthropic {
    fn missing_version(&self, path: &str) -> Option<&'static str> {
        (!path.ends_with("/v1")).then_some("v1")
    }

    fn headers(&self, key: Option<&str>) -> Vec<(&'static str, String)> {
        key.map(|key| ("x-api-key", key.into()))
            .into_iter()
            .chain([("anthropic-version", "2023-06-01".into())])
            .collect()
    }

    fn route(&self, _: &str) -> Vec<String> {
        vec!["messages".into()]
    }

    fn request(&self, parameters: &Parameters, prompt: &str) -> Value {
        json!({
            "model": parameters.served_as,
            "messages": [{"role": "user", "content": prompt}],
            "max_tokens": parameters.max_tokens,
            "temperature": parameters.temperature,
        })
    }

    fn said(&self, body: &Value) -> Result<Said, Trouble> {
        let reason = body["stop_reason"].as_str().ok_or_else(|| Trouble::malformed("stop reason"))?;
        let finish = match reason {
            "max_tokens" | "model_context_window_exceeded" => Finish::Truncated,
            "refusal" => Finish::Refused,
            _ => Finish::Complete,
        };
        let reason = body["stop_details"]["explanation"].as_str().unwrap_or(reason);
        Ok(Said {
            finish,
            text: joined_text(&body["content"], |block| block["type"] == "text"),
            reason: Some(reason.into()),
        })
    }

    fn tokens(&self, body: &Value) -> PerTokenKind<u64> {
        let usage = &body["usage"];
        let reasoning = usage["output_tokens_details"]["thinking_tokens"].as_u64();
        PerTokenKind {
            input: usage["input_tokens"].as_u64(),
            cache_read: usage["cache_read_input_tokens"].as_u64(),
            cache_write: usage["cache_creation_input_tokens"].as_u64(),
            output: without(&usage["output_tokens"], &[reasoning]),
            reasoning,
        }
    }
}
