//! `check`: the gate on a workspace. It finds damage in `raw/`, the data set's own problems, and rows that break a rule.

mod raw;
mod rules;

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Context, Result};

use self::rules::Rules;
use super::building::tables_to_check;
use super::outcome::Outcome;
use super::replay_figures::{self, ActReplayFigures};
use crate::export::history::ReleaseHistory;
use crate::tables::problems::{Code, Problem};
use crate::tables::publish::{Listing, TableSet, Tables};
use crate::task::Loader;
use crate::workspace::Workspace;

/// What `check` found.
pub struct CheckReport {
    /// The problems that the errata do not acknowledge, errors first.
    pub open: Vec<Problem>,
    /// The number of those that they do.
    pub acknowledged: usize,
    pub replays: Vec<ActReplayFigures>,
    /// If only what is new is listed, the release that it is new since.
    pub since: Option<EarlierRelease>,
}

/// A release, with the counts of the problems that it had already and that are still open.
pub struct EarlierRelease {
    pub version: String,
    pub errors: usize,
    pub warnings: usize,
}

impl CheckReport {
    pub fn error_count(&self) -> usize {
        self.open.iter().filter(|problem| problem.is_open_error()).count()
    }

    pub fn outcome(&self) -> Outcome {
        Outcome::with_failures(self.error_count())
    }
}

pub fn check(workspace: &Workspace) -> Result<CheckReport> {
    let tables = tables_to_check(workspace)?;
    let dataset = tables.listing(TableSet::Dataset).context("there is no data set; run `aplikant build` first")?;
    let audit = raw::audit(workspace)?;
    let mut problems = problems_in_tables(workspace, &tables, &dataset, &audit)?;

    // A build that met a lost file has reported it already.
    let lost: HashSet<&String> = dataset.lost_documents.iter().collect();
    let is_reported = |problem: &Problem| problem.document.as_ref().is_some_and(|hash| lost.contains(hash));
    problems.extend(audit.problems.into_iter().filter(|problem| !is_reported(problem)));

    problems.sort_by_key(|problem| (problem.severity, problem.code));
    let (open, acknowledged): (Vec<_>, Vec<_>) =
        problems.into_iter().partition(|problem| problem.acknowledged.is_none());
    let replays = if tables.altered(&dataset).is_empty() { replay_figures::read(&tables)? } else { Vec::new() };
    Ok(CheckReport { open, acknowledged: acknowledged.len(), replays, since: None })
}

/// As `check`, for the problems that a release did not have. It is named by a folder or a version, or else is the last.
pub fn check_since(workspace: &Workspace, release: Option<&Path>) -> Result<CheckReport> {
    let release = ReleaseHistory::read(workspace)?.find(release)?;
    let CheckReport { open, acknowledged, .. } = check(workspace)?;
    let (old, new): (Vec<_>, Vec<_>) = open.into_iter().partition(|problem| release.has_problem(problem));
    let errors = old.iter().filter(|problem| problem.is_open_error()).count();
    let since = EarlierRelease { version: release.version, errors, warnings: old.len() - errors };
    Ok(CheckReport { open: new, acknowledged, replays: Vec::new(), since: Some(since) })
}

/// The rows of `problems`, and one for each broken rule. A set with an altered file is not read.
fn problems_in_tables(
    workspace: &Workspace,
    tables: &Tables,
    dataset: &Listing,
    audit: &raw::Audit,
) -> Result<Vec<Problem>> {
    let altered = altered_files(tables, dataset, TableSet::Dataset);
    if !altered.is_empty() {
        return Ok(altered);
    }
    let mut rules = Rules::new(tables, audit);
    let mut problems = rules.read::<Problem>()?;
    rules.check_dataset(&problems)?;
    if let Some(results) = tables.listing(TableSet::Results) {
        let altered = altered_files(tables, &results, TableSet::Results);
        if results.made_from != dataset.id() {
            let message = "the scores are of an earlier data set; run `aplikant score`";
            problems.push(Problem::warning(Code::BrokenRule, message));
        } else if altered.is_empty() {
            rules.check_results(&Loader::new(workspace, tables).all()?)?;
        } else {
            problems.extend(altered);
        }
    }
    problems.extend(rules.into_broken());
    Ok(problems)
}

fn altered_files(tables: &Tables, listing: &Listing, set: TableSet) -> Vec<Problem> {
    let message = format!("the file is not the one that was published; run `{}`", set.command());
    tables.altered(listing).into_iter().map(|table| Problem::error(Code::BrokenRule, &message).about(table)).collect()
}
