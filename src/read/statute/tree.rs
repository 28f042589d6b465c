//! The units of a print as they stand on one day. The tree is fed headings, labels and words in reading order.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::headings::OpenHeadings;
use super::label::UnitLabel;
use crate::law::print::{Provision, ProvisionStatus};
use crate::law::tree::compose_full_text;
use crate::law::unit::{Number, Unit, UnitLevel};
use crate::text::hyphens::LineJoiner;

/// A provision with the line of the body on which it starts.
pub struct PlacedProvision {
    pub line: usize,
    pub provision: Provision,
    /// Whether its number came before under the same parent.
    pub is_repeat: bool,
}

/// Where a label stands, and whether the print gives its unit's wording of the tree's day.
#[derive(Clone, Copy)]
pub struct LabelOrigin {
    pub line: usize,
    pub page: u32,
    pub is_unprinted: bool,
}

/// A line's words, or those of them between two brackets of a change.
pub struct LinePiece<'a> {
    pub words: &'a str,
    /// Whether a line break parts it from the words before.
    pub starts_line: bool,
    /// Whether these are later words than those of the tree's day.
    pub is_unprinted: bool,
}

pub struct UnitTree<'a> {
    joiner: &'a LineJoiner,
    /// In reading order, so each comes before its parts. The other fields refer to nodes by their index here.
    nodes: Vec<UnitNode>,
    known_units: FxHashSet<Unit>,
    /// The nodes from the current article down to the unit that takes the next words.
    path: Vec<usize>,
    /// The nodes that take the next words. There are several after a label that is a range.
    current: Range<usize>,
    headings: OpenHeadings,
    /// The path of `headings`, which is made once for all the units under them.
    place: Option<String>,
}

struct UnitNode {
    unit: Unit,
    line: usize,
    page: u32,
    place: Option<String>,
    /// Its own words before its parts.
    opening: String,
    /// Its own words after its list.
    closing: String,
    children: Vec<usize>,
    /// Whether the print gives a later wording of the unit's own words than this day's.
    is_unprinted: bool,
    is_repeat: bool,
}

/// The text of a unit with that of its parts.
#[derive(Clone, Default)]
struct FullText {
    text: String,
    /// Whether the unit or any of its parts is unprinted.
    is_unprinted: bool,
}

impl<'a> UnitTree<'a> {
    pub fn new(joiner: &'a LineJoiner) -> Self {
        Self {
            joiner,
            nodes: Vec::new(),
            known_units: FxHashSet::default(),
            path: Vec::new(),
            current: 0..0,
            headings: OpenHeadings::default(),
            place: None,
        }
    }

    /// Starts a division, which ends the current article.
    pub fn add_heading(&mut self, rank: usize, text: &str) {
        self.headings.enter(rank, text);
        self.place = self.headings.path();
        self.path.clear();
        self.current = 0..0;
    }

    /// Starts a unit for each of a label's numbers. A part that is in no article is passed over.
    pub fn open_units(&mut self, label: &UnitLabel, origin: LabelOrigin) {
        self.path.retain(|&node| self.nodes[node].unit.level().rank() < label.level.rank());
        let parent = self.path.last().copied();
        if parent.is_none() && label.level != UnitLevel::Article {
            return;
        }
        let first = self.nodes.len();
        if label.is_dash() {
            let earlier_dashes = parent.map_or(0, |parent| self.nodes[parent].children.len());
            self.add_node(parent, label.level, Number::new(&(earlier_dashes + 1).to_string()), origin);
        } else {
            for number in &label.numbers {
                self.add_node(parent, label.level, number.clone(), origin);
            }
        }
        self.current = first..self.nodes.len();
        self.path.push(self.nodes.len() - 1);
    }

    fn add_node(&mut self, parent: Option<usize>, level: UnitLevel, number: Number, origin: LabelOrigin) {
        let index = self.nodes.len();
        let unit = match parent {
            Some(parent) => {
                self.nodes[parent].children.push(index);
                self.nodes[parent].unit.with(level, number)
            }
            None => Unit::of_article(number),
        };
        let is_new = self.known_units.insert(unit.clone());
        self.nodes.push(UnitNode {
            unit,
            line: origin.line,
            page: origin.page,
            place: self.place.clone(),
            opening: String::new(),
            closing: String::new(),
            children: Vec::new(),
            is_unprinted: origin.is_unprinted,
            is_repeat: !is_new,
        });
    }

    /// Turns to the words that follow the list in the unit of rank `owner`.
    pub fn close_list(&mut self, owner: UnitLevel) {
        self.path.retain(|&node| self.nodes[node].unit.level().rank() <= owner.rank());
        self.current = match self.path.last() {
            Some(&node) => node..node + 1,
            None => 0..0,
        };
    }

    pub fn add_words(&mut self, piece: LinePiece) {
        for node in &mut self.nodes[self.current.clone()] {
            let text = if node.children.is_empty() { &mut node.opening } else { &mut node.closing };
            if piece.starts_line {
                self.joiner.join(text, piece.words.trim_start());
            } else {
                append_within_line(text, piece.words);
            }
            node.is_unprinted |= piece.is_unprinted;
        }
    }

    /// Gives a provision for each unit, in reading order.
    pub fn into_provisions(self) -> Vec<PlacedProvision> {
        let mut full_texts = vec![FullText::default(); self.nodes.len()];
        let mut provisions = Vec::with_capacity(self.nodes.len());
        // Children follow their parents, so from the back each unit finds its parts complete.
        for (index, node) in self.nodes.iter().enumerate().rev() {
            if let Some(first_paragraph) = self.unlabelled_first_paragraph(node, &full_texts) {
                provisions.push(first_paragraph);
            }
            full_texts[index] = self.full_text(node, &node.children, &full_texts);
            provisions.push(node.to_provision(&full_texts[index]));
        }
        provisions.reverse();
        provisions
    }

    /// Where the first § has lost its label, the article's own words and points are that §.
    fn unlabelled_first_paragraph(&self, article: &UnitNode, full_texts: &[FullText]) -> Option<PlacedProvision> {
        let is_paragraph = |&child: &usize| self.nodes[child].unit.level().rank() == UnitLevel::Paragraph;
        let position = article.children.iter().position(is_paragraph)?;
        let first_labelled = &self.nodes[article.children[position]].unit;
        if article.opening.is_empty() || first_labelled.number().is_first() {
            return None;
        }
        let full_text = self.full_text(article, &article.children[..position], full_texts);
        let mut paragraph = article.to_provision(&full_text);
        paragraph.provision.unit = article.unit.with(first_labelled.level(), Number::new("1"));
        Some(paragraph)
    }

    /// A node's own words with those of `children`, each of which gets a line that starts with its label.
    fn full_text(&self, node: &UnitNode, children: &[usize], full_texts: &[FullText]) -> FullText {
        let labelled = children.iter().map(|&child| {
            let unit = &self.nodes[child].unit;
            (unit.level(), unit.number(), &full_texts[child].text)
        });
        let text = compose_full_text(&node.opening, labelled.collect(), &node.closing);
        let is_unprinted = node.is_unprinted || children.iter().any(|&child| full_texts[child].is_unprinted);
        FullText { text, is_unprinted }
    }
}

/// Taking one wording out of a line leaves the spaces that stood on either side of it, so this closes the gap.
fn append_within_line(text: &mut String, words: &str) {
    let is_punctuation = words.trim_start().starts_with(['.', ',', ';', ':', ')']);
    if is_punctuation || words.starts_with(' ') {
        text.truncate(text.trim_end().len());
    }
    text.push_str(if is_punctuation { words.trim_start() } else { words });
}

impl UnitNode {
    fn to_provision(&self, full_text: &FullText) -> PlacedProvision {
        let status =
            if full_text.is_unprinted { ProvisionStatus::NotPrinted } else { ProvisionStatus::of(&full_text.text) };
        let mut provision = Provision {
            unit: self.unit.clone(),
            page: self.page,
            place: self.place.clone(),
            text: None,
            closing: None,
            full_text: None,
            status,
            valid_from: None,
            valid_to: None,
        };
        // A unit keeps its own words when it is only one of its parts that is unprinted.
        if !self.is_unprinted && matches!(status, ProvisionStatus::InForce | ProvisionStatus::NotPrinted) {
            provision.text = unless_blank(&format!("{} {}", self.opening.trim(), self.closing.trim()));
            provision.closing = unless_blank(&self.closing);
        }
        if status == ProvisionStatus::InForce {
            provision.full_text = Some(full_text.text.clone());
        }
        PlacedProvision { line: self.line, provision, is_repeat: self.is_repeat }
    }
}

fn unless_blank(text: &str) -> Option<String> {
    match text.trim() {
        "" => None,
        words => Some(words.to_owned()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::hyphens::Hyphens;

    /// Each unit of these labelled lines, with its full text.
    fn units_of(lines: &[&str]) -> Vec<(String, String)> {
        let joiner = LineJoiner::new(lines.iter().copied(), Hyphens::Break);
        let mut tree = UnitTree::new(&joiner);
        for (line, text) in lines.iter().enumerate() {
            let label = UnitLabel::starting(text).unwrap();
            tree.open_units(&label, LabelOrigin { line, page: 1, is_unprinted: false });
            tree.add_words(LinePiece { words: &text[label.end..], starts_line: true, is_unprinted: false });
        }
        let provisions = tree.into_provisions().into_iter().map(|placed| placed.provision);
        provisions.map(|provision| (provision.unit.to_string(), provision.full_text.unwrap())).collect()
    }

    #[test]
    fn the_words_before_a_second_paragraph_are_the_first() {
        let units = units_of(&["Art. 4. Pies szczeka.", "§ 2. Kot mruczy."]);
        let expected = [
            ("art. 4", "Pies szczeka.\n§ 2. Kot mruczy."),
            ("art. 4 § 1", "Pies szczeka."),
            ("art. 4 § 2", "Kot mruczy."),
        ];
        assert_eq!(units, expected.map(|(unit, text)| (unit.to_owned(), text.to_owned())));
    }

    #[test]
    fn a_note_in_place_of_the_words_gives_the_status() {
        assert_eq!(ProvisionStatus::of("(uchylony)"), ProvisionStatus::Repealed);
        assert_eq!(ProvisionStatus::of("(utracił moc);"), ProvisionStatus::Repealed);
        assert_eq!(ProvisionStatus::of("(pominięte)"), ProvisionStatus::Omitted);
        assert_eq!(ProvisionStatus::of("uchylony wyrok traci moc."), ProvisionStatus::InForce);
    }
}
