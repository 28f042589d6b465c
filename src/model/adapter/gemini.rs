//! Gemini's generateContent.

use serde_json::{Value, json};

use super::ending::{Said, is_usual};
use super::{Adapter, Completion, RequestParameters, count_without, has_part, joined_text};
use crate::http::api::ApiRoute;
use crate::model::error::ModelError;
use crate::model::message::{Message, MessageRole, system_prompt};
use crate::store::replies::{Finish, PerTokenKind};

pub struct Gemini;

impl Adapter for Gemini {
    fn missing_version(&self, path: &str) -> Option<&'static str> {
        if path.contains("/v1") { None } else { Some("v1beta") }
    }

    fn headers(&self, key: Option<&str>) -> Vec<(&'static str, String)> {
        match key {
            Some(key) => vec![("x-goog-api-key", key.to_owned())],
            None => Vec::new(),
        }
    }

    fn route(&self, served_as: &str) -> ApiRoute {
        let model = served_as.trim_start_matches("models/");
        ApiRoute::new(&["models", &format!("{model}:generateContent")])
    }

    fn request_body(&self, parameters: &RequestParameters, messages: &[Message]) -> Value {
        let mut contents = Vec::new();
        for message in messages {
            let role = match message.role {
                MessageRole::System => continue,
                MessageRole::User => "user",
                MessageRole::Assistant => "model",
            };
            contents.push(json!({"role": role, "parts": [{"text": message.text}]}));
        }
        json!({
            "systemInstruction": system_prompt(messages).map(|text| json!({"parts": [{"text": text}]})),
            "contents": contents,
            "generationConfig": {"maxOutputTokens": parameters.max_tokens, "temperature": parameters.temperature},
        })
    }

    fn completion(&self, body: &Value) -> Result<Completion, ModelError> {
        if let Some(reason) = body["promptFeedback"]["blockReason"].as_str() {
            return Ok(Completion { finish: Finish::Refused, text: None, detail: Some(reason.to_owned()) });
        }
        let candidate = body["candidates"].get(0).ok_or_else(|| ModelError::lacking("candidates"))?;
        let parts = &candidate["content"]["parts"];
        let text = joined_text(parts, |part| part["thought"] != true);
        let has_reasoning = has_part(parts, |part| part["thought"] == true);
        let reason = candidate["finishReason"].as_str();
        let completion = Said { text, has_reasoning, reason }.into_completion()?;
        // Gemini says `OTHER` of its own faults too.
        if let Some(reason) = reason.filter(|reason| !is_usual(reason))
            && completion.finish == Finish::Complete
            && completion.text.is_none()
        {
            return Err(ModelError::lacking(&format!("text, and ended with {reason}")));
        }
        Ok(completion)
    }

    fn tokens(&self, body: &Value) -> PerTokenKind<u64> {
        let usage = &body["usageMetadata"];
        let cache_read = usage["cachedContentTokenCount"].as_u64();
        PerTokenKind {
            input: count_without(&usage["promptTokenCount"], &[cache_read]),
            cache_read,
            cache_write: None,
            output: usage["candidatesTokenCount"].as_u64(),
            reasoning: usage["thoughtsTokenCount"].as_u64(),
        }
    }
}
