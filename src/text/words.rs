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
        let mut is_in_word = false;
        for character in in_compatibility_form(text).chars() {
            let is_plain = is_plain_lower_case(character);
            // A sign is a word by itself, whatever it touches.
            let is_sign = matches!(character, '§' | '%');
            if is_plain || is_sign || character == '^' || character.is_alphanumeric() {
                if !words.is_empty() && (is_sign || !is_in_word) {
                    words.push(' ');
                }
                if is_plain {
                    words.push(character);
                } else {
                    words.extend(character.to_lowercase());
                }
                is_in_word = !is_sign;
            } else if !is_invisible(character) {
                is_in_word = false;
            }
        }
        Self(words)
    }

    /// As PolishLawLLM-Benchmark cuts: ASCII punctuation but `^` is deleted, and Python's white space parts words.
    pub fn as_reference(text: &str) -> Self {
        let kept: String = text.chars().filter(|&it| it == '^' || !it.is_ascii_punctuation()).collect();
        let lower_case = kept.to_lowercase();
        let words: Vec<&str> = lower_case.split(is_python_space).filter(|word| !word.is_empty()).collect();
        Self(words.join(" "))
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

    /// The bytes of the words, with a space only between two digits.
    fn letters(&self) -> impl Iterator<Item = u8> {
        let bytes = self.0.as_bytes();
        let parts_numbers = |at: usize| bytes[at - 1].is_ascii_digit() && bytes[at + 1].is_ascii_digit();
        (0..bytes.len()).filter(move |&at| bytes[at] != b' ' || parts_numbers(at)).map(|at| bytes[at])
    }
}

/// `text` in Unicode's form NFKC. Most texts are in it already, and are not copied.
fn in_compatibility_form(text: &str) -> Cow<'_, str> {
    let unusual = text.chars().filter(|&it| !it.is_ascii() && !is_plain_lower_case(it));
    if is_nfkc_quick(unusual) == IsNormalized::Yes { text.into() } else { text.nfkc().collect() }
}

/// As `char::is_alphanumeric`, which is slow to look up a Polish letter.
pub fn is_letter_or_digit(character: char) -> bool {
    matches!(character, 'ó' | 'ą'..='ż') || character.is_alphanumeric()
}

/// Whether it is a small Polish letter. Nearly every letter is, and this needs no search of Unicode's tables.
pub fn is_plain_lower_case(character: char) -> bool {
    matches!(character, 'a'..='z' | 'ą' | 'ć' | 'ę' | 'ł' | 'ń' | 'ó' | 'ś' | 'ź' | 'ż')
}

/// A lower-case word as it is typed without Polish letters.
pub fn without_diacritics(lower_case: &str) -> String {
    let plain = |letter| match letter {
        'ą' => 'a',
        'ć' => 'c',
        'ę' => 'e',
        'ł' => 'l',
        'ń' => 'n',
        'ó' => 'o',
        'ś' => 's',
        'ź' | 'ż' => 'z',
        other => other,
    };
    let mut typed = String::with_capacity(lower_case.len());
    typed.extend(lower_case.chars().map(plain));
    typed
}

/// Whether Python's `str.split` parts words at it.
pub fn is_python_space(character: char) -> bool {
    character.is_whitespace() || ('\u{1c}'..='\u{1f}').contains(&character)
}

/// Whether it is a soft hyphen or a zero-width character, which can stand inside a word.
pub fn is_invisible(character: char) -> bool {
    matches!(character, '\u{ad}' | '\u{200b}'..='\u{200d}' | '\u{2060}' | '\u{feff}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_two_ways_differ_at_punctuation_and_signs() {
        let text = "Art. 5^1 §2: biało-czer\u{ad}wony";
        assert_eq!(Words::of(text).0, "art 5^1 § 2 biało czerwony");
        assert_eq!(Words::as_reference(text).0, "art 5^1 §2 białoczer\u{ad}wony");
        assert_eq!(Words::of("Z\u{307}uk"), Words::of("żuk"));
    }

    #[test]
    fn spacing_matters_only_between_numbers() {
        assert!(Words::of("nie później").same_letters(&Words::of("niepóźniej")));
        assert!(!Words::of("1–3").same_letters(&Words::of("13")));
    }
}
