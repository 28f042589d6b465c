//! Statutes from the Sejm's ELI API: each act's record, its unified print, and the consolidated
//! texts on both sides of each day whose law is needed.

use std::collections::{BTreeSet, HashSet};

use anyhow::{Context, Result};
use chrono::{Datelike, NaiveDate, Utc};
use url::Url;

use super::{ActRecord, SearchReply};
use crate::config::sources::Site;
use crate::law::act::{ActId, ActName};
use crate::progress::Progress;
use crate::sites::checks::require_pdf_or_word_file;
use crate::sites::fetcher::{FetchError, Fetcher, OnNotFound, Refresh, WantedDocument, address_under};

/// Before this year the Journal of Laws was set in two columns, which `build` cannot read.
const FIRST_READABLE_YEAR: i32 = 2012;
/// An amending act's own record is read, for its staged dates, if it is at most this much older than a needed day.
const STAGED_YEARS: i32 = 2;
/// ELI's codes for the files that hold a text as it was published, the preferred one first.
const PUBLISHED_FILE_KINDS: &[&str] = &["O", "I", "T"];
/// ELI's code for the file into which ISAP works each amendment.
const UNIFIED_FILE_KINDS: &[&str] = &["U"];
const JSON: &str = "application/json";

/// The acts that the workspace needs, and the days whose law it needs.
#[derive(Debug, Default)]
pub struct NeededLaw {
    pub acts: BTreeSet<ActId>,
    /// Acts that keys cite by date and title alone.
    pub unlisted: Vec<ActName>,
    pub days: BTreeSet<NaiveDate>,
}

/// Downloads the records and prints of each Polish act that is needed.
pub fn fetch(fetcher: &mut Fetcher, needs: &NeededLaw) -> Result<()> {
    let base = Site::Eli.address()?;
    let mut client = EliClient { fetcher, base, needed_days: &needs.days, amending_acts_read: HashSet::new() };
    let mut acts = needs.acts.clone();
    for name in &needs.unlisted {
        if let Some(act) = client.look_up(name)? {
            acts.insert(act);
        }
    }
    acts.retain(|act| !act.is_european());
    let progress = Progress::new("fetching acts", acts.len());
    for act in &acts {
        client.download_act(act)?;
        progress.advance();
    }
    Ok(())
}

/// A consolidated text of an act, or the act as first published.
struct Edition {
    /// The day whose law it states.
    as_of: NaiveDate,
    record: ActRecord,
}

struct EliClient<'a, 'b> {
    fetcher: &'a mut Fetcher<'b>,
    base: Url,
    needed_days: &'a BTreeSet<NaiveDate>,
    amending_acts_read: HashSet<ActId>,
}

impl EliClient<'_, '_> {
    /// The address of an act's record, such as `acts/DU/1964/93`, with more segments after it.
    fn address_of(&self, act: &ActId, further_segments: &[&str]) -> Url {
        let id = act.to_string();
        let mut segments = vec!["acts"];
        segments.extend(id.split('/'));
        segments.extend(further_segments);
        address_under(&self.base, segments)
    }

    /// The id of the one act that has this title and date. If there is none, that is reported.
    /// The search goes by date alone, since the API matches a title only in its own grammatical case.
    fn look_up(&mut self, name: &ActName) -> Result<Option<ActId>> {
        let Some(date) = name.date.map(|date| date.to_string()) else {
            tracing::warn!("{name} is cited with no date, so it cannot be looked up; add it to acts.toml");
            return Ok(None);
        };
        let mut url = address_under(&self.base, ["acts", "search"]);
        url.query_pairs_mut().extend_pairs([("publisher", "DU"), ("dateFrom", &date), ("dateTo", &date)]);
        let mut records = match self.fetcher.read(&url, JSON, OnNotFound::GiveUp, parse_search_reply) {
            Ok(read) => read.parsed.items,
            Err(FetchError::RequestFailed(fault)) => {
                self.fetcher.report_failure(name, fault);
                return Ok(None);
            }
            Err(FetchError::SiteStopped(error)) => return Err(error),
        };
        records.retain(|record| record.name().is_same(name));
        if let [record] = records.as_slice() {
            return Ok(Some(record.id.clone()));
        }
        let why = format!("{} acts of that date have this title; add the right one to acts.toml", records.len());
        self.fetcher.report_failure(name, why);
        Ok(None)
    }

    /// Brings an act's record up to date in the store, and reads it.
    fn record(&mut self, act: &ActId, refresh: Refresh, revision: Option<String>) -> Result<ActRecord, FetchError> {
        let wanted = WantedDocument {
            url: self.address_of(act, &[]),
            name: format!("{}.json", act.to_string().replace('/', "_")),
            accept: JSON,
            check: &|body| parse_record(body).map(drop),
            refresh,
            revision,
        };
        let body = match self.fetcher.bring_up_to_date(&wanted)? {
            Some(body) => body,
            None => self.fetcher.held_bytes(&wanted.url).unwrap_or_default(),
        };
        parse_record(&body).map_err(FetchError::wrong_body)
    }

    /// As `record`, but a failed request is reported and gives `None`.
    fn required_record(
        &mut self,
        act: &ActId,
        refresh: Refresh,
        revision: Option<String>,
    ) -> Result<Option<ActRecord>> {
        match self.record(act, refresh, revision) {
            Ok(record) => Ok(Some(record)),
            Err(FetchError::RequestFailed(fault)) => {
                let address = self.address_of(act, &[]);
                self.fetcher.report_failure(format_args!("{act} ({address})"), fault);
                Ok(None)
            }
            Err(FetchError::SiteStopped(error)) => Err(error),
        }
    }

    /// Downloads an act's record, its prints for the needed days, and the records of its amendments near them.
    fn download_act(&mut self, act: &ActId) -> Result<()> {
        // The revision records that the list of amendments was read on or after this needed day.
        let today = Utc::now().date_naive();
        let known_through = self.needed_days.range(..=today).next_back().map(NaiveDate::to_string);
        let Some(base_record) = self.required_record(act, Refresh::Always, known_through)? else { return Ok(()) };
        let mut has_print = self.download_unified_print(&base_record)?;

        let editions = self.readable_editions(&base_record)?;
        let edition_days: Vec<NaiveDate> = editions.iter().map(|edition| edition.as_of).collect();
        let mut needed_editions = positions_around(&edition_days, self.needed_days);
        // With no unified print, the latest edition is the nearest to current law.
        if !has_print && !editions.is_empty() {
            needed_editions.insert(editions.len() - 1);
        }
        for position in needed_editions {
            let record = &editions[position].record;
            if record.id == *act {
                has_print |= self.download_published_text(record)?;
            } else {
                has_print |= self.download_consolidated_text(record)?;
            }
        }
        if !has_print {
            tracing::warn!("{act}: ISAP has no print of it in a layout that can be read");
        }
        self.download_amending_records(&base_record)
    }

    /// The editions of an act that are in a layout which `build` can read, oldest first.
    fn readable_editions(&mut self, base_record: &ActRecord) -> Result<Vec<Edition>> {
        let mut editions = Vec::new();
        for id in base_record.consolidated_texts() {
            if id.year().is_some_and(|year| year >= FIRST_READABLE_YEAR)
                && let Some(record) = self.required_record(&id, Refresh::OnNewRevision, None)?
                && let Some(as_of) = record.as_of()
            {
                editions.push(Edition { as_of, record });
            }
        }
        if let Some(published) = base_record.published()
            && published.year() >= FIRST_READABLE_YEAR
        {
            editions.push(Edition { as_of: published, record: base_record.clone() });
        }
        editions.sort_by_key(|edition| edition.as_of);
        Ok(editions)
    }

    /// Downloads a consolidated text, and its unified print if it has one. Gives whether the text has a PDF.
    fn download_consolidated_text(&mut self, held_record: &ActRecord) -> Result<bool> {
        // A consolidated text can be listed before its files exist, and gains a unified print once it is amended.
        let Some(current_record) = self.required_record(&held_record.id, Refresh::Always, None)? else {
            return self.download_published_text(held_record);
        };
        self.download_unified_print(&current_record)?;
        self.download_published_text(&current_record)
    }

    /// Downloads a text as the Journal published it. Gives whether the record lists a PDF of it.
    fn download_published_text(&mut self, record: &ActRecord) -> Result<bool> {
        let has_pdf = self.download_pdf(record, PUBLISHED_FILE_KINDS, Refresh::OnNewRevision, None)?;
        if !has_pdf {
            tracing::warn!("{}: its record lists no PDF yet", record.id);
        }
        Ok(has_pdf)
    }

    /// Downloads the unified print, which ISAP replaces in place. Gives whether the record lists one.
    fn download_unified_print(&mut self, record: &ActRecord) -> Result<bool> {
        self.download_pdf(record, UNIFIED_FILE_KINDS, Refresh::IfCheap, record.change_date.clone())
    }

    /// Downloads the PDF of the first of these kinds that the record lists. Gives whether it lists any.
    fn download_pdf(
        &mut self,
        record: &ActRecord,
        file_kinds: &[&str],
        refresh: Refresh,
        revision: Option<String>,
    ) -> Result<bool> {
        let Some(file) = record.pdf(file_kinds) else { return Ok(false) };
        let wanted = WantedDocument {
            url: self.address_of(&record.id, &["text", &file.kind, &file.file_name]),
            name: file.file_name.clone(),
            accept: "application/pdf, */*",
            check: &require_pdf_or_word_file,
            refresh,
            revision,
        };
        self.fetcher.download(&wanted)?;
        Ok(true)
    }

    /// Downloads the records of the amendments that may take effect in stages near a needed day. The base
    /// act's record gives each amendment one date; the others are in the amending act's own.
    fn download_amending_records(&mut self, base_record: &ActRecord) -> Result<()> {
        if self.fetcher.is_dry_run() {
            return Ok(());
        }
        for amendment in base_record.amendments() {
            let Some(id) = amendment.act else { continue };
            if !self.is_shortly_before_a_needed_day(&id) || !self.amending_acts_read.insert(id.clone()) {
                continue;
            }
            match self.record(&id, Refresh::OnNewRevision, None) {
                Ok(_) => {}
                Err(FetchError::RequestFailed(fault)) => {
                    tracing::warn!("{id}, which amends {}: {fault}; only its listed date is known", base_record.id);
                }
                Err(FetchError::SiteStopped(error)) => return Err(error),
            }
        }
        Ok(())
    }

    fn is_shortly_before_a_needed_day(&self, act: &ActId) -> bool {
        let Some(year) = act.year() else { return false };
        self.needed_days.iter().any(|day| (0..=STAGED_YEARS).contains(&(day.year() - year)))
    }
}

/// For each needed day, the positions of the last edition up to it and of the first one after it.
/// `edition_days` are sorted.
fn positions_around(edition_days: &[NaiveDate], needed_days: &BTreeSet<NaiveDate>) -> BTreeSet<usize> {
    let mut positions = BTreeSet::new();
    for needed_day in needed_days {
        let first_after = edition_days.partition_point(|as_of| as_of <= needed_day);
        if first_after > 0 {
            positions.insert(first_after - 1);
        }
        if first_after < edition_days.len() {
            positions.insert(first_after);
        }
    }
    positions
}

fn parse_record(body: &[u8]) -> Result<ActRecord> {
    serde_json::from_slice(body).context("not an act's record")
}

fn parse_search_reply(body: &[u8]) -> Result<SearchReply> {
    serde_json::from_slice(body).context("not a search reply")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_day_needs_the_editions_on_both_sides_of_it() {
        let new_year = |year: i32| NaiveDate::from_yo_opt(year, 1).unwrap();
        let edition_days = [2014, 2016, 2018].map(new_year);
        let needed_for = |year: i32| Vec::from_iter(positions_around(&edition_days, &[new_year(year)].into()));
        assert_eq!(needed_for(2013), [0]);
        assert_eq!(needed_for(2015), [0, 1]);
        assert_eq!(needed_for(2016), [1, 2]);
        assert_eq!(needed_for(2019), [2]);
    }
}
