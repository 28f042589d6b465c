//! Reads the replies a few runs at a time, so that memory does not grow with the number of models or runs.

use std::collections::BTreeMap;

use anyhow::Result;

use super::long_texts::{LongTexts, take_long_text};
use super::{StoredReply, conversations, for_each, in_order, without_bodies};
use crate::store::segments::{self, LinePlace};
use crate::workspace::Workspace;

/// A model's runs are read together until they have this many lines.
const LINES_OF_FULL_PART: usize = 8192;

type PlacesByRun = BTreeMap<String, Vec<LinePlace>>;

/// Where each run's replies lie in `raw/replies`.
pub struct ReplyIndex {
    places_by_model: BTreeMap<String, PlacesByRun>,
    /// The replies that are a judge's verdicts on others, oldest first.
    pub verdicts: Vec<StoredReply>,
    /// The texts that `verdicts` and `in_parts` leave out.
    pub long_texts: LongTexts,
}

impl ReplyIndex {
    pub fn read(workspace: &Workspace) -> Result<Self> {
        let mut places_by_model = BTreeMap::<String, PlacesByRun>::new();
        let mut verdicts = Vec::new();
        let mut long_texts = LongTexts::default();
        for_each(workspace, "", |mut reply, place| {
            long_texts.set_aside(&mut reply, &place);
            let places_by_run = places_by_model.entry(reply.key.model.clone()).or_default();
            places_by_run.entry(reply.key.run.clone()).or_default().push(place);
            if reply.key.judges.is_some() {
                verdicts.push(without_bodies(reply));
            }
        })?;
        Ok(Self { places_by_model, verdicts: in_order(verdicts), long_texts })
    }

    pub fn models(&self) -> impl Iterator<Item = &str> {
        self.places_by_model.keys().map(String::as_str)
    }

    /// The number of replies of all models.
    pub fn count(&self) -> usize {
        self.places_by_model.values().flat_map(PlacesByRun::values).map(Vec::len).sum()
    }

    /// Whole runs of one model at a time, in the order of their names. Within a part the replies come oldest first,
    /// and without the servers' bodies. A conversation with tools is one reply.
    pub fn in_parts(&self) -> impl Iterator<Item = Result<Vec<StoredReply>>> {
        self.places_by_model.values().flat_map(parts_of).map(|runs| replies_of(&runs))
    }
}

/// A run stays with those whose names start with its own. The tables may have it as `RUN~HASH` too, which is sorted
/// after those.
fn parts_of(places_by_run: &PlacesByRun) -> Vec<Vec<&[LinePlace]>> {
    let mut parts = Vec::new();
    let mut part = Vec::new();
    let mut lines = 0;
    let mut shortest_name: Option<&str> = None;
    for (run, places) in places_by_run {
        if shortest_name.is_none_or(|name| !run.starts_with(name)) {
            shortest_name = Some(run);
            if lines >= LINES_OF_FULL_PART {
                parts.push(std::mem::take(&mut part));
                lines = 0;
            }
        }
        part.push(places.as_slice());
        lines += places.len();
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
