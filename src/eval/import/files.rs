//! Finds the files to import, and reads them within a limit.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use walkdir::WalkDir;

use crate::store::{replies, segments};
use crate::text::file_format::FileFormat;
use crate::workspace::Workspace;

/// The most that is held in memory: a file, or a line of a larger one in JSON Lines.
const MAX_FILE_MIB: u64 = 128;
/// Reading this much shows whether an input is over the limit.
pub const BYTES_TO_READ: u64 = (MAX_FILE_MIB << 20) + 1;
/// What to import in place of a release, whose tables lack much of what is stored with a reply.
const INSTEAD_OF_RELEASE: &str = "import the workspace that has the replies, or a folder that holds its raw/";

/// The files that a path stands for: itself, the segments of a workspace or of its `raw/`, or any other folder's files.
pub fn files_in(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let segment_folders = [replies::folder(&Workspace::at(path)), path.join("replies")];
    let files = match segment_folders.iter().find(|folder| folder.is_dir()) {
        Some(folder) => segments::list(folder)?,
        None if is_release(path) => bail!("a release cannot be imported; {INSTEAD_OF_RELEASE}"),
        None => visible_files_under(path)?,
    };
    ensure!(!files.is_empty(), "it holds no replies");
    Ok(files)
}

/// Whether `export` wrote tables there. Its hidden listing is no guide, as a copy may lack it.
fn is_release(folder: &Path) -> bool {
    ["data", "manifest.jsonl", "SHA256SUMS"].iter().all(|name| folder.join(name).exists())
}

pub fn ensure_not_parquet(bytes: &[u8]) -> Result<()> {
    ensure!(
        FileFormat::of(bytes) != FileFormat::Parquet,
        "Parquet cannot be imported; {INSTEAD_OF_RELEASE}, or save a table of your own as JSON Lines"
    );
    Ok(())
}

fn visible_files_under(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter();
    let mut files = Vec::new();
    // Excel keeps a hidden `~$NAME` beside a workbook that is open.
    let is_hidden = |name: &str| name.starts_with('.') || name.starts_with("~$");
    for entry in entries.filter_entry(|entry| !is_hidden(&entry.file_name().to_string_lossy())) {
        let path = entry?.into_path();
        if !path.is_dir() {
            files.push(path);
        }
    }
    Ok(files)
}

/// Whether the file is too large to hold and is JSON Lines, as its first line shows.
pub fn is_large_json_lines(path: &Path) -> Result<bool> {
    // Opening a pipe here would take its first line.
    if check_size(path.metadata()?.len()).is_ok() {
        return Ok(false);
    }
    let mut first_line = Vec::new();
    BufReader::new(File::open(path)?).take(BYTES_TO_READ).read_until(b'\n', &mut first_line)?;
    let first_line = String::from_utf8_lossy(&first_line);
    let first_line = first_line.trim_matches(|character: char| character.is_whitespace() || character == '\u{feff}');
    Ok(first_line.starts_with('{') && first_line.ends_with('}'))
}

/// Reads a whole file, unless it is too large.
pub fn read_limited(path: &Path) -> Result<Vec<u8>> {
    let file = File::open(path)?;
    let stated_size = file.metadata()?.len();
    check_size(stated_size)?;
    let mut bytes = Vec::with_capacity(stated_size as usize);
    file.take(BYTES_TO_READ).read_to_end(&mut bytes)?;
    // A pipe has no size until it is read.
    check_size(bytes.len() as u64)?;
    Ok(bytes)
}

pub fn check_size(bytes: u64) -> Result<()> {
    ensure!(bytes <= MAX_FILE_MIB << 20, "larger than the limit of {MAX_FILE_MIB} MiB; split it");
    Ok(())
}

/// Drops the start of a UTF-8 letter from the end, where a writer that was killed may have stopped.
pub fn without_cut_letter(bytes: &[u8]) -> &[u8] {
    match std::str::from_utf8(bytes) {
        Err(error) if error.error_len().is_none() => &bytes[..error.valid_up_to()],
        _ => bytes,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_letter_cut_at_the_end_is_dropped() {
        assert_eq!(without_cut_letter(b"s\xc4"), b"s");
        assert_eq!(without_cut_letter(b"s\xb9d"), b"s\xb9d");
    }
}
