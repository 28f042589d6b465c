//! `cite`, `show` and `verify`: the law's front door, opened on a law bundle or on tables that are up to date.

use std::fs::File;
use std::io::{Read, Seek, Write};
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use chrono::NaiveDate;

use super::building::{are_tables_stale, is_empty, tables_for_look_up};
use crate::config::calibration::{load_calibration, save_calibration};
use crate::config::generated::GeneratedTaskSettings;
use crate::config::load_registry;
use crate::law::verify::calibration::Calibration;
use crate::law::verify::rulings::HeldRuling;
use crate::law::verify::{fitting, real_fitting};
use crate::library::{Law, LawError, Verification, ensure_text_fits};
use crate::read::document::prose::Prose;
use crate::read::document::unread;
use crate::read::worker;
use crate::tables::publish::Tables;
use crate::text::file_format::FileFormat;
use crate::text::{decode, regex, seed_of};
use crate::workspace::Workspace;

/// A PDF or DOCX is mostly pictures and fonts, so the file has a higher limit than its text.
const MOST_FILE_MIB: u64 = 64;
const MOST_FILE_BYTES: u64 = MOST_FILE_MIB << 20;

/// For someone who has a law bundle and forgot to name it.
const BUNDLE_HINT: &str = "or give a bundle with -C FILE";

/// The law without `calibration.toml`, which showing does not need. A workspace with no documents is refused.
pub fn law_to_show(workspace: &Workspace) -> Result<Law> {
    if workspace.is_file() {
        return Ok(Law::open(workspace.root())?);
    }
    law_in(workspace, &tables_to_show(workspace)?)
}

pub(super) fn tables_to_show(workspace: &Workspace) -> Result<Tables> {
    // A mistyped name of a bundle must not become a new folder.
    ensure_exists(workspace)?;
    ensure!(
        !is_empty(workspace)?,
        "{} holds no documents; run `aplikant add PATH` or `aplikant fetch` first, {BUNDLE_HINT}",
        workspace.raw().display()
    );
    tables_for_look_up(workspace)
}

pub(super) fn law_in(workspace: &Workspace, tables: &Tables) -> Result<Law> {
    let law = Law::new(load_registry(workspace)?, Calibration::default(), Some(tables.statute_files()?));
    Ok(law.with_rulings(tables.ruling_file()))
}

fn ensure_exists(workspace: &Workspace) -> Result<()> {
    let root = workspace.root();
    ensure!(root.exists(), "{} does not exist; -C takes a workspace or a law bundle", root.display());
    Ok(())
}

/// The law as it is, never built first, and a warning if it may be out of date.
pub fn law_to_serve(workspace: &Workspace) -> Result<(Law, Option<String>)> {
    ensure_exists(workspace)?;
    let law = Law::open(workspace.root()).map_err(|error| match error {
        LawError::NoTables { .. } if !workspace.is_file() => anyhow!("{error}; {BUNDLE_HINT}"),
        _ => error.into(),
    })?;
    let doubt = match are_tables_stale(workspace) {
        Ok(false) => return Ok((law, None)),
        Ok(true) => "the tables are out of date, as the workspace or the program has changed".to_owned(),
        Err(error) => format!("the tables may be out of date, as the workspace cannot be read ({error:#})"),
    };
    Ok((law, Some(format!("{doubt}; run `aplikant build`, and start the server again"))))
}

/// A document with what the verifier found in it.
pub struct VerifiedDocument {
    pub text: String,
    /// How many pages or other parts could not be read, and a sentence for each reason.
    pub unread_parts: usize,
    pub warnings: Vec<String>,
    pub verification: Verification,
}

/// The law without `calibration.toml`, which citing does not need.
pub fn law_to_cite_once(workspace: &Workspace) -> Result<Law> {
    Ok(open_law(workspace, |_| Ok(Calibration::default()))?.reading_on_demand()?)
}

/// The same with the statutes read at once, so that a long job outlives any change to their files.
pub fn law_to_cite_often(workspace: &Workspace) -> Result<Law> {
    let law = open_law(workspace, |_| Ok(Calibration::default()))?;
    law.corpus()?;
    Ok(law)
}

fn open_law(workspace: &Workspace, calibration_of: fn(&Workspace) -> Result<Calibration>) -> Result<Law> {
    if workspace.is_file() { Ok(Law::open(workspace.root())?) } else { law_of(workspace, calibration_of(workspace)?) }
}

/// Names the user's text in an error, unless the fault is in a table.
pub fn blaming_input(error: LawError, input_name: &str) -> anyhow::Error {
    match error {
        LawError::Unreadable(_) => error.into(),
        _ => anyhow::Error::new(error).context(input_name.to_owned()),
    }
}

/// A workspace with no documents has no statutes, but citations can be read without them.
fn law_of(workspace: &Workspace, calibration: Calibration) -> Result<Law> {
    let (statutes, rulings) = if is_empty(workspace)? {
        (None, None)
    } else {
        let tables = tables_for_look_up(workspace)?;
        (Some(tables.statute_files()?), tables.ruling_file())
    };
    Ok(Law::new(load_registry(workspace)?, calibration, statutes).with_rulings(rulings))
}

/// Verifies a text, PDF or DOCX file, or without one stdin.
pub fn verify(workspace: &Workspace, file: Option<&Path>, day: NaiveDate) -> Result<VerifiedDocument> {
    let input_name = || file.map_or("stdin".to_owned(), |path| path.display().to_string());
    let Prose { text, page_starts, unread } = read_input(file).with_context(input_name)?;
    let warnings = unread::describe(&unread);
    for warning in &warnings {
        tracing::warn!("{}: {warning}", input_name());
    }
    let law = open_law(workspace, load_calibration)?.reading_on_demand()?;
    if let Err(absence) = ensure_exists(workspace) {
        tracing::warn!("{absence}");
    } else if !law.corpus()?.statutes.has_prints() {
        tracing::warn!(
            "the workspace has no statutes, or only acts as first published, so nothing can be checked; \
             `add` or `fetch` current texts first, {BUNDLE_HINT}"
        );
    }
    let mut verification = law.verify(&text, day).map_err(|error| blaming_input(error, &input_name()))?;
    verification.note_pages(|offset| {
        let started = &page_starts[..page_starts.partition_point(|start| start.offset <= offset)];
        started.last().map(|start| start.page)
    });
    Ok(VerifiedDocument { text, unread_parts: unread.len(), warnings, verification })
}

/// Fits the verifier's confidences on the workspace's statutes and rulings, and saves them.
pub fn calibrate(workspace: &Workspace) -> Result<Calibration> {
    // The old confidences are not read, so that this can replace a damaged file.
    let law = open_law(workspace, |_| Ok(Calibration::default()))?;
    let seed = GeneratedTaskSettings::load(workspace)?.seed;
    let mut calibration = fitting::calibrate(law.corpus()?, seed);
    ensure!(calibration.boundary_cases.all > 0, "the workspace has no statutes to make cases from");
    calibration.real = real_fitting::measure(law.corpus()?, &sample_of_rulings(workspace)?, seed);
    save_calibration(workspace, &calibration)?;
    Ok(calibration)
}

/// As many rulings as are measured, chosen by the hashes of their ids.
fn sample_of_rulings(workspace: &Workspace) -> Result<Vec<HeldRuling>> {
    let Some(file) = tables_for_look_up(workspace)?.ruling_file() else { return Ok(Vec::new()) };
    let mut ids: Vec<String> = file.signatures()?.into_iter().map(|ruling| ruling.id).collect();
    ids.sort_by_cached_key(|id| seed_of(id));
    file.rulings(ids.into_iter().take(real_fitting::MOST_RULINGS).collect())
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
    let text = decode(bytes)?;
    // Word can end lines with a carriage return alone. A line feed in its place keeps every offset.
    let with_feeds = |line_ends: &regex::Captures| match &line_ends[0] {
        fed if fed.ends_with('\n') => fed.to_owned(),
        returns => "\n".repeat(returns.len()),
    };
    Ok(regex!(r"\r+\n?").replace_all(&text, with_feeds).into_owned())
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
