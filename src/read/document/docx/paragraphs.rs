//! Reads the paragraphs of one part of a DOCX, or of one note.

use std::collections::BTreeSet;

use super::numbering::ListNumbering;
use super::package::Package;
use super::styles::{LIST_ID, LIST_LEVEL};
use super::xml::XmlElement;
use super::{inserted, runs};
use crate::read::document::unread::UnreadReason;
use crate::read::document::{DocumentError, DocumentLine};

/// The nth cell of a table row is placed this many points times n from the left.
const CELL_WIDTH: f32 = 100.0;

/// A paragraph, or its part up to a line break. It has text or marks.
#[derive(Default)]
pub struct DocxLine {
    pub line: DocumentLine,
    pub marks: Vec<NoteMark>,
    /// Whether it goes on with the paragraph of the line before.
    pub follows_break: bool,
}

pub struct NoteMark {
    /// Where it stands in the line's text.
    pub byte: usize,
    pub note: NoteId,
}

/// Footnotes and endnotes are numbered apart.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct NoteId {
    is_endnote: bool,
    number: i64,
}

impl NoteId {
    /// The id of a note, or of the one that a reference is to.
    pub(super) fn of(element: &XmlElement) -> Self {
        let number = element.attribute("id").and_then(|id| id.parse().ok()).unwrap_or_default();
        Self { is_endnote: element.name.starts_with("endnote"), number }
    }
}

enum Block<'a> {
    Line(DocxLine),
    /// The id of a file that stands here.
    Inserted(&'a str),
}

pub struct ParagraphReader<'a> {
    pub unread: BTreeSet<UnreadReason>,
    styles: &'a XmlElement,
    numbering: ListNumbering<'a>,
    blocks: Vec<Block<'a>>,
    /// The nominal left edge of the current table cell, which is 0 outside tables.
    cell_left: f32,
}

impl<'a> ParagraphReader<'a> {
    pub(super) fn new(styles: &'a XmlElement, lists: &'a XmlElement) -> Self {
        let numbering = ListNumbering::new(lists);
        Self { unread: BTreeSet::new(), styles, numbering, blocks: Vec::new(), cell_left: 0.0 }
    }

    pub(super) fn read(&mut self, root: &'a XmlElement, package: &mut Package) -> Result<Vec<DocxLine>, DocumentError> {
        self.read_blocks(root);
        let mut lines = Vec::new();
        for block in std::mem::take(&mut self.blocks) {
            match block {
                Block::Line(line) => lines.push(line),
                Block::Inserted(id) => {
                    match package.by_id(id)?.and_then(|(name, bytes)| inserted::lines(&name, &bytes)) {
                        Some(found) => {
                            lines.extend(found.into_iter().map(|line| DocxLine { line, ..DocxLine::default() }))
                        }
                        None => self.leave_unread(UnreadReason::EmbeddedFile),
                    }
                }
            }
        }
        Ok(lines)
    }

    fn leave_unread(&mut self, reason: UnreadReason) {
        self.unread.insert(reason);
    }

    /// Reads the paragraphs (`p`), table rows (`tr`) and cells (`tc`) within an element.
    fn read_blocks(&mut self, element: &'a XmlElement) {
        for child in &element.children {
            match child.name.as_str() {
                "p" => self.read_paragraph(child),
                "tc" => {
                    self.cell_left += CELL_WIDTH;
                    self.read_blocks(child);
                }
                "tr" => {
                    let row_left = self.cell_left;
                    self.read_blocks(child);
                    self.cell_left = row_left;
                }
                "altChunk" => self.blocks.push(Block::Inserted(child.attribute("id").unwrap_or_default())),
                name if is_not_shown(name) => {}
                _ => self.read_blocks(child),
            }
        }
    }

    fn read_paragraph(&mut self, paragraph: &'a XmlElement) {
        let mut open = DocxLine::default();
        if let Some(list_id) = LIST_ID.of(paragraph, self.styles) {
            let level = LIST_LEVEL.of(paragraph, self.styles).and_then(|level| level.parse().ok()).unwrap_or(0);
            let label = self.numbering.next_label(list_id, level).unwrap_or_default();
            open.line.push(&format!("{label} "), false);
        }
        self.read_inline(paragraph, false, &mut open);
        self.finish_line(&mut open);
    }

    /// Reads the runs (`r`) and text (`t`) within an element into the `open` line.
    fn read_inline(&mut self, element: &'a XmlElement, is_raised: bool, open: &mut DocxLine) {
        for child in &element.children {
            match child.name.as_str() {
                "t" => open.line.push(&child.text, is_raised),
                "sym" => open.line.push(&String::from_iter(runs::symbol(child)), is_raised),
                "tab" | "ptab" => open.line.push(" ", false),
                "noBreakHyphen" => open.line.push("-", false),
                "br" | "cr" => {
                    let has_ended_line = self.finish_line(open);
                    open.follows_break = has_ended_line;
                }
                "footnoteReference" | "endnoteReference" => {
                    open.marks.push(NoteMark { byte: open.line.text().len(), note: NoteId::of(child) });
                    // The rest of the run is then the mark that the writer chose.
                    if matches!(child.attribute("customMarkFollows"), Some("1" | "true" | "on")) {
                        return;
                    }
                }
                "r" if runs::is_hidden(child) => {}
                "r" => self.read_inline(child, is_raised || runs::is_raised(child, self.styles), open),
                // The superscript of an equation.
                "sup" => self.read_inline(child, true, open),
                "txbxContent" => self.read_blocks(child),
                "inline" | "anchor" | "shape" if runs::is_large_picture(child) => {
                    self.leave_unread(UnreadReason::Picture);
                }
                // An object of another program, a SmartArt diagram, and a master document's chapter.
                "object" | "relIds" | "subDoc" => self.leave_unread(UnreadReason::EmbeddedFile),
                "pPr" => {}
                name if is_not_shown(name) => {}
                _ => self.read_inline(child, is_raised, open),
            }
        }
    }

    /// Keeps a line that is not empty, leaves an empty one in its place, and says whether it did.
    fn finish_line(&mut self, open: &mut DocxLine) -> bool {
        let is_kept = !open.line.spans.is_empty() || !open.marks.is_empty();
        if is_kept {
            open.line.left = self.cell_left;
            self.blocks.push(Block::Line(std::mem::take(open)));
        }
        is_kept
    }
}

/// Whether an element is a tracked deletion, or the second copy of a text box that is kept for old programs.
fn is_not_shown(name: &str) -> bool {
    matches!(name, "del" | "moveFrom" | "Fallback")
}
