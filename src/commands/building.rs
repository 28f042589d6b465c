//! `build`, and how every other command gets tables that are up to date.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};

use super::outcome::further_counts;
use crate::dataset::BuildInputs;
use crate::store::documents::{is_intact, manifest};
use crate::store::inventory;
use crate::tables::dataset::{ActVersionRow, ExamRow, QuestionRow};
use crate::tables::own_questions::OwnQuestionRow;
use crate::tables::problems::{Code, Problem, Severity, problem_lines};
use crate::tables::publish::{Listing, Publication, TableSet, Tables};
use crate::tables::statute_files::StatuteFiles;
use crate::text::display::counted;
use crate::workspace::Workspace;

/// More errors than this are left for `check` to list.
const MOST_ERRORS_SHOWN: usize = 50;

/// Who tells of the problems that a build finds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ProblemsTold {
    ByBuild,
    /// `check` is about to list them all.
    ByCheck,
}

/// Builds the data set unless it is up to date, and says what it holds.
pub fn build(workspace: &Workspace) -> Result<()> {
    build_with(workspace, ProblemsTold::ByBuild)
}

pub fn build_with(workspace: &Workspace, told: ProblemsTold) -> Result<()> {
    let publication = Publication::begin(workspace)?;
    let inputs = BuildInputs::read(workspace)?;
    ensure!(
        !inputs.entries.is_empty(),
        "{} holds no documents; run `aplikant add PATH` or `aplikant fetch` first",
        workspace.raw().display()
    );
    inventory::note_growth(workspace)?;
    let tables = publication.current();
    let is_current = tables.listing(TableSet::Dataset).is_some_and(|listing| {
        listing.is_final && is_made_from(workspace, &listing, &inputs) && tables.altered(&listing).is_empty()
    });
    // There are none before the first build, or if their table is damaged.
    let earlier_problems: Vec<Problem> = tables.read().unwrap_or_default();
    if is_current {
        return log_contents(tables, "up to date", told, &earlier_problems);
    }
    crate::dataset::build(workspace, &inputs, publication)?;
    log_contents(&Tables::open(workspace)?, "built", told, &earlier_problems)
}

fn log_contents(tables: &Tables, verb: &str, told: ProblemsTold, earlier_problems: &[Problem]) -> Result<()> {
    let mut problems: Vec<Problem> = if told == ProblemsTold::ByBuild { tables.read()? } else { Vec::new() };
    problems.retain(|problem| problem.acknowledged.is_none());
    log_gravest(&problems, earlier_problems);
    tracing::info!("{verb}: {}", describe_contents(tables)?);
    if !problems.is_empty() {
        let errors = problems.iter().filter(|problem| problem.is_open_error()).count();
        let warnings = problems.len() - errors;
        tracing::info!(
            "{} and {}; `aplikant check` lists them",
            counted(errors, "error"),
            counted(warnings, "warning")
        );
    }
    Ok(())
}

/// Tells of every file that could not be used, the first errors within files, and the warnings that ask for a decision.
/// A warning is told only by the build that first finds it.
fn log_gravest(problems: &[Problem], earlier_problems: &[Problem]) {
    let errors = problems.iter().filter(|problem| problem.severity == Severity::Error);
    let (of_whole_files, within_files): (Vec<&Problem>, Vec<&Problem>) =
        errors.partition(|problem| problem.record.is_none() && problem.page.is_none());
    let first_within_files = problem_lines(within_files).into_iter().take(MOST_ERRORS_SHOWN);
    for (_, line) in problem_lines(of_whole_files).into_iter().chain(first_within_files) {
        tracing::error!("{line}");
    }
    for problem in problems {
        let asks_for_decision = matches!(problem.code, Code::Superseded | Code::StaleErratum);
        if problem.severity == Severity::Warning && asks_for_decision && !earlier_problems.contains(problem) {
            tracing::warn!("{problem}");
        }
    }
}

/// Such as `1 exam, 3 questions (2 with their provision), 1 statute print, 0 rulings, 0 masked items (0 strict)`.
fn describe_contents(tables: &Tables) -> Result<String> {
    let questions: Vec<QuestionRow> = tables.read()?;
    let with_text = questions.iter().filter(|question| question.provision_text.is_some()).count();
    let parts = [
        counted(tables.read::<ExamRow>()?.len(), "exam"),
        format!("{} ({with_text} with their provision)", counted(questions.len(), "question")),
        counted(tables.read::<ActVersionRow>()?.len(), "statute print"),
        counted(tables.ruling_facts()?.len(), "ruling"),
        format!("{} ({} strict)", counted(tables.masked_item_count()?, "masked item"), tables.strict_item_count()?),
    ];
    let mut own_tasks = BTreeMap::<String, usize>::new();
    for question in tables.read_if_listed::<OwnQuestionRow>()? {
        *own_tasks.entry(question.task).or_default() += 1;
    }
    let own = own_tasks.iter().map(|(task, &questions)| format!(", {} in {task}", counted(questions, "question")));
    let of_others = further_counts([(tables.framework_item_count()?, "items of other benchmarks")]);
    Ok(parts.join(", ") + &of_others + &own.collect::<String>())
}

/// The tables, built first if `raw/`, `pipelines/` or the program has changed, or if one is damaged.
pub fn current_tables(workspace: &Workspace) -> Result<Tables> {
    tables_built_if(workspace, ProblemsTold::ByBuild, |tables, listing| !tables.altered(listing).is_empty())
}

/// As `current_tables`, but looking for damage only in the statutes' tables, so that a look-up stays quick.
pub fn tables_for_look_up(workspace: &Workspace) -> Result<Tables> {
    let needed = StatuteFiles::TABLES;
    tables_built_if(workspace, ProblemsTold::ByBuild, |tables, listing| {
        needed.iter().any(|table| tables.is_altered(listing, table))
    })
}

/// As `current_tables`, but leaving a damaged table for `check` to find, so that it is not replaced unseen.
pub fn tables_to_check(workspace: &Workspace) -> Result<Tables> {
    tables_built_if(workspace, ProblemsTold::ByCheck, |_, _| false)
}

/// Whether the tables are of these inputs, and lack no document that has since been restored.
fn is_made_from(workspace: &Workspace, listing: &Listing, inputs: &BuildInputs) -> bool {
    listing.made_from == inputs.fingerprint() && !listing.lost_documents.iter().any(|hash| is_intact(workspace, hash))
}

fn tables_built_if(
    workspace: &Workspace,
    told: ProblemsTold,
    is_damaged: impl Fn(&Tables, &Listing) -> bool,
) -> Result<Tables> {
    let tables = Tables::open(workspace)?;
    let inputs = BuildInputs::read(workspace)?;
    if let Some(listing) = tables.listing(TableSet::Dataset) {
        // Tables that came without their documents cannot be built again, so they are used as they are.
        if inputs.entries.is_empty() {
            return Ok(tables);
        }
        if is_made_from(workspace, &listing, &inputs) && !is_damaged(&tables, &listing) {
            if let lost @ 1.. = listing.lost_documents.len() {
                let lost = counted(lost, "lost document");
                tracing::warn!("the tables were built without {lost}; `aplikant check` lists them");
            }
            return Ok(tables);
        }
    }
    drop(tables);
    if !inputs.entries.is_empty() {
        tracing::info!("the tables are out of date, so they are built first");
    }
    build_with(workspace, told)?;
    Tables::open(workspace)
}

/// Whether a build would be made from other inputs than the tables were. This takes no lock and writes nothing.
pub fn are_tables_stale(workspace: &Workspace) -> Result<bool> {
    let Some(listing) = Listing::read(&workspace.processed(), TableSet::Dataset) else { return Ok(false) };
    let inputs = BuildInputs::read(workspace)?;
    Ok(!inputs.entries.is_empty() && !is_made_from(workspace, &listing, &inputs))
}

/// Whether the workspace has neither documents nor tables.
pub fn is_empty(workspace: &Workspace) -> Result<bool> {
    Ok(!Tables::exist(workspace) && manifest(workspace)?.is_empty())
}
