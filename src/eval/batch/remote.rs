//! One run's batches at a provider: submitting each exactly once, waiting, and storing the results.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use chrono::{TimeDelta, Utc};
use serde_json::Value;

use super::service::{Service, State, id_in};
use super::{planned, reply_in};
use crate::eval::Evaluation;
use crate::eval::halt::Stop;
use crate::eval::provider::Model;
use crate::eval::provider::endpoint::Endpoint;
use crate::eval::provider::trouble::{Kind, Trouble};
use crate::eval::responder::Response;
use crate::eval::tally::Tally;
use crate::http::api::Payload;
use crate::store::batches::{self, Batch, Event, EventWriter, Route, Stored, Ticket};
use crate::store::replies::{self, Finish, ReplyKey, ReplyWriter, StoredReply};
use crate::text::display::{counted, dollars};

const FIRST_POLL: Duration = Duration::from_millis(500);
const LIST_LAG: Duration = Duration::from_secs(30);
/// Both providers delete results by then.
const KEPT_FOR: TimeDelta = TimeDelta::days(31);

pub struct Remote<'a> {
    evaluation: &'a Evaluation<'a>,
    pub model: &'a Model,
    pub service: &'a dyn Service,
    endpoint: &'a Endpoint,
    events: EventWriter<'a>,
    /// Each with the provider's id.
    open: Vec<(Batch, String)>,
    pub tally: Tally,
}

impl<'a> Remote<'a> {
    pub fn open(evaluation: &'a Evaluation, model: &'a Model, service: &'a dyn Service) -> Result<Self> {
        let (endpoint, events) = (model.connect()?, EventWriter::new(evaluation.workspace));
        Ok(Self { evaluation, model, service, endpoint, events, open: Vec::new(), tally: Tally::default() })
    }

    pub fn batch_size(&self) -> usize {
        self.endpoint.requests.batch_size.get().into()
    }

    pub fn is_waiting(&self) -> bool {
        !self.open.is_empty()
    }

    fn shard(&self) -> Option<String> {
        self.evaluation.settings.selection.shard.map(|shard| shard.to_string())
    }

    /// Takes up the batches that earlier commands left, and gives the keys of their requests.
    pub fn resume(&mut self) -> Result<HashSet<ReplyKey>> {
        let Evaluation { workspace, settings, task, .. } = self.evaluation;
        let (model, own_shard) = (settings.model.to_string(), self.shard());
        let is_of_run =
            |Ticket { key, .. }: &Ticket| key.model == model && key.run == settings.run && key.task == task.name();
        let is_own = |Stored { batch, is_closed, .. }: &Stored| {
            let is_of_shard =
                matches!(&batch.route, Route::Api { shard, .. } if own_shard.is_none() || *shard == own_shard);
            !is_closed && is_of_shard && batch.tickets.first().is_some_and(is_of_run)
        };
        for Stored { batch, remote_id, .. } in batches::read(workspace)?.into_iter().filter(is_own) {
            match settings.forgets_batches {
                true => self.events.append(Event::Closed { id: batch.id })?,
                false => self.take_up(batch, remote_id)?,
            }
        }
        Ok(self.open.iter().flat_map(|(batch, _)| &batch.tickets).map(|ticket| ticket.key.clone()).collect())
    }

    fn keep(&mut self, batch: Batch, remote_id: String) -> Result<()> {
        self.events.append(Event::Submitted { id: batch.id.clone(), remote_id: remote_id.clone() })?;
        self.open.push((batch, remote_id));
        Ok(())
    }

    /// The provider's id for a batch whose creation was never confirmed, if it has the batch.
    fn find(&self, batch: &Batch) -> Result<Option<String>, Trouble> {
        let mut url = self.endpoint.api.url(self.service.batches());
        url.query_pairs_mut().append_pair("limit", "100");
        let list = self.endpoint.json(&url, &Payload::Nothing)?;
        let stored = batches::read(self.evaluation.workspace)
            .map_err(|error| Trouble::new(Kind::Fatal, format!("{error:#}")))?;
        let is_taken = |listed: &Value| {
            let mistaken = stored.iter().filter(|it| it.batch.id == batch.id).flat_map(|it| &it.mistaken_ids);
            stored.iter().flat_map(|it| &it.remote_id).chain(mistaken).any(|id| listed["id"] == *id)
        };
        let listed = list["data"].as_array().ok_or_else(|| Trouble::malformed("list of batches"))?.iter();
        let candidates =
            listed.filter(|it| !is_taken(it)).filter_map(|it| Some((self.service.distance(it, batch)?, it)));
        candidates.min_by_key(|(distance, _)| *distance).map(|(_, listed)| id_in(listed)).transpose()
    }

    /// As `find`, but allowing for a list that lags.
    fn find_patiently(&self, batch: &Batch) -> Result<Option<String>, Trouble> {
        let look_again = || {
            self.evaluation.halt.sleep(self.endpoint.requests.batch_poll_seconds.seconds().min(LIST_LAG));
            self.find(batch)
        };
        self.find(batch)?.map_or_else(look_again, |found| Ok(Some(found)))
    }

    /// Opens a batch under the provider's id for it, or closes it if the provider has none.
    fn take_up(&mut self, batch: Batch, known_id: Option<String>) -> Result<()> {
        let find = || {
            self.endpoint
                .retry(|| self.find_patiently(&batch))
                .context("cannot tell whether the last batch was submitted")
        };
        let Some(remote_id) = known_id.map_or_else(find, |known| Ok(Some(known)))? else {
            return self.events.append(Event::Closed { id: batch.id });
        };
        tracing::info!("taking up batch {remote_id}, of {}", counted(batch.tickets.len(), "request"));
        self.keep(batch, remote_id)
    }

    pub fn submit(&mut self, tickets: Vec<Ticket>, lines: &[String]) -> Result<()> {
        let upload =
            self.endpoint.retry(|| self.service.upload(self.endpoint, lines)).context("cannot upload the requests")?;
        let (url, creation) =
            (self.endpoint.api.url(self.service.batches()), self.service.creation(upload.as_deref(), lines));
        let batch = planned(self.model, Route::Api { shard: self.shard(), upload }, tickets);
        self.events.append(Event::Planned(batch.clone()))?;

        // A request that got no clear answer may have made the batch, so the next attempt looks first.
        let mut may_exist = false;
        let created = self.endpoint.retry(|| {
            if may_exist && let Some(remote_id) = self.find_patiently(&batch)? {
                return Ok(remote_id);
            }
            let created = self.endpoint.json(&url, &Payload::Json(&creation)).and_then(|created| id_in(&created));
            let is_turned_away = |trouble: &Trouble| {
                matches!(trouble.kind, Kind::Unreachable | Kind::Halted)
                    || trouble.status.is_some_and(|status| status < 500)
            };
            created.inspect_err(|trouble| may_exist |= !is_turned_away(trouble))
        });
        if created.is_err() && !may_exist {
            self.events.append(Event::Closed { id: batch.id.clone() })?;
        }
        let remote_id = created.context("cannot submit the batch")?;
        tracing::info!("submitted batch {remote_id}, of {}", counted(lines.len(), "request"));
        self.keep(batch, remote_id)
    }

    /// Stores the results of each batch that has ended; with `waits`, until all have.
    pub fn collect(&mut self, waits: bool) -> Result<()> {
        let longest_pause = self.endpoint.requests.batch_poll_seconds.seconds();
        let (mut pause, mut told, halt) = (FIRST_POLL, HashMap::new(), &self.evaluation.halt);
        loop {
            for (batch, remote_id) in std::mem::take(&mut self.open) {
                match self.endpoint.retry(|| self.state(&batch, &remote_id)) {
                    Ok(State::Ended { files, ending, is_rejected }) => {
                        let cannot_collect = || format!("cannot collect batch {remote_id}");
                        let results = self.results(&batch, &files).with_context(cannot_collect)?;
                        if !results.is_empty() && !batch.tickets.iter().any(|it| results.contains_key(&it.key.hash())) {
                            tracing::warn!("batch {remote_id} turns out to be someone else's");
                            self.events.append(Event::Mistaken { id: batch.id.clone() })?;
                            self.take_up(batch, None)?;
                            continue;
                        }
                        self.store(&batch, results, &ending).with_context(cannot_collect)?;
                        let cost = self.tally.cost_usd.map(|cost| format!("; {} so far", dollars(cost)));
                        tracing::info!("collected batch {remote_id}{}", cost.unwrap_or_default());
                        if is_rejected {
                            halt.stop(Stop::Fault(ending));
                        }
                        continue;
                    }
                    Ok(State::Running(status)) if told.get(&remote_id) == Some(&status) => {}
                    Ok(State::Running(status)) => {
                        tracing::info!("batch {remote_id}: {status}");
                        told.insert(remote_id.clone(), status);
                    }
                    Err(Trouble { kind: Kind::Halted, .. }) => {}
                    Err(Trouble { status: Some(404), .. }) => bail!(
                        "the provider has no batch {remote_id}; use the key that submitted it, or give it up with --forget-batches"
                    ),
                    Err(trouble) => return Err(trouble).with_context(|| format!("cannot look up batch {remote_id}")),
                }
                self.open.push((batch, remote_id));
            }
            if !(waits && self.is_waiting()) || halt.is_set() {
                return Ok(());
            }
            halt.sleep(pause.min(longest_pause));
            pause = pause.saturating_mul(2);
        }
    }

    fn state(&self, batch: &Batch, remote_id: &str) -> Result<State, Trouble> {
        let url = self.endpoint.api.url(&[self.service.batches(), &[remote_id]].concat());
        match self.endpoint.json(&url, &Payload::Nothing) {
            Err(trouble) if is_gone(batch, &trouble) => Ok(State::Ended {
                files: Vec::new(),
                ending: "the provider has deleted the batch".into(),
                is_rejected: false,
            }),
            described => self.service.state(remote_id, &described?),
        }
    }

    /// By `custom_id`.
    fn results(&self, batch: &Batch, files: &[Vec<String>]) -> Result<HashMap<String, Value>> {
        let mut results = HashMap::new();
        for file in files {
            let lines = match self.endpoint.retry(|| self.endpoint.lines(&self.endpoint.api.url(file))) {
                Err(trouble) if is_gone(batch, &trouble) => Vec::new(),
                lines => lines?,
            };
            for line in lines {
                results.entry(line["custom_id"].as_str().unwrap_or_default().to_owned()).or_insert(line);
            }
        }
        Ok(results)
    }

    fn store(&mut self, batch: &Batch, mut results: HashMap<String, Value>, ending: &str) -> Result<()> {
        let workspace = self.evaluation.workspace;
        // A command that was killed here may have stored some of them.
        let stored = replies::of_model(workspace, &self.model.name.to_string())?.into_iter();
        let stored: HashSet<ReplyKey> = stored
            .filter(|it| it.stored_at > batch.planned_at && it.finish != Finish::Failed)
            .map(|it| it.key)
            .collect();
        let wanted = batch.tickets.iter().filter(|it| !stored.contains(&it.key));
        let mut fault = None;
        let reply_to = |ticket: &Ticket| match results.remove(&ticket.key.hash()) {
            Some(line) => {
                let (reply, fatal) = reply_in(&line, self.service, self.model.adapter, batch, ticket);
                fault = fault.take().or(fatal);
                reply
            }
            None => Response::without_text(Finish::Failed, format!("it has no result, and {ending}"))
                .into_reply(ticket.clone()),
        };
        let replies: Vec<StoredReply> = wanted.map(reply_to).collect();
        let writer = ReplyWriter::new(workspace);
        for reply in &replies {
            if writer.write(reply)? {
                self.tally.add(reply);
            } else {
                self.tally.add_withdrawn(reply);
            }
        }
        writer.sync()?;
        fault.into_iter().for_each(|fault| self.evaluation.halt.stop(Stop::Fault(fault)));
        self.events.append(Event::Closed { id: batch.id.clone() })
    }
}

/// A younger batch that is not found is more likely under another key, and its results are paid for.
fn is_gone(batch: &Batch, trouble: &Trouble) -> bool {
    trouble.status == Some(404) && Utc::now() - batch.planned_at > KEPT_FOR
}
