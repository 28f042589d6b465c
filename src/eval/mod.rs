//! Asks a responder about a task's items, and stores what it says in `raw/`.

mod baseline;
mod batch;
mod claim;
mod halt;
pub mod import;
pub mod judging;
mod live;
mod plan;
mod preview;
mod provider;
mod responder;
mod router;
pub mod settings;
mod tally;

use std::sync::Arc;

use anyhow::{Context, Result};

use self::claim::Claim;
use self::halt::Halt;
pub use self::halt::Stop;
use self::live::Live;
use self::plan::Plan;
pub use self::preview::Preview;
use self::provider::Model;
use self::responder::Responder;
use self::settings::{Mode, Settings};
pub use self::tally::Summary;
use self::tally::Tally;
use crate::config::models::{BASELINE, ModelName, ROUTER};
use crate::config::providers::Providers;
use crate::tables::publish::Tables;
use crate::task::{Askable, Task};
use crate::workspace::Workspace;

/// A model's name that names no provider or baseline. It is wrong usage.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct UnknownModel(String);

/// Needs no tables, so a typing mistake is named before anything is built.
pub fn check_name(workspace: &Workspace, model: &ModelName) -> Result<()> {
    match model.provider.as_str() {
        BASELINE => baseline::check_name(model),
        ROUTER => router::declared(workspace, model).map(drop),
        _ => provider::named(&Providers::load(workspace)?, model).map(drop),
    }
}

/// What the same command did before, on other tasks or for other models.
#[derive(Debug, Clone, Copy, Default)]
pub struct Earlier {
    pub spent: f64,
    pub has_written_requests: bool,
}

/// One model on one task.
pub struct Evaluation<'a> {
    workspace: &'a Workspace,
    task: &'a dyn Askable,
    settings: &'a Settings,
    responder: Box<dyn Responder>,
    halt: Arc<Halt>,
    earlier: Earlier,
}

impl<'a> Evaluation<'a> {
    /// `asked` is the task itself, or a judge's work on it.
    /// Nothing after this needs the tables, so a long run keeps no build waiting.
    pub fn new(
        workspace: &'a Workspace,
        tables: &Tables,
        task: &dyn Task,
        asked: &'a dyn Askable,
        settings: &'a Settings,
        earlier: Earlier,
    ) -> Result<Self> {
        let halt = Arc::new(Halt::default());
        let responder = match settings.model.provider.as_str() {
            BASELINE => baseline::named(settings, workspace, tables, task)?,
            ROUTER => router::load(workspace, task, settings, &halt)?,
            _ => Box::new(Model::load(workspace, &settings.model, settings, &halt)?),
        };
        Ok(Self { workspace, task: asked, settings, responder, halt, earlier })
    }

    /// Refuses settings that cannot work together.
    fn plan(&self) -> Result<Plan<'a>> {
        if let Mode::Batch { .. } = self.settings.mode {
            batch::service(self.only_model()?)?;
        }
        if self.settings.budget.is_some() {
            self.responder.models().iter().try_for_each(|model| model.check_cost_is_known(&self.settings.mode))?;
        }
        let plan = Plan::make(self.workspace, self.task, self.responder.as_ref(), self.settings)?;
        Ok(Plan { spent: plan.spent + self.earlier.spent, ..plan })
    }

    fn only_model(&self) -> Result<&Model> {
        let (models, name) = (self.responder.models(), &self.settings.model);
        models
            .into_iter()
            .find(|model| model.name == *name)
            .with_context(|| format!("{name} cannot be asked in batches"))
    }

    pub fn preview(&self) -> Result<Preview> {
        Preview::of(&self.plan()?, self.responder.as_ref())
    }

    pub fn run(&self) -> Result<Summary> {
        let Self { workspace, task, settings, responder, halt, .. } = self;
        let models = responder.models();
        let _claim = models.first().map(|_| Claim::take(workspace, task.name(), settings)).transpose()?;
        let plan = self.plan()?;
        let mut summary = Summary {
            model: settings.model.to_string(),
            run: settings.run.clone(),
            task: task.name().to_owned(),
            shard: settings.selection.shard.map(|shard| shard.to_string()),
            already_stored: plan.done,
            tally: Tally::default(),
            left: plan.left(),
            in_batches: plan.in_batches,
            written: None,
            stopped: None,
            spent: plan.spent,
        };
        match &settings.mode {
            Mode::RequestsOut(path) => {
                let written = batch::write_requests(self, self.only_model()?, &plan, path)?;
                summary.spent +=
                    plan.waiting[..written].iter().filter_map(|job| job.most_cost(responder.as_ref())).sum::<f64>();
                summary.written = Some(written);
            }
            Mode::Batch { waits } => {
                summary.tally = batch::run(self, self.only_model()?, *waits)?;
                let plan = self.plan()?;
                (summary.left, summary.in_batches, summary.spent) = (plan.left(), plan.in_batches, plan.spent);
            }
            Mode::Live if plan.waiting.is_empty() => {}
            Mode::Live => {
                models.iter().try_for_each(|model| model.connect().map(drop))?;
                let concurrency =
                    models.iter().map(|model| model.concurrency).min().unwrap_or_else(rayon::current_num_threads);
                let live = Live { responder: responder.as_ref(), halt, concurrency, budget: settings.own_budget() };
                halt.listen();
                (summary.tally, summary.spent) = live.run(workspace, &plan, &format!("asking {}", settings.model))?;
                summary.left -= summary.tally.settled() + summary.tally.withdrawn;
            }
        }
        let matters = |stop: &&Stop| summary.left > 0 || **stop != Stop::Budget;
        Ok(Summary { stopped: halt.cause().filter(matters).cloned(), ..summary })
    }
}
