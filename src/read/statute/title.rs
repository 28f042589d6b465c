//! Identifies a print from its first pages: layout, act and date.

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

use super::furniture::Body;
use super::headings;
use crate::law::act::{ActId, ActName};
use crate::law::date::first_date;
use crate::law::print::Layout;
use crate::read::document::{Line, Page};
use crate::read::rejection::Rejection;
use crate::text::regex;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct TitlePage {
    pub layout: Layout,
    pub name: ActName,
    /// Where the print gives the base act's place in the Journal of Laws.
    pub id: Option<ActId>,
    pub printed: NaiveDate,
    pub as_of: NaiveDate,
}

pub fn layout(pages: &[Page]) -> Option<Layout> {
    let first_page = letters(&text_of(&pages.first()?.lines));
    if first_page.contains("©KancelariaSejmu") {
        Some(Layout::Unified)
    } else if !first_page.contains("DZIENNIKUSTAW") {
        None
    } else if first_page.contains("ogłoszeniajednolitegotekstu") {
        Some(Layout::Consolidated)
    } else {
        Some(Layout::Original)
    }
}

/// The title page, and how many of the body's lines lead up to the end of the title.
pub fn read(pages: &[Page], body: &Body, layout: Layout) -> Result<(TitlePage, usize), Rejection> {
    let missing = |what: &str| Rejection::unknown(format!("laid out as a statute, but {what}"));
    let lines = &body.lines;
    let start = match layout {
        // The announcement quotes articles of other acts. The act itself is its annex.
        Layout::Consolidated => {
            let is_annex = |line: &Line| line.text().starts_with("Załącznik do obwieszczenia");
            let annex = pages.iter().find(|page| page.lines.iter().any(is_annex));
            let annex = annex.ok_or_else(|| missing("with no `Załącznik do obwieszczenia`"))?;
            lines.partition_point(|line| line.page < annex.number)
        }
        _ => 0,
    };
    let is_kind = |text: &str| regex!("^(?:USTAWA|KONSTYTUCJA|DEKRET|ROZPORZĄDZENIE)").is_match(&letters(text));
    let kind = (start..lines.len()).take(40).find(|&index| is_kind(&lines[index].text));
    let kind = kind.ok_or_else(|| missing("its title page names no kind of act, such as USTAWA"))?;
    let dated = (kind..lines.len()).take(5).find(|&index| lines[index].text.starts_with("z dnia"));
    let dated = dated.ok_or_else(|| missing("its title has no date"))?;

    let title_end = (dated + 1..lines.len()).find(|&index| {
        let (line, gap) = (&lines[index], lines[index].baseline - lines[index - 1].baseline);
        let is_new_paragraph = index > dated + 1 && !(0.0..2.0 * body.column.size).contains(&gap);
        is_new_paragraph
            || !body.column.is_centred(line)
            || headings::is_heading(&line.text)
            || line.text.starts_with("Art.")
    });
    let title_end = title_end.unwrap_or(lines.len());
    let title = if letters(&lines[kind].text).starts_with("KONSTYTUCJA") {
        "Konstytucja Rzeczypospolitej Polskiej".to_owned()
    } else {
        lines[dated + 1..title_end].iter().map(|line| line.text.as_str()).collect::<Vec<_>>().join(" ")
    };
    let name = ActName { date: first_date(&lines[dated].text), title };

    let front = lines[..kind].iter().map(|line| line.text.as_str()).collect::<Vec<_>>().join(" ").replace("- ", "");
    let date_after = |words: &regex::Regex| first_date(&front[words.find(&front)?.end()..]);
    let printed = match layout {
        Layout::Unified => body.foot_date,
        _ => date_after(regex!("Warszawa, dnia")),
    };
    let printed = printed.ok_or_else(|| missing("it does not say when it was printed"))?;
    let cut_off = date_after(regex!("stanu prawnego na dzień|ogłoszonych przed dniem"));
    let as_of = cut_off.filter(|_| layout == Layout::Consolidated).unwrap_or(printed);
    let id = journal_id(&front, layout, &name, printed);
    Ok((TitlePage { layout, name, id, printed, as_of }, title_end))
}

fn journal_id(front: &str, layout: Layout, name: &ActName, printed: NaiveDate) -> Option<ActId> {
    match layout {
        Layout::Unified => {
            let found = regex!(r"^Dz\. ?U\. (?:z )?(\d{4}) (?:r\. )?(?:[Nn]r \d+,? )?poz\. (\d+)").captures(front)?;
            Some(ActId::in_journal(&found[1], &found[2]))
        }
        Layout::Original => {
            Some(ActId::in_journal(&printed.format("%Y").to_string(), &regex!(r"Poz\. (\d+)").captures(front)?[1]))
        }
        // Only an act's first consolidated text cites the act itself, and it then leaves out the year.
        Layout::Consolidated => {
            let found = regex!(r"jednolity tekst ustawy[^(]*\(Dz\. ?U\. (?:Nr \d+, )?poz\. (\d+)").captures(front)?;
            Some(ActId::in_journal(&name.date?.format("%Y").to_string(), &found[1]))
        }
    }
}

fn text_of(lines: &[Line]) -> String {
    lines.iter().map(Line::text).collect()
}

/// Titles are letter-spaced: `U S T AWA`.
fn letters(text: &str) -> String {
    text.split_whitespace().collect()
}
