//! Prints `verify`: a verdict on each citation of a document, or the verifier's reliability.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;
use chrono::NaiveDate;

use crate::commands::{self, Outcome};
use crate::library::{CitationFinding, CitationVerdict};
use crate::present::boards::verifier::calibration_board;
use crate::present::formats;
use crate::text::diff::word_diff;
use crate::text::display::{counted, printable};
use crate::workspace::Workspace;

#[derive(Debug)]
pub struct VerifySettings {
    /// The document. Without one, or if it is `-`, stdin is read.
    pub file: Option<PathBuf>,
    pub day: NaiveDate,
    pub is_json: bool,
    /// Whether a fault in the text fails the command.
    pub is_strict: bool,
}

pub fn print_findings(workspace: &Workspace, settings: &VerifySettings, out: &mut impl Write) -> Result<Outcome> {
    let file = settings.file.as_deref().filter(|path| path.as_os_str() != "-");
    let verification = commands::verifying::verify(workspace, file, settings.day)?;
    let findings = &verification.findings;
    if settings.is_json {
        // Each finding repeats its provision's text, so the JSON is streamed. A closed pipe must stay an I/O error.
        serde_json::to_writer(&mut *out, &verification).map_err(io::Error::from)?;
        writeln!(out)?;
    } else {
        for finding in findings {
            write!(out, "{}", printable(&describe(finding)))?;
        }
    }
    out.flush()?;

    let citations = counted(findings.len(), "citation");
    let faults = findings.iter().filter(|finding| finding.verdict.is_fault()).count();
    let unchecked = findings.iter().filter(|finding| finding.verdict == CitationVerdict::Unchecked).count();
    tracing::info!("{citations} as of {}: {faults} at fault, {unchecked} unchecked", verification.on);
    if settings.is_strict { Ok(Outcome::with_failures(faults)) } else { Ok(Outcome::Done) }
}

/// Fits the confidences on the workspace's statutes, and prints how far they can be trusted.
pub fn print_new_calibration(workspace: &Workspace, out: &mut impl Write) -> Result<()> {
    let calibration = commands::verifying::calibrate(workspace)?;
    formats::write(&[calibration_board(&calibration)], formats::BoardFormat::Text, out)
}

/// A line for the verdict, and under a false quotation three more.
fn describe(finding: &CitationFinding) -> String {
    let CitationFinding { verdict, confidence, citation, .. } = finding;
    let doubt = if finding.is_day_settled { "" } else { "  (no print settles that day)" };
    let mut lines = format!("{verdict:<12} {confidence:.3}  {citation}{doubt}\n");
    if *verdict == CitationVerdict::Misquoted
        && let Some(quotation) = &finding.quotation
        && let Some(text) = &finding.text
    {
        lines += &format!("    quoted:  {}\n", on_one_line(quotation));
        lines += &format!("    in law:  {}\n", on_one_line(text));
        lines += &format!("    changes: {}\n", word_diff(text, quotation));
    }
    lines
}

fn on_one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
