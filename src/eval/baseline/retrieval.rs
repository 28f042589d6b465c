//! An open-book baseline: finds the provision most like the question by BM25, quotes it, and
//! picks the option that it supports best. In a masked ruling, the words around the masks are the question.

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
use crate::law::citation::{self, CitedProvision};
use crate::law::print::Print;
use crate::law::registry::Registry;
use crate::law::statutes::Statutes;
use crate::tables::dataset::ProvisionRow;
use crate::tables::declare::Table;
use crate::tables::items::MaskKind;
use crate::tables::publish::{Set, Tables};
use crate::task::Input;
use crate::text::regex;
use crate::text::stem::search_terms;
use crate::workspace::Workspace;

/// Raise this when the method changes, so that stored replies are made again.
const METHOD: u32 = 1;
/// How far from a mask a word of the query may stand, and how many there may be.
const WORDS_AROUND: usize = 30;
const MOST_WORDS: usize = 200;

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

    fn question_query(&self, input: &Input) -> (String, Vec<ActRef>) {
        let act = self.named_act(&input.text);
        let question =
            input.text.split_once(", ").filter(|_| act.is_some()).map_or(input.text.as_str(), |(_, rest)| rest);
        (format!("{question} {}", input.choices.join(" ")), act.into_iter().collect())
    }

    /// The words around the masks, and the acts at hand that the text still cites.
    fn masked_query(&self, text: &str) -> (String, Vec<ActRef>) {
        let words: Vec<&str> = text.split_whitespace().collect();
        let placeholders = MaskKind::ALL.map(MaskKind::placeholder);
        let is_mask = |word: &&str| placeholders.iter().any(|placeholder| word.contains(placeholder));
        let is_near =
            |at: usize| words[at.saturating_sub(WORDS_AROUND)..].iter().take(2 * WORDS_AROUND + 1).any(is_mask);
        let near = words.iter().enumerate().filter(|(at, word)| is_near(*at) && !is_mask(word)).map(|(_, word)| *word);
        let cited = citation::parse(text, &self.registry).into_iter().map(|it| self.statutes.identify(it.act));
        (near.take(MOST_WORDS).collect::<Vec<_>>().join(" "), cited.filter(|act| self.statutes.holds(act)).collect())
    }

    fn search(&self, query: &str, acts: &[ActRef], day: NaiveDate) -> Option<(CitedProvision, &str)> {
        let prints = self.statutes.nearest_prints(day).into_iter();
        let hits = prints.filter(|print| acts.is_empty() || acts.iter().any(|act| act.is_same(&print.act))).filter_map(
            |print| {
                let index = Arc::clone(self.indexes.lock().ok()?.entry(print.id.clone()).or_default());
                let Index { embedder, scorer } = index.get_or_init(|| Index::of(print));
                let in_force = scorer
                    .matches(&embedder.embed(query))
                    .into_iter()
                    .filter(|hit| print.provisions[hit.id].covers(day));
                // Equal scores come in hash order.
                let best = in_force.max_by(|a, b| a.score.total_cmp(&b.score).then(b.id.cmp(&a.id)))?;
                Some((best.score, print, &print.provisions[best.id]))
            },
        );
        let (_, print, provision) = hits.max_by(|a, b| a.0.total_cmp(&b.0))?;
        Some((
            CitedProvision { act: print.act.clone(), unit: provision.unit.clone(), sentence: None },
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

    fn respond(&self, Request { input, .. }: &Request) -> Option<Response> {
        let (query, acts) =
            if input.choices.is_empty() { self.masked_query(&input.text) } else { self.question_query(input) };
        let (citation, quotation) = self.search(&query, &acts, input.law_date.unwrap_or(NaiveDate::MAX)).unzip();
        let found = terms_and_pairs(quotation.unwrap_or_default());
        let support = |choice: &String| {
            let own = terms_and_pairs(choice);
            own.intersection(&found).count() as f64 / own.len().max(1) as f64
        };
        let best = input
            .lettered_choices()
            .map(|(letter, choice)| (letter, support(choice)))
            .rev()
            .max_by(|a, b| a.1.total_cmp(&b.1));
        reply(best.map(|(letter, _)| letter), citation.map(|it| it.to_string()), quotation)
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
