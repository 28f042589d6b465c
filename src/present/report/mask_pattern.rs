//! Finds the masks in an item's text.

use std::sync::LazyLock;

use regex::Regex;

use crate::tables::items::MaskKind;

/// Matches the placeholder of any kind of mask.
pub static MASK: LazyLock<Regex> = LazyLock::new(|| {
    let placeholders = MaskKind::ALL.map(|kind| regex::escape(&kind.placeholder()));
    Regex::new(&placeholders.join("|")).expect("escaped texts make a valid pattern")
});
