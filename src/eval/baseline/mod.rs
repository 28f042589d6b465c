//! Responders that need no model and no network.

mod frequent;
mod retrieval;
mod verifier;

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use self::frequent::Frequent;
use self::retrieval::Retrieval;
use super::UnknownModel;
use super::responder::{Request, Responder, Response};
use super::settings::Settings;
use crate::config::models::ModelName;
use crate::law::article::Article;
use crate::store::replies::Finish;
use crate::tables::publish::Tables;
use crate::task::Task;
use crate::text::keywords::keywords;
use crate::text::option_letter::OptionLetter;
use crate::workspace::Workspace;

keywords! {
    enum Baseline {
        Random = "random",
        Frequent = "frequent",
        Retrieval = "retrieval",
 Verifier = "verifier",
    }
}

pub fn check_name(model: &ModelName) -> Result<()> {
    Ok(model.name.parse::<Baseline>().map(drop).map_err(|error| UnknownModel(format!("the baseline {error}")))?)
}

pub fn named(
    settings: &Settings,
    workspace: &Workspace,
    tables: &Tables,
    task: &dyn Task,
) -> Result<Box<dyn Responder>> {
    Ok(match settings.model.name.parse()? {
        Baseline::Random => Box::new(Random::new(settings.seed, task)),
        Baseline::Frequent => Box::new(Frequent::of(task)),
        Baseline::Verifier => Box::new(verifier::Verifier::load(workspace, tables)?),
        Baseline::Retrieval => Box::new(Retrieval::load(workspace, tables)?),
    })
}

/// Picks a letter by the hash of the seed and the prompt, or for an item without options one of the task's articles.
struct Random {
    seed: u64,
    articles: Vec<Article>,
}

impl Random {
    fn new(seed: u64, task: &dyn Task) -> Self {
        let cited = task.key_views().filter_map(|key| key.citations.first());
        Self { seed, articles: cited.filter_map(Article::of).collect::<BTreeSet<_>>().into_iter().collect() }
    }
}

impl Responder for Random {
    fn settings(&self) -> BTreeMap<String, Value> {
        BTreeMap::from([("seed".into(), self.seed.into())])
    }

    fn respond(&self, request: &Request) -> Option<Response> {
        let seed = self.seed.wrapping_add(u64::from(request.repeat) << 32);
        let hash = Sha256::new().chain_update(seed.to_le_bytes()).chain_update(&request.prompt).finalize();
        let draw = u32::from_le_bytes([hash[0], hash[1], hash[2], hash[3]]) as usize;
        if request.input.choices.is_empty() {
            return reply(None, self.articles.get(draw % self.articles.len().max(1)).map(Article::to_string), None);
        }
        reply(OptionLetter::at(draw % request.input.choices.len()), None, None)
    }
}

fn reply(answer: Option<OptionLetter>, basis: Option<String>, quotation: Option<&str>) -> Option<Response> {
    complete(json!({"answer": answer, "legal_basis": basis, "legal_basis_content": quotation}))
}

fn complete(reply: Value) -> Option<Response> {
    Some(Response {
        finish: Finish::Complete,
        text: Some(reply.to_string()),
        detail: None,
        model_version: None,
        calls: Vec::new(),
    })
}
