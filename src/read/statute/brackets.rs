//! Pairs up the brackets of a unified text's `[old]` and `<new>` wording.

use super::body::{CHANGE_BRACKETS, StatuteBody};
use super::outline::Outline;
use super::period::{Period, PeriodEffect, UNDATED};
use super::position::{Position, Stretch};
use crate::tables::problems::{Code, Problem};

/// A pair with other pairs inside it spans no more pages. A longer one is two misprints.
const MOST_PAGES_OF_OUTER_PAIR: u32 = 5;

/// Gives an undated period for each pair of brackets in the provisions, in order of position.
///
/// A bracket with no partner is a misprint. An opening one reaches to the end of its unit, and a closing one gets an
/// empty period, which only takes it out of the text.
pub fn pair(body: &StatuteBody, outline: &Outline, problems: &mut Vec<Problem>) -> Vec<Period> {
    let mut pairer = BracketPairer { body, outline, periods: Vec::new(), open: Vec::new(), unclosed: Vec::new() };
    let lines_of_act = outline.last_line_of_act().map_or(0, |last| last + 1);
    for (line, body_line) in body.lines[..lines_of_act].iter().enumerate() {
        for (offset, character) in body_line.text.match_indices(CHANGE_BRACKETS) {
            if is_comparison(&body_line.text, offset) {
                continue;
            }
            let effect = if matches!(character, "[" | "]") { PeriodEffect::Ends } else { PeriodEffect::Starts };
            let bracket = ChangeBracket { character, effect, position: Position { line, offset } };
            if matches!(character, "[" | "<") {
                pairer.open.push(bracket);
            } else {
                pairer.close(bracket, problems);
            }
        }
    }
    pairer.finish(problems)
}

/// Whether the bracket at `offset` stands between spaces in a formula, as in `K = 1, gdy D < 2`.
fn is_comparison(text: &str, offset: usize) -> bool {
    text[..offset].ends_with(' ') && text[offset + 1..].starts_with(' ') && text.contains('=')
}

struct ChangeBracket<'a> {
    character: &'a str,
    effect: PeriodEffect,
    position: Position,
}

struct BracketPairer<'a> {
    body: &'a StatuteBody,
    outline: &'a Outline,
    periods: Vec<Period>,
    /// The opening brackets that may yet be closed, with the innermost last.
    open: Vec<ChangeBracket<'a>>,
    /// The opening brackets that were still open when a pair around them closed.
    unclosed: Vec<ChangeBracket<'a>>,
}

impl BracketPairer<'_> {
    fn close(&mut self, closing: ChangeBracket, problems: &mut Vec<Problem>) {
        let end = closing.position;
        let is_partner = |opening: &ChangeBracket| {
            opening.effect == closing.effect && !self.is_too_wide_for_a_pair(opening.position, end)
        };
        let Some(partner) = self.open.iter().rposition(is_partner) else {
            self.warn(format!("`{}` closes nothing and is dropped", closing.character), end.line, problems);
            self.add_period(closing.effect, end..end, vec![end]);
            return;
        };
        self.unclosed.extend(self.open.drain(partner + 1..));
        let start = self.open.remove(partner).position;
        self.add_period(closing.effect, start..end.next_byte(), vec![start, end]);
    }

    fn is_too_wide_for_a_pair(&self, start: Position, end: Position) -> bool {
        let has_inner_pair = self.periods.last().is_some_and(|inner| inner.stretch.start > start);
        let lines = &self.body.lines;
        has_inner_pair && lines[end.line].page - lines[start.line].page > MOST_PAGES_OF_OUTER_PAIR
    }

    fn finish(mut self, problems: &mut Vec<Problem>) -> Vec<Period> {
        self.unclosed.append(&mut self.open);
        for ChangeBracket { character, effect, position: start } in std::mem::take(&mut self.unclosed) {
            let label_after = self.outline.labels(start.line).iter().find(|label| label.start > start.offset);
            let end = match label_after {
                Some(label) => self.outline.unit_end(start.line, label.level),
                None => self.outline.paragraph_end(start.line),
            };
            self.warn(
                format!("`{character}` is never closed, and is taken to end with its unit"),
                start.line,
                problems,
            );
            self.add_period(effect, start..end, vec![start]);
        }
        self.periods.sort_by_key(|period| period.stretch.start);
        self.periods
    }

    fn add_period(&mut self, effect: PeriodEffect, stretch: Stretch, brackets: Vec<Position>) {
        self.periods.push(Period { stretch, effect, day: UNDATED, brackets });
    }

    fn warn(&self, message: String, line: usize, problems: &mut Vec<Problem>) {
        problems.push(self.outline.locate(Problem::warning(Code::Bracket, message), line, self.body));
    }
}
