//! The commands and their flags. The doc comments here are the text of `--help`.

use std::path::PathBuf;

use chrono::NaiveDate;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::error::ErrorKind;
use clap::{Parser, Subcommand};

use super::eval_args::EvalArgs;
use super::result_args::{SetAsideArgs, ShownArgs};
use super::search::SearchArgs;
use crate::commands::{FetchKind, FetchSettings};
use crate::config::sources::{RulingSelection, RulingSource};
use crate::config::values::Day;
use crate::export;
use crate::law::date::parse_date;
use crate::law::ruling::{CourtId, CourtLevel, RulingId};
use crate::library::names_ruling;
use crate::present::formats::BoardFormat;
use crate::read::worker;
use crate::store::bundle::Framework;
use crate::store::replies::{DEFAULT_RUN, checked_name};
use crate::tables::results::Profile;
use crate::text::keywords::ParseError;

/// A benchmark of what language models know of Polish law
#[derive(Debug, Parser)]
#[command(name = "aplikant", version, after_help = "Try it with no files: aplikant run sample")]
pub struct Args {
    /// The workspace, which holds pipelines/, raw/ and processed/; or, to look the law up, a law bundle's file
    #[arg(short = 'C', value_name = "PATH", default_value = ".", global = true)]
    pub workspace: PathBuf,
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Run the stages that a pipeline file names, skipping what is current
    #[command(after_help = "Example: aplikant run sample")]
    Run {
        /// A file in pipelines/, without its .toml
        #[arg(default_value = "baselines")]
        pipeline: String,
    },
    /// Write the default pipelines/ for editing; existing files are kept
    #[command(after_help = "Example: aplikant -C my-workspace init")]
    Init,
    /// Download what is new or changed from the Ministry, ISAP and the courts
    #[command(after_help = "Example: aplikant fetch rulings --from 2024-03-01 --to 2024-03-31 --max 200")]
    Fetch(FetchArgs),
    /// Show, by year and exam type, what the data set holds and why the rest is missing
    #[command(after_help = "Example: aplikant status")]
    Status,
    /// Remove a ruling or a document and all that was made from it, and keep it from coming back
    #[command(after_help = "Example: aplikant withdraw 155020000000503_I_C_001003_2011_Uz_2012-11-16_001")]
    Withdraw {
        /// A ruling's id or portal address, or a document's name or hash
        id: String,
        /// Kept in the note
        #[arg(long)]
        reason: Option<String>,
    },
    /// Store question sheets, keys, statutes and rulings in raw/
    #[command(after_help = "Example: aplikant add exams/ kodeks-cywilny.pdf")]
    Add {
        /// Files or folders
        #[arg(required = true, value_name = "PATH")]
        paths: Vec<PathBuf>,
        /// They are your own questions as CSV or XLSX (own), or another benchmark's: polishlawllm, legalbench or cuad
        #[arg(long)]
        format: Option<Framework>,
        /// They are corrected copies of typed files, and replace the stored ones of their names, which stay in raw/
        #[arg(long)]
        replace: bool,
        /// The one file replaces the stored document with this name or hash, such as a scan
        #[arg(long, value_name = "NAME")]
        in_place_of: Option<String>,
    },
    /// Turn raw/ into the tables of processed/
    #[command(after_help = "Example: aplikant build")]
    Build,
    /// List the data set's problems and the rows that break a rule; fail on any unacknowledged error
    #[command(after_help = "Example: aplikant check --since last-release")]
    Check {
        /// List, and fail on, only what is new since a release: its folder or version [default: the last exported]
        #[arg(long, value_name = "RELEASE")]
        since: Option<Option<PathBuf>>,
    },
    /// Print a provision's wording on a day, its source and how sure it is; or print a ruling
    #[command(after_help = "Example: aplikant show \"art. 118 k.c.\" --on 2025-06-30")]
    Show {
        /// Such as "art. 75^1 § 1 k.c." or "art. 187 § 1 DU/1964/93"; or a ruling's signature or id, such as "III CZP 12/24"
        #[arg(required = true)]
        citation: Vec<String>,
        /// The day, such as 2025-09-27 or 27.09.2025 [default: today]
        #[arg(long, value_name = "DATE", value_parser = parse_date)]
        on: Option<NaiveDate>,
        /// List all its wordings, each with its first day and amending act, as a word diff against the one before
        #[arg(long, conflicts_with = "on")]
        history: bool,
        /// Show what changed between two days, in the provision or in a whole act such as "k.c."
        #[arg(long, num_args = 2, value_name = "DATE", value_parser = parse_date, conflicts_with_all = ["on", "history"])]
        diff: Option<Vec<NaiveDate>>,
        /// List the held rulings that apply the provision, the most cited first
        #[arg(long, conflicts_with_all = ["on", "history", "diff"])]
        rulings: bool,
        /// List at most this many of them
        #[arg(long, value_name = "N", default_value_t = 20, requires = "rulings")]
        limit: usize,
        /// Print one line of JSON for each cited provision or ruling
        #[arg(long)]
        json: bool,
    },
    /// Find the provisions in force on a day by their words
    #[command(after_help = "Example: aplikant search \"przedawnienie roszczeń\" --on 2024-09-28")]
    Search(SearchArgs),
    /// List the provisions that the text on stdin cites
    #[command(after_help = "Example: aplikant cite < wyrok.txt")]
    Cite {
        /// Read JSON Lines of {text}, and write a line of {citations} for each
        #[arg(long)]
        jsonl: bool,
    },
    /// Check the provisions, quotations and rulings that a text cites
    #[command(after_help = "Example: aplikant verify pozew.docx --on 2025-06-30")]
    Verify {
        /// A text, DOCX or PDF file [default: stdin]
        file: Option<PathBuf>,
        /// The day whose law applies [default: today]
        #[arg(long, value_name = "DATE", value_parser = parse_date)]
        on: Option<NaiveDate>,
        /// Print {findings, rulings, other_sources} as one line of JSON
        #[arg(long)]
        json: bool,
        /// Print the document as a web page, with the findings marked in place
        #[arg(long, conflicts_with = "json")]
        html: bool,
        /// Exit 1 on a fault, a doubt, a page that was not read, or if every citation went unchecked
        #[arg(long)]
        strict: bool,
        /// Fit the confidences on this workspace's statutes and rulings, and write pipelines/calibration.toml
        #[arg(long, conflicts_with_all = ["file", "on", "json", "html", "strict"])]
        calibrate: bool,
    },
    /// Serve show, search, verify and cite to an assistant, by the Model Context Protocol on stdin and stdout
    #[command(after_help = "Example: aplikant -C /home/me/law.aplikant mcp\n\
        Put that command into the assistant's settings. It never builds, and writes nothing.")]
    Mcp,
    /// Show what is hidden of a ruling's reasoning for one article
    #[command(after_help = "Example: aplikant mask 155020000000503_I_C_001003_2011_Uz_2012-11-16_001 \"art. 6 k.c.\"")]
    Mask {
        /// A ruling's id or portal address, or an item's id
        ruling: String,
        /// Such as "art. 6 k.c." or "art. 730^1 DU/1964/296"; none after an item's id
        citation: Vec<String>,
        /// Print the masked text, the spans and the tier as JSON
        #[arg(long)]
        json: bool,
    },
    /// Accept, reject or mask more of each masked item that has no verdict
    #[command(
        after_help = "Example: aplikant review --tier strict\nEach verdict is stored at once, and the same command resumes."
    )]
    Review(super::review::ReviewArgs),
    /// Have a model answer a task's items, and store its replies in raw/
    #[command(after_help = "Example: aplikant eval --model openai/gpt-5.4-mini --year 2025 --budget 5\n\
        The same command resumes. It exits 1 while requests are left, except with --requests-out.")]
    Eval(Box<EvalArgs>),
    /// Store replies made elsewhere: records of {item_id, model, reply}, batch results, logs of lm-eval or Inspect, or another workspace's
    #[command(after_help = "Example: aplikant import replies/*.jsonl answers.csv ../other-workspace")]
    Import {
        /// JSON Lines, JSON, CSV, XLSX or .eval files, folders of them, or workspaces
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
        /// The files are people's grades of rubric answers, as CSV or XLSX
        #[arg(long)]
        grades: bool,
        /// The model of the lines that name none, and of a harness's log
        #[arg(long, value_name = "NAME", value_parser = checked_name)]
        model: Option<String>,
        /// Take only replies to this task [default: any]
        #[arg(long)]
        task: Option<String>,
        /// The run of the lines that name none
        #[arg(long, value_name = "NAME", default_value = DEFAULT_RUN, value_parser = checked_name)]
        run: String,
    },
    /// Score the stored replies and print the leaderboard
    #[command(
        after_help = "Example: aplikant score --task exams --slice year=2024,2025 --mark answer,basis --format latex"
    )]
    Score {
        #[command(flatten)]
        view: View,
        /// Score only the items that every run answered, or that these did
        #[arg(long, value_name = "A,B", num_args = 0.., value_delimiter = ',')]
        common: Option<Vec<String>>,
        /// Print each reply's answer, basis and quotation beside the gold, with its marks: as CSV, or as JSON Lines
        #[arg(long)]
        per_reply: bool,
        #[command(flatten)]
        shown: ShownArgs,
    },
    /// Leave a trial run out of the scores; its replies stay in raw/
    #[command(after_help = "Example: aplikant set-aside openai/gpt-5.4-mini@trial --reason \"the cap was too low\"")]
    SetAside(SetAsideArgs),
    /// Have a run that was set aside scored again
    #[command(after_help = "Example: aplikant bring-back openai/gpt-5.4-mini@trial")]
    BringBack {
        /// As `aplikant set-aside` lists it
        #[arg(required = true, value_name = "RUN")]
        names: Vec<String>,
    },
    /// Test whether two runs differ, on the items that both answered
    #[command(after_help = "Example: aplikant compare openai/gpt-5.4-mini openai/gpt-5.4-mini@shuffled")]
    Compare {
        /// A model, or MODEL@RUN
        #[arg(value_name = "A")]
        first: String,
        /// Another
        #[arg(value_name = "B")]
        second: String,
        /// Exit 1 if B is clearly worse than A, or lacks items that A has; a failed request is then a miss
        #[arg(long)]
        fail_if_worse: bool,
        /// Print only this task [default: all]
        #[arg(long)]
        task: Option<String>,
        #[command(flatten)]
        view: View,
    },
    /// Write the scores as a static site, and print the path of its first page
    #[command(after_help = "Example: aplikant report --out site")]
    Report {
        /// [default: processed/report]
        #[arg(long, value_name = "DIR")]
        out: Option<PathBuf>,
        #[command(flatten)]
        shown: ShownArgs,
    },
    /// Compute the text metrics for JSON Lines of {prediction, reference, corpus} on stdin
    #[command(after_help = "Example: aplikant metrics --corpora corpora/ < pairs.jsonl")]
    Metrics {
        /// How they are computed: default or reference
        #[arg(long, default_value = "default")]
        profile: Profile,
        /// Holds CORPUS.json, from article number to text; without it rouge_n_tfidf is null
        #[arg(long, value_name = "DIR")]
        corpora: Option<PathBuf>,
    },
    /// Write the data set as a release or as tasks for another harness, or the statutes as a law bundle
    #[command(after_help = "Example: aplikant export --format hf --out release --with-sources\n\
        Or one file that needs no workspace: aplikant export --format law --out law.aplikant")]
    Export(ExportArgs),
    /// List what was added, removed or changed between two releases or workspaces
    #[command(after_help = "Example: aplikant diff last-release release")]
    Diff {
        /// A release made with --format hf, or a built workspace
        old: PathBuf,
        /// Another
        new: PathBuf,
        /// Print a line of JSON for each difference
        #[arg(long)]
        json: bool,
    },
    /// Print a script that completes commands and flags in a shell
    #[command(after_help = "Example: aplikant completions bash > ~/.local/share/bash-completion/completions/aplikant")]
    Completions {
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
    #[command(name = worker::SUBCOMMAND, hide = true)]
    ParseDocument {
        #[arg(long)]
        prose: bool,
        #[arg(long, conflicts_with = "prose")]
        texts: bool,
        #[arg(long, conflicts_with_all = ["prose", "texts"])]
        rows: bool,
    },
}

impl Command {
    /// Whether it needs more than a law bundle holds.
    pub fn needs_workspace(&self) -> bool {
        match self {
            Self::Show { .. } => self.shows_rulings(),
            Self::Verify { calibrate, .. } => *calibrate,
            Self::Search(_) | Self::Cite { .. } | Self::Mcp => false,
            Self::Metrics { .. } | Self::Diff { .. } | Self::Completions { .. } | Self::ParseDocument { .. } => false,
            _ => true,
        }
    }

    pub fn shows_rulings(&self) -> bool {
        matches!(self, Self::Show { citation, rulings, .. } if *rulings || names_ruling(&citation.join(" ")))
    }
}

#[derive(Debug, clap::Args)]
pub struct ExportArgs {
    /// The kind of release
    #[arg(long, ignore_case = true, value_parser = PossibleValuesParser::new(export::ExportFormat::WORDS).try_map(|word| word.parse::<export::ExportFormat>()))]
    format: export::ExportFormat,
    /// The folder to write; for law, the file
    #[arg(long, value_name = "PATH")]
    out: PathBuf,
    /// Also the exams' and statutes' own files
    #[arg(long)]
    with_sources: bool,
    /// Also the models' replies and scores
    #[arg(long)]
    with_replies: bool,
    /// Also the rulings that are behind no item
    #[arg(long)]
    all_rulings: bool,
    /// For csv: semicolons and decimal commas, as a Polish Excel expects
    #[arg(long)]
    semicolons: bool,
    /// The release that CHANGES.md compares with: its folder or version [default: the last exported]
    #[arg(long, value_name = "RELEASE")]
    since: Option<PathBuf>,
    /// The earlier export of this version was only a trial, and this one takes its place
    #[arg(long)]
    redo: bool,
}

impl ExportArgs {
    /// Refuses a flag that the format has no use for.
    pub fn settings(self) -> Result<export::ExportSettings, clap::Error> {
        let Self { format, out, with_sources, with_replies, all_rulings, semicolons, since, redo } = self;
        let misplaced = [
            ("--with-sources", with_sources && !format.has_tables()),
            ("--with-replies", with_replies && !format.has_tables()),
            ("--all-rulings", all_rulings && !format.has_tables()),
            ("--since", since.is_some() && !format.has_tables()),
            ("--redo", redo && !format.has_tables()),
            ("--semicolons", semicolons && format != export::ExportFormat::Csv),
        ];
        if let Some((flag, _)) = misplaced.into_iter().find(|(_, is_misplaced)| *is_misplaced) {
            return Err(clap::Error::raw(
                ErrorKind::ArgumentConflict,
                format!("{flag} does not go with --format {format}\n"),
            ));
        }
        Ok(export::ExportSettings {
            format,
            folder: out,
            has_sources: with_sources,
            has_replies: with_replies,
            has_all_rulings: all_rulings,
            has_semicolons: semicolons,
            since,
            is_redo: redo,
        })
    }
}

#[derive(Debug, clap::Args)]
pub struct View {
    /// How the text metrics are computed: default or reference
    #[arg(long, default_value = "default")]
    pub profile: Profile,
    /// text, markdown, csv, json or latex
    #[arg(long, default_value = "text", value_parser = parse_format)]
    pub format: BoardFormat,
}

/// Also takes the usual file extensions.
fn parse_format(text: &str) -> Result<BoardFormat, ParseError> {
    match text.to_lowercase().as_str() {
        "md" => Ok(BoardFormat::Markdown),
        "tex" => Ok(BoardFormat::Latex),
        _ => text.parse(),
    }
}

#[derive(Debug, clap::Args)]
pub struct FetchArgs {
    /// exams, acts or rulings [default: all three]
    kind: Option<FetchKind>,
    /// portal, for the common courts, or saos, which also has the Supreme Court, the Tribunal and the KIO [default: portal]
    #[arg(long)]
    source: Option<RulingSource>,
    /// The first day of the rulings [default: as in pipelines/sources.toml]
    #[arg(long, value_name = "DATE", value_parser = parse_date)]
    from: Option<NaiveDate>,
    /// Their last day [default: today]
    #[arg(long, value_name = "DATE", value_parser = parse_date, requires = "from")]
    to: Option<NaiveDate>,
    /// Only this court, by its eight-digit id
    #[arg(long, value_name = "ID")]
    court: Option<CourtId>,
    /// Only this level: rejonowy, okręgowy or apelacyjny
    #[arg(long)]
    level: Option<CourtLevel>,
    /// At most this many rulings, counting those already held
    #[arg(long, value_name = "N")]
    max: Option<usize>,
    /// Also rulings that were published with no reasons
    #[arg(long)]
    without_reasons: bool,
    /// A ruling's id or address, on the portal, SAOS or CBOSA; may be repeated
    #[arg(long = "id", value_name = "RULING")]
    ids: Vec<RulingId>,
    /// Get exactly the documents of another workspace's raw/manifest, a folder or one file
    #[arg(long, value_name = "FILE", conflicts_with_all = ["kind", "source", "from", "court", "level", "max", "without_reasons", "ids"])]
    lock: Option<PathBuf>,
    /// List what would be downloaded, and store nothing
    #[arg(long)]
    dry_run: bool,
}

impl From<FetchArgs> for FetchSettings {
    fn from(args: FetchArgs) -> Self {
        let FetchArgs { kind, source, from, to, court, level, max, without_reasons, ids, lock, dry_run } = args;
        let kind =
            if kind.is_none() && (source.is_some() || !ids.is_empty()) { Some(FetchKind::Rulings) } else { kind };
        let ids = ids.iter().map(RulingId::to_string).collect();
        Self {
            kind,
            rulings: RulingSelection {
                source,
                from: from.map(Day),
                to: to.map(Day),
                court,
                level,
                max,
                without_reasons,
                ids,
            },
            lock,
            dry_run,
        }
    }
}
