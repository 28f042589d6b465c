//! The order of the stages, and which of them are out of date.

mod add;
mod check;
mod fetching;
mod releases;
mod replies;
mod results;
mod stages;
mod status;
mod verifying;
mod withdraw;

use std::io::Write;

use anyhow::{Context, Result, anyhow, ensure};

pub use self::fetching::{FetchSettings, Kind, fetch};
pub use self::releases::{diff, export};
pub use self::replies::{EvalCommand, eval, import};
pub use self::results::{compare, report, score};
pub use self::stages::{Outcome, add, build, check, current_tables, law, status, tables_for_look_up, withdraw};
pub use self::verifying::{VerifySettings, calibrate, verify};
use crate::config::pipeline::{Pipeline, Stage};
use crate::config::sample_files;
use crate::present::formats::Format;
use crate::score::Settings;
use crate::store::documents::{DocumentWriter, Provenance};
use crate::tables::results::Profile;
use crate::workspace::{Workspace, write_whole};

/// Goes through a pipeline's stages. One that fails in part does not stop the others, but `check` is a gate.
pub fn run(workspace: &Workspace, name: &str, out: &mut impl Write) -> Result<Outcome> {
    let mut pipeline = Pipeline::load(workspace, name)?;
    let takes_real_data = !pipeline.paths.is_empty() || pipeline.stages.contains(&Stage::Fetch);
    ensure!(!(pipeline.sample && takes_real_data), "{name}: the sample takes no `paths` and fetches nothing");
    for model in &pipeline.models {
        crate::eval::check_name(workspace, model)
            .map_err(|error| anyhow!("{}: {error:#}", pipeline.source.place_of(&model.to_string())))?;
    }
    for task in &pipeline.tasks {
        crate::task::check_kind(task).with_context(|| pipeline.source.place_of(task))?;
    }
    let paths: Vec<_> = pipeline.paths.iter().map(|path| workspace.root().join(path)).collect();
    let workspace = &if pipeline.sample { sample_workspace(workspace)? } else { workspace.clone() };
    pipeline.stages.sort();
    pipeline.stages.dedup();

    let mut outcome = Outcome::Done;
    for stage in pipeline.stages {
        match stage {
            Stage::Add => outcome = add(workspace, &paths, None)?,
            Stage::Fetch => outcome = outcome.and(fetch(workspace, &FetchSettings::default(), out)?),
            Stage::Build => build(workspace)?,
            Stage::Status => status(workspace, out)?,
            Stage::Check if check(workspace, out)? == Outcome::Failed => return Ok(Outcome::Failed),
            Stage::Check => {}
            Stage::Eval => outcome = outcome.and(replies::eval_each(workspace, &pipeline.models, &pipeline.tasks)?),
            Stage::Score => {
                score(workspace, &Settings { profile: Profile::Default, common: None }, None, Format::Text, out)?
            }
            Stage::Report => {
                write!(out, "\nThe report: ")?;
                report(workspace, None, out)?;
            }
        }
    }
    Ok(outcome)
}

/// The sample has a workspace of its own, so that nothing made up reaches the user's `raw/` or tables.
fn sample_workspace(workspace: &Workspace) -> Result<Workspace> {
    let sample = Workspace::at(workspace.processed().join("sample"));
    tracing::info!("running a made-up exam, act and ruling in {}", sample.root().display());
    for (name, bytes) in sample_files("toml") {
        write_whole(&sample.pipelines().join(name), bytes)?;
    }
    let mut documents = DocumentWriter::open(&sample)?;
    for (name, bytes) in sample_files("pdf").chain(sample_files("txt")) {
        documents.store(Provenance::file(name), bytes)?;
    }
    Ok(sample)
}
