//! `verify`: a document's citations, and what is wrong with them.

use std::io::{Read, Seek, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use chrono::NaiveDate;
use serde_json::json;

use super::building;
use super::outcome::Outcome;
use crate::config::calibration::{load_calibration, save_calibration};
use crate::config::generated::Generated;
use crate::law::verdict::Verdict;
use crate::law::verify::Law;
use crate::law::verify::findings::Finding;
use crate::law::verify::limits::{Limits, ensure_text_fits};
use crate::present::boards::verifier::calibration_board;
use crate::present::formats;
use crate::read::worker;
use crate::text::decode;
use crate::text::diff::word_diff;
use crate::text::display::{counted, printable};
use crate::text::file_format::FileFormat;
use crate::workspace::Workspace;

/// A PDF or DOCX is mostly pictures and fonts, so its text has a limit of its own.
const MAX_FILE_MIB: u64 = 64;

#[derive(Debug)]
pub struct VerifySettings {
    /// Without one, stdin.
    pub file: Option<PathBuf>,
    pub day: NaiveDate,
    pub is_json: bool,
    /// Whether a fault in the text fails the command.
    pub is_strict: bool,
}

fn law(workspace: &Workspace) -> Result<Law> {
    let (registry, statutes) = building::law(workspace)?;
    Ok(Law::new(registry, statutes))
}

pub fn verify(workspace: &Workspace, settings: &VerifySettings, out: &mut impl Write) -> Result<Outcome> {
    let file = settings.file.as_ref().filter(|path| *path != "-");
    let input_name = || file.map_or("stdin".into(), |path| path.display().to_string());
    let text = match file {
        Some(path) => std::fs::File::open(path).map_err(Into::into).and_then(read_text),
        None => read_text(std::io::stdin()),
    };
    let text = text.with_context(input_name)?;
    let (law, calibration) = (law(workspace)?, load_calibration(workspace)?);
    if law.statutes.prints().next().is_none() {
        tracing::warn!("the workspace has no statutes, so nothing can be checked; `add` or `fetch` them first");
    }
    let findings = law.verify(&text, settings.day, Limits::OF_DOCUMENT).with_context(input_name)?;
    let confidence = |finding: &Finding| (calibration.confidence(finding.evidence) * 1000.0).floor() / 1000.0;
    if settings.is_json {
        // Each finding holds its provision's text, so they are written one by one.
        write!(out, r#"{{"findings":["#)?;
        for (index, finding) in findings.iter().enumerate() {
            let Finding { citation, start, end, evidence, wording, quotation, text } = finding;
            let described = json!({"act": citation.act.id(), "unit": citation.unit, "verdict": evidence.verdict, "confidence": confidence(finding),
                   "start": start, "end": end, "wording": wording, "quotation": quotation.as_deref(), "text": text});
            write!(out, "{}{described}", if index == 0 { "" } else { "," })?;
        }
        writeln!(out, r#"],"on":{}}}"#, json!(settings.day))?;
    } else {
        for finding in &findings {
            let unsure = if finding.evidence.is_sure { "" } else { "  (no print settles that day)" };
            let mut lines = format!(
                "{:<12} {:.3}  {}{unsure}\n",
                finding.evidence.verdict,
                confidence(finding),
                law.short_name(&finding.citation)
            );
            if let (Verdict::Misquoted, Some(quoted), Some(text)) =
                (finding.evidence.verdict, &finding.quotation, &finding.text)
            {
                let one_line = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
                lines += &format!(
                    "    quoted:  {}\n    in law:  {}\n    changes: {}\n",
                    one_line(quoted),
                    one_line(text),
                    word_diff(text, quoted)
                );
            }
            write!(out, "{}", printable(&lines))?;
        }
    }
    out.flush()?;
    let count = |holds: fn(Verdict) -> bool| findings.iter().filter(|finding| holds(finding.evidence.verdict)).count();
    let (faults, unchecked) = (count(Verdict::is_fault), count(|verdict| verdict == Verdict::Unchecked));
    tracing::info!(
        "{} as of {}: {faults} at fault, {unchecked} unchecked",
        counted(findings.len(), "citation"),
        settings.day
    );
    Ok(Outcome::with_failures(if settings.is_strict { faults } else { 0 }))
}

fn read_text(input: impl Read) -> Result<String> {
    let mut bytes = Vec::new();
    input.take((MAX_FILE_MIB << 20) + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= MAX_FILE_MIB << 20, "larger than the limit of {MAX_FILE_MIB} MiB");
    if matches!(FileFormat::of(&bytes), FileFormat::Markup | FileFormat::Other) {
        ensure!(!bytes.starts_with(b"{\\rtf"), "an RTF file; save it as DOCX or as text");
        ensure_text_fits(bytes.len())?;
        return Ok(decode(&bytes)?.into_owned());
    }
    let mut copy = tempfile::tempfile().context("cannot create a temporary file")?;
    copy.write_all(&bytes)?;
    copy.rewind()?;
    drop(bytes);
    let text = worker::prose(copy)?;
    ensure_text_fits(text.len())?;
    Ok(text)
}

pub fn calibrate(workspace: &Workspace, out: &mut impl Write) -> Result<()> {
    let calibration = crate::law::verify::fitting::calibrate(&law(workspace)?, Generated::load(workspace)?.seed);
    ensure!(calibration.boundary_cases.all > 0, "the workspace has no statutes to make cases from");
    save_calibration(workspace, &calibration)?;
    formats::write(&[calibration_board(&calibration)], formats::Format::Text, out)
}
