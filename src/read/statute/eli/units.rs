//! Walks the nested `div.unit` elements of ELI's HTML.

use scraper::ElementRef;

use super::words;
use crate::law::unit::UnitLevel;
use crate::read::statute::headings;
use crate::read::statute::label::UnitLabel;
use crate::read::statute::markup::{self, Child, has_class};
use crate::read::statute::outline::is_sanction;
use crate::read::statute::paragraphs::{ActParagraphs, MarkedWords};
use crate::tables::problems::{Code, Problem};
use crate::text::{regex, shortened};

/// A message quotes at most this many characters of the page.
const QUOTED_CHARACTERS: usize = 80;

/// Reads the part of the page that holds the act.
pub fn read(part: ElementRef, problems: &mut Vec<Problem>) -> ActParagraphs {
    let mut reader = UnitReader { paragraphs: ActParagraphs::new(), last_article: None, problems };
    reader.read_division(part, 0);
    reader.paragraphs
}

/// One of the things that a division or a unit is made of.
#[derive(Clone, Copy)]
enum Block<'a> {
    /// An article or a part of one.
    Unit(UnitLevel, ElementRef<'a>),
    /// A book, a chapter or the like.
    Division(ElementRef<'a>),
    /// A list whose items start with dashes.
    Dashes(ElementRef<'a>),
    /// A paragraph, a table, or quoted wording with all its units.
    Words(Child<'a>),
}

/// What an element is made of, past its heading and any elements that only wrap others.
fn blocks_in(element: ElementRef<'_>) -> Vec<Block<'_>> {
    let mut blocks = Vec::new();
    for child in markup::children(element) {
        match child {
            Child::Text(text) if text.trim().is_empty() => {}
            Child::Text(_) => blocks.push(Block::Words(child)),
            Child::Element(inner) if matches!(inner.value().name(), "h2" | "h3") => {}
            Child::Element(inner) if has_class(inner, "gloss-section") => {}
            Child::Element(inner) => match block_of(inner) {
                Some(block) => blocks.push(block),
                None => blocks.extend(blocks_in(inner)),
            },
        }
    }
    blocks
}

/// `None` for an element that only wraps others.
fn block_of(element: ElementRef<'_>) -> Option<Block<'_>> {
    let is_quoted = has_class(element, "cite-box") || has_class(element, "pro-rplc-text");
    let block = match element.value().classes().find_map(|class| class.strip_prefix("unit_")) {
        _ if is_quoted => Block::Words(Child::Element(element)),
        Some("arti") => Block::Unit(UnitLevel::Article, element),
        Some("para") => Block::Unit(UnitLevel::Paragraph, element),
        Some("pass") => Block::Unit(UnitLevel::Section, element),
        Some("pint") => Block::Unit(UnitLevel::Point, element),
        Some("lett") => Block::Unit(UnitLevel::Letter, element),
        Some(_) => Block::Division(element),
        None if has_class(element, "enum") => Block::Dashes(element),
        None if element.value().name() == "div" && element.attr("data-template").is_none() => return None,
        None => Block::Words(Child::Element(element)),
    };
    Some(block)
}

impl Block<'_> {
    fn words(self) -> MarkedWords {
        match self {
            Self::Unit(_, element) | Self::Division(element) | Self::Dashes(element) => words::of(element),
            Self::Words(child) => words::of_children([child]),
        }
    }

    fn is_list_item(&self) -> bool {
        matches!(self, Self::Unit(level, _) if *level >= UnitLevel::Point)
    }
}

/// The label of a unit, or the number and title of a division.
fn heading_of(element: ElementRef) -> MarkedWords {
    let heading = element.child_elements().find(|child| child.value().name() == "h3");
    heading.map(words::of).unwrap_or_default()
}

struct UnitReader<'a> {
    paragraphs: ActParagraphs,
    /// The label of the latest article, by which a problem is found in a page that has no page numbers.
    last_article: Option<String>,
    problems: &'a mut Vec<Problem>,
}

impl UnitReader<'_> {
    /// Reads what lies under a heading. Its own divisions have the given rank.
    fn read_division(&mut self, division: ElementRef, rank: usize) {
        for block in blocks_in(division) {
            match block {
                Block::Division(inner) => {
                    self.paragraphs.add_heading(rank, heading_of(inner));
                    self.read_division(inner, rank + 1);
                }
                Block::Unit(UnitLevel::Article, article) => self.read_unit(UnitLevel::Article, article),
                _ => self.add_words_between_articles(block.words(), rank),
            }
        }
    }

    /// Such words are a heading with no keyword, a note in place of a division's articles, or the preamble.
    fn add_words_between_articles(&mut self, words: MarkedWords, rank: usize) {
        let is_sentence = words.text.ends_with(['.', ',', ';', ':']);
        let is_preamble = self.last_article.is_none() && (is_sentence || rank == 0);
        if words.text.is_empty() || is_preamble {
            return;
        }
        if is_sentence && !headings::is_heading(&words.text) {
            return self.report(&words.text, "belongs to no provision and is no heading");
        }
        self.paragraphs.add_heading(rank, words);
    }

    fn read_unit(&mut self, level: UnitLevel, unit: ElementRef) {
        let mut heading = heading_of(unit);
        if !heading.text.ends_with(['.', ')']) && UnitLabel::starting(&heading.text).is_none() {
            heading.text.push(if level < UnitLevel::Point { '.' } else { ')' });
        }
        let Some(label) = UnitLabel::starting(&heading.text).filter(|label| !label.is_dash()) else {
            self.report(&heading.text, "is no label that can be read, so its unit is not one of its own");
            if level != UnitLevel::Article {
                self.paragraphs.add_words(words::of(unit));
            }
            return;
        };
        if level == UnitLevel::Article {
            self.last_article = label.numbers.first().map(|number| format!("art. {number}"));
        }
        self.paragraphs.add_unit(UnitLabel { level, ..label }, heading);
        self.read_parts(level, &blocks_in(unit));
    }

    /// Reads the words and the parts of the unit of `level` that has just been started.
    fn read_parts(&mut self, level: UnitLevel, blocks: &[Block]) {
        let last_list_item = blocks.iter().rposition(Block::is_list_item);
        // The unit that takes the next words, once a part has come before them.
        let mut owner = None;
        for (index, &block) in blocks.iter().enumerate() {
            match block {
                Block::Unit(inner_level, inner) if inner_level.rank() > level.rank() => {
                    self.read_unit(inner_level, inner);
                    owner = Some(if Some(index) == last_list_item { level } else { inner_level });
                }
                // A dash after a list starts its closing words, and no list of its own.
                Block::Dashes(list) if owner.is_none() && level < UnitLevel::DoubleTiret => {
                    self.read_dashes(list, level);
                    owner = Some(level);
                }
                _ => self.add_words(block.words(), owner),
            }
        }
    }

    /// Adds words to the current unit, or to `owner` if they come after its parts.
    fn add_words(&mut self, words: MarkedWords, owner: Option<UnitLevel>) {
        match owner {
            // ELI may put a penalty within the last item of its list.
            Some(_) if is_sanction(&words.text) => self.paragraphs.add_closing(UnitLevel::Paragraph, words),
            Some(owner) => self.paragraphs.add_closing(owner, words),
            None => self.paragraphs.add_words(words),
        }
    }

    fn read_dashes(&mut self, list: ElementRef, parent: UnitLevel) {
        let level = if parent == UnitLevel::Tiret { UnitLevel::DoubleTiret } else { UnitLevel::Tiret };
        for item in list.child_elements() {
            let blocks = blocks_in(item);
            // The dash is a block of its own, and the second of a double tiret starts the words.
            let first_part = blocks.iter().position(|block| !matches!(block, Block::Words(_))).unwrap_or(blocks.len());
            let opening = words::of_children(blocks[..first_part].iter().flat_map(spaced_words));
            let end = regex!("^(?:– ?){0,2}").find(&opening.text).map_or(0, |dashes| dashes.as_str().trim_end().len());
            self.paragraphs.add_unit(UnitLabel { level, numbers: Vec::new(), start: 0, end }, opening);
            self.read_parts(level, &blocks[first_part..]);
        }
    }

    fn report(&mut self, text: &str, fault: &str) {
        let problem = Problem::error(Code::StrayText, format!("`{}` {fault}", shortened(text, QUOTED_CHARACTERS)));
        self.problems.push(Problem { record: self.last_article.clone(), ..problem });
    }
}

/// A block's words with a space after them. Other kinds of block have none.
fn spaced_words<'a>(block: &Block<'a>) -> Vec<Child<'a>> {
    match block {
        Block::Words(child) => vec![*child, Child::Text(" ")],
        _ => Vec::new(),
    }
}
