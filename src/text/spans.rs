//! Places in a running text: its words, its sentences, and offsets in code points.

use std::hash::Hasher;
use std::ops::Range;
use std::sync::LazyLock;

use rustc_hash::{FxHashSet, FxHasher};
use unicode_normalization::UnicodeNormalization;

use super::regex;
use super::stem::stem;
use super::words::is_invisible;

/// Derived words and the forms of a verb mostly share this many letters.
const ROOT_LETTERS: usize = 5;
/// Any abbreviation is shorter.
const ABBREVIATION_BYTES: usize = 16;

static JOINING_WORDS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
    "aby albo ale ani art bądź bez być był była było były chyba czy dla gdy ich jak jako jednak jednakże jego jej \
     jest jeśli jeżeli już lecz lub nad nich nie niego niej nim niż oraz pkt pod przed przez przy przypadku razie \
     również się tak także tego tej ten też tych tylko tym ust wtedy wypadku zaś"
        .split(' ')
        .collect()
});

#[derive(Debug, Clone)]
pub struct Token {
    /// In bytes.
    pub span: Range<usize>,
    /// A hash of the word in lower case.
    pub word: u64,
    /// A hash of its root; `None` for a word that only joins others.
    pub root: Option<u64>,
}

pub fn tokens(text: &str) -> Vec<Token> {
    let (mut tokens, mut word, mut start) = (Vec::new(), String::new(), 0);
    for (at, character) in text.char_indices().chain([(text.len(), ' ')]) {
        if character.is_alphanumeric() {
            start = if word.is_empty() { at } else { start };
            word.extend(character.to_lowercase());
        } else if !word.is_empty() && !is_invisible(character) {
            tokens.push(Token { span: start..at, word: hash(word.chars()), root: root(&word) });
            word.clear();
        }
    }
    tokens
}

fn root(word: &str) -> Option<u64> {
    let is_short = word.chars().nth(2).is_none() && !word.starts_with(char::is_numeric);
    let is_joining = word.starts_with("któr") || JOINING_WORDS.contains(word);
    // The vowel of a root alternates: `dozór`, `dozoru`; `błąd`, `błędu`.
    let plain = |letter| match letter {
        'ó' => 'o',
        'ą' => 'ę',
        other => other,
    };
    (!is_short && !is_joining).then(|| hash(stem(word).chars().take(ROOT_LETTERS).map(plain)))
}

fn hash(letters: impl Iterator<Item = char>) -> u64 {
    let mut hasher = FxHasher::default();
    letters.for_each(|letter| hasher.write_u32(letter.into()));
    hasher.finish()
}

/// Byte ranges that cover the text. A line's end ends a sentence, unless the sentence opens or continues a list.
pub fn sentences(text: &str) -> Vec<Range<usize>> {
    let stops = regex!(r"[.?!][”\x22)]?\s+[„\x22]?\p{Lu}|[^:,;\s]\s*\n").find_iter(text).filter_map(|stop| {
        let near = text.floor_char_boundary(stop.start().saturating_sub(ABBREVIATION_BYTES));
        let word_before = text[near..stop.start()].rsplit([' ', '(', '\n']).next().unwrap_or_default();
        let is_abbreviation = (word_before.chars().nth(1).is_none() && word_before.starts_with(char::is_alphabetic))
            || ["Dz", "Dz.U", "por", "zob", "tj", "np", "ul", "sygn", "akt", "tzw"].contains(&word_before);
        let space = stop.start() + stop.as_str().find(char::is_whitespace)?;
        (stop.as_str().contains('\n') || !is_abbreviation).then_some(space)
    });
    let bounds: Vec<usize> = std::iter::once(0).chain(stops).chain([text.len()]).collect();
    bounds.windows(2).map(|ends| ends[0]..ends[1]).collect()
}

/// Turns byte offsets into code points, in time that grows with the distance from the last one.
pub struct CodePoints<'a> {
    text: &'a str,
    byte: usize,
    count: usize,
}

impl<'a> CodePoints<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, byte: 0, count: 0 }
    }

    pub fn at(&mut self, byte: usize) -> u32 {
        let between = self.text[self.byte.min(byte)..self.byte.max(byte)].chars().count();
        self.count = if byte < self.byte { self.count - between } else { self.count + between };
        self.byte = byte;
        self.count as u32
    }
}

/// A text with each accent joined to its letter, which remembers where its characters were.
pub struct Composed {
    pub text: String,
    /// For each byte and for the end, in code points.
    origins: Vec<u32>,
}

impl Composed {
    pub fn of(original: &str) -> Self {
        let (mut text, mut origins, mut count) = (String::new(), Vec::new(), 0);
        for letter in regex!(r"(?s).\p{M}*").find_iter(original) {
            text.extend(letter.as_str().nfc());
            origins.resize(text.len(), count);
            count += letter.as_str().chars().count() as u32;
        }
        origins.push(count);
        Self { text, origins }
    }

    pub fn original_offset(&self, byte: usize) -> u32 {
        self.origins[byte]
    }
}

pub fn byte_offset(text: &str, code_points: u32) -> usize {
    text.char_indices().nth(code_points as usize).map_or(text.len(), |(at, _)| at)
}
