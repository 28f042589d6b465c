//! Takes files and folders from disk into `raw/`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use walkdir::{DirEntry, WalkDir};

use crate::progress::Progress;
use crate::store::bundle::{self, Bundle, Framework};
use crate::store::documents::{DocumentWriter, Provenance, Stored};
use crate::workspace::Workspace;

/// The largest statute print has about 3 MiB, and CUAD's one file 40.
const MAX_FILE_MIB: u64 = 64;

#[derive(Debug, Default)]
pub struct Added {
    pub new: usize,
    pub already_stored: usize,
    pub restored: usize,
    pub withdrawn: usize,
    pub failed: usize,
}

/// A document's name and bytes.
type Named = (String, Vec<u8>);

/// With a `framework`, the files are that benchmark's.
pub fn add(workspace: &Workspace, paths: &[PathBuf], framework: Option<Framework>) -> Result<Added> {
    let own_folders: Vec<PathBuf> = [workspace.raw(), workspace.processed(), workspace.pipelines()]
        .iter()
        .filter_map(|it| it.canonicalize().ok())
        .collect();
    let is_wanted = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        let is_own =
            entry.file_type().is_dir() && entry.path().canonicalize().is_ok_and(|path| own_folders.contains(&path));
        // What file managers and Word leave beside documents.
        let is_litter = name.starts_with('.')
            || name.starts_with("~$")
            || ["Thumbs.db", "desktop.ini", "__MACOSX"].contains(&&*name);
        let is_passed_over = entry.depth() > 0 && (is_own || is_litter);
        if is_passed_over {
            tracing::info!("passed over {}", entry.path().display());
        }
        !is_passed_over
    };

    let (mut added, mut files, mut failures) = (Added::default(), Vec::new(), Vec::new());
    for path in paths {
        let found_before = files.len() + failures.len();
        for entry in WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_wanted) {
            match entry {
                Ok(entry) if entry.file_type().is_dir() => {}
                Ok(entry) => files.push(entry.into_path()),
                Err(error) => {
                    let reason = error.io_error().map_or_else(|| error.to_string(), ToString::to_string);
                    failures.push(format!("{}: {reason}", error.path().unwrap_or(path).display()));
                }
            }
        }
        if files.len() + failures.len() == found_before {
            tracing::warn!("{}: the folder holds no files", path.display());
        }
    }

    let mut writer = DocumentWriter::open(workspace)?;
    let documents: Box<dyn ExactSizeIterator<Item = (PathBuf, Result<Named>)>> = match framework {
        None => Box::new(files.into_iter().map(|path| {
            let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
            (path.clone(), read(&path).map(|bytes| (name, bytes)))
        })),
        Some(framework) => {
            let bundles = bundle::gather(framework, &files, read);
            failures.extend(
                (bundles.is_empty() && !files.is_empty()).then(|| format!("none of the files is one of {framework}'s")),
            );
            let named = |bundle: Bundle| Ok((format!("{framework}: {}", bundle.name), serde_json::to_vec(&bundle)?));
            Box::new(
                bundles
                    .into_iter()
                    .map(move |(path, bundle)| (path, bundle.and_then(named)))
                    .collect::<Vec<_>>()
                    .into_iter(),
            )
        }
    };
    let bar = Progress::new("adding", documents.len());
    for (path, document) in documents {
        match document.with_context(|| path.display().to_string()) {
            Ok((name, bytes)) => match writer.store(Provenance::file(&name), &bytes)? {
                Stored::New => added.new += 1,
                Stored::Already => added.already_stored += 1,
                Stored::Restored => added.restored += 1,
                Stored::Withdrawn => {
                    tracing::warn!("{}: it was withdrawn, and is not stored", path.display());
                    added.withdrawn += 1;
                }
            },
            Err(error) => failures.push(format!("{error:#}")),
        }
        bar.advance();
    }
    drop(bar);
    failures.iter().for_each(|message| tracing::error!("{message}"));
    Ok(Added { failed: failures.len(), ..added })
}

fn read(path: &Path) -> Result<Vec<u8>> {
    let metadata = path.metadata()?;
    ensure!(metadata.is_file(), "not a regular file");
    ensure!(metadata.len() <= MAX_FILE_MIB << 20, "larger than the limit of {MAX_FILE_MIB} MiB");
    Ok(std::fs::read(path)?)
}
