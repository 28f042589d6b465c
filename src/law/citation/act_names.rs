//! The act in a citation: an id, an abbreviation, a title with or without its date, or an EU act's number.

use std::ops::Range;

use chrono::Datelike;

use super::scanner::Scanner;
use super::titles::{TITLE_BYTES, read_titled_act};
use crate::law::act::{ActId, ActName, ActRef};
use crate::law::registry::Registry;
use crate::text::regex;

/// The years that an EU regulation can be of. The first ones date from 1958.
const EU_YEARS: Range<u32> = 1958..2100;
/// No abbreviation has more pieces than this. `k.r. i o.` has four.
const MOST_ABBREVIATION_PIECES: usize = 6;

/// What the words after a citation's units say of their act.
pub enum Naming {
    Act(ActRef),
    Back(BackReference),
    /// A contract or terms, which are no law.
    Contract,
}

/// Words that point back to an act: `tej ustawy` or `tegoż kodeksu`.
#[derive(Debug, Clone, Copy)]
pub enum BackReference {
    Statute,
    Code,
}

/// Unlike `read_act`, this also takes what is plainly some instrument, though not which.
pub fn read_naming(scanner: &mut Scanner, registry: &Registry) -> Option<Naming> {
    let pointer = regex!(
        r"(?xi) ^(?: \s* (?: (?:tej(?:że)? | tegoż? | samej | wyżej | powyżej | uprzednio | w[/.]?w | cyt
              | (?:cytowan|p(?:rzyw|ow)o[łl]an|wskazan|wymienion|wspomnian|omawian|przedmiotow|powyższ|przytoczon)e(?:j|go)) \b\.? ) )+"
    );
    // A § may have lost its number.
    scanner.skip(regex!(r"^\s*§"));
    scanner.skip(pointer);
    if let Some(act) = scanner.attempt(|scanner| read_act(scanner, registry)) {
        return Some(Naming::Act(act));
    }
    let found = scanner.take(regex!(
        r"(?x) ^\x20* (?: (?<contract> (?i: umowy | regulaminu | statutu | o\.?w\.?u | ogólnych\s+warunków | uchwały | aneksu ) \b )
          | (?<other> (?i: (?:europejskiej\s+)?konwencji | rozporządzeni[ae] | rozp | dyrektywy | dekretu | protokołu | traktatu
                           | zarządzenia | karty | przepisów\s+wprowadzających | ustawy\s+\p{L}+(?:owej|alnej|ącej|yjnej|czej|[sc]kiej) ) \b
                    | (?i: (?:[dkup]|pr) (?:\.\x20?\p{L}{1,4})*? (?:\.\p{L}{1,4})+ \b\.? ) | (?:kh|kz|\p{Lu}{2,6}) \b )
          | (?<statute> (?i:ustawy) \b ) | (?i:kodeksu) \b )"
    ))?;
    let naming = if let Some(title) = found.name("other") {
        Naming::Act(ActRef::Unlisted(ActName { date: None, title: title.as_str().to_owned() }))
    } else if found.name("contract").is_some() {
        Naming::Contract
    } else if found.name("statute").is_some() {
        Naming::Back(BackReference::Statute)
    } else {
        Naming::Back(BackReference::Code)
    };
    Some(naming)
}

/// Reads an act's id, number, abbreviation or title, after any punctuation or Markdown emphasis.
pub fn read_act(scanner: &mut Scanner, registry: &Registry) -> Option<ActRef> {
    scanner.skip(regex!(r"^[\s*_]*[-–—,.;(]?[\s*_]*"));
    if regex!(r"^z\s+(?i:kodeks|ustaw|praw|k\.)").is_match(scanner.rest()) {
        scanner.skip(regex!(r"^z\s+"));
    }
    if let Some(id) = scanner.take(regex!(format!("^{}", ActId::PATTERN))) {
        return id[0].parse().ok().map(ActRef::Known);
    }
    let act = if let Some(id) = scanner.attempt(read_eu_regulation) {
        ActRef::Known(id)
    } else if let Some(id) = scanner.attempt(|scanner| read_abbreviation(scanner, registry)) {
        ActRef::Known(id)
    } else {
        read_titled_act(scanner, registry)?
    };
    let predecessor = scanner.attempt(|scanner| read_predecessor(scanner, &act, registry));
    Some(predecessor.unwrap_or(act))
}

/// The act whose name `text` ends with, as in `Kodeks karny, art. 6`.
pub fn act_at_end(text: &str, registry: &Registry) -> Option<ActRef> {
    let text = &text[text.ceil_char_boundary(text.len().saturating_sub(TITLE_BYTES))..];
    for word in regex!(r"[^\s(„*\x22]+").find_iter(text) {
        let mut scanner = Scanner::new(&text[word.start()..]);
        let Some(act) = read_act(&mut scanner, registry) else { continue };
        let is_name = act.id().is_some() || regex!(r"^(?:\p{Lu}|ustaw)").is_match(word.as_str());
        // Only a place in the Journal of Laws, punctuation and `w` may stand between the name and the citation.
        let gap = regex!(r"^\s*(?:\([^)]*Dz\.[^)]*\))?[-–—\s.,:;()*”\x22]*(?:w\s+)?$");
        if is_name && gap.is_match(scanner.rest()) {
            return Some(act);
        }
    }
    None
}

/// Reads a year that is earlier than `act`, and so names the act that it replaced: `k.k. z 1969 r.`
fn read_predecessor(scanner: &mut Scanner, act: &ActRef, registry: &Registry) -> Option<ActRef> {
    let found = scanner.take(regex!(r"^\s*z\s+(1[89][0-9]{2}|20[0-9]{2})\s?r(?:oku|\b\.?)"))?;
    let year: i32 = found[1].parse().ok()?;
    let name = &registry.get(act.id()?)?.name;
    if year >= name.date?.year() {
        return None;
    }
    Some(ActRef::Unlisted(ActName { date: None, title: format!("{year}: {}", name.title) }))
}

/// Reads `rozporządzenia … (UE) nr 650/2012`. Since 2015 the year comes first and `nr` is dropped.
fn read_eu_regulation(scanner: &mut Scanner) -> Option<ActId> {
    let found = scanner.take(regex!(
        r"(?xi) ^rozporządzeni[a-z]{1,2} \s+ (?: (?:parlamentu|europejskiego|i|rady|komisji|pe|\(?(?:ue|we|ewg)\)?) \s* )*
          (?<old>nr\.?)? \s* (?<first>[0-9]{1,4}) / (?<second>[0-9]{1,4})"
    ))?;
    let first = &found["first"];
    let second = &found["second"];
    let is_year = |digits: &str| digits.parse().is_ok_and(|year: u32| EU_YEARS.contains(&year));
    let is_old_style = found.name("old").is_some() && is_year(second);
    let (year, number) = if is_year(first) && !is_old_style { (first, second) } else { (second, first) };
    let century = if year.len() == 2 { "19" } else { "" };
    format!("EU/{century}{year}/{number}").parse().ok()
}

/// Reads the longest known abbreviation, whatever its dots, spaces and letter case.
fn read_abbreviation(scanner: &mut Scanner, registry: &Registry) -> Option<ActId> {
    let mut ahead = scanner.clone();
    let mut letters = String::new();
    let mut longest = None;
    for _ in 0..MOST_ABBREVIATION_PIECES {
        let Some(found) = ahead.take(regex!(r"^(\s?)(\p{L}+)(\.?)")) else { break };
        let (_, [space, piece, dot]) = found.extract();
        letters += &piece.to_lowercase();
        let Some(act) = registry.by_abbreviation(&letters) else { continue };
        // In `k.k. w zw. z` the w is a word, and in `k. k. w.` a piece.
        let may_be_word = !space.is_empty() && dot.is_empty() && matches!(piece, "w" | "i" | "o" | "z" | "a" | "u");
        let is_word = may_be_word && longest.is_some() && regex!(r"^\s+\p{L}").is_match(ahead.rest());
        if !is_word {
            longest = Some((act.id.clone(), ahead.clone()));
        }
    }
    let (id, after) = longest?;
    *scanner = after;
    Some(id)
}
