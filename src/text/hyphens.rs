//! Joins printed lines, telling a hyphen that only breaks a word from one that belongs to it.

use rustc_hash::FxHashSet;

use super::regex;
use super::stem::stem;

/// What a lone hyphen at the end of a line means in a document.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Hyphens {
    /// A broken word: a real hyphen is always repeated on the next line.
    Break,
    /// A real hyphen: words are never broken.
    Real,
    Either,
}

pub struct LineJoiner {
    hyphens: Hyphens,
    /// The stems of the long words that stand whole on one line, hyphenated ones included.
    vocabulary: FxHashSet<String>,
}

impl LineJoiner {
    pub fn new<'a>(lines: impl Iterator<Item = &'a str>, hyphens: Hyphens) -> Self {
        let words = lines.flat_map(|line| line.split(|it: char| !it.is_alphabetic() && it != '-'));
        let vocabulary =
            words.filter(|word| word.len() >= 10).map(|word| stem(&word.to_lowercase()).to_owned()).collect();
        Self { hyphens, vocabulary }
    }

    /// Appends `line` to the lines above it.
    pub fn join(&self, text: &mut String, line: &str) {
        text.truncate(text.trim_end().len());
        let is_glued = |mark: char| text.strip_suffix(mark).is_some_and(|head| head.ends_with(char::is_alphanumeric));
        let starts_glued = line.strip_prefix(['–', '-']).is_some_and(|rest| rest.starts_with(char::is_alphanumeric));
        if is_glued('-') {
            if line.starts_with('-') || !self.is_real_hyphen(&text[..text.len() - 1], line) {
                text.pop();
            }
        } else if is_glued('–') && line.starts_with('–') && starts_glued {
            text.pop();
        } else if !(text.is_empty() || is_glued('–') || is_glued('/') || starts_glued || line.starts_with('^')) {
            text.push(' ');
        }
        text.push_str(line);
    }

    fn is_real_hyphen(&self, before: &str, after: &str) -> bool {
        let left = before.rsplit(|it: char| !it.is_alphanumeric()).next().unwrap_or_default();
        let right = after.split(|it: char| !it.is_alphabetic()).next().unwrap_or_default();
        if !right.starts_with(char::is_lowercase) || left.ends_with(|it: char| it.is_ascii_digit()) {
            return !(left.chars().all(char::is_uppercase)
                && right.chars().all(char::is_uppercase)
                && !right.is_empty());
        }
        let is_known = |glue: &str| self.vocabulary.contains(stem(&format!("{left}{glue}{right}").to_lowercase()));
        // Two adjectives of equal weight: `operacyjno-rozpoznawczych`.
        let is_compound =
            || regex!(r"^\w{3,}(?:[jlcz]no|czo|[sc]ko|owo)$").is_match(left) && right.chars().count() >= 7;
        match self.hyphens {
            Hyphens::Break => false,
            Hyphens::Real => true,
            Hyphens::Either => !is_known("") && (is_known("-") || is_compound()),
        }
    }
}
