//! Carries out a command on a statute's tree, whole or not at all.

use std::collections::BTreeMap;

use super::operation::{Change, Occurrence, Operation, Portion, Sentences, Target, WordEdit};
use super::sentences;
use super::splice::{Splice, spliced};
use super::word_edits;
use crate::law::division::{Division, place_after, place_within};
use crate::law::print::same_wording;
use crate::law::running_text::HeadedUnit;
use crate::law::tree::{ActTree, PlacedArticle, UnitNode};
use crate::law::unit::{Number, Unit, UnitLevel};

type Outcome<T = ()> = Result<T, String>;

/// What a command did.
#[derive(Debug, Default)]
pub struct Effects {
    /// The articles that it may have changed.
    pub articles: Vec<Number>,
    /// The units whose earlier words it threw away unread, so that nothing later can check those.
    pub overwritten: Vec<Unit>,
}

/// Applies all of `operations`. If one fails, the tree stays as it was, and the error says why.
pub fn apply(tree: &mut ActTree, operations: &[Operation]) -> Outcome<Effects> {
    let mut draft = Draft { tree, originals: BTreeMap::new(), overwritten: Vec::new() };
    let outcome = operations.iter().try_for_each(|operation| draft.carry_out(operation));
    let Draft { tree, originals, overwritten } = draft;
    if let Err(reason) = outcome {
        for (number, original) in originals {
            match original {
                Some(article) => tree.insert(number, article),
                None => tree.remove(&number),
            };
        }
        return Err(reason);
    }
    let is_changed = |(number, original): &(Number, Option<PlacedArticle>)| tree.get(number) != original.as_ref();
    let mut articles: Vec<Number> = originals.into_iter().filter(is_changed).map(|(number, _)| number).collect();
    articles.extend(overwritten.iter().map(|unit| unit.article().clone()));
    Ok(Effects { articles, overwritten })
}

/// A tree under change, with what is needed to undo it.
struct Draft<'a> {
    tree: &'a mut ActTree,
    /// Each touched article as it was, or `None` for one that was not there.
    originals: BTreeMap<Number, Option<PlacedArticle>>,
    overwritten: Vec<Unit>,
}

impl Draft<'_> {
    fn carry_out(&mut self, Operation { target, change }: &Operation) -> Outcome {
        match (change, &target.unit) {
            (Change::Retitle(_) | Change::OutsideProvisions, _) => Ok(()),
            (Change::Unread(_) | Change::Cut | Change::Listed(_), _) => {
                Err(change.obstacle().unwrap_or_default().to_owned())
            }
            _ if target.quoted_in.is_some() => Err("it changes wording that this act only quotes".to_owned()),
            (Change::Edit(edit), _) => self.edit(target, edit),
            (Change::Repeal, _) if target.is_whole() => self.repeal(target),
            (Change::ReplaceDivision(articles), _) => self.replace_division(target, articles),
            (_, None) => Err("it names no unit".to_owned()),
            _ if target.through.is_some() => Err("it changes some words of a range of units".to_owned()),
            (Change::Repeal, Some(unit)) => self.reword(unit, target, ""),
            (Change::Reword(words), Some(unit)) => self.reword(unit, target, words),
            (Change::AddWords(words), Some(unit)) => self.add_words(unit, target, words),
            (Change::Replace(node), Some(unit)) => self.replace(unit, node),
            (Change::Add(added), Some(unit)) => self.add(unit, added),
            (Change::LabelContent(level, number), Some(unit)) => self.label_content(unit, *level, number),
            (Change::Unlabel, Some(unit)) => self.unlabel(unit),
            (Change::Renumber(new), Some(unit)) => self.renumber(unit, new),
        }
    }

    fn keep_original(&mut self, number: &Number) {
        if !self.originals.contains_key(number) {
            self.originals.insert(number.clone(), self.tree.get(number).cloned());
        }
    }

    fn find(&mut self, unit: &Unit) -> Option<&mut UnitNode> {
        self.keep_original(unit.article());
        let article = &mut self.tree.get_mut(unit.article())?.node;
        // A command may name a first § that has lost its label.
        let names_first_paragraph = unit
            .steps()
            .nth(1)
            .is_some_and(|(level, number)| level.rank() == UnitLevel::Paragraph && number.is_first());
        if names_first_paragraph && let Some(position) = article.first_labelled_paragraph() {
            label_first_part(article, article.parts[position].level, position);
        }
        article.find_mut(unit)
    }

    fn node(&mut self, unit: &Unit) -> Outcome<&mut UnitNode> {
        self.find(unit).ok_or_else(|| format!("the act has no {unit}"))
    }

    /// The target's units: one, those of a range, a division's articles, or every article.
    fn units(&mut self, target: &Target) -> Outcome<Vec<Unit>> {
        let Some(first) = &target.unit else { return self.articles_in(&target.divisions) };
        let Some(last) = &target.through else { return Ok(vec![first.clone()]) };
        let siblings: Vec<Unit> = match first.parent() {
            Some(parent) => self.node(&parent)?.parts.iter().map(|part| part.unit_in(&parent)).collect(),
            None if first.number() <= last => {
                self.tree.range(first.number()..=last).map(|(number, _)| Unit::of_article(number.clone())).collect()
            }
            None => Vec::new(),
        };
        let units: Vec<Unit> = siblings.into_iter().filter(|unit| target.contains(unit)).collect();
        if units.first().is_none_or(|unit| !unit.is_same(first))
            || units.last().is_none_or(|unit| unit.number() != last)
        {
            return Err(format!("the act lacks an end of the range from {first} to {last}"));
        }
        Ok(units)
    }

    fn articles_in(&self, divisions: &[Division]) -> Outcome<Vec<Unit>> {
        let mut places = Vec::new();
        let mut articles = Vec::new();
        for (number, article) in self.tree.iter() {
            if let Some(place) = place_within(article.place.as_deref().unwrap_or_default(), divisions) {
                places.push(place);
                articles.push(Unit::of_article(number.clone()));
            }
        }
        places.dedup();
        match places.len() {
            0 => Err("the act has no such division".to_owned()),
            1 => Ok(articles),
            _ => Err("the act has several such divisions".to_owned()),
        }
    }

    fn edit(&mut self, target: &Target, edit: &WordEdit) -> Outcome {
        let mut changed = 0;
        for unit in self.units(target)? {
            changed += word_edits::apply(self.node(&unit)?, target.portion, target.sentences, edit)?;
        }
        let is_one_unit = target.unit.is_some() && target.through.is_none();
        let place = target.unit.as_ref().map_or("the act".to_owned(), Unit::to_string);
        match changed {
            0 => Err(format!("{place} does not have the words to change")),
            2.. if is_one_unit && edit.occurrence == Occurrence::Once => {
                Err(format!("{place} has the words to change {changed} times"))
            }
            _ => Ok(()),
        }
    }

    fn repeal(&mut self, target: &Target) -> Outcome {
        for unit in self.units(target)? {
            self.node(&unit)?.repeal();
            self.overwritten.push(unit);
        }
        Ok(())
    }

    fn replace_division(&mut self, target: &Target, articles: &[HeadedUnit]) -> Outcome {
        self.repeal(target)?;
        for article in articles {
            let unit = Unit::of_article(article.node.number.clone());
            self.put(&unit, article)?;
            self.overwritten.push(unit);
        }
        Ok(())
    }

    /// The new wording is law even if the tree lacks the old one, but then something was missed before.
    fn replace(&mut self, unit: &Unit, node: &UnitNode) -> Outcome {
        let mut node = node.clone();
        node.trust.is_inferred |= self.find(unit).is_none();
        self.overwritten.push(unit.clone());
        self.put(unit, &HeadedUnit { headings: Vec::new(), node })
    }

    fn add(&mut self, unit: &Unit, added: &HeadedUnit) -> Outcome {
        if unit.level() >= UnitLevel::Tiret
            && let Some(parent) = unit.parent()
        {
            let later_tirets = self.node(&parent)?.parts.iter_mut().filter(|part| part.number >= *unit.number());
            if later_tirets.map(|part| part.number = Number::new(&(part.number.base() + 1).to_string())).count() > 0 {
                self.overwritten.push(parent);
            }
        }
        match self.find(unit) {
            Some(held) if same_wording(&held.full_text(), &added.node.full_text()) => return Ok(()),
            Some(held) if held.is_repealed() || held.trust.is_unprinted => self.overwritten.push(unit.clone()),
            Some(_) => return Err(format!("the act has {unit} already")),
            None => {}
        }
        self.put(unit, added)
    }

    /// Puts the unit in its place by its number, instead of any that is there.
    fn put(&mut self, unit: &Unit, HeadedUnit { headings, node }: &HeadedUnit) -> Outcome {
        let Some(parent_unit) = unit.parent() else {
            self.keep_original(&node.number);
            let neighbour = self.tree.range(..=&node.number).next_back();
            let place = place_after(neighbour.and_then(|(_, article)| article.place.as_deref()), headings);
            self.tree.insert(node.number.clone(), PlacedArticle { node: node.clone(), place });
            return Ok(());
        };
        if let Some(held) = self.find(unit) {
            *held = UnitNode { level: held.level, ..node.clone() };
            return Ok(());
        }
        let parent = self.node(&parent_unit)?;
        let has_paragraphs = parent.parts.iter().any(|part| part.level.rank() == UnitLevel::Paragraph);
        let is_paragraph = node.level.rank() == UnitLevel::Paragraph;
        if is_paragraph && !has_paragraphs && !parent.is_repealed() && !node.number.is_first() {
            label_first_part(parent, node.level, parent.parts.len());
        }
        let has_siblings = parent.parts.iter().any(|part| part.level.rank() == node.level.rank());
        if !has_siblings
            && (is_paragraph || !parent.parts.is_empty() || !node.number.is_first() || parent.is_repealed())
        {
            return Err(format!("{parent_unit} has no such list as {unit} would be in"));
        }
        let position = parent.parts.iter().rposition(|part| {
            part.level.rank() > node.level.rank()
                || (part.level.rank() == node.level.rank() && part.number < node.number)
        });
        parent.parts.insert(position.map_or(0, |position| position + 1), node.clone());
        Ok(())
    }

    /// Puts `words` in place of a unit's opening, its closing or some of its sentences.
    fn reword(&mut self, unit: &Unit, target: &Target, words: &str) -> Outcome {
        self.overwritten.push(unit.clone());
        let node = self.node(unit)?;
        let has_list = !node.parts.is_empty();
        let is_whole_closing = target.portion == Portion::Closing && target.sentences.is_none();
        if node.trust.is_unprinted || node.is_repealed() || (node.opening.is_empty() && !is_whole_closing) {
            return Err(format!("{unit} has no words of its own to change"));
        }
        if target.portion != Portion::Whole && !has_list
            || (target.portion == Portion::Closing && node.closing.is_empty())
        {
            return Err(format!("{unit} has no such words around a list"));
        }
        let text = if target.portion == Portion::Closing { &mut node.closing } else { &mut node.opening };
        let place = match target.sentences {
            Some(wanted) => sentences::place_of(text, wanted).ok_or_else(|| format!("{unit} has no such sentence"))?,
            None => 0..text.len(),
        };
        // The last sentence of an opening runs on through the list.
        let runs_through_list = target.portion == Portion::Whole && has_list && place.end == text.len();
        if runs_through_list && (!words.ends_with(':') || target.sentences == Some(Sentences::Last)) {
            return Err(format!("the sentence cannot be told in {unit}, which has a list"));
        }
        *text = spliced(text, &Splice { place, words: words.to_owned() });
        Ok(())
    }

    fn add_words(&mut self, unit: &Unit, target: &Target, words: &str) -> Outcome {
        let node = self.node(unit)?;
        if node.trust.is_unprinted || node.is_repealed() || node.opening.is_empty() {
            return Err(format!("{unit} has no words of its own to add to"));
        }
        let has_list = !node.parts.is_empty();
        let text = if has_list { &mut node.closing } else { &mut node.opening };
        let places = sentences::places(text).unwrap_or_default();
        let offset = match target.sentences {
            Some(Sentences::Numbered { first: 1, .. }) if !has_list => 0,
            Some(Sentences::Numbered { first, .. }) if !has_list => {
                places.get(first - 2).ok_or_else(|| format!("{unit} has too few sentences"))?.end
            }
            _ if has_list && target.portion == Portion::Opening => {
                return Err(format!("{unit} has an opening already"));
            }
            _ => text.len(),
        };
        *text = spliced(text, &Splice { place: offset..offset, words: words.to_owned() });
        Ok(())
    }

    fn label_content(&mut self, unit: &Unit, level: UnitLevel, number: &Number) -> Outcome {
        let node = self.node(unit)?;
        let first_labelled = node.parts.iter().position(|part| part.level.rank() <= level.rank());
        if node.opening.is_empty() && !node.trust.is_unprinted {
            return Err(format!("{unit} has labelled parts already"));
        }
        label_first_part(node, level, first_labelled.unwrap_or(node.parts.len()));
        node.parts[0].number = number.clone();
        Ok(())
    }

    fn unlabel(&mut self, unit: &Unit) -> Outcome {
        self.node(unit)?;
        let parent = self.node(&unit.parent().ok_or("an article cannot lose its label")?)?;
        if !parent.opening.is_empty() || !parent.parts[0].is_labelled(unit.level(), unit.number()) {
            return Err(format!("{unit} is not the first of its article"));
        }
        let first = parent.parts.remove(0);
        (parent.opening, parent.closing, parent.trust) = (first.opening, first.closing, first.trust);
        parent.parts.splice(0..0, first.parts);
        Ok(())
    }

    fn renumber(&mut self, old: &Unit, new: &Unit) -> Outcome {
        if old.level().rank() != new.level().rank() || self.find(new).is_some_and(|held| !held.is_repealed()) {
            return Err(format!("{old} cannot become {new}"));
        }
        let node = UnitNode { number: new.number().clone(), ..self.node(old)?.clone() };
        self.put(new, &HeadedUnit { headings: Vec::new(), node })?;
        match old.parent() {
            Some(parent) => self.node(&parent)?.parts.retain(|part| !part.is_labelled(old.level(), old.number())),
            None => drop(self.tree.remove(old.article())),
        }
        self.overwritten.extend([old.clone(), new.clone()]);
        Ok(())
    }
}

/// Makes the unit's own words, with its first `parts` parts, its part number 1.
fn label_first_part(node: &mut UnitNode, level: UnitLevel, parts: usize) {
    let mut first = UnitNode::new(level, Number::new("1"));
    first.opening = std::mem::take(&mut node.opening);
    first.closing = std::mem::take(&mut node.closing);
    first.trust = std::mem::take(&mut node.trust);
    first.parts = node.parts.drain(..parts).collect();
    node.parts.insert(0, first);
}
