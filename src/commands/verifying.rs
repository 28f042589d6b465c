//! `cite`, `show` and `verify`: the law's front door, opened on tables that are up to date.

use std::fs::File;
use std::io::{Read, Seek, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use chrono::NaiveDate;

use super::building::{is_empty, tables_for_look_up};
use crate::config::calibration::{load_calibration, save_calibration};
use crate::config::generated::GeneratedTaskSettings;
use crate::config::load_registry;
use crate::law::verify::calibration::Calibration;
use crate::law::verify::fitting;
use crate::library::{Law, Verification, ensure_text_fits};
use crate::read::document::prose::Prose;
use crate::read::document::unread;
use crate::read::worker;
use crate::tables::statute_files::StatuteFiles;
use crate::text::decode;
use crate::text::file_format::FileFormat;
use crate::workspace::Workspace;

/// A PDF or DOCX is mostly pictures and fonts, so the file has a higher limit than its text.
const MOST_FILE_MIB: u64 = 64;
const MOST_FILE_BYTES: u64 = MOST_FILE_MIB << 20;

/// The law without `calibration.toml`, which showing does not need. A workspace with no documents is refused.
pub fn law_to_show(workspace: &Workspace) -> Result<Law> {
    let files = tables_for_look_up(workspace)?.statute_files()?;
    Ok(Law::new(load_registry(workspace)?, Calibration::default(), Some(files)))
}

/// The law without `calibration.toml`, which citing does not need.
pub fn law_to_cite(workspace: &Workspace) -> Result<Law> {
    law_with_statutes_read(workspace, Calibration::default())
}

/// The statutes are read at once, so that a fault in a table is not reported as one in the user's text.
fn law_with_statutes_read(workspace: &Workspace, calibration: Calibration) -> Result<Law> {
    let files = statute_files_if_any(workspace)?;
    let law = Law::new(load_registry(workspace)?, calibration, files);
    law.corpus()?;
    Ok(law)
}

/// A workspace with no documents has no statutes, but citations can be read without them.
fn statute_files_if_any(workspace: &Workspace) -> Result<Option<StatuteFiles>> {
    if is_empty(workspace)? {
        return Ok(None);
    }
    Ok(Some(tables_for_look_up(workspace)?.statute_files()?))
}

/// Verifies a text, PDF or DOCX file, or without one stdin.
pub fn verify(workspace: &Workspace, file: Option<&Path>, day: NaiveDate) -> Result<Verification> {
    let input_name = || file.map_or("stdin".to_owned(), |path| path.display().to_string());
    let Prose { text, unread, .. } = read_input(file).with_context(input_name)?;
    for warning in unread::describe(&unread) {
        tracing::warn!("{}: {warning}", input_name());
    }
    let law = law_with_statutes_read(workspace, load_calibration(workspace)?)?;
    if law.corpus()?.statutes.prints().next().is_none() {
        tracing::warn!("the workspace has no statutes, so nothing can be checked; `add` or `fetch` them first");
    }
    law.verify(&text, day).with_context(input_name)
}

/// Fits the verifier's confidences on the workspace's statutes, and saves them.
pub fn calibrate(workspace: &Workspace) -> Result<Calibration> {
    // The old confidences are not read, so that this can replace a damaged file.
    let law = law_with_statutes_read(workspace, Calibration::default())?;
    let calibration = fitting::calibrate(law.corpus()?, GeneratedTaskSettings::load(workspace)?.seed);
    ensure!(calibration.boundary_cases.all > 0, "the workspace has no statutes to make cases from");
    save_calibration(workspace, &calibration)?;
    Ok(calibration)
}

fn read_input(file: Option<&Path>) -> Result<Prose> {
    match file {
        Some(path) => read_document(File::open(path)?),
        None => read_document(std::io::stdin()),
    }
}

fn read_document(input: impl Read) -> Result<Prose> {
    let mut bytes = Vec::new();
    input.take(MOST_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= MOST_FILE_BYTES, "larger than the limit of {MOST_FILE_MIB} MiB");
    let is_text = matches!(FileFormat::of(&bytes), FileFormat::Markup | FileFormat::Other);
    if is_text { decode_text(&bytes).map(Prose::from) } else { extract_text(bytes) }
}

fn decode_text(bytes: &[u8]) -> Result<String> {
    ensure!(!bytes.starts_with(b"{\\rtf"), "an RTF file; save it as DOCX or as text");
    ensure_text_fits(bytes.len())?;
    Ok(decode(bytes)?.into_owned())
}

/// A PDF or DOCX is read in a child process, which takes it as a file.
fn extract_text(bytes: Vec<u8>) -> Result<Prose> {
    let mut copy = tempfile::tempfile().context("cannot create a temporary file")?;
    copy.write_all(&bytes)?;
    copy.rewind()?;
    drop(bytes);
    let prose = worker::prose(copy)?;
    ensure_text_fits(prose.text.len())?;
    Ok(prose)
}
