//! Tells the footnotes of a printed page from its body, and finds their marks. An em is the size of the type.

use std::ops::Range;

use crate::read::document::{DocumentLine, DocumentPage};
use crate::text::regex;

/// Small type is more than this many points smaller than the body's.
const SIZE_TOLERANCE: f32 = 0.4;
/// The lines of one block of small type are no further apart than this.
const WIDEST_LEADING_EMS: f32 = 1.6;
/// A note's number is at most this far above the last, as the start of one between them may have been missed.
const LONGEST_STEP: i32 = 3;
/// The word before a mark is sought within this many bytes.
const LEAD_BYTES: usize = 24;

pub struct Footnote {
    /// A number or stars. It is empty for lines that are drawn before the first mark.
    pub mark: String,
    /// The first is without the mark.
    pub lines: Vec<String>,
}

/// What stands under the body of a page.
#[derive(Default)]
pub struct PageFoot {
    /// The rest of the last note of the page before.
    pub carried_over: Vec<String>,
    pub notes: Vec<Footnote>,
}

/// How the page before ended.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum EarlierNote {
    None,
    /// It ends in a full stop, though more of it may follow.
    Closed,
    Unfinished,
}

/// Removes the footnotes from `page`, which has lost its running heads.
pub fn take(page: &mut DocumentPage, body_size: f32, earlier: EarlierNote) -> PageFoot {
    let mut from_top: Vec<&DocumentLine> = page.lines.iter().collect();
    from_top.sort_by(|a, b| a.baseline.total_cmp(&b.baseline));
    let is_small = |line: &DocumentLine| line.words_size <= body_size - SIZE_TOLERANCE;
    let small_from = from_top.iter().rposition(|line| !is_small(line)).map_or(0, |at| at + 1);
    let mut above = String::new();
    let mut first_note = from_top.len();
    for (index, line) in from_top.iter().enumerate() {
        let is_low = line.baseline > page.height / 2.0;
        let is_set_apart = is_low && (index == small_from || !follows_closely(&from_top, index));
        if opens_notes(line, index >= small_from, is_set_apart, &above) {
            first_note = index;
            break;
        }
        above += &text_with_marks(line);
        above.push('\n');
    }
    let has_notes = first_note < from_top.len();
    let may_carry_over = earlier == EarlierNote::Unfinished || (earlier == EarlierNote::Closed && has_notes);
    let carried_from = if may_carry_over { start_of_block(&from_top, small_from, first_note) } else { first_note };
    let Some(top) = from_top.get(carried_from) else { return PageFoot::default() };

    // Larger type beside or under small notes is another column's body, or a letterhead's foot.
    let (top_baseline, are_notes_small) = (top.baseline, is_small(top));
    let is_in_foot = |line: &DocumentLine| line.baseline >= top_baseline && (is_small(line) || !are_notes_small);
    let notes_top = from_top.get(first_note).map_or(f32::MAX, |line| line.baseline);
    let (foot, body): (Vec<_>, Vec<_>) = std::mem::take(&mut page.lines).into_iter().partition(is_in_foot);
    page.lines = body;
    let (carried_over, notes): (Vec<_>, Vec<_>) = foot.iter().partition(|line| line.baseline < notes_top);
    PageFoot { carried_over: carried_over.iter().map(|line| line.text()).collect(), notes: notes_in(&notes, &above) }
}

/// Whether `line` is the page's first footnote. It `is_small` if all from it on is in small type, and
/// `is_set_apart` if it starts a block in the lower half of the page.
fn opens_notes(line: &DocumentLine, is_small: bool, is_set_apart: bool, above: &str) -> bool {
    if !is_small && !is_set_apart {
        return false;
    }
    let Some(opening) = NoteOpening::of(line) else { return false };
    let is_referred_to = || find_mark(above, &opening.mark, 0).is_some();
    match opening.style {
        MarkStyle::Raised => is_small || (is_set_apart && is_referred_to()),
        // In the body's type it may be a numbered heading, so only a mark that can be nothing else counts.
        MarkStyle::Bare if !is_small => {
            let is_marked =
                |span: Range<usize>| above[span.start..].starts_with('^') && !may_be_index(above, span.start);
            regex!(r"^(?:\p{Lu}|art|zob|por)").is_match(&opening.rest)
                && find_mark(above, &opening.mark, 0).is_some_and(is_marked)
        }
        MarkStyle::Bare => is_referred_to() || (is_set_apart && opening.rest.starts_with(char::is_uppercase)),
        MarkStyle::Listed => is_small && is_referred_to(),
    }
}

/// The first of the closely set small lines that end before the line `end`, if they stand apart from the body.
fn start_of_block(from_top: &[&DocumentLine], small_from: usize, end: usize) -> usize {
    if end < from_top.len() && !follows_closely(from_top, end) {
        return end;
    }
    (small_from.max(1)..end).rev().find(|&index| !follows_closely(from_top, index)).unwrap_or(end)
}

fn follows_closely(from_top: &[&DocumentLine], index: usize) -> bool {
    let line = from_top[index];
    from_top[..index].last().is_some_and(|above| line.baseline - above.baseline <= WIDEST_LEADING_EMS * line.size)
}

fn notes_in(lines: &[&DocumentLine], body: &str) -> Vec<Footnote> {
    let mut notes = Vec::<Footnote>::new();
    for line in lines {
        let opening = NoteOpening::of(line).filter(|it| notes.last().is_none_or(|last| it.may_follow(last, body)));
        match (opening, notes.last_mut()) {
            (Some(opening), _) => notes.push(Footnote { mark: opening.mark, lines: vec![opening.rest] }),
            (None, Some(last)) => last.lines.push(line.text()),
            (None, None) => notes.push(Footnote { mark: String::new(), lines: vec![line.text()] }),
        }
    }
    notes
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum MarkStyle {
    Raised,
    /// On the baseline, as a sentence may start too.
    Bare,
    /// With a dot or brackets, as an item of a list is.
    Listed,
}

/// A line that may start a footnote.
struct NoteOpening {
    mark: String,
    style: MarkStyle,
    rest: String,
}

impl NoteOpening {
    fn of(line: &DocumentLine) -> Option<Self> {
        let first_span = &line.spans[0];
        let text = line.text();
        let text = text.trim_start_matches('^');
        let head = if first_span.raised { &first_span.text } else { text };
        let found = regex!(r"^\[?([0-9]{1,4}|\*{1,3})([.)\]]?)").captures(head)?;
        let rest = text.strip_prefix(&found[0])?;
        let style = match &found[2] {
            _ if first_span.raised => MarkStyle::Raised,
            _ if rest.starts_with(|it: char| it != ' ' && !it.is_alphabetic()) => return None,
            "" => MarkStyle::Bare,
            _ => MarkStyle::Listed,
        };
        Some(Self { mark: found[1].to_owned(), style, rest: rest.trim_start().to_owned() })
    }

    /// Whether it starts a note after the `last`, and is no number within that one's words.
    fn may_follow(&self, last: &Footnote, body: &str) -> bool {
        let step = match (last.mark.parse::<i32>(), self.mark.parse::<i32>()) {
            (Ok(last), Ok(own)) => own - last,
            _ => 1,
        };
        let is_referred_to = || (1..=LONGEST_STEP).contains(&step) && find_mark(body, &self.mark, 0).is_some();
        self.style == MarkStyle::Raised || (step == 1 && self.rest.starts_with(char::is_uppercase)) || is_referred_to()
    }
}

/// A line's text, in which each of several marks that are raised together has its own `^`.
pub fn text_with_marks(line: &DocumentLine) -> String {
    let mut line = line.clone();
    for span in line.spans.iter_mut().filter(|span| span.raised) {
        span.text = span.text.replace(',', "^").trim_end_matches('^').to_owned();
    }
    line.text()
}

/// Where `text` refers to the note with this `mark`, from the byte `from` on. A raised number after a provision's may
/// be its index, so it is taken last.
pub fn find_mark(text: &str, mark: &str, from: usize) -> Option<Range<usize>> {
    let candidate = regex!(
        r"(?x) (?<raised> \^[0-9]+ | \*+ ) | (?<bracketed> \[[0-9]+\] )
             | (?: \p{Ll}{4} | [”\x22] | \.\p{Ll}\. ) [.,;]? (?<glued> [0-9]+ )"
    );
    let candidates = candidate.captures_iter(&text[from..]).filter_map(|found| found.iter().flatten().last());
    let spans = candidates.map(|found| from + found.start()..from + found.end());
    let matching = spans.filter(|span| text[span.clone()].trim_matches(['^', '[', ']']) == mark);
    let span = matching
        .min_by_key(|span| (may_be_index(text, span.start), text[span.start..].starts_with(char::is_numeric)))?;
    // The mark's own bracket goes with it, but not that of an aside.
    let closes_mark = text[span.end..].starts_with(')') && !is_in_brackets(&text[..span.start]);
    Some(span.start..span.end + usize::from(closes_mark))
}

/// Whether the byte `place` follows the number of a provision, or a unit of length.
fn may_be_index(text: &str, place: usize) -> bool {
    let lead = &text[text.ceil_char_boundary(place.saturating_sub(LEAD_BYTES))..place];
    regex!(r"(?:(?i:art|ust|pkt|§|i|oraz|z)\.?|[,–-])\s*[0-9]+[a-z]?$|\sc?m$").is_match(lead)
}

fn is_in_brackets(before: &str) -> bool {
    before.rfind(['(', ')']).is_some_and(|bracket| before[bracket..].starts_with('('))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn without_mark(text: &str, mark: &str) -> String {
        let span = find_mark(text, mark, 0).unwrap_or_default();
        [&text[..span.start], &text[span.end..]].concat()
    }

    #[test]
    fn a_mark_is_told_from_an_index() {
        assert_eq!(without_mark("art. 385^1 k.c.^1 i smok^12", "1"), "art. 385^1 k.c. i smok^12");
        assert_eq!(without_mark("art. 415^2 k.c.", "2"), "art. 415 k.c.");
        assert_eq!(without_mark("smok^3) (i kot^4)", "3"), "smok (i kot^4)");
        assert_eq!(without_mark("smok^3) (i kot^4)", "4"), "smok^3) (i kot)");
        assert_eq!(without_mark("art.5 i „smok”5.", "5"), "art.5 i „smok”.");
    }
}
