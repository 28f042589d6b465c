//! Decides what each line of an act starts: a unit, a list's closing words, a heading, or nothing.
//!
//! A line that merely looks labelled (`§ 3.` ending a reference, `1615)` ending a bracket) is told
//! from a real label by its indent, by how the line above ends, and by the numbers so far.

use super::body::{BodyLine, CHANGE_BRACKETS_AND_SPACE, StatuteBody};
use super::label::UnitLabel;
use super::outline::{LineRole, Outline, is_sanction};
use super::quotations::{Quotations, QuotedLines};
use super::{heading_lines, headings};
use crate::law::labels::ends_in_marker;
use crate::law::unit::{Number, UnitLevel};
use crate::tables::problems::{Code, Problem};

/// Indents that are fewer points apart than this are the same.
const INDENT_TOLERANCE: f32 = 5.0;
/// The words after the dashes of one list start fewer points apart than this.
const TIRET_TEXT_TOLERANCE: f32 = 2.5;
/// The first line of an annex starts further in than this, in multiples of the type size.
const ANNEX_INDENT_EMS: f32 = 5.0;

pub fn read(body: &StatuteBody, problems: &mut Vec<Problem>) -> Outline {
    let quotations = Quotations::of(body.lines.iter().map(|line| line.text.as_str()));
    let mut reader =
        OutlineReader { body, quotations, roles: Vec::new(), open_units: Vec::new(), open_round_brackets: 0 };
    while reader.roles.len() < body.lines.len() {
        reader.step(problems);
    }
    let mut outline = Outline { roles: reader.roles };
    keep_lists_together(&mut outline);
    outline
}

/// A unit that the current line lies in.
struct OpenUnit {
    level: UnitLevel,
    number: Option<Number>,
    /// Where its first line starts.
    left: f32,
    /// Where its further lines start.
    text_left: f32,
}

struct OutlineReader<'a> {
    body: &'a StatuteBody,
    quotations: Quotations,
    /// The roles of the lines read so far.
    roles: Vec<LineRole>,
    /// From the current article down to its innermost part. It is empty before the first article and after a heading.
    open_units: Vec<OpenUnit>,
    /// How many round brackets are left open in the current paragraph.
    open_round_brackets: usize,
}

impl OutlineReader<'_> {
    /// Gives a role to the next line, or to several that belong together.
    fn step(&mut self, problems: &mut Vec<Problem>) {
        let body = self.body;
        let index = self.roles.len();
        let line = &body.lines[index];
        if self.starts_annex(line) {
            self.roles.resize_with(body.lines.len(), || LineRole::Skipped);
        } else if let Some(quoted) = self.quoted_units(index) {
            problems.extend(quoted.problem(line.page));
            self.roles.resize_with(quoted.end, || LineRole::Continuation);
        } else if let Some(rank) = heading_lines::rank_at(body, index, || self.is_after_sentence(index)) {
            heading_lines::push_roles(body, index, rank, &mut self.roles);
            self.open_units.clear();
        } else if let Some(label) = UnitLabel::starting(&line.text)
            && self.is_real_label(&label, index)
        {
            self.open_unit(label, line);
        } else if self.open_units.is_empty() {
            if self.has_met_an_article() {
                let message = format!("`{}` belongs to no provision and is no heading", line.text);
                problems.push(Problem::error(Code::StrayText, message).on_page(line.page));
            }
            self.roles.push(LineRole::Skipped);
        } else if let Some(owner) = self.closed_list_owner(index) {
            self.open_units.truncate(owner + 1);
            self.roles.push(LineRole::Closing(self.open_units[owner].level));
            self.count_round_brackets(&line.text);
        } else {
            self.roles.push(LineRole::Continuation);
            self.count_round_brackets(&line.text);
        }
    }

    fn has_met_an_article(&self) -> bool {
        self.roles.iter().any(|role| matches!(role, LineRole::Unit(_)))
    }

    fn starts_annex(&self, line: &BodyLine) -> bool {
        let column = self.body.column;
        headings::is_annex(&line.text)
            && line.left > column.left + ANNEX_INDENT_EMS * column.size
            && self.has_met_an_article()
    }

    fn count_round_brackets(&mut self, text: &str) {
        for byte in text.bytes() {
            match byte {
                b'(' => self.open_round_brackets += 1,
                b')' => self.open_round_brackets = self.open_round_brackets.saturating_sub(1),
                _ => {}
            }
        }
    }

    /// Whether the words above a line have ended. The stop of a marker such as `art.` ends nothing.
    fn is_after_sentence(&self, index: usize) -> bool {
        let above = self.body.text_above(index);
        self.open_units.is_empty() || (above.ends_with(['.', ')', '”']) && !ends_in_marker(above))
    }

    /// An amending article quotes whole units of another act. This gives such a quotation, if line `start` opens one.
    fn quoted_units(&self, start: usize) -> Option<QuotedLines> {
        // A command may quote several units, each between marks of its own.
        let above = self.body.text_above(start);
        let is_introduced = above.ends_with(':') || above.trim_end_matches([';', ',']).ends_with(".”");
        if !self.body.lines[start].text.starts_with('„') || !is_introduced || self.open_units.is_empty() {
            return None;
        }
        self.quotations.starting_at(start)
    }

    /// Whether a label that line `index` starts with opens a unit, and is not the end of a wrapped reference.
    fn is_real_label(&self, label: &UnitLabel, index: usize) -> bool {
        match label.level {
            UnitLevel::Article => self.is_indented(index) || self.is_after_sentence(index),
            _ if self.open_units.is_empty() => false,
            UnitLevel::Paragraph | UnitLevel::Section => self.is_real_paragraph(label, index),
            UnitLevel::Point | UnitLevel::Letter => self.is_real_list_item(label, index),
            UnitLevel::Tiret | UnitLevel::DoubleTiret => self.is_real_tiret(label, index),
        }
    }

    fn is_real_paragraph(&self, label: &UnitLabel, index: usize) -> bool {
        let words = self.body.lines[index].text[label.end..].trim_start_matches(CHANGE_BRACKETS_AND_SPACE);
        let is_capitalised = words.starts_with(|it: char| it.is_uppercase() || "(„".contains(it));
        let is_indented = self.is_indented(index);
        let is_in_sequence = self.is_in_sequence(label);
        // After a sentence two of the three signs are enough.
        if self.is_after_sentence(index) {
            return (is_capitalised && (is_indented || is_in_sequence)) || (is_indented && is_in_sequence);
        }
        is_capitalised
            && is_indented
            && is_in_sequence
            && self.body.is_after_short_line(index)
            && !ends_in_marker(self.body.text_above(index))
    }

    fn is_real_list_item(&self, label: &UnitLabel, index: usize) -> bool {
        let above = self.body.text_above(index);
        if ends_in_marker(above) {
            return false;
        }
        // The label's bracket may instead close one that is open, as in `(Dz. U. poz. 1615)`.
        self.open_round_brackets == 0 || (self.is_in_sequence(label) && above.ends_with([':', ';', ',']))
    }

    /// A list's first dash follows a colon, and each further one is aligned with the one before.
    fn is_real_tiret(&self, label: &UnitLabel, index: usize) -> bool {
        let line = &self.body.lines[index];
        match self.open_sibling(label) {
            Some(tiret) if (line.left - tiret.left).abs() < INDENT_TOLERANCE => {
                (line.second_word - tiret.text_left).abs() < TIRET_TEXT_TOLERANCE
            }
            _ => self.body.text_above(index).ends_with(':'),
        }
    }

    fn is_indented(&self, index: usize) -> bool {
        self.body.lines[index].left > self.body.column.left + INDENT_TOLERANCE
    }

    /// The open unit that a label would take the place of.
    fn open_sibling(&self, label: &UnitLabel) -> Option<&OpenUnit> {
        self.open_units.iter().find(|unit| unit.level.rank() == label.level.rank())
    }

    /// Whether a label has the number that is due. A number comes twice where a print gives two wordings.
    fn is_in_sequence(&self, label: &UnitLabel) -> bool {
        let Some(number) = label.numbers.first() else { return false };
        match self.open_sibling(label).and_then(|sibling| sibling.number.as_ref()) {
            Some(previous) => number.follows(previous) || number == previous,
            None => number.is_first(),
        }
    }

    fn open_unit(&mut self, label: UnitLabel, line: &BodyLine) {
        let mut words_start = label.end;
        let mut labels = vec![label];
        if labels[0].level == UnitLevel::Article
            && let Some(first_part) = UnitLabel::at(&line.text, words_start)
            && first_part.level.rank() == UnitLevel::Paragraph
        {
            words_start = first_part.end;
            labels.push(first_part);
        }
        for label in &labels {
            self.open_units.retain(|unit| unit.level.rank() < label.level.rank());
            let has_hanging_label = label.level >= UnitLevel::Point;
            let text_left = if has_hanging_label { line.second_word } else { self.body.column.left };
            let number = label.numbers.last().cloned();
            self.open_units.push(OpenUnit { level: label.level, number, left: line.left, text_left });
        }
        self.open_round_brackets = 0;
        self.count_round_brackets(&line.text[words_start..]);
        self.roles.push(LineRole::Unit(labels));
    }

    /// If the line starts the words after a list, this gives the index in `open_units` of the unit that they belong to.
    fn closed_list_owner(&self, index: usize) -> Option<usize> {
        let (item, outer_units) = self.open_units.split_last()?;
        if item.level < UnitLevel::Point {
            return None;
        }
        let line = &self.body.lines[index];
        let is_dashed = UnitLabel::starting(&line.text).is_some_and(|label| label.is_dash());
        let is_sanction = is_sanction(&line.text);
        let is_after_short_line = self.body.is_after_short_line(index);
        let is_outdented = line.left < item.text_left - INDENT_TOLERANCE;
        let closes_list = if is_outdented {
            is_dashed || is_after_short_line || self.body.text_above(index).ends_with([',', ';', '.'])
        } else {
            is_sanction || self.starts_paragraph_after(item, index) || (is_dashed && is_after_short_line)
        };
        if !closes_list {
            return None;
        }
        // An outer list item owns words that are aligned with its own, but never a sanction.
        outer_units.iter().rposition(|unit| {
            unit.level < UnitLevel::Point || (!is_sanction && unit.text_left <= line.left + INDENT_TOLERANCE)
        })
    }

    /// A paragraph's first line is indented just as far as a point's further lines, so other signs must tell.
    fn starts_paragraph_after(&self, item: &OpenUnit, index: usize) -> bool {
        item.level == UnitLevel::Point
            && self.body.text_above(index).ends_with('.')
            && self.body.lines[index].text.starts_with(char::is_uppercase)
            && (self.body.is_after_short_line(index) || self.wraps_to_the_margin(index))
    }

    /// Whether a full line goes on at the left margin, which the lines of a list item do not.
    fn wraps_to_the_margin(&self, index: usize) -> bool {
        let Some(below) = self.body.lines.get(index + 1) else { return false };
        !self.body.is_short(index)
            && below.left < self.body.column.left + INDENT_TOLERANCE
            && UnitLabel::starting(&below.text).is_none()
    }
}

/// Words that seemed to close a list which then goes on belong to the item above them.
fn keep_lists_together(outline: &mut Outline) {
    for line in 0..outline.roles.len() {
        let LineRole::Closing(owner) = outline.roles[line] else { continue };
        let next = outline.next_line(line, |role| !matches!(role, LineRole::Continuation | LineRole::Closing(_)));
        let Some(LineRole::Unit(labels)) = outline.roles.get(next) else { continue };
        let next_label = &labels[0];
        let is_further_item = next_label.numbers.first().is_some_and(|number| !number.is_first());
        if next_label.level.rank() > owner.rank() && is_further_item {
            outline.roles[line] = LineRole::Closing(next_label.level);
        }
    }
}
