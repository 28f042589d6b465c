//! The ELI API's addresses, its search, and its records, each of which is asked for only while it may still change.

use std::collections::HashMap;
use std::rc::Rc;

use anyhow::{Context, Result};
use chrono::{Days, NaiveDate, Utc};
use url::Url;

use super::{ActRecord, SearchReply};
use crate::config::sources::Site;
use crate::http::SiteFault;
use crate::law::act::{ActId, ActName};
use crate::law::date::first_date;
use crate::sites::address::{address_under, file_stem_of};
use crate::sites::fetcher::{FetchError, Fetcher, Naming, OnNotFound, Refresh, WantedDocument};

const JSON: &str = "application/json";
/// ISAP's editors are given this long to enter an event in a record.
const EDITORS_DELAY: Days = Days::new(60);

pub(super) struct EliApi<'a, 'b> {
    pub(super) fetcher: &'a mut Fetcher<'b>,
    pub(super) today: NaiveDate,
    base: Url,
    /// What this run has found of each record, so that none is asked for twice.
    records: HashMap<ActId, Option<Rc<ActRecord>>>,
}

impl<'a, 'b> EliApi<'a, 'b> {
    pub(super) fn new(fetcher: &'a mut Fetcher<'b>) -> Result<Self> {
        Ok(Self { fetcher, today: Utc::now().date_naive(), base: Site::Eli.address()?, records: HashMap::new() })
    }

    /// The address of an act's record, such as `acts/DU/1964/93`, with more segments after it.
    pub(super) fn address_of(&self, act: &ActId, further_segments: &[&str]) -> Url {
        let id = act.to_string();
        let mut segments = vec!["acts"];
        segments.extend(id.split('/'));
        segments.extend(further_segments);
        address_under(&self.base, segments)
    }

    /// The id of the one act that has this title and date. If there is none, that is reported.
    /// The search goes by date alone, since the API matches a title only in its own grammatical case.
    pub(super) fn look_up(&mut self, name: &ActName) -> Result<Option<ActId>> {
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

    /// The record of an act that the workspace needs, which every run asks for. A failed request is reported.
    /// The manifest notes that it was read on or after `known_through`, which has passed.
    pub(super) fn needed_record(
        &mut self,
        act: &ActId,
        known_through: Option<NaiveDate>,
    ) -> Result<Option<Rc<ActRecord>>> {
        let record = match self.request_record(act, known_through) {
            Ok(record) => Some(Rc::new(record)),
            Err(error) => {
                self.report(act, error)?;
                None
            }
        };
        self.records.insert(act.clone(), record.clone());
        Ok(record)
    }

    /// The record of an act that another record lists. `last_event` gives the last day on which something may happen
    /// that the record has to tell, or `None` if there is no such day. Once read well after it, the record is final.
    pub(super) fn listed_record(
        &mut self,
        act: &ActId,
        last_event: impl Fn(&ActRecord) -> Option<NaiveDate>,
    ) -> Result<Option<Rc<ActRecord>>> {
        if let Some(known) = self.records.get(act) {
            return Ok(known.clone());
        }
        let record = self.held_or_requested_record(act, last_event)?.map(Rc::new);
        self.records.insert(act.clone(), record.clone());
        Ok(record)
    }

    fn held_or_requested_record(
        &mut self,
        act: &ActId,
        last_event: impl Fn(&ActRecord) -> Option<NaiveDate>,
    ) -> Result<Option<ActRecord>> {
        let url = self.address_of(act, &[]);
        if self.fetcher.is_withdrawn(&url) {
            self.fetcher.tally.withdrawn += 1;
            return Ok(None);
        }
        let held = self.fetcher.held_bytes(&url).and_then(|body| parse_record(&body).ok());
        let final_from = held.as_ref().and_then(last_event).and_then(|day| day.checked_add_days(EDITORS_DELAY));
        if final_from.is_some_and(|day| self.was_read_since(&url, day)) {
            self.fetcher.tally.unchanged += 1;
            return Ok(held);
        }
        match self.request_record(act, final_from.filter(|day| *day <= self.today)) {
            Ok(record) => return Ok(Some(record)),
            Err(FetchError::RequestFailed(SiteFault::NotFound)) => {
                tracing::warn!("{act}: ELI lists it, but has no record of it");
            }
            Err(error) => self.report(act, error)?,
        }
        Ok(held)
    }

    /// Whether the manifest shows that the record at this address was read on or after the day.
    fn was_read_since(&self, url: &Url, day: NaiveDate) -> bool {
        let Some(arrival) = self.fetcher.documents.latest_from(url.as_str()) else { return false };
        let known_through = arrival.from.revision.as_deref().and_then(first_date);
        arrival.added_at.date_naive() >= day || known_through >= Some(day)
    }

    /// Asks for a record and stores it. An unchanged record gets a new line in the manifest only for a new `known_through`.
    fn request_record(&mut self, act: &ActId, known_through: Option<NaiveDate>) -> Result<ActRecord, FetchError> {
        let wanted = WantedDocument {
            url: self.address_of(act, &[]),
            name: format!("{}.json", file_stem_of(act)),
            naming: Naming::Ours,
            accept: JSON,
            check: &|body| parse_record(body).map(drop),
            refresh: Refresh::Always,
            revision: known_through.map(|day| day.to_string()),
        };
        let body = self.fetcher.bring_up_to_date(&wanted)?.unwrap_or_default();
        parse_record(&body).map_err(FetchError::wrong_body)
    }

    /// Reports a failed request for a record, and passes on an error that ends the work on the site.
    fn report(&mut self, act: &ActId, error: FetchError) -> Result<()> {
        match error {
            FetchError::RequestFailed(fault) => {
                let address = self.address_of(act, &[]);
                self.fetcher.report_failure(format_args!("{act} ({address})"), fault);
                Ok(())
            }
            FetchError::SiteStopped(error) => Err(error),
        }
    }
}

fn parse_record(body: &[u8]) -> Result<ActRecord> {
    serde_json::from_slice(body).context("not an act's record")
}

fn parse_search_reply(body: &[u8]) -> Result<SearchReply> {
    serde_json::from_slice(body).context("not a search reply")
}
