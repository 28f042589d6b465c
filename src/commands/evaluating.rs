//! `eval`: asks a model and then its judges about each task, and says how that went.

use anyhow::{Result, ensure};

use super::building::current_tables;
use super::outcome::{Outcome, further_counts};
use crate::config::models::{BASELINE, COMMAND, ModelName};
use crate::config::setups::Setup;
use crate::eval::judging::Judging;
use crate::eval::mask_reviewing::{MaskReviewing, REVIEWED_TASK, VerdictCounts};
use crate::eval::settings::{AskingMode, EvalSettings};
use crate::eval::{EarlierEvaluations, EvalPreview, EvalSummary, Evaluation, StopCause, UnknownModel, check_name};
use crate::score::run_name::RunName;
use crate::store::replies::Finish;
use crate::tables::publish::Tables;
use crate::task::{Askable, Loader, Task};
use crate::text::display::{counted, dollars};
use crate::workspace::Workspace;

/// What the user asked of `eval`.
#[derive(Debug, Clone)]
pub struct EvalCommand {
    /// A task, or a kind of them.
    pub task: String,
    pub settings: EvalSettings,
    /// False if only the judges are asked, about every stored reply.
    pub asks_model: bool,
    pub judges: Vec<ModelName>,
    pub judge_base_url: Option<String>,
    pub is_dry_run: bool,
    /// Whether the model reviews the masked items, and answers none.
    pub is_review: bool,
}

/// What one model's work on one task gives, as soon as it is done.
pub enum EvalOutput<'a> {
    /// In a dry run.
    Preview(&'a EvalPreview),
    Summary(&'a EvalSummary),
}

type ShowOutput<'a> = &'a mut dyn FnMut(EvalOutput) -> Result<()>;

/// A command's evaluations, one after another. They share the budget, and one that stops ends them all.
struct Series<'a> {
    workspace: &'a Workspace,
    command: &'a EvalCommand,
    show: ShowOutput<'a>,
    earlier: EarlierEvaluations,
    stopped: Option<StopCause>,
    outcome: Outcome,
}

impl<'a> Series<'a> {
    fn run(
        workspace: &'a Workspace,
        command: &'a EvalCommand,
        tasks: &[Box<dyn Task>],
        show: ShowOutput<'a>,
    ) -> Result<Self> {
        let mut series = Self {
            workspace,
            command,
            show,
            earlier: EarlierEvaluations::default(),
            stopped: None,
            outcome: Outcome::Done,
        };
        let EvalCommand { settings, asks_model, judges, judge_base_url, .. } = command;
        for task in tasks {
            if command.is_review {
                series.review(task.as_ref())?;
                continue;
            }
            let has_judge = task.about().judge_template.is_some();
            ensure!(has_judge || judges.is_empty(), "the task `{}` has no judge; give --task rubric", task.name());
            if *asks_model {
                series.evaluate(task.as_ref(), task.as_ref(), settings)?;
            }
            if has_judge && judges.is_empty() {
                tracing::info!("the answers have no score until a judge grades them: add --judge PROVIDER/NAME");
            }
            for judge in judges {
                let judging = Judging::of(workspace, task.as_ref(), settings, *asks_model)?;
                if judging.items().is_empty() {
                    tracing::info!("{judge} has no stored answer to judge");
                    continue;
                }
                series.evaluate(
                    task.as_ref(),
                    &judging,
                    &Judging::settings(judge, judge_base_url.clone(), settings, *asks_model),
                )?;
            }
        }
        Ok(series)
    }

    /// Asks for the reviews that are not stored yet, and then makes a verdict of each that has none.
    fn review(&mut self, task: &dyn Task) -> Result<()> {
        let settings = &self.command.settings;
        let reviewing = MaskReviewing::of(self.workspace, &Tables::open(self.workspace)?, task, settings)?;
        self.evaluate(task, &reviewing, &Judging::settings(&settings.model, None, settings, false))?;
        if !self.command.is_dry_run {
            let VerdictCounts { accepted, rejected, unreadable } =
                reviewing.store_verdicts(self.workspace, &settings.model)?;
            let unreadable = further_counts([(
                unreadable,
                "with no verdict, as the reply is unreadable or quotes words that are not there",
            )]);
            tracing::info!("{}: {accepted} accepted, {rejected} rejected{unreadable}", settings.model);
        }
        Ok(())
    }

    /// `asked` is the task itself, or a judge's work on it.
    fn evaluate(&mut self, task: &dyn Task, asked: &dyn Askable, settings: &EvalSettings) -> Result<()> {
        if self.stopped.is_some() {
            return Ok(());
        }
        let evaluation =
            Evaluation::new(self.workspace, &Tables::open(self.workspace)?, task, asked, settings, self.earlier)?;
        if self.command.is_dry_run {
            return (self.show)(EvalOutput::Preview(&evaluation.preview()?));
        }
        let summary = evaluation.run()?;
        self.outcome = self.outcome.and(log_summary(&summary));
        (self.show)(EvalOutput::Summary(&summary))?;
        self.earlier = EarlierEvaluations { spent: summary.spent, has_written_requests: summary.written.is_some() };
        self.stopped = summary.stopped;
        Ok(())
    }
}

pub fn eval(
    workspace: &Workspace,
    command: &EvalCommand,
    mut show: impl FnMut(EvalOutput) -> Result<()>,
) -> Result<Outcome> {
    let EvalCommand { settings, asks_model, judges, .. } = command;
    for model in judges.iter().chain([&settings.model]) {
        check_name(workspace, model)?;
    }
    Setup::load(workspace, &settings.setup)?;
    ensure!(judges.iter().all(|judge| judge.provider != BASELINE), "a baseline cannot judge");
    ensure!(judges.iter().all(|judge| judge.provider != COMMAND), "a program cannot judge");
    ensure!((settings.model.provider == COMMAND) == settings.program.is_some(), UnknownModel::Program);
    let writes_both = *asks_model && !judges.is_empty() && matches!(settings.mode, AskingMode::RequestsOut(_));
    ensure!(!writes_both, "a judge's requests need the answers; import those, then give --judge without --model");
    ensure!(!command.is_review || settings.model.provider != BASELINE, "a baseline cannot review");
    let is_reviewed_task = command.task.trim().eq_ignore_ascii_case(REVIEWED_TASK);
    ensure!(!command.is_review || is_reviewed_task, "--review is for the task {REVIEWED_TASK} alone");
    let tasks = Loader::new(workspace, &current_tables(workspace)?).named(&command.task)?;
    Ok(Series::run(workspace, command, &tasks, &mut show)?.outcome)
}

/// Asks each model, with its own settings, about each of the named tasks that has items.
pub fn eval_each(workspace: &Workspace, models: &[ModelName], names: &[String]) -> Result<Outcome> {
    let tables = current_tables(workspace)?;
    let loader = Loader::new(workspace, &tables);
    let mut tasks = Vec::new();
    for name in names {
        tasks.extend(loader.named(name)?);
    }
    tasks.retain(|task| task.items().iter().any(|item| !item.is_void));
    ensure!(!tasks.is_empty(), "no task has items; add documents first");
    drop(tables);
    let mut outcome = Outcome::Done;
    let mut show_nothing = |_: EvalOutput| Ok(());
    for model in models {
        let command = EvalCommand {
            task: String::new(),
            settings: EvalSettings::plain(model.clone()),
            asks_model: true,
            judges: Vec::new(),
            judge_base_url: None,
            is_dry_run: false,
            is_review: false,
        };
        let series = Series::run(workspace, &command, &tasks, &mut show_nothing)?;
        ensure!(series.stopped != Some(StopCause::Interrupted), "the pipeline was interrupted");
        outcome = outcome.and(series.outcome);
    }
    Ok(outcome)
}

/// Says in words what was stored and what is left. A run with requests left has failed.
fn log_summary(summary: &EvalSummary) -> Outcome {
    let EvalSummary { task, already_stored, tally, left, written, stopped, .. } = summary;
    let model = RunName::new(&summary.model, &summary.run);
    let stored = further_counts([(*already_stored, "already stored")]);
    if let Some(written) = written {
        tracing::info!("{model} on {task}: wrote {}{stored}", counted(*written, "request"));
        return Outcome::Done;
    }
    let endings = further_counts([
        (tally.count(Finish::Truncated), "truncated"),
        (tally.count(Finish::Refused), "refused"),
        (tally.count(Finish::TooLong), "too long"),
        (tally.count(Finish::Failed), "failed"),
        (tally.withdrawn, "given up, as their ruling was withdrawn"),
    ]);
    let cost = tally.cost_usd.map(|cost| format!(" for {}", dollars(cost))).unwrap_or_default();
    tracing::info!("{model} on {task}: {}{cost}{endings}{stored}", counted(tally.settled(), "new reply"));
    if let Some(stop) = stopped {
        tracing::error!("the run stopped: {stop}{}", spent_of_budget(summary));
    }
    if *left > 0 {
        tracing::info!("{} left; {}", counted(*left, "request"), advice_on_rest(summary));
    }
    Outcome::with_failures(left + usize::from(stopped.is_some()))
}

/// It is empty unless the budget stopped the run.
fn spent_of_budget(summary: &EvalSummary) -> String {
    let (Some(StopCause::Budget), Some(budget)) = (&summary.stopped, summary.budget) else { return String::new() };
    let whose = if summary.shard.is_some() { "this shard's " } else { "" };
    format!(", with {} counted against {whose}{}", dollars(summary.spent), dollars(budget))
}

/// How to get the replies that are still missing.
fn advice_on_rest(summary: &EvalSummary) -> String {
    let EvalSummary { left, in_batches, shard, stopped, .. } = summary;
    let how_to_ask = match stopped {
        Some(StopCause::Budget) => "a higher --budget asks for",
        Some(StopCause::Fault(_)) => "once the fault is mended, the same command asks for",
        Some(StopCause::Interrupted) | None => "the same command asks for",
    };
    if *in_batches == 0 {
        return format!("{how_to_ask} them");
    }
    let mut advice = format!("{in_batches} of them in batches, which a command with --batch collects");
    if shard.is_some() {
        advice += " (leave out --shard if this shard did not send them)";
    }
    if left > in_batches {
        advice += &format!("; {how_to_ask} the rest");
    }
    advice
}
