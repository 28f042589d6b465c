//! `routers.toml`: which model answers which request.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::ConfigFile;
use super::models::{ModelName, Prices};
use super::values::{Amount, one_or_more};
use crate::law::act::Area;
use crate::workspace::Workspace;

const DEFAULT_USAGE_FIELD: &str = "router_usage";

/// The whole of `routers.toml`.
#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Routers {
    pub routers: BTreeMap<String, Router>,
}

/// How a router chooses a model.
#[derive(Debug, Clone, Deserialize)]
#[serde(try_from = "DeclaredRouter")]
pub enum Router {
    /// The first rule that holds names the model, and if none does, `default` answers.
    Rules { rules: Vec<RoutingRule>, default: ModelName },
    /// A server, asked as `model`, chooses for itself.
    Endpoint { model: ModelName, charges: RouterCharges },
}

/// What a routing endpoint takes for itself.
#[derive(Debug, Clone)]
pub struct RouterCharges {
    /// The fee for each request.
    pub fee_usd: f64,
    /// The field of a response that counts the tokens which the router spent on choosing.
    pub usage_field: String,
    /// The prices of those tokens.
    pub prices: Option<Prices>,
}

/// Sends the requests that meet all its conditions to `model`. Its JSON is hashed into the keys of the replies.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RoutingRule {
    #[serde(default, deserialize_with = "one_or_more")]
    pub task: Vec<String>,
    #[serde(default, deserialize_with = "one_or_more")]
    pub area: Vec<Area>,
    /// A bound on the prompt's length in characters, as is `shorter_than`.
    pub longer_than: Option<usize>,
    pub shorter_than: Option<usize>,
    pub model: ModelName,
}

/// A router as the file spells it, before its fields are checked against each other.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct DeclaredRouter {
    default: Option<ModelName>,
    #[serde(default)]
    rules: Vec<RoutingRule>,
    endpoint: Option<ModelName>,
    fee_usd: Option<Amount>,
    usage_field: Option<String>,
    prices: Option<Prices>,
}

/// A router that has the fields of both kinds, or of neither.
#[derive(Debug, thiserror::Error)]
#[error("a router has either `default` and any `rules`, or `endpoint` and any charges")]
pub struct MixedRouterError;

impl TryFrom<DeclaredRouter> for Router {
    type Error = MixedRouterError;

    fn try_from(declared: DeclaredRouter) -> Result<Self, Self::Error> {
        let DeclaredRouter { default, rules, endpoint, fee_usd, usage_field, prices } = declared;
        match (default, endpoint) {
            (Some(default), None) if fee_usd.is_none() && prices.is_none() => Ok(Self::Rules { rules, default }),
            (None, Some(model)) if rules.is_empty() => {
                let charges = RouterCharges {
                    fee_usd: fee_usd.map_or(0.0, |fee| fee.0),
                    usage_field: usage_field.unwrap_or_else(|| DEFAULT_USAGE_FIELD.into()),
                    prices,
                };
                Ok(Self::Endpoint { model, charges })
            }
            _ => Err(MixedRouterError),
        }
    }
}

impl Routers {
    pub fn load(workspace: &Workspace) -> Result<Self> {
        ConfigFile::read(workspace, "routers.toml")?.parse()
    }
}
