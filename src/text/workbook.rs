//! The tables of one kind in a workbook, which may have several worksheets, and notes or drafts among them.

use std::fmt;

use anyhow::{Context, Result, bail};

use super::cell_fault::{CellDefect, CellFault};
use super::number_format::NumberStyle;
use super::sheet::{Sheet, SheetHeader, TITLE_ROWS};
use super::xlsx::{self, Worksheet};

/// A table, and where in its file it stands.
pub struct PlacedTable {
    pub place: TablePlace,
    pub sheet: Sheet,
}

/// The name of a table's worksheet; none for a file that is text.
#[derive(Debug, Clone, Default)]
pub struct TablePlace(pub Option<String>);

impl TablePlace {
    /// Such as `line 4`, or `` `Klucz`, row 4 ``.
    pub fn row(&self, number: usize) -> String {
        match &self.0 {
            Some(name) => format!("`{name}`, row {number}"),
            None => format!("line {number}"),
        }
    }

    /// What a message calls the table.
    pub fn subject(&self) -> String {
        match &self.0 {
            Some(name) => format!("the worksheet `{name}`"),
            None => "it".to_owned(),
        }
    }

    /// As `row`, for a list such as `4–9, 12`.
    pub fn rows(&self, numbers: &str) -> String {
        match &self.0 {
            Some(name) => format!("`{name}`, rows {numbers}"),
            None => format!("lines {numbers}"),
        }
    }
}

/// A part of a workbook that is not blank, and is not read. A name is its worksheet's.
pub enum UnreadPart {
    /// What its author does not see is likely a draft.
    Hidden(String),
    /// With the first faulty cell near its top, which may have been a column's name.
    NoHeader(String, Option<CellFault>),
    /// A faulty cell of a title or a header.
    HeaderCell(String, CellFault),
    /// The marks that hide some rows. They are not heeded, as a filter is as often left on by chance as on purpose.
    RowVisibility,
}

impl fmt::Display for UnreadPart {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Hidden(name) => write!(formatter, "the worksheet `{name}` is not read, as it is hidden"),
            Self::NoHeader(name, None) => {
                write!(formatter, "the worksheet `{name}` is not read, as no row near its top names the columns")
            }
            Self::NoHeader(name, Some(fault)) => {
                write!(formatter, "the worksheet `{name}` is not read, as it has no readable header; it has {fault}")
            }
            Self::HeaderCell(name, fault) => {
                write!(formatter, "the title or header of `{name}` is read without {fault}")
            }
            Self::RowVisibility => {
                write!(
                    formatter,
                    "some rows are hidden or filtered out; a table is read with such rows, so delete any unwanted ones"
                )
            }
        }
    }
}

#[derive(Default)]
pub struct WorkbookTables {
    /// Their readers must call `Sheet::refuse_faulty_cells`, as only they know which columns matter.
    pub tables: Vec<PlacedTable>,
    pub unread: Vec<UnreadPart>,
    /// The name of the first worksheet that has a header, be it hidden or not.
    pub first_with_header: Option<String>,
}

impl WorkbookTables {
    /// Reads each visible worksheet of an XLSX file in which some row near the top is a header.
    pub fn find(bytes: &[u8], style: NumberStyle, is_header: &dyn Fn(&SheetHeader) -> bool) -> Result<Self> {
        let mut found = Self::default();
        let workbook = xlsx::read(bytes, style).context("not a readable XLSX file")?;
        for worksheet in workbook.worksheets {
            if !worksheet.rows.is_empty() {
                found.add(worksheet, is_header)?;
            }
        }
        if workbook.has_hidden_rows && !found.tables.is_empty() {
            found.unread.push(UnreadPart::RowVisibility);
        }
        Ok(found)
    }

    fn add(
        &mut self,
        Worksheet { name, rows, is_hidden }: Worksheet,
        is_header: &dyn Fn(&SheetHeader) -> bool,
    ) -> Result<()> {
        let fault_near_top = rows.iter().take(TITLE_ROWS).find_map(|row| row.faulty_cells.first().copied());
        let sheet = Sheet::in_rows(rows.into_iter(), is_header);
        if sheet.is_some() {
            self.first_with_header.get_or_insert_with(|| name.clone());
        }
        match sheet {
            _ if is_hidden => self.unread.push(UnreadPart::Hidden(name)),
            None => self.unread.push(UnreadPart::NoHeader(name, fault_near_top)),
            Some(sheet) => {
                let faults = sheet.header.faulty_cells.iter();
                // Without its name a whole column would be lost, and without the title the day of the law.
                if let Some(fault) = faults.clone().find(|fault| fault.defect == CellDefect::StruckOut) {
                    bail!("the title or header of `{name}` has {fault}");
                }
                self.unread.extend(faults.map(|&fault| UnreadPart::HeaderCell(name.clone(), fault)));
                self.tables.push(PlacedTable { place: TablePlace(Some(name)), sheet });
            }
        }
        Ok(())
    }

    /// Why there is no table, if a faulty cell or else a hidden worksheet may be the cause.
    pub fn cause_of_no_table(&self) -> Option<&UnreadPart> {
        let with_fault = self.unread.iter().find(|part| matches!(part, UnreadPart::NoHeader(_, Some(_))));
        let is_hidden_table = |part: &&UnreadPart| matches!(part, UnreadPart::Hidden(name) if self.first_with_header.as_ref() == Some(name));
        with_fault.or_else(|| self.unread.iter().find(is_hidden_table))
    }
}
