//! Reads tasks from the tables and `pipelines/`.

use std::cell::OnceCell;
use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};

use super::Task;
use super::kinds::{adversarial, cuad, exams, legalbench, polishlawllm, rubric, rulings, verifier};
use crate::config::load_registry;
use crate::law::verify::Law;
use crate::tables::publish::Tables;
use crate::workspace::Workspace;

type Load = fn(&Loader) -> Result<Vec<Box<dyn Task>>>;

/// In the order in which they are shown. A kind's tasks have its name, or start with it and a slash.
const KINDS: [(&str, Load); 8] = [
    (exams::NAME, exams::load),
    (rulings::NAME, rulings::load),
    (rubric::NAME, rubric::load),
    (polishlawllm::NAME, polishlawllm::load),
    (legalbench::NAME, legalbench::load),
    (cuad::NAME, cuad::load),
    (adversarial::NAME, adversarial::load),
    (verifier::NAME, verifier::load),
];

pub struct Loader<'a> {
    pub workspace: &'a Workspace,
    pub tables: &'a Tables,
    law: OnceCell<Arc<Law>>,
}

impl<'a> Loader<'a> {
    pub fn new(workspace: &'a Workspace, tables: &'a Tables) -> Self {
        Self { workspace, tables, law: OnceCell::new() }
    }

    /// Read when first needed, as asking most tasks needs no statutes.
    pub fn law(&self) -> Result<Arc<Law>> {
        if let Some(law) = self.law.get() {
            return Ok(Arc::clone(law));
        }
        let law = Law::new(load_registry(self.workspace)?, self.tables.statutes()?);
        Ok(Arc::clone(self.law.get_or_init(|| Arc::new(law))))
    }

    pub fn all(&self) -> Result<Vec<Box<dyn Task>>> {
        self.of_kinds(|_| true)
    }

    /// The task of that name, or all the tasks of that kind.
    pub fn named(&self, name: &str) -> Result<Vec<Box<dyn Task>>> {
        let name = name.trim().to_lowercase();
        let mut tasks = self.among(&[&name])?;
        tasks.retain(|task| task.name().eq_ignore_ascii_case(&name) || kind_of(task.name()) == name);
        if tasks.is_empty() { Err(no_such_task(&name, &self.all()?)) } else { Ok(tasks) }
    }

    /// At least those of these names that exist.
    fn among(&self, names: &[&str]) -> Result<Vec<Box<dyn Task>>> {
        self.of_kinds(|kind| names.iter().any(|name| kind_of(name) == kind))
    }

    fn of_kinds(&self, is_wanted: impl Fn(&str) -> bool) -> Result<Vec<Box<dyn Task>>> {
        let mut tasks = Vec::new();
        for (_, load) in KINDS.iter().filter(|(kind, _)| is_wanted(kind)) {
            tasks.extend(load(self)?);
        }
        Ok(tasks)
    }
}

/// Needs no tables, so a typing mistake is named before anything is built.
pub fn check_kind(task: &str) -> Result<()> {
    let kinds = KINDS.map(|(kind, _)| kind);
    ensure!(
        kinds.iter().any(|kind| kind.eq_ignore_ascii_case(kind_of(task.trim()))),
        "`{task}` is not one of: {}",
        kinds.join(", ")
    );
    Ok(())
}

/// Whether a workspace may lack the task until its files are added.
pub fn may_be_added(task: &str) -> bool {
    task.contains('/') && [legalbench::NAME, polishlawllm::NAME].contains(&kind_of(task))
}

pub fn kind_of(task: &str) -> &str {
    task.split('/').next().unwrap_or(task)
}

pub fn named<'a>(tasks: &'a [Box<dyn Task>], name: &str) -> Result<&'a (dyn Task + 'static)> {
    let found = tasks.iter().find(|task| task.name().eq_ignore_ascii_case(name)).map(AsRef::as_ref);
    found.ok_or_else(|| no_such_task(name, tasks))
}

fn no_such_task(name: &str, known: &[Box<dyn Task>]) -> anyhow::Error {
    if [legalbench::NAME, polishlawllm::NAME].contains(&kind_of(name)) {
        return anyhow!(
            "there is no task `{name}`; its files come in with `aplikant add --format {} PATH`",
            kind_of(name)
        );
    }
    anyhow!(
        "there is no task `{name}`; the tasks are: {}",
        known.iter().map(|task| task.name()).collect::<Vec<_>>().join(", ")
    )
}
