//! What a whole text adds to its citations: the names that it defines, and the acts that it leaves unsaid.

use super::definitions::{DefinedNames, acts_named_in};
use super::inference::Surroundings;
use super::mention::Mention;
use super::scan::{TooManyCitations, scan};
use crate::law::act::ActRef;
use crate::law::registry::Registry;
use crate::law::statutes::Statutes;

/// Every provision that a ruling or any other prose cites, in order, resolved against the statutes.
pub fn in_prose(
    text: &str,
    registry: &Registry,
    statutes: &Statutes,
    limit: usize,
) -> Result<Vec<Mention>, TooManyCitations> {
    let mut mentions = scan(text, registry, limit).whole()?;
    let named_acts = acts_named_in(text, registry);
    let defined_names = DefinedNames::find(text, &named_acts);
    for mention in &mut mentions {
        if let Some(name_span) = &mention.act_span
            && let Some(act) = defined_names.act_at_start(&text[name_span.start..])
        {
            mention.citation.act = act.clone();
        }
        mention.citation = statutes.resolve(mention.citation.clone());
    }
    for index in 0..mentions.len() {
        if mentions[index].citation.act != ActRef::Unnamed {
            continue;
        }
        let surroundings = Surroundings::of(text, &mentions, index, &named_acts, registry, statutes);
        if let Some(act) = surroundings.implied_act().cloned() {
            let mention = &mut mentions[index];
            mention.citation.act = act;
            mention.is_inferred = true;
            mention.citation = statutes.resolve(mention.citation.clone());
        }
    }
    Ok(mentions)
}
