//! A router: a responder that passes each request on to some model.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;
use serde_json::{Value, json};

use super::halt::Halt;
use super::names::declared_router;
use super::responder::{ItemRequest, Responder, RoutingFacts};
use super::served::ServedModel;
use super::settings::EvalSettings;
use crate::config::models::Models;
use crate::config::routers::{Router, RouterCharges, RoutingRule};
use crate::model::adapter::{Adapter, OpenAi};
use crate::model::{ModelSettings, Pricing, Turn, parse_body, reported_model, stated_cost};
use crate::store::replies::Call;
use crate::task::Task;
use crate::workspace::Workspace;

/// Loads the router that `settings` name, with those of its rules that apply to `task`.
pub fn load(
    workspace: &Workspace,
    task: &dyn Task,
    settings: &EvalSettings,
    halt: &Arc<Halt>,
) -> Result<Box<dyn Responder>> {
    match declared_router(workspace, &settings.model)? {
        Router::Rules { rules, default } => {
            let mut branches = Vec::new();
            for rule in rules {
                if rule.task.is_empty() || rule.task.iter().any(|name| task.answers_to(name)) {
                    let target = ServedModel::load(workspace, &rule.model, settings, halt)?;
                    branches.push(RuleBranch { rule, target });
                }
            }
            let default = ServedModel::load(workspace, &default, settings, halt)?;
            Ok(Box::new(RuleRouter { branches, default }))
        }
        Router::Endpoint { model, charges } => Ok(Box::new(EndpointRouter {
            name: settings.model.to_string(),
            endpoint: ServedModel::load(workspace, &model, settings, halt)?,
            charges,
            listed_models: Models::load(workspace)?,
        })),
    }
}

/// Sends each request to the model of the first rule that holds for it.
struct RuleRouter {
    branches: Vec<RuleBranch>,
    default: ServedModel,
}

struct RuleBranch {
    rule: RoutingRule,
    target: ServedModel,
}

impl RuleBranch {
    fn takes(&self, facts: RoutingFacts) -> bool {
        let is_of_area = self.rule.area.is_empty() || facts.area.is_some_and(|area| self.rule.area.contains(&area));
        let is_long_enough = self.rule.longer_than.is_none_or(|bound| facts.prompt_characters > bound);
        let is_short_enough = self.rule.shorter_than.is_none_or(|bound| facts.prompt_characters < bound);
        is_of_area && is_long_enough && is_short_enough
    }
}

impl RuleRouter {
    fn target_for(&self, facts: RoutingFacts) -> &ServedModel {
        match self.branches.iter().find(|branch| branch.takes(facts)) {
            Some(branch) => &branch.target,
            None => &self.default,
        }
    }

    fn targets(&self) -> impl Iterator<Item = &ServedModel> {
        self.branches.iter().map(|branch| &branch.target).chain([&self.default])
    }
}

impl Responder for RuleRouter {
    fn settings(&self) -> BTreeMap<String, Value> {
        let rules = self.branches.iter().map(|branch| json!([branch.rule, branch.target.settings()])).collect();
        let default = json!([self.default.model.name, self.default.settings()]);
        BTreeMap::from([("rules".into(), rules), ("default".into(), default)])
    }

    fn model_for(&self, facts: RoutingFacts) -> Option<&ModelSettings> {
        Some(&self.target_for(facts).model)
    }

    fn models(&self) -> Vec<&ModelSettings> {
        self.targets().map(|target| &target.model).collect()
    }

    fn connect(&self) -> Result<()> {
        for target in self.targets() {
            target.connect()?;
        }
        Ok(())
    }

    fn respond(&self, request: &ItemRequest) -> Option<Turn> {
        self.target_for(request.facts).respond(request)
    }
}

/// Sends every request to a server that chooses the model itself, and works out who was paid what.
struct EndpointRouter {
    name: String,
    endpoint: ServedModel,
    charges: RouterCharges,
    listed_models: Models,
}

impl EndpointRouter {
    /// What the router takes for itself: its fee, and the tokens that it spent on choosing.
    fn own_call(&self, body: &Value) -> Call {
        let tokens = OpenAi.tokens(&json!({"usage": body[&self.charges.usage_field]}));
        let pricing = Pricing::listed(self.charges.prices);
        let has_usage = tokens.input.is_some() || tokens.output.is_some();
        let cost_of_tokens = if has_usage { pricing.cost(tokens) } else { Some(0.0) };
        Call {
            model: self.name.clone(),
            body: None,
            tokens,
            usd_per_million: pricing.usd_per_million,
            cost_usd: cost_of_tokens.map(|cost| cost + self.charges.fee_usd),
        }
    }

    /// The call under the name and at the prices of the model that the router chose.
    fn chosen_model_call(&self, call: Call, body: &Value) -> Call {
        let Some(reported) = reported_model(body) else {
            return Call { cost_usd: stated_cost(body), ..call };
        };
        let (model, pricing) = match self.listed_models.reported_as(reported) {
            Some((name, listed)) => (name, Pricing::listed(listed.prices)),
            None => (reported, Pricing::default()),
        };
        let listed_cost = if call.tokens.input.is_some() { pricing.cost(call.tokens) } else { None };
        Call {
            model: model.to_owned(),
            usd_per_million: pricing.usd_per_million,
            cost_usd: stated_cost(body).or(listed_cost),
            ..call
        }
    }
}

impl Responder for EndpointRouter {
    fn settings(&self) -> BTreeMap<String, Value> {
        let mut settings = self.endpoint.settings();
        settings.insert("endpoint".into(), json!(self.endpoint.model.name));
        settings
    }

    fn model_for(&self, facts: RoutingFacts) -> Option<&ModelSettings> {
        self.endpoint.model_for(facts)
    }

    fn models(&self) -> Vec<&ModelSettings> {
        self.endpoint.models()
    }

    fn connect(&self) -> Result<()> {
        self.endpoint.connect()
    }

    fn respond(&self, request: &ItemRequest) -> Option<Turn> {
        let mut turn = self.endpoint.respond(request)?;
        for call in std::mem::take(&mut turn.calls) {
            let body = parse_body(call.body.as_deref().unwrap_or_default());
            turn.calls.push(self.own_call(&body));
            turn.calls.push(self.chosen_model_call(call, &body));
        }
        Some(turn)
    }
}
