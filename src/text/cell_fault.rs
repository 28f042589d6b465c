//! A worksheet's cell whose text cannot be trusted.

use std::fmt;

const LETTERS: u32 = 26;

/// It reads on from "has", as in "row 3 has a cell, I3, whose formula gives an error".
#[derive(Debug, Clone, Copy, thiserror::Error)]
#[error("a cell, {address}, {defect}")]
pub struct CellFault {
    pub address: CellAddress,
    pub defect: CellDefect,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum CellDefect {
    #[error("whose formula gives an error")]
    FormulaError,
    #[error("whose formula was never calculated; open and save it in Excel")]
    NeverCalculated,
    #[error("that Excel turned into part of a date or a time, as it does `1/2`; format it as text and type it again")]
    TurnedIntoDate,
    #[error("of 32,767 characters, at which Excel cuts a longer text")]
    CutByExcel,
    #[error("with struck-out text; delete those words, or the line through them")]
    StruckOut,
    #[error("to the right of the header's last column")]
    Stray,
}

/// Both count from 0. It is shown as Excel names it, such as `I3`.
#[derive(Debug, Clone, Copy)]
pub struct CellAddress {
    pub row: u32,
    pub column: u32,
}

impl CellFault {
    pub fn column(&self) -> usize {
        self.address.column as usize
    }
}

impl fmt::Display for CellAddress {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}{}", column_letters(self.column), u64::from(self.row) + 1)
    }
}

/// `A` for the column 0, and `AA` for 26.
pub fn column_letters(column: u32) -> String {
    let last = char::from(b'A' + (column % LETTERS) as u8);
    match column / LETTERS {
        0 => last.to_string(),
        rounds => format!("{}{last}", column_letters(rounds - 1)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_are_lettered_as_in_excel() {
        assert_eq!([0, 25, 26, 701, 702, 16_383].map(column_letters), ["A", "Z", "AA", "ZZ", "AAA", "XFD"]);
    }
}
