//! A ruling's xPart XML, HTML or plain text as paragraphs, with indexes written after `^`.

use quick_xml::events::Event;
use quick_xml::{Reader, XmlVersion, escape};
use scraper::{ElementRef, Node};
use unicode_normalization::UnicodeNormalization;

use crate::text::regex;

/// Stand round raised text until its paragraph is complete. Neither may occur in XML.
const RAISE: char = '\u{1}';
const LOWER: char = '\u{2}';
/// Rulings nest about 15 deep.
const MAX_DEPTH: usize = 500;

#[derive(Debug)]
pub struct Paragraph {
    pub text: String,
    /// Marked up as the title of a part, such as WYROK or UZASADNIENIE.
    pub is_title: bool,
}

#[derive(Default)]
struct Collector {
    paragraphs: Vec<Paragraph>,
    open: String,
    /// A number or bullet that waits for the paragraph which it starts.
    label: String,
}

impl Collector {
    fn finish(&mut self, is_title: bool) {
        let text = tidy(&std::mem::take(&mut self.open));
        if !text.is_empty() {
            let label = std::mem::take(&mut self.label);
            self.paragraphs.push(Paragraph { text: format!("{label}{text}"), is_title });
        }
    }

    fn finish_as_label(&mut self) {
        let label = tidy(&std::mem::take(&mut self.open));
        if !label.is_empty() {
            self.label += &format!("{label} ");
        }
    }

    fn into_paragraphs(mut self) -> Vec<Paragraph> {
        self.finish(false);
        self.open = std::mem::take(&mut self.label);
        self.finish(false);
        self.paragraphs
    }
}

/// Single spaces, and raised text as an index where it looks like one: `385 ⟦(1)⟧` gives `385^1`.
fn tidy(text: &str) -> String {
    let merged = regex!(r"\x02(\s*)\x01").replace_all(text, "$1");
    let raised = regex!(r"\s*\x01[\x01\s]*(?:[(\[][\x01\s]*(?<bracketed>\w{1,5})[\x02\s]*[)\]]|(?<bare>\w{1,5})\b)");
    let indexed = raised.replace_all(&merged, "^${bracketed}${bare}");
    let indexed =
        regex!(r"[⁰¹²³⁴-⁹]+").replace_all(&indexed, |found: &regex::Captures| format!("^{}", found[0].nfkc()));
    let visible = indexed.replace([RAISE, LOWER, '\u{ad}', '\u{200b}', '\u{feff}'], "");
    visible.split_whitespace().collect::<Vec<_>>().join(" ")
}

pub fn from_xml(xml: &str) -> Result<Vec<Paragraph>, String> {
    let mut reader = Reader::from_str(xml);
    reader.config_mut().expand_empty_elements = true;
    // For each open element, the attribute that its end needs: a unit's `xIsTitle`, a name's `xSffx`.
    let (mut collector, mut open, mut bullets) = (Collector::default(), Vec::<String>::new(), Vec::<String>::new());
    loop {
        match reader.read_event().map_err(|error| format!("damaged XML: {error}"))? {
            Event::Start(_) if open.len() >= MAX_DEPTH => {
                return Err(format!("the XML is nested over {MAX_DEPTH} deep"));
            }
            Event::Start(start) => {
                match start.local_name().into_inner() {
                    "xSUPx" => collector.open.push(RAISE),
                    "xText" | "xTitle" | "xName" | "xBullet" | "xBRx" => collector.finish(false),
                    "xEnum" => bullets.push(String::new()),
                    "xEnumElem" => {
                        collector.open += bullets.last().map_or("", String::as_str);
                        collector.finish_as_label();
                    }
                    _ => {}
                }
                let attribute =
                    ["xIsTitle", "xSffx"].into_iter().find_map(|name| start.try_get_attribute(name).ok().flatten());
                open.push(
                    attribute
                        .and_then(|it| Some(it.normalized_value(XmlVersion::Implicit1_0).ok()?.into_owned()))
                        .unwrap_or_default(),
                );
            }
            Event::End(end) => {
                let attribute = open.pop().unwrap_or_default();
                match end.local_name().into_inner() {
                    "xSUPx" => collector.open.push(LOWER),
                    "xText" | "xTitle" => collector.finish(false),
                    // The first name is the kind of document, which is no part of its text.
                    "xName" if open.len() == 1 => collector.open.clear(),
                    "xName" if open.last().is_some_and(|is_title| is_title == "true") => collector.finish(true),
                    "xName" => {
                        collector.open = collector.open.trim_end().to_owned() + &attribute;
                        collector.finish_as_label();
                    }
                    "xBullet" => {
                        *bullets.last_mut().unwrap_or(&mut String::new()) = std::mem::take(&mut collector.open)
                    }
                    "xEnum" => drop(bullets.pop()),
                    _ => {}
                }
            }
            Event::Text(text) => collector.open += &text,
            Event::CData(text) => collector.open += &text,
            Event::GeneralRef(name) => {
                collector.open += &escape::unescape(&format!("&{};", &*name)).map_err(|error| error.to_string())?
            }
            Event::Eof if open.is_empty() => return Ok(collector.into_paragraphs()),
            Event::Eof => return Err("the XML is cut short".into()),
            _ => {}
        }
    }
}

/// The portal's converter puts a line break and a comment at the start of each emphasis, even within a word.
pub fn without_converter_breaks(html: &str) -> String {
    html.replace("\n<!-- -->", "")
}

pub fn from_html(root: ElementRef) -> Vec<Paragraph> {
    let mut collector = Collector::default();
    // Each node is met on the way in, and each element again on the way out.
    let mut pending = vec![(*root, true)];
    while let Some((node, is_entering)) = pending.pop() {
        let name = match node.value() {
            Node::Text(text) => {
                collector.open += text;
                continue;
            }
            Node::Element(element) if !matches!(element.name(), "script" | "style" | "head") => element.name(),
            _ => continue,
        };
        match (name, is_entering) {
            ("sup", _) => collector.open.push(if is_entering { RAISE } else { LOWER }),
            ("dt", false) => collector.finish_as_label(),
            ("h2", false) => collector.finish(true),
            ("p" | "div" | "br" | "li" | "dt" | "dd" | "td" | "th" | "h1" | "h2" | "h3" | "h4" | "h5" | "h6", _) => {
                collector.finish(false)
            }
            _ => {}
        }
        if is_entering {
            pending.push((node, false));
            pending.extend(node.children().rev().map(|child| (child, true)));
        }
    }
    collector.into_paragraphs()
}

pub fn from_plain_text(text: &str) -> Vec<Paragraph> {
    let lines = text.split(['\n', '\r']).map(tidy).filter(|line| !line.is_empty());
    lines.map(|text| Paragraph { text, is_title: false }).collect()
}
