//! A ruling's text, the place of its reasoning, and what its heading says of it.

use std::ops::Range;

use chrono::NaiveDate;

use super::markup::Paragraph;
use crate::law::date::first_date;
use crate::text::regex;

/// The signature, date and court are within this many paragraphs of the top.
const HEADING_PARAGRAPHS: usize = 14;

#[derive(Debug, serde::Serialize, serde::Deserialize)]
pub struct Body {
    /// A line for each paragraph.
    pub text: String,
    /// In bytes, without its title.
    pub reasoning: Option<Range<usize>>,
    pub signature: Option<String>,
    pub date: Option<NaiveDate>,
    pub court: Option<String>,
}

impl Body {
    pub fn of(paragraphs: &[Paragraph]) -> Self {
        let letters = |paragraph: &Paragraph| paragraph.text.to_lowercase().replace([' ', ':', '.'], "");
        let is_short = |paragraph: &&Paragraph| paragraph.text.len() < 200;
        let marked = paragraphs.iter().position(|it| it.is_title && letters(it).starts_with("uzasadnienie"));
        let unmarked = || {
            paragraphs.iter().position(|it| {
                is_short(&it) && regex!("^uzasadnienie(?:$|wyroku|postanowienia)").is_match(&letters(it))
            })
        };
        let title = marked.or_else(unmarked);
        let is_next_part = |it: &Paragraph| {
            (it.is_title && !letters(it).starts_with("uzasadnienie"))
                || (is_short(&it) && matches!(letters(it).as_str(), "zarządzenie" | "pouczenie"))
        };
        let end = title.and_then(|title| (title + 1..paragraphs.len()).find(|&index| is_next_part(&paragraphs[index])));
        let offset = |index: usize| paragraphs[..index].iter().map(|it| it.text.len() + 1).sum::<usize>();
        let reasoning = title.map(|title| offset(title + 1)..offset(end.unwrap_or(paragraphs.len())) - 1);

        // The reasoning's first words name other courts and dates.
        let top = &paragraphs[..HEADING_PARAGRAPHS.min(title.unwrap_or(paragraphs.len()))];
        let heading = top.iter().map(|it| it.text.as_str()).collect::<Vec<_>>().join("\n");
        Self {
            text: paragraphs.iter().map(|it| it.text.as_str()).collect::<Vec<_>>().join("\n"),
            reasoning: reasoning.filter(|range| !range.is_empty()),
            signature: signature(&heading),
            date: regex!(r"(?im)(?:^|, ?|\bw )dni[au]:?\s*(.{8,24})")
                .captures(&heading)
                .and_then(|found| first_date(&found[1])),
            court: court(&heading),
        }
    }

    pub fn looks_like_ruling(&self) -> bool {
        self.signature.is_some() && (self.court.is_some() || self.reasoning.is_some())
    }
}

fn signature(heading: &str) -> Option<String> {
    let found =
        regex!(r"(?i:sygn(?:atura)?[. ]*(?:akt)?)[\s.:]*([IVXL]+)[ .]*(\p{Lu}[\p{L}-]*)[ .]*([0-9]+) ?/ ?([0-9]{2,4})")
            .captures(heading)?;
    Some(format!("{} {} {}/{}", &found[1], &found[2], &found[3], &found[4]))
}

/// Such as `Sąd Rejonowy dla Warszawy-Woli w Warszawie`.
fn court(heading: &str) -> Option<String> {
    let found = regex!(
        r"(?x) (?i:Sąd\ (?<level>Rejonowy|Okręgowy|Apelacyjny)) (?<district>[^,\n]{0,50}?)
          \ (?<seat> we?\ \p{Lu}\p{Ll}+ (?:[\ -]+(?:nad\ )?\p{Lu}\p{Ll}+)* )"
    )
    .captures(heading)?;
    let seat = regex!(r"[ -]+(?:Wydzia|Sąd|Ośrod|Zamiejsc|Sekcj)").split(&found["seat"]).next()?;
    let (initial, rest) = found["level"].split_at(1);
    let district = regex!(r" ?[-–] ?").replace_all(&found["district"], "-");
    (!district.contains("Wydzia"))
        .then(|| format!("Sąd {}{}{district} {seat}", initial.to_uppercase(), rest.to_lowercase()))
}
