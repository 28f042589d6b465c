//! The act in a citation: an id, an abbreviation, a title with or without its date, or an EU act's number.

use chrono::{Datelike, NaiveDate};

use super::scanner::Scanner;
use crate::law::act::{ActId, ActName, ActRef};
use crate::law::date::dates_in;
use crate::law::registry::{Act, Registry};
use crate::text::regex;

/// No title is longer.
const TITLE_BYTES: usize = 400;

/// What follows a citation's units.
pub enum Naming {
    Act(ActRef),
    Back(BackReference),
    /// A contract or terms, which are no law.
    Contract,
}

/// `tej ustawy` or `tegoż kodeksu`.
#[derive(Debug, Clone, Copy)]
pub enum BackReference {
    Statute,
    Code,
}

/// Unlike `read`, this also takes what is plainly some instrument, though not which.
pub fn naming(scanner: &mut Scanner, registry: &Registry) -> Option<Naming> {
    let pointer = regex!(
        r"(?xi) ^(?: \s* (?: (?:tej(?:że)? | tegoż? | samej | wyżej | powyżej | uprzednio | w[/.]?w | cyt
              | (?:cytowan|p(?:rzyw|ow)o[łl]an|wskazan|wymienion|wspomnian|omawian|przedmiotow|powyższ|przytoczon)e(?:j|go)) \b\.? ) )+"
    );
    // A § whose number was lost.
    scanner.skip(regex!(r"^\s*§"));
    scanner.skip(pointer);
    if let Some(act) = scanner.attempt(|scanner| read(scanner, registry)) {
        return Some(Naming::Act(act));
    }
    let found = scanner.take(regex!(
        r"(?x) ^\x20* (?: (?<contract> (?i: umowy | regulaminu | statutu | o\.?w\.?u | ogólnych\s+warunków | uchwały | aneksu ) \b )
          | (?<other> (?i: (?:europejskiej\s+)?konwencji | rozporządzeni[ae] | rozp | dyrektywy | dekretu | protokołu | traktatu
                           | zarządzenia | karty | przepisów\s+wprowadzających | ustawy\s+\p{L}+(?:owej|alnej|ącej|yjnej|czej|[sc]kiej) ) \b
                    | (?i: (?:[dkup]|pr) (?:\.\x20?\p{L}{1,4})*? (?:\.\p{L}{1,4})+ \b\.? ) | (?:kh|kz|\p{Lu}{2,6}) \b )
          | (?<statute> (?i:ustawy) \b ) | (?i:kodeksu) \b )"
    ))?;
    Some(match found.name("other") {
        Some(title) => Naming::Act(ActRef::Unlisted(ActName { date: None, title: title.as_str().to_owned() })),
        None if found.name("contract").is_some() => Naming::Contract,
        None if found.name("statute").is_some() => Naming::Back(BackReference::Statute),
        None => Naming::Back(BackReference::Code),
    })
}

pub fn read(scanner: &mut Scanner, registry: &Registry) -> Option<ActRef> {
    scanner.skip(regex!(r"^[\s*_]*[-–—,.;(]?[\s*_]*"));
    if regex!(r"^z\s+(?i:kodeks|ustaw|praw|k\.)").is_match(scanner.rest()) {
        scanner.skip(regex!(r"^z\s+"));
    }
    if let Some(id) = scanner.take(regex!(format!("^{}", ActId::PATTERN))) {
        return id[0].parse().ok().map(ActRef::Known);
    }
    let id = scanner.attempt(eu_act).or_else(|| scanner.attempt(|scanner| abbreviation(scanner, registry)));
    let act = id.map(ActRef::Known).or_else(|| titled(scanner, registry))?;
    Some(scanner.attempt(|scanner| predecessor(scanner, &act, registry)).unwrap_or(act))
}

/// `k.k. z 1969 r.` is not today's code.
fn predecessor(scanner: &mut Scanner, act: &ActRef, registry: &Registry) -> Option<ActRef> {
    let year: i32 = scanner.take(regex!(r"^\s*z\s+(1[89][0-9]{2}|20[0-9]{2})\s?r(?:oku|\b\.?)"))?[1].parse().ok()?;
    let name = &registry.get(act.id()?)?.name;
    (year < name.date?.year())
        .then(|| ActRef::Unlisted(ActName { date: None, title: format!("{year}: {}", name.title) }))
}

/// The act whose name `text` ends with, as in `Kodeks karny, art. 6`.
pub fn ending(text: &str, registry: &Registry) -> Option<ActRef> {
    let text = &text[text.ceil_char_boundary(text.len().saturating_sub(TITLE_BYTES))..];
    regex!(r"[^\s(„*\x22]+").find_iter(text).find_map(|word| {
        let mut scanner = Scanner::new(&text[word.start()..]);
        let is_title = regex!(r"^(?:\p{Lu}|ustaw)").is_match(word.as_str());
        let act = read(&mut scanner, registry).filter(|act| is_title || act.id().is_some())?;
        regex!(r"^\s*(?:\([^)]*Dz\.[^)]*\))?[-–—\s.,:;()*”\x22]*(?:w\s+)?$").is_match(scanner.rest()).then_some(act)
    })
}

/// `rozporządzenia … (UE) nr 650/2012`; since 2015 the year comes first and `nr` is dropped.
fn eu_act(scanner: &mut Scanner) -> Option<ActId> {
    let found = scanner.take(regex!(
        r"(?xi) ^rozporządzeni[a-z]{1,2} \s+ (?: (?:parlamentu|europejskiego|i|rady|komisji|pe|\(?(?:ue|we|ewg)\)?) \s* )*
          (?<old>nr\.?)? \s* (?<first>[0-9]{1,4}) / (?<second>[0-9]{1,4})"
    ))?;
    let is_year = |digits: &str| digits.parse().is_ok_and(|year: u32| (1958..2100).contains(&year));
    let year_first = is_year(&found["first"]) && !(found.name("old").is_some() && is_year(&found["second"]));
    let (year, number) =
        if year_first { (&found["first"], &found["second"]) } else { (&found["second"], &found["first"]) };
    format!("EU/{}{year}/{number}", if year.len() == 2 { "19" } else { "" }).parse().ok()
}

/// The longest known abbreviation, whatever its dots, spaces and case.
fn abbreviation(scanner: &mut Scanner, registry: &Registry) -> Option<ActId> {
    let (mut trial, mut letters, mut longest) = (scanner.clone(), String::new(), None);
    for _ in 0..6 {
        let Some(piece) = trial.take(regex!(r"^(\s?)(\p{L}+)(\.?)")) else { break };
        letters += &piece[2].to_lowercase();
        // In `k.k. w zw. z` the w is a word, and in `k. k. w.` a piece.
        let is_word =
            !piece[1].is_empty() && piece[3].is_empty() && matches!(&piece[2], "w" | "i" | "o" | "z" | "a" | "u");
        if let Some(act) = registry.by_abbreviation(&letters)
            && !(is_word && regex!(r"^\s+\p{L}").is_match(trial.rest()) && longest.is_some())
        {
            longest = Some((act.id.clone(), trial.clone()));
        }
    }
    let (id, after) = longest?;
    *scanner = after;
    Some(id)
}

fn titled(scanner: &mut Scanner, registry: &Registry) -> Option<ActRef> {
    let is_statute = scanner.skip(regex!(r"^(?i:ustaw(?:ie|[aąęy])|trakta(?:cie|t(?:em|u)?))\b"));
    let date = scanner.attempt(date_clause);
    let year = scanner.take(regex!(r"^\s*z\s+([0-9]{4})\s?r(?:oku|\.)")).and_then(|found| found[1].parse::<i32>().ok());
    scanner.skip(regex!(r"^[-–—\s„\x22]*"));

    let text = &scanner.rest()[..scanner.rest().floor_char_boundary(TITLE_BYTES)];
    // `prawo` is mostly a right, or the law at large.
    let opens_as_title = regex!(r"^(?:kodeks\w*\s+(?:\w+ego|postępowania|\w+[yi])\b|Kodeks\w*\s+\p{Ll}|Praw[aoe]\w?\s+(?:o\s|\w{4})|prawa\s+(?:o|\w+(?:owego|nego|czego))\s|[Oo]rdynacj|KODEKS|PRAW[AO])").is_match(text);
    let word = regex!(r"[\p{L}0-9]+");
    // Nearly every text that is tried is no title, which its first word shows.
    let opens_as_listed =
        || word.find(text).is_some_and(|first| registry.has_title_from(&first.as_str().to_lowercase()));
    if !is_statute && date.is_none() && !opens_as_title && !opens_as_listed() {
        return None;
    }
    let found: Vec<_> = word.find_iter(text).collect();
    let lower: Vec<String> = found.iter().map(|word| word.as_str().to_lowercase()).collect();
    let words: Vec<&str> = lower.iter().map(String::as_str).collect();
    let end_of = |count: usize| count.checked_sub(1).map_or(0, |last| found[last].end());
    let title_end = regex!(r"^\s*(?:$|[.;:()\n”\x22*]|,\s*art|(?:i\s+|oraz\s+)?art\b|w\s+zw(?:\.|iązku)|z\s+dnia\s)");
    let stops_after = |count: usize| title_end.is_match(&text[end_of(count)..]);

    let starts_here = found.first().is_none_or(|word| word.start() == 0) || date.is_some();
    let is_of_year = |act: &Act| year.zip(act.name.date).is_none_or(|(year, own)| own.year() == year);
    if let Some((act, count)) =
        registry.by_title(date, &words, stops_after).filter(|(act, _)| starts_here && is_of_year(act))
    {
        scanner.advance(end_of(count));
        scanner.attempt(date_clause);
        return Some(ActRef::Known(act.id.clone()));
    }
    let is_title = |word: &&str| opens_as_title || (is_statute && matches!(*word, "o" | "prawo"));
    let has_bad_date = text.starts_with("z dnia") || year.is_some();
    if !(starts_here && words.first().is_some_and(is_title) || is_statute && (date.is_some() || has_bad_date)) {
        return None;
    }
    // Nothing marks where an unknown title ends and the sentence goes on.
    let is_prose = |count: usize| {
        regex!(r"^(?:\s*[,–-])?\s*(?:art\b|(?:stanowi|zgodnie|któr|poprzez|przez\s|jest\s|nie\s|że\s|iż\s))|^\s*,\s*(?:a|to|gdy\w*)\s").is_match(&text[end_of(count)..])
    };
    let title =
        &text[..end_of((0..words.len()).find(|&count| stops_after(count) || is_prose(count)).unwrap_or(words.len()))];
    scanner.advance(title.len());
    let date = date.or_else(|| scanner.attempt(date_clause));
    Some(ActRef::Unlisted(ActName { date, title: title.to_owned() }))
}

/// `z dnia 6 lipca 1982 r.`
fn date_clause(scanner: &mut Scanner) -> Option<NaiveDate> {
    scanner.skip(regex!(r"^\s*(?i:z\s+(?:dnia|dn\.?)?|dnia)\s*")).then_some(())?;
    let text = &scanner.rest()[..scanner.rest().floor_char_boundary(40)];
    let (date, place) = dates_in(text).next().filter(|(_, place)| place.start == 0)?;
    scanner.advance(place.end);
    scanner.skip(regex!(r"^\s*(?:roku|r)\b\s?\.?,?"));
    Some(date)
}
