//! Word's automatic numbering, whose labels are not in the text.

use std::collections::HashMap;

use super::xml::XmlElement;

const LIST_LEVELS: usize = 9;
const ALPHABET_LETTERS: u32 = 26;
/// Word goes through the alphabet this many times, and then starts again from A.
const ALPHABET_ROUNDS: u32 = 30;
const LARGEST_ROMAN_NUMBER: u32 = 3999;

pub struct ListNumbering<'a> {
    /// The root of `word/numbering.xml`.
    definitions: &'a XmlElement,
    /// The latest value at each level, by the id of an abstract definition. Lists that share one count on together.
    counters: HashMap<&'a str, [Option<u32>; LIST_LEVELS]>,
    /// Each list and level that has had a paragraph, and so has used its start override.
    begun: Vec<(&'a str, usize)>,
}

impl<'a> ListNumbering<'a> {
    pub fn new(definitions: &'a XmlElement) -> Self {
        Self { definitions, counters: HashMap::new(), begun: Vec::new() }
    }

    /// The label of the next paragraph in a list, or `None` if the list has no such level.
    pub fn next_label(&mut self, list_id: &'a str, level: usize) -> Option<String> {
        let own = self.definitions.child_with("num", "numId", list_id)?;
        let abstract_id = own.value(&["abstractNumId"])?;
        let shared = self.definitions.child_with("abstractNum", "abstractNumId", abstract_id)?;
        let list = ListDefinition { own, shared };

        let counters = self.counters.entry(abstract_id).or_default();
        let mut value = match counters.get(level)? {
            Some(latest) => latest.saturating_add(1),
            None => list.start(level),
        };
        if !self.begun.contains(&(list_id, level)) {
            self.begun.push((list_id, level));
            value = list.start_override(level).unwrap_or(value);
        }
        counters[level] = Some(value);
        counters[level + 1..].fill(None);

        // In a pattern such as `%1.%2)`, each `%n` stands for the value at the nth level.
        let mut label = list.level(level)?.value(&["lvlText"])?.to_owned();
        for (shown_level, counter) in counters[..=level].iter().enumerate() {
            let shown_value = counter.unwrap_or_else(|| list.start(shown_level));
            let numeral = numeral(shown_value, list.number_format(shown_level));
            label = label.replace(&format!("%{}", shown_level + 1), &numeral);
        }
        Some(label)
    }
}

/// A list's own definition, which may override some levels of the abstract one that it shares with others.
struct ListDefinition<'a> {
    own: &'a XmlElement,
    shared: &'a XmlElement,
}

impl ListDefinition<'_> {
    fn level_override(&self, level: usize) -> Option<&XmlElement> {
        self.own.child_with("lvlOverride", "ilvl", &level.to_string())
    }

    fn level(&self, level: usize) -> Option<&XmlElement> {
        let overriding = self.level_override(level).and_then(|element| element.child("lvl"));
        overriding.or_else(|| self.shared.child_with("lvl", "ilvl", &level.to_string()))
    }

    fn start(&self, level: usize) -> u32 {
        let start = self.level(level).and_then(|element| element.value(&["start"]));
        start.and_then(|start| start.parse().ok()).unwrap_or(0)
    }

    fn start_override(&self, level: usize) -> Option<u32> {
        self.level_override(level)?.value(&["startOverride"])?.parse().ok()
    }

    fn number_format(&self, level: usize) -> &str {
        self.level(level).and_then(|element| element.value(&["numFmt"])).unwrap_or("decimal")
    }
}

fn numeral(value: u32, format: &str) -> String {
    match format {
        "upperLetter" => letters(value),
        "lowerLetter" => letters(value).to_lowercase(),
        "upperRoman" => roman(value),
        "lowerRoman" => roman(value).to_lowercase(),
        "none" => String::new(),
        _ => value.to_string(),
    }
}

/// Counts from A to Z, and then AA, BB and so on.
fn letters(value: u32) -> String {
    let index = value.saturating_sub(1) % (ALPHABET_LETTERS * ALPHABET_ROUNDS);
    let letter = char::from(b'A' + (index % ALPHABET_LETTERS) as u8);
    let round = index / ALPHABET_LETTERS + 1;
    letter.to_string().repeat(round as usize)
}

fn roman(value: u32) -> String {
    let symbols = ["M", "CM", "D", "CD", "C", "XC", "L", "XL", "X", "IX", "V", "IV", "I"];
    let worths = [1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1];
    let mut rest = value.min(LARGEST_ROMAN_NUMBER) as usize;
    let mut numeral = String::new();
    for (symbol, worth) in symbols.into_iter().zip(worths) {
        numeral += &symbol.repeat(rest / worth);
        rest %= worth;
    }
    numeral
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numerals_are_written_as_word_writes_them() {
        assert_eq!(numeral(3, "upperLetter"), "C");
        assert_eq!(numeral(28, "lowerLetter"), "bb");
        assert_eq!(numeral(149, "upperRoman"), "CXLIX");
        assert_eq!(numeral(7, "decimal"), "7");
    }
}
