//! How much of a quotation stands in a provision.

use std::borrow::Cow;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::law::labels::without_labels;
use crate::text::occurrences::Needle;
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

    /// Its runs of `length` words, or all its words if it has fewer.
    pub fn counted_runs(&self, length: usize) -> CountedRuns {
        let mut runs =
            CountedRuns { length: length.min(self.word_count()).max(1), counts: FxHashMap::default(), total: 0 };
        for run in self.runs(runs.length) {
            *runs.counts.entry(run).or_default() += 1;
            runs.total += 1;
        }
        runs
    }

    /// Whether `excerpt` is a true one. It may leave words out at an ellipsis or an editor's [note], but not a `nie`
    /// that governs the words that it keeps.
    pub fn has_excerpt(&self, excerpt: &Excerpt) -> bool {
        // Words are compared without the spaces between them, as `nie później` is also printed `niepóźniej`.
        let mut letters = String::new();
        let mut bounds = vec![0];
        for word in self.words.iter() {
            letters.extend(word.split('^'));
            bounds.push(letters.len());
        }
        let is_boundary = |at: usize| bounds.binary_search(&at).is_ok();
        let drops_negation = |from: usize, at: usize| {
            let [first, end] = [from, at].map(|at| bounds.partition_point(|start| *start < at));
            let mut left_out = bounds[first..=end].windows(2).map(|word| &letters[word[0]..word[1]]);
            // Before the first piece the writer's own words may stand for `nie jest`.
            let is_auxiliary = |word: &str| from > 0 && AUXILIARIES.contains(&word);
            left_out.rfind(|word| !is_auxiliary(word)) == Some("nie")
        };
        let fits = |from: usize, piece: &Needle| {
            let mut places = piece.places_in(&letters, from);
            let place =
                places.find(|it| is_boundary(it.start) && is_boundary(it.end) && !drops_negation(from, it.start))?;
            Some(place.end)
        };
        excerpt.pieces.iter().try_fold(0, fits).is_some_and(|end| end > 0)
    }
}

/// A quotation's runs of words, counted once so that comparing it with a text costs only that text's length.
pub struct CountedRuns {
    length: usize,
    counts: FxHashMap<u64, usize>,
    total: usize,
}

impl CountedRuns {
    /// The share of them that `text` has too.
    pub fn share_in(&self, text: &Passage) -> f64 {
        let theirs: FxHashSet<u64> = text.runs(self.length).collect();
        let shared: usize = theirs.iter().filter_map(|run| self.counts.get(run)).sum();
        shared as f64 / self.total.max(1) as f64
    }
}

/// A quotation as the letters between its gaps.
pub struct Excerpt {
    pieces: Vec<Needle>,
}

impl Excerpt {
    pub fn of(quotation: &str) -> Self {
        let quotation = with_gaps(quotation);
        let quotation = without_labels(&quotation);
        let letters = |piece: &str| Words::of(&without_labels(piece)).iter().collect::<String>().replace('^', "");
        Self { pieces: quotation.split(GAP).map(letters).filter_map(Needle::new).collect() }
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
