//! A table as a spreadsheet or a script saves it: any usual separator, a title above the header, blank rows.

use std::borrow::Cow;

use super::cell_fault::{CellAddress, CellDefect, CellFault, column_letters};
use super::regex;
use super::words::Words;

/// The header is within this many rows of the top.
pub const TITLE_ROWS: usize = 20;
/// The separators that are tried, in order.
const SEPARATORS: [u8; 4] = *b",;\t|";
/// What Polish legal texts have beside ASCII. A file that has other signs as Windows-1250 is in some other code page.
const POLISH_SIGNS: &str = "ąćęłńóśźżĄĆĘŁŃÓŚŹŻ§„”“‘’«»–—…•°€×éäöü\u{a0}\u{ad}";

/// A CSV file as text. A Polish Excel saves it as Windows-1250 unless it is told otherwise.
pub fn decode(bytes: &[u8]) -> anyhow::Result<Cow<'_, str>> {
    super::decode(bytes).or_else(|error| {
        let (text, _) = encoding_rs::WINDOWS_1250.decode_without_bom_handling(bytes);
        if text.chars().all(|sign| sign.is_ascii() || POLISH_SIGNS.contains(sign)) { Ok(text) } else { Err(error) }
    })
}

/// The row that names a sheet's columns.
#[derive(Debug, Default)]
pub struct SheetHeader {
    /// The words of the rows above it.
    pub title: String,
    /// The columns' names in lower case, with a space for any punctuation: `item id`.
    pub names: Vec<String>,
    /// The cells in it and above it that cannot be read. Each counts as blank.
    pub faulty_cells: Vec<CellFault>,
}

impl SheetHeader {
    /// The column that has the first of these names.
    pub fn column(&self, names: &[&str]) -> Option<usize> {
        names.iter().find_map(|name| self.names.iter().position(|own| own == name))
    }

    /// As `column`, for each list of names that the header has.
    pub fn columns(&self, names_of_each: &[&[&str]]) -> Vec<usize> {
        names_of_each.iter().filter_map(|names| self.column(names)).collect()
    }

    /// Takes each of `names` that is not blank.
    fn refine(&mut self, names: Vec<String>) {
        self.names.resize(self.names.len().max(names.len()), String::new());
        for (own, name) in self.names.iter_mut().zip(names).filter(|(_, name)| !name.is_empty()) {
            *own = name;
        }
    }

    /// A table that was copied from a print has its header again at the top of each page.
    fn is_repeated_in(&self, row: &SheetRow) -> bool {
        let Ok(cells) = &row.cells else { return false };
        cells.len() == self.names.len() && cells.iter().zip(&self.names).all(|(cell, name)| plain_name(cell) == *name)
    }
}

/// A column's or a field's name, as `SheetHeader` spells it.
pub fn plain_name(name: &str) -> String {
    Words::of(name).iter().collect::<Vec<_>>().join(" ")
}

/// `text` for a CSV cell that no spreadsheet will take for a formula.
pub fn as_text_cell(text: &str) -> String {
    let is_formula = text.trim_start_matches(' ').starts_with(['=', '+', '-', '@', '\t', '\r']);
    if is_formula { format!("'{text}") } else { text.to_owned() }
}

/// Why a row cannot be read. The message goes on from the name of the row.
#[derive(Debug, Clone, Copy, thiserror::Error)]
pub enum RowFault {
    #[error("has a quoted cell that does not end where a cell should")]
    OpenQuote,
    #[error("has more cells than the header; put quotes round a cell that holds the separator")]
    TooManyCells,
    #[error("has {0}")]
    Cell(CellFault),
}

/// Two columns that have one name and differ in a row. The message goes on from the name of the table.
#[derive(Debug, thiserror::Error)]
#[error("has two columns called `{name}`, {read} and {other}, which differ")]
pub struct RivalColumns {
    name: String,
    /// The letters of the one that is read.
    pub read: String,
    other: String,
}

/// One row below the header.
#[derive(Debug)]
pub struct SheetRow {
    /// The line on which it starts, from 1.
    pub line: usize,
    pub cells: Result<Vec<String>, RowFault>,
    /// A worksheet's cells that cannot be read. They are blank in `cells`, until `Sheet::refuse_faulty_cells`.
    pub faulty_cells: Vec<CellFault>,
}

impl SheetRow {
    fn of_text(line: usize, cells: Result<Vec<String>, RowFault>) -> Self {
        Self { line, cells, faulty_cells: Vec::new() }
    }

    /// Empty if the row has no such cell or cannot be read.
    fn cell(&self, column: usize) -> &str {
        self.cells.as_ref().ok().and_then(|cells| cells.get(column)).map_or("", |cell| cell.trim())
    }

    fn is_blank(&self) -> bool {
        self.cells.as_ref().is_ok_and(|cells| cells.iter().all(|cell| cell.trim().is_empty()))
    }

    /// The first cell beyond `width` columns that is not blank.
    fn stray_cell(&self, width: usize) -> Option<CellFault> {
        let cells = self.cells.as_ref().ok()?;
        let with_text = (width..cells.len()).filter(|&column| !self.cell(column).is_empty());
        let with_fault = self.faulty_cells.iter().map(CellFault::column).filter(|&column| column >= width);
        let column = with_text.chain(with_fault).min()?;
        let address = CellAddress { row: (self.line - 1) as u32, column: column as u32 };
        Some(CellFault { address, defect: CellDefect::Stray })
    }
}

#[derive(Debug)]
pub struct Sheet {
    pub header: SheetHeader,
    /// The rows below the header, without the blank ones.
    pub rows: Vec<SheetRow>,
}

impl Sheet {
    /// Reads `text` with the first separator under which some row near the top is a header.
    pub fn find(text: &str, is_header: impl Fn(&SheetHeader) -> bool) -> Option<Self> {
        SEPARATORS.into_iter().find_map(|separator| {
            Self::below_header(RowReader::new(text, separator), &is_header, |_| RowFault::TooManyCells)
        })
    }

    /// As `find`, in the rows of a worksheet.
    pub fn in_rows(rows: impl Iterator<Item = SheetRow>, is_header: impl Fn(&SheetHeader) -> bool) -> Option<Self> {
        Self::below_header(rows, is_header, RowFault::Cell)
    }

    /// Refuses each row with a faulty cell in one of the columns that are read. Elsewhere such a cell is only blank.
    pub fn refuse_faulty_cells(&mut self, read_columns: &[usize]) {
        for row in self.rows.iter_mut().filter(|row| row.cells.is_ok()) {
            if let Some(fault) = row.faulty_cells.iter().find(|fault| read_columns.contains(&fault.column())) {
                row.cells = Err(RowFault::Cell(*fault));
            }
        }
        self.rows.retain(|row| !row.is_blank());
    }

    /// Fails if a column that is read has a namesake that says something else in any row.
    pub fn check_rivals(&self, read_columns: &[usize]) -> Result<(), RivalColumns> {
        let names = &self.header.names;
        for &read in read_columns {
            let mut namesakes = (0..names.len()).filter(|&other| other != read && names[other] == names[read]);
            let differs = |&other: &usize| {
                self.rows.iter().any(|row| !row.cell(other).is_empty() && row.cell(other) != row.cell(read))
            };
            if let Some(other) = namesakes.find(differs) {
                let [read_letters, other] = [read, other].map(|column| column_letters(column as u32));
                return Err(RivalColumns { name: names[read].clone(), read: read_letters, other });
            }
        }
        Ok(())
    }

    fn below_header(
        rows: impl Iterator<Item = SheetRow>,
        is_header: impl Fn(&SheetHeader) -> bool,
        fault_if_wider: fn(CellFault) -> RowFault,
    ) -> Option<Self> {
        let mut rows = rows.peekable();
        let mut header = SheetHeader::default();
        for row in rows.by_ref().take(TITLE_ROWS) {
            let Ok(cells) = row.cells else { continue };
            header.faulty_cells.extend(row.faulty_cells);
            header.names = cells.iter().map(|cell| plain_name(cell)).collect();
            if is_header(&header) {
                break;
            }
            for cell in &cells {
                header.title.push_str(cell);
                header.title.push(' ');
            }
        }
        if !is_header(&header) {
            return None;
        }
        if let Some(Ok(cells)) = rows.peek().map(|row| &row.cells) {
            // Cells that are merged over two rows name their columns in both, and the lower row has the finer names.
            let lower =
                SheetHeader { names: cells.iter().map(|cell| plain_name(cell)).collect(), ..SheetHeader::default() };
            if is_header(&lower) {
                header.refine(lower.names);
                header.faulty_cells.extend(rows.next().into_iter().flat_map(|row| row.faulty_cells));
            }
        }
        let width = header.names.len();
        let rows = rows.filter(|row| !header.is_repeated_in(row));
        let rows = rows.map(|row| refused_if_wider(row, width, fault_if_wider)).collect();
        Some(Self { header, rows })
    }
}

/// A row that has text beyond the header's last column has its cells out of place, so none can be trusted.
fn refused_if_wider(mut row: SheetRow, width: usize, fault: fn(CellFault) -> RowFault) -> SheetRow {
    if let Some(stray) = row.stray_cell(width) {
        row.cells = Err(fault(stray));
    }
    row
}

/// Gives the rows that are not blank, and goes on at the next line after one that has an open quote.
struct RowReader<'a> {
    /// What `reader` has yet to read.
    rest: &'a str,
    /// The line on which `rest` starts.
    line: usize,
    separator: u8,
    reader: csv::Reader<&'a [u8]>,
}

impl<'a> RowReader<'a> {
    fn new(text: &'a str, separator: u8) -> Self {
        let mut builder = csv::ReaderBuilder::new();
        let reader = builder.delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes());
        Self { rest: text, line: 1, separator, reader }
    }

    /// Whether a quote in `row` is never closed, which the CSV reader lets swallow the rows after it.
    fn has_open_quote(&self, row: &str) -> bool {
        let separator = char::from(self.separator);
        let mut rest = row.trim_end_matches(['\r', '\n']);
        loop {
            if rest.starts_with('"') {
                let Some(cell) = regex!(r#"^"(?:[^"]|"")*""#).find(rest) else { return true };
                rest = &rest[cell.end()..];
                // Text after the closing quote is harmless, unless the cell runs over several lines or is JSON
                // whose quotes were not doubled.
                let has_text_after = !rest.is_empty() && !rest.starts_with(separator);
                if has_text_after && (cell.as_str().contains('\n') || cell.as_str().starts_with("\"{")) {
                    return true;
                }
            }
            let Some((_, after)) = rest.split_once(separator) else { return false };
            rest = after;
        }
    }
}

impl Iterator for RowReader<'_> {
    type Item = SheetRow;

    fn next(&mut self) -> Option<SheetRow> {
        let mut record = csv::StringRecord::new();
        loop {
            let start = self.reader.position().byte();
            let has_record = self.reader.read_record(&mut record).ok()?;
            if !has_record {
                return None;
            }
            let length = (self.reader.position().byte() - start) as usize;
            let (read, rest) = self.rest.split_at_checked(length)?;
            let row = read.trim_start_matches(['\r', '\n']);
            let blank_lines = &read[..read.len() - row.len()];
            let line = self.line + blank_lines.matches('\n').count();
            if self.has_open_quote(row) {
                let next_lines = self.rest[blank_lines.len()..].split_once('\n').map_or("", |(_, next)| next);
                *self = Self { line: line + 1, ..Self::new(next_lines, self.separator) };
                return Some(SheetRow::of_text(line, Err(RowFault::OpenQuote)));
            }
            self.rest = rest;
            self.line = line + row.matches('\n').count();
            if record.iter().any(|cell| !cell.trim().is_empty()) {
                let cells = record.iter().map(|cell| cell.replace("\r\n", "\n")).collect();
                return Some(SheetRow::of_text(line, Ok(cells)));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sheet(text: &str) -> Option<Sheet> {
        Sheet::find(text, |header| header.column(&["item id"]).is_some())
    }

    #[test]
    fn the_header_is_found_below_a_title_with_any_separator() {
        let Sheet { header, rows } = sheet("Wyniki\n\nItem_ID;Reply\r\n1;\"a;\r\nb\"\r\n;\r\n2;c\r\n").unwrap();
        assert_eq!(header.title, "Wyniki ");
        assert_eq!(header.column(&["answer", "reply"]), Some(1));
        assert_eq!(rows.iter().map(|row| row.line).collect::<Vec<_>>(), [4, 7]);
        assert_eq!(rows[0].cells.as_ref().unwrap(), &["1", "a;\nb"]);
        assert!(sheet("name,reply\n1,a\n").is_none());
    }

    #[test]
    fn a_faulty_row_does_not_take_the_next_ones_with_it() {
        let rows = sheet("item id,reply\n1,\"open\n2,a,b\n3,c,\n").unwrap().rows;
        assert!(matches!(rows[0], SheetRow { line: 2, cells: Err(RowFault::OpenQuote), .. }));
        assert!(matches!(rows[1], SheetRow { line: 3, cells: Err(RowFault::TooManyCells), .. }));
        assert!(matches!(rows[2], SheetRow { line: 4, cells: Ok(_), .. }));
    }

    #[test]
    fn a_namesake_is_a_rival_only_if_it_says_something_else() {
        let check = |rows: &str| sheet(&format!("item id,reply,note,Reply,note\n{rows}")).unwrap().check_rivals(&[1]);
        assert!(check("1,a,x,a ,y\n2,b,,,").is_ok());
        assert!(check("1,,,b,").is_err());
        assert_eq!(check("1,a,,b,").unwrap_err().to_string(), "has two columns called `reply`, B and D, which differ");
    }

    #[test]
    fn a_formula_is_written_as_text() {
        assert_eq!(as_text_cell(" =1+1"), "' =1+1");
        assert_eq!(as_text_cell("1+1"), "1+1");
    }
}
