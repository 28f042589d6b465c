//! A table as a spreadsheet or a script saves it: any usual separator, a title above the header, blank rows.

use super::regex;
use super::words::Words;

/// The header is within this many rows of the top.
const TITLE_ROWS: usize = 20;

#[derive(Debug, Default)]
pub struct Header {
    /// The words of the rows above it.
    pub title: String,
    /// In lower case, with a space for any punctuation: `item id`.
    pub names: Vec<String>,
}

impl Header {
    /// The column that has the first of these names.
    pub fn column(&self, names: &[&str]) -> Option<usize> {
        names.iter().find_map(|name| self.names.iter().position(|own| own == name))
    }
}

/// A column's or a field's name, as `Header` spells it.
pub fn plain_name(name: &str) -> String {
    Words::of(name).iter().collect::<Vec<_>>().join(" ")
}

/// `text` for a CSV cell that no spreadsheet will take for a formula.
pub fn as_text_cell(text: &str) -> String {
    let is_formula = text.trim_start_matches(' ').starts_with(['=', '+', '-', '@', '\t', '\r']);
    format!("{}{text}", if is_formula { "'" } else { "" })
}

#[derive(Debug, Clone, Copy, thiserror::Error)]
pub enum RowFault {
    #[error("has a quoted cell that does not end where a cell should")]
    OpenQuote,
    #[error("has more cells than the header; put quotes round a cell that holds the separator")]
    TooManyCells,
}

#[derive(Debug)]
pub struct Row {
    /// Where it starts, from 1.
    pub line: usize,
    pub cells: Result<Vec<String>, RowFault>,
}

#[derive(Debug)]
pub struct Sheet {
    pub header: Header,
    /// Without the blank ones.
    pub rows: Vec<Row>,
}

impl Sheet {
    /// The separator is the one under which some row is a header.
    pub fn find(text: &str, is_header: impl Fn(&Header) -> bool) -> Option<Self> {
        [b',', b';', b'\t', b'|'].into_iter().find_map(|separator| {
            let (mut rows, mut header) = (Rows::new(text, separator), Header::default());
            for cells in rows.by_ref().take(TITLE_ROWS).filter_map(|row| row.cells.ok()) {
                header.names = cells.iter().map(|cell| plain_name(cell)).collect();
                if is_header(&header) {
                    break;
                }
                header.title.extend(cells.iter().flat_map(|cell| [cell, " "]));
            }
            let width = is_header(&header).then_some(header.names.len())?;
            let checked = rows.map(|row| match &row.cells {
                Ok(cells) if cells.iter().skip(width).any(|cell| !cell.trim().is_empty()) => {
                    Row { cells: Err(RowFault::TooManyCells), ..row }
                }
                _ => row,
            });
            Some(Self { header, rows: checked.collect() })
        })
    }
}

struct Rows<'a> {
    /// What the reader has yet to read, and the line on which that starts.
    rest: &'a str,
    line: usize,
    separator: u8,
    reader: csv::Reader<&'a [u8]>,
}

impl<'a> Rows<'a> {
    fn new(text: &'a str, separator: u8) -> Self {
        let mut builder = csv::ReaderBuilder::new();
        let reader = builder.delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes());
        Self { rest: text, line: 1, separator, reader }
    }

    /// The reader lets a quote that is never closed swallow the rows after it.
    fn has_open_quote(&self, row: &str) -> bool {
        let (mut rest, separator) = (row.trim_end_matches(['\r', '\n']), char::from(self.separator));
        loop {
            if rest.starts_with('"') {
                let Some(cell) = regex!(r#"^"(?:[^"]|"")*""#).find(rest) else { return true };
                rest = &rest[cell.end()..];
                // Text after the closing quote is harmless, unless the cell runs on or is JSON whose quotes were not doubled.
                if (cell.as_str().contains('\n') || cell.as_str().starts_with("\"{"))
                    && !rest.is_empty()
                    && !rest.starts_with(separator)
                {
                    return true;
                }
            }
            let Some((_, after)) = rest.split_once(separator) else { return false };
            rest = after;
        }
    }
}

impl Iterator for Rows<'_> {
    type Item = Row;

    fn next(&mut self) -> Option<Row> {
        let mut record = csv::StringRecord::new();
        loop {
            let start = self.reader.position().byte();
            self.reader.read_record(&mut record).ok().filter(|&is_read| is_read)?;
            let (read, rest) = self.rest.split_at_checked((self.reader.position().byte() - start) as usize)?;
            let row = read.trim_start_matches(['\r', '\n']);
            let blank_lines = &read[..read.len() - row.len()];
            let line = self.line + blank_lines.matches('\n').count();
            if self.has_open_quote(row) {
                let next_lines = self.rest[blank_lines.len()..].split_once('\n').map_or("", |(_, next)| next);
                *self = Self { line: line + 1, ..Self::new(next_lines, self.separator) };
                return Some(Row { line, cells: Err(RowFault::OpenQuote) });
            }
            (self.rest, self.line) = (rest, line + row.matches('\n').count());
            if record.iter().any(|cell| !cell.trim().is_empty()) {
                return Some(Row { line, cells: Ok(record.iter().map(|cell| cell.replace("\r\n", "\n")).collect()) });
            }
        }
    }
}
