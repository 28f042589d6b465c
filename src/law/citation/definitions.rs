//! The acts that a text names in words, and the short names that it defines for them.

use std::collections::HashMap;

use super::scanner::Scanner;
use super::{act_names, foreign};
use crate::law::act::ActRef;
use crate::law::registry::Registry;
use crate::text::regex;
use crate::text::stem::stem;
use crate::text::words::Words;

/// A title and its place in the Journal of Laws stand within this many bytes before `dalej`.
const DEFINITION_BYTES: usize = 400;
/// `ustawy z dnia … r. Prawo …` is one name, but an unknown title may run on over another.
/// So the search for the next name starts at most this many bytes into the last.
const MOST_SKIPPED_BYTES: usize = 100;
/// An opening of a name that is no longer than this is an abbreviation's: `k.c`, `KPC`, `RODO`.
const ABBREVIATION_OPENING_BYTES: usize = 4;
/// The words that make a name part of another act's title stand within this many bytes before it.
const OUTER_TITLE_BYTES: usize = 40;
/// Where a defined name is used, it is sought within this many bytes and words.
const DEFINED_NAME_BYTES: usize = 60;
const DEFINED_NAME_WORDS: usize = 6;

/// An act that a text names, whether or not it cites a unit of it.
pub struct NamedAct {
    /// The byte at which the name starts.
    pub start: usize,
    pub act: ActRef,
    /// Whether the name is only an abbreviation, which no definition follows.
    pub is_abbreviated: bool,
}

/// Each act that `text` names, in order.
pub fn acts_named_in(text: &str, registry: &Registry) -> Vec<NamedAct> {
    let mut named_acts = Vec::new();
    let mut read_to = 0;
    let opening = regex!(
        r"(?x) (?i-u:\b(?:ustaw|kodeks)) | Praw[aoe] | Konstytucj | Ordynacj
             | (?-u:\b(?: [kKup]\.[a-z] | K[CKPSRW][A-Z]?\b | (?:RODO|GDPR|TF?UE)\b ))"
    );
    while let Some(word) = opening.find_at(text, read_to) {
        let start = foreign::adjective_before(text, word.start()).unwrap_or(word.start());
        let mut scanner = Scanner::new(&text[start..]);
        let Some(act) = act_names::read_act(&mut scanner, registry) else {
            read_to = word.end();
            continue;
        };
        let name_end = text.len() - scanner.rest().len();
        let skipped_to =
            if act.id().is_some() { name_end } else { text.ceil_char_boundary(start + MOST_SKIPPED_BYTES) };
        read_to = name_end.min(skipped_to).max(word.end());
        // `Prawo` starts many sentences, so it counts only as the title of a known act.
        let is_bare_law = word.as_str().starts_with('P') && act.id().is_none();
        let is_abbreviated = word.len() <= ABBREVIATION_OPENING_BYTES;
        if !is_bare_law && !is_within_title(&text[..start]) {
            named_acts.push(NamedAct { start, act, is_abbreviated });
        }
    }
    named_acts
}

/// Whether the name after `before` is part of another act's title, as in `o zmianie ustawy – Kodeks karny`.
fn is_within_title(before: &str) -> bool {
    let near = &before[before.ceil_char_boundary(before.len().saturating_sub(OUTER_TITLE_BYTES))..];
    regex!(r"(?:o zmianie|wykonania przepisów|wprowadzając[ey]\w*)(?: ustaw[yę])?[\s–—-]*$").is_match(near)
}

/// Those of `named_acts` whose names start before the byte `place`.
pub fn named_before(named_acts: &[NamedAct], place: usize) -> &[NamedAct] {
    &named_acts[..named_acts.partition_point(|named| named.start < place)]
}

/// The names that a text defines, as in `(dalej: u.o.p.l.)` or `zwanej dalej „ustawą systemową”`.
pub struct DefinedNames {
    acts_by_key: HashMap<String, ActRef>,
    /// The act that the text calls just `ustawa`.
    pub the_statute: Option<ActRef>,
}

impl DefinedNames {
    /// Takes each definition in `text` for a name of the act that is named just before it.
    pub fn find(text: &str, named_acts: &[NamedAct]) -> Self {
        let definition = regex!(
            r"(?x) (?: [(\[,;–-]\s* | (?:zwan|powoływan|określan|cytowan)\w+\s+ ) (?: dalej | w\s+skrócie )
              (?: :? \s+ (?: (?:zwan|powoływan|określan|cytowan|przywoływan)\w+ | jako | także | też | również | w\s+skrócie ) )*
              [\s:–„\x22-]+ ([^)\]”\x22,;\n]{2,40}) [)\]”\x22,;]"
        );
        let mut acts_by_key = HashMap::new();
        let mut the_statute = None;
        for found in definition.captures_iter(text) {
            let Some(act) = act_defined_at(text, found.get_match().start(), named_acts) else { continue };
            let key = name_key(Words::of(&found[1]).iter());
            if key.len() > 1 {
                acts_by_key.insert(key, act.clone());
            } else if key.is_empty() {
                the_statute = Some(act.clone());
            }
        }
        Self { acts_by_key, the_statute }
    }

    /// The act whose defined name `text` starts with. The longest name wins.
    pub fn act_at_start(&self, text: &str) -> Option<&ActRef> {
        if self.acts_by_key.is_empty() {
            return None;
        }
        let words = Words::of(&text[..text.floor_char_boundary(DEFINED_NAME_BYTES)]);
        (1..=DEFINED_NAME_WORDS).rev().find_map(|count| self.acts_by_key.get(&name_key(words.iter().take(count))))
    }
}

/// The act that a definition at the byte `place` is of.
fn act_defined_at<'a>(text: &str, place: usize, named_acts: &'a [NamedAct]) -> Option<&'a ActRef> {
    let nearest_first = named_before(named_acts, place).iter().rev();
    let mut near = nearest_first.take_while(|named| place - named.start <= DEFINITION_BYTES);
    let named = near.find(|named| !named.is_abbreviated)?;
    let is_of_another_document =
        regex!(r"(?i)rozporządz|umow|regulamin|konwencj|dyrektyw|uchwał|\n").is_match(&text[named.start..place]);
    if is_of_another_document { None } else { Some(&named.act) }
}

/// The act that a text gives to all its bare articles: `przepisy bez bliższego oznaczenia to przepisy k.c.`
pub fn declared_act<'a>(text: &str, named_acts: &'a [NamedAct]) -> Option<&'a ActRef> {
    let declaration = regex!(
        r"(?x) (?: [Pp]rzepis | [Aa]rtykuł | [Oo]dwołani | [Oo]desłani ) [^.\n]{0,60}
                 bez \x20 (?:bliższego\x20|dalszego\x20)? (?:oznaczeni|wskazani|podani|określeni|nazwy)
             | [Ww]szystkie \x20 (?:\p{Ll}+\x20){0,3} (?:artykuły|przepisy) \x20 (?:\p{Ll}+\x20){0,3} (?:pochodzą|odnoszą|dotyczą)
             | nie \x20 (?:wskazano|zaznaczono|podano) \x20 inaczej"
    );
    let end = declaration.find(text)?.end();
    let named = named_acts.get(named_before(named_acts, end).len())?;
    let is_in_same_sentence = !text[end..named.start].contains(['.', '\n']);
    is_in_same_sentence.then_some(&named.act)
}

/// A key that is the same for every grammatical case and spelling of a name, with or without `ustawa`.
fn name_key<'a>(words: impl Iterator<Item = &'a str>) -> String {
    words.map(stem).filter(|stem| *stem != "ustaw").collect()
}
