//! Collects each glyph's position and size from pdf-extract, whose plain text flattens superscripts.

use pdf_extract::{ColorSpace, Document, MediaBox, OutputDev, OutputError, Path, Transform};

use super::glyphs::{self, Glyph};
use super::{DocumentError, DocumentPage, pdf_repair, pdf_runs};

/// The longest statute print has about 600 pages.
const MAX_PAGES: usize = 5_000;

pub fn read(bytes: &[u8]) -> Result<Vec<DocumentPage>, DocumentError> {
    let mut document = load(bytes)?;
    pdf_runs::join(&mut document);
    let mut collector = GlyphCollector::default();
    pdf_extract::output_doc(&document, &mut collector).map_err(|error| DocumentError::Pdf(error.to_string()))?;
    if collector.pages.iter().all(|page| page.lines.is_empty()) {
        return Err(DocumentError::NoTextLayer(collector.pages.len()));
    }
    Ok(collector.pages)
}

/// The document, repaired for pdf-extract.
pub fn load(bytes: &[u8]) -> Result<Document, DocumentError> {
    let mut document = Document::load_mem(bytes).map_err(|error| DocumentError::Pdf(error.to_string()))?;
    if document.is_encrypted() {
        return Err(DocumentError::Encrypted);
    }
    let page_count = document.get_pages().len();
    if page_count == 0 {
        return Err(DocumentError::Pdf("it has no pages".into()));
    }
    if page_count > MAX_PAGES {
        return Err(DocumentError::TooLarge(format!("{page_count} pages, and the limit is {MAX_PAGES}")));
    }
    pdf_repair::repair(&mut document);
    Ok(document)
}

#[derive(Default)]
struct GlyphCollector {
    pages: Vec<DocumentPage>,
    /// The x and y of each page's top left corner, in the PDF's own coordinates, in which y grows upwards.
    corners: Vec<(f64, f64)>,
    /// The index of the page that `glyphs` are of.
    current_page: usize,
    glyphs: Vec<Glyph>,
}

impl GlyphCollector {
    /// How far a point of a glyph is from the left and from the top of its page.
    fn locate(&self, transform: &Transform, x: f64, y: f64) -> (f32, f32) {
        let page_x = x * transform.m11 + y * transform.m21 + transform.m31;
        let page_y = x * transform.m12 + y * transform.m22 + transform.m32;
        let (left, top) = self.corners[self.current_page];
        ((page_x - left) as f32, (top - page_y) as f32)
    }
}

impl OutputDev for GlyphCollector {
    fn begin_page(
        &mut self,
        number: u32,
        media: &MediaBox,
        _: Option<(f64, f64, f64, f64)>,
    ) -> Result<(), OutputError> {
        self.current_page = self.pages.len();
        self.corners.push((media.llx, media.ury));
        self.pages.push(DocumentPage { number, height: (media.ury - media.lly) as f32, lines: Vec::new() });
        Ok(())
    }

    fn end_page(&mut self) -> Result<(), OutputError> {
        self.pages[self.current_page].lines.extend(glyphs::into_lines(&self.glyphs));
        self.glyphs.clear();
        Ok(())
    }

    /// Where pages are drawn together, a stroke says which of them the next glyphs are of.
    fn stroke(&mut self, _: &Transform, _: &ColorSpace, color: &[f64], _: &Path) -> Result<(), OutputError> {
        if let Some(number) = pdf_runs::announced_page(color)
            && number <= self.pages.len()
        {
            self.end_page()?;
            self.current_page = number - 1;
        }
        Ok(())
    }

    fn output_character(
        &mut self,
        transform: &Transform,
        width: f64,
        spacing: f64,
        font_size: f64,
        text: &str,
    ) -> Result<(), OutputError> {
        let (left, baseline) = self.locate(transform, 0.0, 0.0);
        let (right, _) = self.locate(transform, width * font_size + spacing, 0.0);
        let size = (font_size * transform.m21.hypot(transform.m22)).abs() as f32;
        self.glyphs.extend(text.chars().map(|character| Glyph { character, left, right, baseline, size }));
        Ok(())
    }

    fn begin_word(&mut self) -> Result<(), OutputError> {
        Ok(())
    }

    fn end_word(&mut self) -> Result<(), OutputError> {
        Ok(())
    }

    fn end_line(&mut self) -> Result<(), OutputError> {
        Ok(())
    }
}
