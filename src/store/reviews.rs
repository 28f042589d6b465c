//! Verdicts on masked items: whether a person or a model found an item sound.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

use anyhow::{Context, Result};
use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use super::lock::WriteLock;
use super::segments::{self, SegmentWriter};
use super::withdrawals::Withdrawals;
use crate::tables::publish::file_hash;
use crate::text::keywords::keywords;
use crate::text::sha256;
use crate::workspace::Workspace;

keywords! {
    /// What a reviewer made of an item.
    pub enum ItemVerdict {
        Accepted = "accepted",
        Rejected = "rejected",
    }
}

keywords! {
    /// A person reviews with `review`, and a model with `eval --review`.
    pub enum ReviewerKind {
        Person = "person",
        Model = "model",
    }
}

/// A line of `raw/reviews`: one reviewer's verdict on one item, as the item then was.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct StoredReview {
    pub item_id: String,
    /// The hash of the item's masked text and gold text. The verdict lapses when the item has another.
    pub item_hash: String,
    pub reviewer: String,
    pub reviewer_kind: ReviewerKind,
    pub verdict: ItemVerdict,
    /// The visible words that give the rule away, as a model quoted them.
    pub quotes: Vec<String>,
    pub stored_at: DateTime<Utc>,
}

/// Every stored verdict, by item and oldest first.
#[derive(Default)]
pub struct Reviews {
    by_item: BTreeMap<String, Vec<StoredReview>>,
}

/// The verdicts on an item that have not lapsed: each reviewer's latest.
pub struct StandingVerdicts<'a>(Vec<&'a StoredReview>);

impl Reviews {
    pub fn read(workspace: &Workspace) -> Result<Self> {
        let mut stored: Vec<StoredReview> = segments::read(&folder(workspace))?;
        stored.sort_by_key(|review| review.stored_at);
        let mut reviews = Self::default();
        for review in stored {
            reviews.by_item.entry(review.item_id.clone()).or_default().push(review);
        }
        Ok(reviews)
    }

    pub fn iter(&self) -> impl Iterator<Item = &StoredReview> {
        self.by_item.values().flatten()
    }

    pub fn standing(&self, item_id: &str, item_hash: &str) -> StandingVerdicts<'_> {
        let of_item = self.by_item.get(item_id).into_iter().flatten();
        let mut latest_by_reviewer = HashMap::new();
        for review in of_item.filter(|review| review.item_hash == item_hash) {
            latest_by_reviewer.insert((review.reviewer_kind, &review.reviewer), review);
        }
        let mut verdicts: Vec<&StoredReview> = latest_by_reviewer.into_values().collect();
        verdicts.sort_by_key(|review| (review.stored_at, &review.reviewer));
        StandingVerdicts(verdicts)
    }
}

impl<'a> StandingVerdicts<'a> {
    /// Oldest first.
    pub fn iter(&self) -> impl Iterator<Item = &'a StoredReview> {
        self.0.iter().copied()
    }

    /// A person's rejection stands until that person changes it. A model's stands until a person accepts the item.
    pub fn is_rejected(&self) -> bool {
        let accepted_at = self.last_accepted_by_a_person();
        self.iter().filter(|review| review.verdict == ItemVerdict::Rejected).any(|rejection| {
            rejection.reviewer_kind == ReviewerKind::Person || accepted_at.is_none_or(|at| at < rejection.stored_at)
        })
    }

    pub fn is_accepted_by_a_person(&self) -> bool {
        self.last_accepted_by_a_person().is_some()
    }

    /// Whether a person has yet to see the item, or a model has rejected it since people accepted it.
    pub fn awaits_a_person(&self) -> bool {
        let by_people = || self.iter().filter(|review| review.reviewer_kind == ReviewerKind::Person);
        let is_rejected_by_a_person = by_people().any(|review| review.verdict == ItemVerdict::Rejected);
        by_people().next().is_none() || (self.is_rejected() && !is_rejected_by_a_person)
    }

    fn last_accepted_by_a_person(&self) -> Option<DateTime<Utc>> {
        let by_people = self.iter().filter(|review| review.reviewer_kind == ReviewerKind::Person);
        by_people.filter(|review| review.verdict == ItemVerdict::Accepted).map(|review| review.stored_at).max()
    }
}

pub fn folder(workspace: &Workspace) -> PathBuf {
    workspace.raw().join("reviews")
}

/// A hash of the stored verdicts. It covers every byte, since a damaged line that is restored keeps its length.
pub fn fingerprint(workspace: &Workspace) -> Result<String> {
    let mut hashes = String::new();
    for segment in segments::list(&folder(workspace))? {
        hashes += &file_hash(&segment).with_context(|| format!("cannot read {}", segment.display()))?;
    }
    Ok(sha256(hashes))
}

/// Appends verdicts to this process's segment.
pub struct ReviewWriter<'a> {
    workspace: &'a Workspace,
    segment: SegmentWriter<StoredReview>,
    withdrawals: Withdrawals,
}

impl<'a> ReviewWriter<'a> {
    pub fn new(workspace: &'a Workspace) -> Self {
        Self { workspace, segment: SegmentWriter::new(folder(workspace)), withdrawals: Withdrawals::default() }
    }

    /// Returns once the verdicts are on the disk. Those on a ruling that has since been withdrawn are not stored.
    pub fn store(&mut self, mut reviews: Vec<StoredReview>) -> Result<()> {
        let lock = WriteLock::shared(self.workspace)?;
        if self.withdrawals.refresh(self.workspace, &lock)? {
            // The withdrawal may have replaced the segment, and what went to the old file would be lost.
            self.segment.close_segment()?;
        }
        reviews.retain(|review| !self.withdrawals.has_item(&review.item_id));
        self.segment.append(&lock, &reviews)
    }
}
