//! `routers.toml`: which model answers which request.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::Source;
use super::models::{ModelName, Prices};
use super::values::{Amount, one_or_more};
use crate::law::act::Area;
use crate::workspace::Workspace;

#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Routers {
    #[serde(rename = "format")]
    _format: u32,
    pub routers: BTreeMap<String, Router>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(try_from = "Declared")]
pub enum Router {
    Rules { rules: Vec<Rule>, default: ModelName },
    Endpoint { model: ModelName, charges: Charges },
}

/// What a routing endpoint takes for itself.
#[derive(Debug, Clone)]
pub struct Charges {
    pub fee_usd: f64,
    pub usage_field: String,
    pub prices: Option<Prices>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rule {
    #[serde(default, deserialize_with = "one_or_more")]
    pub task: Vec<String>,
    #[serde(default, deserialize_with = "one_or_more")]
    pub area: Vec<Area>,
    pub longer_than: Option<usize>,
    pub shorter_than: Option<usize>,
    pub model: ModelName,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Declared {
    default: Option<ModelName>,
    #[serde(default)]
    rules: Vec<Rule>,
    endpoint: Option<ModelName>,
    fee_usd: Option<Amount>,
    usage_field: Option<String>,
    prices: Option<Prices>,
}

impl TryFrom<Declared> for Router {
    type Error = &'static str;

    fn try_from(
        Declared { default, rules, endpoint, fee_usd, usage_field, prices }: Declared,
    ) -> Result<Self, Self::Error> {
        match (default, endpoint) {
            (Some(default), None) if fee_usd.is_none() && prices.is_none() => Ok(Self::Rules { rules, default }),
            (None, Some(model)) if rules.is_empty() => {
                let (fee_usd, usage_field) =
                    (fee_usd.map_or(0.0, |fee| fee.0), usage_field.unwrap_or("router_usage".into()));
                Ok(Self::Endpoint { model, charges: Charges { fee_usd, usage_field, prices } })
            }
            _ => Err("a router has either `default` and any `rules`, or `endpoint` and any charges"),
        }
    }
}

impl Routers {
    pub fn load(workspace: &Workspace) -> Result<Self> {
        Source::read(workspace, "routers.toml")?.parse()
    }
}
