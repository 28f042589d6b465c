//! Identifies a print from its first pages: layout, act and date.

use chrono::{Datelike, NaiveDate};
use regex::Regex;
use serde::{Deserialize, Serialize};

use super::body::{StatuteBody, joined_text};
use super::headings;
use crate::law::act::{ActId, ActName};
use crate::law::date::first_date;
use crate::law::print::PrintLayout;
use crate::read::document::{DocumentLine, DocumentPage};
use crate::read::rejection::Rejection;
use crate::text::regex;

const ANNEX_HEADING: &str = "Załącznik do obwieszczenia";
/// The kind of act, such as USTAWA, is within this many lines of the act's start.
const LINES_TO_KIND: usize = 40;
/// The act's date is within this many lines of its kind.
const LINES_TO_DATE: usize = 5;
/// The lines of a title are closer than this, in multiples of the type size.
const TITLE_LINE_SPACING_EMS: f32 = 2.0;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct TitlePage {
    pub layout: PrintLayout,
    pub name: ActName,
    /// The base act's place in the Journal of Laws, where the print gives it.
    pub id: Option<ActId>,
    /// The day that the print bears. ELI's HTML bears none, and has the date in its title here.
    pub printed: NaiveDate,
    /// The day on which an official journal published this text, if the print states it. Periods run from this alone.
    pub published: Option<NaiveDate>,
    /// The day whose law the print states.
    pub as_of: NaiveDate,
}

/// `None` if the pages are in none of ISAP's layouts.
pub fn layout_of(pages: &[DocumentPage]) -> Option<PrintLayout> {
    let lines: Vec<String> = pages.first()?.lines.iter().map(|line| without_spaces(&line.text())).collect();
    // Capitals may be drawn from lower-case letters, and the masthead may be a picture.
    let first_page = lines.concat().to_lowercase();
    let has_masthead = lines.concat().contains("DZIENNIKUSTAW");
    let is_from_journal = has_masthead || regex!(r"warszawa,dnia.{8,25}r\.poz\.[0-9]").is_match(&first_page);
    // The Chancellery puts its running head on unified texts, and on its copies of announcements too.
    let is_from_chancellery = first_page.contains("©kancelariasejmu");
    let is_announcement = first_page.contains("ogłoszeniajednolitegotekstu")
        && (!is_from_chancellery || lines.iter().any(|line| line.starts_with("OBWIESZCZENIE")));
    if is_announcement && (is_from_chancellery || is_from_journal) {
        Some(PrintLayout::Consolidated)
    } else if is_from_chancellery {
        Some(PrintLayout::Unified)
    } else if is_from_journal {
        Some(PrintLayout::Original)
    } else {
        None
    }
}

/// Gives the title page, and the index of the body's first line after the title.
pub fn read(pages: &[DocumentPage], body: &StatuteBody, layout: PrintLayout) -> Result<(TitlePage, usize), Rejection> {
    let lines = &body.lines;
    let act_start = act_start(pages, body, layout)?;
    let kind_line = (act_start..lines.len()).take(LINES_TO_KIND).find(|&index| is_kind_of_act(&lines[index].text));
    let kind_line = kind_line.ok_or_else(|| rejection("its title page names no kind of act, such as USTAWA"))?;
    let date_line = (kind_line..lines.len()).take(LINES_TO_DATE).find(|&index| lines[index].text.starts_with("z dnia"));
    let date_line = date_line.ok_or_else(|| rejection("its title has no date"))?;

    let title_start = date_line + 1;
    let title_end = title_end(body, title_start);
    let title = if without_spaces(&lines[kind_line].text).starts_with("KONSTYTUCJA") {
        "Konstytucja Rzeczypospolitej Polskiej".to_owned()
    } else {
        joined_text(&lines[title_start..title_end])
    };
    let name = ActName { date: first_date(&lines[date_line].text), title };

    let front_matter = joined_text(&lines[..kind_line]).replace("- ", "");
    let published = date_after(regex!("Warszawa, dnia"), &front_matter).filter(|_| layout != PrintLayout::Unified);
    let printed = published.or(body.foot_date).ok_or_else(|| rejection("it does not say when it was printed"))?;
    let cut_off = if layout == PrintLayout::Consolidated { cut_off_in(&front_matter) } else { None };
    let id = journal_id(&front_matter, layout, &name, printed);
    Ok((TitlePage { layout, name, id, printed, published, as_of: cut_off.unwrap_or(printed) }, title_end))
}

/// The day whose law a consolidated text states, by the words of its announcement.
pub fn cut_off_in(announcement: &str) -> Option<NaiveDate> {
    date_after(regex!("stanu prawnego na dzień|ogłoszonych przed dniem"), announcement)
}

fn rejection(fault: &str) -> Rejection {
    Rejection::unknown(format!("laid out as a statute, but {fault}"))
}

/// The index of the line at which the act starts, or the heading of the annex that it is.
fn act_start(pages: &[DocumentPage], body: &StatuteBody, layout: PrintLayout) -> Result<usize, Rejection> {
    if layout != PrintLayout::Consolidated {
        return Ok(0);
    }
    // The announcement quotes articles of other acts. The act itself is its annex.
    let starts_annex = |line: &DocumentLine| line.text().starts_with(ANNEX_HEADING);
    let Some(annex) = pages.iter().find(|page| page.lines.iter().any(starts_annex)) else {
        return Err(rejection("with no `Załącznik do obwieszczenia`"));
    };
    let page_start = body.lines.partition_point(|line| line.page < annex.number);
    // The announcement may end on the same page.
    let mut annex_page = (page_start..body.lines.len()).take_while(|&index| body.lines[index].page == annex.number);
    Ok(annex_page.find(|&index| body.lines[index].text.starts_with(ANNEX_HEADING)).unwrap_or(page_start))
}

fn is_kind_of_act(text: &str) -> bool {
    regex!("^(?:USTAWA|KONSTYTUCJA|DEKRET|ROZPORZĄDZENIE|(?i:ustawa|dekret)$)").is_match(&without_spaces(text))
}

/// The index of the line after the title, which is one paragraph of centred lines.
fn title_end(body: &StatuteBody, title_start: usize) -> usize {
    let spacing = 0.0..TITLE_LINE_SPACING_EMS * body.column.size;
    for (index, line) in body.lines.iter().enumerate().skip(title_start) {
        let gap = line.baseline - body.lines[index - 1].baseline;
        let is_new_paragraph = index > title_start && !spacing.contains(&gap);
        if is_new_paragraph
            || !body.is_centred(index)
            || headings::is_heading(&line.text)
            || line.text.starts_with("Art.")
        {
            return index;
        }
    }
    body.lines.len()
}

fn date_after(words: &Regex, text: &str) -> Option<NaiveDate> {
    first_date(&text[words.find(text)?.end()..])
}

fn journal_id(front_matter: &str, layout: PrintLayout, name: &ActName, printed: NaiveDate) -> Option<ActId> {
    // The Chancellery heads its prints with the base act's place.
    if let Some(found) =
        regex!(r"^Dz\. ?U\. ?(?:z )?(\d{4}) (?:r\. )?(?:[Nn]r \d+,? )?poz\. (\d+)").captures(front_matter)
    {
        return Some(ActId::in_journal(&found[1], &found[2]));
    }
    match layout {
        PrintLayout::Unified => None,
        PrintLayout::Original => {
            let found = regex!(r"Poz\. (\d+)").captures(front_matter)?;
            Some(ActId::in_journal(&printed.year().to_string(), &found[1]))
        }
        PrintLayout::Consolidated => base_act_in(front_matter, name),
    }
}

/// The id of the act that an announcement consolidates.
/// Only an act's first consolidated text cites the act itself, and it then leaves out the year.
pub fn base_act_in(announcement: &str, name: &ActName) -> Option<ActId> {
    let place = regex!(r"jednolity tekst ustawy[^(]*\(([^)]*)").captures(announcement)?;
    let item = regex!(r"^Dz\. ?U\. (?:Nr \d+, )?poz\. (\d+)").captures(&place[1])?;
    Some(ActId::in_journal(&name.date?.year().to_string(), &item[1]))
}

/// Titles are letter-spaced, as in `U S T AWA`, so they are compared without spaces.
fn without_spaces(text: &str) -> String {
    text.split_whitespace().collect()
}
