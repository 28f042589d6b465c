//! Builds a print's units once for each period between its dated changes, and merges what stays the same.

use std::collections::BTreeSet;

use chrono::NaiveDate;
use rustc_hash::FxHashMap;

use super::furniture::Body;
use super::label::Label;
use super::outline::{Outline, Position, Role};
use super::period::{PAST, Period, UNDATED};
use super::tree::{Placed, Tree};
use crate::law::print::{Layout, Provision, Status};
use crate::law::unit::{Level, Unit};
use crate::tables::problems::{Code, Problem};
use crate::text::hyphens::{Hyphens, LineJoiner};

pub fn provisions(
    body: &Body,
    outline: &Outline,
    periods: &[Period],
    layout: Layout,
    problems: &mut Vec<Problem>,
) -> Vec<Provision> {
    let mut by_line = vec![Vec::new(); body.lines.len()];
    for period in periods {
        let lines = period.stretch.start.0..=period.stretch.end.0.min(body.lines.len() - 1);
        for line in lines.chain(period.brackets.iter().map(|(line, _)| *line)).collect::<BTreeSet<_>>() {
            by_line[line].push(period);
        }
    }
    let hyphens = if layout == Layout::Unified { Hyphens::Either } else { Hyphens::Break };
    let joiner = LineJoiner::new(body.lines.iter().map(|line| line.text.as_str()), hyphens);
    let text = DatedText { body, outline, by_line, joiner };
    let changes: BTreeSet<NaiveDate> =
        periods.iter().filter(|it| !it.stretch.is_empty() && it.day != PAST).map(|it| it.day).collect();

    let mut rows: Vec<Placed> = Vec::new();
    let mut running: FxHashMap<Unit, usize> = FxHashMap::default();
    for start in std::iter::once(None).chain(changes.into_iter().map(Some)) {
        let mut before = std::mem::take(&mut running);
        for mut placed in text.on(start.unwrap_or(PAST)) {
            let unit = placed.provision.unit.clone();
            if placed.is_repeat {
                let message = "the number is printed twice, and nothing dates either text; the first is used";
                problems.push(Problem::error(Code::Numbering, message).about(&unit).on_page(placed.provision.page));
                if !rows.iter().any(|row| row.is_repeat && row.line == placed.line && row.provision.unit == unit) {
                    rows.push(placed);
                }
            } else if let Some(&row) =
                before.get(&unit).filter(|&&row| reads_the_same(&rows[row].provision, &placed.provision))
            {
                before.remove(&unit);
                running.insert(unit, row);
            } else {
                match start {
                    Some(UNDATED) => placed.provision.status = Status::Pending,
                    _ => placed.provision.valid_from = start,
                }
                running.insert(unit, rows.len());
                rows.push(placed);
            }
        }
        for row in before.into_values() {
            rows[row].provision.valid_to = start.filter(|&day| day != UNDATED);
        }
    }
    rows.sort_by_key(|row| (row.line, row.provision.unit.level()));
    rows.into_iter().map(|row| row.provision).collect()
}

fn reads_the_same(a: &Provision, b: &Provision) -> bool {
    (a.status, &a.full_text, &a.text) == (b.status, &b.full_text, &b.text)
}

struct DatedText<'a> {
    body: &'a Body,
    outline: &'a Outline,
    /// The periods that touch each line.
    by_line: Vec<Vec<&'a Period>>,
    joiner: LineJoiner,
}

impl DatedText<'_> {
    fn on(&self, day: NaiveDate) -> Vec<Placed> {
        let mut tree = Tree::new(&self.joiner);
        for (line, role) in self.outline.0.iter().enumerate() {
            let page = self.body.lines[line].page;
            let is_shown = |offset| !self.periods_at((line, offset)).any(|period| period.hides(day));
            let is_unprinted = |offset| self.periods_at((line, offset)).any(|period| period.is_unprinted_on(day));
            let mut words_from = 0;
            match role {
                Role::Skipped => continue,
                Role::Heading { rank, text } => {
                    tree.heading(*rank, text);
                    continue;
                }
                Role::Repealed(articles) => {
                    let label = Label { level: Level::Article, numbers: articles.clone(), start: 0, end: 0 };
                    tree.open(&label, line, page, is_unprinted(0));
                    continue;
                }
                Role::Closing(owner) if is_shown(0) => tree.close_list(*owner),
                Role::Closing(_) | Role::Continuation => {}
                Role::Unit(labels) => {
                    for label in labels.iter().filter(|label| is_shown(label.start)) {
                        tree.open(label, line, page, is_unprinted(label.start));
                    }
                    words_from = labels[labels.len() - 1].end;
                }
            }
            let mut starts_line = true;
            for (offset, words) in self.pieces(line, words_from).filter(|&(offset, _)| is_shown(offset)) {
                if !(starts_line && words.trim().is_empty()) {
                    let is_punctuation = words.trim_start().starts_with(['.', ',', ';', ':']);
                    tree.words(words, starts_line && !is_punctuation, is_unprinted(offset));
                    starts_line = false;
                }
            }
        }
        tree.into_provisions()
    }

    fn periods_at(&self, position: Position) -> impl Iterator<Item = &&Period> {
        self.by_line[position.0].iter().filter(move |period| period.stretch.contains(&position))
    }

    /// A line from byte `from` on, cut at the brackets of changes and without them.
    fn pieces(&self, line: usize, from: usize) -> impl Iterator<Item = (usize, &str)> {
        let text = &self.body.lines[line].text;
        let brackets = self.by_line[line].iter().flat_map(|period| &period.brackets);
        let mut ends: Vec<usize> =
            brackets.filter(|at| at.0 == line && at.1 >= from).map(|at| at.1).chain([text.len()]).collect();
        ends.sort_unstable();
        ends.into_iter().scan(from, |start, end| Some((*start, &text[std::mem::replace(start, end + 1)..end])))
    }
}
