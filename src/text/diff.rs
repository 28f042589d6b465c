//! Differences between two texts, word by word.

use serde::Serialize;
use similar::{Algorithm, DiffOp, DiffTag, capture_diff_slices};

use super::words::Words;

/// `new` with `[-removed words-]` and `{+added words+}`, as `git diff --word-diff` writes them.
pub fn word_diff(old: &str, new: &str) -> String {
    let old: Vec<&str> = old.split_whitespace().collect();
    let new: Vec<&str> = new.split_whitespace().collect();
    let mut pieces = Vec::new();
    for operation in capture_diff_slices(Algorithm::Myers, &old, &new) {
        let (tag, old_range, new_range) = operation.as_tag_tuple();
        let (removed, added) = (old[old_range].join(" "), new[new_range].join(" "));
        pieces.push(match tag {
            DiffTag::Equal => added,
            DiffTag::Delete => format!("[-{removed}-]"),
            DiffTag::Insert => format!("{{+{added}+}}"),
            DiffTag::Replace => format!("[-{removed}-] {{+{added}+}}"),
        });
    }
    pieces.join(" ")
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    Kept,
    Removed,
    Added,
}

/// The words of `old` and `new` in runs, in order. Words that differ only in punctuation or letter case are kept.
pub fn word_changes(old: &str, new: &str) -> Vec<(Change, String)> {
    let [old, new] = [old, new].map(|text| text.split_whitespace().collect::<Vec<_>>());
    let [old_plain, new_plain] =
        [&old, &new].map(|words| words.iter().map(|word| Words::of(word).iter().collect()).collect::<Vec<String>>());
    let runs = |operation: DiffOp| match operation.as_tag_tuple() {
        (DiffTag::Equal, _, kept) => vec![(Change::Kept, new[kept].join(" "))],
        (_, removed, added) => vec![(Change::Removed, old[removed].join(" ")), (Change::Added, new[added].join(" "))],
    };
    let operations = capture_diff_slices(Algorithm::Myers, &old_plain, &new_plain).into_iter();
    operations.flat_map(runs).filter(|(_, words)| !words.is_empty()).collect()
}
