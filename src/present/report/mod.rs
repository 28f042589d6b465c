//! The scores as a static site that opens from disk and loads nothing from the network.

mod charts;
mod data;
mod items;
mod pages;
mod site;
mod tools;

use std::path::{Path, PathBuf};

use anyhow::Result;

use self::site::Site;
use super::boards::Results;
use crate::config::pass_rates::PassRates;
use crate::law::verify::Law;
use crate::tables::publish::Tables;
use crate::tables::results::ScoreRow;
use crate::task::Loader;
use crate::workspace::Workspace;

/// What the pages are made from.
struct Sources<'a> {
    workspace: &'a Workspace,
    tables: &'a Tables,
    results: &'a Results,
    scores: &'a [ScoreRow],
    law: &'a Law,
    pass_rates: &'a PassRates,
}

/// Gives the path of the first page.
pub fn report(workspace: &Workspace, tables: &Tables, folder: &Path) -> Result<PathBuf> {
    let loader = Loader::new(workspace, tables);
    let (results, law, pass_rates) = (&Results::read(&loader)?, &loader.law()?, &PassRates::load(workspace)?);
    let sources = Sources { workspace, tables, results, scores: &tables.scores_with_marks()?, law, pass_rates };
    let site = Site::begin(folder, sources.scores.first().and_then(|row| row.release.clone()))?;
    pages::write(&site, &sources)?;
    tools::write(&site, &sources)?;
    data::write(&site, &sources)?;
    items::write(&site, &sources)?;
    site.finish()
}
