//! Fills in the templates and writes the report's folder. Whatever is put into a page is escaped.

use std::path::{Path, PathBuf};

use anyhow::Result;
use include_dir::{Dir, include_dir};
use minijinja::Environment;
use minijinja::value::Serde;
use serde_json::Value;

use crate::workspace::output::Output;

/// The templates, and the style sheet and script, which are copied as they are.
static SITE_FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/present/report/site");
const FIRST_PAGE: &str = "index.html";

pub struct SiteWriter {
    output: Output,
    templates: Environment<'static>,
}

impl SiteWriter {
    /// `release` is the version of the data set, which every page names.
    pub fn begin(folder: &Path, release: Option<String>) -> Result<Self> {
        let output = Output::open(folder, "report", FIRST_PAGE)?;
        let mut templates = Environment::new();
        templates.add_filter("decimal", |value: f64| format!("{value:.1}"));
        templates.add_global("version", env!("CARGO_PKG_VERSION"));
        templates.add_global("release", release);
        for file in SITE_FILES.files() {
            let (Some(name), Some(text)) = (file.path().to_str(), file.contents_utf8()) else { continue };
            if name.ends_with(".html") {
                templates.add_template(name, text)?;
            } else {
                output.write(name, text)?;
            }
        }
        Ok(Self { output, templates })
    }

    /// Has every page say what the report leaves out.
    pub fn with_omissions(mut self, sentences: Vec<String>) -> Self {
        self.templates.add_global("omissions", sentences);
        self
    }

    /// Writes a page from the template of the same name.
    pub fn write_page(&self, name: &str, values: Value) -> Result<()> {
        self.write_from_template(name, name, values)
    }

    pub fn write_from_template(&self, name: &str, template: &str, values: Value) -> Result<()> {
        let html = self.templates.get_template(template)?.render(Serde(values))?;
        self.output.write(name, html)
    }

    /// Writes a script, in which nothing is escaped.
    pub fn write_script(&self, name: &str, code: &str) -> Result<()> {
        self.output.write(name, code)
    }

    /// Puts the site in place, and returns the path of its first page.
    pub fn finish(self) -> Result<PathBuf> {
        Ok(self.output.finish()?.join(FIRST_PAGE))
    }
}
