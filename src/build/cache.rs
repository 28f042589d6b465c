//! Parsed documents under `processed/.cache/`, keyed by their content and by the parser's sources.

use std::cmp::Reverse;
use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::Result;
use rayon::prelude::*;

use super::parse::Parsed;
use super::rejection::Rejection;
use super::ruling::spool::Spool;
use super::{parse_text, worker};
use crate::document::Format;
use crate::progress::Progress;
use crate::store::documents::{Entry, object_path, read_object};
use crate::text::sha256;
use crate::workspace::{Workspace, write_whole};

/// More at once would take the build past 1 GiB.
const MOST_WORKERS: usize = 6;

pub struct ParsedDocuments {
    /// In the order of the entries.
    pub documents: Vec<Parsed>,
    /// False if one failed in a way that another try might not.
    pub is_final: bool,
}

pub fn parse_all(workspace: &Workspace, entries: &[&Entry], spool: &Spool) -> Result<ParsedDocuments> {
    let folder = current_folder(workspace);
    // The longest first, so that no core is left alone with one at the end.
    let mut queue: Vec<(usize, &Entry)> = entries.iter().copied().enumerate().collect();
    queue.sort_by_key(|(_, entry)| Reverse(entry.bytes));
    let progress = Progress::new("reading documents", entries.len());
    let pool = rayon::ThreadPoolBuilder::new().num_threads(rayon::current_num_threads().min(MOST_WORKERS)).build()?;
    let parse = |(index, entry): (usize, &Entry)| {
        let outcome = parse_one(workspace, &folder.join(&entry.sha256), entry, spool)?;
        progress.advance();
        Ok((index, outcome))
    };
    let mut outcomes = pool.install(|| queue.into_iter().par_bridge().map(parse).collect::<Result<Vec<_>>>())?;
    outcomes.sort_by_key(|(index, _)| *index);
    let is_final = outcomes.iter().all(|(_, outcome)| outcome.is_ok());
    let or_problem =
        |(_, outcome): (_, Result<Parsed, String>)| outcome.unwrap_or_else(|why| Err(Rejection::unreadable(why)));
    Ok(ParsedDocuments { documents: outcomes.into_iter().map(or_problem).collect(), is_final })
}

/// Removes what was parsed from a withdrawn document.
pub fn forget(workspace: &Workspace, entry: &Entry) -> Result<()> {
    let cached = current_folder(workspace).join(&entry.sha256);
    if cached.exists() { Ok(std::fs::remove_file(cached)?) } else { Ok(()) }
}

/// This parser's folder. Those of other versions are removed.
fn current_folder(workspace: &Workspace) -> PathBuf {
    let parsers = workspace.processed().join(".cache").join("documents");
    let current = parsers.join(env!("PARSER_HASH"));
    for stale in std::fs::read_dir(&parsers).into_iter().flatten().flatten().filter(|entry| entry.path() != current) {
        // A folder that cannot be removed only takes up room.
        let _ = std::fs::remove_dir_all(stale.path());
    }
    current
}

/// The inner error is a failure that is not cached.
fn parse_one(workspace: &Workspace, cached: &Path, entry: &Entry, spool: &Spool) -> Result<Result<Parsed, String>> {
    if let Some(parsed) = std::fs::read(cached).ok().and_then(|file| decode(&file)) {
        return Ok(Ok(parsed));
    }
    let Some(bytes) = read_object(workspace, &entry.sha256) else {
        return Ok(Err("its file in raw/objects is missing or damaged; add the document again".into()));
    };
    if matches!(Format::of(&bytes), Format::Markup | Format::Other) {
        return parse_text::parse(&bytes, entry, spool).map(Ok);
    }
    drop(bytes);
    let path = object_path(workspace, &entry.sha256);
    let encoded = match worker::run(File::open(&path)?)? {
        Ok(encoded) => encoded,
        Err(why) => return Ok(Err(why)),
    };
    write_whole(cached, &[sha256(&encoded).as_bytes(), &encoded].concat())?;
    Ok(postcard::from_bytes(&encoded).map_err(|error| format!("the parser's output could not be read: {error}")))
}

/// A cached file starts with the hash of the rest, so that a damaged one is parsed again.
fn decode(file: &[u8]) -> Option<Parsed> {
    let (hash, encoded) = file.split_at_checked(64)?;
    (hash == sha256(encoded).as_bytes()).then(|| postcard::from_bytes(encoded).ok())?
}
