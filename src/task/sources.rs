//! What tasks are made from: the tables, the statutes and the files of `pipelines/`.

use std::sync::{Arc, OnceLock};

use anyhow::Result;

use super::prompt::PromptTemplate;
use crate::config::{ConfigFile, load_registry};
use crate::law::verify::Corpus;
use crate::tables::publish::Tables;
use crate::workspace::Workspace;

/// What a kind of task is given to load its tasks.
pub struct TaskSources<'a> {
    /// Scores go stale when a file of `pipelines/` that a task reads from it changes.
    pub workspace: &'a Workspace,
    pub tables: &'a Tables,
    law: OnceLock<Arc<Corpus>>,
}

impl<'a> TaskSources<'a> {
    pub fn new(workspace: &'a Workspace, tables: &'a Tables) -> Self {
        Self { workspace, tables, law: OnceLock::new() }
    }

    /// The statutes are read when they are first needed, as asking most tasks needs none.
    pub fn law(&self) -> Result<Arc<Corpus>> {
        if let Some(law) = self.law.get() {
            return Ok(Arc::clone(law));
        }
        let law = Corpus::new(load_registry(self.workspace)?, self.tables.statutes()?);
        Ok(Arc::clone(self.law.get_or_init(|| Arc::new(law))))
    }

    /// The template `pipelines/prompts/NAME.txt`, for asking a model.
    /// A change to it leaves scores current, as a stored reply is marked the same whatever it was asked with.
    pub fn prompt_template(&self, name: &str) -> Result<PromptTemplate> {
        let unlogged = self.workspace.with_read_log(None);
        Ok(PromptTemplate::from_file(ConfigFile::read(&unlogged, &format!("prompts/{name}.txt"))?))
    }
}
