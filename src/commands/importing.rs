//! `import`: stores replies and grades that were made elsewhere.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;

use super::building::current_tables;
use super::outcome::{Outcome, further_counts};
use super::setting_aside::take_over_notes;
use crate::eval::import::{self, ImportCounts, ImportDefaults};
use crate::score::run_name::RunName;
use crate::score::set_aside;
use crate::store::replies;
use crate::store::set_aside::SetAsideParts;
use crate::task::{Loader, Task};
use crate::text::display::counted;
use crate::workspace::Workspace;

/// With a `task`, replies to any other are refused.
pub fn import_replies(
    workspace: &Workspace,
    paths: &[PathBuf],
    defaults: &ImportDefaults,
    task: Option<&str>,
) -> Result<Outcome> {
    let tasks = load_tasks(workspace, task)?;
    let already_aside = SetAsideParts::read(workspace)?;
    let counts_before = count_replies_aside(workspace, &already_aside)?;
    take_over_notes(workspace, paths, task)?;
    let outcome = log_counts(&import::import(workspace, &tasks, task.is_some(), paths, defaults)?, "reply");
    set_aside::warn(set_aside::notice(&SetAsideParts::read(workspace)?).as_deref());
    for (run_name, count) in count_replies_aside(workspace, &already_aside)? {
        let joined_count = count.saturating_sub(counts_before.get(&run_name).copied().unwrap_or_default());
        if joined_count > 0 {
            tracing::warn!(
                "{} joined {run_name}, which is set aside, and will not be scored; `aplikant bring-back {run_name}` \
                 scores the whole run, or import the file again under another run's name, with --run NAME",
                counted(joined_count, "reply")
            );
        }
    }
    Ok(outcome)
}

/// How many stored replies each of these runs has.
fn count_replies_aside(workspace: &Workspace, parts: &SetAsideParts) -> Result<BTreeMap<RunName, usize>> {
    let mut counts = BTreeMap::new();
    if parts.is_empty() {
        return Ok(counts);
    }
    replies::for_each(workspace, "", |reply, _| {
        if let Some(label) = parts.label_of(&reply.key, &reply.origin) {
            *counts.entry(RunName::new(&reply.key.model, &label.shown_run)).or_default() += 1;
        }
    })?;
    Ok(counts)
}

pub fn import_grades(
    workspace: &Workspace,
    paths: &[PathBuf],
    defaults: &ImportDefaults,
    task: Option<&str>,
) -> Result<Outcome> {
    let tasks = load_tasks(workspace, task)?;
    Ok(log_counts(&import::grades::import(workspace, &tasks, paths, defaults)?, "grade"))
}

/// The tables are unlocked again when this returns, so a long import keeps no build waiting.
fn load_tasks(workspace: &Workspace, name: Option<&str>) -> Result<Vec<Box<dyn Task>>> {
    let tables = current_tables(workspace)?;
    let loader = Loader::new(workspace, &tables);
    match name {
        Some(name) => loader.named(name),
        None => loader.all(),
    }
}

fn log_counts(imported: &ImportCounts, noun: &str) -> Outcome {
    let rest = further_counts([
        (imported.without_reply, "of them without text, kept as failed requests and not scored"),
        (imported.already_stored, "already stored"),
        (imported.refused_lines, "refused"),
    ]);
    tracing::info!("imported {}{rest}", counted(imported.new, noun));
    Outcome::with_failures(imported.failed_files)
}
