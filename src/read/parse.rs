//! A PDF's or DOCX's bytes to what it holds. The result depends on nothing else, so it can be cached.

use serde::{Deserialize, Serialize};

use super::document::{self, Page, ReadError};
use super::exam::cover::{self, Paper};
use super::exam::key::{self, Key};
use super::exam::sheet::{self, Sheet};
use super::rejection::Rejection;
use super::ruling::Part;
use super::statute::{self, Statute};
use crate::sites::eli::ActRecord;
use crate::sites::ministry::Notice;
use crate::tables::problems::{Code, Problem};

#[derive(Debug, Serialize, Deserialize)]
pub enum Content {
    Sheet(Sheet),
    Key(Key),
    Statute(Statute),
    ActRecord(ActRecord),
    Notice(Notice),
    Ruling(Part),
    /// Goes with a sheet or key that a maintainer typed.
    Supplied,
    Framework(super::framework::Parts),
}

/// A document's content with the problems within it, or the one problem that keeps it from being used.
pub type Parsed = Result<(Vec<Content>, Vec<Problem>), Rejection>;

pub fn parse(bytes: &[u8]) -> Parsed {
    let pages = document::read(bytes).map_err(|error| {
        let code = match error {
            ReadError::NoTextLayer(_) => Code::NoTextLayer,
            ReadError::OtherFormat => Code::UnknownDocument,
            _ => Code::Unreadable,
        };
        Rejection { code, message: error.to_string() }
    })?;
    self::pages(&pages)
}

pub fn pages(pages: &[Page]) -> Parsed {
    let mut problems = Vec::new();
    let content = match statute::read(pages, &mut problems) {
        Some(statute) => Content::Statute(statute?),
        None => exam_paper(pages, &mut problems)?,
    };
    Ok((vec![content], problems))
}

fn exam_paper(pages: &[Page], problems: &mut Vec<Problem>) -> Result<Content, Rejection> {
    let (paper, cover) = cover::read(pages).ok_or_else(|| unknown(pages))??;
    let content = match paper {
        Paper::Sheet => {
            Some(sheet::read(pages, cover, problems)).filter(|it| !it.questions.is_empty()).map(Content::Sheet)
        }
        Paper::Key => Some(key::read(pages, cover, problems)).filter(|it| !it.rows.is_empty()).map(Content::Key),
    };
    let message = "it has the title of a sheet or key, but no numbered question or row in a known layout; it can be typed as CSV instead";
    content.ok_or_else(|| Rejection::unreadable(message))
}

fn unknown(pages: &[Page]) -> Rejection {
    let lines = || pages.iter().flat_map(|page| &page.lines).map(|line| line.text());
    if pages.first().is_some_and(|page| page.lines.is_empty() && page.height > 0.0) {
        let message = "its first page has no text layer, so it cannot be identified".into();
        return Rejection { code: Code::NoTextLayer, message };
    }
    let message = if lines().filter(|line| line.starts_with("Art.")).count() >= 10 {
        "it reads like a statute, but is in neither of ISAP's layouts; add the act's PDF from ISAP".to_owned()
    } else {
        let opening: String = lines().next().unwrap_or_default().chars().take(80).collect();
        format!("not a question sheet, a key or a statute; it starts `{opening}`")
    };
    Rejection::unknown(message)
}
