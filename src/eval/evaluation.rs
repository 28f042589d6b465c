//! One responder on one task: choosing the responder, and the way in which it is asked.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::baseline::Baseline;
use super::claim::RunClaim;
use super::context::{EarlierEvaluations, EvalContext};
use super::halt::{Halt, StopCause};
use super::plan::Plan;
use super::preview::EvalPreview;
use super::program::ProgramResponder;
use super::served::ServedModel;
use super::settings::{AskingMode, EvalSettings};
use super::setup::TaskSetup;
use super::tally::{EvalSummary, ReplyTally};
use super::{batch, live, names, router};
use crate::config::models::{BASELINE, COMMAND, ModelName, ROUTER};
use crate::config::providers::{Protocol, Providers};
use crate::config::setups::Setup;
use crate::model::batch::service_for;
use crate::model::{ModelSettings, check_extra_body};
use crate::tables::publish::Tables;
use crate::task::{Askable, Task};
use crate::workspace::Workspace;

/// Fails if the name stands for nothing. It needs no tables, so a typing mistake is named before anything is built.
pub fn check_name(workspace: &Workspace, model: &ModelName) -> Result<()> {
    match model.provider.as_str() {
        BASELINE => {
            Baseline::named(model)?;
        }
        ROUTER => {
            names::declared_router(workspace, model)?;
        }
        COMMAND => {}
        _ => {
            names::provider_of(&Providers::load(workspace)?, model)?;
        }
    }
    Ok(())
}

/// One responder on one task, ready to be previewed or run.
pub struct Evaluation<'a> {
    context: EvalContext<'a>,
}

impl<'a> Evaluation<'a> {
    /// `asked` is the task itself, or a judge's work on it.
    /// Nothing after this needs the tables, so a long run keeps no build waiting.
    pub fn new(
        workspace: &'a Workspace,
        tables: &Tables,
        task: &'a dyn Task,
        asked: &'a dyn Askable,
        settings: &'a EvalSettings,
        earlier: EarlierEvaluations,
    ) -> Result<Self> {
        let halt = Arc::new(Halt::default());
        let responder = match settings.model.provider.as_str() {
            BASELINE => Baseline::named(&settings.model)?.load(workspace, tables, task, settings.seed)?,
            ROUTER => router::load(workspace, task, settings, &halt)?,
            COMMAND => Box::new(ProgramResponder::load(workspace, asked, settings, &halt)?),
            _ => Box::new(ServedModel::load(workspace, &settings.model, settings, &halt)?),
        };
        let declared = Setup::load(workspace, &settings.setup)?;
        ensure!(
            declared.is_closed() || !responder.models().is_empty(),
            "{} finds the law in its own way, so it takes no --setup",
            settings.model
        );
        let setup = TaskSetup::load(workspace, tables, declared, task, asked)?;
        Ok(Self { context: EvalContext { workspace, task: asked, settings, setup, responder, halt, earlier } })
    }

    /// Tells what a run would ask and cost. Nothing is sent or stored.
    pub fn preview(&self) -> Result<EvalPreview> {
        self.check_settings()?;
        let plan = self.context.plan()?;
        self.warn_of_earlier_replies(&plan);
        EvalPreview::of(&plan, self.context.responder.as_ref(), &self.context.setup.turn_sizes())
    }

    /// Asks for the replies that are not stored yet.
    pub fn run(&self) -> Result<EvalSummary> {
        let EvalContext { task, settings, halt, .. } = &self.context;
        let _claim = self.claim()?;
        self.check_settings()?;
        let plan = self.context.plan()?;
        self.warn_of_earlier_replies(&plan);
        plan.earlier.check_build_has_name(settings, plan.left())?;
        let mut summary = EvalSummary {
            model: settings.model.to_string(),
            run: settings.run.clone(),
            task: task.name().to_owned(),
            shard: settings.shard_name(),
            already_stored: plan.already_stored,
            tally: ReplyTally::default(),
            left: plan.left(),
            in_batches: plan.in_batches,
            written: None,
            stopped: None,
            spent: plan.spent,
            budget: settings.own_budget(),
        };
        match &settings.mode {
            AskingMode::RequestsOut(path) => self.write_requests(&plan, path, &mut summary)?,
            AskingMode::Batch { waits } => self.ask_in_batches(*waits, &mut summary)?,
            AskingMode::Live => self.ask_live(&plan, &mut summary)?,
        }
        summary.stopped = match halt.cause() {
            // A budget that lasted to the last request has stopped nothing.
            Some(StopCause::Budget) if summary.left == 0 => None,
            cause => cause.cloned(),
        };
        Ok(summary)
    }

    /// A responder that costs nothing needs no claim.
    fn claim(&self) -> Result<Option<RunClaim>> {
        let EvalContext { workspace, task, settings, responder, .. } = &self.context;
        if responder.is_free() {
            return Ok(None);
        }
        RunClaim::take(workspace, task.name(), settings).map(Some)
    }

    /// Says when stored replies are about to be paid for again, or to stand in for new ones, or are set aside.
    fn warn_of_earlier_replies(&self, plan: &Plan) {
        plan.earlier.warn_if_set_aside();
        if !self.context.responder.is_free() {
            plan.earlier.warn(self.context.settings, plan.left());
        }
    }

    /// Refuses settings that cannot work together.
    fn check_settings(&self) -> Result<()> {
        let settings = self.context.settings;
        self.check_setup()?;
        if let AskingMode::Batch { .. } = settings.mode {
            service_for(self.model_for_batches()?)?;
        }
        if settings.budget.is_some() {
            for model in self.context.responder.models() {
                let replies_state_cost = model.provider.reports_cost && settings.mode == AskingMode::Live;
                ensure!(
                    model.pricing.is_known() || replies_state_cost,
                    "--budget needs the prices of {}; add them to pipelines/models.toml",
                    model.name
                );
            }
        }
        Ok(())
    }

    /// Refuses what would keep the set-up's requests from reaching a model as they are meant.
    fn check_setup(&self) -> Result<()> {
        let EvalContext { settings, setup, responder, .. } = &self.context;
        let parts = setup.request_parts();
        let is_live = settings.mode == AskingMode::Live;
        ensure!(is_live || !parts.has_tools, "tools take several turns, so they cannot be asked in batches");
        for model in responder.models() {
            let name = &model.name;
            check_extra_body(&model.extra_body, parts).with_context(|| name.to_string())?;
            ensure!(
                is_live || model.provider.protocol != Protocol::OpenAiResponses,
                "{name} is asked through the Responses API, and batches are written only for chat completions"
            );
            if parts.has_tools && !model.pricing.is_known() && !model.provider.reports_cost {
                tracing::info!("{name} has no prices in pipelines/models.toml, so only turns and calls are capped");
            }
        }
        Ok(())
    }

    /// The model that the command names. It is an error if that is a router, a program or a baseline.
    fn model_for_batches(&self) -> Result<&ModelSettings> {
        let name = &self.context.settings.model;
        let model = self.context.responder.models().into_iter().find(|model| model.name == *name);
        model.with_context(|| format!("{name} cannot be asked in batches"))
    }

    fn write_requests(&self, plan: &Plan, path: &Path, summary: &mut EvalSummary) -> Result<()> {
        let written = batch::write_requests(&self.context, self.model_for_batches()?, plan, path)?;
        summary.spent += plan.waiting[..written].iter().filter_map(|job| job.most_cost).sum::<f64>();
        summary.written = Some(written);
        Ok(())
    }

    fn ask_in_batches(&self, waits: bool, summary: &mut EvalSummary) -> Result<()> {
        summary.tally = batch::ask(&self.context, self.model_for_batches()?, waits)?;
        let plan = self.context.plan()?;
        summary.left = plan.left();
        summary.in_batches = plan.in_batches;
        summary.spent = plan.spent;
        Ok(())
    }

    fn ask_live(&self, plan: &Plan, summary: &mut EvalSummary) -> Result<()> {
        if plan.waiting.is_empty() {
            return Ok(());
        }
        let account = live::ask(&self.context, plan)?;
        summary.left -= account.tally.settled() + account.tally.withdrawn;
        summary.tally = account.tally;
        summary.spent = account.spent;
        Ok(())
    }
}
