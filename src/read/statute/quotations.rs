//! Finds the wording of other acts that an amending article quotes, whose labels start no unit.

use rustc_hash::FxHashMap;

use crate::tables::problems::{Code, Problem};

/// Where the quotations that start at the beginning of a line end.
pub struct Quotations {
    /// For each line that starts with `„`, the line that has its `”`.
    closing_lines: FxHashMap<usize, usize>,
    /// In order, the lines that end as a command does: with `”` and a stop, a comma or a semicolon.
    command_ends: Vec<usize>,
}

/// The lines of one quotation.
#[derive(Debug, PartialEq)]
pub struct QuotedLines {
    /// The line after its last.
    pub end: usize,
    /// False if a quotation mark is missing, and it is only taken to end there.
    is_closed: bool,
}

impl QuotedLines {
    /// A warning if the quotation, which starts on `page`, is not closed.
    pub fn problem(&self, page: u32) -> Option<Problem> {
        let message = "`„` is never closed, and is taken to end with its command";
        (!self.is_closed).then(|| Problem::warning(Code::Bracket, message).on_page(page))
    }
}

impl Quotations {
    pub fn of<'a>(lines: impl Iterator<Item = &'a str>) -> Self {
        let mut quotations = Self { closing_lines: FxHashMap::default(), command_ends: Vec::new() };
        // For each quotation that is open, the line that it starts if it does start one.
        let mut open: Vec<Option<usize>> = Vec::new();
        for (index, text) in lines.enumerate() {
            for (offset, mark) in text.match_indices(['„', '”', '“']) {
                // `“` closes a Polish quotation by mistake, or opens an English one.
                let is_before_word = text[offset + mark.len()..].starts_with(char::is_alphanumeric);
                if mark == "„" || (mark == "“" && is_before_word) {
                    open.push((offset == 0).then_some(index));
                } else if let Some(Some(start)) = open.pop() {
                    quotations.closing_lines.insert(start, index);
                }
            }
            if text.strip_suffix([';', ',', '.']).is_some_and(|text| text.ends_with(['”', '“'])) {
                quotations.command_ends.push(index);
            }
        }
        quotations
    }

    /// The quotation that the `„` at the start of line `start` opens. `None` if nothing below can end it.
    pub fn starting_at(&self, start: usize) -> Option<QuotedLines> {
        if let Some(last) = self.closing_lines.get(&start) {
            return Some(QuotedLines { end: last + 1, is_closed: true });
        }
        let next_command_end = self.command_ends.partition_point(|&line| line < start);
        let last = self.command_ends.get(next_command_end)?;
        Some(QuotedLines { end: last + 1, is_closed: false })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn first_of(lines: &[&str]) -> Option<QuotedLines> {
        Quotations::of(lines.iter().copied()).starting_at(0)
    }

    #[test]
    fn a_quotation_runs_past_those_within_it() {
        let lines =
            ["„1) art. 2 otrzymuje brzmienie:", "„Art. 2. Smok lata.”;", "2) skreśla się “dragon”.“;", "2) dalej"];
        assert_eq!(first_of(&lines), Some(QuotedLines { end: 3, is_closed: true }));
    }

    #[test]
    fn a_quotation_that_lacks_a_mark_ends_with_its_command() {
        let lines = ["„1. Zwany dalej „smokiem lata.", "2. Smok śpi.”;", "2) dodaje się:", "„3. Gryf.”."];
        assert_eq!(first_of(&lines), Some(QuotedLines { end: 2, is_closed: false }));
        assert_eq!(first_of(&["„1. Smok lata.", "2. Smok śpi."]), None);
    }
}
