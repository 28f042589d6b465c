//! A ruling's text, the place of its reasoning, and what its heading says of it.

use std::ops::Range;

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

use super::markup::RulingParagraph;
use crate::law::date::first_date;
use crate::text::regex;

/// The signature, date and court are within this many paragraphs of the top.
const HEADING_PARAGRAPHS: usize = 14;
/// A title that is not marked up as one is shorter than this.
const TITLE_LIMIT_BYTES: usize = 200;

#[derive(Debug, Serialize, Deserialize)]
pub struct RulingBody {
    /// The whole text, with a line for each paragraph.
    pub text: String,
    /// The bytes of the reasoning, without its title.
    pub reasoning: Option<Range<usize>>,
    pub signature: Option<String>,
    pub date: Option<NaiveDate>,
    pub court: Option<String>,
}

impl RulingBody {
    /// `None` if there are no paragraphs.
    pub fn of(paragraphs: &[RulingParagraph]) -> Option<Self> {
        if paragraphs.is_empty() {
            return None;
        }
        let reasoning_title = reasoning_title(paragraphs);
        // The reasoning's first words name other courts and dates.
        let heading_end = reasoning_title.unwrap_or(paragraphs.len()).min(HEADING_PARAGRAPHS);
        let heading = text_of(&paragraphs[..heading_end]);
        Some(Self {
            text: text_of(paragraphs),
            reasoning: reasoning_title.and_then(|title| reasoning_bytes(paragraphs, title)),
            signature: signature_in(&heading),
            date: date_in(&heading),
            court: court_in(&heading),
        })
    }

    pub fn looks_like_ruling(&self) -> bool {
        self.signature.is_some() && (self.court.is_some() || self.reasoning.is_some())
    }
}

fn text_of(paragraphs: &[RulingParagraph]) -> String {
    let texts: Vec<&str> = paragraphs.iter().map(|paragraph| paragraph.text.as_str()).collect();
    texts.join("\n")
}

/// Titles are compared in this form, in which `U Z A S A D N I E N I E:` is `uzasadnienie`.
fn plain_title(paragraph: &RulingParagraph) -> String {
    paragraph.text.to_lowercase().replace([' ', ':', '.'], "")
}

fn is_as_short_as_a_title(paragraph: &RulingParagraph) -> bool {
    paragraph.text.len() < TITLE_LIMIT_BYTES
}

/// The index of the paragraph that is the reasoning's title. One that is marked up as a title comes first.
fn reasoning_title(paragraphs: &[RulingParagraph]) -> Option<usize> {
    let is_marked_title =
        |paragraph: &RulingParagraph| paragraph.is_title && plain_title(paragraph).starts_with("uzasadnienie");
    if let Some(marked) = paragraphs.iter().position(is_marked_title) {
        return Some(marked);
    }
    let unmarked_title = regex!("^uzasadnienie(?:$|wyroku|postanowienia)");
    paragraphs.iter().position(|it| is_as_short_as_a_title(it) && unmarked_title.is_match(&plain_title(it)))
}

/// The bytes between the title at index `title` and the next part of the ruling. `None` if there are none.
fn reasoning_bytes(paragraphs: &[RulingParagraph], title: usize) -> Option<Range<usize>> {
    let next_part = (title + 1..paragraphs.len()).find(|&index| ends_reasoning(&paragraphs[index]));
    let offset_of = |index: usize| paragraphs[..index].iter().map(|it| it.text.len() + 1).sum::<usize>();
    let start = offset_of(title + 1);
    let last_line_break = offset_of(next_part.unwrap_or(paragraphs.len())) - 1;
    if start < last_line_break { Some(start..last_line_break) } else { None }
}

fn ends_reasoning(paragraph: &RulingParagraph) -> bool {
    let is_other_title = paragraph.is_title && !plain_title(paragraph).starts_with("uzasadnienie");
    is_other_title
        || (is_as_short_as_a_title(paragraph) && matches!(plain_title(paragraph).as_str(), "zarządzenie" | "pouczenie"))
}

/// The signature in its usual form, such as `I ACa 123/20`.
fn signature_in(heading: &str) -> Option<String> {
    let signature =
        regex!(r"(?i:sygn(?:atura)?[. ]*(?:akt)?)[\s.:]*([IVXL]+)[ .]*(\p{Lu}[\p{L}-]*)[ .]*([0-9]+) ?/ ?([0-9]{2,4})");
    let (_, [division, register, number, year]) = signature.captures(heading)?.extract();
    Some(format!("{division} {register} {number}/{year}"))
}

fn date_in(heading: &str) -> Option<NaiveDate> {
    let found = regex!(r"(?im)(?:^|, ?|\bw )dni[au]:?\s*(.{8,24})").captures(heading)?;
    first_date(&found[1])
}

/// The court's name without its division, such as `Sąd Rejonowy dla Warszawy-Woli w Warszawie`.
fn court_in(heading: &str) -> Option<String> {
    let court = regex!(
        r"(?x) (?i:Sąd\ (?<level>Rejonowy|Okręgowy|Apelacyjny)) (?<district>[^,\n]{0,50}?)
          \ (?<seat> we?\ \p{Lu}\p{Ll}+ (?:[\ -]+(?:nad\ )?\p{Lu}\p{Ll}+)* )"
    );
    let found = court.captures(heading)?;
    let district = regex!(r" ?[-–] ?").replace_all(&found["district"], "-");
    if district.contains("Wydzia") {
        return None;
    }
    // The seat is a run of capitalised words, so it takes in any that name a division.
    let seat = regex!(r"[ -]+(?:Wydzia|Sąd|Ośrod|Zamiejsc|Sekcj)").split(&found["seat"]).next()?;
    let (initial, rest) = found["level"].split_at(1);
    Some(format!("Sąd {}{}{district} {seat}", initial.to_uppercase(), rest.to_lowercase()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::read::ruling::markup::from_plain_text;

    #[test]
    fn the_heading_gives_the_facts_and_the_reasoning_ends_at_the_next_part() {
        let text = "Sygn. akt I. C 12 / 31\nDnia 4 marca 2031 r.\nSąd REJONOWY w Nowej Wsi Wydział Cywilny\n\
                    U Z A S A D N I E N I E\nPowód żądał zapłaty.\nPozwany uznał dług.\nZARZĄDZENIE\nDoręczyć.";

        let body = RulingBody::of(&from_plain_text(text)).unwrap();

        assert_eq!(body.signature.unwrap(), "I C 12/31");
        assert_eq!(body.date, NaiveDate::from_ymd_opt(2031, 3, 4));
        assert_eq!(body.court.unwrap(), "Sąd Rejonowy w Nowej Wsi");
        assert_eq!(&body.text[body.reasoning.unwrap()], "Powód żądał zapłaty.\nPozwany uznał dług.");
    }
}
