//! The acts that a text names in words, and the short names that it defines for them.

use std::collections::HashMap;

use super::act_names;
use super::scanner::Scanner;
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
/// Where a defined name is used, it is sought within this many bytes and words.
const DEFINED_NAME_BYTES: usize = 60;
const DEFINED_NAME_WORDS: usize = 6;

/// An act that a text names in words, whether or not it cites a unit of it.
pub struct NamedAct {
    /// The byte at which the name starts.
    pub start: usize,
    pub act: ActRef,
}

/// Each act that `text` names in words, in order.
pub fn acts_named_in(text: &str, registry: &Registry) -> Vec<NamedAct> {
    let mut named_acts = Vec::new();
    let mut read_to = 0;
    while let Some(word) = regex!(r"(?i-u:\b(?:ustaw|kodeks))|Praw[aoe]").find_at(text, read_to) {
        let mut scanner = Scanner::new(&text[word.start()..]);
        let Some(act) = act_names::read_act(&mut scanner, registry) else {
            read_to = word.end();
            continue;
        };
        let name_end = text.len() - scanner.rest().len();
        read_to = name_end.min(text.ceil_char_boundary(word.start() + MOST_SKIPPED_BYTES)).max(word.end());
        // `Prawo` starts many sentences, so it counts only as the title of a known act.
        let is_bare_law = word.as_str().starts_with('P') && act.id().is_none();
        if !is_bare_law {
            named_acts.push(NamedAct { start: word.start(), act });
        }
    }
    named_acts
}

/// Those of `named_acts` whose names start before the byte `place`.
pub fn named_before(named_acts: &[NamedAct], place: usize) -> &[NamedAct] {
    &named_acts[..named_acts.partition_point(|named| named.start < place)]
}

/// The names that a text defines, as in `(dalej: u.o.p.l.)` or `zwanej dalej „ustawą systemową”`.
pub struct DefinedNames {
    acts_by_key: HashMap<String, ActRef>,
}

impl DefinedNames {
    /// Takes each definition in `text` for a name of the act that is named just before it.
    pub fn find(text: &str, named_acts: &[NamedAct]) -> Self {
        let definition = regex!(
            r"(?x) (?: [(,;–-]\s* | (?:zwan|powoływan|określan|cytowan)\w+\s+ ) dalej (?:\s+(?:zwan|powoływan)\w+)? (?:\s+jako)?
              [\s:–„\x22-]+ ([^)”\x22,;\n]{2,40}) [)”\x22,;]"
        );
        let mut acts_by_key = HashMap::new();
        for found in definition.captures_iter(text) {
            let Some(act) = act_defined_at(text, found.get_match().start(), named_acts) else { continue };
            let key = name_key(Words::of(&found[1]).iter());
            if key.len() > 1 {
                acts_by_key.insert(key, act.clone());
            }
        }
        Self { acts_by_key }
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
    let named = named_before(named_acts, place).last()?;
    if place - named.start > DEFINITION_BYTES {
        return None;
    }
    let is_of_another_document = regex!(r"(?i)rozporządz|umow|regulamin|\n").is_match(&text[named.start..place]);
    if is_of_another_document { None } else { Some(&named.act) }
}

/// A key that is the same for every grammatical case and spelling of a name, with or without `ustawa`.
fn name_key<'a>(words: impl Iterator<Item = &'a str>) -> String {
    words.map(stem).filter(|stem| *stem != "ustaw").collect()
}
