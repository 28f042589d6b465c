//! A baseline that reads nothing: it gives every item the task's commonest article and letter.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde_json::Value;

use super::reply;
use crate::eval::responder::{Request, Responder, Response};
use crate::law::article::Article;
use crate::task::{KeyView, Task};
use crate::text::option_letter::OptionLetter;
use crate::text::sha256;

pub struct Frequent {
    letter: Option<OptionLetter>,
    basis: Option<String>,
    quotation: Option<String>,
    version: String,
}

impl Frequent {
    pub fn of(task: &dyn Task) -> Self {
        let golds = || task.key_views();
        let article_of = |gold: &KeyView| Article::of(gold.citations.first()?);
        let article = commonest(golds().filter_map(|gold| article_of(&gold)));
        let of_article = || golds().filter(|gold| article_of(gold) == article);
        let letter = commonest(golds().filter_map(|gold| gold.letters.first().copied()));
        let basis = commonest(of_article().filter_map(|gold| Some(gold.citations.first()?.to_string())));
        let quotation = commonest(of_article().filter_map(|gold| gold.quotations.first().cloned()));
        let version = sha256(format!("{letter:?} {basis:?} {quotation:?}"))[..12].to_owned();
        Self { letter, basis, quotation, version }
    }
}

/// Of equals, the first in order.
fn commonest<T: Ord>(values: impl Iterator<Item = T>) -> Option<T> {
    let mut counts = BTreeMap::<T, usize>::new();
    values.for_each(|value| *counts.entry(value).or_default() += 1);
    counts.into_iter().min_by_key(|(_, count)| Reverse(*count)).map(|(value, _)| value)
}

impl Responder for Frequent {
    fn settings(&self) -> BTreeMap<String, Value> {
        BTreeMap::new()
    }

    fn version(&self) -> Option<&str> {
        Some(&self.version)
    }

    fn respond(&self, _: &Request) -> Option<Response> {
        reply(self.letter, self.basis.clone(), self.quotation.as_deref())
    }
}
