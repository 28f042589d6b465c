//! Dates that footnotes give to a unit, directly or through a chain of "w odnośniku N".

use chrono::NaiveDate;

use super::body::{FootnoteMark, Footnotes, StatuteBody};
use super::marked_text;
use super::outline::Outline;
use super::period::{Period, PeriodEffect, UNDATED};
use super::position::{Position, Stretch};
use crate::law::date::dates_in;
use crate::tables::problems::{Code, Problem};
use crate::text::regex;

/// Footnotes could refer to each other in a circle.
const LONGEST_CHAIN: usize = 10;

pub fn periods(body: &StatuteBody, outline: &Outline, problems: &mut Vec<Problem>) -> Vec<Period> {
    let mut reader = FootnoteReader { body, outline, periods: Vec::new() };
    for (line, body_line) in body.lines.iter().enumerate() {
        for FootnoteMark { offset, number } in &body_line.marks {
            match body.footnotes.get(number) {
                Some(footnote) => reader.add_periods(Position { line, offset: *offset }, number, footnote, problems),
                None => {
                    let message = format!("the mark `{number})` has no footnote, and is dropped");
                    problems.push(Problem::warning(Code::StrayMark, message).on_page(body_line.page));
                }
            }
        }
    }
    reader.periods
}

struct FootnoteReader<'a> {
    body: &'a StatuteBody,
    outline: &'a Outline,
    periods: Vec<Period>,
}

impl FootnoteReader<'_> {
    /// Adds the periods that one footnote gives to the text at its mark.
    fn add_periods(&mut self, mark: Position, number: &str, footnote: &str, problems: &mut Vec<Problem>) {
        let (body, outline) = (self.body, self.outline);
        let Some(whole) = marked_text::whole(outline, mark, footnote) else { return };
        let mut warn = |fault: &str| {
            let problem = Problem::warning(Code::UndatedChange, format!("footnote {number} {fault}"));
            problems.push(outline.locate(problem, mark.line, body));
        };
        let effects = effects(footnote);
        let announces_change = regex!(r"(?i)\bwejd(?:zie|ą) w życie|^(?:\w+ ){0,3}u?trac[ią] moc\b");
        if effects.is_empty() && announces_change.is_match(footnote) {
            warn("announces a change in words that cannot be read; the text is kept as printed");
        }
        for (effect, clause) in effects {
            let day = match day_of(clause, &body.footnotes, WantedDay::OfChange, LONGEST_CHAIN) {
                Some(day) => day,
                None if effect == PeriodEffect::Ends => UNDATED,
                // A change that is not said to lie ahead is already law.
                None => continue,
            };
            if day == UNDATED {
                warn("gives a change no date; the earlier wording is kept in force");
            }
            let (effect, stretch) = if effect == PeriodEffect::Ends {
                (effect, marked_text::expiring_part(body, outline, mark, footnote).unwrap_or(whole.clone()))
            } else if let Some(successor) = self.after_earlier_wording(&whole, mark, day) {
                (PeriodEffect::Starts, successor)
            } else {
                (effect, whole.clone())
            };
            self.periods.push(Period { stretch, effect, day, brackets: Vec::new() });
        }
    }

    /// The new wording at a mark, if the print also gives the one that it replaces on `day`.
    /// That stands right before it: as a unit of its own, or under the same label.
    fn after_earlier_wording(&self, whole: &Stretch, mark: Position, day: NaiveDate) -> Option<Stretch> {
        let expiring = self.periods.iter().rev().filter(|it| it.effect == PeriodEffect::Ends && it.day == day);
        for earlier_end in expiring.map(|earlier| earlier.stretch.end) {
            if whole.start < earlier_end && earlier_end < mark {
                return Some(earlier_end..mark);
            }
            if earlier_end.line == whole.start.line {
                return Some(whole.clone());
            }
        }
        None
    }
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
        r"^(?:Przez art|Ze zmian|W(?:ejd|sz|esz|chodz)\w+ w życie|(?:\w+ ){0,4}(?i:w brzmieniu ustalonym|ze zmian\w+ wprowadzon\w+|dodan\w+|uchylon\w+|nadan\w+) przez)"
    );
    // Words that are repealed and apply until then are the earlier wording.
    let awaits_repeal = expiry.is_some() && regex!(r"(?i:uchylon)\w+ przez").is_match(opening);
    let is_changed = words_of_change.is_match(opening) && !opening.contains("uchylenie utraciło moc") && !awaits_repeal;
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
        r"(?:(?<future>[wW](?:ejd|chodz)\w+)|\w+) w życie (?:z dniem|w dniu|od dnia)? ?|(?<last>(?i:obowiązuj[eą] do) dnia )"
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
