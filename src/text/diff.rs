//! Differences between two texts, word by word.

use similar::{Algorithm, DiffTag, capture_diff_slices};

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
