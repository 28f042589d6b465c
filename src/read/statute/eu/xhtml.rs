//! Flattens EUR-Lex's XHTML into paragraphs. The Journal sets a list as tables, and a consolidated text as grids.

use scraper::ElementRef;

use super::paragraph::{EuDocument, EuParagraph, without_marks};
use crate::read::rejection::Rejection;
use crate::read::statute::markup::{self, Child, RunningText, has_class};
use crate::sites::html;
use crate::text::regex;

/// How much further in the words of a list item stand than those around the list, in ems.
const ITEM_INDENT: f32 = 2.0;

/// Whether the page has the label of an article in the Journal's markup or in that of a consolidated text.
pub fn is_act(text: &str) -> bool {
    regex!(r#"class="(?:(?:oj-)?ti-art|title-article-norm)[" ]"#).is_match(text)
}

pub fn read(text: &str) -> Result<EuDocument, Rejection> {
    if !regex!(r"(?i)</html>").is_match(text) {
        return Err(Rejection::unreadable("an act from EUR-Lex that is cut short; download it again"));
    }
    let document = markup::parse(text)?;
    let root = document.root_element();
    let mut collector = ParagraphCollector::default();
    collector.collect(root);
    collector.finish_paragraph();
    let head = html::select(root, "p.reference, .hd-date, .oj-hd-date, .hd-ti, .oj-hd-ti");
    let head: Vec<String> = head.into_iter().map(html::words).collect();
    Ok(EuDocument { running_head: head.join(" "), paragraphs: collector.paragraphs })
}

#[derive(Default)]
struct ParagraphCollector {
    paragraphs: Vec<EuParagraph>,
    open_text: RunningText,
    /// A label that had an element to itself, and waits for its words.
    label: Option<String>,
    /// How many list items the current element lies in.
    depth: u16,
}

impl ParagraphCollector {
    fn collect(&mut self, element: ElementRef) {
        let has_any_class = |classes: &[&str]| classes.iter().any(|class| has_class(element, class));
        let name = element.value().name();
        if matches!(name, "head" | "script" | "style") || has_any_class(&["note", "oj-note", "footnote"]) {
            return;
        }
        if name == "sup" || has_any_class(&["super", "oj-super", "superscript"]) {
            return self.open_text.push_index(&html::words(element));
        }
        let is_block = markup::is_block(element);
        let holds_item = u16::from(matches!(name, "td" | "li" | "dd") || has_class(element, "grid-list-column-2"));
        if is_block {
            self.finish_paragraph();
        }
        self.depth += holds_item;
        for child in markup::children(element) {
            match child {
                Child::Text(words) => self.open_text.push(words),
                Child::Element(inner) => self.collect(inner),
            }
        }
        if is_block || has_class(element, "no-parag") {
            self.finish_paragraph();
        }
        self.depth -= holds_item;
    }

    fn finish_paragraph(&mut self) {
        let words = without_marks(&std::mem::take(&mut self.open_text).finish().text);
        if words.is_empty() {
            return;
        }
        let is_label = regex!(r"^„?(?:[0-9]{1,4}[a-z]{0,3}\.|\(?[0-9a-z]{1,5}\)|[—–-])$").is_match(&words);
        match (self.label.take(), is_label) {
            (None, false) => self.add_paragraph(words),
            (Some(label), false) => self.add_paragraph(format!("{label} {words}")),
            (waiting, true) => {
                // A unit may have no words of its own before its first part.
                if let Some(label) = waiting {
                    self.add_paragraph(label);
                }
                self.label = Some(words);
            }
        }
    }

    fn add_paragraph(&mut self, text: String) {
        let indent = ITEM_INDENT * f32::from(self.depth);
        self.paragraphs.push(EuParagraph { text, page: 1, indent, words_indent: indent });
    }
}
