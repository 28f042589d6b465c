//! The flags of `eval`.

use std::num::NonZero;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use crate::commands::evaluating::EvalCommand;
use crate::config::models::ModelName;
use crate::config::setups::CLOSED;
use crate::config::values::{Amount, Rate};
use crate::eval::mask_reviewing::REVIEWED_TASK;
use crate::eval::settings::{AskingMode, EvalSettings, ItemFilter, ItemSelection, ModelOverrides, Program, Shard};
use crate::law::act::Area;
use crate::law::exam::ExamType;
use crate::store::replies::{DEFAULT_RUN, checked_name};
use crate::tables::dataset::Split;
use crate::tables::items::Tier;
use crate::task::{Dimension, kinds_for_help};
use crate::text::keywords::ParseError;

/// Keeps a shuffled run from taking the plain one's name.
const SHUFFLED_RUN: &str = "shuffled";
const PLAUSIBLE_YEARS: std::ops::Range<u16> = 1900..2200;

#[derive(Debug, clap::Args)]
pub struct EvalArgs {
    /// The provider is openai, anthropic, gemini, openrouter, vllm, llama.cpp, ollama, router, command or baseline
    #[arg(long, value_name = "PROVIDER/NAME", required_unless_present = "judge")]
    model: Option<ModelName>,
    /// The program of command/NAME. It reads a line of {item_id, task, prompt, law_date} and writes one of {reply}
    #[arg(long, value_name = "CMD", requires = "model", conflicts_with_all = ["base_url", "max_tokens", "temperature", "batch", "requests_out"])]
    command: Option<Program>,
    #[arg(long, default_value = "exams", default_value_if("review", "true", REVIEWED_TASK), help = kinds_for_help())]
    task: String,
    /// What the model is given: closed, oracle, retrieval, tools, or one of pipelines/setups.toml
    #[arg(long, value_name = "NAME", default_value = CLOSED)]
    setup: String,
    /// Keeps these replies apart from the model's others [default: default, shuffled, the set-up's name, or a program's build]
    #[arg(long, value_name = "NAME", value_parser = checked_name)]
    run: Option<String>,
    /// Show a prompt and estimate the cost; send and store nothing
    #[arg(long)]
    dry_run: bool,
    /// Print a summary as one line of JSON
    #[arg(long)]
    pub json: bool,
    /// Grades the answers to --task rubric; may be repeated. Without --model, it grades every stored answer
    #[arg(long, value_name = "PROVIDER/NAME")]
    judge: Vec<ModelName>,
    /// The judges' server [default: --base-url, if that is of the same provider]
    #[arg(long, value_name = "URL", requires = "judge")]
    judge_base_url: Option<String>,
    /// Have the model review the masked items instead, by quoting what gives each rule away
    #[arg(long, conflicts_with_all = ["judge", "run", "repeat", "shuffle_choices", "setup"])]
    review: bool,

    /// Only these years, such as 2024,2025 or 2022-2024
    #[arg(long, value_delimiter = ',', value_parser = parse_years, help_heading = "Items")]
    year: Vec<RangeInclusive<u16>>,
    /// Only these exams: adwokacka-radcowska, notarialna, komornicza
    #[arg(long, value_name = "TYPE", value_delimiter = ',', value_parser = parse_exam_type, help_heading = "Items")]
    exam_type: Vec<ExamType>,
    /// Only these areas of law, such as civil,labour
    #[arg(long, value_delimiter = ',', value_parser = parse_area, help_heading = "Items")]
    area: Vec<Area>,
    /// Only this split: dev or test
    #[arg(long, help_heading = "Items")]
    split: Option<Split>,
    /// Only this tier of the masked rulings: strict or loose
    #[arg(long, help_heading = "Items")]
    tier: Option<Tier>,
    /// Ask only this many items, the same ones for every model
    #[arg(long, value_name = "N", help_heading = "Items")]
    limit: Option<NonZero<usize>>,
    /// Have this many replies to each item
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=1000), help_heading = "Items")]
    repeat: u32,
    /// Show every option under another letter, to expose memorised letters
    #[arg(long, help_heading = "Items")]
    shuffle_choices: bool,
    /// The seed of --shuffle-choices and baseline/random
    #[arg(long, default_value_t = 0, help_heading = "Items")]
    seed: u64,
    /// Ask again for the items that did not fit the context
    #[arg(long, help_heading = "Items")]
    retry_too_long: bool,

    /// The server's address, such as http://localhost:8000/v1
    #[arg(long, value_name = "URL", help_heading = "Requests")]
    base_url: Option<String>,
    /// Requests in flight, in each shard [default: 8; 1 for llama.cpp, ollama and command]
    #[arg(long, value_name = "N", help_heading = "Requests")]
    concurrency: Option<NonZero<u16>>,
    /// Such as 600/min or 10/s, for all shards together; a bare number is per minute
    #[arg(long, help_heading = "Requests")]
    rate: Option<Rate>,
    /// The longest wait for one reply [default: as in pipelines/providers.toml]
    #[arg(long, value_name = "SECONDS", help_heading = "Requests")]
    timeout: Option<Amount>,
    /// Stop asking at this cost, earlier attempts and all shards included; the last replies may pass it
    #[arg(long, value_name = "USD", help_heading = "Requests")]
    budget: Option<Amount>,
    /// The cap on a reply, thinking included [default: as in pipelines/]
    #[arg(long, value_name = "N", help_heading = "Requests")]
    max_tokens: Option<NonZero<u32>>,
    /// [default: as in pipelines/models.toml, or else none is sent]
    #[arg(long, value_name = "T", help_heading = "Requests")]
    temperature: Option<Amount>,

    /// Use OpenAI's or Anthropic's batch API, and wait for the results
    #[arg(long, help_heading = "Batch jobs")]
    batch: bool,
    /// Submit, or collect what has ended, and do not wait; it exits 1 until all is collected
    #[arg(long, requires = "batch", help_heading = "Batch jobs")]
    no_wait: bool,
    /// Give up this run's open batches, whose requests are then paid for again
    #[arg(long, requires = "batch", help_heading = "Batch jobs")]
    forget_batches: bool,
    /// Write the requests for `vllm run-batch`; `import` reads its output
    #[arg(long, value_name = "FILE", conflicts_with = "batch", help_heading = "Batch jobs")]
    requests_out: Option<PathBuf>,
    /// Take part I (from 0) of N; `slurm` takes both from the job array
    #[arg(long, value_name = "I/N", help_heading = "Batch jobs")]
    shard: Option<Shard>,
}

/// Reads `2024`, `2022-2024` or `2022..2024`.
fn parse_years(text: &str) -> Result<RangeInclusive<u16>, ParseError> {
    let (first, last) = text.split_once(['-', '–']).or(text.split_once("..")).unwrap_or((text, text));
    let year = |text: &str| text.trim().parse().ok().filter(|year| PLAUSIBLE_YEARS.contains(year));
    match (year(first), year(last)) {
        (Some(first), Some(last)) if first <= last => Ok(first..=last),
        _ => Err(ParseError::new(text, "a year or a range such as 2022-2024")),
    }
}

/// Also takes a profession in any grammatical form, such as `radcowski`.
fn parse_exam_type(text: &str) -> Result<ExamType, ParseError> {
    ExamType::named_in(text).next().map_or_else(|| text.parse(), Ok)
}

fn parse_area(text: &str) -> Result<Area, ParseError> {
    text.trim().replace(['-', ' '], "_").parse()
}

/// `None` if the flag was not given.
fn filter(dimension: Dimension, values: impl IntoIterator<Item = impl ToString>) -> Option<ItemFilter> {
    let values: Vec<String> = values.into_iter().map(|value| value.to_string()).collect();
    if values.is_empty() { None } else { Some(ItemFilter { dimension, values }) }
}

impl EvalArgs {
    pub fn command(self) -> EvalCommand {
        let settings = self.settings();
        let Self { model, task, judge, judge_base_url, dry_run, review, .. } = self;
        EvalCommand {
            task,
            settings,
            asks_model: model.is_some(),
            judges: judge,
            judge_base_url,
            is_dry_run: dry_run,
            is_review: review,
        }
    }

    fn settings(&self) -> EvalSettings {
        let setup = self.setup.trim().to_lowercase();
        let default_run = match (setup == CLOSED, self.shuffle_choices) {
            (true, false) => DEFAULT_RUN.to_owned(),
            (true, true) => SHUFFLED_RUN.to_owned(),
            (false, false) => setup.clone(),
            (false, true) => format!("{setup}-{SHUFFLED_RUN}"),
        };
        let default_run = match &self.command {
            Some(program) => program.run_name(&default_run),
            None => default_run,
        };
        let filters = [
            filter(Dimension::YEAR, self.year.iter().cloned().flatten()),
            filter(Dimension::EXAM_TYPE, &self.exam_type),
            filter(Dimension::AREA, &self.area),
            filter(Dimension::SPLIT, self.split),
            filter(Dimension::TIER, self.tier),
        ];
        EvalSettings {
            // Without `--model`, clap requires a judge.
            model: self.model.clone().unwrap_or_else(|| self.judge[0].clone()),
            judged: None,
            run: self.run.clone().unwrap_or(default_run),
            setup,
            selection: ItemSelection {
                filters: filters.into_iter().flatten().collect(),
                limit: self.limit.map(NonZero::get),
                repeats: self.repeat,
                shard: self.shard,
            },
            seed: self.seed,
            shuffles_choices: self.shuffle_choices,
            retries_too_long: self.retry_too_long,
            forgets_batches: self.forget_batches,
            overrides: ModelOverrides {
                base_url: self.base_url.clone(),
                max_tokens: self.max_tokens,
                temperature: self.temperature.map(|temperature| temperature.0),
                concurrency: self.concurrency,
                rate: self.rate,
                timeout_seconds: self.timeout,
            },
            program: self.command.clone(),
            budget: self.budget.map(|budget| budget.0),
            mode: match (&self.requests_out, self.batch) {
                (Some(path), _) => AskingMode::RequestsOut(path.clone()),
                (None, true) => AskingMode::Batch { waits: !self.no_wait },
                (None, false) => AskingMode::Live,
            },
        }
    }
}
