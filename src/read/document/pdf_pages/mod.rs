//! Reads a PDF of any origin a page at a time, and says what it could not read of each.
//!
//! The official prints take the quicker way of `pdf.rs`, which fails as a whole.

mod bounds;
mod drawing;
mod operators;
mod overprint;

use std::collections::{BTreeMap, BTreeSet};
use std::panic::{AssertUnwindSafe, catch_unwind};

use pdf_extract::{Dictionary, Document, Object, ObjectId, Stream, decode_text_string};

use self::bounds::Bounds;
use self::drawing::PageDrawing;
use self::operators::{PageContent, Picture};
use super::pdf_repair::has_subtype;
use super::unread::UnreadReason;
use super::{DocumentError, DocumentPage, pdf};

/// Pictures that cover less of a page than this are taken for a logo, a stamp or a signature.
const LEAST_PICTURE_SHARE: f64 = 0.05;
/// A picture with this many characters on it has a text layer, or is a background. Those in the page's margins
/// do not count, as a scan may be stamped there with an electronic signature.
const FEWEST_CHARACTERS_ON_PICTURE: usize = 150;
/// A page with this many curves for each character has its letters drawn as outlines.
const CURVES_PER_CHARACTER: usize = 50;
/// Fewer characters of unknown meaning on a page are taken for ornaments.
const FEWEST_UNKNOWN_CHARACTERS: usize = 3;

pub struct ReadPage {
    /// The lines that run as most of the page's do, with the page turned so that they are upright.
    pub upright: DocumentPage,
    /// What runs another way, what is typed into a form, and text that is laid over the page.
    pub side_texts: Vec<String>,
    pub unread: BTreeSet<UnreadReason>,
}

pub fn read(bytes: &[u8]) -> Result<Vec<ReadPage>, DocumentError> {
    let mut document = pdf::load(bytes)?;
    let has_embedded_files = has_embedded_files(&document);
    let page_ids = document.get_pages();
    let stage = Stage::new(&mut document);
    let mut pages = Vec::new();
    let mut bare_pictures = Vec::new();
    for (number, id) in page_ids {
        let (page, pictures) = read_page(&mut document, &stage, number, id);
        pages.push(page);
        bare_pictures.push(pictures);
    }
    note_scans(&mut pages, &bare_pictures);
    if has_embedded_files {
        pages[0].unread.insert(UnreadReason::EmbeddedFile);
    }
    Ok(pages)
}

/// A picture with no text on it, and the share of the page that it covers.
struct BarePicture {
    id: Option<ObjectId>,
    share: f64,
}

fn read_page(document: &mut Document, stage: &Stage, number: u32, id: ObjectId) -> (ReadPage, Vec<BarePicture>) {
    let bounds = operators::bounds_of(document, id);
    // lopdf and pdf-extract panic on much that they do not know. That costs only the rest of the page.
    let content = catch_unwind(AssertUnwindSafe(|| PageContent::of(document, id)));
    let content = content.unwrap_or_else(|_| PageContent::damaged());
    let mut drawing = PageDrawing::new(bounds);
    let drawn = catch_unwind(AssertUnwindSafe(|| stage.draw(document, &content, &mut drawing)));

    let mut unread = BTreeSet::new();
    if content.is_damaged || !matches!(drawn, Ok(Some(()))) {
        unread.insert(UnreadReason::Damaged);
    }
    if drawing.unknown_characters >= FEWEST_UNKNOWN_CHARACTERS {
        unread.insert(UnreadReason::UnknownCharacters);
    }
    if content.curves > CURVES_PER_CHARACTER * (drawing.characters_within(&bounds) + 1) {
        unread.insert(UnreadReason::Picture);
    }
    let bare_pictures = bare_pictures(&content.pictures, &drawing);
    let (upright, mut side_texts) = drawing.into_page(number);
    for annotation in document.get_page_annotations(id).unwrap_or_default() {
        side_texts.extend(annotation_text(document, annotation));
        if has_subtype(annotation, b"FileAttachment") {
            unread.insert(UnreadReason::EmbeddedFile);
        }
    }
    (ReadPage { upright, side_texts, unread }, bare_pictures)
}

/// A scan may be cut into strips or layers, so the text on all the pictures of a page counts for each.
fn bare_pictures(pictures: &[Picture], drawing: &PageDrawing) -> Vec<BarePicture> {
    let in_body: Vec<&Picture> = pictures.iter().filter(|it| !it.bounds.is_in_margin_of(&drawing.bounds)).collect();
    let (large, small): (Vec<&Picture>, Vec<&Picture>) =
        in_body.iter().partition(|picture| picture.bounds.area() >= LEAST_PICTURE_SHARE * drawing.bounds.area());
    let is_bare = |bounds: Bounds| {
        drawing.characters_within(&bounds.without_margins_of(&drawing.bounds)) < FEWEST_CHARACTERS_ON_PICTURE
    };
    let all_small = small.iter().map(|picture| picture.bounds).reduce(Bounds::union);
    let small = if all_small.is_some_and(is_bare) { small } else { Vec::new() };
    let bare = large.into_iter().filter(|picture| is_bare(picture.bounds)).chain(small);
    bare.map(|it| BarePicture { id: it.id, share: it.bounds.area() / drawing.bounds.area() }).collect()
}

/// Marks the pages that are pictures in good part. One that several pages share beside their text is a letterhead.
fn note_scans(pages: &mut [ReadPage], bare_pictures: &[Vec<BarePicture>]) {
    let mut uses = BTreeMap::<ObjectId, usize>::new();
    for id in bare_pictures.iter().flatten().filter_map(|picture| picture.id) {
        *uses.entry(id).or_default() += 1;
    }
    for (page, pictures) in pages.iter_mut().zip(bare_pictures) {
        let is_letterhead = |id| uses[&id] > 1 && !page.upright.lines.is_empty();
        let own = pictures.iter().filter(|picture| !picture.id.is_some_and(is_letterhead));
        if own.map(|picture| picture.share).sum::<f64>() >= LEAST_PICTURE_SHARE {
            page.unread.insert(UnreadReason::Picture);
        }
    }
}

/// A page that stands in for each in turn. pdf-extract would otherwise list all pages to find one.
struct Stage {
    page: ObjectId,
    content: ObjectId,
}

impl Stage {
    /// Makes it the document's only page.
    fn new(document: &mut Document) -> Self {
        let stage = Self { page: document.new_object_id(), content: document.new_object_id() };
        let tree = [("Type", "Pages".into()), ("Kids", vec![Object::from(stage.page)].into())];
        let tree = document.add_object(Dictionary::from_iter(tree));
        let catalog = document.add_object(Dictionary::from_iter([("Pages", tree.into())]));
        document.trailer.set("Root", catalog);
        stage
    }

    fn draw(&self, document: &mut Document, content: &PageContent, drawing: &mut PageDrawing) -> Option<()> {
        let page = Dictionary::from_iter([
            ("Type", "Page".into()),
            ("MediaBox", vec![Object::Integer(0); 4].into()),
            ("Resources", Dictionary::from_iter([("Font", content.fonts.clone().into())]).into()),
            ("Contents", self.content.into()),
        ]);
        document.objects.insert(self.page, page.into());
        document.objects.insert(self.content, Stream::new(Dictionary::new(), content.encode()?).into());
        pdf_extract::output_doc(document, drawing).ok()
    }
}

/// The words of a text box or a form's field. A reader's comment is no part of the document.
fn annotation_text(document: &Document, annotation: &Dictionary) -> Option<String> {
    let value = if has_subtype(annotation, b"FreeText") {
        annotation.get_deref(b"Contents", document).ok()?
    } else if has_subtype(annotation, b"Widget") {
        operators::inherited(document, annotation, b"V")?
    } else {
        return None;
    };
    decode_text_string(value).ok().map(|text| text.replace('\r', "\n")).filter(|text| !text.trim().is_empty())
}

/// Whether it has attachments, or an XFA form, whose content is not on the pages.
fn has_embedded_files(document: &Document) -> bool {
    let Ok(catalog) = document.catalog() else { return false };
    let has = |outer: &[u8], inner: &[u8]| document.get_dict_in_dict(catalog, outer).is_ok_and(|it| it.has(inner));
    has(b"Names", b"EmbeddedFiles") || has(b"AcroForm", b"XFA")
}
