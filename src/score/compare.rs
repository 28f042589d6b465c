//! A paired test of two runs, on the items that both answered.

use std::collections::{BTreeSet, HashMap, HashSet};

use anyhow::{Result, ensure};
use serde::Serialize;

use super::gate::{Gate, GatedRuns, Staleness};
use super::grading::Grader;
use super::paired::{RunScores, TaskComparison, paired};
use super::run_name::RunName;
use super::selection::{self, SelectedReply};
use super::set_aside::counted_run_named;
use super::verdicts::{Verdicts, panel};
use crate::progress::Progress;
use crate::store::replies;
use crate::store::set_aside::SetAsideParts;
use crate::tables::publish::Tables;
use crate::tables::results::{LeftOut, Profile, ScoreRow};
use crate::task::{GradingContext, Loader, Task};
use crate::workspace::Workspace;

/// Two runs compared on each task that they share.
#[derive(Debug, Serialize)]
pub struct RunComparison {
    pub first: String,
    pub second: String,
    pub tasks: Vec<TaskComparison>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gate: Option<Gate>,
}

/// What the command `compare` is told.
#[derive(Debug)]
pub struct CompareSettings {
    /// The two runs, as the user typed them.
    pub names: [String; 2],
    pub task: Option<String>,
    pub profile: Profile,
    /// Whether the second run must be no worse than the first. Failed requests then count as misses.
    pub is_gate: bool,
}

/// The two runs that a user named, with their replies.
struct NamedRuns {
    first: RunName,
    second: RunName,
    replies: Vec<SelectedReply>,
    stale_tasks: HashMap<String, Staleness>,
}

/// The two runs' replies are graded here, so the answer does not depend on when `score` last ran.
pub fn compare(workspace: &Workspace, tables: &Tables, settings: &CompareSettings) -> Result<RunComparison> {
    let loader = Loader::new(workspace, tables);
    let tasks = match &settings.task {
        Some(name) => loader.named(name)?,
        None => loader.all()?,
    };
    let index = replies::ReplyIndex::read(workspace)?;
    let verdicts = Verdicts::read(workspace, &index)?;
    let NamedRuns { first, second, replies, stale_tasks } =
        find_runs(settings.names.each_ref().map(String::as_str), &index, &tasks, &SetAsideParts::read(workspace)?)?;

    let context = GradingContext::new(loader.law()?, settings.profile);
    let grader = Grader { tasks: &tasks, context: &context, verdicts: &verdicts, long_texts: &index.long_texts };
    let progress = Progress::new("scoring", replies.len());
    let graded = grader.grade_all(replies, &progress, |_| Ok(()))?;
    let with_misses = if settings.is_gate { graded.scores_with_failed_as_misses() } else { None };
    let scores = with_misses.as_ref().unwrap_or(&graded.scores);
    let compared = compare_each_task(&tasks, &first, &second, scores)?;
    let runs = GatedRuns { names: [&first, &second], stale_tasks, responses: &graded.responses, scores };
    let gate = settings.is_gate.then(|| runs.judge(&tasks, &compared));
    Ok(RunComparison { first: first.to_string(), second: second.to_string(), tasks: compared, gate })
}

fn find_runs(
    names: [&str; 2],
    index: &replies::ReplyIndex,
    tasks: &[Box<dyn Task>],
    set_aside: &SetAsideParts,
) -> Result<NamedRuns> {
    let mut known_runs = BTreeSet::new();
    let mut replies = Vec::new();
    for part in index.in_parts() {
        let selected = selection::select(part?, tasks, set_aside);
        let run_names = selection::run_names(&selected);
        // A name can be resolved only once every run is known. Until then the replies of any likely model are kept.
        if run_names.iter().any(|run_name| names.iter().any(|name| run_name.may_be_named(name))) {
            replies.extend(selected.into_iter().filter(|one| one.left_out != Some(LeftOut::SetAside)));
        }
        known_runs.extend(run_names);
    }
    let first = counted_run_named(names[0], &known_runs, set_aside)?;
    let second = counted_run_named(names[1], &known_runs, set_aside)?;
    ensure!(first != second, "both names stand for {first}");
    // A name may stand for other replies than the user thinks, if some of its model's are set aside.
    if set_aside.iter().any(|(part, _)| part.model == first.model || part.model == second.model) {
        super::set_aside::warn(super::set_aside::notice(set_aside).as_deref());
    }
    let task_names: HashSet<&str> = tasks.iter().map(|task| task.name()).collect();
    replies.retain(|reply| task_names.contains(reply.score_key().task));
    let stale_tasks = stale_tasks(&second, &replies);
    replies.retain(|reply| {
        let key = reply.score_key();
        first.is(key.model, key.run) || second.is(key.model, key.run)
    });
    Ok(NamedRuns { first, second, replies, stale_tasks })
}

/// The tasks on which the run's name stands for earlier replies than those of its latest build or settings.
fn stale_tasks(run: &RunName, replies: &[SelectedReply]) -> HashMap<String, Staleness> {
    let mut under_name: Vec<&SelectedReply> =
        replies.iter().filter(|one| run.is(&one.reply.key.model, &one.reply.key.run)).collect();
    under_name.sort_by_key(|one| one.reply.stored_at);
    let latest_build = under_name.last().and_then(|one| one.build());
    let latest_by_task: HashMap<&String, &SelectedReply> =
        under_name.iter().map(|&one| (&one.reply.key.task, one)).collect();
    let mut stale = HashMap::new();
    for (task, latest) in latest_by_task {
        if !latest.has_latest_setup() {
            stale.insert(task.clone(), Staleness::Failed(latest.run_name()));
        } else if latest.build().zip(latest_build).is_some_and(|(own, last)| own != last) {
            stale.insert(task.clone(), Staleness::NotAsked);
        }
    }
    stale
}

/// Fails if there is no task to compare the runs on.
fn compare_each_task(
    tasks: &[Box<dyn Task>],
    first: &RunName,
    second: &RunName,
    scores: &[ScoreRow],
) -> Result<Vec<TaskComparison>> {
    let mut have_shared_item = false;
    let mut compared = Vec::new();
    for task in tasks.iter().map(AsRef::as_ref) {
        let first_scores = RunScores::on(task, first, scores);
        let second_scores = RunScores::on(task, second, scores);
        let Some(tests) = paired(task, &first_scores, &second_scores) else { continue };
        have_shared_item = true;
        let first_panel = panel(first_scores.scores);
        let second_panel = panel(second_scores.scores);
        if first_panel == second_panel && !tests.metrics.is_empty() {
            compared.push(tests);
            continue;
        }
        tracing::warn!(
            "`{}` is left out, as the same judges must grade both runs: [{}] graded {first}, and [{}] {second}",
            task.name(),
            Vec::from_iter(first_panel).join(", "),
            Vec::from_iter(second_panel).join(", "),
        );
    }
    ensure!(have_shared_item, "{first} and {second} answered no item in common");
    ensure!(!compared.is_empty(), "{first} and {second} have no task to be compared on");
    Ok(compared)
}
