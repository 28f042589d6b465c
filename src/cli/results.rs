//! Prints what `eval`, `compare`, `set-aside` and a pipeline's stages give.

use std::io::Write;

use anyhow::Result;

use super::dataset::{print_check, print_status};
use super::stdout::print_path;
use crate::commands::Outcome;
use crate::commands::evaluating::EvalOutput;
use crate::commands::pipeline::StageOutput;
use crate::commands::setting_aside::{self, SetAsideSettings};
use crate::present::boards::flips::flips_board;
use crate::present::boards::paired::comparison_boards;
use crate::present::formats::{self, BoardFormat};
use crate::score::compare::RunComparison;
use crate::text::display::{counted, one_line, printable};
use crate::workspace::Workspace;

/// A run's summary goes to stdout only as JSON, since stderr has it in words.
pub fn print_eval_output(output: EvalOutput, is_json: bool, out: &mut impl Write) -> Result<()> {
    match output {
        EvalOutput::Preview(preview) if is_json => writeln!(out, "{}", serde_json::to_string(preview)?)?,
        EvalOutput::Preview(preview) => write!(out, "{}", printable(&preview.to_string()))?,
        EvalOutput::Summary(summary) if is_json => writeln!(out, "{}", serde_json::to_string(summary)?)?,
        EvalOutput::Summary(_) => {}
    }
    Ok(())
}

/// A gate's verdict goes to stderr, and decides the outcome even if nobody reads the boards to their end.
pub fn print_comparison(comparison: &RunComparison, format: BoardFormat, out: &mut impl Write) -> Result<Outcome> {
    let printed = print_comparison_boards(comparison, format, out).and_then(|()| Ok(out.flush()?));
    match &comparison.gate {
        Some(gate) if !gate.passed => {
            for reason in &gate.reasons {
                tracing::error!("{reason}");
            }
            return Ok(Outcome::Failed);
        }
        Some(_) => {
            let RunComparison { first, second, tasks, .. } = comparison;
            let items = counted(tasks.iter().map(|task| task.shared_items).sum(), "item");
            tracing::info!("passed: {second} is not clearly worse than {first} on {items}");
        }
        None => {}
    }
    printed.map(|()| Outcome::Done)
}

fn print_comparison_boards(comparison: &RunComparison, format: BoardFormat, out: &mut impl Write) -> Result<()> {
    if format == BoardFormat::Json {
        return Ok(writeln!(out, "{}", serde_json::to_string_pretty(comparison)?)?);
    }
    let mut boards: Vec<_> = comparison.tasks.iter().flat_map(comparison_boards).collect();
    if let Some(gate) = &comparison.gate {
        boards.extend(gate.tasks.iter().map(|task| flips_board(task, [&comparison.first, &comparison.second])));
    }
    formats::write(&boards, format, out)
}

/// With no run named, it lists those that are set aside.
pub fn set_aside_or_list(workspace: &Workspace, settings: &SetAsideSettings, out: &mut impl Write) -> Result<()> {
    if !settings.names.is_empty() {
        return setting_aside::set_aside(workspace, settings);
    }
    for run in setting_aside::list(workspace)? {
        writeln!(out, "{}", one_line(&run.to_string()))?;
    }
    Ok(())
}

pub fn print_stage_output(output: StageOutput, out: &mut impl Write) -> Result<()> {
    match output {
        StageOutput::Status(status) => print_status(status, out),
        StageOutput::Check(report) => print_check(report, out),
        StageOutput::Boards(boards) => formats::write(boards, BoardFormat::Text, out),
        StageOutput::Report(first_page) => {
            write!(out, "\nThe report: ")?;
            Ok(print_path(first_page, out)?)
        }
    }
}
