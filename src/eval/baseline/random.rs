//! A baseline that guesses: a letter, or for an item without options one of the task's articles.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;
use sha2::{Digest, Sha256};

use super::reply::answer_turn;
use crate::eval::responder::{ItemRequest, Responder};
use crate::law::article::Article;
use crate::model::Turn;
use crate::task::Task;
use crate::text::option_letter::OptionLetter;

pub struct RandomBaseline {
    seed: u64,
    /// The articles that the task's keys cite first, each once and in order.
    articles: Vec<Article>,
}

impl RandomBaseline {
    pub fn new(seed: u64, task: &dyn Task) -> Self {
        let first_citations = task.key_views().filter_map(|key| key.citations.first());
        let articles: BTreeSet<Article> = first_citations.filter_map(Article::of).collect();
        Self { seed, articles: articles.into_iter().collect() }
    }

    /// A number that depends only on the seed, the repeat and the prompt, so not on the order of asking.
    fn draw(&self, request: &ItemRequest) -> usize {
        let seed = self.seed.wrapping_add(u64::from(request.repeat) << 32);
        let hash = Sha256::new().chain_update(seed.to_le_bytes()).chain_update(&request.prompt).finalize();
        u32::from_le_bytes([hash[0], hash[1], hash[2], hash[3]]) as usize
    }
}

impl Responder for RandomBaseline {
    fn settings(&self) -> BTreeMap<String, Value> {
        BTreeMap::from([("seed".into(), self.seed.into())])
    }

    fn respond(&self, request: &ItemRequest) -> Option<Turn> {
        let draw = self.draw(request);
        if request.input.choices.is_empty() {
            let article = self.articles.get(draw % self.articles.len().max(1));
            return Some(answer_turn(None, article.map(Article::to_string), None));
        }
        Some(answer_turn(OptionLetter::at(draw % request.input.choices.len()), None, None))
    }
}
