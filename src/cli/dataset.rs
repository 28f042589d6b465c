//! Prints what `status`, `check` and `diff` say of a data set.

use std::collections::BTreeMap;
use std::io::Write;

use anyhow::Result;
use comfy_table::Table;
use comfy_table::presets::ASCII_MARKDOWN;

use crate::commands::check::CheckReport;
use crate::commands::outcome::further_counts;
use crate::commands::status::{DatasetStatus, ExamGap, ExamStatus};
use crate::export::diff::ReleaseDifference;
use crate::text::display::{counted, one_line, printable};

pub fn print_status(status: &DatasetStatus, out: &mut impl Write) -> Result<()> {
    let mut table = Table::new();
    table.load_style(ASCII_MARKDOWN).set_header(["year", "exam", "questions", "with text", "confirmed", "note"]);
    for (id, exam) in &status.exams {
        table.add_row([id.year.to_string(), id.exam_type.to_string()].into_iter().chain(exam_cells(exam)));
    }
    writeln!(out, "{table}\n")?;
    writeln!(
        out,
        "Statutes: {} of {}; {} with no print.",
        counted(status.prints, "print"),
        counted(status.acts, "act"),
        counted(status.acts_not_held, "cited act")
    )?;

    let mut by_level_name = BTreeMap::new();
    for (level, count) in &status.rulings_by_level {
        by_level_name.insert(level.map_or("level unknown".into(), |level| level.to_string()), count);
    }
    let levels: String = by_level_name.iter().map(|(level, count)| format!(", {count} {level}")).collect();
    writeln!(out, "Rulings: {}{levels}.", status.rulings_by_level.values().sum::<usize>())?;
    for document in &status.unread {
        writeln!(out, "Unread: {}: {}", one_line(&document.name), one_line(&document.reason))?;
    }
    Ok(out.flush()?)
}

/// The cells under `questions`, `with text`, `confirmed` and `note`.
fn exam_cells(exam: &ExamStatus) -> [String; 4] {
    match *exam {
        ExamStatus::Held { questions, with_text, confirmed, open_errors, is_supplied } => {
            let share = |count: usize| format!("{:.0}%", 100.0 * count as f64 / questions as f64);
            let mut notes = Vec::new();
            if open_errors > 0 {
                notes.push(counted(open_errors, "error"));
            }
            if is_supplied {
                notes.push("supplied as CSV".into());
            }
            [questions.to_string(), share(with_text), share(confirmed), notes.join("; ")]
        }
        ExamStatus::Missing { gap, may_be_unread } => {
            let cause = match gap {
                ExamGap::DatesDiffer => "the sheet and key state different dates",
                ExamGap::NoKey => "no key",
                ExamGap::NoSheet => "no sheet",
                ExamGap::NoPapers => "no sheet or key",
            };
            let hint = if may_be_unread { "; see the unread files" } else { "" };
            ["-".into(), "-".into(), "-".into(), format!("{cause}{hint}")]
        }
    }
}

/// Prints a line for each open problem, and then their counts on stderr.
pub fn print_check(report: &CheckReport, out: &mut impl Write) -> Result<()> {
    for problem in &report.open {
        writeln!(out, "{}: {}", problem.severity, one_line(&problem.to_string()))?;
    }
    out.flush()?;
    let errors = report.error_count();
    let warnings = report.open.len() - errors;
    let rest = further_counts([(report.acknowledged, "acknowledged")]);
    tracing::info!("checked: {}, {}{rest}", counted(errors, "error"), counted(warnings, "warning"));
    Ok(())
}

/// Prints each difference, and then their counts on stderr.
pub fn print_differences(differences: &[ReleaseDifference], is_json: bool, out: &mut impl Write) -> Result<()> {
    let mut counts = BTreeMap::<_, usize>::new();
    for difference in differences {
        if is_json {
            writeln!(out, "{}", serde_json::to_string(difference)?)?;
        } else {
            writeln!(out, "{}", printable(&difference.to_string()))?;
        }
        *counts.entry((difference.subject, difference.change)).or_default() += 1;
    }
    out.flush()?;
    let counts: Vec<String> =
        counts.iter().map(|((subject, change), count)| format!("{subject} {change}: {count}")).collect();
    if counts.is_empty() {
        tracing::info!("no differences");
    } else {
        tracing::info!("{}", counts.join("; "));
    }
    Ok(())
}
