//! OpenAI's chat completions, which OpenRouter, vLLM, llama.cpp and Ollama speak too.

use serde_json::{Value, json};

use super::adapter::{Adapter, Parameters, Said, joined_text, without};
use super::trouble::{Kind, Trouble};
use crate::store::replies::{Finish, PerTokenKind};

pub struct OpenAi;

impl Adapter for OpenAi {
    fn missing_version(&self, path: &str) -> Option<&'static str> {
        path.is_empty().then_some("v1")
    }

    fn headers(&self, key: Option<&str>) -> Vec<(&'static str, String)> {
        key.map(|key| ("authorization", format!("Bearer {key}"))).into_iter().collect()
    }

    fn route(&self, _: &str) -> Vec<String> {
        vec!["chat".into(), "completions".into()]
    }

    fn request(&self, parameters: &Parameters, prompt: &str) -> Value {
        json!({
            "model": parameters.served_as,
            "messages": [{"role": "user", "content": prompt}],
            parameters.cap_field.to_string(): parameters.max_tokens,
            "temperature": parameters.temperature,
        })
    }

    fn said(&self, body: &Value) -> Result<Said, Trouble> {
        let choice = body["choices"].get(0).ok_or_else(|| Trouble::malformed("choices"))?;
        let (message, reason) = (&choice["message"], choice["finish_reason"].as_str());
        let content = &message["content"];
        let text = content.as_str().map(Into::into).or_else(|| joined_text(content, |part| part["type"] == "text"));
        let refusal = message["refusal"].as_str().filter(|refusal| !refusal.is_empty());
        let finish = match reason {
            Some(reason @ ("error" | "abort")) => {
                return Err(Trouble::new(Kind::Passing(None), format!("the reply ended with `{reason}`")));
            }
            _ if refusal.is_some() => Finish::Refused,
            Some("content_filter") => Finish::Refused,
            Some("length") => Finish::Truncated,
            None if text.as_ref().is_none_or(String::is_empty) => {
                return Err(Trouble::malformed("text and no finish reason"));
            }
            _ => Finish::Complete,
        };
        Ok(Said { finish, text, reason: refusal.or(reason).map(Into::into) })
    }

    fn tokens(&self, body: &Value) -> PerTokenKind<u64> {
        let usage = &body["usage"];
        let (prompt, completion) = (&usage["prompt_tokens"], &usage["completion_tokens"]);
        let [cache_read, cache_write] =
            ["cached_tokens", "cache_write_tokens"].map(|name| usage["prompt_tokens_details"][name].as_u64());
        let input = without(prompt, &[cache_read, cache_write]);
        // Some compatible servers count reasoning in the total alone.
        let outside = completion
            .as_u64()
            .and_then(|completion| without(&usage["total_tokens"], &[prompt.as_u64(), Some(completion)]));
        let (output, reasoning) = match (outside, usage["completion_tokens_details"]["reasoning_tokens"].as_u64()) {
            (Some(1..), _) => (completion.as_u64(), outside),
            (_, within) => (without(completion, &[within]), within),
        };
        PerTokenKind { input, cache_read, cache_write, output, reasoning }
    }
}
