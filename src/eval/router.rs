//! A router: a responder that passes each request on to some model.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;
use serde_json::{Value, json};

use super::UnknownModel;
use super::halt::Halt;
use super::provider::adapter::{Adapter, json_in};
use super::provider::openai::OpenAi;
use super::provider::{Model, price};
use super::responder::{Request, Responder, Response, Subject};
use super::settings::Settings;
use crate::config::models::{ModelName, Models};
use crate::config::routers::{Charges, Router, Routers, Rule};
use crate::store::replies::Call;
use crate::task::Task;
use crate::workspace::Workspace;

pub fn declared(workspace: &Workspace, model: &ModelName) -> Result<Router> {
    let Routers { routers, .. } = Routers::load(workspace)?;
    routers.get(&model.name).cloned().ok_or_else(|| {
        let known = routers.keys().cloned().collect::<Vec<_>>().join(", ");
        UnknownModel(format!("pipelines/routers.toml has no router `{}`; it has: {known}", model.name)).into()
    })
}

pub fn load(
    workspace: &Workspace,
    task: &dyn Task,
    settings: &Settings,
    halt: &Arc<Halt>,
) -> Result<Box<dyn Responder>> {
    let load = |name: &ModelName| Model::load(workspace, name, settings, halt);
    Ok(match declared(workspace, &settings.model)? {
        Router::Rules { rules, default } => {
            let is_for_task = |rule: &Rule| rule.task.is_empty() || rule.task.iter().any(|own| task.answers_to(own));
            let rules = rules.into_iter().filter(is_for_task).map(|rule| Ok((load(&rule.model)?, rule)));
            Box::new(ByRules { rules: rules.collect::<Result<_>>()?, default: load(&default)? })
        }
        Router::Endpoint { model, charges } => Box::new(ByEndpoint {
            name: settings.model.to_string(),
            endpoint: load(&model)?,
            charges,
            models: Models::load(workspace)?,
        }),
    })
}

struct ByRules {
    rules: Vec<(Model, Rule)>,
    default: Model,
}

impl Responder for ByRules {
    fn settings(&self) -> BTreeMap<String, Value> {
        let rules = self.rules.iter().map(|(model, rule)| json!([rule, model.settings()]));
        BTreeMap::from([
            ("rules".into(), rules.collect()),
            ("default".into(), json!([self.default.name, self.default.settings()])),
        ])
    }

    fn model_for(&self, Subject { area, prompt_characters }: Subject) -> Option<&Model> {
        let holds = |rule: &Rule| {
            (rule.area.is_empty() || area.is_some_and(|area| rule.area.contains(&area)))
                && rule.longer_than.is_none_or(|least| prompt_characters > least)
                && rule.shorter_than.is_none_or(|most| prompt_characters < most)
        };
        Some(self.rules.iter().find(|(_, rule)| holds(rule)).map_or(&self.default, |(model, _)| model))
    }

    fn models(&self) -> Vec<&Model> {
        self.rules.iter().map(|(model, _)| model).chain([&self.default]).collect()
    }

    fn respond(&self, request: &Request) -> Option<Response> {
        self.model_for(request.subject)?.respond(request)
    }
}

struct ByEndpoint {
    name: String,
    endpoint: Model,
    charges: Charges,
    models: Models,
}

impl ByEndpoint {
    /// The router's own charge, and the call at the prices of the model that it chose.
    fn split(&self, call: Call) -> [Call; 2] {
        let body = json_in(call.body.as_deref().unwrap_or_default());
        let tokens = OpenAi.tokens(&json!({"usage": body[&self.charges.usage_field]}));
        let usd_per_million = price::usd_per_million(self.charges.prices, 1.0);
        let of_tokens =
            if tokens.input.or(tokens.output).is_some() { price::cost(tokens, usd_per_million) } else { Some(0.0) };
        let own = Call {
            model: self.name.clone(),
            body: None,
            tokens,
            usd_per_million,
            cost_usd: of_tokens.map(|cost| cost + self.charges.fee_usd),
        };

        let Some(reported) = body["model"].as_str().or(body["modelVersion"].as_str()) else {
            return [own, Call { cost_usd: price::stated_cost(&body), ..call }];
        };
        let (model, prices) =
            self.models.reported_as(reported).map_or((reported, None), |(name, model)| (name, model.prices));
        let usd_per_million = price::usd_per_million(prices, 1.0);
        let cost_usd = price::stated_cost(&body).or(call.tokens.input.and(price::cost(call.tokens, usd_per_million)));
        [own, Call { model: model.to_owned(), usd_per_million, cost_usd, ..call }]
    }
}

impl Responder for ByEndpoint {
    fn settings(&self) -> BTreeMap<String, Value> {
        self.endpoint.settings().into_iter().chain([("endpoint".into(), json!(self.endpoint.name))]).collect()
    }

    fn model_for(&self, _: Subject) -> Option<&Model> {
        Some(&self.endpoint)
    }

    fn models(&self) -> Vec<&Model> {
        vec![&self.endpoint]
    }

    fn respond(&self, request: &Request) -> Option<Response> {
        let response = self.endpoint.respond(request)?;
        Some(Response { calls: response.calls.into_iter().flat_map(|call| self.split(call)).collect(), ..response })
    }
}
