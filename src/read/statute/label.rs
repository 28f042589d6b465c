//! The label that a line may start with, such as `Art. 5.`, `§ 2.` or `a)`, judged by its characters alone.

use regex::{Captures, Regex};

use super::body::CHANGE_BRACKETS_AND_SPACE;
use crate::law::unit::{Number, UnitLevel};
use crate::text::regex;

#[derive(Debug, Clone)]
pub struct UnitLabel {
    pub level: UnitLevel,
    /// A range such as `Art. 164–179.` has several numbers. A dash has none, as it is numbered by its place.
    pub numbers: Vec<Number>,
    /// The byte of the line at which the label starts, after any `[` or `<`.
    pub start: usize,
    pub end: usize,
}

impl UnitLabel {
    /// The label that `line` starts with.
    pub fn starting(line: &str) -> Option<Self> {
        Self::at(line, 0)
    }

    /// The label at byte `from` of `line`.
    pub fn at(line: &str, from: usize) -> Option<Self> {
        let rest = line[from..].trim_start_matches(CHANGE_BRACKETS_AND_SPACE);
        if !may_start_with_label(rest) {
            return None;
        }
        let found = label_pattern().captures(rest)?;
        let level = level_of(&found)?;
        let start = line.len() - rest.len();
        Some(Self { level, numbers: numbers_of(&found), start, end: start + found["label"].len() })
    }

    pub fn is_dash(&self) -> bool {
        self.level >= UnitLevel::Tiret
    }
}

/// A quick test that spares most lines the pattern.
fn may_start_with_label(text: &str) -> bool {
    let mut first_two_words = text.split(' ').take(2);
    text.starts_with(['–', '−', '-', '§', 'A']) || first_two_words.any(|word| word.contains(['.', ')']))
}

/// A label is a number with a stop or a bracket, a letter with a bracket, or one or two dashes.
fn label_pattern() -> &'static Regex {
    const NUMBER: &str = r"[0-9]{1,4}(?:\x20?[a-zł]{1,5})??(?:\^[0-9]{1,3}[a-z]{0,3})?";
    regex!(format!(
        r"(?x) ^(?<label> (?<marker>Art\.?|§)? \x20? (?<first>{NUMBER}) (?: [–-] (?<last>{NUMBER}) )? (?<stop>[.)])
          | (?<letter>[a-zł]{{1,3}}(?:\^[0-9]{{1,2}})?) (?: [–-] (?<last_letter>[a-zł]{{1,2}}) )? \)
          | (?<dashes>[–−-](?:\x20?[–−])?) ) (?: [\x20\]>] | $ | (?<glued>[\p{{L}}§(„]) )",
    ))
}

/// `None` for what only looks like a label: `§ 3)`, or a dash that is glued to a word.
fn level_of(found: &Captures) -> Option<UnitLevel> {
    let group = |name| found.name(name).map(|group| group.as_str());
    match (group("marker"), group("stop"), group("dashes")) {
        (Some("§"), Some("."), _) => Some(UnitLevel::Paragraph),
        (Some(_), Some("."), _) => Some(UnitLevel::Article),
        (Some(_), _, _) => None,
        (None, Some("."), _) => Some(UnitLevel::Section),
        (None, Some(_), _) => Some(UnitLevel::Point),
        (None, None, None) => Some(UnitLevel::Letter),
        (None, None, Some(_)) if group("glued").is_some() => None,
        (None, None, Some(dashes)) if dashes.chars().count() == 1 => Some(UnitLevel::Tiret),
        (None, None, Some(_)) => Some(UnitLevel::DoubleTiret),
    }
}

fn numbers_of(found: &Captures) -> Vec<Number> {
    let first = found.name("first").or(found.name("letter"));
    let last = found.name("last").or(found.name("last_letter"));
    let number = |printed: regex::Match| Number::new(&printed.as_str().replace(' ', ""));
    match (first, last) {
        (Some(first), Some(last)) => number(first).through(&number(last)),
        (Some(only), None) => vec![number(only)],
        (None, _) => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_characters_of_a_label_give_its_level() {
        for (line, level) in [
            ("Art. 75^1. Kto", Some(UnitLevel::Article)),
            ("§ 2. Kto", Some(UnitLevel::Paragraph)),
            ("2a. Kto", Some(UnitLevel::Section)),
            ("3) kto", Some(UnitLevel::Point)),
            ("b) kto", Some(UnitLevel::Letter)),
            ("– kto", Some(UnitLevel::Tiret)),
            ("– – kto", Some(UnitLevel::DoubleTiret)),
            ("§ 3) stosuje się", None),
            ("-prawny", None),
            ("Akt notarialny", None),
        ] {
            assert_eq!(UnitLabel::starting(line).map(|label| label.level), level, "{line}");
        }
    }

    #[test]
    fn a_range_has_every_number_and_a_label_leaves_out_the_bracket_before_it() {
        let line = "[Art. 7–9. (uchylone)]";
        let label = UnitLabel::starting(line).unwrap();
        assert_eq!(label.numbers, ["7", "8", "9"].map(Number::new));
        assert_eq!(&line[label.start..label.end], "Art. 7–9.");
    }
}
