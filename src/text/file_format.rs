//! Tells text from the binary formats that documents come in.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

const PARQUET_SIGNATURE: &[u8] = b"PAR1";
const ZIP_SIGNATURE: &[u8] = b"PK\x03\x04";
const LEGACY_OFFICE_SIGNATURE: &[u8] = b"\xD0\xCF\x11\xE0";
const PDF_SIGNATURE: &[u8] = b"%PDF-";

/// A file's format, told from its first bytes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FileFormat {
    Pdf,
    /// A ZIP archive, which `.docx` and `.xlsx` files are too.
    Zip,
    /// A `.doc` or `.xls` file.
    LegacyOffice,
    Parquet,
    /// HTML or XML.
    Markup,
    Other,
}

impl FileFormat {
    /// A PDF's signature may stand anywhere within this many bytes of its start.
    pub const TELLING_BYTES: usize = 1024;

    /// Whether it is no known binary format.
    pub fn is_text(self) -> bool {
        matches!(self, Self::Markup | Self::Other)
    }

    pub fn of_file(path: &Path) -> io::Result<Self> {
        let mut head = Vec::with_capacity(Self::TELLING_BYTES);
        File::open(path)?.take(Self::TELLING_BYTES as u64).read_to_end(&mut head)?;
        Ok(Self::of(&head))
    }

    pub fn of(bytes: &[u8]) -> Self {
        let head = &bytes[..bytes.len().min(Self::TELLING_BYTES)];
        if head.starts_with(ZIP_SIGNATURE) {
            Self::Zip
        } else if head.starts_with(PARQUET_SIGNATURE) {
            Self::Parquet
        } else if head.starts_with(LEGACY_OFFICE_SIGNATURE) {
            Self::LegacyOffice
        } else if head.windows(PDF_SIGNATURE.len()).any(|window| window == PDF_SIGNATURE) {
            Self::Pdf
        } else if head.trim_ascii_start().starts_with(b"<") {
            Self::Markup
        } else {
            Self::Other
        }
    }
}
