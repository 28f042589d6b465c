//! Dates that footnotes give to a unit, directly or through a chain of "w odnośniku N".

use chrono::NaiveDate;

use super::furniture::Body;
use super::outline::{Outline, Position, Role};
use super::period::{Effect, Period, UNDATED};
use crate::law::date::dates_in;
use crate::tables::problems::{Code, Problem};
use crate::text::regex;

/// Footnotes could refer to each other in a circle.
const LONGEST_CHAIN: usize = 10;

pub fn periods(body: &Body, outline: &Outline, problems: &mut Vec<Problem>) -> Vec<Period> {
    let mut periods: Vec<Period> = Vec::new();
    for (line, text_line) in body.lines.iter().enumerate() {
        for (offset, mark) in &text_line.marks {
            let Some(footnote) = body.footnotes.get(mark) else {
                let message = format!("the mark `{mark})` has no footnote, and is dropped");
                problems.push(Problem::warning(Code::StrayMark, message).on_page(text_line.page));
                continue;
            };
            let Some(stretch) = scope(outline, (line, *offset), footnote) else { continue };
            for (mut effect, clause) in effects(footnote) {
                let day = day_of(clause, body, Asked::Change, LONGEST_CHAIN);
                // A change that is not said to lie ahead is already law.
                let Some(day) = day.or((effect == Effect::Ends).then_some(UNDATED)) else { continue };
                if day == UNDATED {
                    let message =
                        format!("footnote {mark} gives a change no date; the earlier wording is kept in force");
                    problems.push(outline.locate(Problem::warning(Code::UndatedChange, message), line, body));
                }
                // A unit printed twice has its earlier wording right above.
                let is_earlier_wording =
                    |it: &Period| it.effect == Effect::Ends && it.day == day && it.stretch.end.0 == stretch.start.0;
                if effect == Effect::Replaces && periods.iter().any(is_earlier_wording) {
                    effect = Effect::Starts;
                }
                periods.push(Period { stretch: stretch.clone(), effect, day, brackets: Vec::new() });
            }
        }
    }
    periods
}

/// What a footnote does to the text that it marks, each with the words that date it.
fn effects(footnote: &str) -> Vec<(Effect, &str)> {
    let until = regex!(r"(?i)obowiązuj[eą] do ").find(footnote);
    let (opening, ending) = footnote.split_at(until.map_or(footnote.len(), |until| until.start()));
    let is_part_added = regex!(r"^(?:Zdani|Część|Wprowadzenie|Odnośnik|Tytuł|Oznaczenie)").is_match(opening);
    let is_added = regex!(r"^(?:\w+ )?(?i:dodan)\w+ przez").is_match(opening) && !is_part_added;
    let is_changed = regex!(r"^(?:Przez art|Ze zmian|(?:\w+ ){0,4}(?i:w brzmieniu ustalonym|ze zmian\w+ wprowadzon\w+|dodan\w+|uchylon\w+|nadan\w+) przez)")
        .is_match(opening)
        && !opening.contains("uchylenie utraciło moc");
    let start = if is_added { Some(Effect::Starts) } else { is_changed.then_some(Effect::Replaces) };
    start.map(|effect| (effect, opening)).into_iter().chain(until.map(|_| (Effect::Ends, ending))).collect()
}

/// The text that a mark speaks of: the unit whose label it follows, or else its paragraph.
fn scope(outline: &Outline, (line, offset): Position, footnote: &str) -> Option<std::ops::Range<Position>> {
    let start = outline.paragraph_start(line);
    let labels = outline.labels(start);
    match &outline.0[start] {
        Role::Heading { rank, .. } if !footnote.starts_with("Tytuł") && !footnote.starts_with("Oznaczenie") => {
            let is_end = |role: &Role| matches!(role, Role::Heading { rank: next, .. } if next <= rank);
            Some((start, 0)..outline.next_line(start, is_end))
        }
        Role::Closing(_) => Some((start, 0)..outline.paragraph_end(line)),
        Role::Unit(_) => {
            let marked = labels.iter().find(|label| line == start && offset <= label.end);
            let label = marked.or(labels.last())?;
            let is_whole_unit = marked.is_some() && !regex!("^(?:Wprowadzenie|Zdani)").is_match(footnote);
            let end = if is_whole_unit { outline.unit_end(start, label.level) } else { outline.paragraph_end(line) };
            Some((start, label.start)..end)
        }
        _ => None,
    }
}

/// A footnote gives the day of the amending act first, and then that of its own change if it differs.
#[derive(Clone, Copy, PartialEq)]
enum Asked {
    Act,
    Change,
}

/// `UNDATED` for a change that is still to come on a day not given.
fn day_of(clause: &str, body: &Body, asked: Asked, links_left: usize) -> Option<NaiveDate> {
    let takes_effect = regex!(
        r"(?:(?<future>wejd\w+|wchodz\w+)|\w+) w życie (?:z dniem|w dniu|od dnia)? ?|(?<last>(?i:obowiązuj[eą] do) dnia )"
    );
    let mut places = takes_effect.captures_iter(clause);
    if let Some(place) = if asked == Asked::Act { places.next() } else { places.last() } {
        match dates_in(&clause[place.get(0)?.end()..]).next().filter(|(_, at)| at.start == 0) {
            // "Applies until the 18th" includes the 18th.
            Some((day, _)) if place.name("last").is_some() => return day.succ_opt(),
            Some((day, _)) => return Some(day),
            None if place.name("future").is_some() => return Some(UNDATED),
            None => {}
        }
    }
    let link = regex!(r"(zmian\w*, o któr\w+ mowa )?w odnośniku (\w+)").captures(clause)?;
    let asked = if link.get(1).is_some() { Asked::Change } else { Asked::Act };
    let opening = regex!(r"(?i)obowiązuj[eą] do ").split(body.footnotes.get(&link[2])?).next()?;
    day_of(opening, body, asked, links_left.checked_sub(1)?)
}
