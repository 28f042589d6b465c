//! `add`: takes files and folders from disk into `raw/`.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use walkdir::{DirEntry, WalkDir};

use super::outcome::{Outcome, further_counts};
use super::replacing::{self, EarlierFiles, Replaced};
use crate::progress::Progress;
use crate::store::bundle::{self, BundleSource, Framework};
use crate::store::documents::{DocumentWriter, Provenance, StoringOutcome};
use crate::store::juddges::JuddgesFile;
use crate::text::causes::lines_about_files;
use crate::text::display::counted;
use crate::text::file_format::FileFormat;
use crate::workspace::Workspace;

/// The largest statute print has about 3 MiB, and CUAD's one file 40. JuDDGES' files have no limit.
const MAX_FILE_MIB: u64 = 64;
/// They are stored in Base64, which takes a third more, with their name.
const MAX_OWN_QUESTIONS_MIB: u64 = MAX_FILE_MIB * 3 / 4 - 1;
/// What file managers leave beside documents.
const LITTER: [&str; 3] = ["Thumbs.db", "desktop.ini", "__MACOSX"];

/// What becomes one stored document.
enum DocumentSource {
    File(PathBuf),
    Bundle(BundleSource),
}

/// What is handed to the store.
enum SourceContent {
    Bytes(Vec<u8>),
    /// A JuDDGES file, which is too large to hold.
    Rows(JuddgesFile),
}

/// A path that was not stored, and why.
struct Refusal {
    path: String,
    reason: String,
}

impl Refusal {
    fn new(path: &Path, reason: impl ToString) -> Self {
        Self { path: path.display().to_string(), reason: reason.to_string() }
    }

    /// A line for each, or for many with one cause.
    fn lines(refusals: &[Self]) -> Vec<String> {
        lines_about_files(refusals.iter().map(|refusal| (refusal.path.as_str(), refusal.reason.as_str())))
    }
}

#[derive(Default)]
struct AddedCounts {
    new: usize,
    already_stored: usize,
    restored: usize,
    replaced: usize,
    withdrawn: Vec<Refusal>,
}

/// With a `framework`, the files are that benchmark's. A file that cannot be read does not stop the others.
pub fn add(
    workspace: &Workspace,
    paths: &[PathBuf],
    framework: Option<Framework>,
    replaced: Option<&Replaced>,
) -> Result<Outcome> {
    let mut failures = Vec::new();
    let files = find_files(workspace, paths, &mut failures);
    let sources: Vec<DocumentSource> = match framework {
        None => files.into_iter().map(DocumentSource::File).collect(),
        Some(framework) => {
            let bundles = bundle::sources_in(framework, &files);
            if bundles.is_empty() && !files.is_empty() {
                failures.push(Refusal::new(&paths[0], format_args!("none of the files is one of {framework}'s")));
            }
            bundles.into_iter().map(DocumentSource::Bundle).collect()
        }
    };
    if let Some(Replaced::Named(_)) = replaced {
        ensure!(sources.len() <= 1, "--in-place-of takes one file, and {} were given", sources.len());
    }
    let counts = store_all(workspace, &sources, replaced, &mut failures)?;

    for line in Refusal::lines(&counts.withdrawn) {
        tracing::warn!("{line}");
    }
    for line in Refusal::lines(&failures) {
        tracing::error!("{line}");
    }
    let rest = further_counts([
        (counts.already_stored, "already stored"),
        (counts.restored, "restored"),
        (counts.replaced, "replaced"),
        (counts.withdrawn.len(), "withdrawn"),
        (failures.len(), "failed"),
    ]);
    tracing::info!("added {}{rest}", counted(counts.new, "document"));
    Ok(Outcome::with_failures(failures.len()))
}

/// The files that `paths` name or hold. A message for each that cannot be listed goes to `failures`.
fn find_files(workspace: &Workspace, paths: &[PathBuf], failures: &mut Vec<Refusal>) -> Vec<PathBuf> {
    let own_folders = [workspace.raw(), workspace.processed(), workspace.pipelines()];
    let own_folders: Vec<PathBuf> = own_folders.iter().filter_map(|folder| folder.canonicalize().ok()).collect();
    let mut files = Vec::new();
    for path in paths {
        let found_before = files.len() + failures.len();
        let entries = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
        for entry in entries.filter_entry(|entry| is_wanted(entry, &own_folders)) {
            match entry {
                Ok(entry) if entry.file_type().is_dir() => {}
                Ok(entry) => files.push(entry.into_path()),
                Err(error) => {
                    let reason = error.io_error().map_or_else(|| error.to_string(), ToString::to_string);
                    failures.push(Refusal::new(error.path().unwrap_or(path), reason));
                }
            }
        }
        if files.len() + failures.len() == found_before {
            tracing::warn!("{}: the folder holds no files", path.display());
        }
    }
    files
}

/// Within a folder, hidden files, Word's lock files and the workspace's own folders are passed over with a note.
fn is_wanted(entry: &DirEntry, own_folders: &[PathBuf]) -> bool {
    if entry.depth() == 0 {
        return true;
    }
    let name = entry.file_name().to_string_lossy();
    let is_litter = name.starts_with('.') || name.starts_with("~$") || LITTER.contains(&name.as_ref());
    let is_own_folder =
        entry.file_type().is_dir() && entry.path().canonicalize().is_ok_and(|path| own_folders.contains(&path));
    if is_litter || is_own_folder {
        tracing::info!("passed over {}", entry.path().display());
        return false;
    }
    true
}

fn store_all(
    workspace: &Workspace,
    sources: &[DocumentSource],
    replaced: Option<&Replaced>,
    failures: &mut Vec<Refusal>,
) -> Result<AddedCounts> {
    let earlier_files = EarlierFiles::read(workspace)?;
    let mut writer = DocumentWriter::open(workspace)?;
    let mut counts = AddedCounts::default();
    let progress = Progress::new("adding", sources.len());
    for source in sources {
        let stored = match (source.read(), replaced) {
            (Ok((name, content)), Some(replaced)) => {
                store_copy(workspace, &mut writer, replaced, &name, content, &mut counts)
            }
            (Ok((name, SourceContent::Bytes(bytes))), None) => {
                earlier_files.tell_of_replacing(source.path(), &name, &bytes);
                Ok(writer.store(Provenance::file(&name), &bytes)?)
            }
            (Ok((name, SourceContent::Rows(file))), None) => writer.store_rows(Provenance::file(&name), &file),
            (Err(error), _) => Err(error),
        };
        match stored {
            Ok(StoringOutcome::New) => counts.new += 1,
            Ok(StoringOutcome::Already) => counts.already_stored += 1,
            Ok(StoringOutcome::Restored) => counts.restored += 1,
            Ok(StoringOutcome::Withdrawn) => {
                counts.withdrawn.push(Refusal::new(source.path(), "it was withdrawn, and is not stored"));
            }
            Err(error) => failures.push(Refusal::new(source.path(), format_args!("{error:#}"))),
        }
        progress.advance();
    }
    Ok(counts)
}

/// Stores a corrected copy. One that cannot be read, or that would replace nothing, is not stored.
fn store_copy(
    workspace: &Workspace,
    writer: &mut DocumentWriter,
    replaced: &Replaced,
    name: &str,
    content: SourceContent,
    counts: &mut AddedCounts,
) -> Result<StoringOutcome> {
    let SourceContent::Bytes(bytes) = content else { bail!("a Parquet file can replace no document") };
    let replacement = replacing::find(workspace, replaced, name, &bytes)?;
    let stored = writer.store(Provenance { replaces: replacement.hashes(&bytes), ..Provenance::file(name) }, &bytes)?;
    if stored == StoringOutcome::Withdrawn {
        return Ok(stored);
    }
    if replacement.is_return {
        tracing::info!("{name} is in use again");
    }
    for entry in &replacement.retired {
        tracing::info!("{name} replaces {}, which stays in raw/", entry.label());
    }
    for warning in &replacement.warnings {
        tracing::warn!("{name}: {warning}");
    }
    counts.replaced += replacement.retired.len();
    Ok(stored)
}

impl DocumentSource {
    fn path(&self) -> &Path {
        match self {
            Self::File(path) => path,
            Self::Bundle(source) => &source.path,
        }
    }

    /// The document's name and content.
    fn read(&self) -> Result<(String, SourceContent)> {
        match self {
            Self::File(path) => {
                let name = path.file_name().unwrap_or_default().to_string_lossy();
                let is_parquet = path.is_file() && FileFormat::of_file(path)? == FileFormat::Parquet;
                let content = if is_parquet {
                    SourceContent::Rows(JuddgesFile::open(path)?)
                } else {
                    SourceContent::Bytes(read_file(path)?)
                };
                Ok((name.into_owned(), content))
            }
            Self::Bundle(source) => {
                let bundle = source.read(read_file)?;
                let bytes = serde_json::to_vec(&bundle)?;
                ensure_bundle_fits(bundle.framework, &bytes)?;
                Ok((format!("{}: {}", bundle.framework, bundle.name), SourceContent::Bytes(bytes)))
            }
        }
    }
}

/// A bundle is larger than its files, and a build would refuse it past the limit.
fn ensure_bundle_fits(framework: Framework, bundle: &[u8]) -> Result<()> {
    let limit = match framework {
        Framework::Own => format!("{MAX_OWN_QUESTIONS_MIB} MiB of own questions"),
        _ => format!("{MAX_FILE_MIB} MiB, once it is wrapped in JSON"),
    };
    ensure!(bundle.len() as u64 <= MAX_FILE_MIB << 20, "larger than the limit of {limit}");
    Ok(())
}

fn read_file(path: &Path) -> Result<Vec<u8>> {
    let metadata = path.metadata()?;
    ensure!(metadata.is_file(), "not a regular file");
    ensure!(metadata.len() <= MAX_FILE_MIB << 20, "larger than the limit of {MAX_FILE_MIB} MiB");
    Ok(std::fs::read(path)?)
}
