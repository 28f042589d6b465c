//! A model on a server.

pub mod adapter;
mod anthropic;
pub mod endpoint;
mod gemini;
pub mod openai;
pub mod price;
pub mod trouble;

use std::collections::BTreeMap;
use std::num::NonZero;
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, ensure};
use serde_json::{Map, Value};
use url::Url;

use self::adapter::{Adapter, Parameters};
use self::endpoint::Endpoint;
use self::trouble::{Kind, Trouble};
use super::UnknownModel;
use super::halt::{Halt, Stop};
use super::responder::{Request, Responder, Response, Subject};
use super::settings::{Mode, Settings};
use crate::config::models::{ModelName, Models};
use crate::config::providers::{CapField, Protocol, Provider, Providers, Requests};
use crate::config::values::Rate;
use crate::http::api::{Api, Payload};
use crate::store::replies::{Finish, PerTokenKind};
use crate::workspace::Workspace;

const DEFAULT_CONCURRENCY: usize = 8;
/// Each request in flight has a thread and a connection.
const MOST_CONCURRENCY: usize = 1024;
const MOST_BILLED_FAILURES: usize = 3;
/// For a worst case, where no cap is set.
const UNCAPPED_TOKENS: u64 = 32_768;
/// No tokenizer packs more characters of prose than this into a token, so a server that reports fewer has cut the prompt.
const MOST_CHARACTERS_IN_A_TOKEN: u64 = 6;
/// No context is smaller; a lower count is of the uncached part alone.
const SMALLEST_CONTEXT: u64 = 2000;

/// Polish takes about a token for three characters.
pub fn prompt_tokens(characters: usize) -> u64 {
    characters.div_ceil(3) as u64
}

pub fn named<'a>(Providers { providers, .. }: &'a Providers, model: &ModelName) -> Result<&'a Provider> {
    providers.get(&model.provider).ok_or_else(|| {
        let known = providers.keys().cloned().collect::<Vec<_>>().join(", ");
        UnknownModel(format!("`{}` is not a provider; they are: baseline, router, {known}", model.provider)).into()
    })
}

pub struct Model {
    pub name: ModelName,
    pub provider: Provider,
    pub adapter: &'static dyn Adapter,
    /// What this run pays: the batch price in a batch.
    pub usd_per_million: PerTokenKind<f64>,
    pub concurrency: usize,
    parameters: Parameters,
    extra_body: Value,
    /// In place of the provider's own.
    base_url: Option<String>,
    /// This shard's part.
    rate: Option<Rate>,
    requests: Requests,
    has_budget: bool,
    halt: Arc<Halt>,
    endpoint: OnceLock<Endpoint>,
}

impl Model {
    pub fn load(workspace: &Workspace, name: &ModelName, settings: &Settings, halt: &Arc<Halt>) -> Result<Self> {
        let providers = Providers::load(workspace)?;
        let provider = named(&providers, name)?.clone();
        let (listed, overrides) = (Models::load(workspace)?.get(name), &settings.overrides);
        let share = provider.batch_price.filter(|_| settings.mode != Mode::Live).map_or(1.0, |share| share.0);
        let usd_per_million = price::usd_per_million(listed.prices, share);
        let mut extra_body = Value::Object(provider.extra_body.clone());
        merge(&mut extra_body, &Value::Object(listed.extra_body));
        let concurrency =
            overrides.concurrency.or(listed.concurrency).map_or(DEFAULT_CONCURRENCY, |count| count.get().into());
        ensure!(
            concurrency <= MOST_CONCURRENCY,
            "a concurrency of {concurrency} is over the limit of {MOST_CONCURRENCY}"
        );
        Ok(Self {
            name: name.clone(),
            adapter: match provider.protocol {
                Protocol::OpenAi => &openai::OpenAi,
                Protocol::Anthropic => &anthropic::Anthropic,
                Protocol::Gemini => &gemini::Gemini,
            },
            usd_per_million,
            concurrency,
            parameters: Parameters {
                served_as: listed.served_as.unwrap_or_else(|| name.name.clone()),
                cap_field: provider.cap_field.unwrap_or(CapField::MaxTokens),
                max_tokens: overrides.max_tokens.or(listed.max_tokens).or(provider.max_tokens).map(NonZero::get),
                temperature: overrides.temperature.or(listed.temperature.map(|temperature| temperature.0)),
            },
            extra_body,
            base_url: overrides
                .base_url
                .clone()
                .or(listed.base_url)
                .or_else(|| variable(provider.url_variable.as_ref()?)),
            rate: overrides.rate.or(listed.rate).map(|rate| Rate { interval: rate.interval * settings.shard_count() }),
            provider,
            requests: providers.requests,
            has_budget: settings.budget.is_some(),
            halt: Arc::clone(halt),
            endpoint: OnceLock::new(),
        })
    }

    /// Checks the address and the key. Nothing is sent.
    pub fn connect(&self) -> Result<&Endpoint> {
        if let Some(endpoint) = self.endpoint.get() {
            return Ok(endpoint);
        }
        let Provider { key_variables, needs_key, base_url, .. } = &self.provider;
        let key = key_variables.iter().find_map(|name| variable(name));
        ensure!(
            key.is_some() || !needs_key || self.base_url.is_some(),
            "{} needs a key: set {}",
            self.name,
            key_variables.join(" or ")
        );
        let address =
            self.base_url.as_ref().or(base_url.as_ref()).with_context(|| format!("{} needs --base-url", self.name))?;
        let headers = self.adapter.headers(key.as_deref());
        let api = Api::new(self.base(address)?, &headers, key, self.requests.timeout_seconds.seconds())?;
        let interval = self.rate.map(|rate| rate.interval);
        Ok(self.endpoint.get_or_init(|| Endpoint::new(api, self.requests.clone(), interval, Arc::clone(&self.halt))))
    }

    /// People give the address with or without its version, and sometimes with the route.
    fn base(&self, address: &str) -> Result<Url> {
        let url = Url::parse(address.trim()).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let mut url = url.context("the base URL is not an address such as http://localhost:8000/v1")?;
        let route = format!("/{}", self.adapter.route(&self.parameters.served_as).join("/"));
        let path = url.path().trim_end_matches('/').trim_end_matches(&route).to_owned();
        url.set_path(&self.adapter.missing_version(&path).map_or(path.clone(), |version| format!("{path}/{version}")));
        Ok(url)
    }

    pub fn request_body(&self, prompt: &str) -> Value {
        let mut body = Value::Object(Map::new());
        merge(&mut body, &self.adapter.request(&self.parameters, prompt));
        merge(&mut body, &self.extra_body);
        body
    }

    /// The cost of a request with a reply of so many tokens, or else of as many as may come.
    pub fn estimate(&self, prompt_characters: usize, output_tokens: Option<u64>) -> Option<f64> {
        let cap = self.parameters.max_tokens.map_or(UNCAPPED_TOKENS, u64::from);
        let (input, output) = (prompt_tokens(prompt_characters), output_tokens.unwrap_or(cap).min(cap));
        Some((input as f64 * self.usd_per_million.input? + output as f64 * self.usd_per_million.output?) / 1e6)
    }

    pub fn check_cost_is_known(&self, mode: &Mode) -> Result<()> {
        let is_known = self.usd_per_million.input.is_some() || (self.provider.reports_cost && *mode == Mode::Live);
        ensure!(is_known, "--budget needs the prices of {}; add them to pipelines/models.toml", self.name);
        Ok(())
    }

    /// Why the server must have dropped part of the prompt, if it did.
    fn prompt_cut(&self, prompt: &str, response: &Response) -> Option<String> {
        let tokens = response.calls.last().filter(|_| self.provider.cuts_prompts)?.tokens;
        let read = tokens.input? + tokens.cache_read.unwrap_or(0) + tokens.cache_write.unwrap_or(0);
        let characters = prompt.chars().count() as u64;
        (read >= SMALLEST_CONTEXT && read < characters / MOST_CHARACTERS_IN_A_TOKEN)
            .then(|| format!("the server cut the prompt: it read {read} tokens of {characters} characters"))
    }
}

impl Responder for Model {
    fn settings(&self) -> BTreeMap<String, Value> {
        let Parameters { served_as, max_tokens, temperature, .. } = &self.parameters;
        let settings = [
            ("served_as", (*served_as != self.name.name).then(|| served_as.as_str().into())),
            ("max_tokens", max_tokens.map(Value::from)),
            ("temperature", temperature.map(Value::from)),
            ("extra_body", Some(self.extra_body.clone()).filter(|extra| *extra != Value::Object(Map::new()))),
        ];
        settings.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?))).collect()
    }

    fn model_for(&self, _: Subject) -> Option<&Model> {
        Some(self)
    }

    fn models(&self) -> Vec<&Model> {
        vec![self]
    }

    fn respond(&self, request: &Request) -> Option<Response> {
        let endpoint = self.connect().map_err(|error| self.halt.stop(Stop::Fault(format!("{error:#}")))).ok()?;
        let url = endpoint.api.url(&self.adapter.route(&self.parameters.served_as));
        let (body, name) = (self.request_body(&request.prompt).to_string(), self.name.to_string());
        let mut billed = Vec::new();
        let result = endpoint.retry(|| {
            let answer = endpoint.send(&url, &Payload::Json(&body))?;
            adapter::understand(self.adapter, answer, &name, self.usd_per_million).map_err(|(trouble, call)| {
                let is_billed = call.is_some();
                billed.extend(call.map(|call| *call));
                // The budget is checked between requests, so under one no request may be billed twice.
                let is_last = is_billed && (self.has_budget || billed.len() >= MOST_BILLED_FAILURES);
                if is_last && trouble.kind != Kind::Fatal { Trouble { kind: Kind::Failed, ..trouble } } else { trouble }
            })
        });
        let mut response = match result {
            Ok(response) => match self.prompt_cut(&request.prompt, &response) {
                Some(why) => Response { finish: Finish::TooLong, detail: Some(why), ..response },
                None => response,
            },
            Err(trouble) => {
                if trouble.kind == Kind::Fatal {
                    self.halt.stop(Stop::Fault(trouble.message.clone()));
                }
                if matches!(trouble.kind, Kind::Fatal | Kind::Halted) && billed.is_empty() {
                    return None;
                }
                Response::without_text(Finish::Failed, trouble.message)
            }
        };
        response.calls.splice(..0, billed);
        Some(response)
    }
}

/// An environment variable that is set and not blank.
fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}

/// Puts each field of `patch` that is not null into `target`, object within object.
fn merge(target: &mut Value, patch: &Value) {
    match patch {
        Value::Object(fields) => {
            if !target.is_object() {
                *target = Value::Object(Map::new());
            }
            fields
                .iter()
                .filter(|(_, value)| !value.is_null())
                .for_each(|(name, value)| merge(&mut target[name], value));
        }
        other => *target = other.clone(),
    }
}
