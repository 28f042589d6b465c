//! `errata.toml`: a maintainer's corrections, each with its reason.

use serde::Deserialize;

use super::values::{Reason, one_or_more};
use crate::law::exam::{ExamId, Letter};
use crate::tables::problems::Code;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Errata {
    #[serde(default, rename = "format")]
    _format: u32,
    #[serde(default, rename = "question")]
    pub questions: Vec<QuestionErratum>,
    #[serde(default, rename = "key")]
    pub keys: Vec<Choice>,
    #[serde(default, rename = "sheet")]
    pub sheets: Vec<Choice>,
    #[serde(default, rename = "problem")]
    pub problems: Vec<Acknowledgement>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct QuestionErratum {
    pub id: String,
    #[serde(default)]
    pub annul: bool,
    #[serde(default, deserialize_with = "one_or_more")]
    pub accept: Vec<Letter>,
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

/// Covers each problem with this code that agrees with whichever of the other two are given.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Acknowledgement {
    pub code: Code,
    pub document: Option<String>,
    pub record: Option<String>,
    pub reason: Reason,
}
