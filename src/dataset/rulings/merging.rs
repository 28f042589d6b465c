//! Puts the versions of each ruling together. One ruling may arrive as XML, as a page of the portal, in a
//! dump of SAOS and as plain text, and each of these states some of its facts.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use chrono::NaiveDate;

use super::MergedRuling;
use crate::dataset::ledger::Ledger;
use crate::law::ruling::{CourtId, CourtLevel, PortalId};
use crate::read::ruling::SpooledRuling;
use crate::read::ruling::formats::StatedFacts;
use crate::store::documents::StoredDocument;
use crate::store::withdrawals::{Withdrawals, WithdrawnRuling};
use crate::tables::problems::{Code, Problem};
use crate::tables::rulings::RulingRow;
use crate::text::sha256;

/// An id of our own making ends in this many digits of a hash.
const HASH_DIGITS_IN_LOCAL_ID: usize = 8;

/// A version of a ruling, with the document that holds it.
type StoredVersion<'a> = (&'a StoredDocument, SpooledRuling);
type VersionsById<'a> = BTreeMap<String, Vec<StoredVersion<'a>>>;

/// The rulings, sorted by id, without the withdrawn ones. `versions` are in the order of adding.
pub fn merge(versions: Vec<StoredVersion>, withdrawals: &Withdrawals, ledger: &mut Ledger) -> Vec<MergedRuling> {
    let mut versions_by_id = VersionsById::new();
    let mut without_id = Vec::new();
    for (entry, version) in versions {
        let ids = known_ids(entry, &version);
        if ids.is_empty() {
            without_id.push((entry, version));
            continue;
        }
        for id in ids {
            // Most rulings have one version, and a vector would make room for four.
            let versions = versions_by_id.entry(id).or_insert_with(|| Vec::with_capacity(1));
            versions.push((entry, version.clone()));
        }
    }
    if !without_id.is_empty() {
        place_by_likeness(without_id, &mut versions_by_id, withdrawals, ledger);
    }
    versions_by_id.retain(|id, _| !withdrawals.has_ruling(id));

    let mut rulings: Vec<MergedRuling> =
        versions_by_id.into_iter().map(|(id, versions)| merge_versions(id, versions, ledger)).collect();
    name_courts(&mut rulings);
    rulings
}

/// The id that a version states, or else those in the names and addresses under which its document arrived.
fn known_ids(entry: &StoredDocument, version: &SpooledRuling) -> BTreeSet<String> {
    match &version.id {
        Some(id) => BTreeSet::from([id.clone()]),
        None => entry.ruling_ids().map(|id| id.to_string()).collect(),
    }
}

/// Adds each version that has no id to the ruling that has its words, or else to the only one that has its
/// heading. One that is like no other becomes a ruling of its own.
fn place_by_likeness<'a>(
    without_id: Vec<StoredVersion<'a>>,
    versions_by_id: &mut VersionsById<'a>,
    withdrawals: &Withdrawals,
    ledger: &mut Ledger,
) {
    let mut index = LikenessIndex::default();
    for (id, versions) in versions_by_id.iter() {
        for (_, version) in versions {
            index.add(id, version);
        }
    }
    for (entry, version) in without_id {
        if let Some(withdrawn) = withdrawals.rulings.iter().find(|ruling| is_headed_as(&version.heading, ruling)) {
            let message =
                "it has the signature and date of a withdrawn ruling, and is left out; withdraw this file too";
            ledger.report_in(entry, Problem::error(Code::BadRuling, message).about(&withdrawn.id));
            continue;
        }
        let id = index.only_ruling_like(&version).unwrap_or_else(|| local_id(&version));
        index.add(&id, &version);
        versions_by_id.entry(id).or_default().push((entry, version));
    }
}

/// For each likeness, the ids of the rulings that have a version with it.
#[derive(Default)]
struct LikenessIndex(HashMap<String, Vec<String>>);

impl LikenessIndex {
    fn add(&mut self, id: &str, version: &SpooledRuling) {
        for likeness in likenesses(version) {
            self.0.entry(likeness).or_default().push(id.to_owned());
        }
    }

    /// The id of a ruling that shares a likeness with `version`, and is the only one to have that likeness.
    fn only_ruling_like(&self, version: &SpooledRuling) -> Option<String> {
        for likeness in likenesses(version) {
            if let Some(ids) = self.0.get(&likeness)
                && ids.iter().all(|id| *id == ids[0])
            {
                return Some(ids[0].clone());
            }
        }
        None
    }
}

/// The marks by which a copy of a version is known, the surer first: the digest of its words, and its heading.
fn likenesses(version: &SpooledRuling) -> Vec<String> {
    let mut likenesses = Vec::new();
    if let Some(text) = &version.text {
        likenesses.push(text.digest.clone());
    }
    if let StatedFacts { signature: Some(signature), date: Some(date), court: Some(court), .. } = &version.heading {
        let has_reasoning = version.text.as_ref().is_some_and(|text| text.reasoning.is_some());
        likenesses.push(format!("{} {date} {court} {has_reasoning}", compact_signature(signature)));
    }
    likenesses
}

/// Whether a heading has the signature and the date of a withdrawn ruling.
fn is_headed_as(heading: &StatedFacts, withdrawn: &WithdrawnRuling) -> bool {
    let own_signature = heading.signature.as_deref().map(compact_signature);
    let withdrawn_signature = withdrawn.signature.as_deref().map(compact_signature);
    own_signature == withdrawn_signature && withdrawn.date.is_some() && heading.date == withdrawn.date
}

/// A signature without what varies between its spellings: `I A.Ca 12/20` gives `iaca12/20`.
fn compact_signature(signature: &str) -> String {
    signature.to_lowercase().replace([' ', '.'], "")
}

/// An id for a ruling that has none, such as `local_I_C_12_20_0a1b2c3d`. It is made of the heading where that
/// is complete, so that it is the same for every format.
fn local_id(version: &SpooledRuling) -> String {
    let signature = version.heading.signature.as_deref().unwrap_or_default().replace([' ', '/'], "_");
    let hash = sha256(likenesses(version).pop().unwrap_or_default());
    format!("local_{signature}_{}", &hash[..HASH_DIGITS_IN_LOCAL_ID])
}

/// Takes each fact, and the text, from the best version that has it.
fn merge_versions(id: String, mut versions: Vec<StoredVersion>, ledger: &mut Ledger) -> MergedRuling {
    // Best first: the most trusted format, and within it the later added.
    versions.reverse();
    versions.sort_by_key(|(_, version)| Reverse(version.rank));
    // What a site states of a ruling goes before what is read from its heading.
    let stated: Vec<&StatedFacts> = versions.iter().map(|(_, version)| &version.stated).collect();
    let headings: Vec<&StatedFacts> = versions.iter().map(|(_, version)| &version.heading).collect();
    let all_facts = [stated.as_slice(), headings.as_slice()].concat();

    let portal_id = PortalId::find_in(&id);
    let signature = first_signature(&stated)
        .or_else(|| portal_id.as_ref().and_then(PortalId::signature))
        .or_else(|| first_signature(&headings));
    let court = all_facts.iter().find_map(|facts| facts.court.clone());
    let court_level = match &portal_id {
        Some(portal_id) => Some(portal_id.court().level()),
        None => court.as_deref().and_then(level_named_in),
    };
    let published = all_facts.iter().find_map(|facts| facts.published);
    let date = first_plausible_date(&all_facts, portal_id.as_ref(), published);
    let text = versions.iter().find_map(|(_, version)| version.text.clone());

    let (best_entry, _) = versions[0];
    if text.is_none() {
        ledger.report_in(best_entry, Problem::warning(Code::BadRuling, "no document holds its text").about(&id));
    }
    if date.is_none() {
        let problem = Problem::warning(Code::BadRuling, "no document gives it a plausible date");
        ledger.report_in(best_entry, problem.about(&id));
    }
    let mut documents: Vec<String> = versions.iter().map(|(entry, _)| entry.sha256.clone()).collect();
    documents.sort();
    documents.dedup();
    let row = RulingRow {
        id,
        signature,
        court,
        court_id: portal_id.as_ref().map(PortalId::court),
        court_level,
        url: portal_id.as_ref().map(PortalId::address),
        date,
        published,
        text: None,
        reasoning_start: None,
        reasoning_end: None,
        documents,
    };
    MergedRuling { row, text }
}

fn first_signature(facts: &[&StatedFacts]) -> Option<String> {
    facts.iter().find_map(|facts| facts.signature.clone())
}

/// The level in a court's name, which is its second word: `Sąd Okręgowy w Płocku`.
fn level_named_in(court: &str) -> Option<CourtLevel> {
    court.split(' ').nth(1)?.parse().ok()
}

/// The first date, of the facts and then of the id, that is not after the ruling was published.
fn first_plausible_date(
    all_facts: &[&StatedFacts],
    portal_id: Option<&PortalId>,
    published: Option<NaiveDate>,
) -> Option<NaiveDate> {
    let date_in_id = portal_id.and_then(PortalId::date);
    let mut dates = all_facts.iter().filter_map(|facts| facts.date).chain(date_in_id);
    dates.find(|date| published.is_none_or(|published| *date <= published))
}

/// The API gives a court's id but not its name. Headings give the name, though not all do and not
/// all alike, so each court gets the one that most of its rulings use.
fn name_courts(rulings: &mut [MergedRuling]) {
    let mut votes = BTreeMap::<CourtId, BTreeMap<String, usize>>::new();
    for MergedRuling { row, .. } in rulings.iter() {
        if let (Some(court_id), Some(name)) = (&row.court_id, &row.court)
            && name.to_lowercase().contains(&court_id.level().to_string())
        {
            let votes_by_name = votes.entry(court_id.clone()).or_default();
            *votes_by_name.entry(name.clone()).or_default() += 1;
        }
    }
    for MergedRuling { row, .. } in rulings {
        if let Some(court_id) = &row.court_id {
            row.court = votes.get(court_id).and_then(most_used_name);
        }
    }
}

fn most_used_name(votes_by_name: &BTreeMap<String, usize>) -> Option<String> {
    let (name, _) = votes_by_name.iter().max_by_key(|(_, votes)| **votes)?;
    Some(name.clone())
}
