//! The properties of a paragraph or a run, which it may set itself or take from a style.

use super::xml::XmlElement;

/// Styles can be based on one another in a circle.
const MAX_STYLE_CHAIN: usize = 32;

/// Where Word keeps one property of a paragraph or a run, and the id of the style that may set it instead.
pub struct WordProperty {
    path: &'static [&'static str],
    style_path: &'static [&'static str],
}

pub const LIST_ID: WordProperty = WordProperty { path: &["pPr", "numPr", "numId"], style_path: &["pPr", "pStyle"] };
pub const LIST_LEVEL: WordProperty = WordProperty { path: &["pPr", "numPr", "ilvl"], style_path: &["pPr", "pStyle"] };
pub const ALIGNMENT: WordProperty = WordProperty { path: &["rPr", "vertAlign"], style_path: &["rPr", "rStyle"] };
/// How far a run is lifted above the baseline.
pub const POSITION: WordProperty = WordProperty { path: &["rPr", "position"], style_path: &["rPr", "rStyle"] };

impl WordProperty {
    /// Its value, as set on the element itself or else by its style, or a style that this is based on.
    pub fn of<'a>(&self, element: &'a XmlElement, styles: &'a XmlElement) -> Option<&'a str> {
        if let Some(value) = element.value(self.path) {
            return Some(value);
        }
        let mut style_id = element.value(self.style_path)?;
        for _ in 0..MAX_STYLE_CHAIN {
            let style = styles.child_with("style", "styleId", style_id)?;
            if let Some(value) = style.value(self.path) {
                return Some(value);
            }
            style_id = style.value(&["basedOn"])?;
        }
        None
    }
}
