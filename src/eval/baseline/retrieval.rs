//! An open-book baseline: finds the provision most like the question by BM25, quotes it, and
//! picks the option that it supports best.

use std::collections::{BTreeMap, HashSet};
use std::sync::{Arc, Mutex, OnceLock};

use anyhow::Result;
use bm25::{Embedder, EmbedderBuilder, Scorer, Tokenizer};
use chrono::NaiveDate;
use serde_json::Value;

use super::reply;
use crate::config::Config;
use crate::eval::responder::{Request, Responder, Response};
use crate::law::act::ActRef;
use crate::law::citation::{self, Citation};
use crate::law::exam::Letter;
use crate::law::print::Print;
use crate::law::registry::Registry;
use crate::law::statutes::Statutes;
use crate::tables::dataset::ProvisionRow;
use crate::tables::declare::Table;
use crate::tables::publish::{Set, Tables};
use crate::text::regex;
use crate::text::stem::search_terms;
use crate::workspace::Workspace;

/// Raise this when the method changes, so that stored replies are made again.
const METHOD: u32 = 1;

pub struct Retrieval {
    statutes: Statutes,
    registry: Registry,
    version: String,
    /// By print, each made when first needed.
    indexes: Mutex<BTreeMap<String, Arc<OnceLock<Index>>>>,
}

impl Retrieval {
    pub fn load(workspace: &Workspace, tables: &Tables) -> Result<Self> {
        let hashes = tables.listing(Set::Dataset).map(|listing| listing.tables).unwrap_or_default();
        let provisions_hash: String =
            hashes.get(ProvisionRow::NAME).into_iter().flat_map(|hash| hash.chars().take(12)).collect();
        let (statutes, registry) = (tables.statutes()?, Config::load(workspace)?.registry);
        Ok(Self { statutes, registry, version: format!("{METHOD}+{provisions_hash}"), indexes: Mutex::default() })
    }

    /// The act that a question opens with: `Zgodnie z Kodeksem karnym, …`.
    fn named_act(&self, question: &str) -> Option<ActRef> {
        let opening = regex!(r"^Zgodnie ze? (?:przepisami )?").find(question)?;
        citation::leading_act(&question[opening.end()..], &self.registry).map(|act| self.statutes.identify(act))
    }

    fn search(&self, query: &str, act: Option<ActRef>, day: NaiveDate) -> Option<(Citation, &str)> {
        let prints = self.statutes.nearest_prints(day).into_iter();
        let hits = prints.filter(|print| act.as_ref().is_none_or(|act| act.is_same(&print.act))).filter_map(|print| {
            let index = Arc::clone(self.indexes.lock().ok()?.entry(print.id.clone()).or_default());
            let Index { embedder, scorer } = index.get_or_init(|| Index::of(print));
            let in_force =
                scorer.matches(&embedder.embed(query)).into_iter().filter(|hit| print.provisions[hit.id].covers(day));
            // Equal scores come in hash order.
            let best = in_force.max_by(|a, b| a.score.total_cmp(&b.score).then(b.id.cmp(&a.id)))?;
            Some((best.score, print, &print.provisions[best.id]))
        });
        let (_, print, provision) = hits.max_by(|a, b| a.0.total_cmp(&b.0))?;
        Some((
            Citation { act: print.act.clone(), unit: provision.unit.clone(), sentence: None },
            provision.full_text.as_deref()?,
        ))
    }
}

impl Responder for Retrieval {
    fn settings(&self) -> BTreeMap<String, Value> {
        BTreeMap::new()
    }

    fn version(&self) -> Option<&str> {
        Some(&self.version)
    }

    fn respond(&self, Request { input, .. }: &Request) -> Response {
        let act = self.named_act(&input.text);
        let question =
            input.text.split_once(", ").filter(|_| act.is_some()).map_or(input.text.as_str(), |(_, rest)| rest);
        let query = format!("{question} {}", input.choices.join(" "));
        let (citation, quotation) = self.search(&query, act, input.law_date.unwrap_or(NaiveDate::MAX)).unzip();
        let found = terms_and_pairs(quotation.unwrap_or_default());
        let support = |choice: &String| {
            let own = terms_and_pairs(choice);
            own.intersection(&found).count() as f64 / own.len().max(1) as f64
        };
        let best =
            Letter::ALL.into_iter().zip(input.choices.iter().map(support)).rev().max_by(|a, b| a.1.total_cmp(&b.1));
        reply(best.map_or(Letter::A, |(letter, _)| letter), citation.map(|it| it.to_string()), quotation)
    }
}

fn terms_and_pairs(text: &str) -> HashSet<String> {
    let terms = search_terms(text);
    terms.windows(2).map(|pair| pair.join(" ")).chain(terms.iter().cloned()).collect()
}

/// The own words of each provision of one print.
struct Index {
    embedder: Embedder<u32, Terms>,
    scorer: Scorer<usize>,
}

impl Index {
    fn of(print: &Print) -> Self {
        let worded = print.provisions.iter().enumerate().filter(|(_, provision)| provision.full_text.is_some());
        let (positions, texts): (Vec<usize>, Vec<&str>) =
            worded.filter_map(|(position, it)| Some((position, it.text.as_deref()?))).unzip();
        let embedder = EmbedderBuilder::with_tokenizer_and_fit_to_corpus(Terms, &texts).build();
        let mut scorer = Scorer::new();
        positions.iter().zip(texts).for_each(|(position, text)| scorer.upsert(position, embedder.embed(text)));
        Self { embedder, scorer }
    }
}

/// Leaves out one- and two-letter words, which are in every provision and only slow the search.
#[derive(Default)]
struct Terms;

impl Tokenizer for Terms {
    fn tokenize(&self, text: &str) -> Vec<String> {
        search_terms(text)
            .into_iter()
            .filter(|term| term.chars().count() > 2 || term.starts_with(char::is_numeric))
            .collect()
    }
}
