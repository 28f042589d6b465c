//! How much of a quotation stands in a provision.

use std::borrow::Cow;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::law::labels::without_labels;
use crate::text::regex;
use crate::text::words::Words;

/// A text's words, whatever its labels, punctuation, quotation marks and letter case.
pub struct Passage {
    words: Words,
    hashes: Vec<u64>,
}

impl Passage {
    pub fn of(text: &str) -> Self {
        let words = Words::of(&without_labels(text));
        Self { hashes: words.iter().map(|word| FxBuildHasher.hash_one(word)).collect(), words }
    }

    pub fn word_count(&self) -> usize {
        self.hashes.len()
    }

    pub fn is_same(&self, other: &Self) -> bool {
        self.words.same_letters(&other.words)
    }

    /// A hash for each `length` words in a row.
    pub fn runs(&self, length: usize) -> impl Iterator<Item = u64> {
        self.hashes.windows(length).map(|run| FxBuildHasher.hash_one(run))
    }

    /// The share of its runs of `length` words that `text` has too.
    pub fn share_in(&self, text: &Self, length: usize) -> f64 {
        let length = length.min(self.word_count()).max(1);
        let theirs: FxHashSet<u64> = text.runs(length).collect();
        self.runs(length).filter(|run| theirs.contains(run)).count() as f64 / self.runs(length).count().max(1) as f64
    }

    /// Whether `quotation` is a true excerpt. It may leave words out at an ellipsis or an editor's [note], but not a `nie`
    /// that governs the words that it keeps.
    pub fn has_excerpt(&self, quotation: &str) -> bool {
        let words: Vec<String> = self.words.iter().map(|word| word.replace('^', "")).collect();
        // Words are compared without the spaces between them, as `nie później` is also printed `niepóźniej`.
        let letters = words.concat();
        let starts: Vec<usize> =
            words.iter().scan(0, |at, word| Some(std::mem::replace(at, *at + word.len()))).collect();
        let is_boundary = |at: usize| at == letters.len() || starts.binary_search(&at).is_ok();
        let drops_negation = |from: usize, at: usize| {
            let [first, end] = [from, at].map(|at| starts.partition_point(|start| *start < at));
            // Before the first piece the writer's own words may stand for `nie jest`.
            let is_auxiliary = |word: &&String| from > 0 && AUXILIARIES.contains(&word.as_str());
            words[first..end].iter().rfind(|word| !is_auxiliary(word)).is_some_and(|word| word == "nie")
        };
        let quotation = with_gaps(quotation);
        let quotation = without_labels(&quotation);
        let mut pieces = quotation
            .split(GAP)
            .map(|piece| Self::of(piece).words.iter().collect::<String>().replace('^', ""))
            .filter(|it| !it.is_empty());
        let fits = |from: usize, piece: String| {
            let mut places = starts.iter().copied().filter(|&at| at >= from && letters[at..].starts_with(&piece));
            places.find(|&at| is_boundary(at + piece.len()) && !drops_negation(from, at)).map(|at| at + piece.len())
        };
        pieces.try_fold(0, fits).is_some_and(|end| end > 0)
    }
}

const GAP: &str = "…";
const AUXILIARIES: [&str; 14] = [
    "jest", "są", "być", "będzie", "będą", "może", "mogą", "można", "wolno", "ma", "mają", "został", "została",
    "zostało",
];

/// `GAP` for each ellipsis and note. A `[nie]` or a bracketed number is no note: it changes the rule.
fn with_gaps(quotation: &str) -> Cow<'_, str> {
    let gaps = regex!(
        r"(?x) [(\[] \s* (?: … | (?:\.\s?){3} ) \s* [)\]] | \.{3} | \[ [\p{L}0-9] [^\]]{1,80} \]
          | \( (?:podkr|wyróżn|pogrub|przyp\.|sic) [^)]{0,40} \)"
    );
    let is_note = regex!(r"^\[\p{Lu}|\b(?:tj|tzn|czyli|podkr|przyp|zob|por|art|obecnie)\b");
    let changes_rule = regex!(
        r"(?x) ^\[ .* (?: [0-9] | \b (?: nie\b | jed(?:en|n[aeoy])\b | dw[aóuoi] | trz[ey] | czter | pię[ćct] | sze[sś] | sied[em] | o[sś]i?e?m
          | dziewię | dziesię | st[ou]\b | tysi ) )"
    );
    gaps.replace_all(quotation, |it: &regex::Captures| {
        if changes_rule.is_match(&it[0]) && !is_note.is_match(&it[0]) { it[0].to_owned() } else { GAP.to_owned() }
    })
}
