//! The data set as a release for others, and what changed between two releases.

mod beir;
mod card;
mod changes;
mod content;
mod croissant;
pub mod diff;
mod facts;
mod files;
mod harness;
pub mod history;
pub mod law_bundle;
mod recipe;
mod record;
mod spreadsheet;
mod succession;

use std::fs::File;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use self::card::DataCard;
use self::files::{TableFormat, TableWriter};
use self::history::declared_version;
use self::record::ReleaseRecord;
use self::succession::Succession;
use crate::config::load_registry;
use crate::config::release::ReleaseSettings;
use crate::score::freshness::current_scoring;
use crate::tables::publish::{TableSet, Tables};
use crate::text::keywords::keywords;
use crate::text::sha256_of_stream;
use crate::workspace::Workspace;
use crate::workspace::output::Output;

const CARD_FILE: &str = "README.md";

keywords! {
    /// The kinds of release.
    pub enum ExportFormat {
        HuggingFace = "hf",
        JsonLines = "jsonl",
        Csv = "csv",
        LmEval = "lm-eval",
        Inspect = "inspect",
        Beir = "beir",
        /// One file, which `law_bundle` writes.
        Law = "law",
    }
}

impl ExportFormat {
    /// Whether the release holds the tables. The others hold tasks for an evaluation harness or for retrieval, or the law alone.
    pub fn has_tables(self) -> bool {
        !matches!(self, Self::LmEval | Self::Inspect | Self::Beir | Self::Law)
    }
}

/// What `export` is asked to write.
#[derive(Debug)]
pub struct ExportSettings {
    pub format: ExportFormat,
    /// For a law bundle, it is the file.
    pub folder: PathBuf,
    /// Whether the exams' and statutes' own files are included.
    pub has_sources: bool,
    /// Whether the rulings that are behind no item are included.
    pub has_all_rulings: bool,
    /// Whether the models' replies and scores are included.
    pub has_replies: bool,
    /// Whether CSV has semicolons and decimal commas, as a Polish Excel expects.
    pub has_semicolons: bool,
    /// The folder or version of the release that the changes are told against, if not the last one exported.
    pub since: Option<PathBuf>,
    /// Whether an earlier export of this version was only a trial, which this one takes the place of.
    pub is_redo: bool,
}

impl ExportSettings {
    /// The format of the tables' files, or `None` for a release that has no tables.
    fn table_format(&self) -> Option<TableFormat> {
        match self.format {
            ExportFormat::HuggingFace => Some(TableFormat::Parquet),
            ExportFormat::JsonLines => Some(TableFormat::JsonLines),
            ExportFormat::Csv if self.has_semicolons => Some(TableFormat::Csv { separator: b';' }),
            ExportFormat::Csv => Some(TableFormat::Csv { separator: b',' }),
            ExportFormat::LmEval | ExportFormat::Inspect | ExportFormat::Beir | ExportFormat::Law => None,
        }
    }
}

/// Writes a release, and returns its version and the number of its files.
pub fn export(workspace: &Workspace, tables: &Tables, settings: &ExportSettings) -> Result<(String, usize)> {
    let release = ReleaseSettings::load(workspace)?;
    let dataset = tables.listing(TableSet::Dataset).context("there is no data set")?;
    let version = release.version_of(&tables.release_id(&dataset)?);
    if settings.has_replies {
        // This refuses scores that are out of date.
        current_scoring(workspace, tables)?;
    }
    let is_workspace = Tables::exist(&Workspace::at(&settings.folder));
    ensure!(!is_workspace, "{} is a workspace; choose another folder", settings.folder.display());
    let output = Output::open(&settings.folder, "export", CARD_FILE)?;
    let succession = Succession::find(workspace, settings, &version)?;

    let mut record = None;
    let mut released_tables = Vec::new();
    let mut unreachable_documents = 0;
    let mut beir_days = Vec::new();
    if let Some(table_format) = settings.table_format() {
        let mut writer = TableWriter::new(&output, table_format);
        content::write_tables(tables, settings, &mut writer)?;
        released_tables = writer.finish();
        unreachable_documents = recipe::write(workspace, tables, settings, &output)?;
        let record = record.insert(ReleaseRecord::of(workspace, tables, version.clone())?);
        let page = match &succession.earlier_changes {
            Some(page) => page.clone(),
            None => changes::render(workspace, tables, succession.previous.as_ref(), record, settings.has_replies)?,
        };
        output.write(changes::CHANGES_FILE, page)?;
    } else if settings.format == ExportFormat::Beir {
        beir_days = beir::write(tables, &load_registry(workspace)?, &output)?;
    } else {
        harness::write(workspace, tables, settings.format, &version, &output)?;
    }
    if settings.format == ExportFormat::HuggingFace {
        if release.url.is_none() || release.date.is_none() {
            tracing::warn!("before you publish it, set `url` and `date` in pipelines/release.toml");
        }
        let metadata = croissant::describe(&release, &version, &released_tables);
        output.write("croissant.json", format!("{metadata:#}\n"))?;
    }
    let card = DataCard {
        release: &release,
        version: &version,
        settings,
        released_tables: &released_tables,
        unreachable_documents,
        has_reviews: output.names().iter().any(|name| name == recipe::REVIEWS_FILE),
        beir_days: &beir_days,
    };
    output.write(CARD_FILE, card.render(tables)?)?;
    write_checksums(&output)?;

    let file_count = output.names().len();
    output.finish()?;
    if let Some(earlier) = &succession.clash {
        let trial = if record.is_some() { ", or give --redo if that export was only a trial" } else { "" };
        tracing::warn!(
            "the data has changed since version {} was exported as {earlier}; raise `version` in \
             pipelines/release.toml{trial}",
            declared_version(&version)
        );
    }
    if let Some(record) = record {
        if let Some(previous) = &succession.previous {
            tracing::info!("{} says what has changed since {}", changes::CHANGES_FILE, previous.version);
        }
        succession.finish(workspace, record);
    }
    Ok((version, file_count))
}

/// Lists every file written so far in `SHA256SUMS`, as `sha256sum -c` reads it.
fn write_checksums(output: &Output) -> Result<()> {
    let mut lines = String::new();
    for name in output.names() {
        let hash = sha256_of_stream(File::open(output.path(&name)?)?)?;
        lines += &format!("{hash}  {name}\n");
    }
    output.write("SHA256SUMS", lines)
}
