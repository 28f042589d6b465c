//! Values that are stored and typed as text: enums of fixed words, and types with a parser.

use unicode_normalization::UnicodeNormalization;

/// Gives a type that implements `Display` and `FromStr` that text as its serialised form.
macro_rules! serde_as_text {
    ($type:ty) => {
        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_str(&self.to_string())
            }
        }

        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let text = <String as serde::Deserialize>::deserialize(deserializer)?;
                text.parse().map_err(serde::de::Error::custom)
            }
        }
    };
}
pub(crate) use serde_as_text;

/// Declares an enum whose variants are stored and typed as fixed words, read in any letter case.
macro_rules! keywords {
    ($(#[$meta:meta])* $visibility:vis enum $name:ident { $($(#[$variant_meta:meta])* $variant:ident = $word:literal,)+ }) => {
        $(#[$meta])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        $visibility enum $name {
            $($(#[$variant_meta])* $variant,)+
        }

        impl $name {
            /// The variants' words, in their order.
            pub const WORDS: &[&str] = &[$($word),+];
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
                formatter.pad(Self::WORDS[*self as usize])
            }
        }

        impl std::str::FromStr for $name {
            type Err = $crate::text::keywords::ParseError;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                let variants = [$(Self::$variant),+];
                match Self::WORDS.iter().position(|word| $crate::text::keywords::is_typed_as(word, text)) {
                    Some(position) => Ok(variants[position]),
                    None => {
                        let expected = format!("one of: {}", Self::WORDS.join(", "));
                        Err($crate::text::keywords::ParseError::new(text, expected))
                    }
                }
            }
        }

        $crate::text::keywords::serde_as_text!($name);
    };
}
pub(crate) use keywords;

/// Whether `typed` is `word` in any letter case, or without its diacritics.
pub fn is_typed_as(word: &str, typed: &str) -> bool {
    let typed = typed.trim();
    if word.eq_ignore_ascii_case(typed) {
        return true;
    }
    if word.is_ascii() {
        return false;
    }
    if word.to_lowercase() == typed.to_lowercase() {
        return true;
    }
    let without_diacritics: String = word.nfd().filter(char::is_ascii).collect();
    without_diacritics.eq_ignore_ascii_case(typed)
}

/// A text that is not the kind of value that was expected.
#[derive(Debug, Clone, thiserror::Error)]
#[error("`{text}` is not {expected}")]
pub struct ParseError {
    text: String,
    expected: String,
}

impl ParseError {
    pub fn new(text: &str, expected: impl Into<String>) -> Self {
        Self { text: text.to_owned(), expected: expected.into() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_keyword_may_be_typed_in_any_letter_case_and_without_diacritics() {
        for typed in ["okręgowy", " OKRĘGOWY ", "Okregowy"] {
            assert!(is_typed_as("okręgowy", typed), "{typed}");
        }
        assert!(!is_typed_as("okręgowy", "okręg"));
    }
}
