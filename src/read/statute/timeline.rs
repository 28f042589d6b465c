//! Builds a print's units once for each period between its dated changes, and merges what stays the same.

use std::collections::BTreeSet;

use chrono::NaiveDate;
use rustc_hash::FxHashMap;

use super::body::StatuteBody;
use super::label::UnitLabel;
use super::outline::{LineRole, Outline};
use super::period::{PAST, Period, UNDATED};
use super::position::Position;
use super::tree::{LabelOrigin, LinePiece, PlacedProvision, UnitTree};
use crate::law::print::{PrintLayout, Provision, ProvisionStatus};
use crate::law::unit::{Unit, UnitLevel};
use crate::tables::problems::{Code, Problem};
use crate::text::hyphens::{Hyphens, LineJoiner};

/// Gives a provision for each wording of each unit, in reading order.
pub fn provisions(
    body: &StatuteBody,
    outline: &Outline,
    periods: &[Period],
    layout: PrintLayout,
    problems: &mut Vec<Problem>,
) -> Vec<Provision> {
    let text = DatedText::new(body, outline, periods, layout);
    let changes = periods.iter().filter(|period| !period.stretch.is_empty() && period.day != PAST);
    let days_of_change: BTreeSet<NaiveDate> = changes.map(|period| period.day).collect();

    let mut timeline = WordingTimeline::default();
    timeline.advance(None, text.provisions_on(PAST), problems);
    for day in days_of_change {
        timeline.advance(Some(day), text.provisions_on(day), problems);
    }
    timeline.wordings.sort_by_key(|wording| (wording.line, wording.provision.unit.level()));
    timeline.wordings.into_iter().map(|wording| wording.provision).collect()
}

/// Every wording that the units have had up to some day.
#[derive(Default)]
struct WordingTimeline {
    wordings: Vec<PlacedProvision>,
    /// The index of each unit's wording on that day.
    current: FxHashMap<Unit, usize>,
}

impl WordingTimeline {
    /// Moves on to the next day of change, from which the act reads as `provisions`. `None` stands for its first state.
    fn advance(&mut self, day: Option<NaiveDate>, provisions: Vec<PlacedProvision>, problems: &mut Vec<Problem>) {
        let mut superseded = std::mem::take(&mut self.current);
        for mut placed in provisions {
            if placed.is_repeat {
                self.add_repeat(placed, problems);
                continue;
            }
            let unit = placed.provision.unit.clone();
            if let Some(&index) = superseded.get(&unit)
                && reads_the_same(&self.wordings[index].provision, &placed.provision)
            {
                superseded.remove(&unit);
                self.current.insert(unit, index);
                continue;
            }
            if day == Some(UNDATED) {
                placed.provision.status = ProvisionStatus::Pending;
            } else {
                placed.provision.valid_from = day;
            }
            self.current.insert(unit, self.wordings.len());
            self.wordings.push(placed);
        }
        // A change with no date leaves the earlier wording in force.
        if day != Some(UNDATED) {
            for index in superseded.into_values() {
                self.wordings[index].provision.valid_to = day;
            }
        }
    }

    /// Keeps the second text under one number, once however many days it is met on.
    fn add_repeat(&mut self, repeat: PlacedProvision, problems: &mut Vec<Problem>) {
        let unit = &repeat.provision.unit;
        let message = "the number is printed twice, and nothing dates either text; the first is used";
        problems.push(Problem::error(Code::Numbering, message).about(unit).on_page(repeat.provision.page));
        let is_kept =
            self.wordings.iter().any(|kept| kept.is_repeat && kept.line == repeat.line && kept.provision.unit == *unit);
        if !is_kept {
            self.wordings.push(repeat);
        }
    }
}

fn reads_the_same(earlier: &Provision, later: &Provision) -> bool {
    earlier.status == later.status && earlier.full_text == later.full_text && earlier.text == later.text
}

/// The body with its periods, from which the act can be read as of any day.
struct DatedText<'a> {
    body: &'a StatuteBody,
    outline: &'a Outline,
    /// The periods that touch each line.
    periods_by_line: Vec<Vec<&'a Period>>,
    joiner: LineJoiner,
}

impl<'a> DatedText<'a> {
    fn new(body: &'a StatuteBody, outline: &'a Outline, periods: &'a [Period], layout: PrintLayout) -> Self {
        let mut periods_by_line = vec![Vec::new(); body.lines.len()];
        for period in periods {
            let last_line = period.stretch.end.line.min(body.lines.len() - 1);
            let mut lines: BTreeSet<usize> = (period.stretch.start.line..=last_line).collect();
            lines.extend(period.brackets.iter().map(|bracket| bracket.line));
            for line in lines {
                periods_by_line[line].push(period);
            }
        }
        let hyphens = if layout == PrintLayout::Unified { Hyphens::Either } else { Hyphens::Break };
        let joiner = LineJoiner::new(body.lines.iter().map(|line| line.text.as_str()), hyphens);
        Self { body, outline, periods_by_line, joiner }
    }

    fn provisions_on(&self, day: NaiveDate) -> Vec<PlacedProvision> {
        let mut tree = UnitTree::new(&self.joiner);
        for (line, role) in self.outline.roles.iter().enumerate() {
            let line_start = Position::start_of(line);
            match role {
                LineRole::Skipped => {}
                LineRole::Heading { rank, text } => tree.add_heading(*rank, text),
                LineRole::Repealed(articles) => {
                    let label = UnitLabel { level: UnitLevel::Article, numbers: articles.clone(), start: 0, end: 0 };
                    tree.open_units(&label, self.label_origin(line_start, day));
                }
                LineRole::Continuation => self.add_words(&mut tree, line_start, day),
                LineRole::Closing(owner) => {
                    if self.is_shown(line_start, day) {
                        tree.close_list(*owner);
                    }
                    self.add_words(&mut tree, line_start, day);
                }
                LineRole::Unit(labels) => {
                    for label in labels {
                        let label_start = Position { line, offset: label.start };
                        if self.is_shown(label_start, day) {
                            tree.open_units(label, self.label_origin(label_start, day));
                        }
                    }
                    let words_start = Position { line, offset: labels[labels.len() - 1].end };
                    self.add_words(&mut tree, words_start, day);
                }
            }
        }
        tree.into_provisions()
    }

    fn label_origin(&self, position: Position, day: NaiveDate) -> LabelOrigin {
        let line = position.line;
        LabelOrigin { line, page: self.body.lines[line].page, is_unprinted: self.is_unprinted(position, day) }
    }

    /// Adds the words between `from` and the end of its line that apply on `day`, without the brackets of changes.
    fn add_words(&self, tree: &mut UnitTree, from: Position, day: NaiveDate) {
        let text = &self.body.lines[from.line].text;
        let mut is_first_piece = true;
        let mut start = from;
        for end in self.piece_ends(from) {
            let words = &text[start.offset..end];
            let is_leading_space = is_first_piece && words.trim().is_empty();
            if self.is_shown(start, day) && !is_leading_space {
                let is_punctuation = words.trim_start().starts_with(['.', ',', ';', ':']);
                let starts_line = is_first_piece && !is_punctuation;
                tree.add_words(LinePiece { words, starts_line, is_unprinted: self.is_unprinted(start, day) });
                is_first_piece = false;
            }
            start.offset = end + 1;
        }
    }

    /// The offset of each bracket of a change between `from` and the end of its line, and then that of the end.
    fn piece_ends(&self, from: Position) -> Vec<usize> {
        let brackets = self.periods_by_line[from.line].iter().flat_map(|period| &period.brackets);
        let ahead = brackets.filter(|bracket| bracket.line == from.line && bracket.offset >= from.offset);
        let mut ends: Vec<usize> = ahead.map(|bracket| bracket.offset).collect();
        ends.push(self.body.lines[from.line].text.len());
        ends.sort_unstable();
        ends
    }

    fn is_shown(&self, position: Position, day: NaiveDate) -> bool {
        !self.periods_at(position).any(|period| period.hides(day))
    }

    fn is_unprinted(&self, position: Position, day: NaiveDate) -> bool {
        self.periods_at(position).any(|period| period.is_unprinted_on(day))
    }

    fn periods_at(&self, position: Position) -> impl Iterator<Item = &&'a Period> {
        self.periods_by_line[position.line].iter().filter(move |period| period.stretch.contains(&position))
    }
}
