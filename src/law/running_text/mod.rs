//! Finds the units in words that run on with their labels inline: `Art. 5. § 1. Kto: 1) …, 2) …`.
//!
//! Plain-text statutes and the wording that an amending act quotes come so. Nothing but the sequence of the numbers
//! and the punctuation tells a label from a reference. What stands in quotation marks is never split.

mod closing;
mod headings;
mod labels;
#[cfg(test)]
mod tests;

use self::labels::{InlineLabel, LabelFinder};
use super::division::place_after;
use super::tree::{PlacedArticle, UnitNode};
use super::unit::{Number, UnitLevel};

/// The units of a running text.
#[derive(Debug, Default)]
pub struct RunningText {
    /// The words before the first label or heading.
    pub lead: String,
    /// The outermost units.
    pub units: Vec<HeadedUnit>,
    /// The headings after the last unit.
    pub last_headings: Vec<String>,
}

/// A unit with the headings that stand right before it.
#[derive(Debug, Clone, PartialEq)]
pub struct HeadedUnit {
    pub headings: Vec<String>,
    pub node: UnitNode,
}

impl RunningText {
    /// Its articles, each under its headings. `place` is where the text starts, and is left where it ends.
    pub fn into_articles(self, place: &mut Option<String>) -> Vec<PlacedArticle> {
        let mut articles = Vec::new();
        for unit in self.units.into_iter().filter(|unit| unit.node.level == UnitLevel::Article) {
            *place = place_after(place.as_deref(), &unit.headings);
            articles.push(PlacedArticle { node: unit.node, place: place.clone() });
        }
        *place = place_after(place.as_deref(), &self.last_headings);
        articles
    }
}

/// The tree of a whole act.
#[cfg(any(test, all(feature = "cli", fuzzing)))]
pub fn articles(text: &str) -> super::tree::ActTree {
    let articles = read(text).into_articles(&mut None);
    articles.into_iter().map(|article| (article.node.number.clone(), article)).collect()
}

/// Reads a text that starts with a label or a heading. Any other is all `lead`.
pub fn read(text: &str) -> RunningText {
    let words: Vec<&str> = text.split_whitespace().collect();
    let mut builder = TreeBuilder::default();
    let mut finder = LabelFinder::new(&words);
    let mut position = 0;
    while position < words.len() {
        if let Some((headings, end)) = finder.headings_at(position, &builder.open) {
            builder.start_divisions(headings);
            position = end;
        } else if let Some(label) = finder.label_at(position, &builder.open) {
            position = label.end;
            builder.open_units(label);
        } else {
            finder.pass(position);
            builder.add_word(words[position]);
            position += 1;
        }
    }
    builder.close_down_to(0);
    builder.text
}

#[derive(Default)]
struct TreeBuilder {
    text: RunningText,
    /// The units from the outermost down to the one that takes the next word.
    open: Vec<UnitNode>,
    /// The further numbers of the outermost open unit, whose label is a range: `Art. 5–7. (uchylone)`.
    rest_of_range: Vec<Number>,
}

impl TreeBuilder {
    fn start_divisions(&mut self, headings: Vec<String>) {
        self.close_down_to(0);
        self.text.last_headings.extend(headings);
    }

    fn open_units(&mut self, label: InlineLabel) {
        let outer_units = self.open.iter().take_while(|node| node.level.rank() < label.level.rank()).count();
        self.close_down_to(outer_units);
        if label.level == UnitLevel::Article {
            self.rest_of_range = label.rest_of_range;
        }
        self.open.push(UnitNode::new(label.level, label.number));
    }

    fn add_word(&mut self, word: &str) {
        let words = self.open.last_mut().map_or(&mut self.text.lead, |node| &mut node.opening);
        if !words.is_empty() {
            words.push(' ');
        }
        words.push_str(word);
    }

    fn close_down_to(&mut self, depth: usize) {
        while self.open.len() > depth
            && let Some(node) = self.open.pop()
        {
            match self.open.last_mut() {
                Some(parent) => parent.parts.push(node),
                None => self.add_outermost(node),
            }
        }
    }

    fn add_outermost(&mut self, mut node: UnitNode) {
        node.visit_mut(&mut closing::split_off);
        // Only a note can stand for several articles, so longer words are not repeated.
        let numbers = std::mem::take(&mut self.rest_of_range).into_iter().filter(|_| node.is_repealed());
        let repeats: Vec<UnitNode> = numbers.map(|number| UnitNode { number, ..node.clone() }).collect();
        let headings = std::mem::take(&mut self.text.last_headings);
        self.text.units.push(HeadedUnit { headings, node });
        self.text.units.extend(repeats.into_iter().map(|node| HeadedUnit { headings: Vec::new(), node }));
    }
}
