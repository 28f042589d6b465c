//! Any PDF or DOCX as running text.

mod draft;
mod footnotes;
mod from_docx;
mod from_pdf;
mod note_places;
pub mod running_heads;

use serde::{Deserialize, Serialize};

use super::DocumentError;
use super::unread::UnreadPart;
use crate::text::file_format::FileFormat;
use crate::text::office::{OfficeFile, UnreadOfficeFile};

/// A document's running text. Each footnote stands in brackets within its sentence.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Prose {
    pub text: String,
    /// In the order of the text. Only a PDF has any.
    pub page_starts: Vec<PageStart>,
    pub unread: Vec<UnreadPart>,
}

/// Where the text passes to a page. A footnote that is moved to its sentence's end may lead back to an earlier one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct PageStart {
    /// In code points, as a finding's `start` is.
    pub offset: usize,
    /// Counted from 1.
    pub page: u32,
}

impl From<String> for Prose {
    fn from(text: String) -> Self {
        Self { text, ..Self::default() }
    }
}

pub fn read(bytes: &[u8]) -> Result<Prose, DocumentError> {
    match OfficeFile::of(bytes) {
        None | Some(OfficeFile::Unread(UnreadOfficeFile::Encrypted)) => {}
        Some(_) => return Err(DocumentError::Spreadsheet),
    }
    let draft = match FileFormat::of(bytes) {
        FileFormat::Pdf => from_pdf::read(bytes)?,
        FileFormat::Zip => from_docx::read(bytes)?,
        FileFormat::LegacyOffice => return Err(DocumentError::LegacyOffice),
        FileFormat::Parquet | FileFormat::Markup | FileFormat::Other => return Err(DocumentError::OtherFormat),
    };
    let prose = draft.into_prose();
    if prose.text.trim().is_empty() {
        return Err(prose.unread.first().map_or(DocumentError::Blank, |part| DocumentError::NothingRead(part.reason)));
    }
    Ok(prose)
}
