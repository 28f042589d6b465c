//! The number of an article or of a part of one, and the order of such numbers.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

use crate::text::keywords::{ParseError, serde_as_text};

const POLISH_ALPHABET: &str = "aąbcćdeęfghijklłmnńoópqrsśtuvwxyzźż";
/// Statutes skip these when they letter their units.
const UNUSED_LETTERS: &str = "qvx";
/// A range is spelled out no further than this many numbers back from its end.
const LONGEST_RANGE: u32 = 500;

/// A unit's own number: `385^1`, `178a`, `18^3a`, or the `a` of `lit. a`.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Number(String);

/// What a number or its index is ordered by: its digits, and then its letters by their place in the Polish alphabet.
type Rank = (u32, Vec<usize>);

impl Number {
    pub fn new(text: &str) -> Self {
        Self(text.to_lowercase())
    }

    /// The number as text, with any index after `^`.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The number as it reads once its index has dropped to the line: `751` for `75^1`.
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

    /// The rank of the number proper, and then that of each index.
    pub fn ranks(&self) -> Vec<Rank> {
        self.0.split('^').map(rank_of).collect()
    }

    /// Whether this can be the first of a list.
    pub fn is_first(&self) -> bool {
        matches!(self.as_str(), "1" | "a")
    }

    /// Whether this can stand right after `previous`, with no number left out: `6`, `5a` and `5^1` all follow `5`.
    pub fn follows(&self, previous: &Self) -> bool {
        let ranks = self.ranks();
        let previous_ranks = previous.ranks();
        let first_difference = (0..ranks.len()).find(|&depth| previous_ranks.get(depth) != Some(&ranks[depth]));
        let Some(depth) = first_difference else { return false };

        let (digits, letters) = &ranks[depth];
        let (previous_digits, previous_letters) = previous_ranks.get(depth).cloned().unwrap_or_default();
        let has_next_digits = digits.checked_sub(previous_digits) == Some(1) && letters.is_empty();
        let has_later_letters = *digits == previous_digits && *letters > previous_letters;
        let differs_only_at_end = depth + 1 == ranks.len();
        differs_only_at_end && (has_next_digits || has_later_letters)
    }

    /// The numbers that the range from this one to `last` must hold, in order: `5–7`, `3a–3c`, `392–393^2`.
    pub fn through(&self, last: &Self) -> Vec<Self> {
        let mut numbers = vec![self.clone(), last.clone()];
        numbers.extend(counted_up("", self.base(), last.base()));
        if let Some((stem, last_index)) = last.0.split_once('^') {
            let stem = format!("{stem}^");
            let first_index = self.0.strip_prefix(&stem).unwrap_or_default();
            numbers.extend(counted_up(&stem, Self::new(first_index).base(), Self::new(last_index).base()));
        }
        if let Some(stem) = last.0.strip_suffix(|it: char| it.is_ascii_lowercase()) {
            let letters = ('a'..='z').filter(|letter| !UNUSED_LETTERS.contains(*letter));
            numbers.extend(letters.map(|letter| Self(format!("{stem}{letter}"))));
        }
        numbers.retain(|number| number == self || number == last || (self..=last).contains(&number));
        numbers.sort();
        numbers.dedup();
        numbers
    }
}

/// The rank of one part of a number, such as `178a`.
fn rank_of(part: &str) -> Rank {
    let letters = part.trim_start_matches(|it: char| it.is_ascii_digit());
    let digits = &part[..part.len() - letters.len()];
    let places = letters.chars().map(|letter| POLISH_ALPHABET.find(letter).unwrap_or(usize::MAX));
    (digits.parse().unwrap_or(0), places.collect())
}

/// `stem` followed by each value from `first` to `last`.
fn counted_up(stem: &str, first: u32, last: u32) -> impl Iterator<Item = Number> {
    let first = first.max(last.saturating_sub(LONGEST_RANGE)).max(1);
    (first..=last).map(move |value| Number(format!("{stem}{value}")))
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

impl FromStr for Number {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        Ok(Self::new(text))
    }
}

serde_as_text!(Number);

impl fmt::Display for Number {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn range(first: &str, last: &str) -> String {
        let numbers = Number::new(first).through(&Number::new(last));
        numbers.iter().map(Number::as_str).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn numbers_sort_as_a_statute_prints_them() {
        let in_order = ["9", "9^1", "9^2", "9^10", "9a", "9l", "9ł", "9m", "9za", "10"].map(Number::new);
        assert!(in_order.is_sorted_by(|a, b| a < b));
    }

    #[test]
    fn a_number_follows_another_only_if_none_is_left_out() {
        let follows = |number, previous| Number::new(number).follows(&Number::new(previous));
        for (number, previous) in [("6", "5"), ("5a", "5"), ("5^1", "5"), ("6", "5^3"), ("b", "a")] {
            assert!(follows(number, previous), "{number} after {previous}");
        }
        for (number, previous) in [("7", "5"), ("5", "5"), ("6a", "5"), ("6^1", "5"), ("5^2", "5"), ("4", "5")] {
            assert!(!follows(number, previous), "{number} after {previous}");
        }
    }

    #[test]
    fn a_range_counts_digits_indexes_and_letters() {
        assert_eq!(range("5", "7"), "5 6 7");
        assert_eq!(range("392", "393^2"), "392 393 393^1 393^2");
        assert_eq!(range("7^2", "7^4"), "7^2 7^3 7^4");
        assert_eq!(range("3p", "3s"), "3p 3r 3s");
    }

    #[test]
    fn a_huge_range_is_spelled_out_only_near_its_end() {
        let numbers = Number::new("1").through(&Number::new("900000"));
        assert_eq!(numbers.len(), 502);
        assert_eq!(numbers[1].as_str(), "899500");
    }
}
