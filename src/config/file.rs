//! Reads one file of `pipelines/`: the workspace's own, or else the built-in one.

use std::collections::BTreeSet;
use std::io::ErrorKind;
use std::path::PathBuf;

use anyhow::{Context, Result};
use serde::de::DeserializeOwned;

use super::built_in::{built_in_file, built_in_files};
use super::format_key::parse_versioned;
use crate::text::{decode, sha256};
use crate::workspace::Workspace;

/// A file of `pipelines/`, with Unix line ends.
#[derive(Debug, Clone, Default)]
pub struct ConfigFile {
    /// Where the workspace has the file, or would have it.
    pub path: PathBuf,
    pub text: String,
}

impl ConfigFile {
    /// Reads the file at `name` within `pipelines/`, and notes that in the workspace's log of reads if it has one.
    pub fn read(workspace: &Workspace, name: &str) -> Result<Self> {
        let source = Self::read_own_or_built_in(workspace, name);
        if let Some(log) = workspace.read_log() {
            log.note_file(name, source.as_ref().ok().map(|source| sha256(&source.text)));
        }
        source
    }

    fn read_own_or_built_in(workspace: &Workspace, name: &str) -> Result<Self> {
        let path = workspace.pipelines().join(name);
        let bytes = match (std::fs::read(&path), built_in_file(name)) {
            (Err(error), Some(built_in)) if error.kind() == ErrorKind::NotFound => built_in.contents().to_vec(),
            (own, _) => own.with_context(|| format!("cannot read {}", path.display()))?,
        };
        let text = decode(&bytes).with_context(|| path.display().to_string())?.replace("\r\n", "\n");
        Ok(Self { path, text })
    }

    /// Reads the TOML files of a folder, built in or the workspace's own, in order of name.
    pub fn read_folder(workspace: &Workspace, folder: &str) -> Result<Vec<Self>> {
        let names = toml_file_names(workspace, folder);
        if let Some(log) = workspace.read_log() {
            log.note_folder(folder, names.iter().cloned().collect());
        }
        names.iter().map(|name| Self::read(workspace, &format!("{folder}/{name}"))).collect()
    }

    /// Parses the file as TOML. Its `format` key is checked, and `T` need not declare it.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        parse_versioned(&self.text).with_context(|| self.path.display().to_string())
    }

    /// Names the file and the first line that has `value` in quotes or as its key: `pipelines/masks.toml, line 7`.
    /// It is for a mistake that is found after parsing.
    pub fn place_of(&self, value: &str) -> String {
        let path = self.path.display();
        match self.text.lines().position(|line| has_key_or_string(line, value)) {
            Some(index) => format!("{path}, line {}", index + 1),
            None => path.to_string(),
        }
    }
}

/// The names of a folder's TOML files that are not hidden.
fn toml_file_names(workspace: &Workspace, folder: &str) -> BTreeSet<String> {
    let mut paths: Vec<PathBuf> = built_in_files(folder).map(|file| file.path().to_owned()).collect();
    if let Ok(entries) = std::fs::read_dir(workspace.pipelines().join(folder)) {
        paths.extend(entries.flatten().map(|entry| entry.path()));
    }
    let names = paths.iter().filter_map(|path| path.file_name()?.to_str());
    names.filter(|name| name.to_lowercase().ends_with(".toml") && !name.starts_with('.')).map(String::from).collect()
}

fn has_key_or_string(line: &str, value: &str) -> bool {
    let is_comment = line.trim_start().starts_with('#');
    !is_comment && line.split(['"', '\'', '=']).any(|piece| piece.trim().eq_ignore_ascii_case(value))
}
