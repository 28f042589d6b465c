//! Dates that footnotes give to a unit, directly or through a chain of "w odnośniku N".

use chrono::NaiveDate;

use super::body::{Footnotes, StatuteBody};
use super::outline::{LineRole, Outline};
use super::period::{Period, PeriodEffect, UNDATED};
use super::position::{Position, Stretch};
use crate::law::date::dates_in;
use crate::tables::problems::{Code, Problem};
use crate::text::regex;

/// Footnotes could refer to each other in a circle.
const LONGEST_CHAIN: usize = 10;

pub fn periods(body: &StatuteBody, outline: &Outline, problems: &mut Vec<Problem>) -> Vec<Period> {
    let mut periods: Vec<Period> = Vec::new();
    for (line, body_line) in body.lines.iter().enumerate() {
        for mark in &body_line.marks {
            let number = &mark.number;
            let Some(footnote) = body.footnotes.get(number) else {
                let message = format!("the mark `{number})` has no footnote, and is dropped");
                problems.push(Problem::warning(Code::StrayMark, message).on_page(body_line.page));
                continue;
            };
            let mark_position = Position { line, offset: mark.offset };
            let Some(stretch) = marked_stretch(outline, mark_position, footnote) else { continue };
            for (mut effect, clause) in effects(footnote) {
                let day = match day_of(clause, &body.footnotes, WantedDay::OfChange, LONGEST_CHAIN) {
                    Some(day) => day,
                    None if effect == PeriodEffect::Ends => UNDATED,
                    // A change that is not said to lie ahead is already law.
                    None => continue,
                };
                if day == UNDATED {
                    let message =
                        format!("footnote {number} gives a change no date; the earlier wording is kept in force");
                    problems.push(outline.locate(Problem::warning(Code::UndatedChange, message), line, body));
                }
                if effect == PeriodEffect::Replaces && is_earlier_wording_printed(&periods, &stretch, day) {
                    effect = PeriodEffect::Starts;
                }
                periods.push(Period { stretch: stretch.clone(), effect, day, brackets: Vec::new() });
            }
        }
    }
    periods
}

/// A unit that is printed twice has its earlier wording right above, and that ends on the day of the change.
fn is_earlier_wording_printed(periods: &[Period], stretch: &Stretch, day: NaiveDate) -> bool {
    periods.iter().any(|earlier| {
        earlier.effect == PeriodEffect::Ends && earlier.day == day && earlier.stretch.end.line == stretch.start.line
    })
}

/// Cuts a footnote before "obowiązuje do", into what it says of a wording's start and, if anything, of its end.
fn split_at_expiry(footnote: &str) -> (&str, Option<&str>) {
    match regex!(r"(?i)obowiązuj[eą] do ").find(footnote) {
        Some(expiry) => (&footnote[..expiry.start()], Some(&footnote[expiry.start()..])),
        None => (footnote, None),
    }
}

/// What a footnote does to the text that it marks, each with the words that date it.
fn effects(footnote: &str) -> Vec<(PeriodEffect, &str)> {
    let (opening, expiry) = split_at_expiry(footnote);
    let is_about_a_part = regex!(r"^(?:Zdani|Część|Wprowadzenie|Odnośnik|Tytuł|Oznaczenie)").is_match(opening);
    let is_added = regex!(r"^(?:\w+ )?(?i:dodan)\w+ przez").is_match(opening) && !is_about_a_part;
    let words_of_change = regex!(
        r"^(?:Przez art|Ze zmian|(?:\w+ ){0,4}(?i:w brzmieniu ustalonym|ze zmian\w+ wprowadzon\w+|dodan\w+|uchylon\w+|nadan\w+) przez)"
    );
    let is_changed = words_of_change.is_match(opening) && !opening.contains("uchylenie utraciło moc");
    let mut effects = Vec::new();
    if is_added {
        effects.push((PeriodEffect::Starts, opening));
    } else if is_changed {
        effects.push((PeriodEffect::Replaces, opening));
    }
    if let Some(expiry) = expiry {
        effects.push((PeriodEffect::Ends, expiry));
    }
    effects
}

/// The text that a mark speaks of: the division or unit whose heading or label it follows, or else its paragraph.
fn marked_stretch(outline: &Outline, mark: Position, footnote: &str) -> Option<Stretch> {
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

/// A footnote gives the day of the amending act first, and then that of its own change if it differs.
#[derive(Clone, Copy)]
enum WantedDay {
    OfAmendingAct,
    OfChange,
}

/// The day that a clause gives, itself or through the footnote that it refers to.
/// It is `UNDATED` for a change that is still to come on a day not given.
fn day_of(clause: &str, footnotes: &Footnotes, wanted: WantedDay, links_left: usize) -> Option<NaiveDate> {
    let takes_effect = regex!(
        r"(?:(?<future>wejd\w+|wchodz\w+)|\w+) w życie (?:z dniem|w dniu|od dnia)? ?|(?<last>(?i:obowiązuj[eą] do) dnia )"
    );
    let mut phrases = takes_effect.captures_iter(clause);
    let phrase = match wanted {
        WantedDay::OfAmendingAct => phrases.next(),
        WantedDay::OfChange => phrases.last(),
    };
    if let Some(phrase) = phrase {
        match leading_date(&clause[phrase.get(0)?.end()..]) {
            // "Applies until the 18th" includes the 18th.
            Some(day) if phrase.name("last").is_some() => return day.succ_opt(),
            Some(day) => return Some(day),
            None if phrase.name("future").is_some() => return Some(UNDATED),
            None => {}
        }
    }
    let link = regex!(r"(?<change>zmian\w*, o któr\w+ mowa )?w odnośniku (?<number>\w+)").captures(clause)?;
    let wanted = if link.name("change").is_some() { WantedDay::OfChange } else { WantedDay::OfAmendingAct };
    let (opening, _) = split_at_expiry(footnotes.get(&link["number"])?);
    day_of(opening, footnotes, wanted, links_left.checked_sub(1)?)
}

/// The date that `text` starts with.
fn leading_date(text: &str) -> Option<NaiveDate> {
    let (day, place) = dates_in(text).next()?;
    if place.start == 0 { Some(day) } else { None }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn day(clause: &str) -> Option<NaiveDate> {
        let footnotes = [
            (
                "1",
                "Dodany przez ustawę, która weszła w życie z dniem 1 marca 2031 r.; wszedł w życie z dniem 1 lipca 2031 r.",
            ),
            ("2", "Dodany przez art. 2 ustawy, o której mowa w odnośniku 2."),
        ];
        let footnotes = Footnotes::from(footnotes.map(|(number, text)| (number.to_owned(), text.to_owned())));
        day_of(clause, &footnotes, WantedDay::OfChange, LONGEST_CHAIN)
    }

    #[test]
    fn a_link_leads_to_the_day_of_the_act_unless_it_speaks_of_the_change() {
        assert_eq!(day("Dodany przez ustawę, o której mowa w odnośniku 1."), NaiveDate::from_ymd_opt(2031, 3, 1));
        assert_eq!(day("obowiązuje do zmiany, o której mowa w odnośniku 1."), NaiveDate::from_ymd_opt(2031, 7, 1));
    }

    #[test]
    fn a_circle_of_links_gives_no_day() {
        assert_eq!(day("Dodany przez ustawę, o której mowa w odnośniku 2."), None);
    }

    #[test]
    fn a_wording_ends_on_the_day_after_its_last() {
        assert_eq!(day("obowiązuje do dnia 18 maja 2031 r."), NaiveDate::from_ymd_opt(2031, 5, 19));
    }
}
