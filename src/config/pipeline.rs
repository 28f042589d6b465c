//! A pipeline file: the stages that `run` goes through.

use std::path::PathBuf;

use anyhow::Result;
use serde::Deserialize;

use super::ConfigFile;
use super::models::ModelName;
use super::values::one_or_more;
use crate::text::keywords::keywords;
use crate::workspace::Workspace;

keywords! {
    /// The commands that a pipeline can run, in the order in which they do.
    pub enum Stage {
        Add = "add",
        Fetch = "fetch",
        Build = "build",
        Status = "status",
        Check = "check",
        Eval = "eval",
        Score = "score",
        Report = "report",
    }
}

/// The contents of a pipeline file.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pipeline {
    #[serde(deserialize_with = "one_or_more")]
    pub stages: Vec<Stage>,
    /// Whether it runs on the built-in sample, in a workspace of its own.
    #[serde(default)]
    pub sample: bool,
    /// What `add` takes, from the workspace's root.
    #[serde(default, deserialize_with = "one_or_more")]
    pub paths: Vec<PathBuf>,
    /// What `eval` asks.
    #[serde(default, deserialize_with = "one_or_more")]
    pub models: Vec<ModelName>,
    /// What `eval` asks about, where it has items.
    #[serde(default = "usual_tasks", deserialize_with = "one_or_more")]
    pub tasks: Vec<String>,
    /// The file itself, for errors that name a line of it.
    #[serde(skip)]
    pub source: ConfigFile,
}

fn usual_tasks() -> Vec<String> {
    vec!["exams".into(), "rulings".into()]
}

impl Pipeline {
    /// `name` is a file of `pipelines/` without its `.toml`, or the path of a file with it.
    pub fn load(workspace: &Workspace, name: &str) -> Result<Self> {
        let file = match std::path::absolute(name) {
            Ok(path) if name.ends_with(".toml") && path.is_file() => path.display().to_string(),
            _ => format!("{}.toml", name.trim_end_matches(".toml")),
        };
        let source = ConfigFile::read(workspace, &file)?;
        let pipeline: Self = source.parse()?;
        Ok(Self { source, ..pipeline })
    }
}
