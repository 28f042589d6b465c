//! The act in a citation: an id, an abbreviation, a title with or without its date, or an EU act's number.

use std::ops::Range;

use chrono::Datelike;

use super::foreign;
use super::scanner::Scanner;
use super::titles::{TITLE_BYTES, read_date_clause, read_titled_act};
use crate::law::act::{ActId, ActName, ActRef};
use crate::law::registry::{Registry, differ_in_one_part};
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
    // A § may have lost its number.
    scanner.skip(regex!(r"^\s*§"));
    scanner.skip_pointer();
    if let Some(act) = scanner.attempt(|scanner| read_act(scanner, registry)) {
        return Some(Naming::Act(act));
    }
    let found = scanner.take(regex!(
        r"(?x) ^\x20* (?: (?<contract> (?i: umowy | regulaminu | statutu | o\.?w\.?u | ogólnych\s+warunków | uchwały | aneksu ) \b )
          | (?<other> (?i: (?:europejskiej\s+)?konwencji | rozporządzeni[ae] | rozp | dyrektywy | dekretu | protokołu | traktatu
                           | zarządzenia | karty | paktu | noweli | przepisów\s+wprowadzających | ustawy\s+\p{L}+(?:owej|alnej|ącej|yjnej|czej|[sc]kiej) ) \b
                    | (?i: (?:[dkup]|pr) (?:\.\x20?\p{L}{1,4})*? (?:\.\p{L}{1,4})+ \b\.? ) | (?i: o (?:\.\p{L}{1,2}){2,} \b\.? )
                    | (?: kh | kz | dk[kp]k? | [Pp]zp | \p{Lu}{2,6} | \p{Lu}\p{Ll}{1,3}\p{Lu}\p{L}{0,8} ) \b )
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

/// Reads an act's id, number, abbreviation or title, after any punctuation.
pub fn read_act(scanner: &mut Scanner, registry: &Registry) -> Option<ActRef> {
    scanner.skip(regex!(r"^\s*(?:\.?[-–—,.;(\[|]\s*)?[„\x22]?"));
    if regex!(r"^z\s+(?i:kodeks|ustaw|praw|k\.)").is_match(scanner.rest()) {
        scanner.skip(regex!(r"^z\s+"));
    }
    if let Some(id) = scanner.take(regex!(format!("^{}", ActId::PATTERN))) {
        return id[0].parse().ok().map(ActRef::Known);
    }
    if let Some(name) = scanner.attempt(foreign::read_own_name) {
        return Some(ActRef::Unlisted(ActName { date: None, title: name.to_owned() }));
    }
    let qualifier = scanner.attempt(foreign::read_country_before).or_else(|| scanner.attempt(read_former));
    if qualifier.is_some() && scanner.skip(regex!(r"^(?:kodeksu|ustawy)\s*(?:[.,;)]|$)")) {
        return qualifier.map(|qualifier| namesake(qualifier, &ActRef::Unnamed, registry));
    }
    let from_name = scanner.rest();
    let act = if let Some(id) = scanner.attempt(read_eu_regulation) {
        ActRef::Known(id)
    } else if let Some(id) = scanner.attempt(|scanner| read_abbreviation(scanner, registry)) {
        ActRef::Known(id)
    } else {
        read_titled_act(scanner, registry)?
    };
    let is_european = act.id().is_some_and(ActId::is_european);
    let name = &from_name[..from_name.len() - scanner.rest().len()];
    let country_after = || scanner.attempt(|scanner| foreign::read_country_after(scanner, name));
    if !is_european && let Some(qualifier) = qualifier.or_else(country_after) {
        return Some(namesake(qualifier, &act, registry));
    }
    let predecessor = scanner.attempt(|scanner| read_predecessor(scanner, &act, registry));
    Some(predecessor.unwrap_or(act))
}

/// The act that is named after the brackets that `text` starts with, and its name's bytes: `(zob. art. 5 k.p.) k.c.`
pub fn act_after_brackets(text: &str, registry: &Registry) -> Option<(ActRef, Range<usize>)> {
    let near = &text[..text.floor_char_boundary(TITLE_BYTES)];
    let start = regex!(r"^ ?\((?:[^()\n]|\([^()\n]*\))*\) ").find(near)?.end();
    if !text[start..].starts_with(char::is_alphabetic) {
        return None;
    }
    let mut scanner = Scanner::new(&text[start..]);
    let act = read_act(&mut scanner, registry)?;
    Some((act, start..text.len() - scanner.rest().len()))
}

/// Reads the `dawnego` of `dawnego k.k.`
fn read_former<'a>(scanner: &mut Scanner<'a>) -> Option<&'a str> {
    Some(scanner.take(regex!(r"^((?:dawn|star)e(?:go|j))\s+"))?.get(1)?.as_str())
}

/// Another act with the title of `act`. The country or year comes first, so that no print's title matches it.
pub fn namesake(qualifier: &str, act: &ActRef, registry: &Registry) -> ActRef {
    let title = match act {
        ActRef::Known(id) => registry.get(id).map_or("", |act| &act.name.title),
        ActRef::Unlisted(name) => &name.title,
        ActRef::Unnamed => "",
    };
    ActRef::Unlisted(ActName { date: None, title: format!("{qualifier}: {title}") })
}

/// The act whose name `text` ends with, as in `Kodeks karny, art. 6`.
pub fn act_at_end(text: &str, registry: &Registry) -> Option<ActRef> {
    let text = &text[text.ceil_char_boundary(text.len().saturating_sub(TITLE_BYTES))..];
    for word in regex!(r"[^\s(„*\x22]+").find_iter(text) {
        let mut scanner = Scanner::new(&text[word.start()..]);
        let Some(act) = read_act(&mut scanner, registry) else { continue };
        let is_foreign = matches!(&act, ActRef::Unlisted(name) if foreign::is_foreign_title(&name.title));
        let is_name = act.id().is_some() || is_foreign || regex!(r"^(?:\p{Lu}|ustaw)").is_match(word.as_str());
        // Only a place in the Journal of Laws, punctuation and `w` may stand between the name and the citation.
        let gap = regex!(r"^\s*(?:\([^)]*Dz\.[^)]*\))?[-–—\s.,:;()*”\x22]*(?:w\s+)?$");
        if is_name && gap.is_match(scanner.rest()) {
            return Some(act);
        }
    }
    None
}

/// Reads a year or a date that is earlier than `act`, and so names the act that it replaced: `k.k. z 1969 r.`
fn read_predecessor(scanner: &mut Scanner, act: &ActRef, registry: &Registry) -> Option<ActRef> {
    let own_date = registry.get(act.id()?)?.name.date?;
    let era = regex!(r"^ (?:(PRL|marcowej|kwietniowej|lipcowej)\b|Polskiej Rzecz\w+ Ludowej)");
    if let Some(found) = scanner.take(era) {
        return Some(namesake(found.get(1).map_or("PRL", |era| era.as_str()), act, registry));
    }
    let year = if let Some(date) = scanner.attempt(read_date_clause) {
        Some(date.year()).filter(|_| !differ_in_one_part(date, own_date))?
    } else {
        let year =
            regex!(r"^\s*\(?z\s+(?:roku\s)?(1[89][0-9]{2}|20[0-9]{2})(?:\s?r(?:oku|\b\.?)|\b)\)?|^ ?\((19[0-9]{2})\)");
        scanner.take(year)?.iter().flatten().last()?.as_str().parse().ok()?
    };
    (year < own_date.year()).then(|| namesake(&year.to_string(), act, registry))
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
    let mut is_in_capitals = false;
    for _ in 0..MOST_ABBREVIATION_PIECES {
        let Some(piece) = AbbreviationPiece::read(&mut ahead) else { break };
        if longest.is_some() && piece.is_next_word(is_in_capitals, ahead.rest()) {
            break;
        }
        letters += &piece.letters.to_lowercase();
        if !registry.has_abbreviation_from(&letters) {
            break;
        }
        is_in_capitals = piece.letters.ends_with(char::is_uppercase);
        if let Some(act) = registry.by_abbreviation(&letters) {
            longest = Some((act.id.clone(), ahead.clone()));
        }
    }
    let (id, after) = longest?;
    // `u.f.p.` is not `u.f.` with a letter left over. The codes' abbreviations start no others.
    let goes_on = !letters.starts_with('k') && regex!(r"^\p{Ll}{1,2}\.").is_match(after.rest());
    if goes_on {
        return None;
    }
    *scanner = after;
    Some(id)
}

/// Letters that may go on with an abbreviation.
struct AbbreviationPiece<'a> {
    is_spaced: bool,
    letters: &'a str,
    is_dotted: bool,
}

impl<'a> AbbreviationPiece<'a> {
    fn read(scanner: &mut Scanner<'a>) -> Option<Self> {
        let piece = regex!(r"^\s?\p{L}+\.?").find(scanner.rest())?.as_str();
        scanner.advance(piece.len());
        let letters = piece.trim_start().trim_end_matches('.');
        Some(Self { is_spaced: piece.starts_with(char::is_whitespace), letters, is_dotted: piece.ends_with('.') })
    }

    /// Whether it is a word or an initial after a whole abbreviation. The w is a piece in `k. k. w.`, but not in
    /// `k.k. w zw. z`, `k.k. W tym` or `k.k. W. Nowak`.
    fn is_next_word(&self, follows_capital: bool, after: &str) -> bool {
        let starts_sentence = self.letters.starts_with(char::is_uppercase) && !follows_capital;
        let is_polish_word = regex!(r"^(?i:[wiozau])$").is_match(self.letters);
        let is_before_words = !self.is_dotted && regex!(r"^\s+[^\s,;.)]").is_match(after);
        let opens_link = is_polish_word && regex!(r"^\s*(?:zw|zb)").is_match(after);
        opens_link
            || (starts_sentence && (self.is_spaced || is_before_words))
            || (self.is_spaced && is_polish_word && is_before_words)
    }
}
