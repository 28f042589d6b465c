//! Rewrites, in memory, the parts of a PDF that pdf-extract 0.12 misreads or wastes time on.

use std::collections::BTreeMap;

use pdf_extract::{Dictionary, Document, Object, ObjectId};

/// Character ids have two bytes.
const LAST_CID: i64 = 0xFFFF;

pub fn repair(document: &mut Document) {
    let mut widths = BTreeMap::new();
    for (id, object) in &document.objects {
        collect_widths(document, *id, object, &mut widths);
    }
    for (id, object) in &mut document.objects {
        let mut rewritten = widths.remove(id).unwrap_or_default().into_iter();
        visit(object, &mut |dictionary| {
            // TrueType programs would be inflated anew for every page, and never used.
            dictionary.remove(b"FontFile2");
            if is_cid_font(dictionary) {
                dictionary.set("W", rewritten.next().unwrap_or_default());
            }
        });
        // An image's data would be read as drawing operators.
        if let Object::Stream(stream) = object
            && has_subtype(&stream.dict, b"Image")
        {
            stream.set_plain_content(Vec::new());
        }
    }
}

/// The rewritten `W` of each CID font within `object`, in the order that `visit` meets them.
fn collect_widths(
    document: &Document,
    id: ObjectId,
    object: &Object,
    found: &mut BTreeMap<ObjectId, Vec<Vec<Object>>>,
) {
    match object {
        Object::Array(items) => items.iter().for_each(|item| collect_widths(document, id, item, found)),
        Object::Dictionary(font) if is_cid_font(font) => {
            found.entry(id).or_default().push(listed_widths(document, font))
        }
        Object::Dictionary(entries) => entries.iter().for_each(|(_, value)| collect_widths(document, id, value, found)),
        _ => {}
    }
}

fn visit(object: &mut Object, change: &mut impl FnMut(&mut Dictionary)) {
    match object {
        Object::Array(items) => items.iter_mut().for_each(|item| visit(item, change)),
        Object::Dictionary(entries) => {
            change(entries);
            entries.iter_mut().for_each(|(_, value)| visit(value, change));
        }
        _ => {}
    }
}

pub fn has_subtype(dictionary: &Dictionary, prefix: &[u8]) -> bool {
    dictionary.get(b"Subtype").and_then(Object::as_name).is_ok_and(|name| name.starts_with(prefix))
}

fn is_cid_font(dictionary: &Dictionary) -> bool {
    has_subtype(dictionary, b"CIDFontType")
}

/// A font's `W` with each `first last width` as `first [width …]`. pdf-extract skips the former,
/// which puts the glyphs that follow in the wrong place.
fn listed_widths(document: &Document, font: &Dictionary) -> Vec<Object> {
    let entries = font.get_deref(b"W", document).and_then(Object::as_array).map_or(&[][..], Vec::as_slice);
    let mut entries = entries.iter().filter_map(|entry| Some(document.dereference(entry).ok()?.1));
    let mut listed = Vec::new();
    while let (Some(first), Some(second)) = (entries.next(), entries.next()) {
        let widths = match (first, second) {
            (Object::Integer(first), Object::Integer(last)) => {
                let Some(width) = entries.next() else { break };
                Object::Array((*first.max(&0)..=*last.min(&LAST_CID)).map(|_| width.clone()).collect())
            }
            _ => second.clone(),
        };
        listed.extend([first.clone(), widths]);
    }
    listed
}
