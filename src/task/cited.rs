//! The provisions that a reply names, of which a model that loops gives millions.

use std::collections::{BTreeMap, HashSet};

use crate::law::act::ActRef;
use crate::law::citation::{self, CitedProvision, Mention};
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
        for citation in with_acts_of_repeated_articles(&scan.mentions) {
            let citation = law.statutes.resolve(citation);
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

/// An article without an act takes the one that the reply gives it elsewhere, unless the reply gives it several.
/// It is dropped if it only repeats that citation, whole or in part, as `art. 9` does `art. 9 § 2 k.k.`.
fn with_acts_of_repeated_articles(mentions: &[Mention]) -> Vec<CitedProvision> {
    let is_bare = |mention: &Mention| mention.is_inferred || mention.citation.act == ActRef::Unnamed;
    let mut named_by_article = BTreeMap::<_, Vec<&CitedProvision>>::new();
    for named in mentions.iter().filter(|mention| !is_bare(mention)) {
        named_by_article.entry(named.citation.unit.article()).or_default().push(&named.citation);
    }
    let mut completed = Vec::new();
    for mention in mentions {
        let mut citation = mention.citation.clone();
        if let Some(named) = named_by_article.get(citation.unit.article()).filter(|_| is_bare(mention)) {
            if named.iter().any(|named| citation.unit.contains(&named.unit)) {
                continue;
            }
            if named.iter().all(|other| other.act.is_same(&named[0].act)) {
                citation.act = named[0].act.clone();
            }
        }
        completed.push(citation);
    }
    completed
}
