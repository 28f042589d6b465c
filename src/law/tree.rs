//! A statute as a tree of units, which amendments change, and its conversion from and to provisions.

use std::borrow::Cow;
use std::collections::BTreeMap;

use chrono::NaiveDate;

use super::print::{Provision, ProvisionStatus};
use super::unit::{Number, Unit, UnitLevel};
use crate::text::regex;

/// Stands at the end of a text whose rest its copy has lost.
pub const CUT_MARK: &str = "[…]";

/// One unit with its parts.
#[derive(Debug, Clone, PartialEq)]
pub struct UnitNode {
    pub level: UnitLevel,
    pub number: Number,
    /// Its own words before its parts.
    pub opening: String,
    /// Its own words after its list.
    pub closing: String,
    pub parts: Vec<UnitNode>,
    pub trust: WordsTrust,
}

/// How far a unit's own words can be relied on.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct WordsTrust {
    /// The print does not give them.
    pub is_unprinted: bool,
    /// They date from the act as first published.
    pub is_first_text: bool,
    /// They rest on an inference, such as a word's ending, so only a later print can confirm them.
    pub is_inferred: bool,
}

/// An article with the headings above it, outermost first and joined by ` / `.
#[derive(Debug, Clone, PartialEq)]
pub struct PlacedArticle {
    pub node: UnitNode,
    pub place: Option<String>,
}

/// The articles of an act on one day.
pub type ActTree = BTreeMap<Number, PlacedArticle>;

impl UnitNode {
    pub fn new(level: UnitLevel, number: Number) -> Self {
        let (opening, closing) = Default::default();
        Self { level, number, opening, closing, parts: Vec::new(), trust: WordsTrust::default() }
    }

    /// Whether it is the unit of this level and number. A § and an ust. stand for each other.
    pub fn is_labelled(&self, level: UnitLevel, number: &Number) -> bool {
        self.level.rank() == level.rank() && self.number == *number
    }

    /// Its address as a part of `parent`.
    pub fn unit_in(&self, parent: &Unit) -> Unit {
        parent.with(self.level, self.number.clone())
    }

    /// The part of this article, or the article itself, that `unit` names.
    pub fn find_mut(&mut self, unit: &Unit) -> Option<&mut Self> {
        let mut node = self;
        for (level, number) in unit.steps().skip(1) {
            node = node.parts.iter_mut().find(|part| part.is_labelled(level, number))?;
        }
        Some(node)
    }

    /// Calls `visit` on the unit and then on each of its parts, at any depth.
    pub fn visit_mut(&mut self, visit: &mut impl FnMut(&mut Self)) {
        visit(self);
        for part in &mut self.parts {
            part.visit_mut(visit);
        }
    }

    /// Whether the unit or any of its parts passes the test.
    pub fn any(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self) || self.parts.iter().any(|part| part.any(test))
    }

    pub fn is_repealed(&self) -> bool {
        self.parts.is_empty()
            && !self.trust.is_unprinted
            && ProvisionStatus::of(&self.opening) == ProvisionStatus::Repealed
    }

    /// Leaves only the note that prints put in place of a repealed unit's words.
    pub fn repeal(&mut self) {
        let note = match self.level {
            UnitLevel::Letter => "(uchylona)",
            UnitLevel::Tiret | UnitLevel::DoubleTiret => "(uchylone)",
            _ => "(uchylony)",
        };
        *self = Self { opening: note.to_owned(), ..Self::new(self.level, self.number.clone()) };
    }

    pub fn is_cut(&self) -> bool {
        self.opening.ends_with(CUT_MARK) || self.closing.ends_with(CUT_MARK)
    }

    /// Its words with those of its parts, each labelled and on its own line.
    pub fn full_text(&self) -> String {
        self.text_with(&self.parts)
    }

    fn text_with(&self, parts: &[Self]) -> String {
        let labelled = parts.iter().map(|part| (part.level, &part.number, part.full_text()));
        compose_full_text(&self.opening, labelled.collect(), &self.closing)
    }

    /// Where the first § of an article has lost its label, the article's own words and points are that §.
    /// This gives the position of the first labelled one.
    pub fn first_labelled_paragraph(&self) -> Option<usize> {
        let position = self.parts.iter().position(|part| part.level.rank() == UnitLevel::Paragraph)?;
        let has_lost_label = !self.opening.is_empty() && !self.parts[position].number.is_first();
        has_lost_label.then_some(position)
    }

    fn provision(&self, unit: Unit, parts: &[Self], place: &Option<String>) -> Provision {
        let full_text = self.text_with(parts);
        let is_anywhere = |test: fn(&Self) -> bool| test(self) || parts.iter().any(|part| part.any(&test));
        let status = if is_anywhere(|node| node.trust.is_unprinted) {
            ProvisionStatus::NotPrinted
        } else if is_anywhere(Self::is_cut) {
            ProvisionStatus::Cut
        } else {
            ProvisionStatus::of(&full_text)
        };
        let has_own_words =
            !self.trust.is_unprinted && !matches!(status, ProvisionStatus::Repealed | ProvisionStatus::Omitted);
        let own_words = |words: &str| Some(words.trim().to_owned()).filter(|words| has_own_words && !words.is_empty());
        Provision {
            unit,
            page: 1,
            place: place.clone(),
            text: own_words(&format!("{} {}", self.opening, self.closing)),
            closing: own_words(&self.closing),
            full_text: (status == ProvisionStatus::InForce).then_some(full_text),
            status,
            valid_from: None,
            valid_to: None,
        }
    }

    /// The unit's own words, as a print gives them.
    fn of_provision(provision: &Provision) -> Self {
        let mut node = Self::new(provision.unit.level(), provision.unit.number().clone());
        let own_words = provision.text.as_deref().unwrap_or_default();
        node.closing = provision.closing.clone().unwrap_or_default();
        node.opening = own_words.strip_suffix(&node.closing).unwrap_or(own_words).trim_end().to_owned();
        match provision.status {
            ProvisionStatus::Repealed => node.repeal(),
            ProvisionStatus::Omitted => node.opening = "(pominięty)".to_owned(),
            ProvisionStatus::NotPrinted => node.trust.is_unprinted = own_words.is_empty(),
            _ => {}
        }
        node
    }
}

/// A unit's own words with the full texts of its parts, each of which gets a line that starts with its label.
pub fn compose_full_text<Text: AsRef<str>>(
    opening: &str,
    parts: Vec<(UnitLevel, &Number, Text)>,
    closing: &str,
) -> String {
    let mut text = opening.trim().to_owned();
    let last_list_item = parts.iter().rposition(|(level, ..)| *level >= UnitLevel::Point);
    for (position, (level, number, words)) in parts.iter().enumerate() {
        text += &format!("\n{} {}", level.label(number), with_note_bracketed(words.as_ref()));
        if Some(position) == last_list_item && !closing.is_empty() {
            text += &format!("\n{}", closing.trim());
        }
    }
    text.trim().to_owned()
}

/// Prints now and then leave the brackets off the note `(uchylony)`, which would then read as a word of the rule.
fn with_note_bracketed(words: &str) -> Cow<'_, str> {
    regex!(r"^((?:uchylon|skreślon)[yae])[.,;]?$").replace(words, "($1)")
}

impl PlacedArticle {
    /// The provision of the article itself.
    pub fn whole(&self) -> Provision {
        self.node.provision(Unit::of_article(self.node.number.clone()), &self.node.parts, &self.place)
    }

    /// A provision for the article and for each of its parts, in reading order, each with the node that it is of.
    pub fn provisions(&self) -> Vec<(Provision, &UnitNode)> {
        let mut provisions = Vec::new();
        self.add_provisions(&self.node, Unit::of_article(self.node.number.clone()), &mut provisions);
        provisions
    }

    fn add_provisions<'a>(&self, node: &'a UnitNode, unit: Unit, provisions: &mut Vec<(Provision, &'a UnitNode)>) {
        provisions.push((node.provision(unit.clone(), &node.parts, &self.place), node));
        if let Some(position) = node.first_labelled_paragraph() {
            let first = unit.with(node.parts[position].level, Number::new("1"));
            provisions.push((node.provision(first, &node.parts[..position], &self.place), node));
        }
        for part in &node.parts {
            self.add_provisions(part, part.unit_in(&unit), provisions);
        }
    }
}

/// The act as its provisions have it on `day`. Of two units with one address, the first is taken.
pub fn tree_on(provisions: &[Provision], day: NaiveDate) -> ActTree {
    let mut tree = ActTree::new();
    for provision in provisions.iter().filter(|provision| provision.covers(day)) {
        let node = UnitNode::of_provision(provision);
        let Some(parent_unit) = provision.unit.parent() else {
            tree.entry(node.number.clone()).or_insert(PlacedArticle { node, place: provision.place.clone() });
            continue;
        };
        let article = tree.get_mut(provision.unit.article());
        let Some(parent) = article.and_then(|article| article.node.find_mut(&parent_unit)) else { continue };
        let is_unlabelled_first =
            node.level.rank() == UnitLevel::Paragraph && !parent.opening.is_empty() && parent.opening == node.opening;
        if is_unlabelled_first || parent.parts.iter().any(|part| part.is_labelled(node.level, &node.number)) {
            continue;
        }
        // An article that only holds an unprinted § lacks no words of its own.
        if node.level.rank() == UnitLevel::Paragraph && provision.status == ProvisionStatus::NotPrinted {
            parent.trust.is_unprinted = false;
        }
        parent.parts.push(node);
    }
    tree
}
