//! Finds tasks by the names that users type, and loads them.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::Task;
use super::kind::TaskKind;
use super::kinds::{KINDS, exams_with_questions};
use super::sources::TaskSources;
use crate::law::verify::Corpus;
use crate::tables::dataset::QuestionRow;
use crate::tables::publish::Tables;
use crate::text::option_letter::OptionLetter;
use crate::workspace::Workspace;

/// `--help` lists these kinds first. The others follow in the order of the registry.
const FIRST_IN_HELP: [&str; 7] = ["exams", "rulings", "adversarial", "rubric", "verifier", "cuad", "legalbench"];

/// A name that no task has. The message says what to do.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct UnknownTask(String);

/// Loads the tasks of a workspace.
pub struct Loader<'a> {
    pub workspace: &'a Workspace,
    pub tables: &'a Tables,
    sources: TaskSources<'a>,
}

impl<'a> Loader<'a> {
    pub fn new(workspace: &'a Workspace, tables: &'a Tables) -> Self {
        Self { workspace, tables, sources: TaskSources::new(workspace, tables) }
    }

    /// The statutes, which are read only once.
    pub fn law(&self) -> Result<Arc<Corpus>> {
        self.sources.law()
    }

    /// Every task, in the order in which they are shown.
    pub fn all(&self) -> Result<Vec<Box<dyn Task>>> {
        let mut tasks = Vec::new();
        for kind in KINDS {
            tasks.extend(self.of_kind(kind)?);
        }
        Ok(tasks)
    }

    /// The task of that name, or all the tasks of that kind.
    pub fn named(&self, typed: &str) -> Result<Vec<Box<dyn Task>>> {
        let name = typed.trim().to_lowercase();
        let mut tasks = match kind_named_in(&name) {
            Some(kind) => self.of_kind(kind)?,
            None => Vec::new(),
        };
        tasks.retain(|task| task.answers_to(&name));
        if tasks.is_empty() {
            return Err(no_such_task(&name, &self.all()?).into());
        }
        Ok(tasks)
    }

    /// The task `exams` with these questions in place of the table's, such as ones that have an earlier key.
    pub fn exams_with(&self, questions: &[QuestionRow]) -> Result<Box<dyn Task>> {
        exams_with_questions(&self.sources, questions)
    }

    fn of_kind(&self, kind: &TaskKind) -> Result<Vec<Box<dyn Task>>> {
        let tasks = (kind.load)(&self.sources)?;
        for task in &tasks {
            check_options(task.as_ref())?;
        }
        Ok(tasks)
    }
}

/// An option that has no letter could be neither shown nor chosen.
fn check_options(task: &dyn Task) -> Result<()> {
    for item in task.items() {
        OptionLetter::for_options(item.input.choices.len())
            .with_context(|| format!("the item `{}` of the task `{}`", item.id, task.name()))?;
    }
    Ok(())
}

/// The kind that a typed name starts with, such as that of `legalbench/hearsay`.
fn kind_named_in(typed: &str) -> Option<&'static TaskKind> {
    KINDS.iter().find(|kind| kind.name == kind_of(typed))
}

/// The part of a typed name before any slash.
fn kind_of(typed: &str) -> &str {
    typed.split_once('/').map_or(typed, |(kind, _)| kind)
}

/// Whether a typed name asks for this task or suite, by its own name or by that of its kind.
pub fn is_meant_by(name: &str, typed: &str) -> bool {
    let typed = typed.trim();
    name.eq_ignore_ascii_case(typed) || kind_of(name).eq_ignore_ascii_case(typed)
}

/// Needs no tables, so a typing mistake is named before anything is built.
pub fn check_kind(typed: &str) -> Result<()> {
    let names: Vec<&str> = KINDS.iter().map(|kind| kind.name).collect();
    let is_known = kind_named_in(&typed.trim().to_ascii_lowercase()).is_some();
    ensure!(is_known, "`{typed}` is not one of: {}", names.join(", "));
    Ok(())
}

/// What `--task` takes, as `exams, rulings, … or polishlawllm[/exams|/rulings]`.
pub fn kinds_for_help() -> String {
    let mut kinds: Vec<&TaskKind> = KINDS.iter().collect();
    kinds.sort_by_key(|kind| FIRST_IN_HELP.iter().position(|name| *name == kind.name).unwrap_or(usize::MAX));
    let mut usages: Vec<&str> = kinds.iter().map(|kind| kind.usage).collect();
    let last = usages.pop().unwrap_or_default();
    format!("{} or {last}", usages.join(", "))
}

/// Whether a workspace may lack the task of this name until its files are added.
pub fn may_be_added(typed: &str) -> bool {
    kind_named_in(typed).is_some_and(|kind| kind.needs_added_files && kind.name != typed)
}

/// The one of `tasks` that has this name, in any letter case.
pub fn named<'a>(tasks: &'a [Box<dyn Task>], name: &str) -> Result<&'a (dyn Task + 'static)> {
    match tasks.iter().find(|task| task.name().eq_ignore_ascii_case(name)) {
        Some(task) => Ok(task.as_ref()),
        None => Err(no_such_task(name, tasks).into()),
    }
}

fn no_such_task(name: &str, known: &[Box<dyn Task>]) -> UnknownTask {
    if let Some(kind) = kind_named_in(name)
        && kind.needs_added_files
    {
        let command = format!("aplikant add --format {} PATH", kind.name);
        return UnknownTask(format!("there is no task `{name}`; its files come in with `{command}`"));
    }
    let names: Vec<&str> = known.iter().map(|task| task.name()).collect();
    UnknownTask(format!("there is no task `{name}`; the tasks are: {}", names.join(", ")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_can_be_typed_and_is_in_the_help() {
        for kind in KINDS {
            assert!(check_kind(&kind.name.to_uppercase()).is_ok(), "{}", kind.name);
            assert!(kinds_for_help().contains(kind.usage), "{}", kind.name);
            assert_eq!(KINDS.iter().filter(|other| other.name == kind.name).count(), 1, "{}", kind.name);
        }
        assert!(check_kind("exam").is_err());
    }

    #[test]
    fn only_one_task_of_added_files_may_be_absent() {
        assert!(may_be_added("legalbench/hearsay"));
        assert!(!may_be_added("legalbench"));
        assert!(!may_be_added("exams/2024"));
    }
}
