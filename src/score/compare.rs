//! A paired test of two runs, on the items that both answered.

use std::collections::{BTreeSet, HashSet};

use anyhow::{Result, ensure};
use serde::Serialize;

use super::entry::Entry;
use super::grading::grade_all;
use super::paired::{Paired, paired, panel};
use super::selection;
use super::verdicts::Verdicts;
use crate::progress::Progress;
use crate::store::replies;
use crate::tables::publish::Tables;
use crate::tables::results::{Profile, ScoreRow};
use crate::task::{Loader, Marker};
use crate::workspace::Workspace;

#[derive(Debug, Serialize)]
pub struct Comparison {
    pub first: String,
    pub second: String,
    pub tasks: Vec<Paired>,
}

/// The two runs' replies are graded here, so the answer does not depend on when `score` last ran.
pub fn compare(
    workspace: &Workspace,
    tables: &Tables,
    names: [&str; 2],
    task: Option<&str>,
    profile: Profile,
) -> Result<Comparison> {
    let loader = Loader::new(workspace, tables);
    let tasks = task.map_or_else(|| loader.all(), |name| loader.named(name))?;
    let index = replies::Index::read(workspace)?;
    let verdicts = Verdicts::read(workspace, &index)?;
    let (mut known, mut selected) = (BTreeSet::new(), Vec::new());
    for replies in index.by_model() {
        let of_model = selection::select(replies?, &tasks);
        let entries = selection::entries(&of_model);
        let may_be_named = |entry: &Entry| {
            names.iter().any(|name| name.trim().to_lowercase().starts_with(&entry.model.to_lowercase()))
        };
        selected.extend(entries.iter().any(may_be_named).then_some(of_model).into_iter().flatten());
        known.extend(entries);
    }
    let [first, second] = [Entry::named(names[0], &known)?, Entry::named(names[1], &known)?];
    ensure!(first != second, "both names stand for {first}");
    let asked: HashSet<&str> = tasks.iter().map(|task| task.name()).collect();
    selected.retain(|it| [&first, &second].contains(&&it.entry()) && asked.contains(it.reply.key.task.as_str()));

    let (marker, count) = (Marker::new(loader.law()?, profile), selected.len());
    let progress = Progress::new("scoring", count);
    let scores = grade_all(selected, &index.long_texts, &tasks, &marker, &verdicts, &progress, |_| Ok(()))?.scores;
    let of = |entry: &Entry| -> Vec<&ScoreRow> { scores.iter().filter(|row| entry.is(&row.model, &row.run)).collect() };
    let sides = [(&first, &of(&first)[..]), (&second, &of(&second)[..])];
    let mut tasks: Vec<Paired> = tasks.iter().filter_map(|task| paired(task.as_ref(), sides)).collect();
    ensure!(!tasks.is_empty(), "{first} and {second} answered no item in common");
    tasks.retain(|Paired { task, metrics, .. }| {
        let [own, theirs] = sides.map(|(_, rows)| panel(rows.iter().copied().filter(|row| row.task == *task)));
        let is_comparable = own == theirs && !metrics.is_empty();
        if !is_comparable {
            let [own, theirs] = [own, theirs].map(|panel| Vec::from_iter(panel).join(", "));
            tracing::warn!(
                "`{task}` is left out, as the same judges must grade both runs: [{own}] graded {first}, and [{theirs}] {second}"
            );
        }
        is_comparable
    });
    ensure!(!tasks.is_empty(), "{first} and {second} have no task to be compared on");
    Ok(Comparison { first: first.to_string(), second: second.to_string(), tasks })
}
