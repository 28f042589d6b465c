//! Rewrites, in memory, the parts of a PDF that pdf-extract 0.12 misreads or wastes time on.

use std::collections::BTreeMap;

use pdf_extract::{Dictionary, Document, Object, ObjectId};

/// Character ids have two bytes.
const LAST_CID: i64 = 0xFFFF;

pub fn repair(document: &mut Document) {
    // Widths may refer to other objects, so all are read before any object is changed.
    let mut widths_by_object = BTreeMap::new();
    for (id, object) in &document.objects {
        collect_widths(document, *id, object, &mut widths_by_object);
    }
    for (id, object) in &mut document.objects {
        let mut font_widths = widths_by_object.remove(id).unwrap_or_default().into_iter();
        change_dictionaries(object, &mut |dictionary| {
            // TrueType programs would be inflated anew for every page, and never used.
            dictionary.remove(b"FontFile2");
            if is_cid_font(dictionary) {
                dictionary.set("W", font_widths.next().unwrap_or_default());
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

/// Adds the rewritten `W` of each CID font within `object`, in the order in which `change_dictionaries` meets them.
fn collect_widths(
    document: &Document,
    id: ObjectId,
    object: &Object,
    found: &mut BTreeMap<ObjectId, Vec<Vec<Object>>>,
) {
    match object {
        Object::Array(items) => {
            for item in items {
                collect_widths(document, id, item, found);
            }
        }
        Object::Dictionary(font) if is_cid_font(font) => {
            found.entry(id).or_default().push(listed_widths(document, font));
        }
        Object::Dictionary(entries) => {
            for (_, value) in entries.iter() {
                collect_widths(document, id, value, found);
            }
        }
        _ => {}
    }
}

/// Applies `change` to each dictionary within `object`, outer ones first.
fn change_dictionaries(object: &mut Object, change: &mut impl FnMut(&mut Dictionary)) {
    match object {
        Object::Array(items) => {
            for item in items {
                change_dictionaries(item, change);
            }
        }
        Object::Dictionary(entries) => {
            change(entries);
            for (_, value) in entries.iter_mut() {
                change_dictionaries(value, change);
            }
        }
        _ => {}
    }
}

/// Whether the dictionary's `Subtype` starts with `prefix`.
pub fn has_subtype(dictionary: &Dictionary, prefix: &[u8]) -> bool {
    dictionary.get(b"Subtype").and_then(Object::as_name).is_ok_and(|name| name.starts_with(prefix))
}

fn is_cid_font(dictionary: &Dictionary) -> bool {
    has_subtype(dictionary, b"CIDFontType")
}

/// A font's `W` with each `first last width` as `first [width …]`. pdf-extract skips the former,
/// which puts the glyphs that follow in the wrong place.
fn listed_widths(document: &Document, font: &Dictionary) -> Vec<Object> {
    let Ok(entries) = font.get_deref(b"W", document).and_then(Object::as_array) else { return Vec::new() };
    let mut entries = entries.iter().filter_map(|entry| Some(document.dereference(entry).ok()?.1));
    let mut listed = Vec::new();
    while let (Some(first), Some(second)) = (entries.next(), entries.next()) {
        let widths = match (first, second) {
            (Object::Integer(first), Object::Integer(last)) => {
                let Some(width) = entries.next() else { break };
                let character_ids = i64::max(*first, 0)..=i64::min(*last, LAST_CID);
                Object::Array(character_ids.map(|_| width.clone()).collect())
            }
            _ => second.clone(),
        };
        listed.extend([first.clone(), widths]);
    }
    listed
}
