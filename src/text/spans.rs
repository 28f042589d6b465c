//! Places in a running text: its words, its sentences, and offsets in code points.

use std::hash::Hasher;
use std::ops::Range;
use std::sync::LazyLock;

use regex::Match;
use rustc_hash::{FxHashSet, FxHasher};
use unicode_normalization::UnicodeNormalization;

use super::regex;
use super::stem::stem;
use super::words::{BYTES_A_WORD, is_invisible, is_letter_or_digit, is_plain_lower_case};

/// Derived words and the forms of a verb mostly share this many letters.
const ROOT_LETTERS: usize = 5;
/// A word with fewer letters than this only joins others.
const SHORTEST_MEANINGFUL_WORD: usize = 3;
/// Few words have more bytes.
const LONG_WORD_BYTES: usize = 32;
/// Any abbreviation is shorter than this.
const ABBREVIATION_BYTES: usize = 16;
/// A capital letter after one of these and its dot starts no sentence.
const ABBREVIATIONS: [&str; 10] = ["Dz", "Dz.U", "por", "zob", "tj", "np", "ul", "sygn", "akt", "tzw"];

/// Conjunctions, pronouns and other words that say nothing of a text's subject.
static JOINING_WORDS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
    "aby albo ale ani art bądź bez być był była było były chyba czy dla gdy ich jak jako jednak jednakże jego jej \
     jest jeśli jeżeli już lecz lub nad nich nie niego niej nim niż oraz pkt pod przed przez przy przypadku razie \
     również się tak także tego tej ten też tych tylko tym ust wtedy wypadku zaś"
        .split(' ')
        .collect()
});

/// One word of a text, with hashes to compare it by.
#[derive(Debug, Clone)]
pub struct Token {
    /// Where the word stands, in bytes.
    pub span: Range<usize>,
    /// A hash of the word in lower case.
    pub word: u64,
    /// A hash of its root; `None` for a word that only joins others.
    pub root: Option<u64>,
}

/// The runs of letters and digits in a text, in order.
pub fn tokens(text: &str) -> Vec<Token> {
    let mut tokens = Vec::with_capacity(text.len() / BYTES_A_WORD);
    let mut word = String::with_capacity(LONG_WORD_BYTES);
    let mut start = 0;
    // The space after the text ends its last word.
    for (at, character) in text.char_indices().chain([(text.len(), ' ')]) {
        if is_letter_or_digit(character) {
            if word.is_empty() {
                start = at;
            }
            if is_plain_lower_case(character) {
                word.push(character);
            } else if character.is_ascii() {
                word.push(character.to_ascii_lowercase());
            } else {
                word.extend(character.to_lowercase());
            }
        } else if !word.is_empty() && !is_invisible(character) {
            tokens.push(Token { span: start..at, word: hash(word.chars()), root: root_hash(&word) });
            word.clear();
        }
    }
    tokens
}

fn root_hash(word: &str) -> Option<u64> {
    let is_short = word.chars().nth(SHORTEST_MEANINGFUL_WORD - 1).is_none() && !word.starts_with(char::is_numeric);
    if is_short || word.starts_with("któr") || JOINING_WORDS.contains(word) {
        return None;
    }
    Some(hash(stem(word).chars().take(ROOT_LETTERS).map(without_alternation)))
}

/// One letter for both of the vowels that alternate in a root: `dozór`, `dozoru`; `błąd`, `błędu`.
fn without_alternation(letter: char) -> char {
    match letter {
        'ó' => 'o',
        'ą' => 'ę',
        other => other,
    }
}

fn hash(letters: impl Iterator<Item = char>) -> u64 {
    let mut hasher = FxHasher::default();
    for letter in letters {
        hasher.write_u32(letter.into());
    }
    hasher.finish()
}

/// The sentences of a text, as byte ranges that cover it.
/// A line's end ends a sentence, unless the sentence opens or continues a list.
pub fn sentences(text: &str) -> Vec<Range<usize>> {
    let stops = regex!(r"[.?!][”\x22)]?\s+[„\x22]?\p{Lu}|[^:,;\s]\s*\n").find_iter(text);
    let mut bounds = vec![0];
    bounds.extend(stops.filter_map(|stop| sentence_end(text, stop)));
    bounds.push(text.len());
    bounds.windows(2).map(|ends| ends[0]..ends[1]).collect()
}

/// The byte at which a sentence ends within `stop`, or `None` if that is only an abbreviation's dot.
fn sentence_end(text: &str, stop: Match) -> Option<usize> {
    if !stop.as_str().contains('\n') && ends_in_abbreviation(&text[..stop.start()]) {
        return None;
    }
    Some(stop.start() + stop.as_str().find(char::is_whitespace)?)
}

fn ends_in_abbreviation(text: &str) -> bool {
    let tail = &text[text.floor_char_boundary(text.len().saturating_sub(ABBREVIATION_BYTES))..];
    let last_word = tail.rsplit([' ', '(', '\n']).next().unwrap_or_default();
    let is_one_letter = last_word.chars().nth(1).is_none() && last_word.starts_with(char::is_alphabetic);
    is_one_letter || ABBREVIATIONS.contains(&last_word)
}

/// Turns byte offsets into code points, in time that grows with the distance from the last one.
pub struct CodePoints<'a> {
    text: &'a str,
    /// The offset that was last asked for, in bytes and in code points.
    last_byte: usize,
    last_count: usize,
}

impl<'a> CodePoints<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, last_byte: 0, last_count: 0 }
    }

    /// How many code points stand before `byte`.
    pub fn at(&mut self, byte: usize) -> u32 {
        if byte < self.last_byte {
            self.last_count -= self.text[byte..self.last_byte].chars().count();
        } else {
            self.last_count += self.text[self.last_byte..byte].chars().count();
        }
        self.last_byte = byte;
        self.last_count as u32
    }
}

/// A text with each accent joined to its letter, which remembers where its characters were.
pub struct ComposedText {
    pub text: String,
    /// For each byte of `text` and for its end, the offset in the original's code points.
    origins: Vec<u32>,
}

impl ComposedText {
    pub fn of(original: &str) -> Self {
        let mut text = String::new();
        let mut origins = Vec::new();
        let mut count = 0;
        for letter in regex!(r"(?s).\p{M}*").find_iter(original) {
            text.extend(letter.as_str().nfc());
            origins.resize(text.len(), count);
            count += letter.as_str().chars().count() as u32;
        }
        origins.push(count);
        Self { text, origins }
    }

    /// Where a byte of `text` was in the original, in code points.
    pub fn original_offset(&self, byte: usize) -> u32 {
        self.origins[byte]
    }
}

/// The byte at which this many code points of `text` end.
pub fn byte_offset(text: &str, code_points: u32) -> usize {
    text.char_indices().nth(code_points as usize).map_or(text.len(), |(at, _)| at)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tokens_share_a_root_across_forms_and_joining_words_have_none() {
        let text = "Dozór oraz do\u{ad}zoru w 5";
        let tokens = tokens(text);
        let words: Vec<&str> = tokens.iter().map(|token| &text[token.span.clone()]).collect();
        assert_eq!(words, ["Dozór", "oraz", "do\u{ad}zoru", "w", "5"]);
        let has_root: Vec<bool> = tokens.iter().map(|token| token.root.is_some()).collect();
        assert_eq!(has_root, [true, false, true, false, true]);
        assert_eq!(tokens[0].root, tokens[2].root);
        assert_ne!(tokens[0].word, tokens[2].word);
    }

    #[test]
    fn a_sentence_runs_over_abbreviations_and_lists() {
        let text = "Smok J. Wawelski (zob. Akta) lata. Ma:\nogon,\nłeb\nKoniec.";
        let found: Vec<&str> = sentences(text).into_iter().map(|span| &text[span]).collect();
        assert_eq!(found, ["Smok J. Wawelski (zob. Akta) lata.", " Ma:\nogon,\nłeb", "\nKoniec."]);
    }

    #[test]
    fn bytes_and_code_points_convert_in_any_order() {
        let mut code_points = CodePoints::new("żółw");
        assert_eq!([6, 2, 7, 0].map(|byte| code_points.at(byte)), [3, 1, 4, 0]);
        assert_eq!([3, 9].map(|count| byte_offset("żółw", count)), [6, 7]);
    }

    #[test]
    fn a_composed_text_remembers_its_original_offsets() {
        let composed = ComposedText::of("z\u{307}uk");
        assert_eq!(composed.text, "żuk");
        assert_eq!([0, 2, 4].map(|byte| composed.original_offset(byte)), [0, 2, 4]);
        assert_eq!(ComposedText::of("żuk").original_offset(2), 1);
    }
}
