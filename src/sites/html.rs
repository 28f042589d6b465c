//! HTML parsing with a bound on nesting.

use scraper::{ElementRef, Html, Selector};

use crate::text::regex;

/// The parser takes time by the square of the depth. The sites' pages nest about 20 deep.
const MAX_DEPTH: usize = 500;

pub fn parse(html: &str) -> Result<Html, String> {
    let mut depth = 0_usize;
    for tag in regex!(r"</?[a-zA-Z][a-zA-Z0-9]*").find_iter(html).map(|tag| tag.as_str()) {
        let needs_no_end =
            regex!(r"(?i)^</?(?:p|br|hr|li|d[dt]|t[dhr]|col|img|input|link|meta|option|source|path)$").is_match(tag);
        depth = if needs_no_end {
            depth
        } else if tag.starts_with("</") {
            depth.saturating_sub(1)
        } else {
            depth + 1
        };
        if depth > MAX_DEPTH {
            return Err(format!("the markup is nested over {MAX_DEPTH} deep"));
        }
    }
    Ok(Html::parse_document(html))
}

/// The elements within `root` that a CSS selector matches.
pub fn select<'a>(root: ElementRef<'a>, selector: &'static str) -> Vec<ElementRef<'a>> {
    root.select(&Selector::parse(selector).expect("the selector is a constant")).collect()
}

pub fn first<'a>(root: ElementRef<'a>, selector: &'static str) -> Option<ElementRef<'a>> {
    select(root, selector).into_iter().next()
}

/// An element's words, with single spaces between them.
pub fn words(element: ElementRef) -> String {
    element
        .text()
        .collect::<Vec<_>>()
        .join(" ")
        .replace('\u{200b}', "")
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
}

/// The `dd` that follows the `dt` starting with `term`.
pub fn definition(root: ElementRef, term: &str) -> Option<String> {
    let term = select(root, "dt").into_iter().find(|it| words(*it).starts_with(term))?;
    term.next_siblings().find_map(ElementRef::wrap).map(words)
}
