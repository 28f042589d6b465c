//! Puts the versions of each ruling together.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use anyhow::Result;
use chrono::NaiveDate;

use super::ledger::Ledger;
use crate::law::ruling::{CourtId, CourtLevel, PortalId};
use crate::read::ruling::formats::Facts;
use crate::read::ruling::spool::Spool;
use crate::read::ruling::{Part, Text};
use crate::store::documents::Entry;
use crate::store::withdrawals::Withdrawals;
use crate::tables::problems::{Code, Problem};
use crate::tables::rulings::RulingRow;
use crate::text::sha256;

/// A ruling's row, whose text is still in the spool.
pub struct Ruling {
    row: RulingRow,
    text: Option<Text>,
}

impl Ruling {
    pub fn id(&self) -> &str {
        &self.row.id
    }

    pub fn text_bytes(&self) -> u64 {
        self.text.as_ref().map_or(0, |text| text.spooled.length)
    }

    pub fn load(&self, spool: &Spool) -> Result<RulingRow> {
        let Some(Text { spooled, reasoning, .. }) = &self.text else { return Ok(self.row.clone()) };
        let text = spool.get(*spooled)?;
        let code_points = |offset: usize| text[..offset].chars().count() as u32;
        let (reasoning_start, reasoning_end) =
            reasoning.as_ref().map(|Range { start, end }| (code_points(*start), code_points(*end))).unzip();
        Ok(RulingRow { text: Some(text), reasoning_start, reasoning_end, ..self.row.clone() })
    }
}

type Versions<'a> = Vec<(&'a Entry, Part)>;

/// `parts` are in the order of adding. The rulings are sorted by id.
pub fn merge(parts: Versions, withdrawals: &Withdrawals, ledger: &mut Ledger) -> Vec<Ruling> {
    let (mut by_id, mut without_id) = (BTreeMap::<String, Versions>::new(), Vec::new());
    for (entry, part) in parts {
        let mut ids: Vec<String> = match &part.id {
            Some(id) => vec![id.clone()],
            None => entry.ruling_ids().map(|id| id.to_string()).collect(),
        };
        ids.sort();
        ids.dedup();
        for id in &ids {
            // Most rulings have one version, and a vector would make room for four.
            by_id.entry(id.clone()).or_insert_with(|| Vec::with_capacity(1)).push((entry, part.clone()));
        }
        without_id.extend(ids.is_empty().then_some((entry, part)));
    }

    // A copy with no id is the ruling that has its words, or else the only one that has its heading.
    let mut by_likeness = HashMap::<String, Vec<String>>::new();
    for (id, versions) in by_id.iter().filter(|_| !without_id.is_empty()) {
        versions
            .iter()
            .flat_map(|(_, part)| likenesses(part))
            .for_each(|likeness| by_likeness.entry(likeness).or_default().push(id.clone()));
    }
    for (entry, part) in without_id {
        let is_withdrawn = |ruling: &crate::store::withdrawals::WithdrawnRuling| {
            ruling.signature.as_deref().map(compact) == part.heading.signature.as_deref().map(compact)
                && ruling.date == part.heading.date
                && ruling.date.is_some()
        };
        if let Some(withdrawn) = withdrawals.rulings.iter().find(|ruling| is_withdrawn(ruling)) {
            let message =
                "it has the signature and date of a withdrawn ruling, and is left out; withdraw this file too";
            ledger.report_in(entry, Problem::error(Code::BadRuling, message).about(&withdrawn.id));
            continue;
        }
        let only_id = |likeness: &String| {
            by_likeness.get(likeness).filter(|ids| ids.iter().all(|id| *id == ids[0])).map(|ids| ids[0].clone())
        };
        let id = likenesses(&part).iter().find_map(only_id).unwrap_or_else(|| local_id(&part));
        likenesses(&part).into_iter().for_each(|likeness| by_likeness.entry(likeness).or_default().push(id.clone()));
        by_id.entry(id).or_default().push((entry, part));
    }

    by_id.retain(|id, _| !withdrawals.has_ruling(id));
    let mut rulings: Vec<Ruling> = by_id.into_iter().map(|(id, versions)| ruling(id, versions, ledger)).collect();
    name_courts(&mut rulings);
    rulings
}

fn compact(signature: &str) -> String {
    signature.to_lowercase().replace([' ', '.'], "")
}

fn likenesses(part: &Part) -> Vec<String> {
    let Facts { signature, date, court, .. } = &part.heading;
    let has_reasoning = part.text.as_ref().is_some_and(|text| text.reasoning.is_some());
    let heading = || Some(format!("{} {} {} {has_reasoning}", compact(signature.as_ref()?), (*date)?, court.as_ref()?));
    part.text.iter().map(|text| text.digest.clone()).chain(heading()).collect()
}

/// Made of the heading where that is complete, so that it is the same for every format.
fn local_id(part: &Part) -> String {
    let signature = part.heading.signature.as_deref().unwrap_or_default().replace([' ', '/'], "_");
    format!("local_{signature}_{}", &sha256(likenesses(part).pop().unwrap_or_default())[..8])
}

fn ruling(id: String, mut versions: Versions, ledger: &mut Ledger) -> Ruling {
    // Best first: the most trusted format, and within it the later added.
    versions.reverse();
    versions.sort_by_key(|(_, part)| std::cmp::Reverse(part.rank));
    let facts = || versions.iter().map(|(_, part)| &part.stated).chain(versions.iter().map(|(_, part)| &part.heading));
    let portal_id = PortalId::find_in(&id);
    let court = facts().find_map(|facts| facts.court.clone());
    let named_level = || court.as_ref()?.split(' ').nth(1)?.parse::<CourtLevel>().ok();
    let published = facts().find_map(|facts| facts.published);
    let mut dates = facts().filter_map(|facts| facts.date).chain(portal_id.as_ref().and_then(PortalId::date));
    let date = dates.find(|date: &NaiveDate| published.is_none_or(|published| *date <= published));
    let stated_signature = versions.iter().find_map(|(_, part)| part.stated.signature.clone());
    let text = versions.iter().find_map(|(_, part)| part.text.clone());

    for (is_missing, what) in
        [(text.is_none(), "no document holds its text"), (date.is_none(), "no document gives it a plausible date")]
    {
        if is_missing {
            ledger.report_in(versions[0].0, Problem::warning(Code::BadRuling, what).about(&id));
        }
    }
    let mut documents: Vec<String> = versions.iter().map(|(entry, _)| entry.sha256.clone()).collect();
    documents.sort();
    documents.dedup();
    let row = RulingRow {
        signature: stated_signature
            .or_else(|| portal_id.as_ref()?.signature())
            .or_else(|| facts().find_map(|facts| facts.signature.clone())),
        court_id: portal_id.as_ref().map(PortalId::court),
        court_level: portal_id.as_ref().map(|id| id.court().level()).or_else(named_level),
        url: portal_id.as_ref().map(PortalId::address),
        id,
        court,
        date,
        published,
        text: None,
        reasoning_start: None,
        reasoning_end: None,
        documents,
    };
    Ruling { row, text }
}

/// The API gives a court's id but not its name. Headings give the name, though not all do and not
/// all alike, so each court gets the one that most of its rulings use.
fn name_courts(rulings: &mut [Ruling]) {
    let mut votes = BTreeMap::<CourtId, BTreeMap<String, usize>>::new();
    for RulingRow { court_id, court, .. } in rulings.iter().map(|ruling| &ruling.row) {
        if let (Some(id), Some(name)) = (court_id, court)
            && name.to_lowercase().contains(&id.level().to_string())
        {
            *votes.entry(id.clone()).or_default().entry(name.clone()).or_default() += 1;
        }
    }
    for row in rulings.iter_mut().map(|ruling| &mut ruling.row) {
        if let Some(id) = &row.court_id {
            row.court = votes
                .get(id)
                .and_then(|names| names.iter().max_by_key(|(_, count)| **count))
                .map(|(name, _)| name.clone());
        }
    }
}
