//! The report's folder and its templates. Whatever is put into a page is escaped.

use std::path::{Path, PathBuf};

use anyhow::Result;
use include_dir::{Dir, include_dir};
use minijinja::Environment;
use minijinja::value::Serde;
use serde::Serialize;

use crate::workspace::output::Output;

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/present/report/site");
const FIRST_PAGE: &str = "index.html";

pub struct Site {
    pub output: Output,
    templates: Environment<'static>,
}

impl Site {
    /// `release` is the version of the data set.
    pub fn begin(folder: &Path, release: Option<String>) -> Result<Self> {
        let (output, mut templates) = (Output::open(folder, "report", FIRST_PAGE)?, Environment::new());
        templates.add_filter("decimal", |value: f64| format!("{value:.1}"));
        templates.add_global("version", env!("CARGO_PKG_VERSION"));
        templates.add_global("release", release);
        for (name, text) in FILES.files().filter_map(|file| file.path().to_str().zip(file.contents_utf8())) {
            if name.ends_with(".html") { templates.add_template(name, text)? } else { output.write(name, text)? }
        }
        Ok(Self { output, templates })
    }

    pub fn page(&self, name: &str, template: &str, values: impl Serialize) -> Result<()> {
        self.output.write(name, self.templates.get_template(template)?.render(Serde(values))?)
    }

    /// Gives the path of the first page.
    pub fn finish(self) -> Result<PathBuf> {
        Ok(self.output.finish()?.join(FIRST_PAGE))
    }
}
