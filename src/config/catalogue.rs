//! `catalogue.toml`: other legal benchmarks, for the report.

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::Source;
use crate::workspace::Workspace;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(default, rename = "format")]
    _format: u32,
    #[serde(default, rename = "benchmark")]
    benchmarks: Vec<Listed>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Listed {
    name: String,
    pub year: i32,
    scope: Option<String>,
    measures: String,
    url: String,
}

/// By year, and then by name.
pub fn load(workspace: &Workspace) -> Result<Vec<Listed>> {
    let source = Source::read(workspace, "catalogue.toml")?;
    let mut listed = source.parse::<File>()?.benchmarks;
    for Listed { name, url, .. } in &listed {
        ensure!(
            url.starts_with("https://") || url.starts_with("http://"),
            "{}: the url of {name} must start with https://",
            source.path.display()
        );
    }
    listed.sort_by_key(|it| (it.year, it.name.to_lowercase()));
    Ok(listed)
}
