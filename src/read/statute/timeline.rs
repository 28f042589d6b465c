//! Builds a print's units once for each period between its dated changes, and merges what stays the same.

use std::collections::BTreeSet;
use std::ops::Range;

use chrono::NaiveDate;
use rustc_hash::{FxHashMap, FxHashSet};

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
                    // Closing words that are printed twice are one paragraph, which ends with the later wording.
                    let last_line = self.outline.paragraph_end(line).line - 1;
                    if self.is_shown(line_start, day) || self.is_shown(Position::start_of(last_line), day) {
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
        self.without_repealed_namesakes(tree.into_provisions())
    }

    /// Two amending acts can each add a unit under one number. Once either is repealed, the number is the other's.
    /// A footnote on the repealed one may instead date a repeal, so that one stays.
    fn without_repealed_namesakes(&self, mut provisions: Vec<PlacedProvision>) -> Vec<PlacedProvision> {
        let is_stub = |placed: &PlacedProvision| {
            placed.provision.status == ProvisionStatus::Repealed && self.body.lines[placed.line].marks.is_empty()
        };
        provisions.retain(|placed| !(placed.is_repeat && is_stub(placed)));
        let repeats = provisions.iter().filter(|placed| placed.is_repeat);
        let repeated: FxHashSet<Unit> = repeats.map(|placed| placed.provision.unit.clone()).collect();
        let mut freed = FxHashSet::default();
        provisions.retain_mut(|placed| {
            let unit = &placed.provision.unit;
            if is_stub(placed) && repeated.contains(unit) {
                freed.insert(unit.clone());
                return false;
            }
            placed.is_repeat &= !freed.remove(unit);
            true
        });
        provisions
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
        for gap in self.gaps_between_pieces(from) {
            let words = &text[start.offset..gap.start];
            let is_leading_space = is_first_piece && words.trim().is_empty();
            if self.is_shown(start, day) && !is_leading_space {
                let is_punctuation = words.trim_start().starts_with(['.', ',', ';', ':']);
                let starts_line = is_first_piece && !is_punctuation;
                tree.add_words(LinePiece { words, starts_line, is_unprinted: self.is_unprinted(start, day) });
                is_first_piece = false;
            }
            start.offset = gap.end;
        }
    }

    /// The bytes at which the line is cut after `from`: each bracket of a change, and an empty gap where a period
    /// starts or ends without one. The last gap is the line's end.
    fn gaps_between_pieces(&self, from: Position) -> Vec<Range<usize>> {
        let line_end = Position { line: from.line, offset: self.body.lines[from.line].text.len() };
        let mut gaps = Vec::new();
        for period in &self.periods_by_line[from.line] {
            let brackets = period.brackets.iter().filter(|bracket| (from..line_end).contains(bracket));
            gaps.extend(brackets.map(|bracket| bracket.offset..bracket.offset + 1));
            if period.brackets.is_empty() {
                let bounds = [period.stretch.start, period.stretch.end];
                let within = bounds.into_iter().filter(|&bound| from < bound && bound < line_end);
                gaps.extend(within.map(|bound| bound.offset..bound.offset));
            }
        }
        gaps.push(line_end.offset..line_end.offset);
        gaps.sort_unstable_by_key(|gap| (gap.start, gap.end));
        gaps.dedup();
        gaps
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
