//! The tables of one kind in a workbook, which may have several worksheets, and notes or drafts among them.

use std::fmt;

use anyhow::{Context, Result};

use super::sheet::{Sheet, SheetHeader};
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

    /// As `row`, for a list such as `4–9, 12`.
    pub fn rows(&self, numbers: &str) -> String {
        match &self.0 {
            Some(name) => format!("`{name}`, rows {numbers}"),
            None => format!("lines {numbers}"),
        }
    }
}

/// A worksheet that is not blank, and is not read.
pub enum UnreadWorksheet {
    /// What its author does not see is likely a draft.
    Hidden(String),
    NoHeader(String),
}

impl fmt::Display for UnreadWorksheet {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Hidden(name) => write!(formatter, "the worksheet `{name}` is not read, as it is hidden"),
            Self::NoHeader(name) => {
                write!(formatter, "the worksheet `{name}` is not read, as no row near its top names the columns")
            }
        }
    }
}

#[derive(Default)]
pub struct WorkbookTables {
    pub tables: Vec<PlacedTable>,
    pub unread: Vec<UnreadWorksheet>,
}

impl WorkbookTables {
    /// Reads each visible worksheet of an XLSX file in which some row near the top is a header.
    pub fn find(bytes: &[u8], is_header: &dyn Fn(&SheetHeader) -> bool) -> Result<Self> {
        let mut found = Self::default();
        for Worksheet { name, rows, is_hidden } in xlsx::worksheets(bytes).context("not a readable XLSX file")? {
            if rows.is_empty() {
                continue;
            }
            match Sheet::in_rows(rows.into_iter(), is_header) {
                Some(_) if is_hidden => found.unread.push(UnreadWorksheet::Hidden(name)),
                Some(sheet) => found.tables.push(PlacedTable { place: TablePlace(Some(name)), sheet }),
                None if is_hidden => {}
                None => found.unread.push(UnreadWorksheet::NoHeader(name)),
            }
        }
        Ok(found)
    }
}
