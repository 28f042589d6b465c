//! Each stage as a user meets it: on a data set that is up to date, and with a report of what it did.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::add::Added;
use super::status::Status;
use crate::config::Config;
use crate::config::sources::Sources;
use crate::dataset::Inputs;
use crate::law::registry::Registry;
use crate::law::statutes::Statutes;
use crate::store::bundle::Framework;
use crate::store::documents::{is_intact, manifest};
use crate::tables::dataset::{ActVersionRow, DocumentRow, ExamRow, ProvisionRow, QuestionRow};
use crate::tables::declare::Table;
use crate::tables::problems::{Code, Problem, Severity};
use crate::tables::publish::{Listing, Publication, Set, Tables};
use crate::text::display::{counted, one_line, printable};
use crate::workspace::Workspace;

/// More errors than this are left for `check` to list.
const MOST_ERRORS_SHOWN: usize = 50;

/// `Failed` is exit code 1: some whole file failed or a check did not pass, though the rest was done.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Done,
    Failed,
}

impl Outcome {
    pub fn with_failures(count: usize) -> Self {
        if count == 0 { Self::Done } else { Self::Failed }
    }

    pub fn and(self, other: Self) -> Self {
        if self == Self::Done { other } else { self }
    }
}

pub fn add(workspace: &Workspace, paths: &[PathBuf], framework: Option<Framework>) -> Result<Outcome> {
    let Added { new, already_stored, restored, withdrawn, failed } =
        crate::commands::add::add(workspace, paths, framework)?;
    let rest = others([
        (already_stored, "already stored"),
        (restored, "restored"),
        (withdrawn, "withdrawn"),
        (failed, "failed"),
    ]);
    tracing::info!("added {}{rest}", counted(new, "document"));
    Ok(Outcome::with_failures(failed))
}

pub fn others<const N: usize>(counts: [(usize, &str); N]) -> String {
    counts.into_iter().filter(|(count, _)| *count > 0).map(|(count, what)| format!("; {count} {what}")).collect()
}

pub fn build(workspace: &Workspace) -> Result<()> {
    let publication = Publication::begin(workspace)?;
    let inputs = Inputs::read(workspace)?;
    ensure!(
        !inputs.entries.is_empty(),
        "{} holds no documents; run `aplikant add PATH` or `aplikant fetch` first",
        workspace.raw().display()
    );
    let tables = publication.current();
    let is_current = tables.listing(Set::Dataset).is_some_and(|listing| {
        listing.is_final && is_made_from(workspace, &listing, &inputs) && tables.altered(&listing).is_empty()
    });
    if is_current {
        drop(publication);
    } else {
        crate::dataset::build(workspace, &inputs, publication)?;
    }
    report_build(&Tables::open(workspace)?, if is_current { "up to date" } else { "built" })
}

fn report_build(tables: &Tables, verb: &str) -> Result<()> {
    let mut problems: Vec<Problem> = tables.read()?;
    problems.retain(|problem| problem.acknowledged.is_none());
    let (errors, warnings): (Vec<_>, Vec<_>) = problems.iter().partition(|problem| problem.severity == Severity::Error);
    let is_of_whole_file = |problem: &&Problem| problem.record.is_none() && problem.page.is_none();
    let (of_files, within): (Vec<&Problem>, Vec<_>) = errors.iter().copied().partition(is_of_whole_file);
    of_files
        .into_iter()
        .chain(within.into_iter().take(MOST_ERRORS_SHOWN))
        .for_each(|message| tracing::error!("{message}"));
    warnings
        .iter()
        .filter(|problem| matches!(problem.code, Code::Superseded | Code::StaleErratum))
        .for_each(|message| tracing::warn!("{message}"));

    let questions: Vec<QuestionRow> = tables.read()?;
    let with_text = questions.iter().filter(|question| question.provision_text.is_some()).count();
    let exams = counted(tables.read::<ExamRow>()?.len(), "exam");
    let rulings = counted(tables.ruling_facts()?.len(), "ruling");
    let items = counted(tables.masked_item_count()?, "masked item");
    let others = others([(tables.framework_item_count()?, "items of other benchmarks")]);
    let prints = counted(tables.read::<ActVersionRow>()?.len(), "statute print");
    tracing::info!(
        "{verb}: {exams}, {} ({with_text} with their provision), {prints}, {rulings}, {items}{others}",
        counted(questions.len(), "question")
    );
    if !problems.is_empty() {
        let (errors, warnings) = (counted(errors.len(), "error"), counted(warnings.len(), "warning"));
        tracing::info!("{errors} and {warnings}; `aplikant check` lists them");
    }
    Ok(())
}

/// The tables, built first if `raw/`, `pipelines/` or the program has changed, or if one is damaged.
pub fn current_tables(workspace: &Workspace) -> Result<Tables> {
    tables_built_if(workspace, |tables, listing| !tables.altered(listing).is_empty())
}

/// As `current_tables`, but looking for damage only in the statutes' tables, so that a look-up stays quick.
pub fn tables_for_look_up(workspace: &Workspace) -> Result<Tables> {
    let needed = [DocumentRow::NAME, ActVersionRow::NAME, ProvisionRow::NAME];
    tables_built_if(workspace, |tables, listing| needed.iter().any(|table| tables.is_altered(listing, table)))
}

/// Whether the tables are of these inputs, and lack no document that has since been restored.
fn is_made_from(workspace: &Workspace, listing: &Listing, inputs: &Inputs) -> bool {
    listing.made_from == inputs.fingerprint() && !listing.lost_documents.iter().any(|hash| is_intact(workspace, hash))
}

fn tables_built_if(workspace: &Workspace, is_damaged: impl Fn(&Tables, &Listing) -> bool) -> Result<Tables> {
    let tables = Tables::open(workspace)?;
    let inputs = Inputs::read(workspace)?;
    if let Some(listing) = tables.listing(Set::Dataset) {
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
    build(workspace)?;
    Tables::open(workspace)
}

pub fn check(workspace: &Workspace, out: &mut impl Write) -> Result<Outcome> {
    // A table that was altered is for the check to find, not to be replaced unseen.
    let problems = crate::commands::check::check(workspace, &tables_built_if(workspace, |_, _| false)?)?;
    let open: Vec<&Problem> = problems.iter().filter(|problem| problem.acknowledged.is_none()).collect();
    for problem in &open {
        writeln!(out, "{}: {}", problem.severity, one_line(&problem.to_string()))?;
    }
    out.flush()?;
    let errors = open.iter().filter(|problem| problem.is_open_error()).count();
    let (warnings, rest) =
        (counted(open.len() - errors, "warning"), others([(problems.len() - open.len(), "acknowledged")]));
    tracing::info!("checked: {}, {warnings}{rest}", counted(errors, "error"));
    Ok(Outcome::with_failures(errors))
}

/// Whether the workspace has neither documents nor tables.
fn is_empty(workspace: &Workspace) -> Result<bool> {
    Ok(manifest(workspace)?.is_empty() && !Tables::exist(workspace))
}

pub fn status(workspace: &Workspace, out: &mut impl Write) -> Result<()> {
    let status = if is_empty(workspace)? { Status::default() } else { Status::read(&current_tables(workspace)?)? };
    let text = status.describe(Sources::load(workspace)?.ministry.first_year, chrono::Utc::now().date_naive())?;
    write!(out, "{}", printable(&text))?;
    Ok(out.flush()?)
}

pub fn withdraw(workspace: &Workspace, id: &str, reason: Option<String>) -> Result<()> {
    let done = crate::commands::withdraw::withdraw(workspace, id, reason)?;
    let [documents, replies] =
        [(done.documents, "document"), (done.replies, "reply")].map(|(count, noun)| counted(count, noun));
    tracing::info!(
        "withdrew {documents} and {replies}; any scores and processed/report were removed, and `aplikant score` makes them again"
    );
    // The withdrawal is complete, whatever keeps the other documents from being built.
    if let Err(error) = build(workspace) {
        tracing::warn!("the tables could not be built again: {error:#}");
    }
    Ok(())
}

/// The registry and the statutes to read citations with. A workspace with no documents has no statutes.
pub fn law(workspace: &Workspace) -> Result<(Registry, Statutes)> {
    let statutes =
        if is_empty(workspace)? { Statutes::new(Vec::new()) } else { tables_for_look_up(workspace)?.statutes()? };
    Ok((Config::load(workspace)?.registry, statutes))
}
