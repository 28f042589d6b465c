//! One XML part of a DOCX as a small tree, with namespace prefixes dropped.

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion, escape};

use crate::read::document::DocumentError;

/// Word's own files nest about 20 deep, and a question sheet has some 25,000 elements.
const MAX_DEPTH: usize = 200;
const MAX_ELEMENTS: usize = 1_000_000;

#[derive(Debug, Default)]
pub struct XmlElement {
    pub name: String,
    pub text: String,
    pub children: Vec<XmlElement>,
    attributes: Vec<(String, String)>,
}

impl XmlElement {
    /// The root element of `xml`.
    pub fn parse(xml: &str) -> Result<Self, DocumentError> {
        let mut reader = Reader::from_str(xml);
        reader.config_mut().expand_empty_elements = true;
        // The root becomes the only child of this nameless element.
        let mut current = Self::default();
        let mut ancestors: Vec<Self> = Vec::new();
        let mut element_count = 0;
        loop {
            match reader.read_event().map_err(malformed)? {
                Event::Start(start) => {
                    element_count += 1;
                    if ancestors.len() >= MAX_DEPTH || element_count > MAX_ELEMENTS {
                        let limits = format!("XML nested over {MAX_DEPTH} deep or with over {MAX_ELEMENTS} elements");
                        return Err(DocumentError::TooLarge(limits));
                    }
                    ancestors.push(current);
                    current = Self::opened_by(&start)?;
                }
                Event::End(_) => {
                    let mut parent = ancestors.pop().ok_or_else(|| malformed("an end tag has no start"))?;
                    parent.children.push(current);
                    current = parent;
                }
                Event::Text(text) => current.text.push_str(&text),
                Event::CData(text) => current.text.push_str(&text),
                Event::GeneralRef(name) => {
                    let entity = format!("&{};", &*name);
                    current.text.push_str(&escape::unescape(&entity).map_err(malformed)?);
                }
                Event::Eof if ancestors.is_empty() => {
                    return current.children.pop().ok_or_else(|| malformed("a part has no content"));
                }
                Event::Eof => return Err(malformed("a part is cut short")),
                _ => {}
            }
        }
    }

    fn opened_by(start: &BytesStart) -> Result<Self, DocumentError> {
        let mut attributes = Vec::new();
        for attribute in start.attributes() {
            let attribute = attribute.map_err(malformed)?;
            let value = attribute.normalized_value(XmlVersion::Implicit1_0).map_err(malformed)?;
            attributes.push((attribute.key.local_name().into_inner().to_owned(), value.into_owned()));
        }
        Ok(Self { name: start.local_name().into_inner().to_owned(), attributes, ..Self::default() })
    }

    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    pub fn child(&self, name: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.name == name)
    }

    /// The child called `name` whose `attribute` is `value`.
    pub fn child_with(&self, name: &str, attribute: &str, value: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.name == name && child.attribute(attribute) == Some(value))
    }

    /// The element that is reached by taking the first child of each name in turn.
    pub fn descendant(&self, path: &[&str]) -> Option<&Self> {
        path.iter().try_fold(self, |element, name| element.child(name))
    }

    /// The `val` attribute of the element at `path`, which is how Word stores a property.
    pub fn value(&self, path: &[&str]) -> Option<&str> {
        self.descendant(path)?.attribute("val")
    }
}

fn malformed(reason: impl ToString) -> DocumentError {
    DocumentError::Docx(reason.to_string())
}
