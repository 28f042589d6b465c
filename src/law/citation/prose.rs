//! What a whole text adds to its citations: the names that it defines, and the acts that it leaves unsaid.

use std::cell::LazyCell;
use std::collections::BTreeMap;

use chrono::Datelike;

use super::act_names::BackReference;
use super::asides::Asides;
use super::definitions::{DefinedNames, NamedAct, acts_named_in, declared_act};
use super::inference::Surroundings;
use super::mention::{Mention, restore_spans};
use super::scan::{TooManyCitations, scan_plain};
use crate::law::act::{ActId, ActRef};
use crate::law::registry::Registry;
use crate::law::statutes::Statutes;
use crate::text::plain::PlainText;
use crate::text::regex;

/// Every provision that a ruling or any other prose cites, in order, resolved against the statutes.
pub fn in_prose(
    text: &str,
    registry: &Registry,
    statutes: &Statutes,
    limit: usize,
) -> Result<Vec<Mention>, TooManyCitations> {
    let plain = PlainText::of(text);
    let text = plain.text.as_str();
    let mut mentions = scan_plain(text, registry, limit).whole()?;
    let named_acts = acts_named_in(text, registry);
    let defined_names = DefinedNames::find(text, &named_acts);
    let replaced_acts = replaced_acts(text, &named_acts, registry);
    for mention in &mut mentions {
        let name_span = mention.act_span.clone().unwrap_or(mention.span.end..mention.span.end);
        let may_have_name = mention.act_span.is_some()
            || (mention.citation.act == ActRef::Unnamed && regex!(r"^ \p{L}").is_match(&text[name_span.start..]));
        if may_have_name && let Some(act) = defined_names.act_at_start(&text[name_span.start..]) {
            mention.citation.act = act.clone();
        } else if let Some(BackReference::Statute) = mention.back_reference
            && text[name_span.clone()].trim().eq_ignore_ascii_case("ustawy")
            && let Some(act) = &defined_names.the_statute
        {
            mention.citation.act = act.clone();
            mention.is_inferred = true;
        } else if let Some(earlier) = mention.citation.act.id().and_then(|id| replaced_acts.get(id)) {
            mention.citation.act = (*earlier).clone();
            mention.is_inferred = true;
        }
        mention.citation = statutes.resolve(mention.citation.clone());
    }
    let declared_act = LazyCell::new(|| declared_act(text, &named_acts));
    let asides = LazyCell::new(|| Asides::of(text));
    for index in 0..mentions.len() {
        if mentions[index].citation.act != ActRef::Unnamed {
            continue;
        }
        let surroundings = Surroundings::of(text, &mentions, index, &named_acts, &asides, registry, statutes);
        if let Some(act) = surroundings.implied_act(*declared_act) {
            let act = act.id().and_then(|id| replaced_acts.get(id).copied()).unwrap_or(act).clone();
            let mention = &mut mentions[index];
            mention.citation.act = act;
            mention.is_inferred = true;
            mention.citation = statutes.resolve(mention.citation.clone());
        }
    }
    restore_spans(&mut mentions, &plain);
    Ok(mentions)
}

/// For each known act whose title the text dates only as an earlier act's, that earlier act. After `ustawa z dnia
/// 23 listopada 2002 r. o Sądzie Najwyższym`, the bare title is not the act of 2017. A code's bare name is always today's.
fn replaced_acts<'a>(text: &str, named_acts: &'a [NamedAct], registry: &Registry) -> BTreeMap<ActId, &'a ActRef> {
    let mut replaced = BTreeMap::new();
    for named in named_acts {
        if let ActRef::Unlisted(name) = &named.act
            && let Some(date) = name.date
            && let Some(later) = registry.by_whole_title(&name.title)
            && later.name.date.is_some_and(|own| date.year() < own.year())
            && !regex!(r"^(?:Kodeks|Konstytucja)").is_match(&later.name.title)
        {
            replaced.insert(later.id.clone(), &named.act);
        }
    }
    // A text that has the year of the later act may well mean it.
    replaced.retain(|id, _| {
        let date = registry.get(id).and_then(|act| act.name.date);
        date.is_some_and(|date| !text.contains(&format!("{} r", date.year())))
    });
    replaced
}
