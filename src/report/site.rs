//! The report's folder and its templates. Whatever is put into a page is escaped.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, ensure};
use include_dir::{Dir, include_dir};
use minijinja::Environment;
use minijinja::value::Serde;
use serde::Serialize;

use crate::tables::publish::{Set, Tables};
use crate::workspace::{create_folder, write_whole};

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/report/site");
/// Lists the files of a report, so that the next one removes those and no others.
const LISTING: &str = ".aplikant-report";
const FIRST_PAGE: &str = "index.html";

pub struct Site {
    folder: PathBuf,
    templates: Environment<'static>,
    written: Mutex<BTreeSet<String>>,
}

impl Site {
    pub fn begin(folder: &Path, tables: &Tables) -> Result<Self> {
        let is_foreign = folder.join(FIRST_PAGE).exists() && !folder.join(LISTING).exists();
        ensure!(!is_foreign, "{} has an {FIRST_PAGE} that is not a report's; choose another folder", folder.display());
        create_folder(&folder.join("items"))?;
        if !folder.join(LISTING).exists() {
            write_whole(&folder.join(LISTING), b"")?;
        }
        let mut templates = Environment::new();
        templates.add_filter("decimal", |value: f64| format!("{value:.1}"));
        templates.add_global("version", env!("CARGO_PKG_VERSION"));
        templates.add_global("dataset", tables.listing(Set::Dataset).map(|listing| listing.id()[..12].to_owned()));
        let mut site = Self { folder: folder.to_owned(), templates, written: Mutex::default() };
        for (name, text) in FILES.files().filter_map(|file| file.path().to_str().zip(file.contents_utf8())) {
            if name.ends_with(".html") { site.templates.add_template(name, text)? } else { site.file(name, text)? }
        }
        Ok(site)
    }

    pub fn page(&self, name: &str, template: &str, values: impl Serialize) -> Result<()> {
        self.file(name, &self.templates.get_template(template)?.render(Serde(values))?)
    }

    pub fn file(&self, name: &str, text: &str) -> Result<()> {
        let path = self.folder.join(name);
        self.written.lock().unwrap_or_else(PoisonError::into_inner).insert(name.to_owned());
        std::fs::write(&path, text).with_context(|| format!("cannot write {}", path.display()))
    }

    /// Gives the path of the first page.
    pub fn finish(self) -> Result<PathBuf> {
        let written = self.written.into_inner().unwrap_or_else(PoisonError::into_inner);
        let earlier = std::fs::read_to_string(self.folder.join(LISTING)).unwrap_or_default();
        let is_within = |name: &&str| Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
        for path in
            earlier.lines().filter(is_within).filter(|name| !written.contains(*name)).map(|name| self.folder.join(name))
        {
            if path.is_file() {
                std::fs::remove_file(&path).with_context(|| format!("cannot remove {}", path.display()))?;
            }
        }
        write_whole(&self.folder.join(LISTING), Vec::from_iter(written).join("\n").as_bytes())?;
        Ok(self.folder.join(FIRST_PAGE))
    }
}
