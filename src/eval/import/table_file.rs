//! The tables of replies or grades in a CSV or XLSX file.

use std::path::Path;

use anyhow::{Result, bail, ensure};

use crate::text::file_format::FileFormat;
use crate::text::number_format::NumberStyle;
use crate::text::office::OfficeFile;
use crate::text::sheet::{Sheet, SheetHeader};
use crate::text::workbook::{PlacedTable, TablePlace, WorkbookTables};

/// A table's cells are all held at once. The separators within replies count too, and a file has far fewer.
const MOST_SEPARATORS: usize = 4_000_000;

/// The tables of an XLSX file, or `None` for a file that is text. It warns of each part that is not read.
pub fn in_workbook(
    path: &Path,
    bytes: &[u8],
    is_header: &dyn Fn(&SheetHeader) -> bool,
) -> Result<Option<Vec<PlacedTable>>> {
    match (OfficeFile::of(bytes), FileFormat::of(bytes)) {
        (Some(OfficeFile::Xlsx), _) => {}
        (Some(OfficeFile::Unread(kind)), _) => bail!(kind),
        (None, FileFormat::Zip) => bail!("an archive or a document, and no XLSX workbook; unpack a ZIP first"),
        (None, FileFormat::LegacyOffice) => bail!("an old Office file, and no XLSX workbook"),
        (None, _) => return Ok(None),
    }
    let found = WorkbookTables::find(bytes, NumberStyle::Plain, is_header)?;
    for part in &found.unread {
        tracing::warn!("{}: {part}", path.display());
    }
    ensure!(!found.tables.is_empty() || found.cause_of_no_table().is_none(), "none of its worksheets can be read");
    Ok(Some(found.tables))
}

/// Warns if a column that is read has a namesake that says something else.
pub fn warn_of_rival(path: &Path, place: &TablePlace, sheet: &Sheet, column: usize) {
    if let Err(rivals) = sheet.check_rivals(&[column]) {
        tracing::warn!("{}: {} {rivals}; only {} is read", path.display(), place.subject(), rivals.read);
    }
}

/// Does as `Sheet::find`, but refuses a table that is too large to hold.
pub fn in_text(text: &str, is_header: &dyn Fn(&SheetHeader) -> bool) -> Result<Option<Sheet>> {
    let separators = text.bytes().filter(|byte| b",;\t|\r\n".contains(byte)).count();
    ensure!(separators <= MOST_SEPARATORS, "it has more than {MOST_SEPARATORS} separators and line breaks; split it");
    Ok(Sheet::find(text, is_header))
}
