//! Parses documents in a child process. pdf-extract panics on odd fonts and limits neither nesting
//! nor inflation, and a little HTML or XML can unfold into gigabytes. This way the worst that a file
//! can do is earn a row in `problems`.

use std::ffi::OsString;
use std::fs::File;
use std::io::{Read, Write};
use std::ops::Range;
use std::panic::UnwindSafe;
use std::path::PathBuf;
use std::process::{Command, ExitStatus, Stdio};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use wait_timeout::ChildExt;

use super::document::prose::{self, Prose};
use super::parse::parse;
use super::parse_text::{self, ParsedText};
use super::rejection::Rejection;

/// The hidden subcommand that runs `serve`.
pub const SUBCOMMAND: &str = "parse-document";
/// The longest statute print takes about 3 seconds and 150 MiB.
const DEADLINE: Duration = Duration::from_secs(120);
/// So that a small file that loops is given up soon.
const LEAST_CPU_SECONDS: u64 = 10;
const CPU_SECONDS_A_MIB: u64 = 30;
const MEMORY_MIB: u64 = 768;
/// What the parent takes in from one child.
const MOST_OUTPUT_MIB: u64 = 96;

/// The program and first arguments that start the command again, where it is not the running executable.
static LAUNCHER: OnceLock<(OsString, Vec<OsString>)> = OnceLock::new();

/// What a child does with its stdin.
#[derive(Debug, Clone, Copy)]
pub enum Work {
    /// Gives what a PDF or DOCX holds.
    Document,
    /// Gives the running text of a PDF or DOCX.
    Prose,
    /// Takes a list of `TextFile`s, and gives what each holds.
    Texts,
    /// Takes a `RowRange`, and gives the rulings in it.
    Rows,
}

/// A stored document that is text.
#[derive(Debug, Serialize, Deserialize)]
pub struct TextFile {
    pub path: PathBuf,
    pub bytes: u64,
    pub is_named_as_ruling: bool,
}

/// Some rows of a stored JuDDGES file, within one row group.
#[derive(Debug, Serialize, Deserialize)]
pub struct RowRange {
    pub path: PathBuf,
    pub rows: Range<usize>,
}

/// Why a child gave no result.
#[derive(Debug, thiserror::Error)]
pub enum WorkerError {
    /// The machine's fault, which every other document would meet too.
    #[error("cannot run the process that parses documents: {0}")]
    System(#[from] std::io::Error),
    #[error("reading it took more than {} seconds", DEADLINE.as_secs())]
    TooSlow,
    #[error("reading it ended abruptly ({0}): it may nest too deep, loop, or need over {MEMORY_MIB} MiB")]
    Crashed(ExitStatus),
    #[error("it unfolds to more than the limit of {MOST_OUTPUT_MIB} MiB")]
    TooMuchOutput,
    #[error("the parser's output could not be read: {0}")]
    Garbled(#[from] postcard::Error),
}

/// The encoded `Parsed` for a PDF or DOCX.
pub fn document(file: File) -> Result<Vec<u8>, WorkerError> {
    in_child(&[], file.into(), &[])
}

/// The running text of any PDF or DOCX.
pub fn prose(document: File) -> Result<Prose> {
    let prose: Result<Prose, Rejection> = decoded(&in_child(&["--prose"], document.into(), &[])?)?;
    prose.map_err(|rejection| anyhow::Error::msg(rejection.message))
}

/// What each file holds. They share one child, as starting it takes longer than parsing a ruling.
pub fn texts(files: &[TextFile]) -> Result<Vec<ParsedText>, WorkerError> {
    decoded(&in_child(&["--texts"], Stdio::piped(), &postcard::to_stdvec(files)?)?)
}

pub fn rows(range: &RowRange) -> Result<ParsedText, WorkerError> {
    decoded(&in_child(&["--rows"], Stdio::piped(), &postcard::to_stdvec(range)?)?)
}

fn decoded<T: DeserializeOwned>(output: &[u8]) -> Result<T, WorkerError> {
    Ok(postcard::from_bytes(output)?)
}

/// Has children started by this program with these first arguments. Only the first call counts.
pub fn launch_with(program: OsString, arguments: Vec<OsString>) {
    LAUNCHER.get_or_init(|| (program, arguments));
}

fn own_command() -> std::io::Result<Command> {
    let Some((program, arguments)) = LAUNCHER.get() else { return Ok(Command::new(std::env::current_exe()?)) };
    let mut command = Command::new(program);
    command.args(arguments);
    Ok(command)
}

/// Runs a child to its end, and returns its stdout. `input` is written to `stdin` if that is a pipe.
fn in_child(flags: &[&str], stdin: Stdio, input: &[u8]) -> Result<Vec<u8>, WorkerError> {
    let mut command = own_command()?;
    command.arg(SUBCOMMAND).args(flags).stdin(stdin).stdout(Stdio::piped()).stderr(Stdio::null());
    // Otherwise the allocator would take 1 GiB before the child has set its limit on memory.
    command.env("MIMALLOC_ARENA_EAGER_COMMIT", "0");
    let mut child = command.spawn()?;
    let pipe_in = child.stdin.take();
    let pipe_out = child.stdout.take().expect("stdout is a pipe");
    let most_bytes = MOST_OUTPUT_MIB << 20;
    let mut output = Vec::new();
    let status = std::thread::scope(|scope| {
        // A pipe breaks only when the child has ended, and its status tells why.
        scope.spawn(|| {
            if let Some(mut pipe) = pipe_in {
                let _ = pipe.write_all(input);
            }
            let _ = pipe_out.take(most_bytes + 1).read_to_end(&mut output);
        });
        let status = child.wait_timeout(DEADLINE);
        if !matches!(status, Ok(Some(_))) {
            child.kill()?;
            child.wait()?;
        }
        status
    })?;
    match status {
        None => Err(WorkerError::TooSlow),
        Some(_) if output.len() as u64 > most_bytes => Err(WorkerError::TooMuchOutput),
        Some(status) if !status.success() => Err(WorkerError::Crashed(status)),
        Some(_) => Ok(output),
    }
}

/// The child's side: its input on stdin, and the encoded result on stdout.
pub fn serve(work: Work) -> Result<()> {
    let mut input = Vec::new();
    std::io::stdin().read_to_end(&mut input)?;
    let output = match work {
        Work::Document => {
            limit_resources(input.len() as u64)?;
            postcard::to_stdvec(&without_panic(|| parse(&input)))?
        }
        Work::Prose => {
            limit_resources(input.len() as u64)?;
            let read = || prose::read(&input).map_err(|error| Rejection::unreadable(error.to_string()));
            postcard::to_stdvec(&without_panic(read))?
        }
        Work::Texts => postcard::to_stdvec(&parse_texts(&postcard::from_bytes::<Vec<TextFile>>(&input)?)?)?,
        Work::Rows => {
            let RowRange { path, rows } = postcard::from_bytes(&input)?;
            limit_resources(MOST_OUTPUT_MIB << 20)?;
            postcard::to_stdvec(&without_panic(|| parse_text::parse_rows(&path, rows)))?
        }
    };
    let mut stdout = std::io::stdout().lock();
    stdout.write_all(&output)?;
    Ok(stdout.flush()?)
}

fn parse_texts(files: &[TextFile]) -> Result<Vec<ParsedText>> {
    // Several files get the time of one, since each is tried again alone if they fail together.
    let largest = files.iter().map(|file| file.bytes).max();
    limit_resources(largest.unwrap_or(0))?;
    let mut parsed = Vec::new();
    for file in files {
        let bytes = std::fs::read(&file.path).with_context(|| format!("cannot read {}", file.path.display()))?;
        parsed.push(without_panic(|| parse_text::parse(&bytes, file.is_named_as_ruling)));
    }
    Ok(parsed)
}

fn without_panic<T>(parse: impl FnOnce() -> Result<T, Rejection> + UnwindSafe) -> Result<T, Rejection> {
    static REASON: Mutex<String> = Mutex::new(String::new());
    let reason = || REASON.lock().unwrap_or_else(PoisonError::into_inner);
    std::panic::set_hook(Box::new(move |panic| {
        *reason() = panic.payload_as_str().unwrap_or_default().chars().take(200).collect();
    }));
    std::panic::catch_unwind(parse).unwrap_or_else(|_| {
        Err(Rejection::unreadable(format!("damaged, or made in a way that the reader cannot follow: {}", reason())))
    })
}

/// The limit on processor time also ends a child whose parent was killed.
#[cfg(unix)]
fn limit_resources(file_bytes: u64) -> Result<()> {
    use rlimit::Resource;
    let cpu_seconds = LEAST_CPU_SECONDS + ((CPU_SECONDS_A_MIB * file_bytes) >> 20);
    for (resource, wanted) in [
        (Resource::DATA, MEMORY_MIB << 20),
        (Resource::CPU, cpu_seconds.min(DEADLINE.as_secs() + 1)),
        (Resource::CORE, 0),
    ] {
        let (soft, hard) = resource.get()?;
        resource.set(wanted.min(soft), hard)?;
    }
    Ok(())
}

#[cfg(not(unix))]
fn limit_resources(_: u64) -> Result<()> {
    Ok(())
}
