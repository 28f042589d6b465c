//! The address of a provision within an act, such as `art. 385^1 § 2 pkt 3 lit. a`.

use std::fmt;
use std::str::FromStr;

pub use super::number::Number;
use crate::text::keywords::{ParseError, serde_as_text};

/// The kinds of unit, outermost first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum UnitLevel {
    Article,
    /// A `§`.
    Paragraph,
    /// An `ust.`, for `ustęp`.
    Section,
    Point,
    Letter,
    Tiret,
    DoubleTiret,
}

impl UnitLevel {
    const ALL: [Self; 7] =
        [Self::Article, Self::Paragraph, Self::Section, Self::Point, Self::Letter, Self::Tiret, Self::DoubleTiret];

    /// The word that stands before a number of this level in the tables.
    fn marker(self) -> &'static str {
        match self {
            Self::Article => "art.",
            Self::Paragraph => "§",
            Self::Section => "ust.",
            Self::Point => "pkt",
            Self::Letter => "lit.",
            Self::Tiret => "tiret",
            Self::DoubleTiret => "podtiret",
        }
    }

    /// The label that stands before a unit's words in a statute: `§ 2.`, `3)`, `a)` or a dash.
    pub fn label(self, number: &Number) -> String {
        match self {
            Self::Article => format!("Art. {number}."),
            Self::Paragraph => format!("§ {number}."),
            Self::Section => format!("{number}."),
            Self::Point | Self::Letter => format!("{number})"),
            Self::Tiret => "–".into(),
            Self::DoubleTiret => "– –".into(),
        }
    }

    /// The level to compare depths by. Codes divide an article into § and other statutes into ust., so those are one.
    pub fn rank(self) -> Self {
        if self == Self::Section { Self::Paragraph } else { self }
    }
}

/// One step on the way from an act down to a unit, such as `§ 2`.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct UnitStep {
    level: UnitLevel,
    number: Number,
}

impl UnitStep {
    /// Reads a marker and a number, such as `["§", "2"]`.
    fn from_words(words: &[&str]) -> Option<Self> {
        let [marker, number] = words else { return None };
        if number.is_empty() {
            return None;
        }
        let level = UnitLevel::ALL.into_iter().find(|level| level.marker() == *marker)?;
        Some(Self { level, number: Number::new(number) })
    }

    fn is_same(&self, other: &Self) -> bool {
        self.level.rank() == other.level.rank() && self.number == other.number
    }
}

/// An article, or a part of one. It prints and parses as `art. 17 ust. 1 pkt 2`.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Unit {
    /// There is at least one, and the first is the article.
    steps: Vec<UnitStep>,
}

impl Unit {
    pub fn of_article(number: Number) -> Self {
        Self { steps: vec![UnitStep { level: UnitLevel::Article, number }] }
    }

    /// The number of the article that this unit is, or lies in.
    pub fn article(&self) -> &Number {
        &self.steps[0].number
    }

    /// The level of the unit itself: a point for `art. 17 ust. 1 pkt 2`.
    pub fn level(&self) -> UnitLevel {
        self.last_step().level
    }

    /// The number of the unit itself: 2 for `art. 17 ust. 1 pkt 2`.
    pub fn number(&self) -> &Number {
        &self.last_step().number
    }

    /// The levels from the article down to the unit itself.
    pub fn levels(&self) -> impl DoubleEndedIterator<Item = UnitLevel> {
        self.steps.iter().map(|step| step.level)
    }

    /// The level and number of each step from the article down to the unit itself.
    pub fn steps(&self) -> impl Iterator<Item = (UnitLevel, &Number)> {
        self.steps.iter().map(|step| (step.level, &step.number))
    }

    /// The article that this unit is, or lies in.
    pub fn whole_article(&self) -> Self {
        Self::of_article(self.article().clone())
    }

    /// Whether one of the two lies within the other, or they are the same.
    pub fn overlaps(&self, other: &Self) -> bool {
        self.contains(other) || other.contains(self)
    }

    fn last_step(&self) -> &UnitStep {
        &self.steps[self.steps.len() - 1]
    }

    /// This unit cut back to what lies above `level`, and then one step down to `number`.
    /// `art. 5 § 1 pkt 3` with `§ 2` is `art. 5 § 2`.
    pub fn with(&self, level: UnitLevel, number: Number) -> Self {
        let mut steps: Vec<_> = self.steps.iter().filter(|step| step.level.rank() < level.rank()).cloned().collect();
        steps.push(UnitStep { level, number });
        Self { steps }
    }

    /// The same part of another article.
    pub fn in_article(&self, number: Number) -> Self {
        let mut unit = self.clone();
        unit.steps[0].number = number;
        unit
    }

    /// `art. 499 pkt 1` for `art. 499 § 1 pkt 1`: prints leave the label off a § 1 whose siblings are repealed.
    pub fn without_first_paragraph(&self) -> Option<Self> {
        let [_article, second, _, ..] = self.steps.as_slice() else { return None };
        if second.level.rank() != UnitLevel::Paragraph || !second.number.is_first() {
            return None;
        }
        Some(Self { steps: [&self.steps[..1], &self.steps[2..]].concat() })
    }

    /// The unit that this one is a part of, or `None` for an article.
    pub fn parent(&self) -> Option<Self> {
        let outer_steps = &self.steps[..self.steps.len() - 1];
        if outer_steps.is_empty() {
            return None;
        }
        Some(Self { steps: outer_steps.to_vec() })
    }

    /// Whether both name one provision. An article has either § or ust., so one may be written for the other.
    pub fn is_same(&self, other: &Self) -> bool {
        self.steps.len() == other.steps.len() && self.contains(other)
    }

    /// Whether `other` is this unit or lies within it.
    pub fn contains(&self, other: &Self) -> bool {
        if self.steps.len() > other.steps.len() {
            return false;
        }
        self.steps.iter().zip(&other.steps).all(|(own, theirs)| own.is_same(theirs))
    }
}

impl fmt::Display for Unit {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        for (index, step) in self.steps.iter().enumerate() {
            let space = if index == 0 { "" } else { " " };
            write!(formatter, "{space}{} {}", step.level.marker(), step.number)?;
        }
        Ok(())
    }
}

/// Reads the one spelling that the tables use. Other spellings are the citation grammar's job.
impl FromStr for Unit {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let invalid = || ParseError::new(text, "a unit such as `art. 385^1 § 2 pkt 3`");
        let words: Vec<&str> = text.split(' ').collect();
        let steps: Option<Vec<UnitStep>> = words.chunks(2).map(UnitStep::from_words).collect();
        let steps = steps.ok_or_else(invalid)?;
        let goes_inwards = steps.is_sorted_by(|outer, inner| outer.level < inner.level);
        if steps[0].level != UnitLevel::Article || !goes_inwards {
            return Err(invalid());
        }
        Ok(Self { steps })
    }
}

serde_as_text!(Unit);

#[cfg(test)]
mod tests {
    use super::*;
    use crate::law::made_up::unit;

    #[test]
    fn a_unit_parses_only_as_the_tables_spell_it() {
        let text = "art. 385^1 § 2 pkt 3 lit. a tiret 1 podtiret 2";
        assert_eq!(unit(text).to_string(), text);
        for text in ["", "art.", "art. ", "§ 2", "art. 1 pkt 2 § 3", "art. 1 § 1 § 2", "art.1", "art. 1 §"] {
            assert!(text.parse::<Unit>().is_err(), "{text}");
        }
    }

    #[test]
    fn a_paragraph_and_a_section_stand_for_each_other() {
        assert!(unit("art. 5 § 1").is_same(&unit("art. 5 ust. 1")));
        assert!(unit("art. 5 § 1").contains(&unit("art. 5 ust. 1 pkt 2")));
        assert!(!unit("art. 5 § 1").contains(&unit("art. 5")));
        assert!(!unit("art. 5 § 1").is_same(&unit("art. 5 pkt 1")));
    }

    #[test]
    fn a_unit_leads_to_its_relatives() {
        let point = unit("art. 5 § 1 pkt 3");
        assert_eq!(point.with(UnitLevel::Paragraph, Number::new("2")), unit("art. 5 § 2"));
        assert_eq!(point.with(UnitLevel::Letter, Number::new("a")), unit("art. 5 § 1 pkt 3 lit. a"));
        assert_eq!(point.parent(), Some(unit("art. 5 § 1")));
        assert_eq!(point.without_first_paragraph(), Some(unit("art. 5 pkt 3")));
        assert_eq!(unit("art. 5 § 1").without_first_paragraph(), None);
        assert_eq!(unit("art. 5").parent(), None);
    }
}
