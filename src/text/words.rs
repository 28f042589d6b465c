//! Two ways to cut a text into comparable words.

use std::borrow::Cow;

use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfkc_quick};

/// Lower-case words, kept in one buffer with a space between them.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Words(String);

impl Words {
    /// Runs of letters, digits and `^`, and the signs `§` and `%`, whatever the Unicode form and punctuation.
    pub fn of(text: &str) -> Self {
        let mut words = String::with_capacity(text.len());
        let mut open = false;
        let unusual = text.chars().filter(|&it| !it.is_ascii() && !is_plain_lower_case(it));
        let normalised: Cow<str> =
            if is_nfkc_quick(unusual) == IsNormalized::Yes { text.into() } else { text.nfkc().collect() };
        for character in normalised.chars() {
            let (plain, sign) = (is_plain_lower_case(character), matches!(character, '§' | '%'));
            if plain || sign || character == '^' || character.is_alphanumeric() {
                if !words.is_empty() && (sign || !open) {
                    words.push(' ');
                }
                if plain {
                    words.push(character);
                } else {
                    words.extend(character.to_lowercase());
                }
                open = !sign;
            } else if !is_invisible(character) {
                open = false;
            }
        }
        Self(words)
    }

    /// As PolishLawLLM-Benchmark cuts: ASCII punctuation but `^` is deleted, and Python's white space parts words.
    pub fn as_reference(text: &str) -> Self {
        let kept: String = text.chars().filter(|&it| it == '^' || !it.is_ascii_punctuation()).collect();
        let lower = kept.to_lowercase();
        Self(lower.split(is_python_space).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" "))
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.split_ascii_whitespace()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether the texts differ at most in where words are parted, as `nie później` and `niepóźniej`
    /// do. Two numbers stay apart: `1–3` is not `13`.
    pub fn same_letters(&self, other: &Self) -> bool {
        self.letters().eq(other.letters())
    }

    fn letters(&self) -> impl Iterator<Item = u8> {
        let bytes = self.0.as_bytes();
        let is_kept =
            |&at: &usize| bytes[at] != b' ' || (bytes[at - 1].is_ascii_digit() && bytes[at + 1].is_ascii_digit());
        (0..bytes.len()).filter(is_kept).map(|at| bytes[at])
    }
}

/// Nearly every letter of a Polish text, known without a search of Unicode's tables.
pub fn is_plain_lower_case(character: char) -> bool {
    matches!(character, 'a'..='z' | 'ą' | 'ć' | 'ę' | 'ł' | 'ń' | 'ó' | 'ś' | 'ź' | 'ż')
}

pub fn is_python_space(character: char) -> bool {
    character.is_whitespace() || ('\u{1c}'..='\u{1f}').contains(&character)
}

/// Soft hyphens and zero-width characters, which can stand inside a word.
pub fn is_invisible(character: char) -> bool {
    matches!(character, '\u{ad}' | '\u{200b}'..='\u{200d}' | '\u{2060}' | '\u{feff}')
}
