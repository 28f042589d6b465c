//! `exams.toml`: which day's law the questions are linked to.

use std::collections::BTreeMap;

use chrono::NaiveDate;
use serde::Deserialize;

use super::values::Day;
use crate::law::exam::ExamId;
use crate::text::keywords::{ParseError, keywords};

keywords! {
    /// The day whose law an exam's questions are linked to.
    pub enum LawDate {
        ExamDay = "exam_day",
        /// The day on which the exam's list of acts was published.
        ListDay = "list_day",
    }
}

/// The contents of `exams.toml`.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ExamSettings {
    pub law_date: Option<LawDate>,
    #[serde(default)]
    list_dates: BTreeMap<ExamSelection, Day>,
}

impl ExamSettings {
    /// The day of an exam's list of acts. A date for the one exam wins over a date for its year.
    pub fn list_date(&self, exam: ExamId) -> Option<NaiveDate> {
        let own_date = self.list_dates.get(&ExamSelection::One(exam));
        let Day(date) = own_date.or_else(|| self.list_dates.get(&ExamSelection::OfYear(exam.year)))?;
        Some(*date)
    }
}

/// A key of `list_dates`: `2025` or `2025-notarialna`.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
enum ExamSelection {
    OfYear(i32),
    One(ExamId),
}

impl TryFrom<String> for ExamSelection {
    type Error = ParseError;

    fn try_from(text: String) -> Result<Self, ParseError> {
        match text.parse() {
            Ok(year) => Ok(Self::OfYear(year)),
            Err(_) => text.parse().map(Self::One),
        }
    }
}
