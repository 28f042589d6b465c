//! Gemini's generateContent.

use serde_json::{Value, json};

use super::adapter::{Adapter, Parameters, Said, joined_text, without};
use super::trouble::Trouble;
use crate::store::replies::{Finish, PerTokenKind};

pub struct Gemini;

impl Adapter for Gemini {
    fn missing_version(&self, path: &str) -> Option<&'static str> {
        (!path.contains("/v1")).then_some("v1beta")
    }

    fn headers(&self, key: Option<&str>) -> Vec<(&'static str, String)> {
        key.map(|key| ("x-goog-api-key", key.into())).into_iter().collect()
    }

    fn route(&self, served_as: &str) -> Vec<String> {
        vec!["models".into(), format!("{}:generateContent", served_as.trim_start_matches("models/"))]
    }

    fn request(&self, parameters: &Parameters, prompt: &str) -> Value {
        json!({
            "contents": [{"role": "user", "parts": [{"text": prompt}]}],
            "generationConfig": {"maxOutputTokens": parameters.max_tokens, "temperature": parameters.temperature},
        })
    }

    fn said(&self, body: &Value) -> Result<Said, Trouble> {
        if let Some(reason) = body["promptFeedback"]["blockReason"].as_str() {
            return Ok(Said { finish: Finish::Refused, text: None, reason: Some(reason.into()) });
        }
        let candidate = body["candidates"].get(0).ok_or_else(|| Trouble::malformed("candidates"))?;
        let text = joined_text(&candidate["content"]["parts"], |part| part["thought"] != true);
        let reason = candidate["finishReason"].as_str();
        let finish = match reason {
            Some("MAX_TOKENS") => Finish::Truncated,
            Some("SAFETY" | "RECITATION" | "LANGUAGE" | "BLOCKLIST" | "PROHIBITED_CONTENT" | "SPII") => Finish::Refused,
            Some("STOP") => Finish::Complete,
            _ if text.is_some() => Finish::Complete,
            _ => return Err(Trouble::malformed(&format!("text, and ended with {}", reason.unwrap_or("no reason")))),
        };
        Ok(Said { finish, text, reason: reason.map(Into::into) })
    }

    fn tokens(&self, body: &Value) -> PerTokenKind<u64> {
        let usage = &body["usageMetadata"];
        let cache_read = usage["cachedContentTokenCount"].as_u64();
        PerTokenKind {
            input: without(&usage["promptTokenCount"], &[cache_read]),
            cache_read,
            cache_write: None,
            output: usage["candidatesTokenCount"].as_u64(),
            reasoning: usage["thoughtsTokenCount"].as_u64(),
        }
    }
}
