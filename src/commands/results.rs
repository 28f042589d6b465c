//! The stages that turn replies into figures.

use std::io::Write;
use std::path::Path;

use anyhow::Result;

use super::stages::current_tables;
use crate::config::pass_rates::PassRates;
use crate::present::boards::Results;
use crate::present::formats::{self, Format};
use crate::score::Settings;
use crate::tables::results::Profile;
use crate::workspace::Workspace;

/// The tables always hold every task; `shown` narrows only what is printed.
pub fn score(
    workspace: &Workspace,
    settings: &Settings,
    shown: Option<&str>,
    format: Format,
    out: &mut impl Write,
) -> Result<()> {
    drop(current_tables(workspace)?);
    let pass_rates = PassRates::load(workspace)?;
    formats::write(&Results::new(crate::score::score(workspace, settings)?).boards(shown, &pass_rates)?, format, out)
}

pub fn compare(
    workspace: &Workspace,
    names: [&str; 2],
    task: Option<&str>,
    profile: Profile,
    format: Format,
    out: &mut impl Write,
) -> Result<()> {
    let comparison = crate::score::compare::compare(workspace, &current_tables(workspace)?, names, task, profile)?;
    match format {
        Format::Json => Ok(writeln!(out, "{}", serde_json::to_string_pretty(&comparison)?)?),
        _ => formats::write(&comparison.tasks.iter().flat_map(|task| task.boards()).collect::<Vec<_>>(), format, out),
    }
}

pub fn report(workspace: &Workspace, folder: Option<&Path>, out: &mut impl Write) -> Result<()> {
    let first_page =
        crate::present::report::report(workspace, &current_tables(workspace)?, folder.unwrap_or(&workspace.report()))?;
    Ok(writeln!(out, "{}", first_page.display())?)
}
