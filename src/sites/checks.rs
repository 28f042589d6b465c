//! Tells a whole document from what a site sends in its place.

use anyhow::{Result, bail, ensure};

use crate::text::file_format::FileFormat;

/// A whole PDF has this marker within its last `PDF_TAIL_BYTES`.
const PDF_END_MARKER: &[u8] = b"%%EOF";
const PDF_TAIL_BYTES: usize = 4096;

/// Accepts a whole PDF, or a Word file.
pub(super) fn require_pdf_or_word_file(body: &[u8]) -> Result<()> {
    match FileFormat::of(body) {
        FileFormat::Pdf => {
            let tail = &body[body.len().saturating_sub(PDF_TAIL_BYTES)..];
            let has_end_marker = tail.windows(PDF_END_MARKER.len()).any(|window| window == PDF_END_MARKER);
            ensure!(has_end_marker, "the PDF is cut short");
            Ok(())
        }
        FileFormat::Zip | FileFormat::LegacyOffice => Ok(()),
        _ => bail!("the reply is neither a PDF nor a Word file"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pdf_needs_its_end_and_a_page_is_no_document() {
        let complaint = |body: &[u8]| require_pdf_or_word_file(body).unwrap_err().to_string();
        assert!(require_pdf_or_word_file(b"%PDF-1.7\n1 0 obj\n%%EOF\n").is_ok());
        assert_eq!(complaint(b"%PDF-1.7\n1 0 obj"), "the PDF is cut short");
        assert_eq!(complaint(b"<html></html>"), "the reply is neither a PDF nor a Word file");
    }
}
