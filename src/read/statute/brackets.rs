//! A unified text's `[old]` and `<new>` wording, dated by the notes in its margin.

use std::ops::Range;

use chrono::NaiveDate;

use super::furniture::{Body, MarginNote};
use super::outline::{Outline, Position, Role};
use super::period::{Effect, PAST, Period, UNDATED};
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
    let changed: Vec<&Number> = periods.iter().flat_map(|period| articles_of(&period.stretch, outline)).collect();
    let last_page =
        outline.0.iter().rposition(|role| !matches!(role, Role::Skipped)).map_or(0, |line| body.lines[line].page);
    let is_about_change = |note: &&MarginNote| !note.text.starts_with("Opracowano") && note.page <= last_page;
    let notes: Vec<Note> =
        body.margin_notes.iter().filter(is_about_change).flat_map(|note| Note::read(note, &changed)).collect();
    let mut used = vec![false; notes.len()];
    for Change { members, stretch } in changes(&periods, body) {
        let note = nearest_note(&notes, &stretch, body, outline).inspect(|&note| used[note] = true);
        let mut report =
            |code, message: &str| problems.push(outline.locate(Problem::warning(code, message), stretch.start.0, body));
        let mut day = note.and_then(|note| notes[note].day);
        let page = body.lines[stretch.start.0].page;
        let is_unattended = note.is_none() && notes.iter().all(|note| note.source.page.abs_diff(page) > 1);
        match (note, &members[..]) {
            // Square brackets of the statute's own, which the guards will point out.
            (None, &[only]) if periods[only].effect == Effect::Ends => {
                (periods[only].stretch, periods[only].brackets) = Default::default();
            }
            // The editors remove a note once its change is law, and now and then forget its brackets.
            (None, _) if is_unattended => {
                report(Code::Bracket, "new wording has no margin note, and is taken to be in force");
                day = Some(PAST);
            }
            (None, _) => {
                report(Code::UndatedChange, "a change has no margin note; the earlier wording is kept in force")
            }
            (Some(note), _) if day.is_none() => {
                report(
                    Code::UndatedChange,
                    &format!("the note on `{}` gives no date; the earlier wording is kept in force", notes[note].gist),
                );
            }
            _ => {}
        }
        members.into_iter().for_each(|member| periods[member].day = day.unwrap_or(UNDATED));
    }
    for (note, _) in notes.iter().zip(used).filter(|(note, used)| !used && !note.gist.contains("tytuł")) {
        let message = format!("no bracketed text goes with the margin note `{}`", note.source.text);
        problems.push(Problem::warning(Code::StrayText, message).on_page(note.source.page));
    }
    periods
}

/// An old wording with the new one right after it, or either alone.
struct Change {
    members: Vec<usize>,
    stretch: Range<Position>,
}

fn changes(periods: &[Period], body: &Body) -> Vec<Change> {
    let (mut changes, mut successors) = (Vec::new(), Vec::new());
    for (index, period) in periods.iter().enumerate().filter(|(_, period)| !period.stretch.is_empty()) {
        if successors.contains(&index) {
            continue;
        }
        let is_successor = |&next: &usize| {
            (period.effect, periods[next].effect) == (Effect::Ends, Effect::Starts)
                && is_blank(body, period.stretch.end..periods[next].stretch.start)
        };
        let next = (index + 1..periods.len())
            .find(|&next| periods[next].stretch.start >= period.stretch.end)
            .filter(is_successor);
        successors.extend(next);
        let stretch = period.stretch.start..periods[next.unwrap_or(index)].stretch.end;
        changes.push(Change { members: std::iter::once(index).chain(next).collect(), stretch });
    }
    changes
}

/// The first and last line of a stretch.
fn lines_of(stretch: &Range<Position>) -> [usize; 2] {
    [stretch.start.0, if stretch.end.1 == 0 { stretch.end.0.saturating_sub(1) } else { stretch.end.0 }]
}

fn articles_of<'a>(stretch: &Range<Position>, outline: &'a Outline) -> Vec<&'a Number> {
    let [first, last] = lines_of(stretch);
    let within =
        (first..=last).filter_map(|line| outline.labels(line).first()).filter(|label| label.level == Level::Article);
    within.flat_map(|label| &label.numbers).chain(outline.article_at(first)).collect()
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
                    problems.push(outline.locate(problem, line, body));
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
        problems.push(outline.locate(Problem::warning(Code::Bracket, message), line, body));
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

struct Note<'a> {
    source: &'a MarginNote,
    /// The words that say what changes.
    gist: &'a str,
    articles: Vec<Number>,
    day: Option<NaiveDate>,
}

impl<'a> Note<'a> {
    /// One for each date that the note gives. An article that is not among the `changed` is a misprint.
    fn read(source: &'a MarginNote, changed: &[&Number]) -> Vec<Self> {
        let text = &source.text;
        let takes_effect = regex!(
            r"(?:życie|moc|obowiązywać|[,)] (?:a|zaś|natomiast) [^()]*)\s*(?:z|od|w)\s*(?:dn\w*\.?)?\s*$|życie\s*$"
        );
        let dates = dates_in(text).filter(|(_, place)| takes_effect.is_match(&text[..place.start]));
        let mut clauses: Vec<(Option<NaiveDate>, usize)> = dates.map(|(day, place)| (Some(day), place.end)).collect();
        clauses.extend(clauses.is_empty().then_some((None, text.len())));

        let (mut notes, mut start) = (Vec::<Self>::new(), 0);
        for (day, end) in clauses {
            let clause = &text[std::mem::replace(&mut start, end)..end];
            let gist = regex!(r"\bwe[js]|wchodz|trac[ią]|\bz dn").split(clause).next().unwrap_or(clause).trim();
            let named = citation::parse(gist, &Registry::default()).into_iter().map(|it| it.unit.article().clone());
            let mut articles: Vec<Number> = named.filter(|article| changed.contains(&article)).collect();
            if let Some(previous) = notes.last().filter(|_| articles.is_empty()) {
                articles = previous.articles.clone();
            }
            notes.push(Self { source, gist, articles, day });
        }
        notes
    }

    /// Whether it names the part that `label` starts: `§ 2` in `§ 1 i 2`, or in `§ 1–3`.
    fn names(&self, level: Level, number: &Number) -> bool {
        let parts = regex!(r"(?:§|ust\.|pkt|lit\.)[^w]*").find_iter(self.gist);
        let mut cited =
            parts.flat_map(|part| citation::parse(&format!("art. 1 {}", part.as_str()), &Registry::default()));
        cited.any(|it| it.unit.level().rank() == level.rank() && it.unit.number() == number)
    }
}

/// Of the notes that name a change's article, or else no article, one that also names its unit; and of those the nearest.
fn nearest_note(notes: &[Note], stretch: &Range<Position>, body: &Body, outline: &Outline) -> Option<usize> {
    let articles = articles_of(stretch, outline);
    let label = outline.labels(outline.paragraph_start(stretch.start.0)).last();
    let height = |page: u32, y: f32| page as f32 * PAGE + y;
    let [top, bottom] = lines_of(stretch).map(|line| height(body.lines[line].page, body.lines[line].baseline));
    let rank = |note: &Note| {
        let at = height(note.source.page, note.source.top);
        let distance = (top - at).max(at - bottom).max(0.0);
        let names_article = articles.iter().any(|article| note.articles.contains(article));
        let names_unit =
            || label.is_some_and(|label| label.numbers.first().is_some_and(|it| note.names(label.level, it)));
        let pages_reached = match (names_article, note.articles.is_empty()) {
            (true, _) => 20.0,
            (false, true) => 1.0,
            (false, false) => 0.2,
        };
        (distance <= pages_reached * PAGE).then(|| {
            let fits = names_article || (note.articles.is_empty() && distance < PAGE / 20.0);
            (!fits, !(fits && names_unit()), distance as u32)
        })
    };
    notes.iter().enumerate().filter_map(|(index, note)| Some((rank(note)?, index))).min().map(|(_, index)| index)
}
