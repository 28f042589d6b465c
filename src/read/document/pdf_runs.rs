//! pdf-extract parses every font anew for each page, but not for each form within a page. So pages that
//! agree on their fonts' names are drawn as forms of the last among them, which saves a quarter of the time.

use std::collections::BTreeMap;

use pdf_extract::{Dictionary, Document, Object, ObjectId, Stream};

use super::pdf_operators;
use super::pdf_repair::has_subtype;

/// Once so much is unpacked, the other pages stay packed until they are drawn.
const MOST_UNPACKED_BYTES: usize = 64 << 20;

/// The font that each name stands for.
type FontsByName = BTreeMap<Vec<u8>, ObjectId>;

/// A page's content as a form, which another page can draw.
struct PageForm {
    number: u32,
    page: ObjectId,
    stream: Stream,
    fonts: FontsByName,
}

/// Has each run of pages whose fonts' names do not clash drawn by its last page.
pub fn join(document: &mut Document) {
    let mut run = Vec::new();
    let mut fonts_of_run = FontsByName::new();
    let mut unpacked_bytes = 0;
    for (number, page) in document.get_pages() {
        let Some(mut form) = as_form(document, number, page) else { continue };
        if unpacked_bytes < MOST_UNPACKED_BYTES {
            unpacked_bytes += shorten(&mut form.stream);
        }
        let has_clash = form.fonts.iter().any(|(name, font)| fonts_of_run.get(name).is_some_and(|known| known != font));
        if has_clash {
            draw_together(document, std::mem::take(&mut run));
            fonts_of_run.clear();
        }
        fonts_of_run.extend(form.fonts.clone());
        run.push(form);
    }
    draw_together(document, run);
}

/// The page that a stroke announces: `join` puts one before each form, with minus its number as a shade of grey.
pub fn announced_page(color: &[f64]) -> Option<usize> {
    let shade = *color.first()?;
    if shade <= -1.0 { Some(-shade as usize) } else { None }
}

/// `None` for a page that is best left alone, such as one with forms, whose fonts may have the same names.
fn as_form(document: &Document, number: u32, page: ObjectId) -> Option<PageForm> {
    let [content] = document.get_page_contents(page)[..] else { return None };
    let page_dictionary = document.get_dictionary(page).ok()?;
    let resources = page_dictionary.get_deref(b"Resources", document).ok()?.as_dict().ok()?;
    let resources_of =
        |kind: &[u8]| resources.get_deref(kind, document).and_then(Object::as_dict).into_iter().flatten();
    if !resources_of(b"XObject").all(|(_, object)| is_image(document, object)) {
        return None;
    }
    let mut fonts = FontsByName::new();
    for (name, font) in resources_of(b"Font") {
        fonts.insert(name.clone(), font.as_reference().ok()?);
    }
    let mut stream = document.get_object(content).ok()?.as_stream().ok()?.clone();
    stream.dict.set("Resources", resources.clone());
    Some(PageForm { number, page, stream, fonts })
}

/// Shortens the operators of a page. Its stream is left unpacked, and its size is returned.
fn shorten(stream: &mut Stream) -> usize {
    if let Ok(operators) = stream.get_plain_content() {
        stream.set_plain_content(pdf_operators::shortened(&operators));
    }
    stream.content.len()
}

fn is_image(document: &Document, object: &Object) -> bool {
    let Ok((_, object)) = document.dereference(object) else { return false };
    object.as_stream().is_ok_and(|stream| has_subtype(&stream.dict, b"Image"))
}

/// Empties the pages of a run, and has the last of them announce and draw each as a form.
fn draw_together(document: &mut Document, run: Vec<PageForm>) {
    let Some(last_page) = run.last().map(|form| form.page) else { return };
    let mut forms = Dictionary::new();
    let mut operators = String::new();
    for PageForm { number, page, stream, .. } in run {
        forms.set(format!("P{number}"), document.add_object(stream));
        // `SC` sets the colour, `S` strokes and `Do` draws the form.
        operators += &format!("-{number} SC S /P{number} Do\n");
        if let Ok(page) = document.get_dictionary_mut(page) {
            page.remove(b"Contents");
        }
    }
    let contents = document.add_object(Stream::new(Dictionary::new(), operators.into_bytes()));
    if let Ok(page) = document.get_dictionary_mut(last_page) {
        page.set("Contents", contents);
        page.set("Resources", Dictionary::from_iter([("XObject", forms.into())]));
    }
}
