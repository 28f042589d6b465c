//! The tables of replies or grades in a CSV or XLSX file.

use std::path::Path;

use anyhow::{Result, bail, ensure};

use crate::text::file_format::FileFormat;
use crate::text::office::OfficeFile;
use crate::text::sheet::{Sheet, SheetHeader};
use crate::text::workbook::{PlacedTable, WorkbookTables};

/// A table's cells are all held at once. The separators within replies count too, and a file has far fewer.
const MOST_SEPARATORS: usize = 4_000_000;

/// The tables of an XLSX file, or `None` for a file that is text. It warns of each worksheet that is not read.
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
    let WorkbookTables { tables, unread } = WorkbookTables::find(bytes, is_header)?;
    for worksheet in unread {
        tracing::warn!("{}: {worksheet}", path.display());
    }
    Ok(Some(tables))
}

/// Does as `Sheet::find`, but refuses a table that is too large to hold.
pub fn in_text(text: &str, is_header: &dyn Fn(&SheetHeader) -> bool) -> Result<Option<Sheet>> {
    let separators = text.bytes().filter(|byte| b",;\t|\r\n".contains(byte)).count();
    ensure!(separators <= MOST_SEPARATORS, "it has more than {MOST_SEPARATORS} separators and line breaks; split it");
    Ok(Sheet::find(text, is_header))
}
