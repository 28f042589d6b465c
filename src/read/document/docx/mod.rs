//! A DOCX's paragraphs in reading order, table cells included.

mod inserted;
mod numbering;
mod package;
mod paragraphs;
mod runs;
mod styles;
mod xml;

use std::collections::{BTreeMap, BTreeSet};

use self::package::Package;
use self::paragraphs::ParagraphReader;
pub use self::paragraphs::{DocxLine, NoteId};
use super::unread::UnreadReason;
use super::{DocumentError, DocumentPage};

/// All the text that Word would print.
pub struct WholeDocx {
    pub body: Vec<DocxLine>,
    pub notes: BTreeMap<NoteId, Vec<DocxLine>>,
    pub headers: Vec<Vec<DocxLine>>,
    pub footers: Vec<Vec<DocxLine>>,
    /// What the body and its notes show that is not read.
    pub unread: BTreeSet<UnreadReason>,
}

/// The body alone.
pub fn read(bytes: &[u8]) -> Result<Vec<DocumentPage>, DocumentError> {
    let mut package = Package::open(bytes)?;
    let document = package.document()?;
    let styles = package.only("styles")?;
    let lists = package.only("numbering")?;
    let body = ParagraphReader::new(&styles, &lists).read(&document, &mut package)?;
    let lines = body.into_iter().map(|line| line.line).filter(|line| !line.spans.is_empty()).collect();
    Ok(vec![DocumentPage { number: 1, lines, ..DocumentPage::default() }])
}

pub fn read_whole(bytes: &[u8]) -> Result<WholeDocx, DocumentError> {
    let mut package = Package::open(bytes)?;
    let document = package.document()?;
    let styles = package.only("styles")?;
    let lists = package.only("numbering")?;
    let note_parts = [package.only("footnotes")?, package.only("endnotes")?];
    let header_parts = package.all("header")?;
    let footer_parts = package.all("footer")?;

    let mut reader = ParagraphReader::new(&styles, &lists);
    let body = reader.read(&document, &mut package)?;
    let mut notes = BTreeMap::<NoteId, Vec<DocxLine>>::new();
    for note in note_parts.iter().flat_map(|part| &part.children) {
        notes.entry(NoteId::of(note)).or_default().extend(reader.read(note, &mut package)?);
    }
    // A picture in a running head is a letterhead, so this is taken before they are read.
    let unread = std::mem::take(&mut reader.unread);
    let headers = header_parts.iter().map(|part| reader.read(part, &mut package)).collect::<Result<_, _>>()?;
    let footers = footer_parts.iter().map(|part| reader.read(part, &mut package)).collect::<Result<_, _>>()?;
    Ok(WholeDocx { body, notes, headers, footers, unread })
}
