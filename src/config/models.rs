//! `models.toml`: each model's settings and prices.

use std::collections::BTreeMap;
use std::fmt;
use std::num::NonZero;
use std::str::FromStr;

use anyhow::Result;
use chrono::NaiveDate;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::Source;
use super::values::{Amount, PeriodEnd, Rate};
use crate::text::keywords::{ParseError, serde_as_text};
use crate::text::regex;
use crate::workspace::Workspace;

/// The provider of the responders that need no model.
pub const BASELINE: &str = "baseline";

/// The provider of the responders in `routers.toml`.
pub const ROUTER: &str = "router";

pub fn is_baseline(model: &str) -> bool {
    model.split_once('/').is_some_and(|(provider, _)| provider == BASELINE)
}

pub fn is_router(model: &str) -> bool {
    model.split_once('/').is_some_and(|(provider, _)| provider == ROUTER)
}

/// `PROVIDER/NAME`. The name may have slashes of its own.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct ModelName {
    /// In lower case.
    pub provider: String,
    pub name: String,
}

impl FromStr for ModelName {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let is_plain = text.chars().count() <= 200 && !text.contains(char::is_control);
        let parts =
            text.trim().split_once('/').filter(|(provider, name)| is_plain && !provider.is_empty() && !name.is_empty());
        let (provider, name) = parts
            .ok_or_else(|| ParseError::new(text, "PROVIDER/NAME, such as openai/gpt-5-mini or baseline/random"))?;
        let provider = provider.to_lowercase();
        Ok(Self { name: if provider == BASELINE { name.to_lowercase() } else { name.to_owned() }, provider })
    }
}

impl fmt::Display for ModelName {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}/{}", self.provider, self.name)
    }
}

serde_as_text!(ModelName);

#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Models {
    #[serde(rename = "format")]
    _format: u32,
    models: BTreeMap<String, Model>,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Model {
    /// What the server calls it, if not `NAME`: one model can then be listed with several settings.
    pub served_as: Option<String>,
    pub base_url: Option<String>,
    pub max_tokens: Option<NonZero<u32>>,
    pub temperature: Option<Amount>,
    pub extra_body: Map<String, Value>,
    pub concurrency: Option<NonZero<u16>>,
    pub rate: Option<Rate>,
    pub prices: Option<Prices>,
    training_cutoff: Option<PeriodEnd>,
}

/// US dollars for a million tokens. Cached tokens cost as `input` and reasoning ones as `output`, unless given.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Prices {
    pub input: Amount,
    pub output: Amount,
    pub cache_read: Option<Amount>,
    pub cache_write: Option<Amount>,
    pub reasoning: Option<Amount>,
}

impl Models {
    pub fn load(workspace: &Workspace) -> Result<Self> {
        Source::read(workspace, "models.toml")?.parse()
    }

    /// An unlisted model has no settings and no prices.
    pub fn get(&self, name: &ModelName) -> Model {
        self.find(&name.to_string()).cloned().unwrap_or_default()
    }

    fn find(&self, name: &str) -> Option<&Model> {
        self.models.get(name).or_else(|| Some(self.models.iter().find(|(own, _)| own.eq_ignore_ascii_case(name))?.1))
    }

    /// The listed model that a server means by `reported`, which may lack the provider or end in a date.
    pub fn reported_as(&self, reported: &str) -> Option<(&str, &Model)> {
        let undated = regex!(r"-20[0-9]{2}-?[0-9]{2}-?[0-9]{2}$").replace(reported, "");
        let is_called = |(own, model): &(&String, &Model), name: &str| {
            *own == name
                || own.split_once('/').is_some_and(|(_, own)| own == name)
                || model.served_as.as_deref() == Some(name)
        };
        [reported, &undated]
            .into_iter()
            .find_map(|name| self.models.iter().find(|it| is_called(it, name)))
            .map(|(name, model)| (name.as_str(), model))
    }

    /// `name` may also be that of imported replies.
    pub fn training_cutoff(&self, name: &str) -> Option<NaiveDate> {
        Some(self.find(name)?.training_cutoff?.0)
    }

    pub fn training_cutoffs(&self) -> impl Iterator<Item = (&String, NaiveDate)> {
        self.models.iter().filter_map(|(name, model)| Some((name, model.training_cutoff?.0)))
    }
}
