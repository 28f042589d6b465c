//! How an act is identified.

use std::fmt;
use std::str::FromStr;

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

use super::date::first_date;
use crate::text::keywords::{ParseError, keywords, serde_as_text};
use crate::text::regex;
use crate::text::stem::stem;
use crate::text::words::Words;

/// Titles with no dates to compare must have this many words in common to be one act's.
const FEWEST_SHARED_WORDS: usize = 2;

/// The ELI id of a base act, such as `DU/1964/93`, or of EU law, such as `EU/TUE` or `EU/2012/650`.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ActId(String);

impl ActId {
    /// A regular expression for an id in any letter case.
    pub const PATTERN: &str = r"(?i-u:(?:DU|MP|EU)/[0-9]{4}/[0-9]{1,5}|EU/[A-Z]{2,8})";

    /// The year of publication.
    pub fn year(&self) -> Option<i32> {
        self.0.split('/').nth(1)?.parse().ok()
    }

    /// The year and the position, which order acts as they were published.
    pub fn place_in_journal(&self) -> Option<(i32, u32)> {
        Some((self.year()?, self.0.rsplit('/').next()?.parse().ok()?))
    }

    pub fn is_european(&self) -> bool {
        self.0.starts_with("EU/")
    }

    /// The id of the act at this position of the Journal of Laws (Dziennik Ustaw).
    pub fn in_journal(year: &str, position: &str) -> Self {
        Self(format!("DU/{year}/{position}"))
    }
}

impl fmt::Display for ActId {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl FromStr for ActId {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        if !regex!(format!("^{}$", ActId::PATTERN)).is_match(text.trim()) {
            return Err(ParseError::new(text, "an act id such as DU/1964/93 or EU/TUE"));
        }
        Ok(Self(text.trim().to_uppercase()))
    }
}

serde_as_text!(ActId);

keywords! {
    /// The eight areas of law that results are given for.
    pub enum Area {
        Civil = "civil",
        CivilProcedure = "civil_procedure",
        Criminal = "criminal",
        CriminalProcedure = "criminal_procedure",
        Commercial = "commercial",
        Labour = "labour",
        Administrative = "administrative",
        Constitutional = "constitutional",
    }
}

/// An act's date and title, as a citation or a title page gives them.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ActName {
    pub date: Option<NaiveDate>,
    /// The title without `Ustawa z dnia …`: `Kodeks cywilny`, `o własności lokali`.
    pub title: String,
}

impl ActName {
    /// Reads `Ustawa z dnia 23 kwietnia 1964 r. – Kodeks cywilny`, or the title alone.
    pub fn from_full_title(text: &str) -> Self {
        let opening = regex!(r"^\s*(?i:ustawa\s+)?(?:z dnia \S+ (?:\S+ [0-9]{4} ?)?r?\.?)?[-–\s]*").find(text);
        let (opening, title) = text.split_at(opening.map_or(0, |opening| opening.end()));
        Self { date: first_date(opening), title: title.trim_end_matches(['.', ' ']).to_owned() }
    }

    /// The name as it follows a unit: `ustawy z dnia 23.04.1964 r. – Kodeks cywilny`.
    pub fn in_citation(&self) -> String {
        let date = self.date.map(|date| format!(" z dnia {} r.", date.format("%d.%m.%Y"))).unwrap_or_default();
        match self.title.strip_prefix("Konstytucja") {
            Some(rest) => format!("Konstytucji{rest}"),
            None if self.title.starts_with(char::is_lowercase) => format!("ustawy{date} {}", self.title),
            None => format!("ustawy{date} – {}", self.title),
        }
    }

    /// Whether the title says that the act is there to amend others. Such titles recur.
    pub fn is_of_amending_act(&self) -> bool {
        self.title.starts_with("o zmianie") || self.title.starts_with("zmieniając")
    }

    /// See [`NameInWords::is_same`].
    pub fn is_same(&self, other: &Self) -> bool {
        self.in_words().is_same(&other.in_words())
    }

    pub fn in_words(&self) -> NameInWords {
        NameInWords { date: self.date, title: Words::of(&self.title) }
    }
}

/// An act's name with its title cut into words, to be compared with many others.
pub struct NameInWords {
    date: Option<NaiveDate>,
    title: Words,
}

impl NameInWords {
    /// Whether both have the same whole title, in any grammatical case.
    pub fn has_title_of(&self, other: &Self) -> bool {
        self.title.iter().map(stem).eq(other.title.iter().map(stem))
    }

    /// Whether no date contradicts, and one title is the other or its beginning.
    pub fn is_same(&self, other: &Self) -> bool {
        let mut shared_words = 0;
        for (own, theirs) in self.title.iter().zip(other.title.iter()) {
            if stem(own) != stem(theirs) {
                return false;
            }
            shared_words += 1;
        }
        match (self.date, other.date) {
            (Some(own), Some(theirs)) => own == theirs,
            _ => shared_words >= FEWEST_SHARED_WORDS,
        }
    }
}

impl fmt::Display for ActName {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.date {
            Some(date) => write!(formatter, "ustawa z dnia {} r. {}", date.format("%d.%m.%Y"), self.title),
            None => write!(formatter, "ustawa {}", self.title),
        }
    }
}

/// The act that a citation points to.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum ActRef {
    Known(ActId),
    /// An act that is named by its date or title, but has no known id.
    Unlisted(ActName),
    /// The citation does not say which act it means.
    Unnamed,
}

impl ActRef {
    pub fn id(&self) -> Option<&ActId> {
        match self {
            Self::Known(id) => Some(id),
            _ => None,
        }
    }

    /// Whether both are known to be one act, which two unnamed acts never are.
    pub fn is_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Known(own), Self::Known(theirs)) => own == theirs,
            (Self::Unlisted(own), Self::Unlisted(theirs)) => own.is_same(theirs),
            _ => false,
        }
    }
}

impl fmt::Display for ActRef {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Known(id) => id.fmt(formatter),
            Self::Unlisted(name) => name.fmt(formatter),
            Self::Unnamed => formatter.write_str("(no act named)"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::law::made_up::day;

    #[test]
    fn an_id_is_read_in_any_letter_case() {
        let id: ActId = " du/1964/93 ".parse().unwrap();
        assert_eq!(id.to_string(), "DU/1964/93");
        assert_eq!(id.year(), Some(1964));
        assert!("eu/tue".parse::<ActId>().unwrap().is_european());
        assert!("DU/64/93".parse::<ActId>().is_err());
    }

    #[test]
    fn a_full_title_gives_the_date_and_the_title() {
        let name = ActName::from_full_title("Ustawa z dnia 23 kwietnia 1964 r. – Kodeks cywilny.");
        assert_eq!(name, ActName { date: Some(day("1964-04-23")), title: "Kodeks cywilny".to_owned() });
        assert_eq!(name.in_citation(), "ustawy z dnia 23.04.1964 r. – Kodeks cywilny");
        assert_eq!(ActName::from_full_title("o smokach").in_citation(), "ustawy o smokach");
    }

    #[test]
    fn names_are_the_same_in_any_case_unless_their_dates_differ() {
        let is_same = |a, b| ActName::from_full_title(a).is_same(&ActName::from_full_title(b));
        assert!(is_same("Kodeks karny", "z dnia 6 czerwca 1997 r. Kodeksu karnego"));
        assert!(is_same("o hodowli smoków", "o hodowli smoków wawelskich"));
        assert!(!is_same("Kodeks", "Kodeks karny"));
        assert!(!is_same("Kodeks cywilny", "Kodeks karny"));
        assert!(!is_same("z dnia 19 kwietnia 1969 r. Kodeks karny", "z dnia 6 czerwca 1997 r. Kodeks karny"));
    }
}
