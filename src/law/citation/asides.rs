//! What a text has in round brackets, where a document's footnotes stand too.

use std::ops::Range;

use crate::text::regex;

/// The words in one pair of brackets.
#[derive(PartialEq, Eq)]
pub struct Aside {
    span: Range<usize>,
    /// Whether it starts as a footnote or a cross-reference does: with a capital, `por.` or `zob.`
    pub is_note: bool,
}

/// In the order of the text, without those within another.
pub struct Asides(Vec<Aside>);

impl Asides {
    /// A bracket that is not closed in its line opens nothing.
    pub fn of(text: &str) -> Self {
        let mut asides = Vec::<Aside>::new();
        let mut open_brackets = Vec::new();
        for (place, sign) in text.match_indices(['(', ')', '\n']) {
            if sign == "(" {
                open_brackets.push(place);
            } else if sign == "\n" {
                open_brackets.clear();
            } else if let Some(start) = open_brackets.pop() {
                asides.truncate(asides.partition_point(|inner| inner.span.start < start));
                let is_note = regex!(r"^\((?:\p{Lu}|por[. ]|zob[. ])").is_match(&text[start..]);
                asides.push(Aside { span: start..place, is_note });
            }
        }
        Self(asides)
    }

    /// The one that has the byte `place`.
    pub fn around(&self, place: usize) -> Option<&Aside> {
        let next = self.0.get(self.0.partition_point(|aside| aside.span.end <= place))?;
        next.span.contains(&place).then_some(next)
    }
}
