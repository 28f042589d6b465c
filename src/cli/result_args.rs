//! The flags of `score`, `report` and `set-aside`. The doc comments here are the text of `--help`.

use clap::error::ErrorKind;

use crate::commands::setting_aside::SetAsideSettings;
use crate::present::formats::BoardFormat;
use crate::present::per_reply::LineFormat;
use crate::score::shown::ShownNames;

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "What to show (the stored tables keep everything)")]
pub struct ShownArgs {
    /// Only these models, each with all its runs, or one run as MODEL@RUN
    #[arg(long = "model", alias = "models", value_name = "A,B", value_delimiter = ',')]
    models: Vec<String>,
    /// Only these tasks or suites
    #[arg(long = "task", alias = "tasks", value_name = "A,B", value_delimiter = ',')]
    tasks: Vec<String>,
    /// Only these items, as in year=2024,2025,area=civil; a name alone, as in year, gives a table by it
    #[arg(long = "slice", alias = "slices", value_name = "A,B", value_delimiter = ',')]
    slices: Vec<String>,
    /// Only these marks, as in all_pass,answer; the first ranks the models
    #[arg(long = "mark", aliases = ["marks", "metric", "metrics"], value_name = "A,B", value_delimiter = ',')]
    marks: Vec<String>,
}

impl From<ShownArgs> for ShownNames {
    fn from(ShownArgs { models, tasks, slices, marks }: ShownArgs) -> Self {
        Self { models, tasks, slices, marks }
    }
}

/// The format of `score --per-reply`.
pub fn line_format(format: BoardFormat) -> Result<LineFormat, clap::Error> {
    match format {
        BoardFormat::Text | BoardFormat::Csv => Ok(LineFormat::Csv),
        BoardFormat::Json => Ok(LineFormat::JsonLines),
        BoardFormat::Markdown | BoardFormat::Latex => {
            Err(clap::Error::raw(ErrorKind::ArgumentConflict, "--per-reply goes with --format csv or json\n"))
        }
    }
}

#[derive(Debug, clap::Args)]
pub struct SetAsideArgs {
    /// As a board names it, such as MODEL or MODEL@RUN [default: list the runs that are set aside]
    #[arg(value_name = "RUN")]
    names: Vec<String>,
    /// Only its replies to this task [default: all]
    #[arg(long, requires = "names")]
    task: Option<String>,
    /// Kept in the note, and shown wherever the run is said to be set aside
    #[arg(long, requires = "names")]
    reason: Option<String>,
}

impl From<SetAsideArgs> for SetAsideSettings {
    fn from(SetAsideArgs { names, task, reason }: SetAsideArgs) -> Self {
        Self { names, task, reason: reason.filter(|reason| !reason.trim().is_empty()) }
    }
}
