//! A unified text's `[old]` and `<new>` wording, dated by the notes in its margin.

use std::ops::Range;

use chrono::NaiveDate;

use super::furniture::{Body, MarginNote};
use super::outline::{Outline, Position, Role};
use super::period::{Effect, Period, UNDATED};
use crate::law::citation;
use crate::law::date::dates_in;
use crate::law::registry::Registry;
use crate::law::unit::{Level, Number};
use crate::tables::problems::{Code, Problem};
use crate::text::regex;

/// A pair with other pairs inside it spans no more pages. A longer one is two misprints.
const LONGEST_OUTER_PAIR: u32 = 5;
/// Distances between pages are counted at this many points a page.
const PAGE: f32 = 700.0;

pub fn periods(body: &Body, outline: &Outline, problems: &mut Vec<Problem>) -> Vec<Period> {
    let mut periods = pair(body, outline, problems);
    let notes: Vec<Note> =
        body.margin_notes.iter().filter(|note| !note.text.starts_with("Opracowano")).map(Note::read).collect();
    let mut used = vec![false; notes.len()];
    for index in 0..periods.len() {
        let period = &periods[index];
        if period.stretch.is_empty() {
            continue;
        }
        // The note stands beside the new wording, which the old one leads up to.
        let is_successor = |next: &&Period| {
            period.effect == Effect::Ends
                && next.effect == Effect::Starts
                && is_blank(body, period.stretch.end..next.stretch.start)
        };
        let dated =
            periods[index + 1..].iter().find(|next| next.stretch.start >= period.stretch.end).filter(is_successor);
        let note = nearest_note(&notes, dated.unwrap_or(period), body, outline);
        let day = note.and_then(|note| notes[note].day);
        note.inspect(|&note| used[note] = true);
        let (line, _) = period.stretch.start;
        if note.is_none() && dated.is_none() && period.effect == Effect::Ends && period.brackets.len() == 2 {
            // Square brackets of the statute's own, which the guards will point out.
            (periods[index].stretch, periods[index].brackets) = (Range::default(), Vec::new());
            continue;
        }
        if day.is_none() && dated.is_none() {
            let reason = note
                .map_or("has no margin note".into(), |note| format!("has a note with no date: `{}`", notes[note].gist));
            let problem = Problem::warning(
                Code::UndatedChange,
                format!("a change {reason}; the earlier wording is kept in force"),
            );
            problems.push(locate(problem, line, body, outline));
        }
        periods[index].day = day.unwrap_or(UNDATED);
    }
    for (note, _) in notes.iter().zip(used).filter(|(note, used)| !used && !note.is_about_heading()) {
        let message = format!("no bracketed text goes with the margin note `{}`", note.source.text);
        problems.push(Problem::warning(Code::StrayText, message).on_page(note.source.page));
    }
    periods
}

/// Every bracket in the provisions, paired up or else taken as a misprint, in order of position.
fn pair(body: &Body, outline: &Outline, problems: &mut Vec<Problem>) -> Vec<Period> {
    let (mut periods, mut open, mut unclosed) = (Vec::<Period>::new(), Vec::<(Effect, Position)>::new(), Vec::new());
    let period = |effect, stretch, brackets| Period { stretch, effect, day: UNDATED, brackets };
    for (line, text) in body.lines.iter().map(|line| &line.text).enumerate() {
        if matches!(outline.0[line], Role::Skipped)
            && outline.next_line(line, |role| !matches!(role, Role::Skipped)).0 == body.lines.len()
        {
            break;
        }
        for (offset, bracket) in text.match_indices(['[', ']', '<', '>']) {
            let effect = if matches!(bracket, "[" | "]") { Effect::Ends } else { Effect::Starts };
            let is_comparison =
                text[..offset].ends_with(' ') && text[offset + 1..].starts_with(' ') && text.contains('=');
            if is_comparison {
                continue;
            }
            if matches!(bracket, "[" | "<") {
                open.push((effect, (line, offset)));
                continue;
            }
            let is_too_wide = |start: Position| {
                let has_inner_pair = periods.last().is_some_and(|inner| inner.stretch.start > start);
                has_inner_pair && body.lines[line].page - body.lines[start.0].page > LONGEST_OUTER_PAIR
            };
            match open.iter().rposition(|&(kind, start)| kind == effect && !is_too_wide(start)) {
                Some(opener) => {
                    unclosed.extend(open.drain(opener + 1..));
                    let (_, start) = open.remove(opener);
                    periods.push(period(effect, start..(line, offset + 1), vec![start, (line, offset)]));
                }
                None => {
                    let problem = Problem::warning(Code::Bracket, format!("`{bracket}` closes nothing and is dropped"));
                    problems.push(locate(problem, line, body, outline));
                    periods.push(period(effect, (line, offset)..(line, offset), vec![(line, offset)]));
                }
            }
        }
    }
    for (effect, start @ (line, offset)) in unclosed.into_iter().chain(open) {
        let end = match outline.labels(line).iter().find(|label| label.start > offset) {
            Some(label) => outline.unit_end(line, label.level),
            None => outline.paragraph_end(line),
        };
        let message =
            format!("`{}` is never closed, and is taken to end with its unit", &body.lines[line].text[offset..=offset]);
        problems.push(locate(Problem::warning(Code::Bracket, message), line, body, outline));
        periods.push(period(effect, start..end, vec![start]));
    }
    periods.sort_by_key(|period| period.stretch.start);
    periods
}

fn is_blank(body: &Body, Range { start, end }: Range<Position>) -> bool {
    (start.0..=end.0).all(|line| {
        let text = body.lines.get(line).map_or("", |line| &line.text);
        let (from, to) = (if line == start.0 { start.1 } else { 0 }, if line == end.0 { end.1 } else { text.len() });
        !text[from..to].contains(char::is_alphanumeric)
    })
}

fn locate(problem: Problem, line: usize, body: &Body, outline: &Outline) -> Problem {
    let record = outline.article_at(line).map(|article| format!("art. {article}"));
    Problem { record, ..problem.on_page(body.lines[line].page) }
}

struct Note<'a> {
    source: &'a MarginNote,
    /// The words that say what changes.
    gist: &'a str,
    articles: Vec<Number>,
    day: Option<NaiveDate>,
}

impl<'a> Note<'a> {
    fn read(source: &'a MarginNote) -> Self {
        let text = &source.text;
        let gist = text[..regex!(r"we[js]|wchodz|trac[ią]|\(Dz|$").find(text).map_or(0, |end| end.start())].trim_end();
        let articles =
            citation::parse(gist, &Registry::default()).into_iter().map(|it| it.unit.article().clone()).collect();
        let takes_effect = regex!(r"(?:życie|moc|obowiązywać)\s*(?:z|od|w)?\s*(?:dn\w*\.?)?\s*$");
        let day = dates_in(text).find(|(_, place)| takes_effect.is_match(&text[..place.start])).map(|(day, _)| day);
        Self { source, gist, articles, day }
    }

    fn is_about_heading(&self) -> bool {
        self.articles.is_empty() && self.gist.contains("tytuł")
    }

    /// Whether it names the part that `label` starts: `§ 2` in `§ 1 i 2`, or in `§ 1–3`.
    fn names(&self, level: Level, number: &Number) -> bool {
        let parts = regex!(r"(?:§|ust\.|pkt|lit\.)[^w]*").find_iter(self.gist);
        let mut cited =
            parts.flat_map(|part| citation::parse(&format!("art. 1 {}", part.as_str()), &Registry::default()));
        cited.any(|it| it.unit.level().rank() == level.rank() && it.unit.number() == number)
    }
}

/// The note that names a change's article, or else none that names another; of several, one that
/// also names its unit; and of those the nearest.
fn nearest_note(notes: &[Note], period: &Period, body: &Body, outline: &Outline) -> Option<usize> {
    let (first, last) = (period.stretch.start.0, period.stretch.end.0.min(body.lines.len() - 1));
    let articles = [first, last].map(|line| outline.article_at(line));
    let label = outline.labels(outline.paragraph_start(first)).last();
    let height = |page: u32, y: f32| page as f32 * PAGE + y;
    let [top, bottom] = [first, last].map(|line| height(body.lines[line].page, body.lines[line].baseline));
    let rank = |note: &Note| {
        let at = height(note.source.page, note.source.top);
        let distance = (top - at).max(at - bottom).max(0.0);
        let names_article = articles.iter().flatten().any(|article| note.articles.contains(article));
        let names_unit =
            || label.is_some_and(|label| label.numbers.first().is_some_and(|it| note.names(label.level, it)));
        let reach = if names_article {
            20.0
        } else if note.articles.is_empty() {
            1.0
        } else {
            0.2
        };
        (distance <= reach * PAGE).then(|| (!names_article, !(names_article && names_unit()), distance as u32))
    };
    notes.iter().enumerate().filter_map(|(index, note)| Some((rank(note)?, index))).min().map(|(_, index)| index)
}
