//! The act in a citation: an id, an abbreviation, a title with or without its date, or an EU act's number.

use chrono::NaiveDate;

use super::scanner::Scanner;
use crate::law::act::{ActId, ActName, ActRef};
use crate::law::date::dates_in;
use crate::law::registry::Registry;
use crate::text::regex;

/// No title is longer.
const TITLE_BYTES: usize = 400;

pub fn read(scanner: &mut Scanner, registry: &Registry) -> Option<ActRef> {
    scanner.skip(regex!(r"^[\s*_]*[-–—,.;(]?[\s*_]*"));
    if regex!(r"^z\s+(?i:kodeks|ustaw|praw|k\.)").is_match(scanner.rest()) {
        scanner.skip(regex!(r"^z\s+"));
    }
    if let Some(id) = scanner.take(regex!(format!("^{}", ActId::PATTERN))) {
        return id[0].parse().ok().map(ActRef::Known);
    }
    let id = scanner.attempt(eu_act).or_else(|| scanner.attempt(|scanner| abbreviation(scanner, registry)));
    id.map(ActRef::Known).or_else(|| titled(scanner, registry))
}

/// The act whose name `text` ends with, as in `Kodeks karny, art. 6`.
pub fn ending(text: &str, registry: &Registry) -> Option<ActRef> {
    let text = &text[text.ceil_char_boundary(text.len().saturating_sub(TITLE_BYTES))..];
    regex!(r"[^\s(„*\x22]+").find_iter(text).find_map(|word| {
        let mut scanner = Scanner::new(&text[word.start()..]);
        let act = read(&mut scanner, registry)?;
        regex!(r"^\s*(?:\([^)]*Dz\.[^)]*\))?[-–—\s.,:;()*”\x22]*$").is_match(scanner.rest()).then_some(act)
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
        let is_word = !piece[1].is_empty() && piece[3].is_empty() && piece[2].len() == 1;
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
    scanner.skip(regex!(r"^[-–—\s„\x22]*"));

    let text = &scanner.rest()[..scanner.rest().floor_char_boundary(TITLE_BYTES)];
    let found: Vec<_> = regex!(r"[\p{L}0-9]+").find_iter(text).collect();
    let lower: Vec<String> = found.iter().map(|word| word.as_str().to_lowercase()).collect();
    let words: Vec<&str> = lower.iter().map(String::as_str).collect();
    let end_of = |count: usize| count.checked_sub(1).map_or(0, |last| found[last].end());
    let title_end = regex!(r"^\s*(?:$|[.;:()\n”\x22*]|,\s*art|(?:i\s+|oraz\s+)?art\b|w\s+zw(?:\.|iązku)|z\s+dnia\s)");
    let stops_after = |count: usize| title_end.is_match(&text[end_of(count)..]);

    let starts_here = found.first().is_none_or(|word| word.start() == 0) || date.is_some();
    if let Some((act, count)) = registry.by_title(date, &words, stops_after).filter(|_| starts_here) {
        scanner.advance(end_of(count));
        scanner.attempt(date_clause);
        return Some(ActRef::Known(act.id.clone()));
    }
    let is_title =
        |word: &&str| regex!(r"^(?:kodeks|praw[aoe]|ordynacj)").is_match(word) || (is_statute && *word == "o");
    if !(starts_here && words.first().is_some_and(is_title) || is_statute && date.is_some()) {
        return None;
    }
    let title = &text[..end_of((0..words.len()).find(|&count| stops_after(count)).unwrap_or(words.len()))];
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
