//! A DOCX's paragraphs in reading order, table cells included.

mod numbering;
mod xml;

use std::io::{Cursor, Read};

use zip::ZipArchive;
use zip::result::ZipError;

use self::numbering::Numbering;
use self::xml::Element;
use super::{Line, Page, ReadError};

/// A question sheet unpacks to about 1.5 MiB.
const MAX_PART_MIB: u64 = 64;
/// The nth cell of a table row is placed this many points times n from the left.
const CELL_WIDTH: f32 = 100.0;
/// Styles can be based on one another in a circle.
const MAX_STYLE_CHAIN: usize = 32;

pub fn read(bytes: &[u8]) -> Result<Vec<Page>, ReadError> {
    read_parts(bytes, &[])
}

/// The body, and then those of the `further` parts that the file has.
pub fn read_parts(bytes: &[u8], further: &[&str]) -> Result<Vec<Page>, ReadError> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(|error| ReadError::Docx(error.to_string()))?;
    let document = part(&mut archive, "word/document.xml")?
        .ok_or_else(|| ReadError::Docx("the archive holds no Word document; unpack a ZIP and add its files".into()))?;
    let styles = part(&mut archive, "word/styles.xml")?.unwrap_or_default();
    let definitions = part(&mut archive, "word/numbering.xml")?.unwrap_or_default();
    let further = further.iter().map(|name| part(&mut archive, name)).collect::<Result<Vec<_>, _>>()?;
    let mut reader =
        Reader { styles: &styles, numbering: Numbering::new(&definitions), lines: Vec::new(), cell_left: 0.0 };
    [&document].into_iter().chain(further.iter().flatten()).for_each(|part| reader.block(part));
    Ok(vec![Page { number: 1, lines: reader.lines, ..Page::default() }])
}

fn part(archive: &mut ZipArchive<Cursor<&[u8]>>, name: &str) -> Result<Option<Element>, ReadError> {
    let file = match archive.by_name(name) {
        Err(ZipError::FileNotFound) => return Ok(None),
        file => file.map_err(|error| ReadError::Docx(format!("{name}: {error}")))?,
    };
    let limit = MAX_PART_MIB << 20;
    if file.size() > limit {
        return Err(ReadError::TooLarge(format!("{name} unpacks to more than {MAX_PART_MIB} MiB")));
    }
    let xml = std::io::read_to_string(file.take(limit)).map_err(|error| ReadError::Docx(format!("{name}: {error}")))?;
    Element::parse(&xml).map(Some)
}

struct Reader<'a> {
    styles: &'a Element,
    numbering: Numbering<'a>,
    lines: Vec<Line>,
    cell_left: f32,
}

impl<'a> Reader<'a> {
    fn block(&mut self, element: &'a Element) {
        for child in &element.children {
            match child.name.as_str() {
                "p" => self.paragraph(child),
                "tc" => {
                    self.cell_left += CELL_WIDTH;
                    self.block(child);
                }
                "tr" => {
                    let outer = self.cell_left;
                    self.block(child);
                    self.cell_left = outer;
                }
                name if is_not_shown(name) => {}
                _ => self.block(child),
            }
        }
    }

    fn paragraph(&mut self, paragraph: &'a Element) {
        let mut line = Line::default();
        let property = |name| self.property(paragraph, "pStyle", &["pPr", "numPr", name]);
        if let Some(list) = property("numId") {
            let level = property("ilvl").and_then(|level| level.parse().ok()).unwrap_or(0);
            line.push(&format!("{} ", self.numbering.next_label(list, level).unwrap_or_default()), false);
        }
        self.inline(paragraph, false, &mut line);
        self.finish(&mut line);
    }

    fn inline(&mut self, element: &'a Element, raised: bool, line: &mut Line) {
        for child in &element.children {
            match child.name.as_str() {
                "t" => line.push(&child.text, raised),
                "tab" | "ptab" => line.push(" ", false),
                "noBreakHyphen" => line.push("-", false),
                "br" | "cr" => self.finish(line),
                "r" if is_hidden(child) => {}
                "r" => {
                    let raised = self.property(child, "rStyle", &["rPr", "vertAlign"]) == Some("superscript");
                    self.inline(child, raised, line);
                }
                "txbxContent" => self.block(child),
                name if name == "pPr" || is_not_shown(name) => {}
                _ => self.inline(child, raised, line),
            }
        }
    }

    fn finish(&mut self, line: &mut Line) {
        if !line.spans.is_empty() {
            self.lines.push(Line { left: self.cell_left, ..std::mem::take(line) });
        }
    }

    /// A property set on the element itself or else by its style, or a style that this is based on.
    fn property(&self, element: &'a Element, style_kind: &str, path: &[&str]) -> Option<&'a str> {
        let styles = self.styles;
        let style = |id: Option<&str>| styles.child_with("style", "styleId", id?);
        let chain =
            std::iter::successors(style(element.value(&[path[0], style_kind])), |it| style(it.value(&["basedOn"])));
        std::iter::once(element).chain(chain.take(MAX_STYLE_CHAIN)).find_map(|source| source.value(path))
    }
}

/// Tracked deletions, and the second copy of a text box that is kept for old programs.
fn is_not_shown(name: &str) -> bool {
    matches!(name, "del" | "moveFrom" | "Fallback")
}

fn is_hidden(run: &Element) -> bool {
    run.descendant(&["rPr", "vanish"]).is_some_and(|it| !matches!(it.attribute("val"), Some("0" | "false" | "off")))
}
