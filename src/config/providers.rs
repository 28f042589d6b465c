//! `providers.toml`: where models are served, and how patiently they are asked.

use std::collections::BTreeMap;
use std::num::NonZero;

use anyhow::Result;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::values::{Amount, one_or_more};
use super::{Source, built_in_text};
use crate::text::keywords::keywords;
use crate::workspace::Workspace;

const FILE: &str = "providers.toml";

keywords! {
    pub enum Protocol {
        OpenAi = "openai",
        Anthropic = "anthropic",
        Gemini = "gemini",
    }
}

keywords! {
    /// What OpenAI's protocol calls the cap on a reply's length.
    pub enum CapField {
        MaxTokens = "max_tokens",
        MaxCompletionTokens = "max_completion_tokens",
    }
}

#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Providers {
    #[serde(rename = "format")]
    _format: u32,
    pub requests: Requests,
    pub providers: BTreeMap<String, Provider>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Requests {
    pub timeout_seconds: Amount,
    pub attempts: NonZero<usize>,
    pub first_retry_seconds: Amount,
    pub longest_wait_seconds: Amount,
    pub batch_poll_seconds: Amount,
    pub batch_size: NonZero<u16>,
}

impl Default for Requests {
    fn default() -> Self {
        Self {
            timeout_seconds: Amount(600.0),
            attempts: const { NonZero::new(8).unwrap() },
            first_retry_seconds: Amount(0.5),
            longest_wait_seconds: Amount(300.0),
            batch_poll_seconds: Amount(60.0),
            batch_size: const { NonZero::new(10_000).unwrap() },
        }
    }
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Provider {
    pub protocol: Protocol,
    pub base_url: Option<String>,
    /// The environment variable that replaces `base_url`.
    pub url_variable: Option<String>,
    /// The first that is set holds the key.
    #[serde(default, deserialize_with = "one_or_more")]
    pub key_variables: Vec<String>,
    /// Whether `base_url` serves nobody without a key.
    #[serde(default)]
    pub needs_key: bool,
    pub cap_field: Option<CapField>,
    /// For the models that set none.
    pub max_tokens: Option<NonZero<u32>>,
    /// The share of the price that its batch API charges; `None` if it has no such API.
    pub batch_price: Option<Amount>,
    /// Whether each reply says what it cost.
    #[serde(default)]
    pub reports_cost: bool,
    /// Whether it may shorten a long prompt and still answer.
    #[serde(default)]
    pub cuts_prompts: bool,
    #[serde(default)]
    pub extra_body: Map<String, Value>,
}

impl Providers {
    /// The built-in providers stay, unless the workspace's file has one of the same name.
    pub fn load(workspace: &Workspace) -> Result<Self> {
        let (own, built_in): (Self, Self) =
            (Source::read(workspace, FILE)?.parse()?, toml::from_str(built_in_text(FILE))?);
        let all = built_in.providers.into_iter().chain(own.providers);
        Ok(Self { providers: all.map(|(name, provider)| (name.to_lowercase(), provider)).collect(), ..own })
    }
}
