//! One typed table: the names that its columns go by, and its cells.

use anyhow::{Result, anyhow, bail};

use crate::read::document::as_printed;
use crate::text::sheet::{SheetHeader, SheetRow};
use crate::text::workbook::{PlacedTable, TablePlace};

/// The names that one column may have: ours, then the Ministry's and other likely ones.
pub type ColumnNames = &'static [&'static str];

pub const NUMBER: ColumnNames = &["number", "nr pytania", "nr", "numer", "numer pytania", "lp", "no"];
pub const EXAM_TYPE: ColumnNames = &["exam type", "exam", "egzamin", "aplikacja"];
pub const EXAM_DATE: ColumnNames = &["exam date", "date", "data", "data egzaminu"];
pub const QUESTION: ColumnNames = &["question", "pytanie", "treść pytania"];
pub const CHOICES: [ColumnNames; 3] =
    [&["choice a", "a", "odpowiedź a"], &["choice b", "b", "odpowiedź b"], &["choice c", "c", "odpowiedź c"]];
pub const ANSWER: ColumnNames = &["answer", "prawidłowa odpowiedź", "odpowiedź"];
pub const BASIS: ColumnNames = &["legal basis", "podstawa prawna", "podstawa"];

pub fn is_header(header: &SheetHeader) -> bool {
    let has = |names| header.column(names).is_some();
    has(NUMBER) && (has(ANSWER) || has(QUESTION))
}

/// The columns that are read. A key's options and a sheet's bases are not.
fn read_columns(header: &SheetHeader) -> Vec<usize> {
    let mut names = vec![NUMBER, EXAM_TYPE, EXAM_DATE, QUESTION, ANSWER];
    if header.column(QUESTION).is_some() {
        names.extend(CHOICES);
    }
    if header.column(ANSWER).is_some() {
        names.push(BASIS);
    }
    header.columns(&names)
}

pub struct TypedTable {
    pub place: TablePlace,
    pub header: SheetHeader,
    pub rows: Vec<TypedRow>,
}

pub struct TypedRow {
    /// What a message calls it, such as `line 4`.
    pub place: String,
    cells: Vec<String>,
}

impl TypedTable {
    pub fn of(PlacedTable { place, mut sheet }: PlacedTable) -> Result<Self> {
        let columns = read_columns(&sheet.header);
        sheet.refuse_faulty_cells(&columns);
        sheet.check_rivals(&columns).map_err(|rivals| anyhow!("{} {rivals}", place.subject()))?;
        let mut rows = Vec::new();
        for SheetRow { line, cells, .. } in sheet.rows {
            let place = place.row(line);
            match cells {
                Ok(cells) => rows.push(TypedRow { place, cells: cells.iter().map(|cell| as_printed(cell)).collect() }),
                Err(fault) => bail!("{place} {fault}"),
            }
        }
        Ok(Self { place, header: sheet.header, rows })
    }

    pub fn has_column(&self, names: ColumnNames) -> bool {
        self.header.column(names).is_some()
    }

    pub fn require_columns(&self, columns: &[ColumnNames]) -> Result<()> {
        match columns.iter().find(|names| !self.has_column(names)) {
            Some(missing) => bail!("{} has no column `{}`", self.place.subject(), documented_name(missing)),
            None => Ok(()),
        }
    }

    /// `None` if the cell is blank or the table has no such column.
    pub fn cell(&self, row: &TypedRow, names: ColumnNames) -> Option<String> {
        let column = self.header.column(names)?;
        row.cells.get(column).filter(|cell| !cell.is_empty()).cloned()
    }

    /// The words of a row such as `Prawo karne`, which has nothing but words where its number should be.
    /// A lone cell further right may be the rest of the row above, so it is no heading.
    pub fn heading_in<'a>(&self, row: &'a TypedRow) -> Option<&'a str> {
        let of_exam = [EXAM_TYPE, EXAM_DATE].map(|names| self.header.column(names));
        let mut filled =
            row.cells.iter().enumerate().filter(|(column, cell)| !cell.is_empty() && !of_exam.contains(&Some(*column)));
        let (column, words) = filled.next()?;
        let is_alone = filled.next().is_none();
        let is_in_place_of_number = Some(column) == self.header.column(NUMBER);
        let is_heading = is_alone && is_in_place_of_number && !words.starts_with(|first: char| first.is_ascii_digit());
        is_heading.then_some(words)
    }
}

/// The name by which the docs call a column, such as `exam_date`.
pub fn documented_name(names: ColumnNames) -> String {
    names[0].replace(' ', "_")
}
