//! Prints `verify`: a verdict on each citation of a document, or the verifier's reliability.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;
use chrono::NaiveDate;

use crate::commands::verifying::VerifiedDocument;
use crate::commands::{self, Outcome};
use crate::present::formats;
use crate::present::verification::listing;
use crate::present::verification::page::VerifiedPage;
use crate::present::verification::record::record_boards;
use crate::present::verification::tally::{Tally, day_warnings};
use crate::workspace::Workspace;

#[derive(Debug)]
pub struct VerifySettings {
    /// The document. Without one, or if it is `-`, stdin is read.
    pub file: Option<PathBuf>,
    pub day: NaiveDate,
    pub is_json: bool,
    pub is_html: bool,
    /// Whether a text that does not [pass](Tally::passes) fails the command.
    pub is_strict: bool,
}

pub fn print_findings(workspace: &Workspace, settings: &VerifySettings, out: &mut impl Write) -> Result<Outcome> {
    let file = settings.file.as_deref().filter(|path| path.as_os_str() != "-");
    let VerifiedDocument { text, unread_parts, warnings, verification } =
        &commands::verifying::verify(workspace, file, settings.day)?;
    let tally = &Tally::of(verification, *unread_parts);
    if settings.is_json {
        // Each finding repeats its provision's text, so the JSON is streamed. A closed pipe must stay an I/O error.
        serde_json::to_writer(&mut *out, verification).map_err(io::Error::from)?;
        writeln!(out)?;
    } else if settings.is_html {
        let name = file.and_then(|path| path.file_name()).map_or("stdin".into(), |name| name.to_string_lossy());
        writeln!(out, "{}", VerifiedPage { name: &name, text, verification, tally, warnings }.render()?)?;
    } else {
        listing::write(verification, out)?;
    }
    out.flush()?;
    for warning in day_warnings(verification) {
        tracing::info!("{warning}");
    }
    tracing::info!("{tally}");
    Ok(if settings.is_strict && !tally.passes() { Outcome::Failed } else { Outcome::Done })
}

/// Fits the confidences on the workspace's statutes and rulings, and prints how far they can be trusted.
pub fn print_new_calibration(workspace: &Workspace, out: &mut impl Write) -> Result<()> {
    let calibration = commands::verifying::calibrate(workspace)?;
    formats::write(&record_boards(&calibration), formats::BoardFormat::Text, out)
}
