//! The forms in which a text is compared with others, each made only once.
//!
//! Every model's reply to an item is held against the same few provisions, so those are kept from reply to reply.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::{FxHashMap, FxHashSet};

use super::passage::{Excerpt, Passage};
use super::rule_change::{RuleChange, Statement, normalised, roots, rule_change};

/// Texts of this many bytes in all are kept. Their forms take about ten times as much.
const MOST_KEPT_BYTES: usize = 4 << 20;

/// A quotation or a provision.
#[derive(Default)]
pub struct StudiedText {
    pub text: Arc<str>,
    passage: OnceLock<Passage>,
    excerpt: OnceLock<Excerpt>,
    roots: OnceLock<FxHashSet<u64>>,
    normalised_roots: OnceLock<FxHashSet<u64>>,
    statement: OnceLock<Statement>,
}

impl StudiedText {
    pub fn of(text: &str) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    pub fn passage(&self) -> &Passage {
        self.passage.get_or_init(|| Passage::of(&self.text))
    }

    pub fn excerpt(&self) -> &Excerpt {
        self.excerpt.get_or_init(|| Excerpt::of(&self.text))
    }

    /// The roots of its meaningful words.
    pub fn roots(&self) -> &FxHashSet<u64> {
        self.roots.get_or_init(|| roots(&self.text))
    }

    /// The first change that this quotation makes to `provision`, which is a part of `article`.
    pub fn change_to(&self, provision: &Self, article: &Self) -> Option<RuleChange> {
        let is_known = |root: &u64| [provision, article].iter().any(|text| text.normalised_roots().contains(root));
        rule_change(self.statement(), provision.statement(), &is_known)
    }

    fn normalised_roots(&self) -> &FxHashSet<u64> {
        self.normalised_roots.get_or_init(|| roots(&normalised(&self.text)))
    }

    fn statement(&self) -> &Statement {
        self.statement.get_or_init(|| Statement::of(&self.text))
    }
}

/// The provisions that were lately compared with a quotation.
#[derive(Default)]
pub struct StudiedProvisions(Mutex<KeptTexts>);

#[derive(Default)]
struct KeptTexts {
    by_text: FxHashMap<Arc<str>, Arc<StudiedText>>,
    bytes: usize,
}

impl StudiedProvisions {
    pub fn get(&self, text: &str) -> Arc<StudiedText> {
        let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(studied) = kept.by_text.get(text) {
            return Arc::clone(studied);
        }
        if kept.bytes + text.len() > MOST_KEPT_BYTES {
            *kept = KeptTexts::default();
        }
        let studied = Arc::new(StudiedText::of(text));
        kept.bytes += text.len();
        kept.by_text.insert(Arc::clone(&studied.text), Arc::clone(&studied));
        studied
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_provision_is_kept_until_too_many_others_have_come() {
        let provisions = StudiedProvisions::default();
        let first = provisions.get("Smok śpi.");
        assert!(Arc::ptr_eq(&first, &provisions.get("Smok śpi.")));
        provisions.get(&"a".repeat(MOST_KEPT_BYTES));
        assert!(!Arc::ptr_eq(&first, &provisions.get("Smok śpi.")));
    }
}
