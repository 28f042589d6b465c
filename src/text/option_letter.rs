//! The letters that label the options of a question.

use std::fmt;
use std::str::FromStr;

use super::keywords::{ParseError, serde_as_text};

/// A letter from A to Z that labels one option.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct OptionLetter(u8);

/// A question has more options than there are letters.
#[derive(Debug, thiserror::Error)]
#[error("it has {0} options, and the letters A to Z can label only {most}", most = OptionLetter::COUNT)]
pub struct TooManyOptions(usize);

impl OptionLetter {
    pub const A: Self = Self(b'A');
    pub const B: Self = Self(b'B');
    pub const C: Self = Self(b'C');
    pub const COUNT: usize = 26;

    /// A to Z.
    pub fn all() -> impl DoubleEndedIterator<Item = Self> + ExactSizeIterator {
        (b'A'..=b'Z').map(Self)
    }

    /// The letters of so many options, from A.
    pub fn for_options(count: usize) -> Result<Vec<Self>, TooManyOptions> {
        if count > Self::COUNT {
            return Err(TooManyOptions(count));
        }
        Ok(Self::all().take(count).collect())
    }

    /// The letter of the option at this place, from 0.
    pub fn at(index: usize) -> Option<Self> {
        Self::all().nth(index)
    }

    /// The place of its option, from 0.
    pub fn index(self) -> usize {
        usize::from(self.0 - b'A')
    }
}

impl fmt::Display for OptionLetter {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(&char::from(self.0), formatter)
    }
}

/// The bare letter. This form enters the keys of the replies of `baseline/frequent`, so it must stay.
impl fmt::Debug for OptionLetter {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{self}")
    }
}

impl FromStr for OptionLetter {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        match text.trim().as_bytes() {
            [letter] if letter.is_ascii_alphabetic() => Ok(Self(letter.to_ascii_uppercase())),
            _ => Err(ParseError::new(text, "a letter from A to Z")),
        }
    }
}

serde_as_text!(OptionLetter);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_option_gets_a_letter_until_there_are_no_more() {
        assert_eq!(format!("{:?}", OptionLetter::for_options(5).unwrap()), "[A, B, C, D, E]");
        assert_eq!(OptionLetter::for_options(26).unwrap()[25].to_string(), "Z");
        let error = OptionLetter::for_options(27).unwrap_err();
        assert_eq!(error.to_string(), "it has 27 options, and the letters A to Z can label only 26");
    }

    #[test]
    fn a_letter_is_read_in_either_case_and_stored_as_a_capital() {
        let letter: OptionLetter = " e".parse().unwrap();
        assert_eq!(letter.index(), 4);
        assert_eq!(serde_json::to_string(&letter).unwrap(), r#""E""#);
        assert!(["", "AB", "Ą", "1"].iter().all(|text| text.parse::<OptionLetter>().is_err()));
    }
}
