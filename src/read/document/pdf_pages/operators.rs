//! Rewrites a page's content as the few operators that pdf-extract reads rightly.
//!
//! It skips `'` and `"`, draws a form in the wrong place and with the page's fonts, and panics on many colour spaces.

use pdf_extract::content::{Content, Operation};
use pdf_extract::{Dictionary, Document, Object, ObjectId, Stream, Transform};

use super::bounds::Bounds;
use crate::read::document::pdf_repair::has_subtype;

/// Pages and form fields inherit through no more parents than this.
const MOST_PARENTS: usize = 64;
const MOST_NESTED_FORMS: usize = 32;
/// A stream that holds nothing is no longer than this, however it is encoded.
const EMPTY_STREAM_BYTES: usize = 32;

pub struct Picture {
    /// `None` for one that is written out within the content.
    pub id: Option<ObjectId>,
    pub bounds: Bounds,
}

/// What a page draws, with its forms written out.
#[derive(Default)]
pub struct PageContent {
    /// Those that show or place text.
    operations: Vec<Operation>,
    /// The fonts under the names that `operations` have for them.
    pub fonts: Dictionary,
    pub pictures: Vec<Picture>,
    pub curves: usize,
    /// Whether some of the content is missing, or could not be parsed.
    pub is_damaged: bool,
}

impl PageContent {
    pub fn of(document: &Document, page: ObjectId) -> Self {
        let mut rewriter = Rewriter { document, content: Self::default(), open_forms: Vec::new() };
        let mut bytes = Vec::new();
        for id in document.get_page_contents(page) {
            bytes.extend(rewriter.unpack(document.get_object(id).and_then(Object::as_stream).ok()));
            bytes.push(b'\n');
        }
        let resources = document.get_dictionary(page).ok().and_then(|page| inherited(document, page, b"Resources"));
        rewriter.rewrite(&bytes, resources.and_then(|it| it.as_dict().ok()), Transform::identity());
        rewriter.content
    }

    pub fn damaged() -> Self {
        Self { is_damaged: true, ..Self::default() }
    }

    pub fn encode(&self) -> Option<Vec<u8>> {
        Content { operations: &self.operations }.encode().ok()
    }
}

pub fn bounds_of(document: &Document, page: ObjectId) -> Bounds {
    let media_box = document.get_dictionary(page).ok().and_then(|page| inherited(document, page, b"MediaBox"));
    match media_box.and_then(|it| numbers(document, it.as_array().ok()?)) {
        Some([left, bottom, right, top]) => Bounds::of_point((left, bottom)).union(Bounds::of_point((right, top))),
        None => Bounds::A4,
    }
}

/// The value of `key` in a page or a field, or else in the nearest parent that has it.
pub fn inherited<'a>(document: &'a Document, child: &'a Dictionary, key: &[u8]) -> Option<&'a Object> {
    let lineage = std::iter::successors(Some(child), |node| document.get_dict_in_dict(node, b"Parent").ok());
    lineage.take(MOST_PARENTS).find_map(|node| node.get_deref(key, document).ok())
}

fn numbers<const N: usize>(document: &Document, objects: &[Object]) -> Option<[f64; N]> {
    let number = |object| Some(f64::from(document.dereference(object).ok()?.1.as_float().ok()?));
    objects.iter().map(number).collect::<Option<Vec<_>>>()?.try_into().ok()
}

struct Rewriter<'a> {
    document: &'a Document,
    content: PageContent,
    /// The forms that are being written out, outermost first.
    open_forms: Vec<Option<ObjectId>>,
}

impl<'a> Rewriter<'a> {
    fn unpack(&mut self, stream: Option<&Stream>) -> Vec<u8> {
        let bytes = stream.and_then(|stream| stream.get_plain_content().ok());
        // A stream that fails to inflate comes back empty.
        let is_lost =
            bytes.as_ref().is_some_and(Vec::is_empty) && stream.is_some_and(|it| it.content.len() > EMPTY_STREAM_BYTES);
        self.content.is_damaged |= bytes.is_none() || is_lost;
        bytes.unwrap_or_default()
    }

    /// The operations, as far as they can be parsed.
    fn parse(&mut self, bytes: &[u8]) -> Vec<Operation> {
        // lopdf stops at a NUL, and at a comment that white space follows.
        let without_comments = || {
            let lines = bytes.split(|&byte| byte == b'\n').filter(|line| !line.trim_ascii_start().starts_with(b"%"));
            let mut kept = lines.collect::<Vec<_>>().join(&b'\n');
            while kept.pop_if(|last| *last == 0 || last.is_ascii_whitespace()).is_some() {}
            kept
        };
        let whole = Content::decode_strict(bytes).or_else(|_| Content::decode_strict(&without_comments()));
        self.content.is_damaged |= whole.is_err();
        whole.or_else(|_| Content::decode(bytes)).map(|content| content.operations).unwrap_or_default()
    }

    /// `placement` leads from the content's coordinates to the page's.
    fn rewrite(&mut self, bytes: &[u8], resources: Option<&'a Dictionary>, mut placement: Transform) {
        let mut saved = Vec::new();
        for Operation { operator, operands } in self.parse(bytes) {
            match (operator.as_str(), &operands[..]) {
                ("q", _) => {
                    saved.push(placement);
                    self.add("q", &[]);
                }
                ("Q", _) => {
                    if let Some(earlier) = saved.pop() {
                        placement = earlier;
                        self.add("Q", &[]);
                    }
                }
                ("cm", matrix) => placement = self.transform(placement, matrix),
                ("Tf", [Object::Name(name), size]) => self.set_font(resources, name, size),
                ("'", [text]) => self.show_on_next_line(text),
                ("\"", [word_spacing, letter_spacing, text]) => {
                    self.add("Tw", &[word_spacing]);
                    self.add("Tc", &[letter_spacing]);
                    self.show_on_next_line(text);
                }
                ("Do", [Object::Name(name)]) => self.draw_object(resources, name, placement),
                ("BI", _) => self.add_picture(None, placement),
                ("c" | "v" | "y", _) => self.content.curves += 1,
                ("BT" | "ET" | "Tj" | "TJ" | "Tc" | "Tw" | "Tz" | "TL" | "Ts" | "Tm" | "Td" | "TD" | "T*", _) => {
                    self.content.operations.push(Operation { operator, operands });
                }
                _ => {}
            }
        }
        for _ in saved {
            self.add("Q", &[]);
        }
    }

    fn add(&mut self, operator: &str, operands: &[&Object]) {
        self.content.operations.push(Operation::new(operator, operands.iter().copied().cloned().collect()));
    }

    fn show_on_next_line(&mut self, text: &Object) {
        self.add("T*", &[]);
        self.add("Tj", &[text]);
    }

    fn transform(&mut self, placement: Transform, matrix: &[Object]) -> Transform {
        let Some(matrix) = numbers::<6>(self.document, matrix) else { return placement };
        self.content.operations.push(Operation::new("cm", matrix.map(|number| Object::Real(number as f32)).to_vec()));
        placement.pre_transform(&Transform::from_row_major_array(matrix))
    }

    fn resource(&self, resources: Option<&'a Dictionary>, kind: &[u8], name: &[u8]) -> Option<&'a Object> {
        self.document.get_dict_in_dict(resources?, kind).ok()?.get(name).ok()
    }

    /// A form may have the page's name for another font, so each is named after its object.
    fn set_font(&mut self, resources: Option<&'a Dictionary>, name: &[u8], size: &Object) {
        let Some(font) = self.resource(resources, b"Font", name) else {
            self.content.is_damaged = true;
            return;
        };
        let own_name = match (font, self.open_forms.last()) {
            (Object::Reference((number, _)), _) => format!("F{number}").into_bytes(),
            (_, Some(Some((form, _)))) => [format!("X{form}_").as_bytes(), name].concat(),
            _ => [b"P_", name].concat(),
        };
        if !self.content.fonts.has(&own_name) {
            self.content.fonts.set(own_name.clone(), font.clone());
        }
        self.add("Tf", &[&Object::Name(own_name), size]);
    }

    fn draw_object(&mut self, resources: Option<&'a Dictionary>, name: &[u8], placement: Transform) {
        let object = self.resource(resources, b"XObject", name).and_then(|it| self.document.dereference(it).ok());
        match object {
            Some((id, Object::Stream(image))) if has_subtype(&image.dict, b"Image") => self.add_picture(id, placement),
            Some((id, Object::Stream(form)))
                if self.open_forms.len() < MOST_NESTED_FORMS && !self.open_forms.contains(&id) =>
            {
                self.open_forms.push(id);
                self.draw_form(form, resources, placement);
                self.open_forms.pop();
            }
            _ => self.content.is_damaged = true,
        }
    }

    fn draw_form(&mut self, form: &'a Stream, outer_resources: Option<&'a Dictionary>, placement: Transform) {
        let matrix = form.dict.get_deref(b"Matrix", self.document).and_then(Object::as_array);
        let resources = self.document.get_dict_in_dict(&form.dict, b"Resources").ok().or(outer_resources);
        let bytes = self.unpack(Some(form));
        self.add("q", &[]);
        let placement = matrix.map_or(placement, |matrix| self.transform(placement, matrix));
        self.rewrite(&bytes, resources, placement);
        self.add("Q", &[]);
    }

    /// A picture fills the unit square.
    fn add_picture(&mut self, id: Option<ObjectId>, placement: Transform) {
        let corner = |x: f64, y: f64| Bounds::of_point(placement.transform_point((x, y).into()).into());
        let bounds = corner(0.0, 0.0).union(corner(1.0, 0.0)).union(corner(0.0, 1.0)).union(corner(1.0, 1.0));
        self.content.pictures.push(Picture { id, bounds });
    }
}
