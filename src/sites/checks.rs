//! Tells a whole document from what a site sends in its place.

use std::borrow::Cow;

use anyhow::{Result, bail, ensure};

use crate::text::file_format::FileFormat;

/// A whole PDF or web page has its end marker within this many bytes of its end.
const TAIL_BYTES: usize = 4096;

/// Accepts a whole PDF, or a Word file.
pub(super) fn require_pdf_or_word_file(body: &[u8]) -> Result<()> {
    match FileFormat::of(body) {
        FileFormat::Pdf => {
            ensure!(has_end_marker(body, b"%%EOF"), "the PDF is cut short");
            Ok(())
        }
        FileFormat::Zip | FileFormat::LegacyOffice => Ok(()),
        _ => bail!("the reply is neither a PDF nor a Word file"),
    }
}

/// Accepts a whole web page, and gives its markup.
pub(super) fn require_whole_page(body: &[u8]) -> Result<Cow<'_, str>> {
    let page = String::from_utf8_lossy(body);
    ensure!(page.trim_start_matches('\u{feff}').trim_start().starts_with('<'), "the reply is not a web page");
    ensure!(has_end_marker(body, b"</html>"), "the page is cut short");
    Ok(page)
}

fn has_end_marker(body: &[u8], marker: &[u8]) -> bool {
    let tail = &body[body.len().saturating_sub(TAIL_BYTES)..];
    tail.windows(marker.len()).any(|window| window.eq_ignore_ascii_case(marker))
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
