//! The stages that bring in replies, each with a report of what it did.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::stages::{Outcome, current_tables, others};
use crate::config::models::{BASELINE, ModelName};
use crate::eval::import::{self, Defaults, Imported};
use crate::eval::judging::Judging;
use crate::eval::settings::{Mode, Settings};
use crate::eval::{Earlier, Evaluation, Stop, Summary, check_name};
use crate::store::replies::Finish;
use crate::tables::publish::Tables;
use crate::task::{Loader, Task};
use crate::text::display::{counted, dollars, printable};
use crate::workspace::Workspace;

#[derive(Debug, Clone)]
pub struct EvalCommand {
    /// A task, or a kind of them.
    pub task: String,
    pub settings: Settings,
    /// False if only the judges are asked, about every stored reply.
    pub asks_model: bool,
    pub judges: Vec<ModelName>,
    pub judge_base_url: Option<String>,
    pub is_dry_run: bool,
    pub is_json: bool,
}

/// A command's evaluations, one after another. They share the budget, and one that stops ends them all.
struct Series<'a, W> {
    workspace: &'a Workspace,
    command: &'a EvalCommand,
    out: &'a mut W,
    earlier: Earlier,
    stopped: Option<Stop>,
    outcome: Outcome,
}

impl<'a, W: Write> Series<'a, W> {
    fn run(
        workspace: &'a Workspace,
        command: &'a EvalCommand,
        tasks: &[Box<dyn Task>],
        out: &'a mut W,
    ) -> Result<Self> {
        let mut series =
            Self { workspace, command, out, earlier: Earlier::default(), stopped: None, outcome: Outcome::Done };
        let EvalCommand { settings, asks_model, judges, judge_base_url, .. } = command;
        for task in tasks {
            let has_judge = task.about().judge_template.is_some();
            ensure!(has_judge || judges.is_empty(), "the task `{}` has no judge; give --task rubric", task.name());
            if *asks_model {
                series.evaluate(task.as_ref(), settings)?;
            }
            if has_judge && judges.is_empty() {
                tracing::info!("the answers have no score until a judge grades them: add --judge PROVIDER/NAME");
            }
            for judge in judges {
                let judging = Judging::of(workspace, task.as_ref(), settings, *asks_model)?;
                match judging.items().len() {
                    0 => tracing::info!("{judge} has no stored answer to judge"),
                    _ => series
                        .evaluate(&judging, &Judging::settings(judge, judge_base_url.clone(), settings, *asks_model))?,
                }
            }
        }
        Ok(series)
    }

    fn evaluate(&mut self, task: &dyn Task, settings: &Settings) -> Result<()> {
        if self.stopped.is_some() {
            return Ok(());
        }
        let evaluation = Evaluation::new(self.workspace, &Tables::open(self.workspace)?, task, settings, self.earlier)?;
        if self.command.is_dry_run {
            let preview = evaluation.preview()?;
            let text = if self.command.is_json {
                serde_json::to_string(&preview)? + "\n"
            } else {
                printable(&preview.to_string())
            };
            return Ok(write!(self.out, "{text}")?);
        }
        let summary = evaluation.run()?;
        self.outcome = self.outcome.and(report(&summary));
        if self.command.is_json {
            writeln!(self.out, "{}", serde_json::to_string(&summary)?)?;
        }
        self.earlier = Earlier { spent: summary.spent, has_written_requests: summary.written.is_some() };
        self.stopped = summary.stopped;
        Ok(())
    }
}

pub fn eval(workspace: &Workspace, command: &EvalCommand, out: &mut impl Write) -> Result<Outcome> {
    let EvalCommand { settings, asks_model, judges, .. } = command;
    judges.iter().chain([&settings.model]).try_for_each(|model| check_name(workspace, model))?;
    ensure!(judges.iter().all(|judge| judge.provider != BASELINE), "a baseline cannot judge");
    let writes_both = *asks_model && !judges.is_empty() && matches!(settings.mode, Mode::RequestsOut(_));
    ensure!(!writes_both, "a judge's requests need the answers; import those, then give --judge without --model");
    let tasks = Loader::new(workspace, &current_tables(workspace)?).named(&command.task)?;
    Ok(Series::run(workspace, command, &tasks, out)?.outcome)
}

/// Each model on each of the tasks that has items.
pub fn eval_each(workspace: &Workspace, models: &[ModelName], names: &[String]) -> Result<Outcome> {
    let tables = current_tables(workspace)?;
    let loader = Loader::new(workspace, &tables);
    let mut tasks: Vec<_> =
        names.iter().map(|name| loader.named(name)).collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
    tasks.retain(|task| task.items().iter().any(|item| item.gold.is_some()));
    ensure!(!tasks.is_empty(), "no task has items; add documents first");
    drop(tables);
    let (mut outcome, mut out) = (Outcome::Done, std::io::sink());
    for model in models {
        let (task, settings) = (String::new(), Settings::plain(model.clone()));
        let command = EvalCommand {
            task,
            settings,
            asks_model: true,
            judges: Vec::new(),
            judge_base_url: None,
            is_dry_run: false,
            is_json: false,
        };
        let series = Series::run(workspace, &command, &tasks, &mut out)?;
        ensure!(series.stopped != Some(Stop::Interrupted), "the pipeline was interrupted");
        outcome = outcome.and(series.outcome);
    }
    Ok(outcome)
}

fn report(summary: &Summary) -> Outcome {
    let Summary { model, task, already_stored, tally, left, in_batches, written, stopped, .. } = summary;
    let stored = others([(*already_stored, "already stored")]);
    if let Some(written) = written {
        tracing::info!("{model} on {task}: wrote {}{stored}", counted(*written, "request"));
        return Outcome::Done;
    }
    let endings = others([
        (tally.count(Finish::Truncated), "truncated"),
        (tally.count(Finish::Refused), "refused"),
        (tally.count(Finish::TooLong), "too long"),
        (tally.count(Finish::Failed), "failed"),
        (tally.withdrawn, "given up, as their ruling was withdrawn"),
    ]);
    let cost = tally.cost_usd.map(|cost| format!(" for {}", dollars(cost))).unwrap_or_default();
    tracing::info!("{model} on {task}: {}{cost}{endings}{stored}", counted(tally.settled(), "new reply"));
    if let Some(stop) = stopped {
        tracing::error!("the run stopped: {stop}");
    }
    if *left > 0 {
        let advice = match in_batches {
            0 => "the same command asks for them".into(),
            count => format!(
                "{count} of them in batches, which --batch collects with no --shard, or with the one that sent them"
            ),
        };
        tracing::info!("{} left; {advice}", counted(*left, "request"));
    }
    Outcome::with_failures(left + usize::from(stopped.is_some()))
}

pub fn import(
    workspace: &Workspace,
    paths: &[PathBuf],
    defaults: &Defaults,
    task: Option<&str>,
    are_grades: bool,
) -> Result<Outcome> {
    let tables = current_tables(workspace)?;
    let loader = Loader::new(workspace, &tables);
    let tasks = task.map_or_else(|| loader.all(), |name| loader.named(name))?;
    drop(tables);
    let Imported { new, without_reply, already_stored, refused_lines, failed_files } = match are_grades {
        true => import::grades::import(workspace, &tasks, paths, defaults)?,
        false => import::import(workspace, &tasks, task.is_some(), paths, defaults)?,
    };
    let rest = others([
        (without_reply, "of them without text, kept as failed requests and not scored"),
        (already_stored, "already stored"),
        (refused_lines, "refused"),
    ]);
    tracing::info!("imported {}{rest}", counted(new, if are_grades { "grade" } else { "reply" }));
    Ok(Outcome::with_failures(failed_files))
}
