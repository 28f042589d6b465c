//! Which documents a maintainer has replaced by corrected copies. A replaced document keeps its file.

use std::collections::HashMap;

use super::Provenance;

/// The replacements that hold, after some lines of the manifest.
#[derive(Default)]
pub struct Replacements {
    /// The hash of each replaced document, with that of its corrected copy.
    copy_by_hash: HashMap<String, String>,
}

impl Replacements {
    /// Takes in the next arrival. A document that replaces another is in use, even if it was once replaced itself.
    /// So one that replaces itself comes back beside its copy.
    pub fn apply(&mut self, sha256: &str, from: &Provenance) {
        for replaced in &from.replaces {
            self.copy_by_hash.insert(replaced.clone(), sha256.to_owned());
            self.copy_by_hash.remove(sha256);
        }
    }

    /// Whether `apply` would change nothing.
    pub fn has(&self, sha256: &str, from: &Provenance) -> bool {
        let is_applied = |replaced: &String| replaced == sha256 || self.copy_of(replaced) == Some(sha256);
        from.replaces.iter().all(|replaced| is_applied(replaced) && self.copy_of(sha256).is_none())
    }

    /// The document that stands in this one's place now, after any number of corrections.
    pub fn latest_copy_of(&self, sha256: &str) -> Option<&str> {
        std::iter::successors(self.copy_of(sha256), |copy| self.copy_of(copy)).last()
    }

    fn copy_of(&self, sha256: &str) -> Option<&str> {
        self.copy_by_hash.get(sha256).map(String::as_str)
    }
}
