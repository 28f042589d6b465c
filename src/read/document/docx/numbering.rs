//! Word's automatic numbering, whose labels are not in the text.

use std::collections::HashMap;

use super::xml::Element;

const LEVELS: usize = 9;

pub struct Numbering<'a> {
    definitions: &'a Element,
    /// The latest value at each level. Lists that share an abstract definition count on together.
    counters: HashMap<&'a str, [Option<u32>; LEVELS]>,
    /// Each list and level that has had a paragraph, and so has used its start override.
    begun: Vec<(&'a str, usize)>,
}

impl<'a> Numbering<'a> {
    pub fn new(definitions: &'a Element) -> Self {
        Self { definitions, counters: HashMap::new(), begun: Vec::new() }
    }

    /// The label of the next paragraph in a list, or `None` if the list has no such level.
    pub fn next_label(&mut self, list_id: &'a str, level: usize) -> Option<String> {
        let list = self.definitions.child_with("num", "numId", list_id)?;
        let abstract_id = list.value(&["abstractNumId"])?;
        let shared = self.definitions.child_with("abstractNum", "abstractNumId", abstract_id)?;
        let overridden = |level: usize| list.child_with("lvlOverride", "ilvl", &level.to_string());
        let definition = |level: usize| {
            let own = overridden(level).and_then(|element| element.child("lvl"));
            own.or_else(|| shared.child_with("lvl", "ilvl", &level.to_string()))
        };
        let start = |level: usize| definition(level).and_then(|it| it.value(&["start"])?.parse().ok()).unwrap_or(0);

        let counters = self.counters.entry(abstract_id).or_default();
        let mut value = counters.get(level)?.map_or(start(level), |last| last.saturating_add(1));
        if !self.begun.contains(&(list_id, level)) {
            self.begun.push((list_id, level));
            value = overridden(level).and_then(|it| it.value(&["startOverride"])?.parse().ok()).unwrap_or(value);
        }
        counters[level] = Some(value);
        counters[level + 1..].fill(None);

        let mut label = definition(level)?.value(&["lvlText"])?.to_owned();
        for (shown, counter) in counters.iter().enumerate().take(level + 1) {
            let format = definition(shown).and_then(|it| it.value(&["numFmt"])).unwrap_or("decimal");
            label = label.replace(&format!("%{}", shown + 1), &numeral(counter.unwrap_or(start(shown)), format));
        }
        Some(label)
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

/// A to Z, then AA, BB and so on, up to Word's limit of thirty rounds.
fn letters(value: u32) -> String {
    let index = value.saturating_sub(1) % (26 * 30);
    char::from(b'A' + (index % 26) as u8).to_string().repeat(index as usize / 26 + 1)
}

fn roman(value: u32) -> String {
    let symbols = ["M", "CM", "D", "CD", "C", "XC", "L", "XL", "X", "IX", "V", "IV", "I"];
    let worths = [1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1];
    let (mut rest, mut numeral) = (value.min(3999) as usize, String::new());
    for (symbol, worth) in symbols.into_iter().zip(worths) {
        numeral += &symbol.repeat(rest / worth);
        rest %= worth;
    }
    numeral
}
