//! Reads a statute into provisions. A PDF of the Journal of Laws or of ISAP takes these steps:
//!
//! 1. `furniture` sets aside what is not the act's text, which leaves a `body` of lines.
//! 2. `title` identifies the print.
//! 3. `outline_reader` finds the `label`s and `headings`, and gives each line its role in an `outline`.
//! 4. `footnotes` and `bracketed_changes` find each `period`: a stretch of text that starts or ends on some day.
//! 5. `timeline` builds the `tree` of units once for each such day, and merges what stays the same.
//! 6. `guards` report what looks misread.
//!
//! `eli` and `eu` read their forms into `paragraphs`, which join these steps at the fourth. `plain_text` has no
//! layout to go by, and finds the units from their labels alone.

mod body;
mod bracketed_changes;
mod brackets;
mod column;
mod eli;
mod eu;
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
mod markup;
mod missed_articles;
mod outline;
mod outline_reader;
mod paragraphs;
mod period;
mod plain_text;
mod position;
mod quotations;
mod timeline;
mod title;
mod tree;

use serde::{Deserialize, Serialize};

use self::body::StatuteBody;
use self::outline::Outline;
use self::paragraphs::ActParagraphs;
pub use self::plain_text::read as from_plain_text;
pub use self::title::TitlePage;
use super::document::DocumentPage;
use super::rejection::Rejection;
use crate::law::print::{PrintLayout, Provision};
use crate::tables::problems::Problem;

/// The forms that a statute comes in, the most faithful first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum StatuteForm {
    Pdf,
    Markup,
    Text,
}

/// What one print holds.
#[derive(Debug, Serialize, Deserialize)]
pub struct Statute {
    pub title_page: TitlePage,
    pub form: StatuteForm,
    /// The number of pages. A form that has none counts as one.
    pub pages: u32,
    pub provisions: Vec<Provision>,
}

/// Reads the pages of a PDF. `None` if they are in no layout of a statute.
pub fn from_pages(pages: &[DocumentPage], problems: &mut Vec<Problem>) -> Result<Option<Statute>, Rejection> {
    let statute = if let Some(layout) = title::layout_of(pages) {
        let mut body = furniture::body_of(pages, layout, problems);
        let (title_page, title_end) = title::read(pages, &body, layout)?;
        body.lines.drain(..title_end);
        let outline = outline_reader::read(&body, problems);
        from_outline(title_page, &body, &outline, problems)?
    } else if eu::is_pdf_act(pages) {
        from_paragraphs(eu::read_pdf(pages, problems)?, problems)?
    } else {
        return Ok(None);
    };
    Ok(Some(Statute { form: StatuteForm::Pdf, pages: pages.len() as u32, ..statute }))
}

/// Reads ELI's HTML or EUR-Lex's XHTML. `None` if the markup is neither.
pub fn from_markup(text: &str, problems: &mut Vec<Problem>) -> Result<Option<Statute>, Rejection> {
    let act = if eli::is_act(text) {
        eli::read(text, problems)?
    } else if eu::is_xhtml_act(text) {
        eu::read_xhtml(text, problems)?
    } else {
        return Ok(None);
    };
    from_paragraphs(act, problems).map(Some)
}

fn from_paragraphs(
    (title_page, paragraphs): (TitlePage, ActParagraphs),
    problems: &mut Vec<Problem>,
) -> Result<Statute, Rejection> {
    let (body, outline) = paragraphs.into_body_and_outline();
    from_outline(title_page, &body, &outline, problems)
}

fn from_outline(
    title_page: TitlePage,
    body: &StatuteBody,
    outline: &Outline,
    problems: &mut Vec<Problem>,
) -> Result<Statute, Rejection> {
    let mut periods = footnotes::periods(body, outline, problems);
    if title_page.layout == PrintLayout::Unified {
        periods.extend(bracketed_changes::periods(body, outline, problems));
    }
    let provisions = timeline::provisions(body, outline, &periods, title_page.layout, problems);
    if provisions.is_empty() {
        let message = format!("`{}` is laid out as a statute but has no article", title_page.name.title);
        return Err(Rejection::unknown(message));
    }
    guards::check(&provisions, &outline.articles_after_empty_division(body), problems);
    Ok(Statute { title_page, form: StatuteForm::Markup, pages: 1, provisions })
}
