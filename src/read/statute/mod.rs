//! A statute's PDF to provisions.
//!
//! `furniture` sets aside what is not the act's text, `title` identifies the print, and `outline`
//! finds the labels and headings. `brackets` and `footnotes` say when each stretch of text applies.
//! `timeline` then builds the `tree` of units once for each period between two such dates.

mod brackets;
mod footnotes;
mod furniture;
mod guards;
mod headings;
mod label;
mod outline;
mod period;
mod timeline;
mod title;
mod tree;

use serde::{Deserialize, Serialize};

use self::furniture::Body;
pub use self::title::TitlePage;
use super::document::Page;
use super::rejection::Rejection;
use crate::law::print::{Layout, Provision};
use crate::tables::problems::Problem;

#[derive(Debug, Serialize, Deserialize)]
pub struct Statute {
    pub title_page: TitlePage,
    pub pages: u32,
    pub provisions: Vec<Provision>,
}

/// `None` if the pages are in neither of ISAP's layouts.
pub fn read(pages: &[Page], problems: &mut Vec<Problem>) -> Option<Result<Statute, Rejection>> {
    let layout = title::layout(pages)?;
    Some(read_in_layout(pages, layout, problems))
}

fn read_in_layout(pages: &[Page], layout: Layout, problems: &mut Vec<Problem>) -> Result<Statute, Rejection> {
    let mut body = Body::of(pages, layout, problems);
    let (title_page, title_lines) = title::read(pages, &body, layout)?;
    body.lines.drain(..title_lines);

    let outline = outline::read(&body, problems);
    let mut periods = footnotes::periods(&body, &outline, problems);
    if layout == Layout::Unified {
        periods.extend(brackets::periods(&body, &outline, problems));
    }
    let provisions = timeline::provisions(&body, &outline, &periods, layout, problems);
    if provisions.is_empty() {
        let message = format!("`{}` is laid out as a statute but has no article", title_page.name.title);
        return Err(Rejection::unknown(message));
    }
    guards::check(&provisions, &outline.articles_after_empty_division(&body), problems);
    Ok(Statute { title_page, pages: pages.len() as u32, provisions })
}
