//! The files of `pipelines/`. A workspace that lacks one uses the copy built into the program.

mod acts;
pub mod calibration;
pub mod catalogue;
pub mod errata;
pub mod exams;
pub mod generated;
pub mod masks;
pub mod models;
pub mod pass_rates;
pub mod pipeline;
pub mod providers;
pub mod release;
pub mod routers;
pub mod rubrics;
#[cfg(feature = "cli")]
pub mod sources;
pub mod suites;
pub mod values;

use std::collections::BTreeSet;
use std::io::ErrorKind;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use include_dir::{Dir, File, include_dir};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use self::errata::Errata;
use self::exams::ExamSettings;
use self::masks::MaskSettings;
use crate::law::registry::Registry;
use crate::text::{decode, sha256};
use crate::workspace::{Workspace, write_whole};

/// The version of the files in `pipelines/`.
const FORMAT: u32 = 1;
/// Those that the data set depends on.
pub const BUILD_FILES: [&str; 4] = ["acts.toml", "errata.toml", "exams.toml", "masks.toml"];
static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/pipelines");

/// What a build depends on.
pub struct Config {
    pub registry: Registry,
    pub errata: Errata,
    pub exams: ExamSettings,
    pub masks: MaskSettings,
    /// Changes whenever one of the files does.
    pub fingerprint: String,
}

impl Config {
    pub fn load(workspace: &Workspace) -> Result<Self> {
        let [acts, errata, exams, masks] = BUILD_FILES.map(|name| Source::read(workspace, name));
        let (acts, errata, exams, masks) = (acts?, errata?, exams?, masks?);
        Ok(Self {
            fingerprint: sha256([&acts, &errata, &exams, &masks].map(|source| sha256(&source.text)).concat()),
            registry: acts
                .parse::<acts::ActList>()?
                .into_registry()
                .with_context(|| acts.path.display().to_string())?,
            errata: errata.parse()?,
            exams: exams.parse()?,
            masks: masks.parse::<MaskSettings>()?.read_from(masks),
        })
    }
}

/// The registry of acts alone, without the other files that a build reads.
pub fn load_registry(workspace: &Workspace) -> Result<Registry> {
    let source = Source::read(workspace, "acts.toml")?;
    source.parse::<acts::ActList>()?.into_registry().with_context(|| source.path.display().to_string())
}

/// A file of `pipelines/`, with Unix line ends.
#[derive(Debug, Clone, Default)]
pub struct Source {
    pub path: PathBuf,
    pub text: String,
}

impl Source {
    pub fn read(workspace: &Workspace, name: &str) -> Result<Self> {
        let source = Self::read_own_or_built_in(workspace, name);
        if let Some(log) = workspace.read_log() {
            log.note_file(name, source.as_ref().ok().map(|source| sha256(&source.text)));
        }
        source
    }

    fn read_own_or_built_in(workspace: &Workspace, name: &str) -> Result<Self> {
        let path = workspace.pipelines().join(name);
        let bytes = match (std::fs::read(&path), BUILT_IN.get_file(name)) {
            (Err(error), Some(built_in)) if error.kind() == ErrorKind::NotFound => built_in.contents().to_vec(),
            (bytes, _) => bytes.with_context(|| format!("cannot read {}", path.display()))?,
        };
        let text = decode(&bytes).with_context(|| path.display().to_string())?.replace("\r\n", "\n");
        Ok(Self { path, text })
    }

    /// The TOML files of a folder, built in or the workspace's own, by name.
    pub fn read_folder(workspace: &Workspace, folder: &str) -> Result<Vec<Self>> {
        let built_in = BUILT_IN.get_dir(folder).into_iter().flat_map(Dir::files).map(|file| file.path().to_owned());
        let own = std::fs::read_dir(workspace.pipelines().join(folder))
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path());
        let names: BTreeSet<String> =
            built_in.chain(own).filter_map(|path| Some(path.file_name()?.to_str()?.to_owned())).collect();
        let wanted = names.iter().filter(|name| name.to_lowercase().ends_with(".toml") && !name.starts_with('.'));
        if let Some(log) = workspace.read_log() {
            log.note_folder(folder, wanted.clone().cloned().collect());
        }
        wanted.map(|name| Self::read(workspace, &format!("{folder}/{name}"))).collect()
    }

    /// The file with the first line that has `value` in quotes or as its key, for a mistake that is found after parsing.
    pub fn place_of(&self, value: &str) -> String {
        let is_there = |line: &str| {
            !line.trim_start().starts_with('#')
                && line.split(['"', '\'', '=']).any(|it| it.trim().eq_ignore_ascii_case(value))
        };
        let line = self.text.lines().position(is_there).map(|index| format!(", line {}", index + 1));
        format!("{}{}", self.path.display(), line.unwrap_or_default())
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        #[derive(Deserialize)]
        struct Version {
            format: Option<u32>,
        }
        let parse = || {
            let format = toml::from_str::<Version>(&self.text)?.format.unwrap_or(FORMAT);
            ensure!(format <= FORMAT, "format {format} needs a newer aplikant");
            Ok(toml::from_str(&self.text)?)
        };
        parse().with_context(|| self.path.display().to_string())
    }
}

/// Changes whenever a setting of scoring itself does. The files that tasks read are watched through a `ReadLog`.
pub fn fingerprint(workspace: &Workspace) -> Result<String> {
    let suites = Source::read(workspace, "suites.toml")?;
    let cutoffs = format!("{:?}", models::Models::load(workspace)?.training_cutoffs().collect::<Vec<_>>());
    let version = release::Release::load(workspace)?.version;
    Ok(sha256(sha256(suites.text) + &cutoffs + &version))
}

/// Writes each built-in file that the workspace lacks, and gives their paths.
pub fn init(workspace: &Workspace) -> Result<Vec<PathBuf>> {
    let in_folders =
        ["prompts", "rubric"].into_iter().filter_map(|folder| BUILT_IN.get_dir(folder)).flat_map(Dir::files);
    let mut written = Vec::new();
    for file in BUILT_IN.files().chain(in_folders) {
        let path = workspace.pipelines().join(file.path());
        if !path.exists() {
            write_whole(&path, file.contents())?;
            written.push(path);
        }
    }
    Ok(written)
}

/// The sample's files that have this extension.
pub fn sample_files(extension: &str) -> impl Iterator<Item = (&'static str, &'static [u8])> {
    let files = BUILT_IN.get_dir("sample").into_iter().flat_map(Dir::files);
    let named = |file: &'static File| Some((file.path().file_name()?.to_str()?, file.contents()));
    files.filter(move |file| file.path().extension().is_some_and(|it| it == extension)).filter_map(named)
}

fn built_in_text(name: &str) -> &'static str {
    BUILT_IN.get_file(name).and_then(File::contents_utf8).unwrap_or_default()
}

pub fn built_in_registry() -> Registry {
    let text = built_in_text("acts.toml");
    let registry = toml::from_str::<acts::ActList>(text).map_err(Into::into).and_then(acts::ActList::into_registry);
    registry.expect("the built-in acts.toml is valid")
}
