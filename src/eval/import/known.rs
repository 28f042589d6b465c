//! Tells an imported reply that is new from one that is stored already, or that clashes with a stored one.

use std::collections::{BTreeSet, HashMap, HashSet};

use anyhow::{Result, bail};
use chrono::{DateTime, Utc};

use crate::score::run_name::RunName;
use crate::store::replies::{Finish, Origin, ReplyKey, StoredReply};
use crate::text::sha256;

/// Enough of a stored reply to know it again.
struct ReplyFingerprint {
    stored_at: DateTime<Utc>,
    finish: Finish,
    text_hash: String,
    /// Whether it has a cost, tokens, a latency or what was retrieved.
    is_measured: bool,
}

impl ReplyFingerprint {
    fn of(reply: &StoredReply) -> Self {
        let text = reply.text.as_deref().unwrap_or_default().replace("\r\n", "\n");
        let is_measured = !reply.calls.is_empty() || reply.latency_seconds.is_some() || reply.retrieved.is_some();
        Self { stored_at: reply.stored_at, finish: reply.finish, text_hash: sha256(text.trim()), is_measured }
    }
}

/// The replies that the workspace has.
#[derive(Default)]
pub struct KnownReplies {
    by_key_hash: HashMap<String, Vec<ReplyFingerprint>>,
    /// The model, run and task of the replies that `eval` asked for.
    asked_runs: HashSet<[String; 3]>,
    /// The models' names, under their spelling in lower case.
    spellings_of_models: HashMap<String, BTreeSet<String>>,
}

impl KnownReplies {
    pub fn add(&mut self, reply: &StoredReply) {
        self.by_key_hash.entry(reply.key.hash()).or_default().push(ReplyFingerprint::of(reply));
        self.spellings_of_models.entry(reply.key.model.to_lowercase()).or_default().insert(reply.key.model.clone());
        if reply.finish != Finish::Failed && matches!(reply.origin, Origin::Asked { .. }) {
            self.asked_runs.insert(run_on_task(&reply.key));
        }
    }

    /// Warns, once for each run and task, if a script's reply takes the name of a run that `eval` asked.
    pub fn warn_if_name_is_taken(&mut self, reply: &StoredReply) {
        let takes_name = reply.finish != Finish::Failed && matches!(reply.origin, Origin::Imported { .. });
        if takes_name && self.asked_runs.remove(&run_on_task(&reply.key)) {
            let ReplyKey { model, run, task, .. } = &reply.key;
            tracing::warn!(
                "{} on {task} now stands for the imported replies, and those that `eval` asked stand apart, under \
                 `~HASH`; `import --run NAME` gives an import a name of its own",
                RunName::new(model, run)
            );
        }
    }

    /// Warns if a new model's name differs from a known one only in letter case.
    pub fn warn_if_spelled_otherwise(&self, model: &str) {
        let Some(spellings) = self.spellings_of_models.get(&model.to_lowercase()) else { return };
        if let Some(known) = spellings.first().filter(|_| !spellings.contains(model)) {
            tracing::warn!("`{model}` and `{known}` differ only in letter case, and are scored as two models");
        }
    }

    /// Whether this very record is stored. Each reply that another workspace paid for is kept, even with the same text.
    pub fn has_record(&self, reply: &StoredReply) -> bool {
        self.under(&reply.key).iter().any(|known| known.stored_at == reply.stored_at)
    }

    /// Whether the same answer is stored. It is an error if the reply's key has another answer.
    /// One that is stored with no measures, and now comes with some, counts as new, and so takes its place.
    pub fn has_answer(&self, reply: &StoredReply) -> Result<bool> {
        let known = self.under(&reply.key);
        if reply.finish == Finish::Failed {
            // A failure adds nothing to any earlier attempt.
            return Ok(!known.is_empty());
        }
        let own = ReplyFingerprint::of(reply);
        let is_same = |known: &&ReplyFingerprint| known.finish == own.finish && known.text_hash == own.text_hash;
        if let Some(was_measured) = known.iter().filter(is_same).map(|known| known.is_measured).max() {
            return Ok(was_measured || !own.is_measured);
        }
        if known.iter().all(|known| matches!(known.finish, Finish::Failed | Finish::TooLong)) {
            return Ok(false);
        }
        let ReplyKey { model, run, item_id, prompt_hash, .. } = &reply.key;
        if prompt_hash.is_some() {
            bail!(
                "{model} already has another reply to {item_id}; write the requests of a second run with `eval --run NAME`"
            );
        }
        bail!(
            "{model} already has another reply to {item_id} in the run `{run}`; give this one its own `repeat`, or import with --run NAME"
        )
    }

    fn under(&self, key: &ReplyKey) -> &[ReplyFingerprint] {
        self.by_key_hash.get(&key.hash()).map_or(&[], Vec::as_slice)
    }
}

fn run_on_task(key: &ReplyKey) -> [String; 3] {
    [key.model.clone(), key.run.clone(), key.task.clone()]
}
