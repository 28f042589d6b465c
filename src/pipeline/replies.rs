//! The stages that bring in replies, each with a report of what it did.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::stages::{Outcome, current_tables, others};
use crate::config::models::ModelName;
use crate::eval::import::{Defaults, Imported};
use crate::eval::settings::Settings;
use crate::eval::{Evaluation, Stop, Summary, check_name};
use crate::progress::{self, counted, dollars, printable};
use crate::store::replies::Finish;
use crate::task::Loader;
use crate::workspace::Workspace;

#[derive(Debug, Clone, Copy)]
pub struct EvalOutput {
    pub is_dry_run: bool,
    pub is_json: bool,
}

pub fn eval(
    workspace: &Workspace,
    task: &str,
    settings: &Settings,
    output: EvalOutput,
    out: &mut impl Write,
) -> Result<Outcome> {
    check_name(workspace, &settings.model)?;
    let tables = current_tables(workspace)?;
    let tasks = Loader::new(workspace, &tables).named(task)?;
    let evaluations = tasks.iter().map(|task| Evaluation::new(workspace, &tables, task.as_ref(), settings));
    let evaluations = evaluations.collect::<Result<Vec<_>>>()?;
    drop(tables);
    if !output.is_dry_run {
        return run_all(&evaluations, |summary| match output.is_json {
            true => Ok(writeln!(out, "{}", serde_json::to_string(summary)?)?),
            false => Ok(()),
        });
    }
    for evaluation in &evaluations {
        let preview = evaluation.preview()?;
        let text =
            if output.is_json { serde_json::to_string(&preview)? + "\n" } else { printable(&preview.to_string()) };
        write!(out, "{text}")?;
    }
    Ok(Outcome::Done)
}

/// Each model on each task that has items.
pub fn eval_each(workspace: &Workspace, models: &[ModelName], names: &[String]) -> Result<Outcome> {
    let tables = current_tables(workspace)?;
    let loaded = names.iter().map(|name| Loader::new(workspace, &tables).named(name)).collect::<Result<Vec<_>>>()?;
    let mut tasks: Vec<_> = loaded.into_iter().flatten().collect();
    tasks.retain(|task| task.items().iter().any(|item| item.gold.is_some()));
    ensure!(!tasks.is_empty(), "no task has items; add documents first");
    drop(tables);
    let mut outcome = Outcome::Done;
    for model in models {
        let settings = Settings::plain(model.clone());
        for task in &tasks {
            let evaluation = Evaluation::new(workspace, &current_tables(workspace)?, task.as_ref(), &settings)?;
            let is_not_interrupted = |summary: &Summary| {
                ensure!(summary.stopped != Some(Stop::Interrupted), "the pipeline was interrupted");
                Ok(())
            };
            outcome = outcome.and(run_all(&[evaluation], is_not_interrupted)?);
        }
    }
    Ok(outcome)
}

/// One that stops, stops the rest.
fn run_all(evaluations: &[Evaluation], mut take: impl FnMut(&Summary) -> Result<()>) -> Result<Outcome> {
    let mut outcome = Outcome::Done;
    for evaluation in evaluations {
        let summary = evaluation.run()?;
        outcome = outcome.and(report(&summary));
        take(&summary)?;
        if summary.stopped.is_some() {
            break;
        }
    }
    Ok(outcome)
}

fn report(summary: &Summary) -> Outcome {
    let Summary { model, task, already_stored, tally, left, in_batches, written, stopped, .. } = summary;
    let stored = others([(*already_stored, "already stored")]);
    if let Some(written) = written {
        progress::note(format_args!("{model} on {task}: wrote {}{stored}", counted(*written, "request")));
        return Outcome::Done;
    }
    let endings = others([
        (tally.count(Finish::Truncated), "truncated"),
        (tally.count(Finish::Refused), "refused"),
        (tally.count(Finish::TooLong), "too long"),
        (tally.count(Finish::Failed), "failed"),
    ]);
    let cost = tally.cost_usd.map(|cost| format!(" for {}", dollars(cost))).unwrap_or_default();
    progress::note(format_args!("{model} on {task}: {}{cost}{endings}{stored}", counted(tally.settled(), "new reply")));
    if let Some(stop) = stopped {
        progress::error(format_args!("the run stopped: {stop}"));
    }
    if *left > 0 {
        let advice = match in_batches {
            0 => "the same command asks for them".into(),
            count => format!(
                "{count} of them in batches, which --batch collects with no --shard, or with the one that sent them"
            ),
        };
        progress::note(format_args!("{} left; {advice}", counted(*left, "request")));
    }
    Outcome::with_failures(left + usize::from(stopped.is_some()))
}

pub fn import(workspace: &Workspace, paths: &[PathBuf], defaults: &Defaults, task: Option<&str>) -> Result<Outcome> {
    let tables = current_tables(workspace)?;
    let loader = Loader::new(workspace, &tables);
    let tasks = task.map_or_else(|| loader.all(), |name| loader.named(name))?;
    drop(tables);
    let Imported { new, without_reply, already_stored, refused_lines, failed_files } =
        crate::eval::import::import(workspace, &tasks, task.is_some(), paths, defaults)?;
    let rest = others([
        (without_reply, "of them without text, kept as failed requests and not scored"),
        (already_stored, "already stored"),
        (refused_lines, "refused"),
    ]);
    progress::note(format_args!("imported {}{rest}", counted(new, "reply")));
    Ok(Outcome::with_failures(failed_files))
}
