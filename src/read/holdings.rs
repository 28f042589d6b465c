//! What one file holds, told before any build: enough to see whether one file is a corrected copy of another.

use std::collections::BTreeSet;
use std::fmt;
use std::io::Write;

use anyhow::{Context, Result};

use super::parse::{DocumentContent, ParsedDocument};
use super::parse_text::TextContents;
use super::rejection::Rejection;
use super::worker::{self, TextFile, WorkerError};
use crate::law::exam::ExamId;
use crate::text::file_format::FileFormat;

/// One thing that a file holds.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Holding {
    Sheet(ExamId),
    Key(ExamId),
    /// With the name of their task.
    OwnQuestions(String),
    /// A statute, a ruling, or anything else that nobody types.
    Other,
}

impl fmt::Display for Holding {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Sheet(exam) => write!(formatter, "the sheet of {exam}"),
            Self::Key(exam) => write!(formatter, "the key of {exam}"),
            Self::OwnQuestions(task) => write!(formatter, "the questions of {task}"),
            Self::Other => formatter.write_str("neither a sheet, a key nor own questions"),
        }
    }
}

pub enum Holdings {
    Read(BTreeSet<Holding>),
    Unreadable(Rejection),
}

/// Parses the file in a child process, as a build would.
pub fn holdings_of(bytes: &[u8]) -> Result<Holdings> {
    let mut file = tempfile::NamedTempFile::new().context("cannot create a temporary file")?;
    file.write_all(bytes).context("cannot write a temporary file")?;
    let read = if FileFormat::of(bytes).is_text() {
        of_text(TextFile { path: file.path().to_owned(), bytes: bytes.len() as u64, is_named_as_ruling: false })
    } else {
        of_document(file.reopen()?)
    };
    match read {
        Ok(holdings) => Ok(holdings),
        Err(error @ WorkerError::System(_)) => Err(error.into()),
        Err(error) => Ok(Holdings::Unreadable(Rejection::unreadable(error))),
    }
}

fn of_text(file: TextFile) -> Result<Holdings, WorkerError> {
    Ok(match worker::texts(&[file])?.remove(0) {
        Ok((TextContents::Other(contents), _)) => of_contents(&contents),
        Ok((TextContents::Rulings(_), _)) => Holdings::Read(BTreeSet::from([Holding::Other])),
        Err(rejection) => Holdings::Unreadable(rejection),
    })
}

fn of_document(file: std::fs::File) -> Result<Holdings, WorkerError> {
    Ok(match postcard::from_bytes::<ParsedDocument>(&worker::document(file)?)? {
        Ok((contents, _)) => of_contents(&contents),
        Err(rejection) => Holdings::Unreadable(rejection),
    })
}

fn of_contents(contents: &[DocumentContent]) -> Holdings {
    let holding = |content: &DocumentContent| match content {
        DocumentContent::Sheet(sheet) => Some(Holding::Sheet(sheet.cover.id())),
        DocumentContent::Key(key) => Some(Holding::Key(key.cover.id())),
        DocumentContent::OwnQuestions(questions) => Some(Holding::OwnQuestions(questions.task.clone())),
        DocumentContent::Supplied => None,
        _ => Some(Holding::Other),
    };
    Holdings::Read(contents.iter().filter_map(holding).collect())
}
