//! Whatever answers an item.

use std::collections::BTreeMap;

use anyhow::Result;
use serde_json::Value;

use super::Settings;
use super::baseline::{Frequent, Random, Retrieval};
use crate::law::keywords;
use crate::store::replies::{Call, Finish};
use crate::tables::publish::Tables;
use crate::task::{Input, Task};
use crate::workspace::Workspace;

keywords! {
    pub enum ModelName {
        Random = "baseline/random",
        Frequent = "baseline/frequent",
        Retrieval = "baseline/retrieval",
    }
}

pub struct Request<'a> {
    pub input: &'a Input,
    pub prompt: String,
}

pub struct Response {
    pub finish: Finish,
    pub text: Option<String>,
    pub calls: Vec<Call>,
}

pub trait Responder: Sync {
    /// What the user chose. Replies made with different settings are never pooled.
    fn settings(&self) -> BTreeMap<String, Value>;

    /// What else its replies depend on, where that is known beforehand. A new version is asked again.
    fn version(&self) -> Option<&str>;

    fn respond(&self, request: &Request) -> Response;
}

pub fn for_model(
    settings: &Settings,
    workspace: &Workspace,
    tables: &Tables,
    task: &dyn Task,
) -> Result<Box<dyn Responder>> {
    Ok(match settings.model {
        ModelName::Random => Box::new(Random::new(settings.seed, task)),
        ModelName::Frequent => Box::new(Frequent::of(task)),
        ModelName::Retrieval => Box::new(Retrieval::load(workspace, tables)?),
    })
}
