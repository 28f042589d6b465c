//! The label that a line may start with, judged by its characters alone.

use crate::law::unit::{Level, Number};
use crate::text::regex;

#[derive(Debug, Clone)]
pub struct Label {
    pub level: Level,
    /// More than one for a range such as `Art. 164–179.`; none for a dash, which is numbered by its place.
    pub numbers: Vec<Number>,
    /// The label's bytes in the line, without the `[` or `<` before it.
    pub start: usize,
    pub end: usize,
}

impl Label {
    /// The label at byte `from` of `line`.
    pub fn at(line: &str, from: usize) -> Option<Self> {
        let rest = line[from..].trim_start_matches(['[', ']', '<', '>', ' ']);
        let start = line.len() - rest.len();
        let first_words = rest.splitn(3, ' ').take(2);
        if !rest.starts_with(['–', '−', '-', '§', 'A'])
            && !first_words.into_iter().any(|word| word.contains(['.', ')']))
        {
            return None;
        }
        const NUMBER: &str = r"[0-9]{1,4}(?:\x20?[a-zł]{1,5})??(?:\^[0-9]{1,3}[a-z]{0,3})?";
        let found = regex!(format!(
            r"(?x) ^(?<label> (?<marker>Art\.?|§)? \x20? (?<first>{NUMBER}) (?: [–-] (?<last>{NUMBER}) )? (?<stop>[.)])
              | (?<letter>[a-zł]{{1,3}}(?:\^[0-9]{{1,2}})?) (?: [–-] (?<last_letter>[a-zł]{{1,2}}) )? \)
              | (?<dashes>[–−-](?:\x20?[–−])?) ) (?: [\x20\]>] | $ | (?<glued>[\p{{L}}§(„]) )",
        ))
        .captures(rest)?;
        let text = |name| found.name(name).map(|it| it.as_str());
        let level = match (text("marker"), text("stop"), text("dashes")) {
            (Some("§"), Some("."), _) => Level::Paragraph,
            (Some(_), Some("."), _) => Level::Article,
            (Some(_), _, _) => return None,
            (None, Some("."), _) => Level::Section,
            (None, Some(_), _) => Level::Point,
            (None, None, None) => Level::Letter,
            (None, None, Some(_)) if text("glued").is_some() => return None,
            (None, None, Some(dashes)) if dashes.chars().count() == 1 => Level::Tiret,
            (None, None, Some(_)) => Level::DoubleTiret,
        };
        let number = |digits, letters| text(digits).or(text(letters)).map(|it| Number::new(&it.replace(' ', "")));
        let numbers = match (number("first", "letter"), number("last", "last_letter")) {
            (Some(first), Some(last)) => first.through(&last),
            (first, _) => first.into_iter().collect(),
        };
        Some(Self { level, numbers, start, end: start + found["label"].len() })
    }

    pub fn is_dash(&self) -> bool {
        self.level >= Level::Tiret
    }
}
