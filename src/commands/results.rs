//! `score`, `compare` and `report`: the commands that turn replies into figures.

use std::io::{BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::building::current_tables;
use crate::config::pass_rates::PassRates;
use crate::present::boards::board::Board;
use crate::present::boards::score_boards;
use crate::present::per_reply::{self, LineFormat};
use crate::present::score_tables::ScoreTables;
use crate::score::ScoreSettings;
use crate::score::compare::{CompareSettings, RunComparison};
use crate::score::shown::{ShownNames, narrowed};
use crate::store::inventory;
use crate::tables::publish::{Publication, Tables};
use crate::task::Loader;
use crate::workspace::Workspace;

/// Scores every stored reply. The tables always hold everything, and `shown` narrows only the boards.
pub fn score(workspace: &Workspace, settings: &ScoreSettings, shown: &ShownNames) -> Result<Vec<Board>> {
    let pass_rates = PassRates::load(workspace)?;
    let (score_tables, _) = score_and_narrow(workspace, settings, shown)?;
    let boards = score_boards(&score_tables, &pass_rates)?;
    ensure!(shown.tasks.is_empty() || !boards.is_empty(), "there are no figures of `{}`", shown.tasks.join(", "));
    Ok(boards)
}

/// As `score`, but it writes a line for each shown reply in place of the boards.
pub fn score_per_reply(
    workspace: &Workspace,
    settings: &ScoreSettings,
    shown: &ShownNames,
    format: LineFormat,
    out: &mut dyn Write,
) -> Result<()> {
    let (score_tables, tables) = score_and_narrow(workspace, settings, shown)?;
    // The lines wait in a file until the tables are unlocked, as their reader may be slow or may itself run aplikant.
    let mut spool = BufWriter::new(tempfile::tempfile_in(workspace.processed())?);
    per_reply::write(&score_tables, &tables, format, &mut spool)?;
    drop(tables);
    let mut spool = spool.into_inner()?;
    spool.rewind()?;
    Ok(std::io::copy(&mut spool, out).map(drop)?)
}

/// The figures that are shown, and the tables that hold their scores.
fn score_and_narrow(
    workspace: &Workspace,
    settings: &ScoreSettings,
    shown: &ShownNames,
) -> Result<(ScoreTables, Tables)> {
    // Scoring locks the tables for itself, so they are only brought up to date here.
    drop(current_tables(workspace)?);
    note_stored_replies(workspace)?;
    let (scores, tables) = crate::score::score(workspace, settings)?;
    if settings.common.is_some() {
        tracing::warn!(
            "--common has narrowed the stored tables too, which `report` and `export` read; \
             `aplikant score` without it restores them"
        );
    }
    let scores = narrowed(scores, shown, &Loader::new(workspace, &tables))?;
    Ok((ScoreTables::new(scores), tables))
}

/// From now on `check` notices if any of the replies that are about to be scored is lost.
fn note_stored_replies(workspace: &Workspace) -> Result<()> {
    let _lock = Publication::begin(workspace)?;
    inventory::note_growth(workspace)
}

pub fn compare(workspace: &Workspace, settings: &CompareSettings) -> Result<RunComparison> {
    crate::score::compare::compare(workspace, &current_tables(workspace)?, settings)
}

/// Writes the site to `folder`, or else to `processed/report`, and returns the path of its first page.
pub fn report(workspace: &Workspace, folder: Option<&Path>, shown: &ShownNames) -> Result<PathBuf> {
    crate::present::report::report(workspace, &current_tables(workspace)?, folder.unwrap_or(&workspace.report()), shown)
}
