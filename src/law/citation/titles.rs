//! An act that is named by its title, its date or both: `ustawy z dnia 6 lipca 1982 r. o księgach wieczystych`.

use chrono::{Datelike, NaiveDate};
use regex::{Match, Regex};

use super::scanner::Scanner;
use crate::law::act::{ActName, ActRef};
use crate::law::date::dates_in;
use crate::law::registry::{RegisteredAct, Registry, differ_in_one_part};
use crate::text::regex;

/// No title is longer than this.
pub const TITLE_BYTES: usize = 400;
/// So many words tell a title from a phrase that only starts with `o` too.
const TELLING_WORDS: usize = 2;
/// No date is longer than this.
const DATE_BYTES: usize = 40;

/// Reads a title with what comes before it. A title that the registry lacks gives an unlisted act.
pub fn read_titled_act(scanner: &mut Scanner, registry: &Registry) -> Option<ActRef> {
    let opening = TitleOpening::read(scanner);
    let text = &scanner.rest()[..scanner.rest().floor_char_boundary(TITLE_BYTES)];
    let opens_as_title = opens_as_title(text);
    let first_words: Vec<&str> = word_pattern().find_iter(text).take(TELLING_WORDS).map(|word| word.as_str()).collect();
    let longest_listed_title = registry.longest_title_from(opening.date, &first_words);
    // Nearly every text that is tried is no title, which its first words show.
    if !opening.is_statute && opening.date.is_none() && !opens_as_title && longest_listed_title.is_none() {
        return None;
    }
    let word_count = longest_listed_title.unwrap_or_default().max(TELLING_WORDS);
    let title_text = TitleText { text, words: word_pattern().find_iter(text).take(word_count).collect() };
    let lower_case: Vec<String> = title_text.words.iter().map(|word| word.as_str().to_lowercase()).collect();
    let words: Vec<&str> = lower_case.iter().map(String::as_str).collect();
    let starts_here = title_text.starts_with_word() || opening.date.is_some();

    if let Some((act, word_count)) = registry.by_title(opening.date, &words, |count| title_text.stops_after(count))
        && starts_here
        && opening.allows_year_of(act)
    {
        scanner.advance(title_text.end_of(word_count));
        // A date of an earlier act is left for the caller, which tells a predecessor by it.
        let is_earlier = |date: NaiveDate| {
            act.name.date.is_some_and(|own| date.year() < own.year() && !differ_in_one_part(date, own))
        };
        scanner.attempt(|scanner| read_date_clause(scanner).filter(|&date| !is_earlier(date)));
        return Some(ActRef::Known(act.id.clone()));
    }

    let starts_as_title =
        words.first().is_some_and(|first| opens_as_title || (opening.is_statute && matches!(*first, "o" | "prawo")));
    // A date that is impossible, or only a year, still shows that some statute is named.
    let is_dated = opening.date.is_some() || opening.year.is_some() || text.starts_with("z dnia");
    let names_some_act = (starts_here && starts_as_title) || (opening.is_statute && is_dated);
    if !names_some_act {
        return None;
    }
    let title = unknown_title(text);
    scanner.advance(title.len());
    let date = opening.date.or_else(|| scanner.attempt(read_date_clause));
    Some(ActRef::Unlisted(ActName { date, title: title.to_owned() }))
}

/// What stands before a title: `ustawy z dnia 6 lipca 1982 r.`, `ustawy z 1982 r.`, `ustawy`, or nothing.
struct TitleOpening {
    /// Whether it has the word `ustawa` or `traktat`.
    is_statute: bool,
    date: Option<NaiveDate>,
    /// A year that is given with no day.
    year: Option<i32>,
}

impl TitleOpening {
    fn read(scanner: &mut Scanner) -> Self {
        let is_statute = scanner.skip(regex!(r"^(?i:ustaw(?:ie|[aąęy])|trakta(?:cie|t(?:em|u)?))\b"));
        let date = scanner.attempt(read_date_clause);
        let year = scanner.take(regex!(r"^\s*z\s+([0-9]{4})\s?r(?:oku|\.)")).and_then(|found| found[1].parse().ok());
        scanner.skip(regex!(r"^[-–—\s„\x22]*"));
        Self { is_statute, date, year }
    }

    fn allows_year_of(&self, act: &RegisteredAct) -> bool {
        match (self.year, act.name.date) {
            (Some(year), Some(date)) => date.year() == year,
            _ => true,
        }
    }
}

/// A text that may start with a title, and as many of its words as a listed title could take.
struct TitleText<'a> {
    text: &'a str,
    words: Vec<Match<'a>>,
}

impl TitleText<'_> {
    /// Whether nothing stands before the first word, if there is one.
    fn starts_with_word(&self) -> bool {
        self.words.first().is_none_or(|word| word.start() == 0)
    }

    /// The byte at which the first `count` words end.
    fn end_of(&self, count: usize) -> usize {
        count.checked_sub(1).map_or(0, |last| self.words[last].end())
    }

    /// Whether the title can end after the first `count` words.
    fn stops_after(&self, count: usize) -> bool {
        ends_title(&self.text[self.end_of(count)..])
    }
}

/// Whether `rest` starts with punctuation, a date or the next citation.
fn ends_title(rest: &str) -> bool {
    let title_end =
        regex!(r"^\s*(?:$|[.;:()\n”\x22*]|,\s*(?:art|§)|(?:i\s+|oraz\s+)?(?:art\b|§)|w\s+zw(?:\.|iązku)|z\s+dnia\s)");
    title_end.is_match(rest)
}

/// Whether `rest` starts with a word that belongs to a sentence, such as `stanowi`.
fn turns_to_prose(rest: &str) -> bool {
    let prose = regex!(
        r"^(?:\s*[,–-])?\s*(?:art\b|(?:stanowi|zgodnie|któr|poprzez|przez\s|jest\s|nie\s|że\s|iż\s))|^\s*,\s*(?:a|to|gdy\w*)\s"
    );
    prose.is_match(rest)
}

/// A guess at a title that the registry lacks, as nothing marks where it ends and the sentence goes on.
fn unknown_title(text: &str) -> &str {
    let mut end = 0;
    for word in word_pattern().find_iter(text) {
        if ends_title(&text[end..]) || turns_to_prose(&text[end..]) {
            break;
        }
        end = word.end();
    }
    &text[..end]
}

fn word_pattern() -> &'static Regex {
    regex!(r"[\p{L}0-9]+")
}

/// Whether `text` starts as the titles of codes and laws do. A bare `prawo` is mostly a right, or the law at large.
fn opens_as_title(text: &str) -> bool {
    let opening = regex!(
        r"^(?:kodeks\w*\s+(?:\w+ego|post[ęe]powania|\w+[yi])\b|Kodeks\w*\s+\p{Ll}|Praw[aoe]\w?\s+(?:o\s|\w{4})|prawa\s+(?:o|\w+(?:owego|nego|czego))\s|[Oo]rdynacj|KODEKS|PRAW[AO])"
    );
    opening.is_match(text)
}

/// Reads `z dnia 6 lipca 1982 r.`
pub fn read_date_clause(scanner: &mut Scanner) -> Option<NaiveDate> {
    if !scanner.skip(regex!(r"^\s*(?i:z\s+(?:dnia|dn\.?)?|dnia)\s*")) {
        return None;
    }
    let text = &scanner.rest()[..scanner.rest().floor_char_boundary(DATE_BYTES)];
    let (date, place) = dates_in(text).next()?;
    if place.start != 0 {
        return None;
    }
    scanner.advance(place.end);
    scanner.skip(regex!(r"^\s*(?:roku|r)\b\s?\.?,?"));
    Some(date)
}
