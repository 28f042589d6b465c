//! The periods, sums and shares that a Polish text states, in digits or in words.

use std::ops::Range;

use super::numerals::{cardinal, leading_cardinal, multiplier, ordinal};
use super::regex;
use super::words::lower_case;

/// A greater number before `roku` is a year of the calendar.
const LONGEST_PERIOD: f64 = 999.0;
/// Lesser ordinals, as in `pierwszego dnia`, state no period.
const LEAST_ORDINAL_PERIOD: u32 = 10;

/// What a quantity is counted in. Weeks and days are turned into hours, and years into months, as those are exact.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Measure {
    Hours,
    Months,
    Zloty,
    Euro,
    /// The units of a fine.
    DailyRates,
    /// A fraction or a percentage, with 1 for the whole.
    Share,
    Times,
}

impl Measure {
    pub fn is_period(self) -> bool {
        matches!(self, Self::Hours | Self::Months)
    }

    /// Whether one may be written by mistake for the other.
    pub fn is_like(self, other: Self) -> bool {
        self == other || (self.is_period() && other.is_period())
    }
}

/// A number with its measure, such as `dwóch tygodni` or `lat 5`.
#[derive(Debug, Clone, PartialEq)]
pub struct Quantity {
    pub amount: f64,
    pub measure: Measure,
    /// In bytes.
    pub span: Range<usize>,
}

impl Quantity {
    pub fn is_same(&self, other: &Self) -> bool {
        self.measure == other.measure && (self.amount - other.amount).abs() < 1e-6
    }
}

/// Each quantity in `text`, in order.
pub fn quantities(text: &str) -> Vec<Quantity> {
    let pattern = regex!(
        r"(?x) [0-9]{1,3} (?:[\x20.\u{a0}][0-9]{3})+ (?:,[0-9]{1,2})? (?-u:\b) | [0-9]+ (?:[/,^][0-9]+)*
          | \p{L}+ | [%§(),;:–-]"
    );
    let pieces = pattern.find_iter(text).map(|found| Piece { word: lower_case(found.as_str()), span: found.range() });
    let mut reader = QuantityReader { pieces: pieces.collect(), found: Vec::new() };
    let mut at = 0;
    while at < reader.pieces.len() {
        at = reader.read(at).unwrap_or(at + 1);
    }
    reader.found
}

/// A word in lower case, a number or a sign.
struct Piece {
    word: String,
    span: Range<usize>,
}

/// A measure, and how much of it one of the written unit is.
#[derive(Clone, Copy)]
struct Scale(Measure, f64);

/// Places are indexes of pieces. A method that reads something gives the place after it.
struct QuantityReader {
    pieces: Vec<Piece>,
    found: Vec<Quantity>,
}

impl QuantityReader {
    fn word(&self, at: usize) -> &str {
        self.pieces.get(at).map_or("", |piece| &piece.word)
    }

    fn word_before(&self, at: usize) -> &str {
        self.word(at.wrapping_sub(1))
    }

    fn note(&mut self, number: f64, Scale(measure, size): Scale, pieces: Range<usize>) -> Option<usize> {
        if measure.is_period() && number > LONGEST_PERIOD {
            return Some(pieces.end);
        }
        let span = self.pieces[pieces.start].span.start..self.pieces[pieces.end - 1].span.end;
        self.found.push(Quantity { amount: number * size, measure, span });
        Some(pieces.end)
    }

    fn read(&mut self, at: usize) -> Option<usize> {
        if let Some((share, end)) = self.fraction(at) {
            let scale = scale_of(self.word(end)).filter(|scale| scale.0.is_period() && self.word(at) == "pół");
            return match scale {
                Some(scale) => self.note(share, scale, at..end + 1),
                None => self.note(share, Scale(Measure::Share, 1.0), at..end),
            };
        }
        if let Some((number, end)) = self.number(at) {
            let is_label = matches!(self.word_before(at), "art" | "§" | "ust" | "pkt" | "poz" | "nr");
            return if is_label { Some(end) } else { self.read_after_number(number, at..end).or(Some(end)) };
        }
        if let Some((number, scale)) = compound(self.word(at)) {
            return self.note(number, scale, at..at + 1);
        }
        self.read_unit_first(at)
    }

    /// `14 dni`, `14-dniowy`, or the `3` of `od 3 do 5 lat`.
    fn read_after_number(&mut self, number: f64, pieces: Range<usize>) -> Option<usize> {
        let unit_at = self.after_asides(pieces.end);
        if let Some(scale) = scale_of(self.word(unit_at)) {
            return self.note(number, scale, pieces.start..unit_at + 1);
        }
        if !matches!(self.word(pieces.end), "do" | "-" | "–" | "lub" | "albo") {
            return None;
        }
        let (_, other_end) = self.number(pieces.end + 1)?;
        let scale = scale_of(self.word(other_end))?;
        self.note(number, scale, pieces)
    }

    /// `lat 5`, `od lat 2 do 12`, or a unit that stands for one of itself, as in `w ciągu roku` and `roczny termin`.
    fn read_unit_first(&mut self, at: usize) -> Option<usize> {
        let word = self.word(at);
        let scale = scale_of(word).filter(|scale| scale.0.is_period())?;
        if matches!(word, "lat" | "lata" | "miesięcy" | "tygodni" | "dni") {
            let (number, end) = self.number(at + 1)?;
            self.note(number, scale, at..end);
            let upper = self.number(end + 1).filter(|_| self.word(end) == "do");
            return match upper.filter(|(_, after)| scale_of(self.word(*after)).is_none()) {
                Some((number, after)) => self.note(number, scale, end + 1..after),
                None => Some(end),
            };
        }
        let (before, after) = (self.word_before(at), self.word(at + 1));
        let is_one = if regex!(r"^(?:roczn|miesięczn|tygodniow)").is_match(word) {
            [before, after].iter().any(|word| word.starts_with("termin") || word.starts_with("przedawn"))
        } else {
            let counts = regex!(
                r"^(?:(?:prze)?ciągu|termin\w*|upływ\w*|do|od|po|na|przez|niż|wynos\w+|to|okres\w*|najmniej|(?:nie)?przekr\w+|ma|masz|mają|tylko|\))$"
            );
            regex!(r"^(?:rok|roku|miesiąca?|miesiącu|tydzień|tygodni[au]|dob[yę])$").is_match(word)
                && counts.is_match(before)
                && !(after == "," && self.word(at + 3) == "którym")
                && !regex!(r"^(?:[0-9]{4}|kalendarz|obrot|podatk|szkoln|następ|poprzed|bieżąc)").is_match(after)
        };
        if is_one { self.note(1.0, scale, at..at + 1) } else { None }
    }

    /// Steps over what may stand between a number and its unit: `14 (czternastu) dni`, `14-tu dni`, `3 pełne lata`.
    fn after_asides(&self, mut at: usize) -> usize {
        if self.word(at) == "("
            && let Some((_, end)) = self.number(at + 1)
        {
            at = end + usize::from(self.word(end) == ")");
        }
        for aside in [regex!(r"^[–-]$"), regex!(r"^(?:[cm]i[ou]|t?[ou]|e?ch|pełn\w+|kolejn\w+|ostatni\w+)$")] {
            at += usize::from(aside.is_match(self.word(at)));
        }
        at
    }

    fn fraction(&self, at: usize) -> Option<(f64, usize)> {
        let word = self.word(at);
        if matches!(word, "pół" | "połowa" | "połowy" | "połowę" | "połowie" | "połową") {
            return Some((0.5, at + 1));
        }
        let (above, below, end) = match word.split_once('/') {
            Some((above, below)) if above.len() == 1 => (above.parse().ok()?, below.parse().ok()?, at + 1),
            _ => (cardinal(word)?, ordinal(self.word(at + 1))?, at + 2),
        };
        (above < below).then(|| (f64::from(above) / f64::from(below), end))
    }

    /// A number in digits, in words, or in both as `50 tysięcy` is.
    fn number(&self, start: usize) -> Option<(f64, usize)> {
        let first = self.word(start);
        let mut at = start;
        let (mut total, mut group) = (0.0, 0.0);
        if first.starts_with(|it: char| it.is_ascii_digit()) {
            group = first.replace([' ', '.', '\u{a0}'], "").replace(',', ".").parse().ok()?;
            at += 1;
        } else if matches!(first, "półtora" | "półtorej") {
            return Some((1.5, start + 1));
        }
        // Each word of a number is less than the one before it.
        let mut ceiling = if at > start { 0 } else { u32::MAX };
        loop {
            let word = self.word(at);
            let as_ordinal = || ordinal(word).filter(|value| *value >= LEAST_ORDINAL_PERIOD || at > start);
            if let Some(value) = cardinal(word).or_else(as_ordinal).filter(|value| *value < ceiling) {
                group += f64::from(value);
                ceiling = value;
            } else if let Some(factor) = multiplier(word).filter(|_| group > 0.0 || at == start) {
                total += if at == start { 1.0 } else { group } * f64::from(factor);
                (group, ceiling) = (0.0, factor);
            } else {
                return (at > start).then_some((total + group, at));
            }
            at += 1;
        }
    }
}

/// `czternastodniowy`, `półroczny` or `trzykrotność`.
fn compound(word: &str) -> Option<(f64, Scale)> {
    let (number, rest) = match word.strip_prefix("pół") {
        Some(rest) => (0.5, rest),
        None => leading_cardinal(word).map(|(number, rest)| (f64::from(number), rest))?,
    };
    Some((number, scale_of(rest)?))
}

fn scale_of(word: &str) -> Option<Scale> {
    let starts = |stems: &[&str]| stems.iter().any(|stem| word.starts_with(stem));
    let scale = match word {
        "dzień" | "dnia" | "dniu" | "doba" | "doby" | "dobę" | "dób" => Scale(Measure::Hours, 24.0),
        "rok" | "roku" | "rokiem" | "lat" | "lata" | "latach" | "latami" | "latom" => Scale(Measure::Months, 12.0),
        "zł" | "pln" | "złotych" | "złote" | "złotego" | "złoty" => Scale(Measure::Zloty, 1.0),
        "euro" | "eur" => Scale(Measure::Euro, 1.0),
        "stawek" | "stawki" => Scale(Measure::DailyRates, 1.0),
        "%" | "proc" | "procent" => Scale(Measure::Share, 0.01),
        _ if starts(&["promil"]) => Scale(Measure::Share, 0.001),
        _ if starts(&["godzin"]) => Scale(Measure::Hours, 1.0),
        _ if starts(&["dni"]) => Scale(Measure::Hours, 24.0),
        _ if starts(&["tydzień", "tygodni"]) => Scale(Measure::Hours, 7.0 * 24.0),
        _ if starts(&["miesiąc", "miesięc"]) => Scale(Measure::Months, 1.0),
        _ if starts(&["letn", "roczn"]) => Scale(Measure::Months, 12.0),
        _ if starts(&["krotn"]) => Scale(Measure::Times, 1.0),
        _ => return None,
    };
    Some(scale)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Vec<(f64, Measure)> {
        quantities(text).into_iter().map(|quantity| (quantity.amount, quantity.measure)).collect()
    }

    #[test]
    fn one_period_has_many_spellings() {
        for text in ["14 dni", "dwóch tygodni", "14-tu dni", "14 (czternastu) dni", "czternastodniowy", "14-dniowy"] {
            assert_eq!(read(text), [(336.0, Measure::Hours)], "{text}");
        }
        for text in ["w ciągu roku", "roczny termin", "12 miesięcy", "jednego roku", "do roku", "2) rok"] {
            assert_eq!(read(text), [(12.0, Measure::Months)], "{text}");
        }
        assert_eq!(read("pół roku"), read("sześciomiesięczny"));
        assert_eq!(read("dwudziestego piątego roku życia"), read("lat dwadzieścia pięć"));
    }

    #[test]
    fn both_ends_of_a_range_are_read() {
        for text in ["od 2 do 12 lat", "od lat 2 do 12", "2–12 lat", "od 24 miesięcy do lat 12"] {
            assert_eq!(read(text), [(24.0, Measure::Months), (144.0, Measure::Months)], "{text}");
        }
    }

    #[test]
    fn sums_and_shares_are_read() {
        for text in ["75 000 zł", "75.000,00 złotych", "75 tys. zł", "siedemdziesięciu pięciu tysięcy złotych"] {
            assert_eq!(read(text), [(75_000.0, Measure::Zloty)], "{text}");
        }
        assert_eq!(read("połowa, 50% albo trzy czwarte"), [0.5, 0.5, 0.75].map(|share| (share, Measure::Share)));
    }

    #[test]
    fn dates_and_labels_are_no_quantities() {
        for text in [
            "z dnia 5 maja 2010 roku",
            "od dnia doręczenia",
            "do roku 2020",
            "od miesiąca, w którym",
            "w § 2 dni wolne",
            "I C 12/20",
        ] {
            assert_eq!(read(text), [], "{text}");
        }
    }
}
