//! Joins printed lines, telling a hyphen that only breaks a word from one that belongs to it.

use rustc_hash::FxHashSet;

use super::regex;
use super::stem::stem;

/// Shorter words are left out of a document's vocabulary.
const SHORTEST_KNOWN_WORD_BYTES: usize = 10;
/// The second half of a compound adjective has at least this many letters.
const SHORTEST_SECOND_ADJECTIVE: usize = 7;

/// What a lone hyphen at the end of a line means in a document.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Hyphens {
    /// A broken word: a real hyphen is always repeated on the next line.
    Break,
    /// A real hyphen: words are never broken.
    Real,
    /// Either of those, so each hyphen is judged by its word.
    Either,
}

/// Joins the lines of one document.
pub struct LineJoiner {
    hyphens: Hyphens,
    /// The stems of the long words that stand whole on one line, hyphenated ones included.
    vocabulary: FxHashSet<String>,
}

impl LineJoiner {
    pub fn new<'a>(lines: impl Iterator<Item = &'a str>, hyphens: Hyphens) -> Self {
        let words = lines.flat_map(|line| line.split(|it: char| !it.is_alphabetic() && it != '-'));
        let long_words = words.filter(|word| word.len() >= SHORTEST_KNOWN_WORD_BYTES);
        let vocabulary = long_words.map(|word| stem(&word.to_lowercase()).to_owned()).collect();
        Self { hyphens, vocabulary }
    }

    /// Appends `line` to the lines above it.
    pub fn join(&self, text: &mut String, line: &str) {
        text.truncate(text.trim_end().len());
        let starts_with_glued_dash =
            line.strip_prefix(['–', '-']).is_some_and(|rest| rest.starts_with(char::is_alphanumeric));
        if ends_with_glued(text, '-') {
            let is_repeated = line.starts_with('-');
            if is_repeated || !self.is_real_hyphen(&text[..text.len() - 1], line) {
                text.pop();
            }
        } else if ends_with_glued(text, '–') {
            let is_repeated = line.starts_with('–') && starts_with_glued_dash;
            if is_repeated {
                text.pop();
            }
        } else {
            let continues_word = ends_with_glued(text, '/') || starts_with_glued_dash || line.starts_with('^');
            if !text.is_empty() && !continues_word {
                text.push(' ');
            }
        }
        text.push_str(line);
    }

    /// Whether a hyphen between these two texts belongs to the word.
    fn is_real_hyphen(&self, before: &str, after: &str) -> bool {
        let left = before.rsplit(|it: char| !it.is_alphanumeric()).next().unwrap_or_default();
        let right = after.split(|it: char| !it.is_alphabetic()).next().unwrap_or_default();
        // Next to a number or a capital letter, a hyphen breaks only a word that is all in capitals.
        if !right.starts_with(char::is_lowercase) || left.ends_with(|it: char| it.is_ascii_digit()) {
            let is_in_capitals = !right.is_empty() && left.chars().chain(right.chars()).all(char::is_uppercase);
            return !is_in_capitals;
        }
        match self.hyphens {
            Hyphens::Break => false,
            Hyphens::Real => true,
            Hyphens::Either if self.knows(&format!("{left}{right}")) => false,
            Hyphens::Either => self.knows(&format!("{left}-{right}")) || is_compound_adjective(left, right),
        }
    }

    fn knows(&self, word: &str) -> bool {
        self.vocabulary.contains(stem(&word.to_lowercase()))
    }
}

/// Whether `text` ends with `mark` right after a letter or a digit.
fn ends_with_glued(text: &str, mark: char) -> bool {
    text.strip_suffix(mark).is_some_and(|head| head.ends_with(char::is_alphanumeric))
}

/// Whether these look like two adjectives of equal weight: `operacyjno-rozpoznawczych`.
fn is_compound_adjective(left: &str, right: &str) -> bool {
    regex!(r"^\w{3,}(?:[jlcz]no|czo|[sc]ko|owo)$").is_match(left) && right.chars().count() >= SHORTEST_SECOND_ADJECTIVE
}

#[cfg(test)]
mod tests {
    use super::*;

    fn joined(above: &str, below: &str) -> String {
        let joiner = LineJoiner::new(["administracyjnoprawny spór"].into_iter(), Hyphens::Either);
        let mut text = above.to_owned();
        joiner.join(&mut text, below);
        text
    }

    #[test]
    fn a_hyphen_stays_only_where_it_belongs_to_the_word() {
        assert_eq!(joined("zobo-", "wiązanie"), "zobowiązanie");
        assert_eq!(joined("USTA-", "WA"), "USTAWA");
        assert_eq!(joined("administracyjno-", "prawnego"), "administracyjnoprawnego");
        assert_eq!(joined("operacyjno-", "rozpoznawczych"), "operacyjno-rozpoznawczych");
        assert_eq!(joined("biało-", "-czerwony"), "biało-czerwony");
        assert_eq!(joined("14-", "dniowy"), "14-dniowy");
    }

    #[test]
    fn a_space_parts_lines_unless_a_range_runs_over_them() {
        assert_eq!(joined("smok ", "lata"), "smok lata");
        assert_eq!(joined("art. 5–", "7"), "art. 5–7");
        assert_eq!(joined("art. 5–", "–7"), "art. 5–7");
    }
}
