//! Notes which files of `pipelines/` some work reads, so that its results can be told to be stale without a list of them.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use serde::{Deserialize, Serialize};

/// What was read in `pipelines/`, by path within it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct PipelineReads {
    /// The hash of each file's text; `None` for a file that could not be read.
    pub files: BTreeMap<String, Option<String>>,
    /// The names of the files in each folder that was listed.
    pub folders: BTreeMap<String, Vec<String>>,
}

/// Its clones all write to the same notes.
#[derive(Debug, Clone, Default)]
pub struct ReadLog(Arc<Mutex<PipelineReads>>);

impl ReadLog {
    pub fn note_file(&self, name: &str, hash: Option<String>) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).files.insert(name.to_owned(), hash);
    }

    pub fn note_folder(&self, name: &str, file_names: Vec<String>) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).folders.insert(name.to_owned(), file_names);
    }

    pub fn reads(&self) -> PipelineReads {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}
