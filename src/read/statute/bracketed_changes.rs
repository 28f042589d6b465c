//! Dates a unified text's `[old]` and `<new>` wording by the notes in its margin.

use super::body::StatuteBody;
use super::brackets;
use super::margin_notes::{self, ChangeNote};
use super::outline::Outline;
use super::period::{PAST, Period, PeriodEffect, UNDATED};
use super::position::Stretch;
use crate::tables::problems::{Code, Problem};

/// A change for which no note fits may still be meant by one that is within this many pages of it.
const NEARBY_NOTE_PAGES: u32 = 1;

pub fn periods(body: &StatuteBody, outline: &Outline, problems: &mut Vec<Problem>) -> Vec<Period> {
    let mut periods = brackets::pair(body, outline, problems);
    let notes = margin_notes::read(body, outline, &periods);
    let mut is_note_used = vec![false; notes.len()];
    for change in changes(&periods, body) {
        let line = change.stretch.start.line;
        let mut warn = |code, message: &str| problems.push(outline.locate(Problem::warning(code, message), line, body));
        let is_old_wording_alone = change.successor.is_none() && periods[change.first].effect == PeriodEffect::Ends;
        let day = if let Some(index) = margin_notes::best_for(&change.stretch, &notes, body, outline) {
            is_note_used[index] = true;
            let ChangeNote { day, gist, .. } = &notes[index];
            if day.is_none() {
                let message = format!("the note on `{gist}` gives no date; the earlier wording is kept in force");
                warn(Code::UndatedChange, &message);
            }
            day.unwrap_or(UNDATED)
        } else if is_old_wording_alone {
            // These are square brackets of the statute's own. They stay in the text, and the guards point them out.
            periods[change.first].stretch = Stretch::default();
            periods[change.first].brackets.clear();
            UNDATED
        } else if is_any_note_near(&notes, body.lines[line].page) {
            warn(Code::UndatedChange, "a change has no margin note; the earlier wording is kept in force");
            UNDATED
        } else {
            // The editors remove a note once its change is law, and now and then forget its brackets.
            warn(Code::Bracket, "new wording has no margin note, and is taken to be in force");
            PAST
        };
        periods[change.first].day = day;
        if let Some(successor) = change.successor {
            periods[successor].day = day;
        }
    }
    for (note, is_used) in notes.iter().zip(is_note_used) {
        // A change to a heading's title needs no period, as only the latest title is kept.
        if !is_used && !note.gist.contains("tytuł") {
            let message = format!("no bracketed text goes with the margin note `{}`", note.source.text);
            problems.push(Problem::warning(Code::StrayText, message).on_page(note.source.page));
        }
    }
    periods
}

fn is_any_note_near(notes: &[ChangeNote], page: u32) -> bool {
    notes.iter().any(|note| note.source.page.abs_diff(page) <= NEARBY_NOTE_PAGES)
}

/// An old wording with the new one right after it, or either alone. One note dates the whole of it.
struct BracketedChange {
    /// The index of its first period.
    first: usize,
    /// The index of the new wording's period, if the first is the old wording that it replaces.
    successor: Option<usize>,
    stretch: Stretch,
}

fn changes(periods: &[Period], body: &StatuteBody) -> Vec<BracketedChange> {
    let mut changes = Vec::new();
    let mut successors = Vec::new();
    for (first, period) in periods.iter().enumerate() {
        if period.stretch.is_empty() || successors.contains(&first) {
            continue;
        }
        let mut stretch = period.stretch.clone();
        let successor = successor_of(first, periods, body);
        if let Some(successor) = successor {
            successors.push(successor);
            stretch.end = periods[successor].stretch.end;
        }
        changes.push(BracketedChange { first, successor, stretch });
    }
    changes
}

/// The index of the new wording that follows the old one at `index`, with no words between them.
fn successor_of(index: usize, periods: &[Period], body: &StatuteBody) -> Option<usize> {
    let old = &periods[index];
    let next = (index + 1..periods.len()).find(|&next| periods[next].stretch.start >= old.stretch.end)?;
    let new = &periods[next];
    let is_replacement = old.effect == PeriodEffect::Ends && new.effect == PeriodEffect::Starts;
    if is_replacement && !has_words(body, old.stretch.end..new.stretch.start) { Some(next) } else { None }
}

fn has_words(body: &StatuteBody, Stretch { start, end }: Stretch) -> bool {
    (start.line..=end.line).any(|line| {
        let text = body.lines.get(line).map_or("", |line| &line.text);
        let from = if line == start.line { start.offset } else { 0 };
        let to = if line == end.line { end.offset } else { text.len() };
        text[from..to].contains(char::is_alphanumeric)
    })
}
