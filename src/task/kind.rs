//! How a kind of task presents itself to the loader.

use anyhow::Result;

use super::Task;
use super::sources::TaskSources;

type LoadTasks = fn(&TaskSources) -> Result<Vec<Box<dyn Task>>>;

/// A kind of task. Each file of `kinds/` declares one as its `KIND`.
pub struct TaskKind {
    pub name: &'static str,
    /// How `--help` writes it.
    pub usage: &'static str,
    /// Whether its tasks exist only once their files are added.
    pub needs_added_files: bool,
    pub load: LoadTasks,
}

impl TaskKind {
    /// A kind with one task, which has the kind's name.
    pub const fn new(name: &'static str, load: LoadTasks) -> Self {
        Self { name, usage: name, needs_added_files: false, load }
    }

    /// A kind whose tasks are called `NAME/…`, and come in with `aplikant add --format NAME`.
    pub const fn of_added_files(name: &'static str, usage: &'static str, load: LoadTasks) -> Self {
        Self { name, usage, needs_added_files: true, load }
    }
}
