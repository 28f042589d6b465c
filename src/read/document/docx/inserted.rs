//! A file that a DOCX holds as it came, for Word to convert on opening: an `altChunk`.

use scraper::{ElementRef, Html, Node};

use crate::read::document::DocumentLine;
use crate::text::decode;

/// The paragraphs of a web page or a text file, or `None` for any other kind of file.
pub fn lines(name: &str, bytes: &[u8]) -> Option<Vec<DocumentLine>> {
    let text = decode(bytes).ok()?;
    let mut lines = vec![DocumentLine::default()];
    match name.rsplit('.').next()?.to_ascii_lowercase().as_str() {
        "htm" | "html" | "xhtml" => add_element(Html::parse_document(&text).root_element(), false, &mut lines),
        "txt" => {
            for paragraph in text.lines() {
                lines.last_mut()?.push(paragraph, false);
                lines.push(DocumentLine::default());
            }
        }
        _ => return None,
    }
    lines.retain(|line| !line.spans.is_empty());
    Some(lines)
}

fn add_element(element: ElementRef, is_raised: bool, lines: &mut Vec<DocumentLine>) {
    let name = element.value().name();
    if matches!(name, "head" | "script" | "style" | "del") {
        return;
    }
    let is_block = matches!(name, "blockquote" | "br" | "div" | "h1" | "h2" | "h3" | "h4" | "li" | "p" | "td" | "th");
    lines.extend(is_block.then(DocumentLine::default));
    let is_raised = is_raised || name == "sup";
    for child in element.children() {
        if let Some(inner) = ElementRef::wrap(child) {
            add_element(inner, is_raised, lines);
        } else if let (Node::Text(text), Some(line)) = (child.value(), lines.last_mut()) {
            line.push(text, is_raised);
        }
    }
    lines.extend(is_block.then(DocumentLine::default));
}
