//! The address of a provision within an act, such as `art. 385^1 § 2 pkt 3 lit. a`.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

use crate::text::keywords::{ParseError, serde_as_text};

/// A unit's own number: `385^1`, `178a`, `18^3a`, or the `a` of `lit. a`.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Number(String);

/// Digits, then letters by their place in the Polish alphabet.
type Rank = (u32, Vec<usize>);

impl Number {
    pub fn new(text: &str) -> Self {
        Self(text.to_lowercase())
    }

    /// The number as text, with any index after `^`.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The number as it reads once its index is no longer raised: `751` for `75^1`.
    pub fn flattened(&self) -> String {
        self.0.replace('^', "")
    }

    pub fn has_index(&self) -> bool {
        self.0.contains('^')
    }

    /// The leading digits: 385 for `385^1`, 0 for `a`.
    pub fn base(&self) -> u32 {
        let digits = self.0.bytes().take_while(u8::is_ascii_digit).count();
        self.0[..digits].parse().unwrap_or(0)
    }

    pub fn ranks(&self) -> Vec<Rank> {
        let rank = |part: &str| {
            let letters = part.trim_start_matches(|it: char| it.is_ascii_digit());
            let place = |letter| "aąbcćdeęfghijklłmnńoópqrsśtuvwxyzźż".find(letter).unwrap_or(usize::MAX);
            (part[..part.len() - letters.len()].parse().unwrap_or(0), letters.chars().map(place).collect())
        };
        self.0.split('^').map(rank).collect()
    }

    /// Whether this can be the first of a list.
    pub fn is_first(&self) -> bool {
        matches!(self.as_str(), "1" | "a")
    }

    /// Whether this can stand right after `previous`, with no number left out.
    pub fn follows(&self, previous: &Self) -> bool {
        let (own, before) = (self.ranks(), previous.ranks());
        let Some(depth) = (0..own.len()).find(|&depth| before.get(depth) != Some(&own[depth])) else { return false };
        let ((digits, letters), (digits_before, letters_before)) =
            (&own[depth], before.get(depth).cloned().unwrap_or_default());
        let next_digits = digits.checked_sub(digits_before) == Some(1) && letters.is_empty();
        depth + 1 == own.len() && (next_digits || (*digits == digits_before && *letters > letters_before))
    }

    /// The numbers that the range from this one to `last` must hold: `5–7`, `3a–3c`, `392–393^2`.
    pub fn through(&self, last: &Self) -> Vec<Self> {
        const LONGEST_RANGE: u32 = 500;
        let mut numbers = vec![self.clone(), last.clone()];
        let mut count_up = |stem: &str, from: u32, to: u32| {
            let from = from.max(to.saturating_sub(LONGEST_RANGE)).max(1);
            numbers.extend((from..=to).map(|value| Self(format!("{stem}{value}"))));
        };
        count_up("", self.base(), last.base());
        if let Some((stem, index)) = last.0.split_once('^') {
            let stem = format!("{stem}^");
            let own_index = self.0.strip_prefix(&stem).unwrap_or_default();
            count_up(&stem, Self::new(own_index).base(), Self::new(index).base());
        }
        if let Some(stem) = last.0.strip_suffix(|it: char| it.is_ascii_lowercase()) {
            numbers.extend(('a'..='z').filter(|it| !"qvx".contains(*it)).map(|letter| Self(format!("{stem}{letter}"))));
        }
        numbers.retain(|number| number == self || number == last || (self..=last).contains(&number));
        numbers.sort();
        numbers.dedup();
        numbers
    }
}

impl Ord for Number {
    fn cmp(&self, other: &Self) -> Ordering {
        // The leading digits settle most comparisons, and need no ranks.
        let by_base = self.base().cmp(&other.base());
        by_base.then_with(|| self.ranks().cmp(&other.ranks())).then_with(|| self.0.cmp(&other.0))
    }
}

impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Number {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

/// The kinds of unit, outermost first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Level {
    Article,
    Paragraph,
    Section,
    Point,
    Letter,
    Tiret,
    DoubleTiret,
}

impl Level {
    const ALL: [Self; 7] =
        [Self::Article, Self::Paragraph, Self::Section, Self::Point, Self::Letter, Self::Tiret, Self::DoubleTiret];

    fn marker(self) -> &'static str {
        ["art.", "§", "ust.", "pkt", "lit.", "tiret", "podtiret"][self as usize]
    }

    /// Codes divide an article into § and other statutes into ust.; the two are one rank.
    pub fn rank(self) -> Self {
        if self == Self::Section { Self::Paragraph } else { self }
    }
}

/// An article, or a part of one. It prints and parses as `art. 17 ust. 1 pkt 2`.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Unit {
    /// Never empty, and the first is the article.
    steps: Vec<(Level, Number)>,
}

impl Unit {
    pub fn of_article(number: Number) -> Self {
        Self { steps: vec![(Level::Article, number)] }
    }

    /// The number of the article that this unit is, or lies in.
    pub fn article(&self) -> &Number {
        &self.steps[0].1
    }

    pub fn level(&self) -> Level {
        self.steps[self.steps.len() - 1].0
    }

    pub fn number(&self) -> &Number {
        &self.steps[self.steps.len() - 1].1
    }

    pub fn levels(&self) -> impl DoubleEndedIterator<Item = Level> {
        self.steps.iter().map(|(level, _)| *level)
    }

    /// This unit cut back to what lies above `level`, and then one step down to `number`.
    pub fn with(&self, level: Level, number: Number) -> Self {
        let mut steps: Vec<_> = self.steps.iter().filter(|(own, _)| own.rank() < level.rank()).cloned().collect();
        steps.push((level, number));
        Self { steps }
    }

    pub fn in_article(&self, number: Number) -> Self {
        let mut unit = self.clone();
        unit.steps[0].1 = number;
        unit
    }

    /// `art. 499 pkt 1` for `art. 499 § 1 pkt 1`: prints leave the label off a § 1 whose siblings are repealed.
    pub fn without_first_paragraph(&self) -> Option<Self> {
        let (level, number) = self.steps.get(1).filter(|_| self.steps.len() > 2)?;
        (level.rank() == Level::Paragraph && number.is_first())
            .then(|| Self { steps: [&self.steps[..1], &self.steps[2..]].concat() })
    }

    pub fn parent(&self) -> Option<Self> {
        (self.steps.len() > 1).then(|| Self { steps: self.steps[..self.steps.len() - 1].to_vec() })
    }

    /// Whether both name one provision. An article has either § or ust., so one may be written for the other.
    pub fn is_same(&self, other: &Self) -> bool {
        self.steps.len() == other.steps.len() && self.contains(other)
    }

    /// Whether `other` is this unit or lies within it.
    pub fn contains(&self, other: &Self) -> bool {
        self.steps.len() <= other.steps.len()
            && self
                .steps
                .iter()
                .zip(&other.steps)
                .all(|(own, theirs)| own.0.rank() == theirs.0.rank() && own.1 == theirs.1)
    }

    /// The label that stands before the unit's words in a statute: `§ 2.`, `3)`, `a)` or a dash.
    pub fn label(&self) -> String {
        let number = self.number();
        match self.level() {
            Level::Article => format!("Art. {number}."),
            Level::Paragraph => format!("§ {number}."),
            Level::Section => format!("{number}."),
            Level::Point | Level::Letter => format!("{number})"),
            Level::Tiret => "–".into(),
            Level::DoubleTiret => "– –".into(),
        }
    }
}

impl fmt::Display for Unit {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        for (index, (level, number)) in self.steps.iter().enumerate() {
            write!(formatter, "{}{} {number}", if index == 0 { "" } else { " " }, level.marker())?;
        }
        Ok(())
    }
}

/// Reads the one spelling that the tables use. Other spellings are the citation grammar's job.
impl FromStr for Unit {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let words: Vec<&str> = text.split(' ').collect();
        let step = |pair: &[&str]| {
            let level = Level::ALL.into_iter().find(|level| level.marker() == pair[0])?;
            Some((level, Number::new(pair.get(1).filter(|number| !number.is_empty())?)))
        };
        match words.chunks(2).map(step).collect::<Option<Vec<_>>>() {
            Some(steps) if steps[0].0 == Level::Article && steps.is_sorted_by(|a, b| a.0 < b.0) => Ok(Self { steps }),
            _ => Err(ParseError::new(text, "a unit such as `art. 385^1 § 2 pkt 3`")),
        }
    }
}

serde_as_text!(Unit);
