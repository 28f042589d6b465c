//! Responders that need no model and no network.

mod frequent;
mod retrieval;

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

pub use self::frequent::Frequent;
pub use self::retrieval::Retrieval;
use super::responder::{Request, Responder, Response};
use crate::law::article::Article;
use crate::law::exam::Letter;
use crate::store::replies::Finish;
use crate::task::Task;

/// Picks a letter by the hash of the seed and the prompt, or for an item without options one of the task's articles.
pub struct Random {
    seed: u64,
    articles: Vec<Article>,
}

impl Random {
    pub fn new(seed: u64, task: &dyn Task) -> Self {
        let cited = task.items().iter().filter_map(|item| item.gold.as_ref()?.citations.first());
        Self { seed, articles: cited.filter_map(Article::of).collect::<BTreeSet<_>>().into_iter().collect() }
    }
}

impl Responder for Random {
    fn settings(&self) -> BTreeMap<String, Value> {
        BTreeMap::from([("seed".into(), self.seed.into())])
    }

    fn version(&self) -> Option<&str> {
        None
    }

    fn respond(&self, request: &Request) -> Response {
        let hash = Sha256::new().chain_update(self.seed.to_le_bytes()).chain_update(&request.prompt).finalize();
        let draw = u32::from_le_bytes([hash[0], hash[1], hash[2], hash[3]]) as usize;
        if request.input.choices.is_empty() {
            return reply(None, self.articles.get(draw % self.articles.len().max(1)).map(Article::to_string), None);
        }
        reply(Some(Letter::ALL[draw % Letter::ALL.len()]), None, None)
    }
}

fn reply(answer: Option<Letter>, basis: Option<String>, quotation: Option<&str>) -> Response {
    let text = json!({"answer": answer, "legal_basis": basis, "legal_basis_content": quotation}).to_string();
    Response { finish: Finish::Complete, text: Some(text), calls: Vec::new() }
}
