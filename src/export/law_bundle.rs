//! `export --format law`: the statutes and their history in one file, with no key, item, question or ruling.

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::config::calibration::{CALIBRATION_FILE, calibration_in};
use crate::config::release::ReleaseSettings;
use crate::config::{ACTS_FILE, ConfigFile};
use crate::tables::dataset::{ActVersionRow, DocumentRow};
use crate::tables::declare::Table;
use crate::tables::law_bundle::{BundleWriter, starts_as_bundle};
use crate::tables::parquet::ParquetWriter;
use crate::tables::publish::{TableSet, Tables};
use crate::tables::statute_files::StatuteFiles;
use crate::workspace::{Workspace, write_whole_with};

/// A bundle that was written.
pub struct ExportedBundle {
    pub version: String,
    pub print_count: usize,
}

pub fn write(workspace: &Workspace, tables: &Tables, path: &Path) -> Result<ExportedBundle> {
    ensure_replaceable(path)?;
    let prints: Vec<ActVersionRow> = tables.read()?;
    ensure!(!prints.is_empty(), "the workspace has no statutes; `add` or `fetch` them first");
    let dataset = tables.listing(TableSet::Dataset).context("there is no data set")?;
    let version = ReleaseSettings::load(workspace)?.version_of(&tables.release_id(&dataset)?);

    let mut bundle = BundleWriter::new(version.clone());
    bundle.add_text(ACTS_FILE, ConfigFile::read(workspace, ACTS_FILE)?.text);
    let calibration = ConfigFile::read(workspace, CALIBRATION_FILE)?;
    // No build reads this file, and whoever gets the bundle could not mend a mistake in it.
    calibration_in(&calibration)?;
    bundle.add_text(CALIBRATION_FILE, calibration.text);

    let documents = tempfile::NamedTempFile::new().context("cannot create a temporary file")?;
    write_documents_of(&prints, tables, documents.path())?;
    for table in StatuteFiles::TABLES.into_iter().filter(|table| dataset.tables.contains_key(*table)) {
        let source = if table == DocumentRow::NAME { documents.path().to_owned() } else { tables.sound_path(table)? };
        bundle.add_table(table, &source).with_context(|| format!("cannot read {}", source.display()))?;
    }
    write_whole_with(path, |file| bundle.write(file))?;
    Ok(ExportedBundle { version, print_count: prints.len() })
}

/// Only the prints' own rows, as even the name of any other document may be a secret.
fn write_documents_of(prints: &[ActVersionRow], tables: &Tables, path: &Path) -> Result<()> {
    let hashes: HashSet<String> = prints.iter().map(|print| print.document.clone()).collect();
    let mut writer = ParquetWriter::<DocumentRow>::create(path)?;
    writer.write(tables.read_among("sha256", Some(hashes))?)?;
    writer.finish()
}

/// Only an earlier bundle or an empty file is written over.
fn ensure_replaceable(path: &Path) -> Result<()> {
    let Ok(metadata) = path.metadata() else { return Ok(()) };
    let name = path.display();
    ensure!(metadata.is_file(), "{name} is not a file; a law bundle is one file, such as `--out law.aplikant`");
    let is_ours = metadata.len() == 0 || starts_as_bundle(path).with_context(|| format!("cannot read {name}"))?;
    ensure!(is_ours, "{name} is no law bundle, and would be replaced; choose another name");
    Ok(())
}
