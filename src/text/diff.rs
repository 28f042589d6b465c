//! Differences between two texts, word by word.

use serde::Serialize;
use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::words::Words;

/// `new` with `[-removed words-]` and `{+added words+}`, as `git diff --word-diff` writes them.
pub fn word_diff(old: &str, new: &str) -> String {
    let old: Vec<&str> = old.split_whitespace().collect();
    let new: Vec<&str> = new.split_whitespace().collect();
    let mut pieces = Vec::new();
    for operation in capture_diff_slices(Algorithm::Myers, &old, &new) {
        let (tag, old_range, new_range) = operation.as_tag_tuple();
        let removed = old[old_range].join(" ");
        let added = new[new_range].join(" ");
        pieces.push(match tag {
            DiffTag::Equal => added,
            DiffTag::Delete => format!("[-{removed}-]"),
            DiffTag::Insert => format!("{{+{added}+}}"),
            DiffTag::Replace => format!("[-{removed}-] {{+{added}+}}"),
        });
    }
    pieces.join(" ")
}

/// What became of a run of words between an old text and a new one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    Kept,
    Removed,
    Added,
}

/// The words of `old` and `new` in runs, in order. Words that differ only in punctuation or letter case are kept.
pub fn word_changes(old: &str, new: &str) -> Vec<(Change, String)> {
    let old: Vec<&str> = old.split_whitespace().collect();
    let new: Vec<&str> = new.split_whitespace().collect();
    let mut runs = Vec::new();
    for operation in capture_diff_slices(Algorithm::Myers, &plain_words(&old), &plain_words(&new)) {
        let (tag, old_range, new_range) = operation.as_tag_tuple();
        if tag == DiffTag::Equal {
            runs.push((Change::Kept, new[new_range].join(" ")));
        } else {
            runs.push((Change::Removed, old[old_range].join(" ")));
            runs.push((Change::Added, new[new_range].join(" ")));
        }
    }
    runs.retain(|(_, words)| !words.is_empty());
    runs
}

/// Each word in lower case and without its punctuation.
fn plain_words(words: &[&str]) -> Vec<String> {
    words.iter().map(|word| Words::of(word).iter().collect()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_diff_marks_removed_and_added_words() {
        assert_eq!(
            word_diff("termin dwóch lat", "termin trzech lat biegnie"),
            "termin [-dwóch-] {+trzech+} lat {+biegnie+}"
        );
    }

    #[test]
    fn punctuation_and_letter_case_are_no_change() {
        let expected = [(Change::Kept, "smok,".to_owned()), (Change::Added, "lata".to_owned())];
        assert_eq!(word_changes("Smok", "smok, lata"), expected);
    }
}
