//! The articles that are searched, and the paragraphs in an article's text.

use std::iter::successors;

use chrono::NaiveDate;
use serde::{Deserialize, Serialize};

use super::taking_effect::TakingEffect;
use crate::law::act::{ActName, ActRef};
use crate::law::amendment::introduces_amendments;
use crate::law::statutes::{Certainty, Statutes};
use crate::law::unit::{Number, Unit, UnitLevel};

/// An act that some print is of, under the name on its last print.
#[derive(Serialize, Deserialize)]
pub struct HeldAct {
    pub act: ActRef,
    pub name: ActName,
    taking_effect: Option<TakingEffect>,
}

impl HeldAct {
    /// Each act once, in the order of their first prints.
    pub fn all(statutes: &Statutes) -> Vec<Self> {
        let mut acts: Vec<Self> = Vec::new();
        for print in statutes.all_prints() {
            match acts.iter_mut().find(|held| held.act.is_same(&print.act)) {
                Some(held) => held.name = print.name.clone(),
                None => acts.push(Self {
                    act: print.act.clone(),
                    name: print.name.clone(),
                    taking_effect: TakingEffect::of(print),
                }),
            }
        }
        acts
    }

    /// The article as it read on `day`, unless it was not in force, its words are not known, or it amends another act.
    pub fn article_on<'a>(&'a self, statutes: &'a Statutes, number: &Number, day: NaiveDate) -> Option<Article<'a>> {
        // A later print is the likeliest wording of any day before it, even of one before the act took effect.
        let first_day = self.taking_effect.as_ref().map(|rule| rule.earliest_day_of(number));
        if self.name.date.max(first_day).is_some_and(|first_day| day < first_day) {
            return None;
        }
        let unit = Unit::of_article(number.clone());
        let wording = statutes.wording(&self.act, &unit, day);
        let text = wording.text().filter(|text| !amends_another_act(text))?;
        let place = wording.reading?.provision?.place.as_deref();
        Some(Article { act: self, unit, text, place, certainty: wording.certainty })
    }

    /// All its articles that a search on `day` can find, in order.
    pub fn articles_on<'a>(&'a self, statutes: &'a Statutes, day: NaiveDate) -> impl Iterator<Item = Article<'a>> {
        statutes.articles(&self.act).into_iter().filter_map(move |number| self.article_on(statutes, number, day))
    }
}

/// An article in force on some day.
pub struct Article<'a> {
    pub act: &'a HeldAct,
    pub unit: Unit,
    pub text: &'a str,
    /// The headings above it.
    pub place: Option<&'a str>,
    pub certainty: Certainty,
}

impl<'a> Article<'a> {
    /// The paragraph at this position with its words. With no position, or no label there, it is the whole article.
    pub fn paragraph(&self, position: Option<usize>) -> (Unit, &'a str) {
        match position.and_then(|position| paragraphs(self.text).nth(position)) {
            Some(Paragraph { label: Some((level, number)), text }) => {
                (self.unit.with(level, Number::new(number)), text)
            }
            _ => (self.unit.clone(), self.text),
        }
    }
}

/// A `§` or an `ust.`, or the words of an article before any.
pub struct Paragraph<'a> {
    label: Option<(UnitLevel, &'a str)>,
    /// Its words without its own label. Each of its parts is on a line of its own.
    pub text: &'a str,
}

/// Cuts an article's full text at the lines that start with a paragraph's label.
pub fn paragraphs(article: &str) -> impl Iterator<Item = Paragraph<'_>> {
    successors(Some(split_off_paragraph(article)), |(_, rest)| rest.map(split_off_paragraph)).map(|(first, _)| first)
}

/// The first paragraph of `text`, and the others if there are any.
fn split_off_paragraph(text: &str) -> (Paragraph<'_>, Option<&str>) {
    let (label, words) = match paragraph_label(text) {
        Some((level, number, words)) => (Some((level, number)), words),
        None => (None, text),
    };
    let mut line_ends = words.match_indices('\n').map(|(end, _)| end);
    match line_ends.find(|&end| paragraph_label(&words[end + 1..]).is_some()) {
        Some(end) => (Paragraph { label, text: words[..end].trim_start() }, Some(&words[end + 1..])),
        None => (Paragraph { label, text: words.trim_start() }, None),
    }
}

/// The level and number of the `§ 2.` or `2.` that `text` starts with, and what follows it.
fn paragraph_label(text: &str) -> Option<(UnitLevel, &str, &str)> {
    let (level, unmarked) = match text.strip_prefix("§ ") {
        Some(unmarked) => (UnitLevel::Paragraph, unmarked),
        None => (UnitLevel::Section, text),
    };
    let (label, words) = unmarked.split_at(unmarked.find([' ', '\n'])?);
    let number = label.strip_suffix('.').filter(|number| !number.contains('.'))?;
    number.starts_with(|first: char| first.is_ascii_digit()).then_some((level, number, words))
}

/// The words of a line without the `3)` or `a)` before them.
pub fn without_list_label(line: &str) -> &str {
    line.split_once(' ').filter(|(label, _)| label.ends_with(')')).map_or(line, |(_, words)| words)
}

/// Whether the article, or any part of it, quotes changes to another act.
pub fn amends_another_act(article: &str) -> bool {
    let lines = paragraphs(article).flat_map(|paragraph| paragraph.text.lines());
    lines.map(without_list_label).any(introduces_amendments)
}
