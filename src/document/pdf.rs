//! Collects each glyph's position and size from pdf-extract, whose plain text flattens superscripts.

use pdf_extract::{Document, MediaBox, OutputDev, OutputError, Transform};

use super::glyphs::{self, Glyph};
use super::{Page, ReadError, pdf_repair};

/// The longest statute print has about 600 pages.
const MAX_PAGES: usize = 5_000;

pub fn read(bytes: &[u8]) -> Result<Vec<Page>, ReadError> {
    let mut document = Document::load_mem(bytes).map_err(|error| ReadError::Pdf(error.to_string()))?;
    if document.is_encrypted() {
        return Err(ReadError::Encrypted);
    }
    match document.get_pages().len() {
        0 => return Err(ReadError::Pdf("it has no pages".into())),
        pages if pages > MAX_PAGES => {
            return Err(ReadError::TooLarge(format!("{pages} pages, and the limit is {MAX_PAGES}")));
        }
        _ => {}
    }
    pdf_repair::repair(&mut document);
    let mut collector = Collector::default();
    pdf_extract::output_doc(&document, &mut collector).map_err(|error| ReadError::Pdf(error.to_string()))?;
    if collector.pages.iter().all(|page| page.lines.is_empty()) {
        return Err(ReadError::NoTextLayer(collector.pages.len()));
    }
    Ok(collector.pages)
}

#[derive(Default)]
struct Collector {
    pages: Vec<Page>,
    page: Page,
    glyphs: Vec<Glyph>,
    top_left: (f64, f64),
}

impl Collector {
    fn locate(&self, transform: &Transform, x: f64, y: f64) -> (f32, f32) {
        let page_x = x * transform.m11 + y * transform.m21 + transform.m31;
        let page_y = x * transform.m12 + y * transform.m22 + transform.m32;
        ((page_x - self.top_left.0) as f32, (self.top_left.1 - page_y) as f32)
    }
}

impl OutputDev for Collector {
    fn begin_page(
        &mut self,
        number: u32,
        media: &MediaBox,
        _: Option<(f64, f64, f64, f64)>,
    ) -> Result<(), OutputError> {
        self.top_left = (media.llx, media.ury);
        self.page = Page { number, height: (media.ury - media.lly) as f32, lines: Vec::new() };
        Ok(())
    }

    fn end_page(&mut self) -> Result<(), OutputError> {
        self.page.lines = glyphs::into_lines(&self.glyphs);
        self.glyphs.clear();
        self.pages.push(std::mem::take(&mut self.page));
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
