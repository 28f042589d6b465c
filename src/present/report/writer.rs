//! Fills in the templates and writes the report's folder. Whatever is put into a page is escaped.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use include_dir::{Dir, include_dir};
use minijinja::value::Serde;
use minijinja::{AutoEscape, Environment};
use serde_json::Value;

use crate::present::wording::{with_journal_places, with_raised_indexes};
use crate::text::{regex, sha256};
use crate::workspace::output::Output;

/// The templates, and the style sheet and script, which are copied as they are.
static SITE_FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/present/report/site");
const FIRST_PAGE: &str = "index.html";
/// A chart's file name has at most this many characters of the chart's name.
const LONGEST_CHART_NAME: usize = 80;
/// A name that had to be changed gets this many digits of its hash, so that no two charts share a file.
const HASH_DIGITS_IN_CHART_NAME: usize = 8;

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
        templates.add_filter("raised", |text: &str| with_raised_indexes(text));
        templates.add_filter("journal_places", |text: &str| with_journal_places(text));
        templates.set_auto_escape_callback(|_| AutoEscape::Html);
        templates.add_global("version", env!("CARGO_PKG_VERSION"));
        templates.add_global("release", release);
        for file in SITE_FILES.files() {
            let (Some(name), Some(text)) = (file.path().to_str(), file.contents_utf8()) else { continue };
            if name.ends_with(".html") || name.ends_with(".svg") {
                templates.add_template(name, text)?;
            } else {
                output.write(name, text)?;
            }
        }
        Ok(Self { output, templates })
    }

    /// Has every page say what the report leaves out, and every chart file which items it rests on.
    pub fn with_omissions(mut self, sentences: Vec<String>, note_on_items: Option<String>) -> Self {
        self.templates.add_global("note_on_items", note_on_items);
        self.templates.add_global("omissions", sentences);
        self
    }

    /// Writes a page from the template of the same name.
    pub fn write_page(&self, name: &str, values: Value) -> Result<()> {
        self.write_from_template(name, name, values)
    }

    pub fn write_from_template(&self, name: &str, template: &str, values: Value) -> Result<()> {
        let path = self.output.path(name)?;
        let write = || -> Result<()> {
            let mut file = BufWriter::new(File::create(&path)?);
            self.templates.get_template(template)?.render_captured_to(for_template(values), &mut file)?;
            Ok(file.flush()?)
        };
        write().with_context(|| format!("cannot write {}", path.display()))
    }

    pub fn render(&self, template: &str, values: Value) -> Result<String> {
        Ok(self.templates.get_template(template)?.render(for_template(values))?)
    }

    /// Writes a chart as a file that stands alone, and returns its address.
    pub fn write_chart(&self, name: &str, template: &str, values: Value) -> Result<String> {
        let address = format!("charts/{}.svg", chart_file_stem(name));
        self.write_from_template(&address, template, values)?;
        Ok(address)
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

/// Frees each part once it is converted. With thousands of runs, a page is too large to hold twice.
fn for_template(values: Value) -> minijinja::Value {
    match values {
        Value::Array(values) => values.into_iter().map(for_template).collect(),
        Value::Object(fields) => {
            let fields = fields.into_iter().map(|(name, value)| (name, for_template(value)));
            minijinja::Value::from(BTreeMap::from_iter(fields))
        }
        single => Serde(single).into(),
    }
}

/// A name that is safe in any file system, even one that ignores letter case.
fn chart_file_stem(name: &str) -> String {
    let mut stem = regex!("[^a-z0-9]+").replace_all(&name.to_lowercase(), "-").into_owned();
    stem.truncate(LONGEST_CHART_NAME);
    if stem == name { stem } else { format!("{stem}-{}", &sha256(name)[..HASH_DIGITS_IN_CHART_NAME]) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn charts_with_like_names_get_safe_files_of_their_own() {
        assert_eq!(chart_file_stem("exams-cost"), "exams-cost");
        let [first, second] = ["../Smok", "../smok"].map(chart_file_stem);
        assert!(first != second && regex!("^-smok-[0-9a-f]{8}$").is_match(&first), "{first}");
    }
}
