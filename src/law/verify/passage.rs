//! How much of a quotation stands in a provision.

use std::borrow::Cow;
use std::hash::BuildHasher;
use std::sync::OnceLock;

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::law::labels::without_labels;
use crate::text::occurrences::Needle;
use crate::text::plain::PlainText;
use crate::text::regex;
use crate::text::words::{BYTES_A_WORD, Words};

/// The length of the runs of words that show one text to resemble another.
pub const PAIR: usize = 2;
/// The length of the runs of words that tell one provision from all the others.
pub const TRIPLE: usize = 3;

/// What stands in an excerpt for each ellipsis and note.
const GAP: &str = "…";
/// The words that may stand between a `nie` and what it denies.
const AUXILIARIES: [&str; 14] = [
    "jest", "są", "być", "będzie", "będą", "może", "mogą", "można", "wolno", "ma", "mają", "został", "została",
    "zostało",
];

/// A text's words, whatever its labels, punctuation, quotation marks and letter case.
pub struct Passage {
    words: Words,
    word_hashes: Vec<u64>,
    joined: OnceLock<JoinedWords>,
}

impl Passage {
    pub fn of(text: &str) -> Self {
        let words = Self::words_of(text);
        let mut word_hashes = Vec::with_capacity(words.byte_count() / BYTES_A_WORD);
        word_hashes.extend(words.iter().map(|word| FxBuildHasher.hash_one(word)));
        Self { words, word_hashes, joined: OnceLock::new() }
    }

    /// The words that a passage of this text has.
    pub fn words_of(text: &str) -> Words {
        Words::of(&without_labels(text))
    }

    pub fn words(&self) -> &Words {
        &self.words
    }

    pub fn word_count(&self) -> usize {
        self.word_hashes.len()
    }

    /// Whether both have the same letters, however these are parted into words.
    pub fn is_same(&self, other: &Self) -> bool {
        self.words.same_letters(&other.words)
    }

    /// A hash for each `length` words in a row.
    pub fn runs(&self, length: usize) -> impl Iterator<Item = u64> {
        self.word_hashes.windows(length).map(|run| FxBuildHasher.hash_one(run))
    }

    /// Its runs of `length` words, or all its words as one run if it has fewer.
    pub fn counted_runs(&self, length: usize) -> CountedRuns {
        let length = length.min(self.word_count()).max(1);
        let counts = FxHashMap::with_capacity_and_hasher(self.word_count(), FxBuildHasher);
        let mut counted = CountedRuns { length, counts, total: 0 };
        for run in self.runs(length) {
            *counted.counts.entry(run).or_default() += 1;
            counted.total += 1;
        }
        counted
    }

    /// Whether `excerpt` is a true one. It may leave words out at an ellipsis or an editor's note, but not a `nie`
    /// that governs the words that it keeps.
    pub fn has_excerpt(&self, excerpt: &Excerpt) -> bool {
        let joined = self.joined.get_or_init(|| JoinedWords::of(&self.words));
        let mut read_to = 0;
        for piece in &excerpt.pieces {
            match joined.end_of_piece(piece, read_to) {
                Some(end) => read_to = end,
                None => return false,
            }
        }
        !excerpt.pieces.is_empty()
    }
}

/// Words without the spaces between them, as `nie później` is also printed `niepóźniej`. Places are in bytes.
struct JoinedWords {
    letters: String,
    /// Where each word starts, and where the last one ends.
    boundaries: Vec<usize>,
}

impl JoinedWords {
    fn of(words: &Words) -> Self {
        let mut letters = String::new();
        let mut boundaries = vec![0];
        for word in words.iter() {
            letters.extend(word.split('^'));
            boundaries.push(letters.len());
        }
        Self { letters, boundaries }
    }

    /// Where `piece` ends, at its first place after `from` at which it is whole words and loses no `nie`.
    fn end_of_piece(&self, piece: &Needle, from: usize) -> Option<usize> {
        for place in piece.places_in(&self.letters, from) {
            let is_whole_words = self.is_boundary(place.start) && self.is_boundary(place.end);
            if is_whole_words && !self.gap_ends_in_negation(from, place.start) {
                return Some(place.end);
            }
        }
        None
    }

    fn is_boundary(&self, place: usize) -> bool {
        self.boundaries.binary_search(&place).is_ok()
    }

    /// Whether the words that are left out between two boundaries end with `nie`, or with the like of `nie może być`.
    fn gap_ends_in_negation(&self, from: usize, to: usize) -> bool {
        let first = self.boundaries.partition_point(|boundary| *boundary < from);
        let last = self.boundaries.partition_point(|boundary| *boundary < to);
        let mut left_out = self.boundaries[first..=last].windows(2).map(|word| &self.letters[word[0]..word[1]]);
        // Before the first piece the writer's own words may stand for `nie jest`.
        let is_before_first_piece = from == 0;
        let deciding_word = if is_before_first_piece {
            left_out.next_back()
        } else {
            left_out.rfind(|word| !AUXILIARIES.contains(word))
        };
        deciding_word == Some("nie")
    }
}

/// A quotation's runs of words, counted once so that comparing it with a text costs only that text's length.
pub struct CountedRuns {
    /// The words in each run.
    length: usize,
    counts: FxHashMap<u64, usize>,
    total: usize,
}

impl CountedRuns {
    /// The share of them that `text` has too, from 0 to 1.
    pub fn share_in(&self, text: &Passage) -> f64 {
        let mut shared_runs: Vec<u64> = text.runs(self.length).filter(|run| self.counts.contains_key(run)).collect();
        shared_runs.sort_unstable();
        shared_runs.dedup();
        let shared: usize = shared_runs.iter().map(|run| self.counts[run]).sum();
        shared as f64 / self.total.max(1) as f64
    }
}

/// A quotation as the letters between its gaps.
pub struct Excerpt {
    /// None of them is empty.
    pieces: Vec<Needle>,
}

impl Excerpt {
    pub fn of(quotation: &str) -> Self {
        let quotation = PlainText::of(quotation).text;
        let quotation = without_footnote_marks(&quotation);
        let quotation = with_gaps(&quotation);
        let quotation = without_labels(&quotation);
        Self { pieces: quotation.split(GAP).map(bare_letters).filter_map(Needle::new).collect() }
    }
}

/// A text without its spaces, labels and punctuation, in lower case and with no index raised.
pub fn bare_letters(text: &str) -> String {
    Words::of(&without_labels(text)).joined_letters()
}

/// A raised or bracketed number that clings to a word is the writer's footnote, but for the power in `m²`.
fn without_footnote_marks(quotation: &str) -> Cow<'_, str> {
    // The search below is slow, and few quotations have any such number.
    if !regex!(r"[⁰¹²³⁴-⁹^\[<]").is_match(quotation) {
        return quotation.into();
    }
    let marked = regex!(
        r"(?x) (?<word> \b\p{L}+ [,.;:)]? )
          (?: [⁰¹²³⁴-⁹]+ [⁾)]? | \^[0-9]{1,3}\)? | \[[0-9]{1,3}\] | <sup>[0-9]{1,3}\)?</sup> )"
    );
    marked.replace_all(quotation, |found: &regex::Captures| {
        let is_measure = matches!(&found["word"], "m" | "km" | "dm" | "cm" | "mm");
        found[usize::from(!is_measure)].to_owned()
    })
}

/// Puts `GAP` for each ellipsis and note. A `[nie]` or a bracketed number is no note: it changes the rule.
fn with_gaps(quotation: &str) -> Cow<'_, str> {
    let gaps = regex!(
        r"(?x) [(\[] \s* (?: … | (?:\.\s?){3} ) \s* [)\]] | \.{3} | \[ [\p{L}0-9] [^\]]{1,80} \]
          | \( (?:podkr|wyróżn|pogrub|przyp\.|sic) [^)]{0,40} \)"
    );
    let editors_note = regex!(r"^\[\p{Lu}|\b(?:tj|tzn|czyli|podkr|przyp|zob|por|art|obecnie)\b");
    let negation_or_number = regex!(
        r"(?x) ^\[ .* (?: [0-9] | \b (?: nie\b | jed(?:en|n[aeoy])\b | dw[aóuoi] | trz[ey] | czter | pię[ćct] | sze[sś] | sied[em] | o[sś]i?e?m
          | dziewię | dziesię | st[ou]\b | tysi ) )"
    );
    gaps.replace_all(quotation, |found: &regex::Captures| {
        let insertion = &found[0];
        let changes_rule = negation_or_number.is_match(insertion) && !editors_note.is_match(insertion);
        if changes_rule { insertion.to_owned() } else { GAP.to_owned() }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const RULE: &str = "Smok, który ziewa, nie może być trzymany w stodole dłużej niż dwa dni.";

    fn is_true(quotation: &str) -> bool {
        Passage::of(RULE).has_excerpt(&Excerpt::of(quotation))
    }

    #[test]
    fn an_excerpt_may_leave_words_out_where_it_says_so() {
        assert!(is_true("smok (…) nie może być trzymany"));
        assert!(is_true("Smok [tj. gad], który ziewa"));
        assert!(!is_true("smok nie może być trzymany"));
        assert!(!is_true("(…)"));
    }

    #[test]
    fn an_excerpt_may_not_lose_a_negation_or_gain_a_number() {
        assert!(!is_true("może być trzymany w stodole"));
        assert!(!is_true("Smok (…) trzymany w stodole"));
        assert!(!is_true("dłużej niż [trzy] dni"));
        assert!(is_true("trzymany w stodole"));
    }

    #[test]
    fn the_share_is_of_the_quotations_own_runs() {
        let pairs = Passage::of("trzymany w stodole albo oborze").counted_runs(PAIR);
        assert_eq!(pairs.share_in(&Passage::of(RULE)), 0.5);
    }
}
