//! Prints what `status`, `check` and `diff` say of a data set.

use std::collections::BTreeMap;
use std::io::Write;

use anyhow::Result;
use comfy_table::Table;
use comfy_table::presets::ASCII_MARKDOWN;

use crate::commands::check::{CheckReport, EarlierRelease};
use crate::commands::outcome::further_counts;
use crate::commands::replay_figures::ActReplayFigures;
use crate::commands::status::{DatasetStatus, ExamGap, ExamStatus};
use crate::export::diff::ReleaseDifference;
use crate::tables::problems::problem_lines;
use crate::text::causes::lines_about_files;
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
    for figures in &status.replays {
        writeln!(out, "{}", replay_summary(figures))?;
    }

    let mut by_level_name = BTreeMap::new();
    for (level, count) in &status.rulings_by_level {
        by_level_name.insert(level.map_or("level unknown".into(), |level| level.to_string()), count);
    }
    let levels: String = by_level_name.iter().map(|(level, count)| format!(", {count} {level}")).collect();
    writeln!(out, "Rulings: {}{levels}.", status.rulings_by_level.values().sum::<usize>())?;
    for line in lines_about_files(status.unread.iter().map(|document| (&*document.name, &*document.reason))) {
        writeln!(out, "Unread: {}", one_line(&line))?;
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
                notes.push("typed".into());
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

/// Prints a line for each open problem, and how each act's replay did. The counts go to stderr.
pub fn print_check(report: &CheckReport, out: &mut impl Write) -> Result<()> {
    for (severity, line) in problem_lines(&report.open) {
        writeln!(out, "{severity}: {}", one_line(&line))?;
    }
    for figures in &report.replays {
        writeln!(out, "{}", replay_summary(figures))?;
        print_missed_articles(figures, out)?;
    }
    out.flush()?;
    let errors = report.error_count();
    let warnings = report.open.len() - errors;
    let rest = further_counts([(report.acknowledged, "acknowledged")]);
    let counts = |errors, warnings| format!("{}, {}", counted(errors, "error"), counted(warnings, "warning"));
    match &report.since {
        None => tracing::info!("checked: {}{rest}", counts(errors, warnings)),
        Some(EarlierRelease { version, errors: old_errors, warnings: old_warnings }) => tracing::info!(
            "new since {version}: {}; older and not listed: {}{rest}",
            counts(errors, warnings),
            counts(*old_errors, *old_warnings)
        ),
    }
    Ok(())
}

/// Such as `Replay of Kodeks cywilny (DU/1964/93): reached 95 of 100 changed articles (95.0%); missed: 4 cut, 1 failed.`
fn replay_summary(ActReplayFigures { act, title, changed, missed }: &ActReplayFigures) -> String {
    let reached = changed - missed.len();
    let share = 100.0 * reached as f64 / *changed as f64;
    let mut counts = BTreeMap::<_, usize>::new();
    for (_, miss) in missed {
        *counts.entry(miss.cause).or_default() += 1;
    }
    let causes: Vec<String> = counts.iter().map(|(cause, count)| format!("{count} {cause}")).collect();
    let rest = if missed.is_empty() { String::new() } else { format!("; missed: {}", causes.join(", ")) };
    let changed = counted(*changed, "changed article");
    format!("Replay of {} ({act}): reached {reached} of {changed} ({share:.1}%){rest}.", one_line(title))
}

/// Prints a line for the articles that share a print, a cause and an amending act.
fn print_missed_articles(figures: &ActReplayFigures, out: &mut impl Write) -> Result<()> {
    let mut groups = BTreeMap::<_, Vec<&str>>::new();
    for (day, miss) in &figures.missed {
        groups.entry((day, miss.cause, &miss.amending_act)).or_default().push(miss.article.as_str());
    }
    for ((day, cause, amending_act), articles) in groups {
        let source = amending_act.as_ref().map(|act| format!(" ({act})")).unwrap_or_default();
        writeln!(out, "  print of {day}, {cause}{source}: art. {}", one_line(&articles.join(", ")))?;
    }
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
