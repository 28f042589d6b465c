//! What a whole text adds to its citations: the names that it defines, and the acts that it leaves unsaid.

use std::collections::HashMap;

use super::act_names::{self, BackReference};
use super::scanner::Scanner;
use super::{Mention, TooManyCitations, scan};
use crate::law::act::ActRef;
use crate::law::registry::Registry;
use crate::law::statutes::Statutes;
use crate::law::unit::Unit;
use crate::text::regex;
use crate::text::stem::stem;
use crate::text::words::Words;

/// A title and its place in the Journal of Laws stand within this many bytes before `dalej`.
const DEFINITION_BYTES: usize = 400;
/// How many citations on either side may tell an act that is not named.
const NEIGHBOURS: usize = 64;

/// Every provision that a ruling or any other prose cites, in order, resolved against the statutes.
pub fn in_prose(
    text: &str,
    registry: &Registry,
    statutes: &Statutes,
    limit: usize,
) -> Result<Vec<Mention>, TooManyCitations> {
    let mut mentions = scan(text, registry, limit).whole()?;
    let acts = named_acts(text, registry);
    let defined = definitions(text, &acts);
    for mention in &mut mentions {
        if let Some(act) = mention.act_span.clone().and_then(|span| defined_act(&text[span.start..], &defined)) {
            mention.citation.act = act.clone();
        }
        mention.citation = statutes.resolve(mention.citation.clone());
    }
    for index in 0..mentions.len() {
        if mentions[index].citation.act == ActRef::Unnamed
            && let Some(act) = infer(text, &mentions, index, &acts, registry, statutes)
        {
            let mention = &mut mentions[index];
            (mention.citation.act, mention.is_inferred) = (act, true);
            mention.citation = statutes.resolve(mention.citation.clone());
        }
    }
    Ok(mentions)
}

/// Each act that is named in words, cited or not, with where its name starts.
fn named_acts(text: &str, registry: &Registry) -> Vec<(usize, ActRef)> {
    let (mut acts, mut read_to) = (Vec::new(), 0);
    while let Some(word) = regex!(r"(?i-u:\b(?:ustaw|kodeks))|Praw[aoe]").find_at(text, read_to) {
        let mut scanner = Scanner::new(&text[word.start()..]);
        let act = act_names::read(&mut scanner, registry);
        read_to = if act.is_some() { text.len() - scanner.rest().len() } else { word.end() };
        // `ustawy z dnia … r. Prawo …` is one name, but an unknown title may run on over another.
        read_to = read_to.min(text.ceil_char_boundary(word.start() + 100)).max(word.end());
        let is_bare_law = word.as_str().starts_with('P') && act.as_ref().is_some_and(|act| act.id().is_none());
        acts.extend(act.filter(|_| !is_bare_law).map(|act| (word.start(), act)));
    }
    acts
}

/// `(dalej: u.o.p.l.)` and `zwanej dalej „ustawą systemową”`, by `name_key`.
fn definitions(text: &str, acts: &[(usize, ActRef)]) -> HashMap<String, ActRef> {
    let definition = regex!(
        r"(?x) (?: [(,;–-]\s* | (?:zwan|powoływan|określan|cytowan)\w+\s+ ) dalej (?:\s+(?:zwan|powoływan)\w+)? (?:\s+jako)?
          [\s:–„\x22-]+ ([^)”\x22,;\n]{2,40}) [)”\x22,;]"
    );
    let defined = definition.captures_iter(text).filter_map(|found| {
        let at = found.get(0)?.start();
        let (start, act) = acts[..acts.partition_point(|(start, _)| *start < at)].last()?;
        let between = (at - start <= DEFINITION_BYTES).then(|| &text[*start..at])?;
        let is_of_another = regex!(r"(?i)rozporządz|umow|regulamin|\n").is_match(between);
        let key = name_key(Words::of(&found[1]).iter());
        (!is_of_another && key.len() > 1).then(|| (key, act.clone()))
    });
    defined.collect()
}

/// The same for every case and spelling of a name.
fn name_key<'a>(words: impl Iterator<Item = &'a str>) -> String {
    words.map(stem).filter(|stem| *stem != "ustaw").collect()
}

/// The act whose defined name `text` starts with.
fn defined_act<'a>(text: &str, defined: &'a HashMap<String, ActRef>) -> Option<&'a ActRef> {
    let words = Words::of(&text[..text.floor_char_boundary(if defined.is_empty() { 0 } else { 60 })]);
    (1..=6).rev().find_map(|count| defined.get(&name_key(words.iter().take(count))))
}

/// `tej ustawy` is the statute last named. With no name at all, the act is that of the nearest
/// citation of the same article, or else of the nearest in the paragraph whose act can have it.
fn infer(
    text: &str,
    mentions: &[Mention],
    index: usize,
    acts: &[(usize, ActRef)],
    registry: &Registry,
    statutes: &Statutes,
) -> Option<ActRef> {
    let own = &mentions[index];
    let distance = |other: &&Mention| other.span.start.abs_diff(own.span.start);
    let near = &mentions[index.saturating_sub(NEIGHBOURS)..mentions.len().min(index + NEIGHBOURS)];
    let named = || near.iter().filter(|other| other.citation.act != ActRef::Unnamed && !other.is_inferred);
    let title = |act: &ActRef| match act {
        ActRef::Known(id) => registry.get(id).map(|act| act.name.title.to_lowercase()).unwrap_or_default(),
        ActRef::Unlisted(name) => name.title.to_lowercase(),
        ActRef::Unnamed => String::new(),
    };
    let fits = |act: &ActRef| match own.back_reference {
        Some(BackReference::Code) => title(act).starts_with("kodeks"),
        Some(BackReference::Statute) => {
            !regex!(r"^(?:kodeks|konstytucj|k\.|rozp|.*konwencj|dyrektyw|traktat)").is_match(&title(act))
        }
        None => true,
    };
    let can_have = |act: &ActRef| {
        let resolved = statutes.resolve(super::CitedProvision { act: act.clone(), ..own.citation.clone() });
        !statutes.holds(act) || statutes.knows(act, &Unit::of_article(resolved.unit.article().clone()))
    };
    let number = own.citation.unit.article().flattened();
    let twin = named()
        .filter(|other| other.citation.unit.article().flattened() == number && fits(&other.citation.act))
        .min_by_key(distance)
        .map(|other| &other.citation.act);
    let last_named = || {
        let in_words = acts[..acts.partition_point(|(start, _)| *start < own.span.start)].iter().rev().take(NEIGHBOURS);
        let cited = named().filter(|other| other.span.start < own.span.start);
        let earlier = in_words.map(|(at, act)| (*at, act)).chain(cited.map(|it| (it.span.end, &it.citation.act)));
        earlier.filter(|(_, act)| fits(act)).max_by_key(|(at, _)| *at).map(|(_, act)| act).filter(|act| can_have(act))
    };
    let in_paragraph = || {
        let is_close = |other: &&Mention| {
            let [a, b] = [own.span.start, other.span.start];
            distance(other) < DEFINITION_BYTES && !text[a.min(b)..a.max(b)].contains('\n')
        };
        named().filter(is_close).min_by_key(distance).map(|it| &it.citation.act).filter(|act| can_have(act))
    };
    if own.back_reference.is_some() { twin.or_else(last_named) } else { twin.or_else(in_paragraph) }.cloned()
}
