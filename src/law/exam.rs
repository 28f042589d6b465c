//! What identifies an entrance exam, and the rules that all of them share.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use chrono::{Datelike, NaiveDate};

use crate::text::keywords::{ParseError, keywords, serde_as_text};
use crate::text::option_letter::OptionLetter;

/// Exams are held in late September, so a year's are over when October starts.
const FIRST_MONTH_AFTER_EXAMS: u32 = 10;
const PASS_MARK: u32 = 100;
/// Bailiffs needed fewer points until 2012.
const EARLY_BAILIFFS_PASS_MARK: u32 = 90;
const LAST_YEAR_OF_EARLY_BAILIFFS_PASS_MARK: i32 = 2012;

keywords! {
    /// The professions that an exam admits to training for. Advocates and legal advisers sit one paper.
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

/// The years from `first` whose exams are over by `today`.
pub fn exam_years(first: i32, today: NaiveDate) -> RangeInclusive<i32> {
    let last = if today.month() < FIRST_MONTH_AFTER_EXAMS { today.year() - 1 } else { today.year() };
    first..=last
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

/// One sitting of one exam, such as `2025-notarialna`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ExamId {
    pub year: i32,
    pub exam_type: ExamType,
}

impl ExamId {
    /// The id of one of the exam's questions, such as `2025-notarialna-007`.
    pub fn question_id(self, number: u32) -> String {
        format!("{self}-{number:03}")
    }

    /// The points needed to pass.
    pub fn pass_mark(self) -> u32 {
        if self.exam_type == ExamType::Bailiffs && self.year <= LAST_YEAR_OF_EARLY_BAILIFFS_PASS_MARK {
            EARLY_BAILIFFS_PASS_MARK
        } else {
            PASS_MARK
        }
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
        let year = year.parse().map_err(|_| invalid())?;
        Ok(Self { year, exam_type: exam_type.parse()? })
    }
}

serde_as_text!(ExamId);
