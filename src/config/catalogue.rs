//! `catalogue.toml`: other legal benchmarks, for the report.

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::Source;
use crate::workspace::Workspace;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CatalogueFile {
    #[serde(default, rename = "benchmark")]
    benchmarks: Vec<Listed>,
}

/// One benchmark of the catalogue.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Listed {
    name: String,
    pub year: i32,
    scope: Option<String>,
    measures: String,
    url: String,
}

/// The benchmarks by year, and then by name.
pub fn load(workspace: &Workspace) -> Result<Vec<Listed>> {
    let source = Source::read(workspace, "catalogue.toml")?;
    let mut listed = source.parse::<CatalogueFile>()?.benchmarks;
    for Listed { name, url, .. } in &listed {
        ensure!(
            url.starts_with("https://") || url.starts_with("http://"),
            "{}: the url of {name} must start with https://",
            source.path.display()
        );
    }
    listed.sort_by_key(|benchmark| (benchmark.year, benchmark.name.to_lowercase()));
    Ok(listed)
}
