//! The data set as a release for others, and what changed between two releases.

mod card;
mod content;
mod croissant;
pub mod diff;
mod files;
mod harness;

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use self::files::{TableFormat, TableWriter};
use crate::config::release::Release;
use crate::tables::publish::{Set, Tables};
use crate::text::keywords::keywords;
use crate::text::sha256_of_stream;
use crate::workspace::Workspace;
use crate::workspace::output::Output;

keywords! {
    pub enum Format {
        HuggingFace = "hf",
        JsonLines = "jsonl",
        Csv = "csv",
        LmEval = "lm-eval",
        Inspect = "inspect",
    }
}

impl Format {
    pub fn has_tables(self) -> bool {
        !matches!(self, Self::LmEval | Self::Inspect)
    }
}

#[derive(Debug)]
pub struct Settings {
    pub format: Format,
    pub folder: PathBuf,
    pub has_sources: bool,
    pub has_all_rulings: bool,
    pub has_replies: bool,
    pub has_semicolons: bool,
}

/// Gives the release's version, and the number of its files.
pub fn export(workspace: &Workspace, tables: &Tables, settings: &Settings) -> Result<(String, usize)> {
    let (release, dataset) = (Release::load(workspace)?, tables.listing(Set::Dataset).context("there is no data set")?);
    let version = release.version_of(&dataset.id());
    if settings.has_replies {
        crate::score::freshness::current_scoring(workspace, tables)?;
    }
    let is_workspace = Tables::exist(&Workspace::at(&settings.folder));
    ensure!(!is_workspace, "{} is a workspace; choose another folder", settings.folder.display());
    let output = Output::open(&settings.folder, "export", "README.md")?;
    let format = match settings.format {
        Format::HuggingFace => Some(TableFormat::Parquet),
        Format::JsonLines => Some(TableFormat::JsonLines),
        Format::Csv => Some(TableFormat::Csv { separator: if settings.has_semicolons { b';' } else { b',' } }),
        Format::LmEval | Format::Inspect => None,
    };
    let (mut written, mut unreachable) = (Vec::new(), 0);
    match format {
        Some(format) => {
            let mut writer = TableWriter { output: &output, format, written: Vec::new() };
            content::write_tables(tables, settings, &mut writer)?;
            unreachable = content::write_recipe(workspace, tables, settings, &output)?;
            written = writer.written;
        }
        None => harness::write(workspace, tables, settings.format, &version, &output)?,
    }
    if settings.format == Format::HuggingFace {
        if release.url.is_none() || release.date.is_none() {
            tracing::warn!("before you publish it, set `url` and `date` in pipelines/release.toml");
        }
        output.write("croissant.json", format!("{:#}\n", croissant::describe(&release, &version, &written)))?;
    }
    output.write("README.md", card::write(&release, &version, settings, tables, &written, unreachable)?)?;

    let checksum =
        |name: &String| Ok(format!("{}  {name}\n", sha256_of_stream(std::fs::File::open(output.path(name)?)?)?));
    output.write("SHA256SUMS", output.names().iter().map(checksum).collect::<Result<String>>()?)?;
    let count = output.names().len();
    output.finish()?;
    Ok((version, count))
}
