//! HTML parsing with a bound on nesting, and a few ways to look into the result.

use scraper::{ElementRef, Html, Selector};

use crate::text::regex;

/// The parser takes time by the square of the depth. The sites' pages nest about 20 deep.
const MAX_DEPTH: usize = 500;
const ZERO_WIDTH_SPACE: char = '\u{200b}';

/// The markup was refused, as parsing it would take too long.
#[derive(Debug, thiserror::Error)]
#[error("the markup is nested over {MAX_DEPTH} deep")]
pub struct NestedTooDeeply;

/// Parses a whole page or a fragment of one.
pub fn parse(html: &str) -> Result<Html, NestedTooDeeply> {
    let mut depth = 0_usize;
    for tag_start in regex!(r"</?[a-zA-Z][a-zA-Z0-9]*").find_iter(html) {
        let tag_start = tag_start.as_str();
        if needs_no_end_tag(tag_start) {
            continue;
        }
        if tag_start.starts_with("</") {
            depth = depth.saturating_sub(1);
        } else {
            depth += 1;
        }
        if depth > MAX_DEPTH {
            return Err(NestedTooDeeply);
        }
    }
    Ok(Html::parse_document(html))
}

/// Whether the start of a tag, such as `<br` or `</p`, belongs to an element that may be left open.
fn needs_no_end_tag(tag_start: &str) -> bool {
    regex!(r"(?i)^</?(?:p|br|hr|li|d[dt]|t[dhr]|col|img|input|link|meta|option|source|path)$").is_match(tag_start)
}

/// The elements within `root` that a CSS selector matches.
pub fn select<'a>(root: ElementRef<'a>, selector: &'static str) -> Vec<ElementRef<'a>> {
    let selector = Selector::parse(selector).expect("the selector is a constant");
    root.select(&selector).collect()
}

/// The first element within `root` that a CSS selector matches.
pub fn first<'a>(root: ElementRef<'a>, selector: &'static str) -> Option<ElementRef<'a>> {
    select(root, selector).into_iter().next()
}

/// An element's words, with single spaces between them.
pub fn words(element: ElementRef) -> String {
    let pieces: Vec<&str> = element.text().collect();
    let text = pieces.join(" ").replace(ZERO_WIDTH_SPACE, "");
    let words: Vec<&str> = text.split_whitespace().collect();
    words.join(" ")
}

/// The words of the `dd` that follows the `dt` starting with `term`.
pub fn definition(root: ElementRef, term: &str) -> Option<String> {
    let term_element = select(root, "dt").into_iter().find(|element| words(*element).starts_with(term))?;
    term_element.next_siblings().find_map(ElementRef::wrap).map(words)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_elements_that_need_an_end_tag_count_towards_the_depth() {
        assert!(parse(&"<div>".repeat(MAX_DEPTH)).is_ok());
        assert!(parse(&"<div>".repeat(MAX_DEPTH + 1)).is_err());
        assert!(parse(&"<div></div><p><br>".repeat(MAX_DEPTH + 1)).is_ok());
    }

    #[test]
    fn a_definition_is_the_words_after_its_term() {
        let page = parse("<dl><dt>Data:</dt><dd>1 maja</dd><dt>Sygnatura:</dt> <dd>I\u{200b} C\n<b>1/20</b></dd></dl>");
        let page = page.unwrap();
        assert_eq!(definition(page.root_element(), "Sygnatura").as_deref(), Some("I C 1/20"));
        assert_eq!(definition(page.root_element(), "Wydział"), None);
    }
}
