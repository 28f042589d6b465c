//! The command line: flags to settings, and results to stdout and an exit code. All printing is here.

mod args;
mod cite;
mod dataset;
mod eval_args;
mod json_lines;
mod logging;
mod mask;
mod masked_text;
mod result_args;
mod results;
mod review;
mod search;
mod show;
mod show_rulings;
mod stdout;
mod verify;

use std::ffi::OsString;
use std::io::{BufWriter, ErrorKind, Write};

use anyhow::{Result, bail};
use chrono::Utc;
use clap::{CommandFactory, Parser};

use self::args::{Args, Command, View};
use self::stdout::{NamedStdout, print_path};
use self::verify::VerifySettings;
use crate::commands::importing::{import_grades, import_replies};
use crate::commands::replacing::Replaced;
use crate::commands::{self, Outcome};
use crate::config;
use crate::config::setups::UnknownSetup;
use crate::eval::UnknownModel;
use crate::eval::import::ImportDefaults;
use crate::export::ExportFormat;
use crate::library::names_ruling;
use crate::mcp::{self, ServedLaw};
use crate::present::formats;
use crate::read::worker::{self, Work};
use crate::score::compare::CompareSettings;
use crate::text::display::{counted, one_line};
use crate::workspace::Workspace;

const SUCCESS: u8 = 0;
const FAILURE: u8 = 1;
const WRONG_USAGE: u8 = 2;

/// Returns the exit code. The first of `arguments` is the program's name.
pub fn main(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let Args { workspace, command } = Args::parse_from(arguments);
    logging::install();
    let mut out = BufWriter::new(NamedStdout);
    match run_and_flush(&Workspace::at(workspace), command, &mut out) {
        Ok(Outcome::Done) => SUCCESS,
        Ok(Outcome::Failed) => FAILURE,
        // The reader, such as `head`, has what it wanted.
        Err(error) if is_closed_pipe(&error) => SUCCESS,
        Err(error) => {
            report_error(&error);
            if error.is::<UnknownModel>() || error.is::<UnknownSetup>() { WRONG_USAGE } else { FAILURE }
        }
    }
}

fn run_and_flush(workspace: &Workspace, command: Command, out: &mut impl Write) -> Result<Outcome> {
    let outcome = run(workspace, command, out)?;
    match out.flush() {
        // A reader that has gone away must not turn a failure into success.
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(outcome),
        flushed => Ok(flushed.map(|()| outcome)?),
    }
}

fn today() -> chrono::NaiveDate {
    Utc::now().date_naive()
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<std::io::Error>().is_some_and(|error| error.kind() == ErrorKind::BrokenPipe)
}

/// An error takes one line, but a mistake in a TOML file is shown under the line that has it.
fn report_error(error: &anyhow::Error) {
    let message = format!("{error:#}");
    let excerpt = error.downcast_ref::<toml::de::Error>().map(ToString::to_string).unwrap_or_default();
    let Some((headline, rest)) = excerpt.split_once('\n') else { return tracing::error!("{message}") };
    tracing::error!("{}", message.replace(&excerpt, headline));
    for line in rest.lines() {
        tracing::info!("{line}");
    }
}

fn serve_law(workspace: &Workspace) -> Result<()> {
    let (law, warning) = commands::verifying::law_to_serve(workspace)?;
    if let Some(warning) = &warning {
        tracing::warn!("{warning}");
    }
    tracing::info!("serving the statutes of {} to an MCP client on stdin and stdout", workspace.root().display());
    mcp::serve(ServedLaw { law, warning, today })
}

fn run(workspace: &Workspace, command: Command, out: &mut impl Write) -> Result<Outcome> {
    if workspace.is_file() && command.needs_workspace() {
        let contents = match command.shows_rulings() {
            true => "no rulings",
            false => "only statutes, for show, search, cite, verify and mcp",
        };
        let file = workspace.root().display();
        bail!("{file} is a file, and this needs a workspace, which is a folder; a law bundle holds {contents}");
    }
    match command {
        Command::Run { pipeline } => {
            return commands::pipeline::run(workspace, &pipeline, |output| results::print_stage_output(output, out));
        }
        Command::Init => {
            for path in config::init(workspace)? {
                print_path(&path, out)?;
            }
        }
        Command::Fetch(args) => {
            let print_wanted = |url: &url::Url, name: &str| Ok(writeln!(out, "{url}\t{}", one_line(name))?);
            return commands::fetch(workspace, &args.into(), print_wanted);
        }
        Command::Status => dataset::print_status(&commands::status::status(workspace, today())?, out)?,
        Command::Withdraw { id, reason } => commands::withdraw::withdraw(workspace, &id, reason)?,
        Command::Add { paths, format, replace, in_place_of } => {
            let replaced = in_place_of.map(Replaced::Named).or(replace.then_some(Replaced::Namesakes));
            return commands::add::add(workspace, &paths, format, replaced.as_ref());
        }
        Command::Build => commands::building::build(workspace)?,
        Command::Check { since } => {
            let report = match since {
                Some(release) => commands::check::check_since(workspace, release.as_deref())?,
                None => commands::check::check(workspace)?,
            };
            dataset::print_check(&report, out)?;
            return Ok(report.outcome());
        }
        Command::Show { citation, rulings: true, limit, json, .. } => {
            show_rulings::print_case_law(workspace, &citation.join(" "), limit, json, out)?;
        }
        Command::Show { citation, history: false, diff: None, json, .. } if names_ruling(&citation.join(" ")) => {
            show_rulings::print_rulings(workspace, &citation.join(" "), json, out)?;
        }
        Command::Show { citation, on, history, diff, json, .. } => {
            let days = match diff.as_deref() {
                Some(&[first_day, second_day]) => show::ShownDays::Two(first_day, second_day),
                _ if history => show::ShownDays::All,
                _ => show::ShownDays::One(on.unwrap_or_else(today)),
            };
            return show::print_provisions(workspace, &citation.join(" "), days, json, out);
        }
        Command::Search(args) => return search::run(workspace, &args, today(), out),
        Command::Cite { jsonl: true } => return cite::answer_json_lines(workspace, out),
        Command::Cite { jsonl: false } => return cite::print_citations(workspace, out),
        Command::Mcp => serve_law(workspace)?,
        Command::Mask { ruling, citation, json } => {
            let article = Some(citation.join(" ")).filter(|typed| !typed.is_empty());
            return mask::run(workspace, &ruling, article.as_deref(), json, out);
        }
        Command::Review(args) => review::run(workspace, args, out)?,
        Command::Verify { calibrate: true, .. } => verify::print_new_calibration(workspace, out)?,
        Command::Verify { file, on, json, html, strict, .. } => {
            let day = on.unwrap_or_else(today);
            let settings = VerifySettings { file, day, is_json: json, is_html: html, is_strict: strict };
            return verify::print_findings(workspace, &settings, out);
        }
        Command::Eval(args) => {
            let is_json = args.json;
            let print = |output: commands::evaluating::EvalOutput| results::print_eval_output(output, is_json, out);
            return commands::evaluating::eval(workspace, &args.command(), print);
        }
        Command::Import { files, model, run, task, grades } => {
            let import = if grades { import_grades } else { import_replies };
            return import(workspace, &files, &ImportDefaults { run, model }, task.as_deref());
        }
        Command::Score { view: View { profile, format }, common, per_reply, shown } => {
            let settings = crate::score::ScoreSettings { profile, common };
            if per_reply {
                let format = result_args::line_format(format).unwrap_or_else(|error| error.exit());
                commands::results::score_per_reply(workspace, &settings, &shown.into(), format, out)?;
            } else {
                formats::write(&commands::results::score(workspace, &settings, &shown.into())?, format, out)?;
            }
        }
        Command::SetAside(args) => results::set_aside_or_list(workspace, &args.into(), out)?,
        Command::BringBack { names } => commands::setting_aside::bring_back(workspace, &names)?,
        Command::Compare { first, second, fail_if_worse, task, view: View { profile, format } } => {
            let settings = CompareSettings { names: [first, second], task, profile, is_gate: fail_if_worse };
            return results::print_comparison(&commands::results::compare(workspace, &settings)?, format, out);
        }
        Command::Report { out: folder, shown } => {
            print_path(&commands::results::report(workspace, folder.as_deref(), &shown.into())?, out)?;
        }
        Command::Metrics { profile, corpora } => {
            let failures = crate::score::metrics::stream(std::io::stdin(), out, corpora.as_deref(), profile)?;
            return Ok(Outcome::with_failures(failures));
        }
        Command::Export(args) => {
            let settings = args.settings().unwrap_or_else(|error| error.exit());
            if settings.format == ExportFormat::Law {
                let bundle = commands::releases::export_law(workspace, &settings.folder)?;
                write!(out, "law bundle {}: {} in ", bundle.version, counted(bundle.print_count, "statute print"))?;
            } else {
                let release = commands::releases::export(workspace, &settings)?;
                write!(out, "release {}: {} in ", release.version, counted(release.file_count, "file"))?;
            }
            print_path(&settings.folder, out)?;
        }
        Command::Diff { old, new, json } => {
            dataset::print_differences(&commands::releases::diff(&old, &new)?, json, out)?
        }
        Command::Completions { shell } => {
            // Written to memory first, as the generator panics on a closed pipe.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Args::command(), "aplikant", &mut script);
            out.write_all(&script)?;
        }
        Command::ParseDocument { prose: true, .. } => worker::serve(Work::Prose)?,
        Command::ParseDocument { texts: true, .. } => worker::serve(Work::Texts)?,
        Command::ParseDocument { rows: true, .. } => worker::serve(Work::Rows)?,
        Command::ParseDocument { .. } => worker::serve(Work::Document)?,
    }
    Ok(Outcome::Done)
}
