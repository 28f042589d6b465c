//! `exams.toml`: which day's law the questions are linked to.

use std::collections::BTreeMap;

use chrono::NaiveDate;
use serde::Deserialize;

use super::values::Day;
use crate::law::exam::ExamId;
use crate::text::keywords::{ParseError, keywords};

keywords! {
    pub enum LawDate {
        ExamDay = "exam_day",
        ListDay = "list_day",
    }
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ExamSettings {
    #[serde(default, rename = "format")]
    _format: u32,
    pub law_date: Option<LawDate>,
    #[serde(default)]
    list_dates: BTreeMap<Exams, Day>,
}

impl ExamSettings {
    pub fn list_date(&self, exam: ExamId) -> Option<NaiveDate> {
        [Exams::One(exam), Exams::OfYear(exam.year)].iter().find_map(|exams| Some(self.list_dates.get(exams)?.0))
    }
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
enum Exams {
    OfYear(i32),
    One(ExamId),
}

impl TryFrom<String> for Exams {
    type Error = ParseError;

    fn try_from(text: String) -> Result<Self, ParseError> {
        text.parse().map(Self::OfYear).or_else(|_| text.parse().map(Self::One))
    }
}
