//! Two ways to cut a text into comparable words.

use std::borrow::Cow;

use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick, is_nfkc_quick};

/// A word and the space after it seldom average fewer bytes.
pub const BYTES_A_WORD: usize = 6;

/// Lower-case words, kept in one buffer with a space between them.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Words(String);

impl Words {
    /// Runs of letters, digits and `^`, and the signs `§` and `%`, whatever the Unicode form and punctuation.
    pub fn of(text: &str) -> Self {
        let (words, may_change_form) = Self::cut(text);
        if may_change_form && !is_in_form(text, is_nfkc_quick) {
            Self::cut(&text.nfkc().collect::<String>()).0
        } else {
            words
        }
    }

    /// The words of the text in the Unicode form that it has, and whether it has any character that another may change.
    fn cut(text: &str) -> (Self, bool) {
        let mut words = String::with_capacity(text.len());
        let mut may_change_form = false;
        let mut is_in_word = false;
        let mut start_of_plain = 0;
        // Small letters are copied a run at a time. The space after the text ends its last run.
        let others = text.char_indices().filter(|&(_, character)| !is_plain_lower_case(character));
        for (at, character) in others.chain([(text.len(), ' ')]) {
            if start_of_plain < at {
                if !is_in_word && !words.is_empty() {
                    words.push(' ');
                }
                words.push_str(&text[start_of_plain..at]);
                is_in_word = true;
            }
            start_of_plain = at + character.len_utf8();
            if character == ' ' {
                is_in_word = false;
                continue;
            }
            may_change_form |= !character.is_ascii();
            // A sign is a word by itself, whatever it touches.
            let is_sign = matches!(character, '§' | '%');
            if is_sign || character == '^' || character.is_alphanumeric() {
                if !words.is_empty() && (is_sign || !is_in_word) {
                    words.push(' ');
                }
                push_lower_case(&mut words, character);
                is_in_word = !is_sign;
            } else if !is_invisible(character) {
                is_in_word = false;
            }
        }
        (Self(words), may_change_form)
    }

    /// As PolishLawLLM-Benchmark cuts: ASCII punctuation but `^` is deleted, and Python's white space parts words.
    pub fn as_reference(text: &str) -> Self {
        let kept: String = text.chars().filter(|&it| it == '^' || !it.is_ascii_punctuation()).collect();
        let lower_case = lower_case(&kept);
        let words: Vec<&str> = lower_case.split(is_python_space).filter(|word| !word.is_empty()).collect();
        Self(words.join(" "))
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.split_ascii_whitespace()
    }

    /// The bytes of the words and of the spaces between them.
    pub fn byte_count(&self) -> usize {
        self.0.len()
    }

    /// The words with no space between them and no `^` in them.
    pub fn joined_letters(mut self) -> String {
        self.0.retain(|character| character != ' ' && character != '^');
        self.0
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether the texts differ at most in where words are parted, as `nie później` and `niepóźniej`
    /// do. Two numbers stay apart: `1–3` is not `13`.
    pub fn same_letters(&self, other: &Self) -> bool {
        self == other || self.letters().eq(other.letters())
    }

    /// The bytes of the words, with a space only between two digits.
    fn letters(&self) -> impl Iterator<Item = u8> {
        let bytes = self.0.as_bytes();
        let parts_numbers = |at: usize| bytes[at - 1].is_ascii_digit() && bytes[at + 1].is_ascii_digit();
        (0..bytes.len()).filter(move |&at| bytes[at] != b' ' || parts_numbers(at)).map(|at| bytes[at])
    }
}

/// `text` in Unicode's form NFC. Most texts are in it already, and are not copied.
pub fn composed(text: &str) -> Cow<'_, str> {
    if is_in_form(text, is_nfc_quick) { text.into() } else { text.nfc().collect() }
}

/// Whether Unicode's quick `check` is sure of the text. It is spared the characters that every composed form keeps.
fn is_in_form(text: &str, check: fn(std::vec::IntoIter<char>) -> IsNormalized) -> bool {
    let unusual: Vec<char> = text.chars().filter(|&it| !it.is_ascii() && !is_plain_lower_case(it)).collect();
    check(unusual.into_iter()) == IsNormalized::Yes
}

/// As `str::to_lowercase`, which is slow from the first Polish letter on.
pub fn lower_case(text: &str) -> String {
    let mut lower_case = String::with_capacity(text.len());
    for character in text.chars() {
        // Only this letter's small form depends on its neighbours.
        if character == 'Σ' {
            return text.to_lowercase();
        }
        push_lower_case(&mut lower_case, character);
    }
    lower_case
}

fn push_lower_case(text: &mut String, character: char) {
    if character.is_ascii() || is_plain_lower_case(character) {
        text.push(character.to_ascii_lowercase());
    } else {
        text.extend(character.to_lowercase());
    }
}

/// As `char::is_alphanumeric`, which is slow to look up a Polish letter.
pub fn is_letter_or_digit(character: char) -> bool {
    matches!(character, 'ó' | 'ą'..='ż') || character.is_alphanumeric()
}

/// Whether it is a small Polish letter. Nearly every letter is, and this needs no search of Unicode's tables.
#[inline]
pub fn is_plain_lower_case(character: char) -> bool {
    // A table takes no branch, which a processor could not foresee.
    static BY_CODE_POINT: [bool; 'ż' as usize + 1] = {
        let mut table = [false; 'ż' as usize + 1];
        let mut code_point = 0;
        while code_point < table.len() {
            let character = char::from_u32(code_point as u32);
            table[code_point] =
                matches!(character, Some('a'..='z' | 'ą' | 'ć' | 'ę' | 'ł' | 'ń' | 'ó' | 'ś' | 'ź' | 'ż'));
            code_point += 1;
        }
        table
    };
    BY_CODE_POINT.get(character as usize) == Some(&true)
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
    fn the_quick_ways_give_what_unicode_does() {
        for text in ["", "Żółć I ŁĄKA", "z\u{307}uk", "ΟΔΟΣ Σ", "İ ﬁ ² \u{212b}", "a\u{328}\u{301}"] {
            assert_eq!(lower_case(text), text.to_lowercase());
            assert_eq!(composed(text), text.nfc().collect::<String>());
            assert_eq!(Words::of(text), Words::of(&text.nfkc().collect::<String>()));
        }
    }

    #[test]
    fn spacing_matters_only_between_numbers() {
        assert!(Words::of("nie później").same_letters(&Words::of("niepóźniej")));
        assert!(!Words::of("1–3").same_letters(&Words::of("13")));
    }
}
