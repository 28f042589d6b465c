//! `export` and `diff`.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;

use anyhow::Result;

use super::stages::current_tables;
use crate::export::Settings;
use crate::tables::problems::Problem;
use crate::text::display::{counted, printable};
use crate::workspace::{Workspace, ensure_outside_raw};

pub fn export(workspace: &Workspace, settings: &Settings, out: &mut impl Write) -> Result<()> {
    ensure_outside_raw(&settings.folder)?;
    let tables = current_tables(workspace)?;
    let (version, files) = crate::export::export(workspace, &tables, settings)?;
    if let errors @ 1.. = tables.read::<Problem>()?.iter().filter(|problem| problem.is_open_error()).count() {
        tracing::warn!("the data set has {}; `aplikant check` lists them", counted(errors, "open error"));
    }
    Ok(writeln!(out, "release {version}: {} in {}", counted(files, "file"), settings.folder.display())?)
}

pub fn diff(old: &Path, new: &Path, is_json: bool, out: &mut impl Write) -> Result<()> {
    let mut counts = BTreeMap::<_, usize>::new();
    for difference in crate::export::diff::diff(old, new)? {
        writeln!(
            out,
            "{}",
            if is_json { serde_json::to_string(&difference)? } else { printable(&difference.to_string()) }
        )?;
        *counts.entry((difference.subject, difference.change)).or_default() += 1;
    }
    out.flush()?;
    let counts: Vec<String> =
        counts.iter().map(|((subject, change), count)| format!("{subject} {change}: {count}")).collect();
    tracing::info!("{}", if counts.is_empty() { "no differences".into() } else { counts.join("; ") });
    Ok(())
}
