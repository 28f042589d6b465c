//! `run`: the stages that a pipeline file names, in their order.

use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};

use super::add::add;
use super::building::{ProblemsTold, build_with};
use super::check::{CheckReport, check};
use super::evaluating::eval_each;
use super::fetching::{FetchSettings, fetch};
use super::outcome::Outcome;
use super::results::{report, score};
use super::status::{DatasetStatus, status};
use crate::config::pipeline::{Pipeline, Stage};
use crate::config::sample_files;
use crate::present::boards::board::Board;
use crate::score::ScoreSettings;
use crate::score::shown::ShownNames;
use crate::store::documents::{DocumentWriter, Provenance};
use crate::tables::results::Profile;
use crate::workspace::{Workspace, write_whole};

/// What a stage gives, as soon as it is done.
pub enum StageOutput<'a> {
    Status(&'a DatasetStatus),
    Check(&'a CheckReport),
    Boards(&'a [Board]),
    /// The path of the report's first page.
    Report(&'a Path),
}

/// A stage that fails in part does not stop the others, but `check` is a gate.
pub fn run(workspace: &Workspace, name: &str, mut show: impl FnMut(StageOutput) -> Result<()>) -> Result<Outcome> {
    let mut pipeline = Pipeline::load(workspace, name)?;
    check_pipeline(workspace, name, &pipeline)?;
    let paths: Vec<_> = pipeline.paths.iter().map(|path| workspace.root().join(path)).collect();
    let workspace = &if pipeline.sample { sample_workspace(workspace)? } else { workspace.clone() };
    pipeline.stages.sort();
    pipeline.stages.dedup();

    let told = if pipeline.stages.contains(&Stage::Check) { ProblemsTold::ByCheck } else { ProblemsTold::ByBuild };
    let mut outcome = Outcome::Done;
    for stage in pipeline.stages {
        match stage {
            Stage::Add => outcome = add(workspace, &paths, None, None)?,
            Stage::Fetch => outcome = outcome.and(fetch(workspace, &FetchSettings::default(), |_, _| Ok(()))?),
            Stage::Build => build_with(workspace, told)?,
            Stage::Status => show(StageOutput::Status(&status(workspace, chrono::Utc::now().date_naive())?))?,
            Stage::Check => {
                let found = check(workspace)?;
                show(StageOutput::Check(&found))?;
                if found.outcome() == Outcome::Failed {
                    return Ok(Outcome::Failed);
                }
            }
            Stage::Eval => outcome = outcome.and(eval_each(workspace, &pipeline.models, &pipeline.tasks)?),
            Stage::Score => {
                let settings = ScoreSettings { profile: Profile::Default, common: None };
                show(StageOutput::Boards(&score(workspace, &settings, &ShownNames::default())?))?;
            }
            Stage::Report => show(StageOutput::Report(&report(workspace, None, &ShownNames::default())?))?,
        }
    }
    Ok(outcome)
}

/// Names a mistake in the file before any stage has run.
fn check_pipeline(workspace: &Workspace, name: &str, pipeline: &Pipeline) -> Result<()> {
    let takes_real_data = !pipeline.paths.is_empty() || pipeline.stages.contains(&Stage::Fetch);
    ensure!(!(pipeline.sample && takes_real_data), "{name}: the sample takes no `paths` and fetches nothing");
    for model in &pipeline.models {
        // The cause is kept only as text, or it would be taken for wrong usage of the command line.
        crate::eval::check_name(workspace, model)
            .map_err(|error| anyhow!("{}: {error:#}", pipeline.source.place_of(&model.to_string())))?;
    }
    for task in &pipeline.tasks {
        crate::task::check_kind(task).with_context(|| pipeline.source.place_of(task))?;
    }
    Ok(())
}

/// The sample has a workspace of its own, so that nothing made up reaches the user's `raw/` or tables.
fn sample_workspace(workspace: &Workspace) -> Result<Workspace> {
    let sample = Workspace::at(workspace.processed().join("sample"));
    tracing::info!("running a made-up exam, act, amendment and ruling in {}", sample.root().display());
    for (name, bytes) in sample_files("toml") {
        write_whole(&sample.pipelines().join(name), bytes)?;
    }
    let mut documents = DocumentWriter::open(&sample)?;
    for (name, bytes) in sample_files("pdf").chain(sample_files("txt")) {
        documents.store(Provenance::file(name), bytes)?;
    }
    Ok(sample)
}
