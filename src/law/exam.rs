//! What identifies an entrance exam, and the rules that all of them share.

use std::fmt;
use std::str::FromStr;

use chrono::{Datelike, NaiveDate};

use crate::text::keywords::{ParseError, keywords, serde_as_text};
use crate::text::option_letter::OptionLetter;

keywords! {
    pub enum ExamType {
        AdvocatesAndAdvisers = "adwokacka-radcowska",
        Bailiffs = "komornicza",
        Notaries = "notarialna",
    }
}

impl ExamType {
    pub const ALL: [Self; 3] = [Self::AdvocatesAndAdvisers, Self::Notaries, Self::Bailiffs];

    /// Each exam whose profession a title names, in any grammatical form.
    pub fn named_in(title: &str) -> impl Iterator<Item = Self> {
        let title = title.to_lowercase();
        Self::ALL.into_iter().filter(move |exam_type| match exam_type {
            Self::AdvocatesAndAdvisers => title.contains("adwokac") || title.contains("radcow"),
            Self::Notaries => title.contains("notarial"),
            Self::Bailiffs => title.contains("komornicz"),
        })
    }
}

/// The years from `first` whose exams, held in late September, are over by `today`.
pub fn exam_years(first: i32, today: NaiveDate) -> std::ops::RangeInclusive<i32> {
    first..=today.year() - i32::from(today.month() < 10)
}

keywords! {
    /// One of the three options of an entrance exam's question. An item of another task may have more.
    pub enum Letter {
        A = "A",
        B = "B",
        C = "C",
    }
}

impl Letter {
    pub const ALL: [Self; 3] = [Self::A, Self::B, Self::C];
}

impl From<Letter> for OptionLetter {
    fn from(letter: Letter) -> Self {
        match letter {
            Letter::A => Self::A,
            Letter::B => Self::B,
            Letter::C => Self::C,
        }
    }
}

/// Such as `2025-notarialna`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ExamId {
    pub year: i32,
    pub exam_type: ExamType,
}

impl ExamId {
    pub fn question_id(self, number: u32) -> String {
        format!("{self}-{number:03}")
    }

    /// The points needed to pass. Bailiffs needed 90 until 2012.
    pub fn pass_mark(self) -> u32 {
        if self.exam_type == ExamType::Bailiffs && self.year < 2013 { 90 } else { 100 }
    }
}

impl fmt::Display for ExamId {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}-{}", self.year, self.exam_type)
    }
}

impl FromStr for ExamId {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let invalid = || ParseError::new(text, "an exam id such as 2025-notarialna");
        let (year, exam_type) = text.trim().split_once('-').ok_or_else(invalid)?;
        Ok(Self { year: year.parse().map_err(|_| invalid())?, exam_type: exam_type.parse()? })
    }
}

serde_as_text!(ExamId);
