//! What an import has done, and its reports of what it could not do.

use std::path::Path;

/// How many replies or grades an import stored, and how many lines and files it did not.
#[derive(Debug, Default)]
pub struct ImportCounts {
    pub new: usize,
    /// How many of the new replies record a request that failed.
    pub without_reply: usize,
    pub already_stored: usize,
    pub refused_lines: usize,
    pub failed_files: usize,
}

impl ImportCounts {
    pub(super) fn report_failed_file(&mut self, file: &Path, error: &anyhow::Error) {
        tracing::error!("{}: {error:#}", file.display());
        self.failed_files += 1;
    }
}
