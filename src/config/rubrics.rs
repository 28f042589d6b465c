//! `rubrics.toml` and the files of `rubric/`: lawyers' tasks, and how they are graded.

use std::collections::{BTreeMap, HashSet};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::Source;
use super::values::{Amount, Day, one_or_more};
use crate::law::act::Area;
use crate::law::verdict::Verdict;
use crate::text::keywords::keywords;
use crate::workspace::Workspace;

pub const CRITERION_POINTS: u32 = 10;
const CRITERIA: usize = 5;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rubrics {
    #[serde(default, rename = "format")]
    _format: u32,
    #[serde(default, deserialize_with = "one_or_more")]
    skip: Vec<String>,
    #[serde(default, deserialize_with = "one_or_more")]
    pub hidden_names: Vec<String>,
    #[serde(default)]
    pub caps: BTreeMap<Verdict, Amount>,
    pub points: Vec<Criterion>,
    #[serde(default)]
    pub research: Vec<Criterion>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Criterion {
    pub id: String,
    pub title: String,
    #[serde(default)]
    pub levels: Vec<String>,
    /// In percent, for the research rubric.
    #[serde(default)]
    pub weight: u32,
    #[serde(default)]
    pub is_grounding: bool,
}

keywords! {
    pub enum Kind {
        Drafting = "drafting",
        Research = "research",
        Explanation = "explanation",
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Assignment {
    #[serde(default, rename = "format")]
    _format: u32,
    pub written_by: Option<String>,
    pub title: String,
    pub kind: Kind,
    pub area: Option<Area>,
    pub law_date: Day,
    pub instruction: String,
    #[serde(default, deserialize_with = "one_or_more")]
    pub provisions: Vec<String>,
    #[serde(deserialize_with = "one_or_more")]
    pub checks: Vec<String>,
}

impl Rubrics {
    pub fn load(workspace: &Workspace) -> Result<Self> {
        let source = Source::read(workspace, "rubrics.toml")?;
        let (rubrics, path): (Self, _) = (source.parse()?, source.path.display());
        ensure!(rubrics.points.len() == CRITERIA, "{path}: there must be {CRITERIA} [[points]], to make 50");
        let weights: u32 = rubrics.research.iter().map(|criterion| criterion.weight.min(101)).sum();
        ensure!(
            rubrics.research.is_empty() || weights == 100,
            "{path}: the weights of [[research]] must add up to 100"
        );
        let mut ids = HashSet::new();
        let repeated = rubrics.points.iter().chain(&rubrics.research).find(|criterion| !ids.insert(&criterion.id));
        ensure!(
            repeated.is_none(),
            "{path}: two criteria have the id `{}`",
            repeated.map_or("", |criterion| &criterion.id)
        );
        Ok(rubrics)
    }

    /// The built-in tasks and the workspace's own, by file name without `.toml`.
    pub fn assignments(&self, workspace: &Workspace) -> Result<BTreeMap<String, Assignment>> {
        let mut assignments = BTreeMap::new();
        for source in Source::read_folder(workspace, "rubric")? {
            let name = source.path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            if !self.skip.iter().any(|skipped| skipped.trim_end_matches(".toml").eq_ignore_ascii_case(&name)) {
                let assignment: Assignment = source.parse()?;
                assignment
                    .checks
                    .first()
                    .with_context(|| format!("{}: it needs at least one check", source.path.display()))?;
                assignments.insert(name, assignment);
            }
        }
        Ok(assignments)
    }
}
