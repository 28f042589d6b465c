//! Joins the parts of a DOCX into a body with its notes.

use std::collections::BTreeSet;

use super::draft::{Draft, MarkedNote, SideText};
use crate::read::document::DocumentError;
use crate::read::document::docx::{self, DocxLine};
use crate::read::document::unread::UnreadPart;

pub fn read(bytes: &[u8]) -> Result<Draft, DocumentError> {
    let mut document = docx::read_whole(bytes)?;
    let mut draft = Draft::default();
    for line in &document.body {
        if !draft.body.is_empty() {
            draft.body += if line.follows_break { "\n" } else { "\n\n" };
        }
        for mark in &line.marks {
            if let Some(note) = document.notes.remove(&mark.note).and_then(|lines| side_text(&lines)) {
                draft.notes.push(MarkedNote { mark: draft.body.len() + mark.byte, note });
            }
        }
        draft.body += &line.line.text();
    }
    draft.before = distinct(&document.headers);
    draft.after = document.notes.values().filter_map(|lines| side_text(lines)).collect();
    draft.after.extend(distinct(&document.footers));
    draft.unread = document.unread.into_iter().map(|reason| UnreadPart { page: None, reason }).collect();
    Ok(draft)
}

/// The lines as one, or `None` if they have no text.
fn side_text(lines: &[DocxLine]) -> Option<SideText> {
    let texts: Vec<String> = lines.iter().map(|line| line.line.text()).collect();
    let text = texts.join(" ").trim().to_owned();
    (!text.is_empty()).then_some(SideText { text, page: None })
}

/// Odd, even and first pages mostly have the same head.
fn distinct(parts: &[Vec<DocxLine>]) -> Vec<SideText> {
    let mut seen = BTreeSet::new();
    parts.iter().filter_map(|lines| side_text(lines)).filter(|part| seen.insert(part.text.clone())).collect()
}
