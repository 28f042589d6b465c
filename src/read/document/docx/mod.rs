//! A DOCX's paragraphs in reading order, table cells included.

mod numbering;
mod xml;

use std::io::{Cursor, Read};

use zip::ZipArchive;
use zip::result::ZipError;

use self::numbering::ListNumbering;
use self::xml::XmlElement;
use super::{DocumentError, DocumentLine, DocumentPage};

/// A question sheet unpacks to about 1.5 MiB.
const MAX_PART_MIB: u64 = 64;
/// The nth cell of a table row is placed this many points times n from the left.
const CELL_WIDTH: f32 = 100.0;
/// Styles can be based on one another in a circle.
const MAX_STYLE_CHAIN: usize = 32;

pub fn read(bytes: &[u8]) -> Result<Vec<DocumentPage>, DocumentError> {
    read_with_parts(bytes, &[])
}

/// Reads the body, and then those of the named parts that the file has, such as `word/footnotes.xml`.
pub fn read_with_parts(bytes: &[u8], further_parts: &[&str]) -> Result<Vec<DocumentPage>, DocumentError> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(|error| DocumentError::Docx(error.to_string()))?;
    let Some(body) = read_part(&mut archive, "word/document.xml")? else {
        return Err(DocumentError::Docx("the archive holds no Word document; unpack a ZIP and add its files".into()));
    };
    let styles = read_part(&mut archive, "word/styles.xml")?.unwrap_or_default();
    let list_definitions = read_part(&mut archive, "word/numbering.xml")?.unwrap_or_default();
    let mut text_parts = vec![body];
    for name in further_parts {
        if let Some(part) = read_part(&mut archive, name)? {
            text_parts.push(part);
        }
    }

    let numbering = ListNumbering::new(&list_definitions);
    let mut reader = DocxReader { styles: &styles, numbering, lines: Vec::new(), cell_left: 0.0 };
    for part in &text_parts {
        reader.read_blocks(part);
    }
    Ok(vec![DocumentPage { number: 1, lines: reader.lines, ..DocumentPage::default() }])
}

/// `None` if the archive has no such part.
fn read_part(archive: &mut ZipArchive<Cursor<&[u8]>>, name: &str) -> Result<Option<XmlElement>, DocumentError> {
    let file = match archive.by_name(name) {
        Ok(file) => file,
        Err(ZipError::FileNotFound) => return Ok(None),
        Err(error) => return Err(DocumentError::Docx(format!("{name}: {error}"))),
    };
    let limit = MAX_PART_MIB << 20;
    if file.size() > limit {
        return Err(DocumentError::TooLarge(format!("{name} unpacks to more than {MAX_PART_MIB} MiB")));
    }
    let xml =
        std::io::read_to_string(file.take(limit)).map_err(|error| DocumentError::Docx(format!("{name}: {error}")))?;
    Ok(Some(XmlElement::parse(&xml)?))
}

/// Where Word keeps one property of a paragraph or a run, and the id of the style that may set it instead.
struct WordProperty {
    path: &'static [&'static str],
    style_path: &'static [&'static str],
}

const LIST_ID: WordProperty = WordProperty { path: &["pPr", "numPr", "numId"], style_path: &["pPr", "pStyle"] };
const LIST_LEVEL: WordProperty = WordProperty { path: &["pPr", "numPr", "ilvl"], style_path: &["pPr", "pStyle"] };
const VERTICAL_ALIGNMENT: WordProperty = WordProperty { path: &["rPr", "vertAlign"], style_path: &["rPr", "rStyle"] };

struct DocxReader<'a> {
    styles: &'a XmlElement,
    numbering: ListNumbering<'a>,
    lines: Vec<DocumentLine>,
    /// The nominal left edge of the current table cell, which is 0 outside tables.
    cell_left: f32,
}

impl<'a> DocxReader<'a> {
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
                name if is_not_shown(name) => {}
                _ => self.read_blocks(child),
            }
        }
    }

    fn read_paragraph(&mut self, paragraph: &'a XmlElement) {
        let mut line = DocumentLine::default();
        if let Some(list_id) = self.property(paragraph, LIST_ID) {
            let level = self.property(paragraph, LIST_LEVEL).and_then(|level| level.parse().ok()).unwrap_or(0);
            let label = self.numbering.next_label(list_id, level).unwrap_or_default();
            line.push(&format!("{label} "), false);
        }
        self.read_inline(paragraph, false, &mut line);
        self.finish_line(&mut line);
    }

    /// Reads the runs (`r`) and text (`t`) within an element into `line`.
    fn read_inline(&mut self, element: &'a XmlElement, is_raised: bool, line: &mut DocumentLine) {
        for child in &element.children {
            match child.name.as_str() {
                "t" => line.push(&child.text, is_raised),
                "tab" | "ptab" => line.push(" ", false),
                "noBreakHyphen" => line.push("-", false),
                "br" | "cr" => self.finish_line(line),
                "r" if is_hidden(child) => {}
                "r" => {
                    let is_run_raised = self.property(child, VERTICAL_ALIGNMENT) == Some("superscript");
                    self.read_inline(child, is_run_raised, line);
                }
                "txbxContent" => self.read_blocks(child),
                "pPr" => {}
                name if is_not_shown(name) => {}
                _ => self.read_inline(child, is_raised, line),
            }
        }
    }

    /// Keeps a line that has text, and leaves an empty one in its place.
    fn finish_line(&mut self, line: &mut DocumentLine) {
        if !line.spans.is_empty() {
            self.lines.push(DocumentLine { left: self.cell_left, ..std::mem::take(line) });
        }
    }

    /// A property's value, as set on the element itself or else by its style, or a style that this is based on.
    fn property(&self, element: &'a XmlElement, property: WordProperty) -> Option<&'a str> {
        if let Some(value) = element.value(property.path) {
            return Some(value);
        }
        let mut style_id = element.value(property.style_path)?;
        for _ in 0..MAX_STYLE_CHAIN {
            let style = self.styles.child_with("style", "styleId", style_id)?;
            if let Some(value) = style.value(property.path) {
                return Some(value);
            }
            style_id = style.value(&["basedOn"])?;
        }
        None
    }
}

/// Whether an element is a tracked deletion, or the second copy of a text box that is kept for old programs.
fn is_not_shown(name: &str) -> bool {
    matches!(name, "del" | "moveFrom" | "Fallback")
}

fn is_hidden(run: &XmlElement) -> bool {
    let Some(vanish) = run.descendant(&["rPr", "vanish"]) else { return false };
    !matches!(vanish.attribute("val"), Some("0" | "false" | "off"))
}
