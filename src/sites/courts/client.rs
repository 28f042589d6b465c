//! Rulings from the common courts' XML API.

use std::collections::HashSet;

use anyhow::{Result, bail, ensure};
use chrono::{Days, NaiveDate};
use url::Url;

use super::{Judgement, List};
use crate::config::sources::{Rulings, Site};
use crate::http::Fault;
use crate::law::date::first_date;
use crate::law::ruling::{CourtId, PortalId};
use crate::progress::Progress;
use crate::sites::courts;
use crate::sites::fetcher::{Fetcher, Refresh, Wanted, under};
use crate::text::decode;

/// The API slows down badly at high offsets, so a long span is listed a window at a time.
const WINDOW_DAYS: u64 = 31;
const PAGE_SIZE: usize = 128;
/// More unlistable records in a row than this are a failing server.
const MOST_BROKEN: usize = 5;
const XML: &str = "text/xml";

pub fn fetch(fetcher: &mut Fetcher, filter: &Rulings) -> Result<()> {
    let mut api = Courts { fetcher, base: Site::Courts.address()?, filter };
    for id in &filter.ids {
        api.ruling(id.parse::<PortalId>()?.as_str(), None)?;
    }
    let Some(from) = filter.from.map(|day| day.0) else { return Ok(()) };
    let to = filter.to.map_or_else(|| chrono::Utc::now().date_naive(), |day| day.0);
    ensure!(from <= to, "the first day, {from}, is after the last, {to}");

    let (mut left, mut found) = (filter.max.unwrap_or(usize::MAX), 0);
    for first in from.iter_days().step_by(WINDOW_DAYS as usize).take_while(|first| *first <= to) {
        let last = first.checked_add_days(Days::new(WINDOW_DAYS - 1)).map_or(to, |last| last.min(to));
        let rows = api.list(first, last, left)?;
        let bar = Progress::new(&format!("fetching rulings of {first} to {last}"), rows.len());
        for row in &rows {
            api.ruling(&row.id, row.last_update.clone())?;
            bar.advance();
        }
        (left, found) = (left - rows.len(), found + rows.len());
        if left == 0 {
            break;
        }
    }
    if found == 0 {
        tracing::warn!("the courts list no such ruling from {from} to {to}");
    }
    Ok(())
}

struct Courts<'a, 'b> {
    fetcher: &'a mut Fetcher<'b>,
    base: Url,
    filter: &'a Rulings,
}

impl Courts<'_, '_> {
    /// Up to `most` wanted rulings of these days, in the one order that the API keeps stable.
    fn list(&mut self, first: NaiveDate, last: NaiveDate, most: usize) -> Result<Vec<Judgement>> {
        let (mut wanted, mut seen, mut total) = (Vec::new(), HashSet::new(), None);
        let (mut offset, mut limit, mut broken, mut broken_in_a_row) = (0, PAGE_SIZE, 0, 0);
        while wanted.len() < most && total.is_none_or(|total| offset < total) {
            let url = self.list_address(first, last, offset, limit);
            // A 404 is never the end of the list. It passes, or one record on the page cannot be serialised.
            let is_worth_retrying = limit == PAGE_SIZE || limit == 1;
            let page = match self
                .fetcher
                .read_retrying(&url, XML, is_worth_retrying, |body| courts::parse::<List>(body, "judgements"))?
            {
                Ok((page, _)) => page,
                Err(Fault::NotFound) if limit > 1 => {
                    limit /= 2;
                    continue;
                }
                Err(Fault::NotFound) if broken_in_a_row < MOST_BROKEN => {
                    tracing::warn!("{url}: the server cannot list this one record, so it is left out");
                    (offset, limit, broken, broken_in_a_row) = (offset + 1, PAGE_SIZE, broken + 1, broken_in_a_row + 1);
                    continue;
                }
                Err(Fault::NotFound) => bail!("{url}: the list keeps answering 404"),
                Err(fault) => {
                    self.fetcher.fail(&url, fault);
                    return Ok(wanted);
                }
            };
            (offset, total, broken_in_a_row) = (offset + page.rows.len(), Some(page.total), 0);
            if page.rows.is_empty() {
                break;
            }
            // The limit may grow back, but never to a size that has just failed.
            limit = if offset % PAGE_SIZE == 0 { PAGE_SIZE } else { limit };
            for row in page.rows.into_iter().filter(|row| seen.insert(row.id.clone())) {
                self.require_within_filter(&row, first, last, &url)?;
                wanted.extend(Some(row).filter(|row| self.is_wanted(row)));
            }
        }
        if let Some(total) = total.filter(|&total| wanted.len() < most && seen.len() + broken != total) {
            let why = format!(
                "the list has {} different rulings, but gives its total as {total}; fetch these days again",
                seen.len() + broken
            );
            self.fetcher.fail(format_args!("rulings of {first} to {last}"), why);
        }
        wanted.truncate(most);
        Ok(wanted)
    }

    fn list_address(&self, first: NaiveDate, last: NaiveDate, offset: usize, limit: usize) -> Url {
        let mut url = under(&self.base, ["judgements"]);
        let query = [("dateFrom", first.to_string()), ("dateTo", last.to_string()), ("sort", "signature-asc".into())];
        let court = self.filter.court.iter().map(|court| ("court", court.to_string()));
        url.query_pairs_mut()
            .extend_pairs(query)
            .extend_pairs(court)
            .extend_pairs([("offset", offset.to_string()), ("limit", limit.to_string())]);
        url
    }

    /// The API ignores a filter that it does not understand, and answers with everything.
    fn require_within_filter(&self, row: &Judgement, first: NaiveDate, last: NaiveDate, url: &Url) -> Result<()> {
        if let Some(court) = self.filter.court.as_ref().filter(|&court| court_of(row).as_ref() != Some(court)) {
            bail!(
                "{url}: the reply has a ruling of another court, {}; the API does not know the court {court}",
                row.id
            );
        }
        // Its dates are midnights in another time zone.
        let is_within = |day: NaiveDate| (day - first).num_days() >= -1 && (day - last).num_days() <= 1;
        ensure!(
            date_of(row).is_none_or(is_within),
            "{url}: the reply has a ruling of other days, {}; the API ignored the dates",
            row.id
        );
        Ok(())
    }

    fn is_wanted(&self, row: &Judgement) -> bool {
        let Rulings { from, to, level, without_reasons, .. } = self.filter;
        let is_in_span = |day: NaiveDate| from.is_none_or(|from| from.0 <= day) && to.is_none_or(|to| day <= to.0);
        (*without_reasons || row.kinds.as_ref().is_some_and(|kinds| kinds.contains("REASON")))
            && level.is_none_or(|level| court_of(row).is_some_and(|court| court.level() == level))
            && date_of(row).is_none_or(is_in_span)
    }

    /// `revision` is the list's `lastUpdate`; without one, the ruling is asked for again.
    fn ruling(&mut self, id: &str, revision: Option<String>) -> Result<()> {
        if self.fetcher.documents.withdrawals.has_ruling(id) {
            self.fetcher.tally.withdrawn += 1;
            return Ok(());
        }
        let refresh = if revision.is_some() { Refresh::OnNewRevision } else { Refresh::Always };
        let failed_before = self.fetcher.tally.failed;
        let details = &|body: &[u8]| courts::parse::<Judgement>(body, "judgement").map(drop);
        for (route, check) in [("details", details as crate::sites::fetcher::Check), ("content", &is_content)] {
            let mut url = under(&self.base, ["judgement", route]);
            url.query_pairs_mut().append_pair("id", id);
            if self.fetcher.tally.failed == failed_before {
                self.fetcher.download(&Wanted {
                    url,
                    name: format!("{id}.{route}.xml"),
                    accept: XML,
                    check,
                    refresh,
                    revision: revision.clone(),
                })?;
            }
        }
        Ok(())
    }
}

/// Whole xPart XML, or the HTML fragment that the API gives to those who ask for no XML.
fn is_content(body: &[u8]) -> Result<(), String> {
    match courts::root_of(&decode(body).map_err(|error| error.to_string())?).as_deref() {
        Some("p" | "div") => Ok(()),
        _ => courts::parse::<serde::de::IgnoredAny>(body, "xPart").map(drop),
    }
}

fn court_of(row: &Judgement) -> Option<CourtId> {
    row.court_id.as_deref().or(row.id.get(..8))?.parse().ok()
}

fn date_of(row: &Judgement) -> Option<NaiveDate> {
    first_date(row.date.as_deref()?)
}
