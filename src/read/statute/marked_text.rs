//! Says which stretch of an act's text a footnote's mark speaks of.

use super::body::StatuteBody;
use super::outline::{LineRole, Outline};
use super::position::{Position, Stretch};
use crate::law::labels::ends_in_marker;
use crate::text::regex;

/// How each ordinal starts in `Zdanie drugie`, from the first on.
const SENTENCE_ORDINALS: [&str; 6] = ["pierwsz", "drugi", "trzeci", "czwart", "piąt", "szóst"];

/// The division or unit whose heading or label a mark follows, or else its paragraph.
pub fn whole(outline: &Outline, mark: Position, footnote: &str) -> Option<Stretch> {
    let first_line = outline.paragraph_start(mark.line);
    match &outline.roles[first_line] {
        LineRole::Heading { rank, .. } => {
            let is_about_the_heading_alone = footnote.starts_with("Tytuł") || footnote.starts_with("Oznaczenie");
            if is_about_the_heading_alone {
                return None;
            }
            let ends_division = |role: &LineRole| matches!(role, LineRole::Heading { rank: next, .. } if next <= rank);
            Some(Position::start_of(first_line)..Position::start_of(outline.next_line(first_line, ends_division)))
        }
        LineRole::Closing(_) => Some(Position::start_of(first_line)..outline.paragraph_end(mark.line)),
        LineRole::Unit(labels) => {
            let marked_label = labels.iter().find(|label| mark.line == first_line && mark.offset <= label.end);
            let label = marked_label.or(labels.last())?;
            let is_whole_unit = marked_label.is_some() && !regex!("^(?:Wprowadzenie|Zdani)").is_match(footnote);
            let end = if is_whole_unit {
                outline.unit_end(first_line, label.level)
            } else {
                outline.paragraph_end(mark.line)
            };
            Some(Position { line: first_line, offset: label.start }..end)
        }
        LineRole::Continuation | LineRole::Repealed(_) | LineRole::Skipped => None,
    }
}

/// The sentence, lead-in or closing words that end at a mark, where the footnote ends those and their unit stays.
pub fn expiring_part(body: &StatuteBody, outline: &Outline, mark: Position, footnote: &str) -> Option<Stretch> {
    let first_line = outline.paragraph_start(mark.line);
    let words_start = Position { line: first_line, offset: outline.labels(first_line).last().map_or(0, |it| it.end) };
    let is_in_provision = matches!(outline.roles[first_line], LineRole::Unit(_) | LineRole::Closing(_));
    if !is_in_provision || mark <= words_start || is_printed_again_with_label(outline, first_line) {
        return None;
    }
    if regex!("^(?:Wprowadzenie|Część wspólna)").is_match(footnote) {
        return Some(words_start..mark);
    }
    let ordinal = regex!(r"^Zdani[ea] (\w+)").captures(footnote)?;
    let starts = sentence_starts(body, words_start..mark);
    let start = match SENTENCE_ORDINALS.iter().position(|stem| ordinal[1].starts_with(stem)) {
        Some(index) if index < starts.len() => starts[index],
        _ => *starts.last()?,
    };
    Some(start..mark)
}

/// Whether the paragraph after the one at `first_line` starts with its label again.
fn is_printed_again_with_label(outline: &Outline, first_line: usize) -> bool {
    let next_line = outline.paragraph_end(first_line).line;
    let Some(LineRole::Unit(next_labels)) = outline.roles.get(next_line) else { return false };
    let mut labels = outline.labels(first_line).iter();
    labels
        .any(|label| !label.is_dash() && label.level == next_labels[0].level && label.numbers == next_labels[0].numbers)
}

/// Where each sentence of a stretch starts.
fn sentence_starts(body: &StatuteBody, Stretch { start, end }: Stretch) -> Vec<Position> {
    let mut starts = vec![start];
    for line in start.line..=end.line {
        let text = &body.lines[line].text;
        let above = body.text_above(line);
        if text.starts_with(char::is_uppercase) && above.ends_with('.') && !ends_in_marker(above) {
            starts.push(Position::start_of(line));
        }
        let after_stops = regex!(r"\. \p{Lu}").find_iter(text).map(|stop| stop.start() + 1);
        let offsets = after_stops.filter(|&offset| !ends_in_marker(&text[..offset]));
        starts.extend(offsets.map(|offset| Position { line, offset }));
    }
    starts.retain(|position| (start..end).contains(position));
    starts.dedup();
    starts
}
