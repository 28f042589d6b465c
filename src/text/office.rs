//! Tells the files of office programs apart, which their first bytes cannot: all are ZIP or OLE archives.

use std::io::{Cursor, Read};

use zip::ZipArchive;

use super::file_format::FileFormat;

/// An OLE archive lists its streams in entries of this size, each of which starts with a name in UTF-16.
const OLE_ENTRY_BYTES: usize = 128;
const OPEN_DOCUMENT_SPREADSHEET: &[u8] = b"application/vnd.oasis.opendocument.spreadsheet";

/// An office file that is no Word document.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OfficeFile {
    Xlsx,
    Unread(UnreadOfficeFile),
}

/// A kind of file that is not read. The message says how to get one that is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum UnreadOfficeFile {
    #[error("an old Excel file (.xls); save it as XLSX, in Excel or with `soffice --convert-to xlsx FILE`")]
    Xls,
    #[error("a binary Excel workbook (.xlsb); save it as XLSX")]
    Xlsb,
    #[error(
        "an OpenDocument spreadsheet (.ods); save it as XLSX, in LibreOffice or with `soffice --convert-to xlsx FILE`"
    )]
    Ods,
    #[error("an Excel or Word file with a password; save it with none")]
    Encrypted,
}

impl OfficeFile {
    /// `None` for a Word document, and for any other file.
    pub fn of(bytes: &[u8]) -> Option<Self> {
        match FileFormat::of(bytes) {
            FileFormat::Zip => Self::of_zip(bytes),
            FileFormat::LegacyOffice => UnreadOfficeFile::of_ole(bytes).map(Self::Unread),
            _ => None,
        }
    }

    fn of_zip(bytes: &[u8]) -> Option<Self> {
        let Ok(mut archive) = ZipArchive::new(Cursor::new(bytes)) else {
            // A file that was cut short has lost its list of parts, but each part still starts with its name.
            let names_part = |name: &[u8]| bytes.windows(name.len()).any(|window| window == name);
            let is_workbook = !names_part(b"word/") && (names_part(b"xl/work") || names_part(b"xl/_rels"));
            return is_workbook.then_some(Self::Xlsx);
        };
        if archive.index_for_name("xl/workbook.bin").is_some() {
            return Some(Self::Unread(UnreadOfficeFile::Xlsb));
        }
        if archive.index_for_name("xl/workbook.xml").is_some() {
            return Some(Self::Xlsx);
        }
        let mut media_type = [0; OPEN_DOCUMENT_SPREADSHEET.len()];
        archive.by_name("mimetype").ok()?.read_exact(&mut media_type).ok()?;
        (media_type == OPEN_DOCUMENT_SPREADSHEET).then_some(Self::Unread(UnreadOfficeFile::Ods))
    }
}

impl UnreadOfficeFile {
    fn of_ole(bytes: &[u8]) -> Option<Self> {
        let has_stream = |name: &str| {
            let name: Vec<u8> = name.encode_utf16().chain([0]).flat_map(u16::to_le_bytes).collect();
            bytes.chunks(OLE_ENTRY_BYTES).any(|entry| entry.starts_with(&name))
        };
        if has_stream("EncryptedPackage") {
            return Some(Self::Encrypted);
        }
        // A Word file may have a workbook within it.
        let is_workbook = !has_stream("WordDocument") && (has_stream("Workbook") || has_stream("Book"));
        is_workbook.then_some(Self::Xls)
    }
}
