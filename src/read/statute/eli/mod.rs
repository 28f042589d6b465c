//! Reads the HTML of the Sejm's ELI API: an act as first published, or an announcement with a consolidated text.
//!
//! The page states neither its place in the Journal of Laws nor the day on which it was published.

mod units;
mod words;

use chrono::NaiveDate;
use scraper::ElementRef;

use super::markup;
use super::paragraphs::ActParagraphs;
use super::title::{self, TitlePage};
use crate::law::act::ActName;
use crate::law::date::first_date;
use crate::law::print::PrintLayout;
use crate::read::rejection::Rejection;
use crate::sites::html;
use crate::tables::problems::{Code, Problem};
use crate::text::regex;

pub fn is_act(text: &str) -> bool {
    regex!(r#"(?i)<h1>\s*<span class="head-type">"#).is_match(text)
}

pub fn read(text: &str, problems: &mut Vec<Problem>) -> Result<(TitlePage, ActParagraphs), Rejection> {
    // The markup is all that says where the act ends.
    if !regex!(r"(?i)</html>").is_match(text) {
        return Err(Rejection::unreadable("an act in ELI's HTML that is cut short; download it again"));
    }
    let document = markup::parse(text)?;
    let root = document.root_element();
    let title = heading_of(root, "h1 .head-title");
    let dated = first_date(&heading_of(root, "h1 .head-date")).ok_or_else(|| rejection("its title has no date"))?;
    let parts = html::select(root, "div.parts > section");
    let first_part = *parts.first().ok_or_else(|| rejection("it has no text"))?;

    let (title_page, act) = if title.contains("ogłoszenia jednolitego tekstu") {
        let annex = parts.iter().find_map(|&part| Some((consolidated_act(part)?, part)));
        let (name, act) = annex.ok_or_else(|| rejection("no annex is headed `Tekst jednolity`"))?;
        let announcement = if first_part == act { String::new() } else { words::of(first_part).text };
        (consolidated_title_page(name, dated, &announcement, problems), act)
    } else {
        let name = ActName { date: Some(dated), title };
        let layout = PrintLayout::Original;
        (TitlePage { layout, name, id: None, printed: dated, published: None, as_of: dated }, first_part)
    };
    let mut paragraphs = units::read(act, problems);
    paragraphs.mend_article_numbers(problems);
    paragraphs.footnotes = words::footnotes_in(act);
    Ok((title_page, paragraphs))
}

fn rejection(fault: &str) -> Rejection {
    Rejection::unknown(format!("an act in ELI's HTML, but {fault}"))
}

/// The words of the first element that a selector matches, or none.
fn heading_of(root: ElementRef, selector: &'static str) -> String {
    html::first(root, selector).map(|heading| words::of(heading).text).unwrap_or_default()
}

/// The act whose consolidated text this part of an announcement is, if it is one.
fn consolidated_act(part: ElementRef) -> Option<ActName> {
    let heading = heading_of(part, "h2.part");
    let opening = regex!(r"(?i)(?:tekst jednolity|jednolity tekst) \w+ |^Załącznik\W+ustawa ").find(&heading)?;
    Some(ActName::from_full_title(&heading[opening.end()..]))
}

fn consolidated_title_page(
    name: ActName,
    announced: NaiveDate,
    announcement: &str,
    problems: &mut Vec<Problem>,
) -> TitlePage {
    let cut_off = title::cut_off_in(announcement);
    if cut_off.is_none() {
        let message = format!("the announcement gives no cut-off, so its own date, {announced}, is taken for one");
        problems.push(Problem::warning(Code::LawDateUnknown, message));
    }
    TitlePage {
        layout: PrintLayout::Consolidated,
        id: title::base_act_in(announcement, &name),
        name,
        printed: announced,
        published: None,
        as_of: cut_off.unwrap_or(announced),
    }
}
