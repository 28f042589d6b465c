//! Reads a statute's PDF into provisions.
//!
//! 1. `furniture` sets aside what is not the act's text, which leaves a `body` of lines.
//! 2. `title` identifies the print.
//! 3. `outline_reader` finds the `label`s and `headings`, and gives each line its role in an `outline`.
//! 4. `footnotes` and `bracketed_changes` find each `period`: a stretch of text that starts or ends on some day.
//! 5. `timeline` builds the `tree` of units once for each such day, and merges what stays the same.
//! 6. `guards` report what looks misread.

mod body;
mod bracketed_changes;
mod brackets;
mod column;
mod field_errors;
mod footnotes;
mod furniture;
mod guards;
mod heading_lines;
mod headings;
mod label;
mod margin_notes;
mod marked_text;
mod marks;
mod outline;
mod outline_reader;
mod period;
mod position;
mod quotations;
mod timeline;
mod title;
mod tree;

use serde::{Deserialize, Serialize};

pub use self::title::{TitlePage, layout_of};
use super::document::DocumentPage;
use super::rejection::Rejection;
use crate::law::print::{PrintLayout, Provision};
use crate::tables::problems::Problem;

/// What the PDF of one print holds.
#[derive(Debug, Serialize, Deserialize)]
pub struct Statute {
    pub title_page: TitlePage,
    /// The number of pages.
    pub pages: u32,
    pub provisions: Vec<Provision>,
}

/// Reads pages that are in the given layout, as `layout_of` tells it.
pub fn read(pages: &[DocumentPage], layout: PrintLayout, problems: &mut Vec<Problem>) -> Result<Statute, Rejection> {
    let mut body = furniture::body_of(pages, layout, problems);
    let (title_page, title_end) = title::read(pages, &body, layout)?;
    body.lines.drain(..title_end);

    let outline = outline_reader::read(&body, problems);
    let mut periods = footnotes::periods(&body, &outline, problems);
    if layout == PrintLayout::Unified {
        periods.extend(bracketed_changes::periods(&body, &outline, problems));
    }
    let provisions = timeline::provisions(&body, &outline, &periods, layout, problems);
    if provisions.is_empty() {
        let message = format!("`{}` is laid out as a statute but has no article", title_page.name.title);
        return Err(Rejection::unknown(message));
    }
    guards::check(&provisions, &outline.articles_after_empty_division(&body), problems);
    Ok(Statute { title_page, pages: pages.len() as u32, provisions })
}
