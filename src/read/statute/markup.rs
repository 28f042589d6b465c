//! What the readers of HTML share: a parser with a bound on depth, and a collector of running text.

use scraper::{ElementRef, Html};

use super::body::FootnoteMark;
use super::marks::{SOFT_HYPHEN, plain_dash};
use super::paragraphs::MarkedWords;
use crate::read::rejection::Rejection;
use crate::sites::html;
use crate::text::regex;

/// The readers recurse as deep as the elements nest. A code with all its divisions nests about 30 deep.
const MAX_DEPTH: usize = 200;
/// The zero-width space, the byte order mark and the soft hyphen, none of which a browser shows.
const INVISIBLE: [char; 3] = ['\u{200b}', '\u{feff}', SOFT_HYPHEN];

/// Parses HTML or XHTML.
pub fn parse(text: &str) -> Result<Html, Rejection> {
    // An HTML parser would leave XHTML's `<a/>` open, and take all that follows `<script/>` for a script.
    let empty_element = regex!(r"<(a|div|p|script|span|style|td|title)(\s[^<>]*)?/>");
    let document = html::parse(&empty_element.replace_all(text, "<$1$2></$1>")).map_err(Rejection::unreadable)?;
    let mut pending = vec![(document.root_element(), 0)];
    while let Some((element, depth)) = pending.pop() {
        if depth > MAX_DEPTH {
            return Err(Rejection::unreadable(format!("the markup is nested over {MAX_DEPTH} deep")));
        }
        pending.extend(element.child_elements().map(|child| (child, depth + 1)));
    }
    Ok(document)
}

/// What an element directly holds.
#[derive(Clone, Copy)]
pub enum Child<'a> {
    Text(&'a str),
    Element(ElementRef<'a>),
}

pub fn children(element: ElementRef<'_>) -> impl Iterator<Item = Child<'_>> {
    element.children().filter_map(|node| match node.value().as_text() {
        Some(text) => Some(Child::Text(text)),
        None => ElementRef::wrap(node).map(Child::Element),
    })
}

pub fn has_class(element: ElementRef, wanted: &str) -> bool {
    element.value().classes().any(|class| class == wanted)
}

/// Whether a browser sets the element apart from the words around it.
pub fn is_block(element: ElementRef) -> bool {
    regex!("^(?:div|p|br|hr|li|d[dt]|t[dhr]|h[1-6])$").is_match(element.value().name())
}

/// Collects text with single spaces, indexes after `^`, and its footnote marks apart.
#[derive(Default)]
pub struct RunningText {
    words: MarkedWords,
    /// Whether the text ends in an index, which raised text right after it goes on with.
    is_in_index: bool,
}

impl RunningText {
    pub fn push(&mut self, words: &str) {
        let text = &mut self.words.text;
        // ELI drops the space after an index.
        if self.is_in_index && words.starts_with(|it: char| it.is_alphanumeric() || "§(„".contains(it)) {
            text.push(' ');
        }
        self.is_in_index = false;
        for character in words.chars().filter(|character| !INVISIBLE.contains(character)) {
            if matches!(character, ',' | ';' | '.' | ')') {
                text.truncate(text.trim_end().len());
            }
            if !character.is_whitespace() {
                text.push(plain_dash(character));
            } else if !text.is_empty() && !text.ends_with([' ', '„']) {
                text.push(' ');
            }
        }
    }

    pub fn push_index(&mut self, raised: &str) {
        let index = raised.trim().trim_matches(['[', ']']);
        if !index.starts_with(char::is_alphanumeric) {
            return self.push(raised);
        }
        if !self.is_in_index {
            self.drop_last_space();
            self.words.text.push('^');
        }
        self.words.text.push_str(index);
        self.is_in_index = true;
    }

    pub fn push_mark(&mut self, number: &str) {
        let offset = self.words.text.trim_end().len();
        self.words.marks.push(FootnoteMark { offset, number: number.to_owned() });
    }

    /// Makes what comes next follow the last word closely.
    pub fn drop_last_space(&mut self) {
        self.words.text.truncate(self.words.text.trim_end().len());
    }

    pub fn finish(mut self) -> MarkedWords {
        self.drop_last_space();
        self.words
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn raised_pieces_in_a_row_are_one_index_which_a_space_follows() {
        let mut text = RunningText::default();
        text.push("\n art.\u{a0}99 ");
        text.push_index("2");
        text.push_index("a");
        text.push("stosuje się ");
        assert_eq!(text.finish().text, "art. 99^2a stosuje się");
    }

    #[test]
    fn nesting_is_refused_even_if_stray_end_tags_hide_it() {
        assert!(parse(&"<div></i>".repeat(MAX_DEPTH + 1)).is_err());
        assert!(parse(&"<a id=\"x\"/><div/>".repeat(10 * MAX_DEPTH)).is_ok());
    }
}
