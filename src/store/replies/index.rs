//! Reads the replies a few runs at a time, so that only their texts are in memory.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use anyhow::Result;

use super::long_texts::{LongTexts, take_long_text};
use super::{Origin, StoredReply, conversations, for_each, in_order, without_bodies};
use crate::store::segments::{self, LinePlace};
use crate::workspace::Workspace;

/// A model's runs are read together until they have this many lines.
const LINES_OF_FULL_PART: usize = 4096;

type RunsByName = BTreeMap<String, StoredRun>;

/// The lines of one run.
#[derive(Default)]
struct StoredRun {
    places: Vec<LinePlace>,
    /// The hash of the prompt and settings of each task's first line. It is `None` for an import.
    first_setups: HashMap<String, Option<String>>,
    /// Whether some task was asked in several ways, so that the tables also have the run as `RUN~HASH`.
    has_older_setups: bool,
    ways_asked: BTreeSet<WayAsked>,
    has_retrieved: bool,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum WayAsked {
    Imported,
    /// The first release stored no name of a set-up.
    InSetup(Option<String>),
}

impl StoredRun {
    fn add(&mut self, reply: &StoredReply, place: LinePlace) {
        let (setup, way) = match &reply.origin {
            Origin::Asked { setup_hash, setup, .. } => {
                (Some(setup_hash), WayAsked::InSetup(setup.as_ref().map(|setup| setup.0.name.clone())))
            }
            Origin::Imported { .. } => (None, WayAsked::Imported),
        };
        self.ways_asked.insert(way);
        self.has_retrieved |= reply.retrieved.is_some();
        let first_setup = self.first_setups.entry(reply.key.task.clone()).or_insert_with(|| setup.cloned());
        self.has_older_setups |= first_setup.as_ref() != setup;
        self.places.push(place);
    }
}

/// Where each run's replies lie in `raw/replies`.
pub struct ReplyIndex {
    runs_by_model: BTreeMap<String, RunsByName>,
    /// The replies that are a judge's verdicts on others, oldest first.
    pub verdicts: Vec<StoredReply>,
    /// The texts that `verdicts` and `in_parts` leave out.
    pub long_texts: LongTexts,
}

impl ReplyIndex {
    pub fn read(workspace: &Workspace) -> Result<Self> {
        let mut runs_by_model = BTreeMap::<String, RunsByName>::new();
        let mut verdicts = Vec::new();
        let mut long_texts = LongTexts::default();
        for_each(workspace, "", |mut reply, place| {
            long_texts.set_aside(&mut reply, &place);
            let runs = runs_by_model.entry(reply.key.model.clone()).or_default();
            runs.entry(reply.key.run.clone()).or_default().add(&reply, place);
            if reply.key.judges.is_some() {
                verdicts.push(without_bodies(reply));
            }
        })?;
        Ok(Self { runs_by_model, verdicts: in_order(verdicts), long_texts })
    }

    pub fn models(&self) -> impl Iterator<Item = &str> {
        self.runs_by_model.keys().map(String::as_str)
    }

    /// Whether the model's replies were all asked in one set-up, or all imported, and none was given provisions.
    pub fn has_one_plain_setup(&self, model: &str) -> bool {
        let runs = || self.runs_by_model.get(model).into_iter().flat_map(RunsByName::values);
        let ways: BTreeSet<&WayAsked> = runs().flat_map(|run| &run.ways_asked).collect();
        ways.len() == 1 && !runs().any(|run| run.has_retrieved)
    }

    /// The number of replies of all models.
    pub fn count(&self) -> usize {
        self.runs_by_model.values().flat_map(RunsByName::values).map(|run| run.places.len()).sum()
    }

    /// Whole runs of one model at a time, in the order of their names. Within a part the replies come oldest first,
    /// and without the servers' bodies. A conversation with tools is one reply.
    pub fn in_parts(&self) -> impl Iterator<Item = Result<Vec<StoredReply>>> {
        self.runs_by_model.values().flat_map(parts_of).map(|runs| replies_of(&runs))
    }
}

/// `RUN~HASH` is sorted after most names that start with `RUN`, so those stay in its part.
fn parts_of(runs: &RunsByName) -> Vec<Vec<&[LinePlace]>> {
    let mut parts = Vec::new();
    let mut part = Vec::new();
    let mut lines = 0;
    let mut unfinished_run: Option<&str> = None;
    for (name, run) in runs {
        if unfinished_run.is_none_or(|unfinished| !name.starts_with(unfinished)) {
            unfinished_run = run.has_older_setups.then_some(name);
            if lines >= LINES_OF_FULL_PART {
                parts.push(std::mem::take(&mut part));
                lines = 0;
            }
        }
        part.push(run.places.as_slice());
        lines += run.places.len();
    }
    parts.push(part);
    parts
}

fn replies_of(runs: &[&[LinePlace]]) -> Result<Vec<StoredReply>> {
    let mut replies = Vec::with_capacity(runs.iter().map(|places| places.len()).sum());
    for places in runs {
        segments::for_each_at(places, |mut reply| {
            take_long_text(&mut reply);
            replies.push(without_bodies(reply));
        })?;
    }
    Ok(conversations::joined(in_order(replies)))
}
