//! The divisions of an act above the article, such as `DZIAŁ IVa` or `Księga druga`.

use crate::text::numerals::ordinal;
use crate::text::regex;

/// How the name of each kind of division starts in any grammatical case, from the largest kind to the smallest.
const KINDS: [&[&str]; 6] =
    [&["częś"], &["księg", "księdze"], &["tytu"], &["dział", "dzial"], &["rozdzia"], &["oddzia"]];
/// What stands between the headings of a place.
const PLACE_SEPARATOR: &str = " / ";

/// A division by its kind and number, however those are spelled.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Division {
    /// It grows as the divisions get smaller.
    pub rank: usize,
    /// In figures, with any letters and index: `4a` for `IVa`.
    pub number: String,
}

impl Division {
    /// The rank of a word such as `rozdziale`.
    pub fn rank_of(word: &str) -> Option<usize> {
        let word = word.to_lowercase();
        let is_form_of = |start: &&str| word.strip_prefix(start).is_some_and(|ending| ending.chars().count() <= 3);
        KINDS.iter().position(|starts| starts.iter().any(is_form_of))
    }

    /// The number that `word` spells: `3a`, `XIIb`, `drugiej`, or a part's name such as `ogólna`.
    pub fn number_of(word: &str) -> Option<String> {
        let word = word.trim_end_matches('.');
        if word.starts_with(|it: char| it.is_ascii_digit()) {
            return Some(word.to_lowercase());
        }
        let lower_case = word.to_lowercase();
        if let Some(number) = ordinal(&lower_case) {
            return Some(number.to_string());
        }
        if let Some(name) = regex!("^(?:ogóln|szczególn|wojskow)").find(&lower_case) {
            return Some(name.as_str().to_owned());
        }
        let roman = regex!(r"^([IVXL]+)([a-zA-H]{0,2}(?:\^[0-9]+)?)$").captures(word)?;
        Some(format!("{}{}", roman_value(&roman[1]), roman[2].to_lowercase()))
    }

    /// The division that a heading starts.
    pub fn of_heading(heading: &str) -> Option<Self> {
        let mut words = heading.split(' ');
        Some(Self { rank: Self::rank_of(words.next()?)?, number: Self::number_of(words.next()?)? })
    }
}

fn roman_value(numeral: &str) -> i32 {
    let value_of = |digit| match digit {
        'I' => 1,
        'V' => 5,
        'X' => 10,
        _ => 50,
    };
    let digits: Vec<i32> = numeral.chars().map(value_of).collect();
    let is_subtracted = |position: usize| digits.get(position + 1).is_some_and(|&next| next > digits[position]);
    (0..digits.len()).map(|position| if is_subtracted(position) { -digits[position] } else { digits[position] }).sum()
}

/// The headings of `place` down to the last of `divisions`, if it lies within all of them.
pub fn place_within(place: &str, divisions: &[Division]) -> Option<String> {
    let headings: Vec<&str> = place.split(PLACE_SEPARATOR).collect();
    let mut depth = 0;
    for division in divisions {
        let position = headings.iter().position(|heading| Division::of_heading(heading).as_ref() == Some(division))?;
        depth = depth.max(position + 1);
    }
    Some(headings[..depth].join(PLACE_SEPARATOR))
}

/// The place that follows `place` once `headings` have started their divisions.
pub fn place_after(place: Option<&str>, headings: &[String]) -> Option<String> {
    let rank_of = |heading: &str| Division::of_heading(heading).map_or(KINDS.len(), |division| division.rank);
    let mut open: Vec<&str> = place.into_iter().flat_map(|place| place.split(PLACE_SEPARATOR)).collect();
    for heading in headings {
        open.retain(|outer| rank_of(outer) < rank_of(heading));
        open.push(heading);
    }
    (!open.is_empty()).then(|| open.join(PLACE_SEPARATOR))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_division_is_the_same_in_any_spelling() {
        assert_eq!(Division::of_heading("DZIAŁ XIVa Smoki"), Division::of_heading("dziale 14a"));
        assert_eq!(Division::of_heading("KSIĘGA DRUGA"), Division::of_heading("księdze II"));
        assert_eq!(Division::of_heading("Tytuł wykonawczy"), None);
    }

    #[test]
    fn a_heading_ends_the_divisions_of_its_rank_and_below() {
        let place = "DZIAŁ I Gady / Rozdział 1 Smoki / Oddział 2 Jaja";
        let after = place_after(Some(place), &["Rozdział 1a Węże".to_owned()]);
        assert_eq!(after.unwrap(), "DZIAŁ I Gady / Rozdział 1a Węże");
        let chapter = Division::of_heading("rozdział I").unwrap();
        assert_eq!(place_within(place, &[chapter]).unwrap(), "DZIAŁ I Gady / Rozdział 1 Smoki");
    }
}
