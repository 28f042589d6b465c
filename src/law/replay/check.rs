//! Compares the end of a replay with the next print.

use std::collections::{BTreeMap, BTreeSet};

use chrono::NaiveDate;

use super::{DoubtCause, Replay, UnitChange};
use crate::law::act::ActId;
use crate::law::print::{Provision, same_wording};
use crate::law::tree::{ActTree, PlacedArticle};
use crate::law::unit::{Number, Unit};

/// How well a replay did, as the next print shows.
#[derive(Debug, Default)]
pub struct ReplayCheck {
    /// The articles that differ between the two prints, or that the replay wrongly changed.
    pub changed: u32,
    /// Those of them whose wording in the next print the replay did not reach.
    pub missed: Vec<MissedArticle>,
}

#[derive(Debug)]
pub struct MissedArticle {
    pub article: Number,
    /// The likeliest cause.
    pub cause: DoubtCause,
    pub amending_act: Option<ActId>,
}

/// Marks the changes of each unit that ends as `printed` has it. `last_replacement` gives the first day vouched for.
pub(super) fn vouch(
    changes: &mut [UnitChange],
    replayed: &ActTree,
    printed: &ActTree,
    last_replacement: impl Fn(&Unit) -> NaiveDate,
) {
    let mut ends_by_article = BTreeMap::new();
    for change in changes {
        let article = change.unit.article();
        let (own, theirs) = ends_by_article
            .entry(article.clone())
            .or_insert_with(|| (provisions_of(replayed, article), provisions_of(printed, article)));
        // A print that hides an article's words cannot show that a part of it is gone.
        let is_hidden = theirs.first().is_some_and(|whole| whole.status.hides_wording());
        let [own, theirs] =
            [own, theirs].map(|side| side.iter().find(|provision| provision.unit.is_same(&change.unit)));
        if reads_alike(own, theirs) && (theirs.is_some() || !is_hidden) {
            change.vouched_from = Some(last_replacement(&change.unit));
        }
    }
}

/// Counts the changed articles, but for those whose words the next print leaves out.
pub(super) fn check(start: &ActTree, replayed: &ActTree, printed: &ActTree, replay: &Replay) -> ReplayCheck {
    let last_changes: BTreeMap<&Number, &UnitChange> =
        replay.changes.iter().map(|change| (change.unit.article(), change)).collect();
    let numbers: BTreeSet<&Number> = replayed.keys().chain(start.keys()).chain(printed.keys()).collect();
    let mut check = ReplayCheck::default();
    for number in numbers {
        let [before, own, theirs] = [start, replayed, printed].map(|tree| tree.get(number).map(PlacedArticle::whole));
        let is_reached = reads_alike(own.as_ref(), theirs.as_ref());
        let is_hidden = theirs.as_ref().is_some_and(|whole| whole.status.hides_wording());
        if is_hidden || (is_reached && reads_alike(before.as_ref(), theirs.as_ref())) {
            continue;
        }
        check.changed += 1;
        if !is_reached {
            check.missed.push(explained(number, last_changes.get(number).copied(), replay));
        }
    }
    check
}

/// The last doubt that names the article is the likeliest cause, then the last cut before it, and then any other.
fn explained(article: &Number, last_change: Option<&UnitChange>, replay: &Replay) -> MissedArticle {
    let doubts = replay.doubts.iter().filter(|doubt| doubt.covers(article) && !doubt.looks_back());
    let likeliest = doubts.max_by_key(|doubt| (doubt.names_articles(), doubt.first_article.is_some(), doubt.from));
    let (cause, amending_act) = match (likeliest, last_change) {
        (Some(doubt), _) => (doubt.cause, doubt.amending_act.clone()),
        (None, Some(change)) => (DoubtCause::Differs, change.amending_act.clone()),
        (None, None) => (DoubtCause::NoAmendment, None),
    };
    MissedArticle { article: article.clone(), cause, amending_act }
}

fn provisions_of(tree: &ActTree, article: &Number) -> Vec<Provision> {
    let provisions = tree.get(article).map(PlacedArticle::provisions).unwrap_or_default();
    provisions.into_iter().map(|(provision, _)| provision).collect()
}

/// Whether both have the same words, or neither is in force. Words that are left out are like no others.
fn reads_alike(own: Option<&Provision>, theirs: Option<&Provision>) -> bool {
    if own.into_iter().chain(theirs).any(|provision| provision.status.hides_wording()) {
        return false;
    }
    match [own, theirs].map(|side| side.and_then(|provision| provision.full_text.as_deref())) {
        [Some(own), Some(theirs)] => same_wording(own, theirs),
        [None, None] => true,
        _ => false,
    }
}
