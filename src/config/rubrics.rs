//! `rubrics.toml` and the files of `rubric/`: lawyers' tasks, and how they are graded.

use std::collections::{BTreeMap, HashSet};

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::ConfigFile;
use super::values::{Amount, Day, one_or_more};
use crate::law::act::Area;
use crate::law::verdict::Verdict;
use crate::text::keywords::keywords;
use crate::workspace::Workspace;

/// The most points that one criterion of the points rubric gives.
pub const CRITERION_POINTS: u32 = 10;
/// The points rubric has this many criteria.
const CRITERIA: usize = 5;
/// The weights of the research rubric are in percent.
const TOTAL_WEIGHT: u32 = 100;

/// The contents of `rubrics.toml`.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rubrics {
    /// The tasks to leave out, by file name.
    #[serde(default, deserialize_with = "one_or_more")]
    skip: Vec<String>,
    /// Names of models, which are replaced in a reply before a judge sees it.
    #[serde(default, deserialize_with = "one_or_more")]
    pub hidden_names: Vec<String>,
    /// The most that a grounding criterion gives if the verifier finds a citation with this verdict.
    #[serde(default)]
    pub caps: BTreeMap<Verdict, Amount>,
    pub points: Vec<Criterion>,
    #[serde(default)]
    pub research: Vec<Criterion>,
}

/// One thing that a judge grades in a reply.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Criterion {
    pub id: String,
    pub title: String,
    #[serde(default)]
    pub levels: Vec<String>,
    /// Its share of the research rubric, in percent.
    #[serde(default)]
    pub weight: u32,
    /// Whether `caps` apply to it.
    #[serde(default)]
    pub is_grounding: bool,
}

keywords! {
    /// The kind of work that a task asks for.
    pub enum AssignmentKind {
        Drafting = "drafting",
        Research = "research",
        Explanation = "explanation",
    }
}

/// One lawyer's task, from a file of `rubric/`.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Assignment {
    pub written_by: Option<String>,
    pub title: String,
    pub kind: AssignmentKind,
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
        let source = ConfigFile::read(workspace, "rubrics.toml")?;
        let rubrics: Self = source.parse()?;
        let path = source.path.display();
        ensure!(rubrics.points.len() == CRITERIA, "{path}: there must be {CRITERIA} [[points]], to make 50");
        // A weight that is too large alone is cut down, so that the sum cannot overflow.
        let weights: u32 = rubrics.research.iter().map(|criterion| criterion.weight.min(TOTAL_WEIGHT + 1)).sum();
        ensure!(
            rubrics.research.is_empty() || weights == TOTAL_WEIGHT,
            "{path}: the weights of [[research]] must add up to {TOTAL_WEIGHT}"
        );
        let mut ids = HashSet::new();
        for Criterion { id, .. } in rubrics.points.iter().chain(&rubrics.research) {
            let is_new = ids.insert(id);
            ensure!(is_new, "{path}: two criteria have the id `{id}`");
        }
        Ok(rubrics)
    }

    /// The built-in tasks and the workspace's own, by file name without `.toml`.
    pub fn assignments(&self, workspace: &Workspace) -> Result<BTreeMap<String, Assignment>> {
        let mut assignments = BTreeMap::new();
        for source in ConfigFile::read_folder(workspace, "rubric")? {
            let name = source.path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            if self.skips(&name) {
                continue;
            }
            let assignment: Assignment = source.parse()?;
            ensure!(!assignment.checks.is_empty(), "{}: it needs at least one check", source.path.display());
            assignments.insert(name, assignment);
        }
        Ok(assignments)
    }

    fn skips(&self, name: &str) -> bool {
        self.skip.iter().any(|skipped| skipped.trim_end_matches(".toml").eq_ignore_ascii_case(name))
    }
}
