//! The parts of an article that are named before it: the `§ 2` of `§ 2 art. 369 k.p.c.`

use super::scanner::Scanner;
use crate::law::unit::{Number, Unit, UnitLevel};
use crate::text::regex;

/// The steps are sought within this many bytes before the article.
const STEPS_BYTES: usize = 60;

pub struct LeadingSteps {
    /// How many bytes they take, up to the article.
    pub length: usize,
    /// The steps of each unit that is named, outermost first.
    units: Vec<Vec<(UnitLevel, Number)>>,
}

impl LeadingSteps {
    /// The steps that `before` ends with, in either order: `§ 1 pkt 2`, `pkt 2 § 1` or `§ 1 i 2`.
    pub fn at_end(before: &str) -> Option<Self> {
        let near = &before[before.ceil_char_boundary(before.len().saturating_sub(STEPS_BYTES))..];
        if !near.contains(|it: char| it.is_ascii_digit()) {
            return None;
        }
        let steps = regex!(
            r"(?x) (?: (?: § | (?-u:\b)(?i: ust(?:ęp[a-z]{0,2})? | paragraf[a-z]{0,2} | pkt | punk(?:t[a-z]{0,2}|cie) ) ) \.? \x20?
                       [0-9]{1,2}[a-z]?(?:\^[0-9]|[¹²³])? (?: (?:,|\x20i|\x20oraz) \x20 (?:§\x20?)? [0-9]{1,2} )* \x20 )+
                   (?:tego(?:ż|\x20samego)?\x20)? $"
        );
        let words = steps.find(near)?.as_str();
        let mut scanner = Scanner::new(words);
        let mut units = vec![Vec::new()];
        while let Some((level, number)) = scanner.attempt(Scanner::marked_number) {
            let mut numbers = vec![number];
            while scanner.skip(regex!(r"^(?:,| i| oraz) §?")) {
                numbers.push(scanner.number(level)?);
            }
            let with_each = |steps: &Vec<_>| {
                numbers.iter().map(|it| [steps, &[(level, it.clone())][..]].concat()).collect::<Vec<_>>()
            };
            units = units.iter().flat_map(with_each).collect();
            if units[0].iter().filter(|(other, _)| other.rank() == level.rank()).count() > 1 {
                return None;
            }
        }
        for steps in &mut units {
            steps.sort();
        }
        Some(Self { length: words.len(), units })
    }

    /// The units that the steps name within `outer`, or `None` if it already goes as deep as they start.
    pub fn within(&self, outer: &Unit) -> Option<Vec<Unit>> {
        let (outermost, _) = self.units.first()?.first()?;
        if outermost.rank() <= outer.level().rank() {
            return None;
        }
        let unit_of = |steps: &Vec<(UnitLevel, Number)>| {
            steps.iter().fold(outer.clone(), |unit, (level, number)| unit.with(*level, number.clone()))
        };
        Some(self.units.iter().map(unit_of).collect())
    }
}
