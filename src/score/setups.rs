//! Which set-up each reply and run was asked in, and whether a reply had the key's provision before it.

use std::collections::HashMap;

use super::selection::SelectedReply;
use crate::config::models::COMMAND;
use crate::config::setups::{CLOSED, SetupKind};
use crate::law::unit::Unit;
use crate::store::replies::{Origin, StoredReply, StoredSetup, setup_hash};
use crate::tables::results::{MissKind, RetrievedProvision, RunRow, ScoreRow};
use crate::task::metric::Formula;
use crate::task::{self, Item, Task, TaskRole};

/// These read the statutes, so they are not closed.
const OPEN_BOOK_BASELINES: [&str; 2] = ["baseline/retrieval", "baseline/verifier"];

/// The column `setup`. It is `None` for an import and for a program, which may have read anything.
pub fn setup_name(reply: &StoredReply) -> Option<String> {
    let Origin::Asked { setup, .. } = &reply.origin else { return None };
    let model = reply.key.model.as_str();
    if model.split('/').next() == Some(COMMAND) {
        None
    } else if OPEN_BOOK_BASELINES.contains(&model) {
        Some(SetupKind::Retrieval.to_string())
    } else {
        Some(setup.as_ref().map_or(CLOSED, |setup| &setup.0.name).to_owned())
    }
}

/// The templates of all that a reply's model was told, if they are known.
pub fn instructions(origin: &Origin, task: &dyn Task) -> Option<String> {
    match origin {
        Origin::Asked { setup: Some(setup), .. } => Some(setup.0.instructions()),
        _ => has_current_template(origin, task).then(|| task.template().to_owned()),
    }
}

/// The first release stored only a hash of the template, which tells whether it is still the same.
fn has_current_template(origin: &Origin, task: &dyn Task) -> bool {
    let Origin::Asked { setup_hash: stored, settings, .. } = origin else { return false };
    serde_json::to_string(settings).is_ok_and(|settings| setup_hash(task.template(), &settings) == *stored)
}

/// What some runs of one model were asked with, by run and task.
#[derive(Default)]
pub struct RunSetups {
    origins: HashMap<(String, String), Origin>,
}

impl RunSetups {
    pub fn of(selected: &[SelectedReply]) -> Self {
        let mut origins = HashMap::new();
        for SelectedReply { reply, run, .. } in selected.iter().filter(|selected| selected.left_out.is_none()) {
            let origin = origins.entry((run.clone(), reply.key.task.clone())).or_insert_with(|| reply.origin.clone());
            if stored_setup(origin).is_none() && stored_setup(&reply.origin).is_some() {
                *origin = reply.origin.clone();
            }
        }
        Self { origins }
    }

    /// Fills in the run's `template` and `setup_settings`.
    pub fn describe(&self, run: &mut RunRow, tasks: &[Box<dyn Task>]) {
        let Some(origin) = self.origins.get(&(run.run.clone(), run.task.clone())) else { return };
        if let Some(StoredSetup(setup)) = stored_setup(origin) {
            run.template = Some(setup.task_template.clone());
            run.setup_settings = (!setup.settings.is_null()).then(|| setup.settings.to_string());
        } else if let Ok(task) = task::named(tasks, &run.task) {
            run.template = instructions(origin, task);
        }
    }
}

fn stored_setup(origin: &Origin) -> Option<&StoredSetup> {
    match origin {
        Origin::Asked { setup, .. } => setup.as_ref(),
        Origin::Imported { .. } => None,
    }
}

/// Whether any retrieved unit is the key's first provision, lies within it or holds it. It is `None` if that cannot be told.
pub fn is_gold_found(retrieved: &[RetrievedProvision], task: &dyn Task, item: &Item) -> Option<bool> {
    let key = task.key_view(item)?;
    let gold = key.citations.first()?;
    // A probe's key may name a provision that does not exist, and so cannot be found.
    if key.provision_text.is_none() && task.about().role != TaskRole::Benchmark {
        return None;
    }
    let gold_act = gold.act.id()?.to_string();
    let has_unit = |hit: &RetrievedProvision| hit.unit.parse::<Unit>().is_ok_and(|unit| unit.overlaps(&gold.unit));
    if retrieved.iter().any(|hit| hit.act.as_ref() == Some(&gold_act) && has_unit(hit)) {
        return Some(true);
    }
    let may_be_found = retrieved.iter().any(|hit| hit.is_unidentified() || (hit.act.is_none() && has_unit(hit)));
    if may_be_found { None } else { Some(false) }
}

/// `None` unless the reply misses the task's first mark, and it is known whether the key's provision was found.
pub fn miss_kind(score: &ScoreRow, task: &dyn Task) -> Option<MissKind> {
    let is_found = score.gold_found?;
    let Formula::Rate(first_mark) = task.metrics().first()?.formula else { return None };
    (!first_mark(score)?).then_some(if is_found { MissKind::Misread } else { MissKind::NotFound })
}
