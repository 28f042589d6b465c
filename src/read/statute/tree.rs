//! The units of a print as they stand on one day.

use rustc_hash::FxHashMap;

use super::headings::Place;
use super::label::Label;
use crate::law::print::{Provision, Status};
use crate::law::unit::{Level, Number, Unit};
use crate::text::hyphens::LineJoiner;
use crate::text::regex;

struct Node {
    unit: Unit,
    line: usize,
    page: u32,
    place: Option<String>,
    opening: String,
    closing: String,
    children: Vec<usize>,
    /// The print gives a later wording of the unit's own words than this day's.
    is_unprinted: bool,
    /// Its number came before under the same parent.
    is_repeat: bool,
}

/// A unit with the line of the body on which it starts.
pub struct Placed {
    pub line: usize,
    pub provision: Provision,
    pub is_repeat: bool,
}

pub struct Tree<'a> {
    joiner: &'a LineJoiner,
    nodes: Vec<Node>,
    known: FxHashMap<Unit, usize>,
    /// From the current article down to the unit that takes the next words.
    path: Vec<usize>,
    /// The units that the latest label opened: several, for a range.
    latest: std::ops::Range<usize>,
    place: Place,
    place_path: Option<String>,
}

impl<'a> Tree<'a> {
    pub fn new(joiner: &'a LineJoiner) -> Self {
        let (nodes, known, path) = Default::default();
        Self { joiner, nodes, known, path, latest: 0..0, place: Place::default(), place_path: None }
    }

    pub fn heading(&mut self, rank: usize, text: &str) {
        self.place.enter(rank, text);
        self.place_path = self.place.path();
        (self.path, self.latest) = Default::default();
    }

    pub fn open(&mut self, label: &Label, line: usize, page: u32, is_unprinted: bool) {
        self.path.retain(|&node| self.nodes[node].unit.level().rank() < label.level.rank());
        let parent = self.path.last().copied();
        if parent.is_none() && label.level != Level::Article {
            return;
        }
        let next_dash =
            || vec![Number::new(&(parent.map_or(0, |parent| self.nodes[parent].children.len()) + 1).to_string())];
        let first = self.nodes.len();
        for number in if label.is_dash() { next_dash() } else { label.numbers.clone() } {
            let index = self.nodes.len();
            let unit = match parent {
                Some(parent) => {
                    self.nodes[parent].children.push(index);
                    self.nodes[parent].unit.with(label.level, number)
                }
                None => Unit::of_article(number),
            };
            let is_repeat = self.known.insert(unit.clone(), index).is_some();
            let (opening, closing, children) = Default::default();
            let place = self.place_path.clone();
            self.nodes.push(Node { unit, line, page, place, opening, closing, children, is_unprinted, is_repeat });
        }
        self.latest = first..self.nodes.len();
        self.path.push(self.nodes.len() - 1);
    }

    /// Turns to the words that follow the list in the unit of rank `owner`.
    pub fn close_list(&mut self, owner: Level) {
        self.path.retain(|&node| self.nodes[node].unit.level().rank() <= owner.rank());
        self.latest = self.path.last().map_or(0..0, |&node| node..node + 1);
    }

    pub fn words(&mut self, words: &str, starts_line: bool, is_unprinted: bool) {
        for node in &mut self.nodes[self.latest.clone()] {
            let text = if node.children.is_empty() { &mut node.opening } else { &mut node.closing };
            if starts_line {
                self.joiner.join(text, words.trim_start());
            } else {
                // Taking out one wording leaves the spaces that stood on either side of it.
                let is_punctuation = words.trim_start().starts_with(['.', ',', ';', ':', ')']);
                if is_punctuation || words.starts_with(' ') {
                    text.truncate(text.trim_end().len());
                }
                text.push_str(if is_punctuation { words.trim_start() } else { words });
            }
            node.is_unprinted |= is_unprinted;
        }
    }

    pub fn into_provisions(self) -> Vec<Placed> {
        // Children follow their parents, so from the back each unit finds its parts complete.
        let mut written: Vec<Written> = vec![Written::default(); self.nodes.len()];
        let mut placed = Vec::with_capacity(self.nodes.len());
        for (index, node) in self.nodes.iter().enumerate().rev() {
            // Where the first § has lost its label, the article's own words and points are that §.
            let is_paragraph = |&child: &usize| self.nodes[child].unit.level().rank() == Level::Paragraph;
            if let Some(position) = node.children.iter().position(is_paragraph).filter(|_| !node.opening.is_empty())
                && let next = &self.nodes[node.children[position]].unit
                && !next.number().is_first()
            {
                let mut first = node.placed(&self.write(node, &node.children[..position], &written));
                first.provision.unit = node.unit.with(next.level(), Number::new("1"));
                placed.push(first);
            }
            written[index] = self.write(node, &node.children, &written);
            placed.push(node.placed(&written[index]));
        }
        placed.reverse();
        placed
    }

    fn write(&self, node: &Node, children: &[usize], written: &[Written]) -> Written {
        let mut text = node.opening.trim().to_owned();
        let closing_at = children.iter().rposition(|&child| self.nodes[child].unit.level() >= Level::Point);
        for (position, &child) in children.iter().enumerate() {
            text += &format!("\n{} {}", self.nodes[child].unit.label(), written[child].text);
            if Some(position) == closing_at && !node.closing.is_empty() {
                text += &format!("\n{}", node.closing.trim());
            }
        }
        let is_unprinted = node.is_unprinted || children.iter().any(|&child| written[child].is_unprinted);
        Written { text: text.trim().to_owned(), is_unprinted }
    }
}

/// A unit with its parts.
#[derive(Clone, Default)]
struct Written {
    text: String,
    is_unprinted: bool,
}

impl Node {
    fn placed(&self, whole: &Written) -> Placed {
        let status = if whole.is_unprinted { Status::NotPrinted } else { status_of(&whole.text) };
        let has_own_words = !self.is_unprinted && matches!(status, Status::InForce | Status::NotPrinted);
        let own = |text: &str| (has_own_words && !text.trim().is_empty()).then(|| text.trim().to_owned());
        let provision = Provision {
            unit: self.unit.clone(),
            page: self.page,
            place: self.place.clone(),
            text: own(&format!("{} {}", self.opening.trim(), self.closing.trim())),
            closing: own(&self.closing),
            full_text: (status == Status::InForce).then(|| whole.text.clone()),
            status,
            valid_from: None,
            valid_to: None,
        };
        Placed { line: self.line, provision, is_repeat: self.is_repeat }
    }
}

fn status_of(full_text: &str) -> Status {
    let stub =
        regex!(r"^(?:\((?:(pominięt)|uchylon|skreślon|utracił|wygasł)[^()]*\)|(?:uchylon|skreślon)[yae])?[.,;]?$");
    match (full_text.len() < 200).then(|| stub.captures(full_text)).flatten() {
        Some(found) if found.get(1).is_some() => Status::Omitted,
        Some(_) => Status::Repealed,
        None => Status::InForce,
    }
}
