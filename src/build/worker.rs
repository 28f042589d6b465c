//! Parses a document in a child process. pdf-extract panics on odd fonts and limits neither
//! nesting nor inflation; this way the worst that a file can do is earn a row in `problems`.

use std::fs::File;
use std::io::{Read, Seek, Write};
use std::process::{Command, Stdio};
use std::sync::OnceLock;
use std::time::Duration;

use anyhow::{Context, Result};
use serde::Serialize;
use wait_timeout::ChildExt;

use super::parse::parse;
use super::rejection::Rejection;
use crate::document::prose;

/// The hidden subcommand that runs `serve`.
pub const SUBCOMMAND: &str = "parse-document";
/// The longest statute print takes about 3 seconds and 150 MiB.
const DEADLINE: Duration = Duration::from_secs(120);
/// So that a small file that loops is given up soon.
const LEAST_CPU_SECONDS: u64 = 10;
const CPU_SECONDS_A_MIB: u64 = 30;
const MEMORY_MIB: u64 = 768;

/// The encoded `Parsed` for `document`, or why the child gave none.
pub fn run(document: File) -> Result<Result<Vec<u8>, String>> {
    in_child(document, &[])
}

/// The running text of any PDF or DOCX.
pub fn prose(document: File) -> Result<String> {
    let encoded = in_child(document, &["--prose"])?.map_err(anyhow::Error::msg)?;
    postcard::from_bytes::<Result<String, Rejection>>(&encoded)?
        .map_err(|rejection| anyhow::Error::msg(rejection.message))
}

fn in_child(document: File, flags: &[&str]) -> Result<Result<Vec<u8>, String>> {
    let mut output = tempfile::tempfile().context("cannot create a temporary file")?;
    let mut command = Command::new(std::env::current_exe()?);
    command.arg(SUBCOMMAND).args(flags).stdin(document).stdout(output.try_clone()?).stderr(Stdio::null());
    let mut child = command.spawn().context("cannot start the process that parses documents")?;
    let Some(status) = child.wait_timeout(DEADLINE)? else {
        child.kill()?;
        child.wait()?;
        return Ok(Err(format!("reading it took more than {} seconds", DEADLINE.as_secs())));
    };
    if !status.success() {
        return Ok(Err(format!(
            "reading it ended abruptly ({status}): it may nest too deep, loop, or need over {MEMORY_MIB} MiB"
        )));
    }
    let mut encoded = Vec::new();
    output.rewind()?;
    output.read_to_end(&mut encoded)?;
    Ok(Ok(encoded))
}

/// The child's side: a document on stdin, its encoded `Parsed` or prose on stdout.
pub fn serve(as_prose: bool) -> Result<()> {
    match as_prose {
        true => serve_with(|bytes| prose::read(bytes).map_err(|error| Rejection::unreadable(error.to_string()))),
        false => serve_with(parse),
    }
}

fn serve_with<T: Serialize>(parse: fn(&[u8]) -> Result<T, Rejection>) -> Result<()> {
    static PANIC: OnceLock<String> = OnceLock::new();
    let mut bytes = Vec::new();
    std::io::stdin().read_to_end(&mut bytes)?;
    limit_resources(LEAST_CPU_SECONDS + ((CPU_SECONDS_A_MIB * bytes.len() as u64) >> 20))?;
    std::panic::set_hook(Box::new(|panic| {
        PANIC.get_or_init(|| panic.payload_as_str().unwrap_or_default().chars().take(200).collect());
    }));
    let parsed = std::panic::catch_unwind(|| parse(&bytes)).unwrap_or_else(|_| {
        let reason = PANIC.get().map_or("", String::as_str);
        Err(Rejection::unreadable(format!("damaged, or made in a way that the reader cannot follow: {reason}")))
    });
    let mut stdout = std::io::stdout().lock();
    stdout.write_all(&postcard::to_stdvec(&parsed)?)?;
    Ok(stdout.flush()?)
}

/// The limit on processor time also ends a child whose parent was killed.
#[cfg(unix)]
fn limit_resources(cpu_seconds: u64) -> Result<()> {
    use rlimit::Resource;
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
