//! The steps of the conversations with tools. No table has them, so they are read from the stored replies.

use std::collections::{BTreeMap, HashMap};

use anyhow::Result;
use serde_json::{Value, json};

use crate::store::replies::conversations::ToolTurn;
use crate::store::replies::{self, ReplyKey, StoredReply};
use crate::store::segments::{self, LinePlace};
use crate::tables::results::ResponseRow;
use crate::text::shortened;
use crate::workspace::Workspace;

/// A page shows this much of a call's arguments, and of its result.
const MOST_CHARACTERS_SHOWN: usize = 4000;
/// Every line of a conversation has this key.
const TURN_MARK: &str = "\"tool_turn\"";

/// Where each conversation's lines lie. Their texts are read for one page at a time.
#[derive(Default)]
pub struct Conversations {
    places: HashMap<ReplyKey, Vec<LinePlace>>,
}

impl Conversations {
    pub fn find(workspace: &Workspace) -> Result<Self> {
        let mut places = HashMap::<ReplyKey, Vec<LinePlace>>::new();
        replies::for_each(workspace, TURN_MARK, |reply, place| {
            if reply.tool_turn.is_some() {
                places.entry(reply.key).or_default().push(place);
            }
        })?;
        Ok(Self { places })
    }

    /// Each call of a tool behind a reply, with what it gave.
    pub fn steps(&self, response: &ResponseRow) -> Result<Vec<Value>> {
        let turns = self.turns(response)?;
        let mut steps = Vec::new();
        for (number, turn) in &turns {
            // A turn's results go out with the next request.
            let results = turns.get(&(number + 1)).map(|next| next.results.as_slice()).unwrap_or_default();
            for (index, call) in turn.tool_use.calls.iter().enumerate() {
                let result = results.get(index);
                steps.push(json!({
                    "tool": shortened(&call.name, MOST_CHARACTERS_SHOWN),
                    "arguments": shortened(&in_words(&call.arguments), MOST_CHARACTERS_SHOWN),
                    "result": result.map(|result| shortened(&result.text, MOST_CHARACTERS_SHOWN)),
                    "is_error": result.is_some_and(|result| result.is_error),
                }));
            }
        }
        Ok(steps)
    }

    /// The turns by their numbers. Of two with one number, the later is the one that the conversation went on from.
    fn turns(&self, response: &ResponseRow) -> Result<BTreeMap<usize, ToolTurn>> {
        let key_of_run = |run: &str| ReplyKey {
            model: response.model.clone(),
            run: run.to_owned(),
            task: response.task.clone(),
            item_id: response.item_id.clone(),
            repeat: response.repeat,
            prompt_hash: response.prompt_hash.clone(),
            judges: None,
        };
        // The tables call the replies to an earlier prompt `RUN~HASH`.
        let stored_runs = [Some(response.run.as_str()), response.run.rsplit_once('~').map(|(run, _)| run)];
        let places = stored_runs.into_iter().flatten().find_map(|run| self.places.get(&key_of_run(run)));
        let mut lines = Vec::new();
        segments::for_each_at(places.map(Vec::as_slice).unwrap_or_default(), |reply: StoredReply| {
            lines.extend(reply.tool_turn.map(|turn| (reply.stored_at, turn)));
        })?;
        lines.sort_by_key(|(stored_at, _)| *stored_at);
        Ok(lines.into_iter().map(|(_, turn)| (turn.number, turn)).collect())
    }
}

/// The text of a call's only argument, or else all of them as JSON.
fn in_words(arguments: &Value) -> String {
    let only_value = arguments.as_object().filter(|fields| fields.len() == 1).and_then(|fields| fields.values().next());
    only_value.unwrap_or(arguments).as_str().map_or_else(|| arguments.to_string(), str::to_owned)
}
