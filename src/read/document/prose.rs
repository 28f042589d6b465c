//! Any PDF or DOCX as running text.

use std::collections::HashMap;

use super::{Line, Page, ReadError, docx};
use crate::text::file_format::FileFormat;

pub fn read(bytes: &[u8]) -> Result<String, ReadError> {
    if FileFormat::of(bytes) == FileFormat::Zip {
        let pages = docx::read_parts(bytes, &["word/footnotes.xml", "word/endnotes.xml"])?;
        return Ok(pages.iter().flat_map(|page| &page.lines).map(Line::text).collect::<Vec<_>>().join("\n\n"));
    }
    let (pages, mut text) = (super::read(bytes)?, String::new());
    // A page number or a running head must not fall into a quotation that runs over two pages.
    let shape = |line: &Line| (line.baseline as i32, line.text().replace(|it: char| it.is_ascii_digit(), ""));
    let mut repeats = HashMap::<_, usize>::new();
    pages.iter().flat_map(margins).for_each(|line| *repeats.entry(shape(line)).or_default() += 1);
    for page in &pages {
        let is_furniture = |line: &Line| {
            margins(page).any(|it| std::ptr::eq(it, line))
                && (repeats[&shape(line)] > 1.max(pages.len() / 3) || shape(line).1.is_empty())
        };
        for line in page.lines.iter().filter(|line| !is_furniture(line)).map(Line::text) {
            let is_broken = text.strip_suffix("-\n").is_some_and(|it| it.ends_with(char::is_lowercase))
                && line.starts_with(char::is_lowercase);
            text.truncate(text.len() - if is_broken { 2 } else { 0 });
            text.extend([&line, "\n"]);
        }
    }
    Ok(text)
}

/// The lines within a tenth of the page's top or bottom.
fn margins(page: &Page) -> impl Iterator<Item = &Line> {
    page.lines.iter().filter(|line| !(0.1..0.9).contains(&(line.baseline / page.height)))
}
