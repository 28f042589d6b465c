//! Numbers and outside text as they are shown to people.

use chrono::{DateTime, Utc};

/// `text` with nothing in it that a terminal would obey.
pub fn printable(text: &str) -> String {
    text.replace(|it: char| it.is_control() && it != '\n', "\u{fffd}")
}

/// As `printable`, and with no line break or tab, so that a name in it cannot pass for a line of our own.
pub fn one_line(text: &str) -> String {
    text.replace(|it: char| it.is_control() || matches!(it, '\u{2028}' | '\u{2029}'), "\u{fffd}")
}

/// A count with its English noun: `1 reply`, `2 replies`.
pub fn counted(count: usize, noun: &str) -> String {
    match (count, noun.strip_suffix("ly")) {
        (1, _) => format!("1 {noun}"),
        (_, Some(stem)) => format!("{count} {stem}lies"),
        (_, None) => format!("{count} {noun}s"),
    }
}

/// Rising numbers, with each unbroken run as a range: `3–150, 152`.
pub fn as_ranges(numbers: &[usize]) -> String {
    let runs = numbers.chunk_by(|before, after| *after == *before || *after == before + 1);
    let shown = |run: &[usize]| match (run[0], run[run.len() - 1]) {
        (first, last) if first == last => first.to_string(),
        (first, last) => format!("{first}–{last}"),
    };
    runs.map(shown).collect::<Vec<_>>().join(", ")
}

/// A moment, to the minute: `2099-09-26 14:05 UTC`.
pub fn minute_of(time: DateTime<Utc>) -> String {
    time.format("%Y-%m-%d %H:%M UTC").to_string()
}

/// A sum of money: `$12.34`, or for less than a dollar `$0.0123`.
pub fn dollars(amount: f64) -> String {
    let decimals = if amount < 1.0 { 4 } else { 2 };
    // An empty sum is negative zero, and adding zero drops its sign.
    format!("${:.decimals$}", amount + 0.0)
}
