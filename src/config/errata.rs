//! `errata.toml`: a maintainer's corrections, each with its reason.

use serde::Deserialize;

use super::values::{Reason, one_or_more};
use crate::law::exam::{ExamId, Letter};
use crate::tables::problems::Code;

/// The contents of `errata.toml`.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Errata {
    #[serde(default, rename = "question")]
    pub questions: Vec<QuestionErratum>,
    #[serde(default, rename = "key")]
    pub keys: Vec<Choice>,
    #[serde(default, rename = "sheet")]
    pub sheets: Vec<Choice>,
    #[serde(default, rename = "problem")]
    pub problems: Vec<Acknowledgement>,
}

/// A correction of one question's key.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct QuestionErratum {
    pub id: String,
    #[serde(default)]
    pub annul: bool,
    /// The letters that count as right besides the key's.
    #[serde(default, deserialize_with = "one_or_more")]
    pub accept: Vec<Letter>,
    /// The legal basis to use in place of the key's.
    pub basis: Option<String>,
    pub reason: Reason,
}

/// Which of an exam's keys, or sheets, to use.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Choice {
    pub exam: ExamId,
    /// A file name or the start of a hash.
    pub document: String,
    pub reason: Reason,
}

/// Accepts each problem that has this code, and this document and record where they are given.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Acknowledgement {
    pub code: Code,
    pub document: Option<String>,
    pub record: Option<String>,
    pub reason: Reason,
}
