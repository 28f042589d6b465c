//! Tells text from the binary formats that documents come in.

/// A file's format, told from its first bytes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FileFormat {
    Pdf,
    Zip,
    LegacyOffice,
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

    pub fn of(bytes: &[u8]) -> Self {
        let head = &bytes[..bytes.len().min(Self::TELLING_BYTES)];
        match head {
            [b'P', b'K', 3, 4, ..] => Self::Zip,
            [0xD0, 0xCF, 0x11, 0xE0, ..] => Self::LegacyOffice,
            _ if head.windows(5).any(|window| window == b"%PDF-") => Self::Pdf,
            _ if head.trim_ascii_start().starts_with(b"<") => Self::Markup,
            _ => Self::Other,
        }
    }
}
