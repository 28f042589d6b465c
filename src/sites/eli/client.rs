//! Statutes from the Sejm's ELI API: each act's record, its unified print, and the consolidated
//! texts on both sides of each day whose law is needed.

use std::collections::{BTreeSet, HashSet};

use anyhow::Result;
use chrono::{Datelike, NaiveDate};
use url::Url;

use super::{ActRecord, SearchReply};
use crate::config::sources::Site;
use crate::http::Fault;
use crate::law::act::{ActId, ActName};
use crate::progress::Progress;
use crate::sites::fetcher::{Fetcher, Refresh, Wanted, is_paper, under};

/// Before this year the Journal of Laws was set in two columns, which `build` cannot read.
const FIRST_READABLE_YEAR: i32 = 2012;
/// An amending act's own record is read, for its staged dates, if it is at most this much older than a needed day.
const STAGED_YEARS: i32 = 2;
const JSON: &str = "application/json";

#[derive(Debug, Default)]
pub struct Needs {
    pub acts: BTreeSet<ActId>,
    /// Acts that keys cite by date and title alone.
    pub unlisted: Vec<ActName>,
    pub days: BTreeSet<NaiveDate>,
}

pub fn fetch(fetcher: &mut Fetcher, needs: &Needs) -> Result<()> {
    let mut client = Eli { fetcher, base: Site::Eli.address()?, days: &needs.days, amending_acts_read: HashSet::new() };
    let mut acts = needs.acts.clone();
    for name in &needs.unlisted {
        acts.extend(client.look_up(name)?);
    }
    acts.retain(|act| !act.is_european());
    let bar = Progress::new("fetching acts", acts.len());
    for act in &acts {
        client.act(act)?;
        bar.advance();
    }
    Ok(())
}

struct Eli<'a, 'b> {
    fetcher: &'a mut Fetcher<'b>,
    base: Url,
    days: &'a BTreeSet<NaiveDate>,
    amending_acts_read: HashSet<ActId>,
}

fn parse_record(body: &[u8]) -> Result<ActRecord, String> {
    serde_json::from_slice(body).map_err(|error| format!("not an act's record: {error}"))
}

impl Eli<'_, '_> {
    fn address(&self, act: &ActId, rest: &[&str]) -> Url {
        under(&self.base, ["acts"].into_iter().chain(act.to_string().split('/')).chain(rest.iter().copied()))
    }

    /// The search goes by date alone, since the API matches a title only in its own grammatical case.
    fn look_up(&mut self, name: &ActName) -> Result<Option<ActId>> {
        let Some(date) = name.date.map(|date| date.to_string()) else {
            tracing::warn!("{name} is cited with no date, so it cannot be looked up; add it to acts.toml");
            return Ok(None);
        };
        let mut url = under(&self.base, ["acts", "search"]);
        url.query_pairs_mut().extend_pairs([("publisher", "DU"), ("dateFrom", &date), ("dateTo", &date)]);
        let parse = |body: &[u8]| {
            serde_json::from_slice::<SearchReply>(body).map_err(|error| format!("not a search reply: {error}"))
        };
        let found = self.fetcher.read(&url, JSON, parse)?.map_err(|fault| fault.to_string()).and_then(|(reply, _)| {
            let matches: Vec<ActRecord> =
                reply.items.into_iter().filter(|record| record.name().is_same(name)).collect();
            let count = matches.len();
            <[ActRecord; 1]>::try_from(matches)
                .map_err(|_| format!("{count} acts of that date have this title; add the right one to acts.toml"))
        });
        Ok(found.map(|[record]| record.id).map_err(|why| self.fetcher.fail(name, why)).ok())
    }

    fn record(&mut self, act: &ActId, refresh: Refresh, revision: Option<String>) -> Result<Result<ActRecord, Fault>> {
        let (url, name) = (self.address(act, &[]), format!("{}.json", act.to_string().replace('/', "_")));
        let wanted = Wanted { url, name, accept: JSON, check: &|body| parse_record(body).map(drop), refresh, revision };
        Ok(self.fetcher.obtain(&wanted)?.and_then(|body| {
            let body = body.or_else(|| self.fetcher.held(&wanted.url)).unwrap_or_default();
            parse_record(&body).map_err(Fault::WrongBody)
        }))
    }

    fn required_record(
        &mut self,
        act: &ActId,
        refresh: Refresh,
        revision: Option<String>,
    ) -> Result<Option<ActRecord>> {
        let address = self.address(act, &[]);
        Ok(self
            .record(act, refresh, revision)?
            .map_err(|fault| self.fetcher.fail(format_args!("{act} ({address})"), fault))
            .ok())
    }

    fn act(&mut self, act: &ActId) -> Result<()> {
        // The revision records that the list of amendments was read on or after this needed day.
        let known_through = self.days.range(..=chrono::Utc::now().date_naive()).next_back().map(NaiveDate::to_string);
        let Some(base) = self.required_record(act, Refresh::Always, known_through)? else { return Ok(()) };
        let mut has_print = self.unified_print(&base)?;

        let mut editions = Vec::new();
        for id in base.consolidated_texts().into_iter().filter(|id| id.year() >= Some(FIRST_READABLE_YEAR)) {
            editions.extend(
                self.required_record(&id, Refresh::OnNewRevision, None)?.and_then(|it| Some((it.as_of()?, it))),
            );
        }
        let is_readable = |day: &NaiveDate| day.year() >= FIRST_READABLE_YEAR;
        editions.extend(base.published().filter(is_readable).map(|day| (day, base.clone())));
        editions.sort_by_key(|(day, _)| *day);
        let mut needed = BTreeSet::new();
        for day in self.days {
            let after = editions.partition_point(|(as_of, _)| as_of <= day);
            needed.extend((after.saturating_sub(1)..=after).filter(|&index| index < editions.len()));
        }
        // With no unified print, the latest edition is the nearest to current law.
        needed.extend(editions.len().checked_sub(1).filter(|_| !has_print));
        for (_, edition) in needed.into_iter().map(|index| &editions[index]) {
            has_print |= self.edition(edition, edition.id == *act)?;
        }
        if !has_print {
            tracing::warn!("{act}: ISAP has no print of it in a layout that can be read");
        }
        self.amending_acts(&base)
    }

    /// A consolidated text, or the act as first published. Gives whether it has a PDF.
    fn edition(&mut self, edition: &ActRecord, is_base: bool) -> Result<bool> {
        // A consolidated text can be listed before its files exist, and gains a unified print once it is amended.
        let current = if is_base { None } else { self.required_record(&edition.id, Refresh::Always, None)? };
        if let Some(current) = &current {
            self.unified_print(current)?;
        }
        let has_pdf = self.pdf(current.as_ref().unwrap_or(edition), &["O", "I", "T"], Refresh::OnNewRevision, None)?;
        if !has_pdf {
            tracing::warn!("{}: its record lists no PDF yet", edition.id);
        }
        Ok(has_pdf)
    }

    /// ISAP replaces these in place.
    fn unified_print(&mut self, record: &ActRecord) -> Result<bool> {
        self.pdf(record, &["U"], Refresh::IfCheap, record.change_date.clone())
    }

    fn pdf(&mut self, record: &ActRecord, kinds: &[&str], refresh: Refresh, revision: Option<String>) -> Result<bool> {
        let Some(text) = record.pdf(kinds) else { return Ok(false) };
        let (url, name) = (self.address(&record.id, &["text", &text.kind, &text.file_name]), text.file_name.clone());
        self.fetcher.download(&Wanted {
            url,
            name,
            accept: "application/pdf, */*",
            check: &is_paper,
            refresh,
            revision,
        })?;
        Ok(true)
    }

    /// The base act's record gives each amendment one date; the others are in the amending act's own.
    fn amending_acts(&mut self, base: &ActRecord) -> Result<()> {
        let is_near = |year: i32| self.days.iter().any(|day| (0..=STAGED_YEARS).contains(&(day.year() - year)));
        let near: Vec<ActId> = base
            .amendments()
            .into_iter()
            .filter_map(|(id, _)| id)
            .filter(|id| id.year().is_some_and(is_near))
            .collect();
        for id in near.into_iter().filter(|_| self.fetcher.listing.is_none()).collect::<Vec<_>>() {
            if self.amending_acts_read.insert(id.clone())
                && let Err(fault) = self.record(&id, Refresh::OnNewRevision, None)?
            {
                tracing::warn!("{id}, which amends {}: {fault}; only its listed date is known", base.id);
            }
        }
        Ok(())
    }
}
