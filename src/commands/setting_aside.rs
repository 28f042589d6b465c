//! `set-aside` and `bring-back`: which runs are scored. Neither touches a reply, nor needs the tables.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use crate::score::run_name::RunName;
use crate::score::selection::counted_parts;
use crate::score::set_aside::{SetAsideRun, counted_run_named};
use crate::store::lock::WriteLock;
use crate::store::replies::{self, ReplyIndex};
use crate::store::set_aside::{self, RunChange, RunPart, SetAsideLabel, SetAsideParts};
use crate::task;
use crate::workspace::Workspace;

const SCORE_AGAIN: &str = "run `aplikant score` to bring the scores up to date";

/// What the command `set-aside` is told.
pub struct SetAsideSettings {
    /// The runs, as the user typed them.
    pub names: Vec<String>,
    /// A task or a kind of them, if the runs' replies to others are to stay.
    pub task: Option<String>,
    pub reason: Option<String>,
}

pub fn list(workspace: &Workspace) -> Result<Vec<SetAsideRun>> {
    let runs = SetAsideRun::all_in(&SetAsideParts::read(workspace)?);
    if runs.is_empty() {
        tracing::info!("no run is set aside");
    }
    Ok(runs)
}

/// If any name is unknown, nothing is set aside.
pub fn set_aside(workspace: &Workspace, settings: &SetAsideSettings) -> Result<()> {
    ensure!(replies::folder(workspace).is_dir(), "there are no replies to set aside");
    let lock = WriteLock::exclusive(workspace)?;
    let mut set_aside = SetAsideParts::read(workspace)?;
    let mut parts_by_run = BTreeMap::new();
    for part in ReplyIndex::read(workspace)?.in_parts() {
        parts_by_run.extend(counted_parts(&part?, &set_aside));
    }
    let counted: BTreeSet<RunName> = parts_by_run.keys().cloned().collect();
    let named = settings.names.iter().map(|name| counted_run_named(name, &counted, &set_aside));
    let named: BTreeSet<RunName> = named.collect::<Result<_>>()?;

    let mut changes = Vec::new();
    for run_name in &named {
        let parts = parts_on_task(run_name, &parts_by_run[run_name], settings.task.as_deref())?;
        let label = SetAsideLabel { shown_run: run_name.run.clone(), reason: settings.reason.clone() };
        changes.push((RunChange::SetAside(label), parts));
    }
    set_aside.record(workspace, &lock, changes)?;

    for run in SetAsideRun::all_in(&set_aside).iter().filter(|run| named.contains(&run.name)) {
        tracing::info!("set aside {run}; its replies stay in raw/");
        let takes_name = |other: &RunPart| {
            run.name.is(&other.model, &other.run) && run.parts.iter().any(|own| own.task == other.task)
        };
        if parts_by_run.values().flatten().any(|other| !set_aside.has_part(other) && takes_name(other)) {
            tracing::warn!("{} now stands for the replies that were asked earlier, in another way", run.name);
        }
    }
    tracing::info!("{SCORE_AGAIN}");
    Ok(())
}

/// The run's parts on the task or kind that the user typed, or all of them.
fn parts_on_task(run_name: &RunName, parts: &BTreeSet<RunPart>, typed: Option<&str>) -> Result<Vec<RunPart>> {
    let Some(typed) = typed else { return Ok(parts.iter().cloned().collect()) };
    let on_task: Vec<RunPart> = parts.iter().filter(|part| task::is_meant_by(&part.task, typed)).cloned().collect();
    if on_task.is_empty() {
        let tasks: Vec<&str> = parts.iter().map(|part| part.task.as_str()).collect();
        bail!("{run_name} has no replies to `{typed}` to set aside; its tasks are: {}", tasks.join(", "));
    }
    Ok(on_task)
}

/// If any name is unknown, nothing is brought back.
pub fn bring_back(workspace: &Workspace, names: &[String]) -> Result<()> {
    ensure!(set_aside::folder(workspace).is_dir(), "no run is set aside");
    let lock = WriteLock::exclusive(workspace)?;
    let mut set_aside = SetAsideParts::read(workspace)?;
    let mut runs = SetAsideRun::all_in(&set_aside);
    ensure!(!runs.is_empty(), "no run is set aside");
    let known: BTreeSet<RunName> = runs.iter().map(|run| run.name.clone()).collect();
    let mut named = BTreeSet::new();
    for name in names {
        let Ok(run_name) = RunName::named(name, &known) else {
            let known: Vec<String> = known.iter().map(RunName::to_string).collect();
            bail!("`{name}` is not one of the runs that are set aside: {}", known.join(", "));
        };
        named.insert(run_name);
    }
    runs.retain(|run| named.contains(&run.name));
    set_aside.record(workspace, &lock, runs.iter().map(|run| (RunChange::BringBack, run.parts.clone())).collect())?;
    for run in runs {
        tracing::info!("brought back {run}");
    }
    tracing::info!("{SCORE_AGAIN}");
    Ok(())
}

/// Has what other workspaces set aside arrive set aside. It must come before their replies are imported, so that
/// a killed import leaves no trial among the scored runs.
///
/// A run of which this workspace has replies already is left as it is.
pub(super) fn take_over_notes(workspace: &Workspace, paths: &[PathBuf], only_task: Option<&str>) -> Result<()> {
    for path in paths {
        let Some(log) = log_beside(path) else { continue };
        let theirs = SetAsideParts::read_log(&log)?;
        if theirs.is_empty() {
            continue;
        }
        let lock = WriteLock::exclusive(workspace)?;
        let mut ours = SetAsideParts::read(workspace)?;
        let mut held = BTreeSet::new();
        replies::for_each(workspace, "", |reply, _| held.extend(RunPart::of(&reply.key, &reply.origin)))?;

        let mut changes = Vec::new();
        for SetAsideRun { name, mut parts, reasons } in SetAsideRun::all_in(&theirs) {
            parts.retain(|part| !ours.has_part(part));
            parts.retain(|part| only_task.is_none_or(|typed| task::is_meant_by(&part.task, typed)));
            let (counted_here, new): (Vec<_>, Vec<_>) = parts.into_iter().partition(|part| held.contains(part));
            if !counted_here.is_empty() {
                tracing::warn!("{name} is set aside in {}, but is scored here, and stays so", path.display());
            }
            if !new.is_empty() {
                let reason = reasons.into_iter().reduce(|first, second| format!("{first}; {second}"));
                changes.push((RunChange::SetAside(SetAsideLabel { shown_run: name.run, reason }), new));
            }
        }
        ours.record(workspace, &lock, changes)?;
    }
    Ok(())
}

/// The log that belongs with the replies at `path`, if that is a workspace, its `raw/` or its `raw/replies`.
fn log_beside(path: &Path) -> Option<PathBuf> {
    let mut logs = vec![set_aside::folder(&Workspace::at(path)), path.join(set_aside::LOG)];
    if path.ends_with("replies") {
        logs.push(path.with_file_name(set_aside::LOG));
    }
    logs.into_iter().find(|log| log.is_dir())
}
