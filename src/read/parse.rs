//! Reads what a PDF, DOCX or XLSX file holds. The result depends on its bytes alone, so it can be cached.

use serde::{Deserialize, Serialize};

use super::document::{self, DocumentError, DocumentPage};
use super::exam::cover::{self, ExamPaperKind};
use super::exam::key::{self, AnswerKey};
use super::exam::sheet::{self, QuestionSheet};
use super::exam::typed::{self, TypedPapers};
use super::framework::FrameworkRows;
use super::own_questions::OwnQuestions;
use super::rejection::Rejection;
use super::ruling::formats::RulingVersion;
use super::ruling::{SpooledRuling, printed};
use super::statute::{self, Statute};
use crate::sites::eli::ActRecord;
use crate::sites::ministry::ListNotice;
use crate::tables::problems::{Code, Problem};
use crate::text::office::OfficeFile;

/// A document with at least this many lines that start with `Art.` reads like a statute.
const ARTICLES_OF_A_LIKELY_STATUTE: usize = 10;
/// A message quotes at most this many characters of a document that cannot be identified.
const QUOTED_CHARACTERS: usize = 80;

/// One thing that a document holds.
#[derive(Debug, Serialize, Deserialize)]
pub enum DocumentContent {
    Sheet(QuestionSheet),
    Key(AnswerKey),
    Statute(Statute),
    ActRecord(ActRecord),
    Notice(ListNotice),
    Ruling(SpooledRuling),
    /// A ruling from a PDF or DOCX, until its text goes to the spool.
    PrintedRuling(RulingVersion),
    /// Goes with a sheet or key that a maintainer typed.
    Supplied,
    Framework(FrameworkRows),
    OwnQuestions(OwnQuestions),
}

/// A document's content with the problems within it, or the one problem that keeps it from being used.
pub type ParsedDocument = Result<(Vec<DocumentContent>, Vec<Problem>), Rejection>;

pub fn parse(bytes: &[u8]) -> ParsedDocument {
    match OfficeFile::of(bytes) {
        Some(OfficeFile::Xlsx) => {
            let mut problems = Vec::new();
            let papers = typed::from_workbook(bytes, &mut problems)?;
            Ok((typed_contents(papers), problems))
        }
        Some(OfficeFile::Unread(kind)) => Err(Rejection::unreadable(kind)),
        None => pages(&document::read(bytes).map_err(rejection_of_file)?),
    }
}

pub fn typed_contents(TypedPapers { sheets, keys }: TypedPapers) -> Vec<DocumentContent> {
    let sheets = sheets.into_iter().map(DocumentContent::Sheet);
    let keys = keys.into_iter().map(DocumentContent::Key);
    sheets.chain(keys).chain([DocumentContent::Supplied]).collect()
}

/// Reads a statute, an exam paper or a ruling from a document's pages.
pub fn pages(pages: &[DocumentPage]) -> ParsedDocument {
    let mut problems = Vec::new();
    let content = match statute::from_pages(pages, &mut problems)? {
        Some(statute) => DocumentContent::Statute(statute),
        None => match exam_paper(pages, &mut problems) {
            Ok(paper) => paper,
            Err(rejection) => return ruling(pages).ok_or(rejection),
        },
    };
    Ok((vec![content], problems))
}

fn ruling(pages: &[DocumentPage]) -> Option<(Vec<DocumentContent>, Vec<Problem>)> {
    Some((vec![DocumentContent::PrintedRuling(printed::from_pages(pages)?)], Vec::new()))
}

fn exam_paper(pages: &[DocumentPage], problems: &mut Vec<Problem>) -> Result<DocumentContent, Rejection> {
    let Some((kind, cover)) = cover::read(pages)? else {
        return Err(rejection_of_unknown_pages(pages));
    };
    match kind {
        ExamPaperKind::Sheet => {
            let sheet = sheet::read(pages, cover, problems);
            if !sheet.questions.is_empty() {
                return Ok(DocumentContent::Sheet(sheet));
            }
        }
        ExamPaperKind::Key => {
            let key = key::read(pages, cover, problems);
            if !key.rows.is_empty() {
                return Ok(DocumentContent::Key(key));
            }
        }
    }
    Err(Rejection::unreadable(
        "it has the title of a sheet or key, but no numbered question or row in a known layout; it can be typed as XLSX or CSV instead",
    ))
}

fn rejection_of_file(error: DocumentError) -> Rejection {
    let code = match error {
        DocumentError::NoTextLayer(_) => Code::NoTextLayer,
        DocumentError::OtherFormat => Code::UnknownDocument,
        _ => Code::Unreadable,
    };
    Rejection { code, message: error.to_string() }
}

/// Says as much as can be said of pages that are neither a statute, an exam paper nor a ruling.
fn rejection_of_unknown_pages(pages: &[DocumentPage]) -> Rejection {
    if pages.first().is_some_and(|page| page.lines.is_empty() && page.has_geometry()) {
        let message = "its first page has no text layer, so it cannot be identified".into();
        return Rejection { code: Code::NoTextLayer, message };
    }
    let lines = || pages.iter().flat_map(|page| &page.lines).map(|line| line.text());
    if lines().filter(|line| line.starts_with("Art.")).count() >= ARTICLES_OF_A_LIKELY_STATUTE {
        return Rejection::unknown(
            "it reads like a statute, but is in neither of ISAP's layouts; add the act's PDF from ISAP",
        );
    }
    let first_line = lines().next().unwrap_or_default();
    let opening: String = first_line.chars().take(QUOTED_CHARACTERS).collect();
    Rejection::unknown(format!("not a question sheet, a key, a statute or a ruling; it starts `{opening}`"))
}
