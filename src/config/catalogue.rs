//! `catalogue.toml`: other legal benchmarks, for the report.

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::ConfigFile;
use crate::workspace::Workspace;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CatalogueFile {
    #[serde(default, rename = "benchmark")]
    benchmarks: Vec<CataloguedBenchmark>,
}

/// One benchmark of the catalogue.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CataloguedBenchmark {
    name: String,
    pub year: i32,
    scope: Option<String>,
    measures: String,
    url: String,
}

/// The benchmarks by year, and then by name.
pub fn load(workspace: &Workspace) -> Result<Vec<CataloguedBenchmark>> {
    let source = ConfigFile::read(workspace, "catalogue.toml")?;
    let mut listed = source.parse::<CatalogueFile>()?.benchmarks;
    for CataloguedBenchmark { name, url, .. } in &listed {
        ensure!(
            url.starts_with("https://") || url.starts_with("http://"),
            "{}: the url of {name} must start with https://",
            source.path.display()
        );
    }
    listed.sort_by_key(|benchmark| (benchmark.year, benchmark.name.to_lowercase()));
    Ok(listed)
}
