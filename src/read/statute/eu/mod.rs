//! Reads EU law in Polish, as EUR-Lex gives it: the Official Journal's texts and consolidated ones.
//!
//! `pdf` and `xhtml` each give a list of `paragraph`s, from which `title` and `units` read the act.

mod paragraph;
mod pdf;
mod title;
mod units;
mod xhtml;

use self::paragraph::EuDocument;
pub use self::pdf::is_act as is_pdf_act;
pub use self::xhtml::is_act as is_xhtml_act;
use super::paragraphs::ActParagraphs;
use super::title::TitlePage;
use crate::read::document::DocumentPage;
use crate::read::rejection::Rejection;
use crate::tables::problems::Problem;

pub fn read_pdf(pages: &[DocumentPage], problems: &mut Vec<Problem>) -> Result<(TitlePage, ActParagraphs), Rejection> {
    read(&pdf::read(pages), problems)
}

pub fn read_xhtml(text: &str, problems: &mut Vec<Problem>) -> Result<(TitlePage, ActParagraphs), Rejection> {
    read(&xhtml::read(text)?, problems)
}

fn read(document: &EuDocument, problems: &mut Vec<Problem>) -> Result<(TitlePage, ActParagraphs), Rejection> {
    Ok((title::read(document)?, units::read(&document.paragraphs, problems)))
}
