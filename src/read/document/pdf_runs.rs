//! pdf-extract parses every font anew for each page, but not for each form within a page. So pages that
//! agree on their fonts' names are drawn as forms of the last among them, which saves a quarter of the time.

use std::collections::BTreeMap;

use pdf_extract::{Dictionary, Document, Object, ObjectId, Stream};

use super::pdf_repair::has_subtype;

/// A page as a form, with the font that each name stands for.
struct Form {
    number: u32,
    page: ObjectId,
    stream: Stream,
    fonts: BTreeMap<Vec<u8>, ObjectId>,
}

pub fn join(document: &mut Document) {
    let (mut run, mut fonts) = (Vec::new(), BTreeMap::new());
    for (number, page) in document.get_pages() {
        let Some(form) = as_form(document, number, page) else { continue };
        if form.fonts.iter().any(|(name, font)| fonts.get(name).is_some_and(|known| known != font)) {
            draw_together(document, std::mem::take(&mut run));
            fonts.clear();
        }
        fonts.extend(form.fonts.clone());
        run.push(form);
    }
    draw_together(document, run);
}

/// The page that a stroke announces: `join` puts one before each form, with minus its number as a shade of grey.
pub fn announced_page(color: &[f64]) -> Option<usize> {
    color.first().filter(|shade| **shade <= -1.0).map(|shade| -shade as usize)
}

/// `None` for a page that is best left alone, such as one with forms, whose fonts may have the same names.
fn as_form(document: &Document, number: u32, page: ObjectId) -> Option<Form> {
    let [content] = document.get_page_contents(page)[..] else { return None };
    let resources = document.get_dictionary(page).ok()?.get_deref(b"Resources", document).ok()?.as_dict().ok()?;
    let entries = |kind: &[u8]| resources.get_deref(kind, document).and_then(Object::as_dict).into_iter().flatten();
    let is_image = |object: &Object| {
        document.dereference(object).and_then(|(_, it)| it.as_stream()).is_ok_and(|it| has_subtype(&it.dict, b"Image"))
    };
    entries(b"XObject").all(|(_, object)| is_image(object)).then_some(())?;
    let fonts = entries(b"Font").map(|(name, font)| Some((name.clone(), font.as_reference().ok()?)));
    let mut stream = document.get_object(content).ok()?.as_stream().ok()?.clone();
    stream.dict.set("Resources", resources.clone());
    Some(Form { number, page, stream, fonts: fonts.collect::<Option<_>>()? })
}

fn draw_together(document: &mut Document, run: Vec<Form>) {
    let Some(last) = run.last().map(|form| form.page) else { return };
    let (mut forms, mut operators) = (Dictionary::new(), String::new());
    for Form { number, page, stream, .. } in run {
        forms.set(format!("P{number}"), document.add_object(stream));
        operators += &format!("-{number} SC S /P{number} Do\n");
        document.get_dictionary_mut(page).into_iter().for_each(|page| drop(page.remove(b"Contents")));
    }
    let contents = document.add_object(Stream::new(Dictionary::new(), operators.into_bytes()));
    if let Ok(page) = document.get_dictionary_mut(last) {
        page.set("Contents", contents);
        page.set("Resources", Dictionary::from_iter([("XObject", forms.into())]));
    }
}
