//! The parts of a document that gave no text, or not all of it.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct UnreadPart {
    /// Counted from 1. A DOCX has no pages.
    pub page: Option<u32>,
    pub reason: UnreadReason,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum UnreadReason {
    Picture,
    UnknownCharacters,
    Damaged,
    EmbeddedFile,
}

impl fmt::Display for UnreadReason {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Picture => "a scan or picture with no text layer",
            Self::UnknownCharacters => "a font that does not say what its characters are",
            Self::Damaged => "content that is damaged, or that the reader cannot follow",
            Self::EmbeddedFile => "an embedded file",
        })
    }
}

/// A sentence for each reason: `could not read all of pages 2–4, 7: a scan or picture with no text layer`.
pub fn describe(parts: &[UnreadPart]) -> Vec<String> {
    let mut pages_by_reason = BTreeMap::<UnreadReason, Vec<u32>>::new();
    for part in parts {
        pages_by_reason.entry(part.reason).or_default().extend(part.page);
    }
    let sentence = |(reason, pages): (_, Vec<u32>)| format!("could not read all of {}: {reason}", name_of(&pages));
    pages_by_reason.into_iter().map(sentence).collect()
}

fn name_of(pages: &[u32]) -> String {
    let runs = pages.chunk_by(|page, next| page + 1 == *next).map(|run| match run {
        [first, .., last] => format!("{first}–{last}"),
        _ => run[0].to_string(),
    });
    match pages {
        [] => "the document".to_owned(),
        [page] => format!("page {page}"),
        _ => format!("pages {}", runs.collect::<Vec<_>>().join(", ")),
    }
}
