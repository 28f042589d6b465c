//! `verify`: a document's citations, and what is wrong with them.

use std::io::{Read, Seek, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use chrono::NaiveDate;
use serde_json::{Value, json};

use super::stages::{self, Outcome};
use crate::build::worker;
use crate::config::calibration::Calibration;
use crate::config::generated::Generated;
use crate::document::Format;
use crate::law::verdict::Verdict;
use crate::progress::{self, counted, printable};
use crate::results::verifier::calibration_board;
use crate::score::formats;
use crate::text::decode;
use crate::text::diff::word_diff;
use crate::verify::Law;
use crate::verify::findings::Finding;
use crate::workspace::Workspace;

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
    let (registry, statutes) = stages::law(workspace)?;
    Ok(Law::new(registry, statutes))
}

pub fn verify(workspace: &Workspace, settings: &VerifySettings, out: &mut impl Write) -> Result<Outcome> {
    let text = match settings.file.as_ref().filter(|path| *path != "-") {
        Some(path) => std::fs::File::open(path)
            .map_err(Into::into)
            .and_then(read_text)
            .with_context(|| path.display().to_string())?,
        None => read_text(std::io::stdin()).context("stdin")?,
    };
    let (law, calibration) = (law(workspace)?, Calibration::load(workspace)?);
    if law.statutes.prints().next().is_none() {
        progress::warn("the workspace has no statutes, so nothing can be checked; `add` or `fetch` them first");
    }
    let findings = law.verify(&text, settings.day);
    let confidence = |finding: &Finding| (calibration.confidence(finding.evidence) * 1000.0).floor() / 1000.0;
    if settings.is_json {
        let described = findings.iter().map(|finding| {
            let Finding { citation, start, end, evidence, wording, quotation, text } = finding;
            json!({"act": citation.act.id(), "unit": citation.unit, "verdict": evidence.verdict, "confidence": confidence(finding),
                   "start": start, "end": end, "wording": wording, "quotation": quotation, "text": text})
        });
        writeln!(out, "{}", json!({"on": settings.day, "findings": described.collect::<Value>()}))?;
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
    progress::note(format_args!(
        "{} as of {}: {faults} at fault, {unchecked} unchecked",
        counted(findings.len(), "citation"),
        settings.day
    ));
    Ok(Outcome::with_failures(if settings.is_strict { faults } else { 0 }))
}

fn read_text(input: impl Read) -> Result<String> {
    let mut bytes = Vec::new();
    input.take((MAX_FILE_MIB << 20) + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= MAX_FILE_MIB << 20, "larger than the limit of {MAX_FILE_MIB} MiB");
    if matches!(Format::of(&bytes), Format::Markup | Format::Other) {
        ensure!(!bytes.starts_with(b"{\\rtf"), "an RTF file; save it as DOCX or as text");
        return Ok(decode(&bytes)?.into_owned());
    }
    let mut copy = tempfile::tempfile().context("cannot create a temporary file")?;
    copy.write_all(&bytes)?;
    copy.rewind()?;
    worker::prose(copy)
}

pub fn calibrate(workspace: &Workspace, out: &mut impl Write) -> Result<()> {
    let calibration = crate::verify::calibration::calibrate(&law(workspace)?, Generated::load(workspace)?.seed);
    ensure!(calibration.boundary_cases.all > 0, "the workspace has no statutes to make cases from");
    calibration.save(workspace)?;
    formats::write(&[calibration_board(&calibration)], formats::Format::Text, out)
}
