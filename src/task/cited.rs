//! The provisions that a reply names, of which a model that loops gives millions.

use std::collections::HashSet;

use crate::law::citation::{self, CitedProvision};
use crate::law::verify::Corpus;
use crate::law::verify::limits::VerifierLimits;

/// The most provisions that one row of `scores` lists.
const MOST_LISTED: usize = 500;

/// The provisions in the legal basis that a reply gives.
pub struct CitedBasis {
    /// Each once, in order. No mark depends on how often a provision is named.
    pub distinct: Vec<CitedProvision>,
    /// Their names for the column `cited`: as often as they are cited, or each once if that would be too many.
    pub listed: Vec<String>,
    /// Whether the basis goes on beyond what was read.
    pub is_cut_short: bool,
    /// What was left out, if anything was.
    pub remark: Option<String>,
}

impl CitedBasis {
    pub fn read(basis: &str, law: &Corpus) -> Self {
        let scan = citation::scan(basis, &law.registry, VerifierLimits::OF_REPLY.citations);
        let is_listed_whole = scan.mentions.len() <= MOST_LISTED;
        let mut distinct = Vec::new();
        let mut listed = Vec::new();
        let mut seen = HashSet::new();
        for mention in scan.mentions {
            let citation = law.statutes.resolve(mention.citation);
            let name = citation.to_string();
            let is_new = seen.insert(name.clone());
            if is_new {
                distinct.push(citation);
            }
            if is_listed_whole || (is_new && listed.len() < MOST_LISTED) {
                listed.push(name);
            }
        }
        let mut remarks = Vec::new();
        if let Some(excess) = scan.excess {
            remarks.push(format!("Only the beginning of the basis is marked, as {excess}."));
        }
        if !is_listed_whole {
            remarks.push(format!("`cited` lists {} of the {} distinct provisions read.", listed.len(), distinct.len()));
        }
        let remark = if remarks.is_empty() { None } else { Some(remarks.join(" ")) };
        Self { distinct, listed, is_cut_short: scan.excess.is_some(), remark }
    }
}
